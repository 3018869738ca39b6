// case: suppression_with_equal_scores
// peer: reference
// input: 8xf32=0.5,0.5,0.5,0.5,0.5,0.5,0.5,0
func.func @main(%scores: tensor<8xf32>) -> (tensor<7xi32>, tensor<i32>) {
  %boxes = "tfl.pseudo_const"() {value = dense<[[0.0, 0.0, 1.0, 1.0], [0.0, 0.5, 1.0, 1.5], [1.0, 2.0, 0.0, 1.0], [4.0, 4.0, 5.0, 5.0], [0.0, 0.0, 1.0, 0.5], [6.0, 6.0, 7.0, 7.0], [8.0, 8.0, 9.0, 9.0], [3.0, 3.0, 3.0, 3.0]]> : tensor<8x4xf32>} : () -> tensor<8x4xf32>
  %limit = "tfl.pseudo_const"() {value = dense<7> : tensor<i32>} : () -> tensor<i32>
  %overlap = "tfl.pseudo_const"() {value = dense<0.5> : tensor<f32>} : () -> tensor<f32>
  %least = "tfl.pseudo_const"() {value = dense<0.1> : tensor<f32>} : () -> tensor<f32>
  %y:2 = "tfl.non_max_suppression_v4"(%boxes, %scores, %limit, %overlap, %least)
    : (tensor<8x4xf32>, tensor<8xf32>, tensor<i32>, tensor<f32>, tensor<f32>) -> (tensor<7xi32>, tensor<i32>)
  return %y#0, %y#1 : tensor<7xi32>, tensor<i32>
}

// -----

// case: soft_suppression
// peer: reference
// tolerance: 1e-6
// input: 8xf32=0.9,0.8,0.7,0.3,0.85,0.05,0.6,0.2
// The last box has no area, and is selected again and again.
func.func @main(%scores: tensor<8xf32>) -> (tensor<7xi32>, tensor<7xf32>, tensor<i32>) {
  %boxes = "tfl.pseudo_const"() {value = dense<[[0.0, 0.0, 1.0, 1.0], [0.0, 0.5, 1.0, 1.5], [1.0, 2.0, 0.0, 1.0], [4.0, 4.0, 5.0, 5.0], [0.0, 0.0, 1.0, 0.5], [6.0, 6.0, 7.0, 7.0], [8.0, 8.0, 9.0, 9.0], [3.0, 3.0, 3.0, 3.0]]> : tensor<8x4xf32>} : () -> tensor<8x4xf32>
  %limit = "tfl.pseudo_const"() {value = dense<7> : tensor<i32>} : () -> tensor<i32>
  %overlap = "tfl.pseudo_const"() {value = dense<0.5> : tensor<f32>} : () -> tensor<f32>
  %least = "tfl.pseudo_const"() {value = dense<0.1> : tensor<f32>} : () -> tensor<f32>
  %sigma = "tfl.pseudo_const"() {value = dense<0.5> : tensor<f32>} : () -> tensor<f32>
  %y:3 = "tfl.non_max_suppression_v5"(%boxes, %scores, %limit, %overlap, %least, %sigma)
    : (tensor<8x4xf32>, tensor<8xf32>, tensor<i32>, tensor<f32>, tensor<f32>, tensor<f32>) -> (tensor<7xi32>, tensor<7xf32>, tensor<i32>)
  return %y#0, %y#1, %y#2 : tensor<7xi32>, tensor<7xf32>, tensor<i32>
}

// -----

// case: tf_suppression_with_equal_scores
// peer: tensorflow
// input: 8xf32=0.5,0.5,0.5,0.5,0.5,0.5,0.5,0
func.func @main(%scores: tensor<8xf32>) -> (tensor<7xi32>, tensor<i32>) {
  %boxes = "tf.Const"() {value = dense<[[0.0, 0.0, 1.0, 1.0], [0.0, 0.5, 1.0, 1.5], [1.0, 2.0, 0.0, 1.0], [4.0, 4.0, 5.0, 5.0], [0.0, 0.0, 1.0, 0.5], [6.0, 6.0, 7.0, 7.0], [8.0, 8.0, 9.0, 9.0], [3.0, 3.0, 3.0, 3.0]]> : tensor<8x4xf32>} : () -> tensor<8x4xf32>
  %limit = "tf.Const"() {value = dense<7> : tensor<i32>} : () -> tensor<i32>
  %overlap = "tf.Const"() {value = dense<0.5> : tensor<f32>} : () -> tensor<f32>
  %least = "tf.Const"() {value = dense<0.1> : tensor<f32>} : () -> tensor<f32>
  %y:2 = "tf.NonMaxSuppressionV4"(%boxes, %scores, %limit, %overlap, %least) {pad_to_max_output_size = true}
    : (tensor<8x4xf32>, tensor<8xf32>, tensor<i32>, tensor<f32>, tensor<f32>) -> (tensor<7xi32>, tensor<i32>)
  return %y#0, %y#1 : tensor<7xi32>, tensor<i32>
}

