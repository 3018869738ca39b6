//! MLIR text, as far as reading and printing it.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    _ = goldbit::Program::from_bytes("f.mlir", bytes).map(|program| program.to_mlir());
});
