// case: arithmetic_i8
// peer: reference
// profiles: optimized xnnpack
!q0 = tensor<5x37x!quant.uniform<i8:f32, 0.05:3>>
!q1 = tensor<37x!quant.uniform<i8:f32, 0.03:-20>>
!q2 = tensor<5x37x!quant.uniform<i8:f32, 0.1:7>>
func.func @main(%a: !q0, %b: !q1) -> (!q2, !q2, !q2) {
  %0 = "tfl.add"(%a, %b) {fused_activation_function = "NONE"} : (!q0, !q1) -> !q2
  %1 = "tfl.sub"(%b, %a) {fused_activation_function = "RELU"} : (!q1, !q0) -> !q2
  %2 = "tfl.mul"(%a, %b) {fused_activation_function = "RELU6"} : (!q0, !q1) -> !q2
  return %0, %1, %2 : !q2, !q2, !q2
}

// -----

// case: compare_i8
// peer: reference
!q0 = tensor<5x37x!quant.uniform<i8:f32, 0.05:3>>
!q1 = tensor<37x!quant.uniform<i8:f32, 0.03:-20>>
func.func @main(%a: !q0, %b: !q1) -> (tensor<5x37xi1>, tensor<5x37xi1>, tensor<5x37xi1>) {
  %0 = "tfl.equal"(%a, %b) : (!q0, !q1) -> tensor<5x37xi1>
  %1 = "tfl.less"(%a, %b) : (!q0, !q1) -> tensor<5x37xi1>
  %2 = "tfl.greater_equal"(%a, %b) : (!q0, !q1) -> tensor<5x37xi1>
  return %0, %1, %2 : tensor<5x37xi1>, tensor<5x37xi1>, tensor<5x37xi1>
}

// -----

// case: arithmetic_u8
// peer: reference
// profiles: optimized xnnpack
!q0 = tensor<5x37x!quant.uniform<u8:f32, 0.05:131>>
!q1 = tensor<37x!quant.uniform<u8:f32, 0.03:90>>
!q2 = tensor<5x37x!quant.uniform<u8:f32, 0.1:120>>
func.func @main(%a: !q0, %b: !q1) -> (!q2, !q2, !q2) {
  %0 = "tfl.add"(%a, %b) {fused_activation_function = "NONE"} : (!q0, !q1) -> !q2
  %1 = "tfl.sub"(%b, %a) {fused_activation_function = "RELU"} : (!q1, !q0) -> !q2
  %2 = "tfl.mul"(%a, %b) {fused_activation_function = "RELU6"} : (!q0, !q1) -> !q2
  return %0, %1, %2 : !q2, !q2, !q2
}

// -----

// case: compare_u8
// peer: reference
!q0 = tensor<5x37x!quant.uniform<u8:f32, 0.05:131>>
!q1 = tensor<37x!quant.uniform<u8:f32, 0.03:90>>
func.func @main(%a: !q0, %b: !q1) -> (tensor<5x37xi1>, tensor<5x37xi1>, tensor<5x37xi1>) {
  %0 = "tfl.equal"(%a, %b) : (!q0, !q1) -> tensor<5x37xi1>
  %1 = "tfl.less"(%a, %b) : (!q0, !q1) -> tensor<5x37xi1>
  %2 = "tfl.greater_equal"(%a, %b) : (!q0, !q1) -> tensor<5x37xi1>
  return %0, %1, %2 : tensor<5x37xi1>, tensor<5x37xi1>, tensor<5x37xi1>
}

// -----

// case: arithmetic_i16
// peer: reference
// profiles: optimized xnnpack
!q0 = tensor<5x37x!quant.uniform<i16:f32, 2.0e-4>>
!q1 = tensor<37x!quant.uniform<i16:f32, 1.3e-4>>
!q2 = tensor<5x37x!quant.uniform<i16:f32, 4.0e-4>>
func.func @main(%a: !q0, %b: !q1) -> (!q2, !q2, !q2) {
  %0 = "tfl.add"(%a, %b) {fused_activation_function = "NONE"} : (!q0, !q1) -> !q2
  %1 = "tfl.sub"(%b, %a) {fused_activation_function = "RELU"} : (!q1, !q0) -> !q2
  %2 = "tfl.mul"(%a, %b) {fused_activation_function = "RELU6"} : (!q0, !q1) -> !q2
  return %0, %1, %2 : !q2, !q2, !q2
}

