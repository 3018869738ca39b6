//! TFLite models as JSON.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    _ = goldbit::bindings::exercise("f.json", bytes, &goldbit_fuzz::options(bytes));
});