// -----

// case: tf_soft_suppression
// peer: tensorflow
// tolerance: 1e-6
// input: 8xf32=0.9,0.8,0.7,0.3,0.85,0.05,0.6,0.2
func.func @main(%scores: tensor<8xf32>) -> (tensor<?xi32>, tensor<?xf32>, tensor<i32>) {
  %boxes = "tf.Const"() {value = dense<[[0.0, 0.0, 1.0, 1.0], [0.0, 0.5, 1.0, 1.5], [1.0, 2.0, 0.0, 1.0], [4.0, 4.0, 5.0, 5.0], [0.0, 0.0, 1.0, 0.5], [6.0, 6.0, 7.0, 7.0], [8.0, 8.0, 9.0, 9.0], [3.0, 3.0, 3.0, 3.0]]> : tensor<8x4xf32>} : () -> tensor<8x4xf32>
  %limit = "tf.Const"() {value = dense<7> : tensor<i32>} : () -> tensor<i32>
  %overlap = "tf.Const"() {value = dense<0.5> : tensor<f32>} : () -> tensor<f32>
  %least = "tf.Const"() {value = dense<0.1> : tensor<f32>} : () -> tensor<f32>
  %sigma = "tf.Const"() {value = dense<0.5> : tensor<f32>} : () -> tensor<f32>
  %y:3 = "tf.NonMaxSuppressionV5"(%boxes, %scores, %limit, %overlap, %least, %sigma)
    : (tensor<8x4xf32>, tensor<8xf32>, tensor<i32>, tensor<f32>, tensor<f32>, tensor<f32>) -> (tensor<?xi32>, tensor<?xf32>, tensor<i32>)
  return %y#0, %y#1, %y#2 : tensor<?xi32>, tensor<?xf32>, tensor<i32>
}

// -----

// case: random_streams
// peer: reference
// steps: 2
// tolerance: 1e-6
func.func @main(%logits: tensor<2x5xf32>) -> (tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x7xi32>) {
  %shape = arith.constant dense<[2, 3]> : tensor<2xi32>
  %samples = arith.constant dense<7> : tensor<i32>
  %uniform = "tfl.random_uniform"(%shape) {seed = 1, seed2 = 2} : (tensor<2xi32>) -> tensor<2x3xf32>
  %normal = "tfl.random_standard_normal"(%shape) {seed = 0, seed2 = 5} : (tensor<2xi32>) -> tensor<2x3xf32>
  %drawn = "tfl.multinomial"(%logits, %samples) {seed = 7, seed2 = 0} : (tensor<2x5xf32>, tensor<i32>) -> tensor<2x7xi32>
  return %uniform, %normal, %drawn : tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x7xi32>
}

// -----

// case: rfft2d_cuts_and_pads
// peer: reference
// tolerance: 1e-6
func.func @main(%x: tensor<2x3x5xf32>) -> tensor<2x4x3xcomplex<f32>> {
  %lengths = arith.constant dense<[4, 4]> : tensor<2xi32>
  %y = "tfl.rfft2d"(%x, %lengths) : (tensor<2x3x5xf32>, tensor<2xi32>) -> tensor<2x4x3xcomplex<f32>>
  return %y : tensor<2x4x3xcomplex<f32>>
}

// -----

// case: other_custom_ops_are_refused
// error: 3 "MyOp"
func.func @main(%x: tensor<2xf32>) -> tensor<2xf32> {
  %y = "tfl.custom"(%x) {custom_code = "MyOp", custom_option = #tfl<const_bytes : "0x">} : (tensor<2xf32>) -> tensor<2xf32>
  return %y : tensor<2xf32>
}
