// case: sums
// peer: tensorflow
// tolerance: 1e-5
func.func @main(%a: tensor<3x4x5xf32>) -> (tensor<4xf32>, tensor<4xf32>, tensor<4xf32>, tensor<3x4x5xf32>, tensor<3x4x5xf32>) {
  %c0 = "tf.Const"() {value = dense<[0, -1]> : tensor<2xi32>} : () -> tensor<2xi32>
  %r0 = "tf.Sum"(%a, %c0) : (tensor<3x4x5xf32>, tensor<2xi32>) -> tensor<4xf32>
  %c1 = "tf.Const"() {value = dense<[0, -1]> : tensor<2xi32>} : () -> tensor<2xi32>
  %r1 = "tf.Mean"(%a, %c1) : (tensor<3x4x5xf32>, tensor<2xi32>) -> tensor<4xf32>
  %c2 = "tf.Const"() {value = dense<[0, -1]> : tensor<2xi32>} : () -> tensor<2xi32>
  %r2 = "tf.Prod"(%a, %c2) : (tensor<3x4x5xf32>, tensor<2xi32>) -> tensor<4xf32>
  %c3 = "tf.Const"() {value = dense<1> : tensor<i32>} : () -> tensor<i32>
  %r3 = "tf.Cumsum"(%a, %c3) {reverse = true} : (tensor<3x4x5xf32>, tensor<i32>) -> tensor<3x4x5xf32>
  %c4 = "tf.Const"() {value = dense<2> : tensor<i32>} : () -> tensor<i32>
  %r4 = "tf.Cumprod"(%a, %c4) {exclusive = true} : (tensor<3x4x5xf32>, tensor<i32>) -> tensor<3x4x5xf32>
  func.return %r0, %r1, %r2, %r3, %r4 : tensor<4xf32>, tensor<4xf32>, tensor<4xf32>, tensor<3x4x5xf32>, tensor<3x4x5xf32>
}

// -----

// case: bf16_sums_are_wide
// peer: tensorflow
func.func @main(%a: tensor<6x2xbf16>) -> (tensor<2xbf16>, tensor<2xbf16>) {
  %c0 = "tf.Const"() {value = dense<0> : tensor<i32>} : () -> tensor<i32>
  %r0 = "tf.Sum"(%a, %c0) : (tensor<6x2xbf16>, tensor<i32>) -> tensor<2xbf16>
  %c1 = "tf.Const"() {value = dense<0> : tensor<i32>} : () -> tensor<i32>
  %r1 = "tf.Mean"(%a, %c1) : (tensor<6x2xbf16>, tensor<i32>) -> tensor<2xbf16>
  func.return %r0, %r1 : tensor<2xbf16>, tensor<2xbf16>
}

// -----

// case: extremes
// peer: tensorflow
// input: 3x3xf32=1,nan,3,2,-1,2,-inf,-inf,-inf
func.func @main(%a: tensor<3x3xf32>) -> (tensor<3xf32>, tensor<3x1xf32>, tensor<3xi64>, tensor<3xi32>) {
  %c0 = "tf.Const"() {value = dense<1> : tensor<i32>} : () -> tensor<i32>
  %r0 = "tf.Max"(%a, %c0) : (tensor<3x3xf32>, tensor<i32>) -> tensor<3xf32>
  %c1 = "tf.Const"() {value = dense<1> : tensor<i32>} : () -> tensor<i32>
  %r1 = "tf.Min"(%a, %c1) {keep_dims = true} : (tensor<3x3xf32>, tensor<i32>) -> tensor<3x1xf32>
  %c2 = "tf.Const"() {value = dense<1> : tensor<i32>} : () -> tensor<i32>
  %r2 = "tf.ArgMax"(%a, %c2) : (tensor<3x3xf32>, tensor<i32>) -> tensor<3xi64>
  %c3 = "tf.Const"() {value = dense<0> : tensor<i32>} : () -> tensor<i32>
  %r3 = "tf.ArgMin"(%a, %c3) : (tensor<3x3xf32>, tensor<i32>) -> tensor<3xi32>
  func.return %r0, %r1, %r2, %r3 : tensor<3xf32>, tensor<3x1xf32>, tensor<3xi64>, tensor<3xi32>
}

