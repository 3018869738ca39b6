// Two int8 dense layers between a quantize and a dequantize.
// The range of the hidden layer ends at 2.55, which some inputs pass.

!input = tensor<4x4x!quant.uniform<i8:f32, 0.015625>>
!weights1 = tensor<3x4x!quant.uniform<i8<-127:127>:f32, 0.0078125>>
!bias1 = tensor<3x!quant.uniform<i32:f32, 1.220703125e-4>>
!hidden = tensor<4x3x!quant.uniform<i8:f32, 0.01:-128>>
!weights2 = tensor<2x3x!quant.uniform<i8<-127:127>:f32, 0.0078125>>
!output = tensor<4x2x!quant.uniform<i8:f32, 0.025:-10>>

func.func @main(%x: tensor<4x4xf32>) -> tensor<4x2xf32> {
  %w1 = "tfl.pseudo_qconst"() {qtype = !weights1, value = dense<[[90, -41, 17, 120], [-77, 103, 56, -8], [31, 64, -127, 45]]> : tensor<3x4xi8>} : () -> !weights1
  %b1 = "tfl.pseudo_qconst"() {qtype = !bias1, value = dense<[4000, -1200, 7000]> : tensor<3xi32>} : () -> !bias1
  %w2 = "tfl.pseudo_qconst"() {qtype = !weights2, value = dense<[[101, -63, 22], [-35, 88, -119]]> : tensor<2x3xi8>} : () -> !weights2
  %none = "tfl.no_value"() {value} : () -> none
  %q = "tfl.quantize"(%x) {qtype = !input} : (tensor<4x4xf32>) -> !input
  %hidden = "tfl.fully_connected"(%q, %w1, %b1) {fused_activation_function = "RELU", keep_num_dims = false, weights_format = "DEFAULT"} : (!input, !weights1, !bias1) -> !hidden
  %logits = "tfl.fully_connected"(%hidden, %w2, %none) {fused_activation_function = "NONE", keep_num_dims = false, weights_format = "DEFAULT"} : (!hidden, !weights2, none) -> !output
  %y = "tfl.dequantize"(%logits) : (!output) -> tensor<4x2xf32>
  return %y : tensor<4x2xf32>
}
