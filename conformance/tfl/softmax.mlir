// case: floats
// peer: reference
// profiles: optimized xnnpack
// tolerance: 1e-6
func.func @main(%a: tensor<3x21xf32>) -> (tensor<3x21xf32>, tensor<3x21xf32>, tensor<3x21xf32>) {
  %0 = "tfl.softmax"(%a) {beta = 0.7 : f32} : (tensor<3x21xf32>) -> tensor<3x21xf32>
  %1 = "tfl.log_softmax"(%a) : (tensor<3x21xf32>) -> tensor<3x21xf32>
  %2 = "tfl.l2_normalization"(%a) {fused_activation_function = "NONE"} : (tensor<3x21xf32>) -> tensor<3x21xf32>
  return %0, %1, %2 : tensor<3x21xf32>, tensor<3x21xf32>, tensor<3x21xf32>
}

// -----

// case: half
// peer: optimized
func.func @main(%a: tensor<4x5xf16>) -> tensor<4x5xf16> {
  %0 = "tfl.softmax"(%a) {beta = 1.0 : f32} : (tensor<4x5xf16>) -> tensor<4x5xf16>
  return %0 : tensor<4x5xf16>
}

// -----

// case: i8_fine
// peer: reference
// profiles: optimized xnnpack
!q0 = tensor<24x7x!quant.uniform<i8:f32, 0.02:9>>
!q1 = tensor<24x7x!quant.uniform<i8:f32, 0.00390625:-128>>
!q2 = tensor<24x7x!quant.uniform<i8:f32, 0.0625:127>>
!q3 = tensor<24x7x!quant.uniform<i8:f32, 0.0078125>>
func.func @main(%a: !q0) -> (!q1, !q2, !q3) {
  %0 = "tfl.softmax"(%a) {beta = 1.5 : f32} : (!q0) -> !q1
  %1 = "tfl.log_softmax"(%a) : (!q0) -> !q2
  %2 = "tfl.l2_normalization"(%a) {fused_activation_function = "NONE"} : (!q0) -> !q3
  return %0, %1, %2 : !q1, !q2, !q3
}

// -----

// case: i8_coarse
// peer: reference
// profiles: optimized xnnpack
!q0 = tensor<24x7x!quant.uniform<i8:f32, 0.4:9>>
!q1 = tensor<24x7x!quant.uniform<i8:f32, 0.00390625:-128>>
!q2 = tensor<24x7x!quant.uniform<i8:f32, 0.0625:127>>
!q3 = tensor<24x7x!quant.uniform<i8:f32, 0.0078125>>
func.func @main(%a: !q0) -> (!q1, !q2, !q3) {
  %0 = "tfl.softmax"(%a) {beta = 1.5 : f32} : (!q0) -> !q1
  %1 = "tfl.log_softmax"(%a) : (!q0) -> !q2
  %2 = "tfl.l2_normalization"(%a) {fused_activation_function = "NONE"} : (!q0) -> !q3
  return %0, %1, %2 : !q1, !q2, !q3
}

// -----

// case: u8_fine
// peer: reference
// profiles: optimized xnnpack
!q0 = tensor<24x7x!quant.uniform<u8:f32, 0.02:137>>
!q1 = tensor<24x7x!quant.uniform<u8:f32, 0.00390625>>
!q2 = tensor<24x7x!quant.uniform<u8:f32, 0.0625:255>>
!q3 = tensor<24x7x!quant.uniform<u8:f32, 0.0078125:128>>
func.func @main(%a: !q0) -> (!q1, !q2, !q3) {
  %0 = "tfl.softmax"(%a) {beta = 1.5 : f32} : (!q0) -> !q1
  %1 = "tfl.log_softmax"(%a) : (!q0) -> !q2
  %2 = "tfl.l2_normalization"(%a) {fused_activation_function = "NONE"} : (!q0) -> !q3
  return %0, %1, %2 : !q1, !q2, !q3
}

// -----

// case: u8_coarse
// peer: reference
// profiles: optimized xnnpack
!q0 = tensor<24x7x!quant.uniform<u8:f32, 0.4:137>>
!q1 = tensor<24x7x!quant.uniform<u8:f32, 0.00390625>>
!q2 = tensor<24x7x!quant.uniform<u8:f32, 0.0625:255>>
!q3 = tensor<24x7x!quant.uniform<u8:f32, 0.0078125:128>>
func.func @main(%a: !q0) -> (!q1, !q2, !q3) {
  %0 = "tfl.softmax"(%a) {beta = 1.5 : f32} : (!q0) -> !q1
  %1 = "tfl.log_softmax"(%a) : (!q0) -> !q2
  %2 = "tfl.l2_normalization"(%a) {fused_activation_function = "NONE"} : (!q0) -> !q3
  return %0, %1, %2 : !q1, !q2, !q3
}

// -----

// case: i16
// peer: reference
// profiles: optimized xnnpack
!q0 = tensor<9x7x!quant.uniform<i16:f32, 1.0e-4>>
!q1 = tensor<9x7x!quant.uniform<i16:f32, 3.0517578125e-05>>
func.func @main(%a: !q0) -> !q1 {
  %0 = "tfl.softmax"(%a) {beta = 1.0 : f32} : (!q0) -> !q1
  return %0 : !q1
}

// -----

// case: local_response
// peer: reference
// profiles: optimized xnnpack
// tolerance: 1e-6
// The reference sums one channel fewer than the other kernels.
func.func @main(%a: tensor<1x2x2x9xf32>) -> tensor<1x2x2x9xf32> {
  %0 = "tfl.local_response_normalization"(%a) {alpha = 0.3 : f32, beta = 0.75 : f32, bias = 2.0 : f32, radius = 2 : i32} : (tensor<1x2x2x9xf32>) -> tensor<1x2x2x9xf32>
  return %0 : tensor<1x2x2x9xf32>
}

// -----

// case: rank_0
// error: 2 rank of at least 1
func.func @main(%a: tensor<f32>) -> tensor<f32> {
  %0 = "tfl.softmax"(%a) {beta = 1.0 : f32} : (tensor<f32>) -> tensor<f32>
  return %0 : tensor<f32>
}

// -----

// case: fused_relu
// error: 3 fused_activation_function
func.func @main(%a: tensor<4xf32>) -> tensor<4xf32> {
  %0 = "tfl.l2_normalization"(%a) {fused_activation_function = "RELU"} : (tensor<4xf32>) -> tensor<4xf32>
  return %0 : tensor<4xf32>
}