// -----

// case: integers_and_booleans
// peer: tensorflow
func.func @main(%a: tensor<3x7xi8>, %b: tensor<6x2xi1>) -> (tensor<3xi8>, tensor<3x3xi8>, tensor<3x3xi32>, tensor<6xi1>, tensor<6xi1>) {
  %c0 = "tf.Const"() {value = dense<1> : tensor<i32>} : () -> tensor<i32>
  %r0 = "tf.Mean"(%a, %c0) : (tensor<3x7xi8>, tensor<i32>) -> tensor<3xi8>
  %c1 = "tf.Const"() {value = dense<3> : tensor<i32>} : () -> tensor<i32>
  %r1:2 = "tf.TopKV2"(%a, %c1) : (tensor<3x7xi8>, tensor<i32>) -> (tensor<3x3xi8>, tensor<3x3xi32>)
  %c2 = "tf.Const"() {value = dense<1> : tensor<i32>} : () -> tensor<i32>
  %r2 = "tf.All"(%b, %c2) : (tensor<6x2xi1>, tensor<i32>) -> tensor<6xi1>
  %c3 = "tf.Const"() {value = dense<1> : tensor<i32>} : () -> tensor<i32>
  %r3 = "tf.Any"(%b, %c3) : (tensor<6x2xi1>, tensor<i32>) -> tensor<6xi1>
  func.return %r0, %r1#0, %r1#1, %r2, %r3 : tensor<3xi8>, tensor<3x3xi8>, tensor<3x3xi32>, tensor<6xi1>, tensor<6xi1>
}

// -----

// case: segments
// peer: tensorflow
// tolerance: 1e-5
func.func @main(%a: tensor<5x2xf32>) -> (tensor<4x2xf32>, tensor<4x2xf32>, tensor<4x2xf32>, tensor<4x2xf32>, tensor<4x2xf32>) {
  %c0 = "tf.Const"() {value = dense<[1, 1, 3, 3, 3]> : tensor<5xi32>} : () -> tensor<5xi32>
  %r0 = "tf.SegmentSum"(%a, %c0) : (tensor<5x2xf32>, tensor<5xi32>) -> tensor<4x2xf32>
  %c1 = "tf.Const"() {value = dense<[1, 1, 3, 3, 3]> : tensor<5xi32>} : () -> tensor<5xi32>
  %r1 = "tf.SegmentProd"(%a, %c1) : (tensor<5x2xf32>, tensor<5xi32>) -> tensor<4x2xf32>
  %c2 = "tf.Const"() {value = dense<[1, 1, 3, 3, 3]> : tensor<5xi32>} : () -> tensor<5xi32>
  %r2 = "tf.SegmentMax"(%a, %c2) : (tensor<5x2xf32>, tensor<5xi32>) -> tensor<4x2xf32>
  %c3 = "tf.Const"() {value = dense<[1, 1, 3, 3, 3]> : tensor<5xi32>} : () -> tensor<5xi32>
  %r3 = "tf.SegmentMin"(%a, %c3) : (tensor<5x2xf32>, tensor<5xi32>) -> tensor<4x2xf32>
  %c4 = "tf.Const"() {value = dense<[1, 1, 3, 3, 3]> : tensor<5xi32>} : () -> tensor<5xi32>
  %r4 = "tf.SegmentMean"(%a, %c4) : (tensor<5x2xf32>, tensor<5xi32>) -> tensor<4x2xf32>
  func.return %r0, %r1, %r2, %r3, %r4 : tensor<4x2xf32>, tensor<4x2xf32>, tensor<4x2xf32>, tensor<4x2xf32>, tensor<4x2xf32>
}

