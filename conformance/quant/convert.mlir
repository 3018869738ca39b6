// case: tfl_ties
// peer: reference
// profiles: optimized xnnpack
// input: 43xf32=-1.05,-1.0,-0.95,-0.9,-0.85,-0.8,-0.75,-0.7,-0.65,-0.6,-0.55,-0.5,-0.45,-0.4,-0.35,-0.3,-0.25,-0.2,-0.15,-0.1,-0.05,0.0,0.05,0.1,0.15,0.2,0.25,0.3,0.35,0.4,0.45,0.5,0.55,0.6,0.65,0.7,0.75,0.8,0.85,0.9,0.95,1.0,1.05
!q0 = tensor<43x!quant.uniform<i8:f32, 0.1:3>>
!q1 = tensor<43x!quant.uniform<u8:f32, 0.1:128>>
!q2 = tensor<43x!quant.uniform<i16:f32, 0.1>>
!q3 = tensor<43x!quant.uniform<i8<-127:127>:f32, 0.004>>
func.func @main(%a: tensor<43xf32>) -> (!q0, !q1, !q2, !q3) {
  %0 = "tfl.quantize"(%a) {qtype = !q0} : (tensor<43xf32>) -> !q0
  %1 = "tfl.quantize"(%a) {qtype = !q1} : (tensor<43xf32>) -> !q1
  %2 = "tfl.quantize"(%a) {qtype = !q2} : (tensor<43xf32>) -> !q2
  %3 = "tfl.quantize"(%a) {qtype = !q3} : (tensor<43xf32>) -> !q3
  return %0, %1, %2, %3 : !q0, !q1, !q2, !q3
}

// -----

// case: tfl_channels
// peer: reference
// profiles: optimized xnnpack
!q0 = tensor<3x3x!quant.uniform<i8:f32:0, {0.01:1, 0.02:-3, 0.005}>>
!q1 = tensor<3x3x!quant.uniform<i8:f32:1, {0.01:1, 0.02:-3, 0.005}>>
func.func @main(%a: tensor<3x3xf32>) -> (!q0, !q1, tensor<3x3xf32>, tensor<3x3xf32>) {
  %0 = "tfl.quantize"(%a) {qtype = !q0} : (tensor<3x3xf32>) -> !q0
  %1 = "tfl.quantize"(%a) {qtype = !q1} : (tensor<3x3xf32>) -> !q1
  %2 = "tfl.dequantize"(%0) : (!q0) -> tensor<3x3xf32>
  %3 = "tfl.dequantize"(%1) : (!q1) -> tensor<3x3xf32>
  return %0, %1, %2, %3 : !q0, !q1, tensor<3x3xf32>, tensor<3x3xf32>
}

// -----

// case: tfl_requantize
// peer: reference
// profiles: optimized xnnpack
!q0 = tensor<43x!quant.uniform<i8:f32, 0.1:3>>
!q1 = tensor<43x!quant.uniform<i16:f32, 0.001>>
!q2 = tensor<43x!quant.uniform<i8:f32, 0.4:-5>>
!q3 = tensor<43x!quant.uniform<u8:f32, 0.4:100>>
!q4 = tensor<43x!quant.uniform<i16:f32, 0.0007>>
!q5 = tensor<43x!quant.uniform<i8:f32, 0.256:1>>
func.func @main(%a: !q0, %b: !q1) -> (!q2, !q3, !q4, !q5) {
  %0 = "tfl.quantize"(%a) {qtype = !q2} : (!q0) -> !q2
  %1 = "tfl.quantize"(%a) {qtype = !q3} : (!q0) -> !q3
  %2 = "tfl.quantize"(%a) {qtype = !q4} : (!q0) -> !q4
  %3 = "tfl.quantize"(%b) {qtype = !q5} : (!q1) -> !q5
  return %0, %1, %2, %3 : !q2, !q3, !q4, !q5
}

// -----

// case: tfl_dequantize
// peer: reference
// profiles: optimized xnnpack
!q0 = tensor<43x!quant.uniform<u8:f32, 0.1:130>>
!q1 = tensor<43x!quant.uniform<i16:f32, 0.001>>
func.func @main(%a: !q0, %b: !q1, %c: tensor<43xf16>) -> (tensor<43xf32>, tensor<43xf32>, tensor<43xf32>) {
  %0 = "tfl.dequantize"(%a) : (!q0) -> tensor<43xf32>
  %1 = "tfl.dequantize"(%b) : (!q1) -> tensor<43xf32>
  %2 = "tfl.dequantize"(%c) : (tensor<43xf16>) -> tensor<43xf32>
  return %0, %1, %2 : tensor<43xf32>, tensor<43xf32>, tensor<43xf32>
}

// -----