// -----

// case: add_to_columns
// peer: reference
// profiles: optimized xnnpack
!q0 = tensor<9x21x!quant.uniform<i8:f32, 0.05:3>>
!q1 = tensor<9x1x!quant.uniform<i8:f32, 0.03:-20>>
!q2 = tensor<9x21x!quant.uniform<i8:f32, 0.1:7>>
func.func @main(%a: !q0, %b: !q1) -> !q2 {
  %0 = "tfl.add"(%a, %b) {fused_activation_function = "NONE"} : (!q0, !q1) -> !q2
  return %0 : !q2
}

// -----

// case: add_i16_in_blocks
// peer: reference
// profiles: optimized xnnpack
!q0 = tensor<189x!quant.uniform<i16:f32, 2.0e-4>>
!q1 = tensor<189x!quant.uniform<i16:f32, 3.0e-5>>
func.func @main(%a: !q0, %b: !q1) -> !q0 {
  %0 = "tfl.add"(%a, %b) {fused_activation_function = "NONE"} : (!q0, !q1) -> !q0
  return %0 : !q0
}

// -----

// case: ties
// peer: reference
// profiles: optimized xnnpack
!q0 = tensor<64x!quant.uniform<i8:f32, 0.25:1>>
!q1 = tensor<64x!quant.uniform<i8:f32, 0.5:-2>>
!q2 = tensor<64x!quant.uniform<i8:f32, 4.0>>
func.func @main(%a: !q0, %b: !q0) -> (!q1, !q2) {
  %0 = "tfl.add"(%a, %b) {fused_activation_function = "NONE"} : (!q0, !q0) -> !q1
  %1 = "tfl.mul"(%a, %b) {fused_activation_function = "NONE"} : (!q0, !q0) -> !q2
  return %0, %1 : !q1, !q2
}

// -----

// case: powers_of_two
// peer: reference
// profiles: optimized xnnpack
!q0 = tensor<40x!quant.uniform<i16:f32, 0.0009765625>>
!q1 = tensor<40x!quant.uniform<i16:f32, 0.000244140625>>
!q2 = tensor<40x!quant.uniform<i8:f32, 0.0078125>>
func.func @main(%a: !q0, %b: !q1) -> (!q0, !q0, !q2) {
  %0 = "tfl.add"(%a, %b) {fused_activation_function = "NONE"} : (!q0, !q1) -> !q0
  %1 = "tfl.sub"(%b, %a) {fused_activation_function = "NONE"} : (!q1, !q0) -> !q0
  %2 = "tfl.mul"(%a, %b) {fused_activation_function = "NONE"} : (!q0, !q1) -> !q2
  return %0, %1, %2 : !q0, !q0, !q2
}

// -----

// case: div_i8
// peer: reference
// profiles: optimized xnnpack
// input: 8xi8=3,4,-128,127,50,-7,5,90
// input: 8xi8=100,127,2,-2,9,-100,-128,33
// Small quotients end with a shift of 32 or more.
!q0 = tensor<8x!quant.uniform<i8:f32, 0.02:3>>
!q1 = tensor<8x!quant.uniform<i8:f32, 0.2:-1>>
!q2 = tensor<8x!quant.uniform<i8:f32, 0.05:10>>
!q3 = tensor<8x!quant.uniform<i8:f32, 0.9>>
func.func @main(%a: !q0, %b: !q1) -> (!q2, !q3) {
  %0 = "tfl.div"(%a, %b) {fused_activation_function = "NONE"} : (!q0, !q1) -> !q2
  %1 = "tfl.div"(%a, %b) {fused_activation_function = "NONE"} : (!q0, !q1) -> !q3
  return %0, %1 : !q2, !q3
}

// -----

