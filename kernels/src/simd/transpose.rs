//! Transposes of small blocks in registers.