// case: stablehlo_ties
// peer: stablehlo
// input: 43xf32=-1.05,-1.0,-0.95,-0.9,-0.85,-0.8,-0.75,-0.7,-0.65,-0.6,-0.55,-0.5,-0.45,-0.4,-0.35,-0.3,-0.25,-0.2,-0.15,-0.1,-0.05,0.0,0.05,0.1,0.15,0.2,0.25,0.3,0.35,0.4,0.45,0.5,0.55,0.6,0.65,0.7,0.75,0.8,0.85,0.9,0.95,1.0,1.05
!q0 = tensor<43x!quant.uniform<i8:f32, 0.1:3>>
!q1 = tensor<43x!quant.uniform<u8:f32, 0.1:128>>
!q2 = tensor<43x!quant.uniform<i8<-127:127>:f32, 0.004>>
!q3 = tensor<43x!quant.uniform<i32:f32, 1.0e-6:5>>
!q4 = tensor<43x!quant.uniform<i8:f32, 0.4:-5>>
!q5 = tensor<43x!quant.uniform<i32:f32, 0.003>>
func.func @main(%a: tensor<43xf32>) -> (!q0, !q1, !q2, !q3, !q4, !q5, tensor<43xf32>) {
  %0 = "stablehlo.uniform_quantize"(%a) : (tensor<43xf32>) -> !q0
  %1 = "stablehlo.uniform_quantize"(%a) : (tensor<43xf32>) -> !q1
  %2 = "stablehlo.uniform_quantize"(%a) : (tensor<43xf32>) -> !q2
  %3 = "stablehlo.uniform_quantize"(%a) : (tensor<43xf32>) -> !q3
  %4 = "stablehlo.uniform_quantize"(%0) : (!q0) -> !q4
  %5 = "stablehlo.uniform_quantize"(%0) : (!q0) -> !q5
  %6 = "stablehlo.uniform_dequantize"(%3) : (!q3) -> tensor<43xf32>
  return %0, %1, %2, %3, %4, %5, %6 : !q0, !q1, !q2, !q3, !q4, !q5, tensor<43xf32>
}

// -----

// case: stablehlo_channels
// peer: stablehlo
!q0 = tensor<3x3x!quant.uniform<i8:f32:1, {0.01:1, 0.02:-3, 0.005}>>
!q1 = tensor<3x3x!quant.uniform<i8:f32, 0.015:2>>
func.func @main(%a: tensor<3x3xf32>) -> (!q0, !q1, tensor<3x3xf32>) {
  %0 = "stablehlo.uniform_quantize"(%a) : (tensor<3x3xf32>) -> !q0
  %1 = "stablehlo.uniform_quantize"(%0) : (!q0) -> !q1
  %2 = "stablehlo.uniform_dequantize"(%0) : (!q0) -> tensor<3x3xf32>
  return %0, %1, %2 : !q0, !q1, tensor<3x3xf32>
}

// -----

// case: round_trip
// peer: stablehlo
!q0 = tensor<3x3x!quant.uniform<i8:f32:0, {0.01:1, 0.02:-3, 0.005}>>
func.func @main(%a: tensor<3x3xf32>) -> tensor<3x3xf32> {
  %0 = "stablehlo.uniform_quantize"(%a) : (tensor<3x3xf32>) -> !q0
  %1 = "stablehlo.uniform_dequantize"(%0) : (!q0) -> tensor<3x3xf32>
  return %1 : tensor<3x3xf32>
}

// -----

// case: blocks
// like: round_trip
!q0 = tensor<3x3x!quant.uniform<i8:f32:{0:1, 1:3}, {{0.01:1}, {0.02:-3}, {0.005}}>>
func.func @main(%a: tensor<3x3xf32>) -> tensor<3x3xf32> {
  %0 = "stablehlo.uniform_quantize"(%a) : (tensor<3x3xf32>) -> !q0
  %1 = "stablehlo.uniform_dequantize"(%0) : (!q0) -> tensor<3x3xf32>
  return %1 : tensor<3x3xf32>
}

// -----

// case: casts
// like: round_trip
!q0 = tensor<3x3x!quant.uniform<i8:f32:0, {0.01:1, 0.02:-3, 0.005}>>
func.func @main(%a: tensor<3x3xf32>) -> tensor<3x3xf32> {
  %0 = "quantfork.qcast"(%a) : (tensor<3x3xf32>) -> !q0
  %1 = "quant.scast"(%0) : (!q0) -> tensor<3x3xi8>
  %2 = "quantization.scast"(%1) : (tensor<3x3xi8>) -> !q0
  %3 = "quant.dcast"(%2) : (!q0) -> tensor<3x3xf32>
  return %3 : tensor<3x3xf32>
}

// -----