// case: squared_difference_i8
// peer: reference
// profiles: optimized xnnpack
!q0 = tensor<48x!quant.uniform<i8:f32, 0.02:3>>
!q1 = tensor<48x!quant.uniform<i8:f32, 0.03:-9>>
!q2 = tensor<48x!quant.uniform<i8:f32, 0.11:-128>>
func.func @main(%a: !q0, %b: !q1) -> !q2 {
  %0 = "tfl.squared_difference"(%a, %b) : (!q0, !q1) -> !q2
  return %0 : !q2
}

// -----

// case: compare_i16
// peer: reference
// input: 6xi16=0,1,2,5,-9,300
// input: 6xi16=1,0,6,5,-9,299
// Neighbouring codes are equal, and ordered too.
!q0 = tensor<6x!quant.uniform<i16:f32, 0.001>>
func.func @main(%a: !q0, %b: !q0) -> (tensor<6xi1>, tensor<6xi1>, tensor<6xi1>) {
  %0 = "tfl.equal"(%a, %b) : (!q0, !q0) -> tensor<6xi1>
  %1 = "tfl.not_equal"(%a, %b) : (!q0, !q0) -> tensor<6xi1>
  %2 = "tfl.less"(%a, %b) : (!q0, !q0) -> tensor<6xi1>
  return %0, %1, %2 : tensor<6xi1>, tensor<6xi1>, tensor<6xi1>
}

// -----

// case: special_floats
// peer: reference
// input: 12xf32=0,-0.0,inf,-inf,nan,0.5,-0.5,2.5,-0.3,3e38,-10,17
// input: 12xf32=-0.0,0,1,inf,1,nan,2,-0.75,0.3,3e38,3,-5
func.func @main(%a: tensor<12xf32>, %b: tensor<12xf32>) -> (tensor<12xf32>, tensor<12xf32>, tensor<12xf32>, tensor<12xf32>, tensor<12xf32>, tensor<12xf32>, tensor<12xf32>, tensor<12xf32>, tensor<12xf32>, tensor<12xi1>, tensor<12xi1>) {
  %0 = "tfl.add"(%a, %b) {fused_activation_function = "NONE"} : (tensor<12xf32>, tensor<12xf32>) -> tensor<12xf32>
  %1 = "tfl.sub"(%a, %b) {fused_activation_function = "RELU"} : (tensor<12xf32>, tensor<12xf32>) -> tensor<12xf32>
  %2 = "tfl.mul"(%a, %b) {fused_activation_function = "NONE"} : (tensor<12xf32>, tensor<12xf32>) -> tensor<12xf32>
  %3 = "tfl.div"(%a, %b) {fused_activation_function = "RELU_N1_TO_1"} : (tensor<12xf32>, tensor<12xf32>) -> tensor<12xf32>
  %4 = "tfl.maximum"(%a, %b) : (tensor<12xf32>, tensor<12xf32>) -> tensor<12xf32>
  %5 = "tfl.minimum"(%a, %b) : (tensor<12xf32>, tensor<12xf32>) -> tensor<12xf32>
  %6 = "tfl.floor_mod"(%a, %b) : (tensor<12xf32>, tensor<12xf32>) -> tensor<12xf32>
  %7 = "tfl.squared_difference"(%a, %b) : (tensor<12xf32>, tensor<12xf32>) -> tensor<12xf32>
  %8 = "tfl.add_n"(%a, %b, %a) : (tensor<12xf32>, tensor<12xf32>, tensor<12xf32>) -> tensor<12xf32>
  %9 = "tfl.less_equal"(%a, %b) : (tensor<12xf32>, tensor<12xf32>) -> tensor<12xi1>
  %10 = "tfl.not_equal"(%a, %b) : (tensor<12xf32>, tensor<12xf32>) -> tensor<12xi1>
  return %0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10 : tensor<12xf32>, tensor<12xf32>, tensor<12xf32>, tensor<12xf32>, tensor<12xf32>, tensor<12xf32>, tensor<12xf32>, tensor<12xf32>, tensor<12xf32>, tensor<12xi1>, tensor<12xi1>
}

// -----