// -----

// case: unsorted_segments
// peer: tensorflow
func.func @main(%a: tensor<5x2xf32>) -> (tensor<4x2xf32>, tensor<4x2xf32>, tensor<4x2xf32>, tensor<4x2xf32>) {
  %c0 = "tf.Const"() {value = dense<[2, -1, 0, 2, 0]> : tensor<5xi32>} : () -> tensor<5xi32>
  %c1 = "tf.Const"() {value = dense<4> : tensor<i32>} : () -> tensor<i32>
  %r0 = "tf.UnsortedSegmentSum"(%a, %c0, %c1) : (tensor<5x2xf32>, tensor<5xi32>, tensor<i32>) -> tensor<4x2xf32>
  %c2 = "tf.Const"() {value = dense<[2, -1, 0, 2, 0]> : tensor<5xi32>} : () -> tensor<5xi32>
  %c3 = "tf.Const"() {value = dense<4> : tensor<i32>} : () -> tensor<i32>
  %r1 = "tf.UnsortedSegmentProd"(%a, %c2, %c3) : (tensor<5x2xf32>, tensor<5xi32>, tensor<i32>) -> tensor<4x2xf32>
  %c4 = "tf.Const"() {value = dense<[2, -1, 0, 2, 0]> : tensor<5xi32>} : () -> tensor<5xi32>
  %c5 = "tf.Const"() {value = dense<4> : tensor<i32>} : () -> tensor<i32>
  %r2 = "tf.UnsortedSegmentMax"(%a, %c4, %c5) : (tensor<5x2xf32>, tensor<5xi32>, tensor<i32>) -> tensor<4x2xf32>
  %c6 = "tf.Const"() {value = dense<[2, -1, 0, 2, 0]> : tensor<5xi32>} : () -> tensor<5xi32>
  %c7 = "tf.Const"() {value = dense<4> : tensor<i32>} : () -> tensor<i32>
  %r3 = "tf.UnsortedSegmentMin"(%a, %c6, %c7) : (tensor<5x2xf32>, tensor<5xi32>, tensor<i32>) -> tensor<4x2xf32>
  func.return %r0, %r1, %r2, %r3 : tensor<4x2xf32>, tensor<4x2xf32>, tensor<4x2xf32>, tensor<4x2xf32>
}

// -----

// case: pools
// peer: tensorflow
// tolerance: 1e-5
func.func @main(%a: tensor<1x5x3x2xf32>, %b: tensor<1x3x3x2xf32>) -> (tensor<1x3x3x2xf32>, tensor<1x3x3x2xf32>, tensor<1x3x3x2xf32>, tensor<1x5x3x2xf32>, tensor<1x5x3x2xf32>) {
  %r0 = "tf.AvgPool"(%a) {ksize = [1, 3, 2, 1], strides = [1, 2, 1, 1], padding = "SAME"} : (tensor<1x5x3x2xf32>) -> tensor<1x3x3x2xf32>
  %r1 = "tf.MaxPool"(%a) {ksize = [1, 3, 2, 1], strides = [1, 2, 1, 1], padding = "SAME"} : (tensor<1x5x3x2xf32>) -> tensor<1x3x3x2xf32>
  %c0 = "tf.Const"() {value = dense<[1, 3, 2, 1]> : tensor<4xi32>} : () -> tensor<4xi32>
  %c1 = "tf.Const"() {value = dense<[1, 2, 1, 1]> : tensor<4xi32>} : () -> tensor<4xi32>
  %r2 = "tf.MaxPoolV2"(%a, %c0, %c1) {padding = "SAME"} : (tensor<1x5x3x2xf32>, tensor<4xi32>, tensor<4xi32>) -> tensor<1x3x3x2xf32>
  %c2 = "tf.Const"() {value = dense<[1, 5, 3, 2]> : tensor<4xi32>} : () -> tensor<4xi32>
  %r3 = "tf.AvgPoolGrad"(%c2, %b) {ksize = [1, 3, 2, 1], strides = [1, 2, 1, 1], padding = "SAME"} : (tensor<4xi32>, tensor<1x3x3x2xf32>) -> tensor<1x5x3x2xf32>
  %r4 = "tf.MaxPoolGrad"(%a, %b, %b) {ksize = [1, 3, 2, 1], strides = [1, 2, 1, 1], padding = "SAME"} : (tensor<1x5x3x2xf32>, tensor<1x3x3x2xf32>, tensor<1x3x3x2xf32>) -> tensor<1x5x3x2xf32>
  func.return %r0, %r1, %r2, %r3, %r4 : tensor<1x3x3x2xf32>, tensor<1x3x3x2xf32>, tensor<1x3x3x2xf32>, tensor<1x5x3x2xf32>, tensor<1x5x3x2xf32>
}

