//! Vector forms of quantize, dequantize and fake-quant.