// case: infinity
// peer: reference
// profiles: optimized xnnpack
// input: 2xf32=inf,3e38
// input: 2xf32=1,3e38
func.func @main(%a: tensor<2xf32>, %b: tensor<2xf32>) -> tensor<2xf32> {
  %0 = "tfl.add"(%a, %b) {fused_activation_function = "NONE"} : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  return %0 : tensor<2xf32>
}

// -----

// case: half
// peer: optimized
func.func @main(%a: tensor<16xf16>, %b: tensor<16xf16>) -> (tensor<16xf16>, tensor<16xf16>) {
  %0 = "tfl.add"(%a, %b) {fused_activation_function = "NONE"} : (tensor<16xf16>, tensor<16xf16>) -> tensor<16xf16>
  %1 = "tfl.mul"(%a, %b) {fused_activation_function = "RELU"} : (tensor<16xf16>, tensor<16xf16>) -> tensor<16xf16>
  return %0, %1 : tensor<16xf16>, tensor<16xf16>
}

// -----

// case: integers
// peer: optimized
// input: 6xi32=7,-7,7,-7,2147483647,0
// input: 6xi32=2,2,-2,-2,40,5
func.func @main(%a: tensor<6xi32>, %b: tensor<6xi32>) -> (tensor<6xi32>, tensor<6xi32>, tensor<6xi32>, tensor<6xi32>, tensor<6xi32>, tensor<6xi32>, tensor<6xi32>, tensor<6xi32>, tensor<6xi32>, tensor<6xi32>, tensor<6xi32>, tensor<6xi1>) {
  %0 = "tfl.add"(%a, %b) {fused_activation_function = "NONE"} : (tensor<6xi32>, tensor<6xi32>) -> tensor<6xi32>
  %1 = "tfl.mul"(%a, %b) {fused_activation_function = "RELU6"} : (tensor<6xi32>, tensor<6xi32>) -> tensor<6xi32>
  %2 = "tfl.div"(%a, %b) {fused_activation_function = "NONE"} : (tensor<6xi32>, tensor<6xi32>) -> tensor<6xi32>
  %3 = "tfl.floor_div"(%a, %b) : (tensor<6xi32>, tensor<6xi32>) -> tensor<6xi32>
  %4 = "tfl.floor_mod"(%a, %b) : (tensor<6xi32>, tensor<6xi32>) -> tensor<6xi32>
  %5 = "tfl.right_shift"(%a, %b) : (tensor<6xi32>, tensor<6xi32>) -> tensor<6xi32>
  %6 = "tfl.bitwise_xor"(%a, %b) : (tensor<6xi32>, tensor<6xi32>) -> tensor<6xi32>
  %7 = "tfl.maximum"(%a, %b) : (tensor<6xi32>, tensor<6xi32>) -> tensor<6xi32>
  %8 = "tfl.abs"(%a) : (tensor<6xi32>) -> tensor<6xi32>
  %9 = "tfl.neg"(%a) : (tensor<6xi32>) -> tensor<6xi32>
  %10 = "tfl.sign"(%a) : (tensor<6xi32>) -> tensor<6xi32>
  %11 = "tfl.greater"(%a, %b) : (tensor<6xi32>, tensor<6xi32>) -> tensor<6xi1>
  return %0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11 : tensor<6xi32>, tensor<6xi32>, tensor<6xi32>, tensor<6xi32>, tensor<6xi32>, tensor<6xi32>, tensor<6xi32>, tensor<6xi32>, tensor<6xi32>, tensor<6xi32>, tensor<6xi32>, tensor<6xi1>
}

// -----

// case: whole_power
// peer: reference
// input: 3xf32=1.1,-2.7,1e10
// input: f32=7
func.func @main(%a: tensor<3xf32>, %b: tensor<f32>) -> (tensor<3xf32>, tensor<3xf32>) {
  %0 = "tfl.pow"(%a, %b) : (tensor<3xf32>, tensor<f32>) -> tensor<3xf32>
  %1 = "tfl.floor_div"(%a, %b) : (tensor<3xf32>, tensor<f32>) -> tensor<3xf32>
  return %0, %1 : tensor<3xf32>, tensor<3xf32>
}

// -----

