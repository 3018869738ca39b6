//! TFLite flatbuffers.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    _ = goldbit::bindings::exercise("f.tflite", bytes, &goldbit_fuzz::options(bytes));
});
