//! Quantized arithmetic and activations, element by element.