// case: transcendentals
// peer: reference
// tolerance: 1e-6
func.func @main(%a: tensor<3x9xf32>, %b: tensor<3x9xf32>) -> (tensor<3x9xf32>, tensor<3x9xf32>, tensor<3x9xf32>, tensor<3x9xf32>, tensor<3x9xf32>, tensor<3x9xf32>, tensor<3x9xf32>) {
  %0 = "tfl.abs"(%a) : (tensor<3x9xf32>) -> tensor<3x9xf32>
  %1 = "tfl.pow"(%0, %b) : (tensor<3x9xf32>, tensor<3x9xf32>) -> tensor<3x9xf32>
  %2 = "tfl.log"(%0) : (tensor<3x9xf32>) -> tensor<3x9xf32>
  %3 = "tfl.atan2"(%a, %b) : (tensor<3x9xf32>, tensor<3x9xf32>) -> tensor<3x9xf32>
  %4 = "tfl.exp"(%a) : (tensor<3x9xf32>) -> tensor<3x9xf32>
  %5 = "tfl.sin"(%a) : (tensor<3x9xf32>) -> tensor<3x9xf32>
  %6 = "tfl.cos"(%a) : (tensor<3x9xf32>) -> tensor<3x9xf32>
  return %0, %1, %2, %3, %4, %5, %6 : tensor<3x9xf32>, tensor<3x9xf32>, tensor<3x9xf32>, tensor<3x9xf32>, tensor<3x9xf32>, tensor<3x9xf32>, tensor<3x9xf32>
}

// -----

// case: exact_unary
// peer: optimized
// input: 12xf32=0,-0.0,inf,-inf,nan,0.5,-0.5,2.5,-0.3,3e38,-10,17
func.func @main(%a: tensor<12xf32>) -> (tensor<12xf32>, tensor<12xf32>, tensor<12xf32>, tensor<12xf32>, tensor<12xf32>, tensor<12xf32>, tensor<12xf32>, tensor<12xf32>) {
  %0 = "tfl.round"(%a) : (tensor<12xf32>) -> tensor<12xf32>
  %1 = "tfl.ceil"(%a) : (tensor<12xf32>) -> tensor<12xf32>
  %2 = "tfl.floor"(%a) : (tensor<12xf32>) -> tensor<12xf32>
  %3 = "tfl.sign"(%a) : (tensor<12xf32>) -> tensor<12xf32>
  %4 = "tfl.square"(%a) : (tensor<12xf32>) -> tensor<12xf32>
  %5 = "tfl.sqrt"(%a) : (tensor<12xf32>) -> tensor<12xf32>
  %6 = "tfl.rsqrt"(%a) : (tensor<12xf32>) -> tensor<12xf32>
  %7 = "tfl.neg"(%a) : (tensor<12xf32>) -> tensor<12xf32>
  return %0, %1, %2, %3, %4, %5, %6, %7 : tensor<12xf32>, tensor<12xf32>, tensor<12xf32>, tensor<12xf32>, tensor<12xf32>, tensor<12xf32>, tensor<12xf32>, tensor<12xf32>
}

// -----

// case: unary_i8
// peer: reference
// profiles: optimized xnnpack
!q0 = tensor<64x!quant.uniform<i8:f32, 0.05:-128>>
!q1 = tensor<64x!quant.uniform<i8:f32, 0.03:-9>>
func.func @main(%a: !q0) -> (!q0, !q1, !q1, !q1, !q1, !q1) {
  %0 = "tfl.abs"(%a) : (!q0) -> !q0
  %1 = "tfl.sqrt"(%0) : (!q0) -> !q1
  %2 = "tfl.rsqrt"(%0) : (!q0) -> !q1
  %3 = "tfl.exp"(%a) : (!q0) -> !q1
  %4 = "tfl.log"(%a) : (!q0) -> !q1
  %5 = "tfl.abs"(%a) : (!q0) -> !q1
  return %0, %1, %2, %3, %4, %5 : !q0, !q1, !q1, !q1, !q1, !q1
}

// -----

