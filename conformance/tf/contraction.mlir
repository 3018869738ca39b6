// case: matmul
// peer: tensorflow
// tolerance: 1e-5
func.func @main(%a: tensor<7x3xf32>, %b: tensor<5x7xf32>) -> (tensor<3x5xf32>, tensor<3x5xf32>) {
  %r0 = "tf.MatMul"(%a, %b) {transpose_a = true, transpose_b = true} : (tensor<7x3xf32>, tensor<5x7xf32>) -> tensor<3x5xf32>
  %r1 = "tf.SparseMatMul"(%a, %b) {transpose_a = true, transpose_b = true} : (tensor<7x3xf32>, tensor<5x7xf32>) -> tensor<3x5xf32>
  func.return %r0, %r1 : tensor<3x5xf32>, tensor<3x5xf32>
}

// -----

// case: matmul_truncates_to_bf16
// peer: tensorflow
func.func @main(%a: tensor<3x4xbf16>, %b: tensor<4x5xbf16>) -> (tensor<3x5xbf16>) {
  %r0 = "tf.MatMul"(%a, %b) : (tensor<3x4xbf16>, tensor<4x5xbf16>) -> tensor<3x5xbf16>
  func.return %r0 : tensor<3x5xbf16>
}

// -----

// case: batch_matmul_broadcasts_adjoints
// peer: tensorflow
// tolerance: 1e-5
func.func @main(%a: tensor<2x1x4x3xcomplex<f32>>, %b: tensor<3x2x4xcomplex<f32>>) -> (tensor<2x3x3x2xcomplex<f32>>) {
  %r0 = "tf.BatchMatMulV2"(%a, %b) {adj_x = true, adj_y = true} : (tensor<2x1x4x3xcomplex<f32>>, tensor<3x2x4xcomplex<f32>>) -> tensor<2x3x3x2xcomplex<f32>>
  func.return %r0 : tensor<2x3x3x2xcomplex<f32>>
}

// -----

// case: batch_matmul_int8
// peer: tensorflow
func.func @main(%a: tensor<2x3x8xi8>, %b: tensor<8x5xi8>) -> (tensor<2x3x5xi32>) {
  %r0 = "tf.BatchMatMulV3"(%a, %b) : (tensor<2x3x8xi8>, tensor<8x5xi8>) -> tensor<2x3x5xi32>
  func.return %r0 : tensor<2x3x5xi32>
}

// -----

// case: einsum
// peer: tensorflow
// tolerance: 1e-5
func.func @main(%a: tensor<2x1x3x3xf32>, %b: tensor<4x3x2xf32>) -> (tensor<2x2x4x3xf32>, tensor<1x2xf32>) {
  %r0 = "tf.Einsum"(%a, %b) {equation = "...ij,...jk->k...i"} : (tensor<2x1x3x3xf32>, tensor<4x3x2xf32>) -> tensor<2x2x4x3xf32>
  %r1 = "tf.Einsum"(%a) {equation = "abii->ba"} : (tensor<2x1x3x3xf32>) -> tensor<1x2xf32>
  func.return %r0, %r1 : tensor<2x2x4x3xf32>, tensor<1x2xf32>
}

// -----

// case: conv_2d
// peer: tensorflow
// tolerance: 1e-5
func.func @main(%a: tensor<2x5x4x2xf32>, %b: tensor<3x2x2x3xf32>, %c: tensor<2x3x2x3xf32>) -> (tensor<2x3x2x3xf32>, tensor<2x5x4x2xf32>, tensor<3x2x2x3xf32>) {
  %r0 = "tf.Conv2D"(%a, %b) {strides = [1, 2, 2, 1], padding = "SAME"} : (tensor<2x5x4x2xf32>, tensor<3x2x2x3xf32>) -> tensor<2x3x2x3xf32>
  %c0 = "tf.Const"() {value = dense<[2, 5, 4, 2]> : tensor<4xi32>} : () -> tensor<4xi32>
  %r1 = "tf.Conv2DBackpropInput"(%c0, %b, %c) {strides = [1, 2, 2, 1], padding = "SAME"} : (tensor<4xi32>, tensor<3x2x2x3xf32>, tensor<2x3x2x3xf32>) -> tensor<2x5x4x2xf32>
  %c1 = "tf.Const"() {value = dense<[3, 2, 2, 3]> : tensor<4xi32>} : () -> tensor<4xi32>
  %r2 = "tf.Conv2DBackpropFilter"(%a, %c1, %c) {strides = [1, 2, 2, 1], padding = "SAME"} : (tensor<2x5x4x2xf32>, tensor<4xi32>, tensor<2x3x2x3xf32>) -> tensor<3x2x2x3xf32>
  func.return %r0, %r1, %r2 : tensor<2x3x2x3xf32>, tensor<2x5x4x2xf32>, tensor<3x2x2x3xf32>
}