// -----

// case: pools_3d
// peer: tensorflow
// tolerance: 1e-5
// input: 1x3x1x2x1xf32=1,4,4,2,3,0
func.func @main(%a: tensor<1x3x1x2x1xf32>, %b: tensor<1x2x1x1x1xf32>) -> (tensor<1x2x1x1x1xf32>, tensor<1x2x1x1x1xf32>, tensor<1x3x1x2x1xf32>, tensor<1x3x1x2x1xf32>) {
  %r0 = "tf.AvgPool3D"(%a) {ksize = [1, 2, 1, 2, 1], strides = [1, 1, 1, 2, 1], padding = "VALID"} : (tensor<1x3x1x2x1xf32>) -> tensor<1x2x1x1x1xf32>
  %r1 = "tf.MaxPool3D"(%a) {ksize = [1, 2, 1, 2, 1], strides = [1, 1, 1, 2, 1], padding = "VALID"} : (tensor<1x3x1x2x1xf32>) -> tensor<1x2x1x1x1xf32>
  %c0 = "tf.Const"() {value = dense<[1, 3, 1, 2, 1]> : tensor<5xi32>} : () -> tensor<5xi32>
  %r2 = "tf.AvgPool3DGrad"(%c0, %b) {ksize = [1, 2, 1, 2, 1], strides = [1, 1, 1, 2, 1], padding = "VALID"} : (tensor<5xi32>, tensor<1x2x1x1x1xf32>) -> tensor<1x3x1x2x1xf32>
  %c1 = "tf.Const"() {value = dense<4.0> : tensor<1x2x1x1x1xf32>} : () -> tensor<1x2x1x1x1xf32>
  %r3 = "tf.MaxPool3DGrad"(%a, %c1, %b) {ksize = [1, 2, 1, 2, 1], strides = [1, 1, 1, 2, 1], padding = "VALID"} : (tensor<1x3x1x2x1xf32>, tensor<1x2x1x1x1xf32>, tensor<1x2x1x1x1xf32>) -> tensor<1x3x1x2x1xf32>
  func.return %r0, %r1, %r2, %r3 : tensor<1x2x1x1x1xf32>, tensor<1x2x1x1x1xf32>, tensor<1x3x1x2x1xf32>, tensor<1x3x1x2x1xf32>
}

// -----