// case: unary_i16
// peer: reference
// profiles: optimized xnnpack
!q0 = tensor<64x!quant.uniform<i16:f32, 2.0e-4>>
!q1 = tensor<64x!quant.uniform<i16:f32, 1.5e-4>>
func.func @main(%a: !q0) -> (!q0, !q1, !q1, !q1, !q1, !q1) {
  %0 = "tfl.abs"(%a) : (!q0) -> !q0
  %1 = "tfl.sqrt"(%0) : (!q0) -> !q1
  %2 = "tfl.rsqrt"(%0) : (!q0) -> !q1
  %3 = "tfl.exp"(%a) : (!q0) -> !q1
  %4 = "tfl.log"(%a) : (!q0) -> !q1
  %5 = "tfl.abs"(%a) : (!q0) -> !q1
  return %0, %1, %2, %3, %4, %5 : !q0, !q1, !q1, !q1, !q1, !q1
}

// -----

// case: logic
// peer: reference
func.func @main(%a: tensor<2x4xi1>, %b: tensor<4xi1>) -> (tensor<2x4xi1>, tensor<2x4xi1>, tensor<2x4xi1>, tensor<2x4xi1>) {
  %0 = "tfl.logical_and"(%a, %b) : (tensor<2x4xi1>, tensor<4xi1>) -> tensor<2x4xi1>
  %1 = "tfl.logical_or"(%a, %b) : (tensor<2x4xi1>, tensor<4xi1>) -> tensor<2x4xi1>
  %2 = "tfl.logical_not"(%a) : (tensor<2x4xi1>) -> tensor<2x4xi1>
  %3 = "tfl.equal"(%a, %b) : (tensor<2x4xi1>, tensor<4xi1>) -> tensor<2x4xi1>
  return %0, %1, %2, %3 : tensor<2x4xi1>, tensor<2x4xi1>, tensor<2x4xi1>, tensor<2x4xi1>
}

// -----

// case: strings
// peer: tensorflow
func.func @main() -> tensor<3xi1> {
  %0 = "tf.Const"() {value = dense<["a", "", "ab"]> : tensor<3x!tf_type.string>} : () -> tensor<3x!tf_type.string>
  %1 = "tf.Const"() {value = dense<["a", "b", "ab"]> : tensor<3x!tf_type.string>} : () -> tensor<3x!tf_type.string>
  %2 = "tf.Equal"(%0, %1) : (tensor<3x!tf_type.string>, tensor<3x!tf_type.string>) -> tensor<3xi1>
  return %2 : tensor<3xi1>
}

// -----

// case: tfl_strings
// like: strings
func.func @main() -> tensor<3xi1> {
  %0 = "arith.constant"() {value = dense<["a", "", "ab"]> : tensor<3x!tf_type.string>} : () -> tensor<3x!tf_type.string>
  %1 = "arith.constant"() {value = dense<["a", "b", "ab"]> : tensor<3x!tf_type.string>} : () -> tensor<3x!tf_type.string>
  %2 = "tfl.equal"(%0, %1) : (tensor<3x!tf_type.string>, tensor<3x!tf_type.string>) -> tensor<3xi1>
  return %2 : tensor<3xi1>
}

// -----

// case: complex
// peer: reference
// tolerance: 1e-6
func.func @main(%a: tensor<5xcomplex<f32>>, %b: tensor<5xcomplex<f32>>) -> (tensor<5xcomplex<f32>>, tensor<5xf32>, tensor<5xf32>, tensor<5xf32>) {
  %0 = "tfl.mul"(%a, %b) {fused_activation_function = "NONE"} : (tensor<5xcomplex<f32>>, tensor<5xcomplex<f32>>) -> tensor<5xcomplex<f32>>
  %1 = "tfl.real"(%a) : (tensor<5xcomplex<f32>>) -> tensor<5xf32>
  %2 = "tfl.imag"(%a) : (tensor<5xcomplex<f32>>) -> tensor<5xf32>
  %3 = "tfl.complex_abs"(%a) : (tensor<5xcomplex<f32>>) -> tensor<5xf32>
  return %0, %1, %2, %3 : tensor<5xcomplex<f32>>, tensor<5xf32>, tensor<5xf32>, tensor<5xf32>
}

// -----