// -----

// case: depthwise
// peer: tensorflow
// tolerance: 1e-5
func.func @main(%a: tensor<2x5x4x2xf32>, %b: tensor<3x2x2x2xf32>, %c: tensor<2x3x2x4xf32>) -> (tensor<2x3x2x4xf32>, tensor<2x5x4x2xf32>, tensor<3x2x2x2xf32>) {
  %r0 = "tf.DepthwiseConv2dNative"(%a, %b) {strides = [1, 2, 2, 1], padding = "SAME"} : (tensor<2x5x4x2xf32>, tensor<3x2x2x2xf32>) -> tensor<2x3x2x4xf32>
  %c0 = "tf.Const"() {value = dense<[2, 5, 4, 2]> : tensor<4xi32>} : () -> tensor<4xi32>
  %r1 = "tf.DepthwiseConv2dNativeBackpropInput"(%c0, %b, %c) {strides = [1, 2, 2, 1], padding = "SAME"} : (tensor<4xi32>, tensor<3x2x2x2xf32>, tensor<2x3x2x4xf32>) -> tensor<2x5x4x2xf32>
  %c1 = "tf.Const"() {value = dense<[3, 2, 2, 2]> : tensor<4xi32>} : () -> tensor<4xi32>
  %r2 = "tf.DepthwiseConv2dNativeBackpropFilter"(%a, %c1, %c) {strides = [1, 2, 2, 1], padding = "SAME"} : (tensor<2x5x4x2xf32>, tensor<4xi32>, tensor<2x3x2x4xf32>) -> tensor<3x2x2x2xf32>
  func.return %r0, %r1, %r2 : tensor<2x3x2x4xf32>, tensor<2x5x4x2xf32>, tensor<3x2x2x2xf32>
}

// -----

// case: conv_2d_explicit_dilated
// peer: tensorflow
// tolerance: 1e-5
func.func @main(%a: tensor<1x4x4x2xf32>, %b: tensor<2x2x2x3xf32>) -> (tensor<1x5x4x3xf32>) {
  %r0 = "tf.Conv2D"(%a, %b) {strides = [1, 1, 1, 1], dilations = [1, 2, 1, 1], padding = "EXPLICIT", explicit_paddings = [0, 0, 1, 2, 1, 0, 0, 0]} : (tensor<1x4x4x2xf32>, tensor<2x2x2x3xf32>) -> tensor<1x5x4x3xf32>
  func.return %r0 : tensor<1x5x4x3xf32>
}

// -----