// case: implied_type
// peer: stablehlo
// input: 43xf32=-1.05,-1.0,-0.95,-0.9,-0.85,-0.8,-0.75,-0.7,-0.65,-0.6,-0.55,-0.5,-0.45,-0.4,-0.35,-0.3,-0.25,-0.2,-0.15,-0.1,-0.05,0.0,0.05,0.1,0.15,0.2,0.25,0.3,0.35,0.4,0.45,0.5,0.55,0.6,0.65,0.7,0.75,0.8,0.85,0.9,0.95,1.0,1.05
!q0 = tensor<43x!quant.uniform<i8:f32, 0.0078125:-64>>
func.func @main(%a: tensor<43xf32>) -> tensor<43xf32> {
  %0 = "stablehlo.uniform_quantize"(%a) : (tensor<43xf32>) -> !q0
  %1 = "stablehlo.uniform_dequantize"(%0) : (!q0) -> tensor<43xf32>
  return %1 : tensor<43xf32>
}

// -----

// case: simulated_stats
// like: implied_type
// flags: --mode simulated
func.func @main(%a: tensor<43xf32>) -> tensor<43xf32> {
  %0 = "quantfork.stats"(%a) {layerStats = dense<[-0.5, 1.4921875]> : tensor<2xf32>} : (tensor<43xf32>) -> tensor<43xf32>
  return %0 : tensor<43xf32>
}

// -----

// case: identity
// peer: stablehlo
func.func @main(%a: tensor<4xf32>) -> tensor<4xf32> {
  %0 = "stablehlo.reshape"(%a) : (tensor<4xf32>) -> tensor<4xf32>
  return %0 : tensor<4xf32>
}

// -----

// case: written_stats
// like: identity
func.func @main(%a: tensor<4xf32>) -> tensor<4xf32> {
  %0 = "quantfork.stats"(%a) {layerStats = dense<[-0.5, 1.4921875]> : tensor<2xf32>} : (tensor<4xf32>) -> tensor<4xf32>
  %1 = "tf.CustomAggregator"(%0) {id = "0"} : (tensor<4xf32>) -> tensor<4xf32>
  return %1 : tensor<4xf32>
}

// -----

// case: wrong_axis_stats
// error: 2 axisStats
func.func @main(%a: tensor<4xf32>) -> tensor<4xf32> {
  %0 = "quantfork.stats"(%a) {layerStats = dense<[-0.5, 1.4921875]> : tensor<2xf32>, axis = 0 : i64, axisStats = dense<1.0> : tensor<3x2xf32>} : (tensor<4xf32>) -> tensor<4xf32>
  return %0 : tensor<4xf32>
}

// -----

// case: wrong_expressed_type
// error: 2 expresses f32
!q0 = tensor<4x!quant.uniform<i8:f32, 0.5>>
func.func @main(%a: tensor<4xf16>) -> !q0 {
  %0 = "stablehlo.uniform_quantize"(%a) : (tensor<4xf16>) -> !q0
  return %0 : !q0
}

// -----

// case: not_quantized
// error: 2 expected a quantized operand
func.func @main(%a: tensor<4xi8>) -> tensor<4xf32> {
  %0 = "stablehlo.uniform_dequantize"(%a) : (tensor<4xi8>) -> tensor<4xf32>
  return %0 : tensor<4xf32>
}

// -----

// case: numeric_verify_fails
// error: 1 more than 2 steps
// input: 2xi8=1,9
// input: 2xf32=0.5,0.5
!q0 = tensor<2x!quant.uniform<i8:f32, 0.5>>
func.func @main(%a: !q0, %b: tensor<2xf32>) -> tensor<2xf32> {
  %0 = "tfl.NumericVerify"(%a, %b) {log_if_failed = true, tolerance = 2.0 : f32} : (!q0, tensor<2xf32>) -> tensor<2xf32>
  return %0 : tensor<2xf32>
}

// -----

// case: difference
// peer: reference
!q0 = tensor<43x!quant.uniform<i8:f32, 0.1:3>>
func.func @main(%a: !q0, %b: tensor<43xf32>) -> tensor<43xf32> {
  %0 = "tfl.dequantize"(%a) : (!q0) -> tensor<43xf32>
  %1 = "tfl.sub"(%0, %b) {fused_activation_function = "NONE"} : (tensor<43xf32>, tensor<43xf32>) -> tensor<43xf32>
  return %1 : tensor<43xf32>
}

// -----

// case: numeric_verify
// like: difference
!q0 = tensor<43x!quant.uniform<i8:f32, 0.1:3>>
func.func @main(%a: !q0, %b: tensor<43xf32>) -> tensor<43xf32> {
  %0 = "tfl.NumericVerify"(%a, %b) : (!q0, tensor<43xf32>) -> tensor<43xf32>
  return %0 : tensor<43xf32>
}
