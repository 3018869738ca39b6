//! `--input` literals, `.npy` files and profiles.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    _ = goldbit::bindings::exercise_literal(bytes, &goldbit_fuzz::options(bytes));
});