// case: conv_3d
// peer: tensorflow
// tolerance: 1e-5
func.func @main(%a: tensor<1x3x4x2x2xf32>, %b: tensor<2x2x1x2x3xf32>, %c: tensor<1x2x2x2x3xf32>) -> (tensor<1x2x2x2x3xf32>, tensor<1x3x4x2x2xf32>, tensor<2x2x1x2x3xf32>) {
  %r0 = "tf.Conv3D"(%a, %b) {strides = [1, 1, 2, 1, 1], padding = "VALID"} : (tensor<1x3x4x2x2xf32>, tensor<2x2x1x2x3xf32>) -> tensor<1x2x2x2x3xf32>
  %c0 = "tf.Const"() {value = dense<[1, 3, 4, 2, 2]> : tensor<5xi32>} : () -> tensor<5xi32>
  %r1 = "tf.Conv3DBackpropInputV2"(%c0, %b, %c) {strides = [1, 1, 2, 1, 1], padding = "VALID"} : (tensor<5xi32>, tensor<2x2x1x2x3xf32>, tensor<1x2x2x2x3xf32>) -> tensor<1x3x4x2x2xf32>
  %c1 = "tf.Const"() {value = dense<[2, 2, 1, 2, 3]> : tensor<5xi32>} : () -> tensor<5xi32>
  %r2 = "tf.Conv3DBackpropFilterV2"(%a, %c1, %c) {strides = [1, 1, 2, 1, 1], padding = "VALID"} : (tensor<1x3x4x2x2xf32>, tensor<5xi32>, tensor<1x2x2x2x3xf32>) -> tensor<2x2x1x2x3xf32>
  func.return %r0, %r1, %r2 : tensor<1x2x2x2x3xf32>, tensor<1x3x4x2x2xf32>, tensor<2x2x1x2x3xf32>
}

// -----

// case: xla_dot
// like: batch_matmul_int8
func.func @main(%a: tensor<2x3x8xi8>, %b: tensor<8x5xi8>) -> (tensor<2x3x5xi32>) {
  %r0 = "tf.XlaDotV2"(%a, %b) {dimension_numbers = "\0A\01\02\12\01\00", precision_config = ""} : (tensor<2x3x8xi8>, tensor<8x5xi8>) -> tensor<2x3x5xi32>
  func.return %r0 : tensor<2x3x5xi32>
}

// -----

// case: xla_conv
// like: conv_2d_explicit_dilated
// tolerance: 1e-5
func.func @main(%a: tensor<1x4x4x2xf32>, %b: tensor<2x2x2x3xf32>) -> (tensor<1x5x4x3xf32>) {
  %c0 = "tf.Const"() {value = dense<[1, 1]> : tensor<2xi32>} : () -> tensor<2xi32>
  %c1 = "tf.Const"() {value = dense<[[1, 2], [1, 0]]> : tensor<2x2xi32>} : () -> tensor<2x2xi32>
  %c2 = "tf.Const"() {value = dense<[1, 1]> : tensor<2xi32>} : () -> tensor<2xi32>
  %c3 = "tf.Const"() {value = dense<[2, 1]> : tensor<2xi32>} : () -> tensor<2xi32>
  %c4 = "tf.Const"() {value = dense<1> : tensor<i32>} : () -> tensor<i32>
  %r0 = "tf.XlaConvV2"(%a, %b, %c0, %c1, %c2, %c3, %c4) {dimension_numbers = "\18\02\20\03\32\02\00\01\40\03\50\03\5A\02\01\02\62\02\01\02", precision_config = ""} : (tensor<1x4x4x2xf32>, tensor<2x2x2x3xf32>, tensor<2xi32>, tensor<2x2xi32>, tensor<2xi32>, tensor<2xi32>, tensor<i32>) -> tensor<1x5x4x3xf32>
  func.return %r0 : tensor<1x5x4x3xf32>
}

// -----

// case: inner_sizes_differ
// error: 2 the inner sizes
func.func @main(%a: tensor<2x3xf32>, %b: tensor<2x3xf32>) -> (tensor<2x3xf32>) {
  %r0 = "tf.MatMul"(%a, %b) : (tensor<2x3xf32>, tensor<2x3xf32>) -> tensor<2x3xf32>
  func.return %r0 : tensor<2x3xf32>
}

// -----

// case: stride_along_the_batch
// error: 2 expected `strides` to be 1
func.func @main(%a: tensor<2x2x2x1xf32>, %b: tensor<1x1x1x1xf32>) -> (tensor<1x2x2x1xf32>) {
  %r0 = "tf.Conv2D"(%a, %b) {strides = [2, 1, 1, 1], padding = "VALID"} : (tensor<2x2x2x1xf32>, tensor<1x1x1x1xf32>) -> tensor<1x2x2x1xf32>
  func.return %r0 : tensor<1x2x2x1xf32>
}