// case: resizes
// peer: tensorflow
func.func @main(%a: tensor<1x3x4x2xf32>, %b: tensor<1x3x4x1xi8>) -> (tensor<1x5x7x2xf32>, tensor<1x2x5x1xf32>, tensor<1x4x3x2xf32>) {
  %c0 = "tf.Const"() {value = dense<[5, 7]> : tensor<2xi32>} : () -> tensor<2xi32>
  %r0 = "tf.ResizeBilinear"(%a, %c0) {half_pixel_centers = true} : (tensor<1x3x4x2xf32>, tensor<2xi32>) -> tensor<1x5x7x2xf32>
  %c1 = "tf.Const"() {value = dense<[2, 5]> : tensor<2xi32>} : () -> tensor<2xi32>
  %r1 = "tf.ResizeBilinear"(%b, %c1) : (tensor<1x3x4x1xi8>, tensor<2xi32>) -> tensor<1x2x5x1xf32>
  %c2 = "tf.Const"() {value = dense<[4, 3]> : tensor<2xi32>} : () -> tensor<2xi32>
  %r2 = "tf.ResizeNearestNeighbor"(%a, %c2) {align_corners = true} : (tensor<1x3x4x2xf32>, tensor<2xi32>) -> tensor<1x4x3x2xf32>
  func.return %r0, %r1, %r2 : tensor<1x5x7x2xf32>, tensor<1x2x5x1xf32>, tensor<1x4x3x2xf32>
}

// -----

// case: lrn
// peer: tensorflow
// tolerance: 1e-5
func.func @main(%a: tensor<1x1x2x7xf32>) -> (tensor<1x1x2x7xf32>) {
  %r0 = "tf.LRN"(%a) {depth_radius = 2 : i64, beta = 0.75 : f32} : (tensor<1x1x2x7xf32>) -> tensor<1x1x2x7xf32>
  func.return %r0 : tensor<1x1x2x7xf32>
}

// -----

// case: top_k
// peer: tensorflow
func.func @main(%a: tensor<2x9xf32>) -> (tensor<2x3xf32>, tensor<2x3xi32>) {
  %c0 = "tf.Const"() {value = dense<3> : tensor<i32>} : () -> tensor<i32>
  %r0:2 = "tf.TopKV2"(%a, %c0) : (tensor<2x9xf32>, tensor<i32>) -> (tensor<2x3xf32>, tensor<2x3xi32>)
  func.return %r0#0, %r0#1 : tensor<2x3xf32>, tensor<2x3xi32>
}

// -----

// case: approx_top_k
// like: top_k
func.func @main(%a: tensor<2x9xf32>) -> (tensor<2x3xf32>, tensor<2x3xi32>) {
  %r0:2 = "tf.ApproxTopK"(%a) {k = 3 : i64} : (tensor<2x9xf32>) -> (tensor<2x3xf32>, tensor<2x3xi32>)
  func.return %r0#0, %r0#1 : tensor<2x3xf32>, tensor<2x3xi32>
}

// -----

// case: axis_twice
// error: 2 an axis is listed twice
func.func @main(%a: tensor<2x3xf32>) -> (tensor<2xf32>) {
  %c0 = "tf.Const"() {value = dense<[1, -1]> : tensor<2xi32>} : () -> tensor<2xi32>
  %r0 = "tf.Sum"(%a, %c0) : (tensor<2x3xf32>, tensor<2xi32>) -> tensor<2xf32>
  func.return %r0 : tensor<2xf32>
}

// -----

// case: segments_out_of_order
// error: 2 must ascend
func.func @main(%a: tensor<2xf32>) -> (tensor<?xf32>) {
  %c0 = "tf.Const"() {value = dense<[1, 0]> : tensor<2xi32>} : () -> tensor<2xi32>
  %r0 = "tf.SegmentSum"(%a, %c0) : (tensor<2xf32>, tensor<2xi32>) -> tensor<?xf32>
  func.return %r0 : tensor<?xf32>
}

// -----

// case: bilinear_resize_to_integers
// error: 2 expected a result of f32
func.func @main(%a: tensor<1x3x4x1xi8>) -> tensor<1x2x5x1xi8> {
  %size = "tf.Const"() {value = dense<[2, 5]> : tensor<2xi32>} : () -> tensor<2xi32>
  %0 = "tf.ResizeBilinear"(%a, %size) : (tensor<1x3x4x1xi8>, tensor<2xi32>) -> tensor<1x2x5x1xi8>
  return %0 : tensor<1x2x5x1xi8>
}
