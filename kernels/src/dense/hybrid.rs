//! Quantization of the float input of a hybrid op.