// case: cast
// peer: reference
// input: 12xf32=0,-0.0,inf,-inf,nan,0.5,-0.5,2.5,-0.3,3e38,-10,17
func.func @main(%a: tensor<12xf32>) -> (tensor<12xi32>, tensor<12xui8>, tensor<12xi1>, tensor<12xf16>, tensor<12xi16>, tensor<12xi32>) {
  %0 = "tfl.cast"(%a) : (tensor<12xf32>) -> tensor<12xi32>
  %1 = "tfl.cast"(%a) : (tensor<12xf32>) -> tensor<12xui8>
  %2 = "tfl.cast"(%a) : (tensor<12xf32>) -> tensor<12xi1>
  %3 = "tfl.cast"(%a) : (tensor<12xf32>) -> tensor<12xf16>
  %4 = "tfl.cast"(%0) : (tensor<12xi32>) -> tensor<12xi16>
  %5 = "tfl.bucketize"(%a) {boundaries = [-0.5 : f32, 0.0 : f32, 2.5 : f32]} : (tensor<12xf32>) -> tensor<12xi32>
  return %0, %1, %2, %3, %4, %5 : tensor<12xi32>, tensor<12xui8>, tensor<12xi1>, tensor<12xf16>, tensor<12xi16>, tensor<12xi32>
}

// -----

// case: shapes_differ
// error: 2 do not broadcast
func.func @main(%a: tensor<4xf32>, %b: tensor<3xf32>) -> tensor<4xf32> {
  %0 = "tfl.add"(%a, %b) {fused_activation_function = "NONE"} : (tensor<4xf32>, tensor<3xf32>) -> tensor<4xf32>
  return %0 : tensor<4xf32>
}

// -----

// case: types_differ
// error: 2 different elements
func.func @main(%a: tensor<4xf32>, %b: tensor<4xi32>) -> tensor<4xf32> {
  %0 = "tfl.mul"(%a, %b) {fused_activation_function = "NONE"} : (tensor<4xf32>, tensor<4xi32>) -> tensor<4xf32>
  return %0 : tensor<4xf32>
}

// -----

// case: fused_tanh
// error: 3 TANH
func.func @main(%a: tensor<4xf32>) -> tensor<4xf32> {
  %0 = "tfl.add"(%a, %a) {fused_activation_function = "TANH"} : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  return %0 : tensor<4xf32>
}

// -----

// case: shifted_floats
// error: 2 not defined on elements of type f32
func.func @main(%a: tensor<4xf32>) -> tensor<4xf32> {
  %0 = "tfl.right_shift"(%a, %a) : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  return %0 : tensor<4xf32>
}

// -----

// case: unsorted_boundaries
// error: 2 expected sorted `boundaries`
func.func @main(%a: tensor<4xf32>) -> tensor<4xi32> {
  %0 = "tfl.bucketize"(%a) {boundaries = [1.0 : f32, 0.0 : f32]} : (tensor<4xf32>) -> tensor<4xi32>
  return %0 : tensor<4xi32>
}

// -----

// case: through_floats
// peer: reference
!q0 = tensor<32x!quant.uniform<i16:f32, 2.0e-4>>
!q1 = tensor<32x!quant.uniform<i16:f32, 6.0e-3>>
func.func @main(%a: !q0, %b: !q0) -> !q1 {
  %0 = "tfl.dequantize"(%a) : (!q0) -> tensor<32xf32>
  %1 = "tfl.dequantize"(%b) : (!q0) -> tensor<32xf32>
  %2 = "tfl.squared_difference"(%0, %1) : (tensor<32xf32>, tensor<32xf32>) -> tensor<32xf32>
  %3 = "tfl.quantize"(%2) {qtype = !q1} : (tensor<32xf32>) -> !q1
  return %3 : !q1
}

// -----

// case: no_integer_kernel
// like: through_floats
!q0 = tensor<32x!quant.uniform<i16:f32, 2.0e-4>>
!q1 = tensor<32x!quant.uniform<i16:f32, 6.0e-3>>
func.func @main(%a: !q0, %b: !q0) -> !q1 {
  %0 = "tfl.squared_difference"(%a, %b) : (!q0, !q0) -> !q1
  return %0 : !q1
}
