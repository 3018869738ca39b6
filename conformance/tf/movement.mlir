// case: shapes
// peer: tensorflow
func.func @main(%x: tensor<2x1x6xf32>, %e: tensor<0x6xf32>) -> (tensor<3x4xf32>, tensor<2x6xf32>, tensor<2x1x1x6xf32>, tensor<3xi64>, tensor<3xi32>, tensor<2xi32>, tensor<i32>, tensor<i32>, tensor<2x1x6x4xui8>) {
  %c0 = "tf.Const"() {value = dense<[3, -1]> : tensor<2xi32>} : () -> tensor<2xi32>
  %0 = "tf.Reshape"(%x, %c0) : (tensor<2x1x6xf32>, tensor<2xi32>) -> tensor<3x4xf32>
  %1 = "tf.Squeeze"(%x) : (tensor<2x1x6xf32>) -> tensor<2x6xf32>
  %c1 = "tf.Const"() {value = dense<-2> : tensor<i32>} : () -> tensor<i32>
  %2 = "tf.ExpandDims"(%x, %c1) : (tensor<2x1x6xf32>, tensor<i32>) -> tensor<2x1x1x6xf32>
  %3 = "tf.Shape"(%x) : (tensor<2x1x6xf32>) -> tensor<3xi64>
  %4:2 = "tf.ShapeN"(%x, %e) : (tensor<2x1x6xf32>, tensor<0x6xf32>) -> (tensor<3xi32>, tensor<2xi32>)
  %5 = "tf.Rank"(%x) : (tensor<2x1x6xf32>) -> tensor<i32>
  %6 = "tf.Size"(%x) : (tensor<2x1x6xf32>) -> tensor<i32>
  %7 = "tf.Bitcast"(%x) : (tensor<2x1x6xf32>) -> tensor<2x1x6x4xui8>
  return %0, %1, %2, %3, %4#0, %4#1, %5, %6, %7 : tensor<3x4xf32>, tensor<2x6xf32>, tensor<2x1x1x6xf32>, tensor<3xi64>, tensor<3xi32>, tensor<2xi32>, tensor<i32>, tensor<i32>, tensor<2x1x6x4xui8>
}

// -----

// case: shape_arithmetic
// peer: tensorflow
func.func @main() -> (tensor<3xi32>, tensor<2xi32>, tensor<3xi32>, tensor<0xi32>, tensor<0xi32>, tensor<4xi32>, tensor<2xi32>, tensor<2xi32>, tensor<2xi32>) {
  %c0 = "tf.Const"() {value = dense<[2, 1, 3]> : tensor<3xi32>} : () -> tensor<3xi32>
  %c1 = "tf.Const"() {value = dense<[4, 1]> : tensor<2xi32>} : () -> tensor<2xi32>
  %0 = "tf.BroadcastArgs"(%c0, %c1) : (tensor<3xi32>, tensor<2xi32>) -> tensor<3xi32>
  %c2 = "tf.Const"() {value = dense<[2, 1, 1, 3]> : tensor<4xi32>} : () -> tensor<4xi32>
  %c3 = "tf.Const"() {value = dense<[1, 4, 1]> : tensor<3xi32>} : () -> tensor<3xi32>
  %1:2 = "tf.BroadcastGradientArgs"(%c2, %c3) : (tensor<4xi32>, tensor<3xi32>) -> (tensor<2xi32>, tensor<3xi32>)
  %c4 = "tf.Const"() {value = dense<[1, 3]> : tensor<2xi32>} : () -> tensor<2xi32>
  %2:2 = "tf.BroadcastGradientArgs"(%c4, %c4) : (tensor<2xi32>, tensor<2xi32>) -> (tensor<0xi32>, tensor<0xi32>)
  %c5 = "tf.Const"() {value = dense<[2, 0, 3, 1]> : tensor<4xi32>} : () -> tensor<4xi32>
  %3 = "tf.InvertPermutation"(%c5) : (tensor<4xi32>) -> tensor<4xi32>
  %c6 = "tf.Const"() {value = dense<1> : tensor<i32>} : () -> tensor<i32>
  %c7 = "tf.Const"() {value = dense<[2, 3]> : tensor<2xi32>} : () -> tensor<2xi32>
  %c8 = "tf.Const"() {value = dense<[2, 5]> : tensor<2xi32>} : () -> tensor<2xi32>
  %c9 = "tf.Const"() {value = dense<[2, 1]> : tensor<2xi32>} : () -> tensor<2xi32>
  %4:3 = "tf.ConcatOffset"(%c6, %c7, %c8, %c9) : (tensor<i32>, tensor<2xi32>, tensor<2xi32>, tensor<2xi32>) -> (tensor<2xi32>, tensor<2xi32>, tensor<2xi32>)
  return %0, %1#0, %1#1, %2#0, %2#1, %3, %4#0, %4#1, %4#2 : tensor<3xi32>, tensor<2xi32>, tensor<3xi32>, tensor<0xi32>, tensor<0xi32>, tensor<4xi32>, tensor<2xi32>, tensor<2xi32>, tensor<2xi32>
}

// -----

// case: views
// peer: tensorflow
func.func @main(%x: tensor<2x3x4xi32>) -> (tensor<3x4x2xi32>, tensor<2x3x4xi32>, tensor<2x3x4xi32>, tensor<2x6x4xi32>, tensor<2x2x3x4xi32>, tensor<1x3x2xi32>, tensor<2x3x4xi32>, tensor<2x3x4xi32>) {
  %c0 = "tf.Const"() {value = dense<[1, 2, 0]> : tensor<3xi32>} : () -> tensor<3xi32>
  %0 = "tf.Transpose"(%x, %c0) : (tensor<2x3x4xi32>, tensor<3xi32>) -> tensor<3x4x2xi32>
  %c1 = "tf.Const"() {value = dense<[-1, 0]> : tensor<2xi32>} : () -> tensor<2xi32>
  %1 = "tf.ReverseV2"(%x, %c1) : (tensor<2x3x4xi32>, tensor<2xi32>) -> tensor<2x3x4xi32>
  %c2 = "tf.Const"() {value = dense<[false, true, false]> : tensor<3xi1>} : () -> tensor<3xi1>
  %2 = "tf.Reverse"(%x, %c2) : (tensor<2x3x4xi32>, tensor<3xi1>) -> tensor<2x3x4xi32>
  %c3 = "tf.Const"() {value = dense<[1, 2, 1]> : tensor<3xi32>} : () -> tensor<3xi32>
  %3 = "tf.Tile"(%x, %c3) : (tensor<2x3x4xi32>, tensor<3xi32>) -> tensor<2x6x4xi32>
  %c4 = "tf.Const"() {value = dense<[2, 2, 3, 4]> : tensor<4xi32>} : () -> tensor<4xi32>
  %4 = "tf.BroadcastTo"(%x, %c4) : (tensor<2x3x4xi32>, tensor<4xi32>) -> tensor<2x2x3x4xi32>
  %c5 = "tf.Const"() {value = dense<[1, 0, 1]> : tensor<3xi32>} : () -> tensor<3xi32>
  %c6 = "tf.Const"() {value = dense<[1, -1, 2]> : tensor<3xi32>} : () -> tensor<3xi32>
  %5 = "tf.Slice"(%x, %c5, %c6) : (tensor<2x3x4xi32>, tensor<3xi32>, tensor<3xi32>) -> tensor<1x3x2xi32>
  %c7 = "tf.Const"() {value = dense<[1, -6, 3]> : tensor<3xi32>} : () -> tensor<3xi32>
  %6 = "tf.Roll"(%x, %c7, %c3) : (tensor<2x3x4xi32>, tensor<3xi32>, tensor<3xi32>) -> tensor<2x3x4xi32>
  %c8 = "tf.Const"() {value = dense<[2, 0, 1, 2]> : tensor<4xi32>} : () -> tensor<4xi32>
  %7 = "tf.ReverseSequence"(%x, %c8) {seq_dim = 0 : i64, batch_dim = 2 : i64} : (tensor<2x3x4xi32>, tensor<4xi32>) -> tensor<2x3x4xi32>
  return %0, %1, %2, %3, %4, %5, %6, %7 : tensor<3x4x2xi32>, tensor<2x3x4xi32>, tensor<2x3x4xi32>, tensor<2x6x4xi32>, tensor<2x2x3x4xi32>, tensor<1x3x2xi32>, tensor<2x3x4xi32>, tensor<2x3x4xi32>
}

// -----

// case: strided_slices
// peer: tensorflow
func.func @main(%x: tensor<3x4x5xf32>, %u: tensor<3x1x2xf32>, %v: tensor<2xf32>) -> (tensor<3x1x2xf32>, tensor<4x5xf32>, tensor<3x4x5xf32>, tensor<3x4x5xf32>) {
  %c0 = "tf.Const"() {value = dense<[0, -1, 0, 9]> : tensor<4xi32>} : () -> tensor<4xi32>
  %c1 = "tf.Const"() {value = dense<[0, 0, 0, 0]> : tensor<4xi32>} : () -> tensor<4xi32>
  %c2 = "tf.Const"() {value = dense<[1, 1, 1, -2]> : tensor<4xi32>} : () -> tensor<4xi32>
  %0 = "tf.StridedSlice"(%x, %c0, %c1, %c2) {begin_mask = 0 : i64, end_mask = 0 : i64, ellipsis_mask = 1 : i64, new_axis_mask = 4 : i64, shrink_axis_mask = 2 : i64} : (tensor<3x4x5xf32>, tensor<4xi32>, tensor<4xi32>, tensor<4xi32>) -> tensor<3x1x2xf32>
  %c3 = "tf.Const"() {value = dense<[2]> : tensor<1xi32>} : () -> tensor<1xi32>
  %c4 = "tf.Const"() {value = dense<[0]> : tensor<1xi32>} : () -> tensor<1xi32>
  %c5 = "tf.Const"() {value = dense<[1]> : tensor<1xi32>} : () -> tensor<1xi32>
  %1 = "tf.StridedSlice"(%x, %c3, %c4, %c5) {begin_mask = 1 : i64, end_mask = 0 : i64, ellipsis_mask = 0 : i64, new_axis_mask = 0 : i64, shrink_axis_mask = 1 : i64} : (tensor<3x4x5xf32>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>) -> tensor<4x5xf32>
  %c6 = "tf.Const"() {value = dense<[3, 4, 5]> : tensor<3xi32>} : () -> tensor<3xi32>
  %c7 = "tf.Const"() {value = dense<[0, -1, 0, 3]> : tensor<4xi32>} : () -> tensor<4xi32>
  %2 = "tf.StridedSliceGrad"(%c6, %c7, %c1, %c2, %u) {begin_mask = 0 : i64, end_mask = 0 : i64, ellipsis_mask = 1 : i64, new_axis_mask = 4 : i64, shrink_axis_mask = 2 : i64} : (tensor<3xi32>, tensor<4xi32>, tensor<4xi32>, tensor<4xi32>, tensor<3x1x2xf32>) -> tensor<3x4x5xf32>
  %c8 = "tf.Const"() {value = dense<[2, 1, 3]> : tensor<3xi32>} : () -> tensor<3xi32>
  %c9 = "tf.Const"() {value = dense<[0, 2, 0]> : tensor<3xi32>} : () -> tensor<3xi32>
  %c10 = "tf.Const"() {value = dense<[-1, 1, -2]> : tensor<3xi32>} : () -> tensor<3xi32>
  %3 = "tf.TensorStridedSliceUpdate"(%x, %c8, %c9, %c10, %v) {begin_mask = 0 : i64, end_mask = 0 : i64, ellipsis_mask = 0 : i64, new_axis_mask = 0 : i64, shrink_axis_mask = 2 : i64} : (tensor<3x4x5xf32>, tensor<3xi32>, tensor<3xi32>, tensor<3xi32>, tensor<2xf32>) -> tensor<3x4x5xf32>
  return %0, %1, %2, %3 : tensor<3x1x2xf32>, tensor<4x5xf32>, tensor<3x4x5xf32>, tensor<3x4x5xf32>
}

// -----

// case: joins_and_splits
// peer: tensorflow
func.func @main(%x: tensor<2x6xf32>, %y: tensor<2x1xf32>) -> (tensor<2x7xf32>, tensor<4x6xf32>, tensor<2x6x2xf32>, tensor<6xf32>, tensor<6xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x1xf32>, tensor<2x3xf32>, tensor<2x2xf32>) {
  %c0 = "tf.Const"() {value = dense<-1> : tensor<i32>} : () -> tensor<i32>
  %0 = "tf.ConcatV2"(%x, %y, %c0) : (tensor<2x6xf32>, tensor<2x1xf32>, tensor<i32>) -> tensor<2x7xf32>
  %c1 = "tf.Const"() {value = dense<0> : tensor<i32>} : () -> tensor<i32>
  %1 = "tf.Concat"(%c1, %x, %x) : (tensor<i32>, tensor<2x6xf32>, tensor<2x6xf32>) -> tensor<4x6xf32>
  %2 = "tf.Pack"(%x, %x) {axis = -1 : i64} : (tensor<2x6xf32>, tensor<2x6xf32>) -> tensor<2x6x2xf32>
  %3:2 = "tf.Unpack"(%x) : (tensor<2x6xf32>) -> (tensor<6xf32>, tensor<6xf32>)
  %c2 = "tf.Const"() {value = dense<1> : tensor<i32>} : () -> tensor<i32>
  %4:2 = "tf.Split"(%c2, %x) : (tensor<i32>, tensor<2x6xf32>) -> (tensor<2x3xf32>, tensor<2x3xf32>)
  %c3 = "tf.Const"() {value = dense<[1, -1, 2]> : tensor<3xi32>} : () -> tensor<3xi32>
  %5:3 = "tf.SplitV"(%x, %c3, %c2) : (tensor<2x6xf32>, tensor<3xi32>, tensor<i32>) -> (tensor<2x1xf32>, tensor<2x3xf32>, tensor<2x2xf32>)
  return %0, %1, %2, %3#0, %3#1, %4#0, %4#1, %5#0, %5#1, %5#2 : tensor<2x7xf32>, tensor<4x6xf32>, tensor<2x6x2xf32>, tensor<6xf32>, tensor<6xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x1xf32>, tensor<2x3xf32>, tensor<2x2xf32>
}

// -----

// case: strings
// peer: tensorflow
func.func @main() -> (tensor<2x2x!tf_type.string>, tensor<2x!tf_type.string>, tensor<3xi32>) {
  %c0 = "tf.Const"() {value = dense<[["a", "bc"], ["", "d"]]> : tensor<2x2x!tf_type.string>} : () -> tensor<2x2x!tf_type.string>
  %c1 = "tf.Const"() {value = dense<[1, 0]> : tensor<2xi32>} : () -> tensor<2xi32>
  %0 = "tf.Transpose"(%c0, %c1) : (tensor<2x2x!tf_type.string>, tensor<2xi32>) -> tensor<2x2x!tf_type.string>
  %c2 = "tf.Const"() {value = dense<["a", "b", "a"]> : tensor<3x!tf_type.string>} : () -> tensor<3x!tf_type.string>
  %1:2 = "tf.Unique"(%c2) : (tensor<3x!tf_type.string>) -> (tensor<2x!tf_type.string>, tensor<3xi32>)
  return %0, %1#0, %1#1 : tensor<2x2x!tf_type.string>, tensor<2x!tf_type.string>, tensor<3xi32>
}

// -----

// case: pads_and_fills
// peer: tensorflow
func.func @main(%x: tensor<3x4xf32>, %v: tensor<f32>) -> (tensor<4x7xf32>, tensor<5x5xf32>, tensor<6x7xf32>, tensor<2x2xf32>, tensor<3x4xf32>, tensor<3x4xf32>, tensor<2xf32>, tensor<3x3xf32>) {
  %c0 = "tf.Const"() {value = dense<[[1, 0], [2, 1]]> : tensor<2x2xi32>} : () -> tensor<2x2xi32>
  %0 = "tf.Pad"(%x, %c0) : (tensor<3x4xf32>, tensor<2x2xi32>) -> tensor<4x7xf32>
  %c1 = "tf.Const"() {value = dense<[[0, 2], [1, 0]]> : tensor<2x2xi32>} : () -> tensor<2x2xi32>
  %1 = "tf.PadV2"(%x, %c1, %v) : (tensor<3x4xf32>, tensor<2x2xi32>, tensor<f32>) -> tensor<5x5xf32>
  %c2 = "tf.Const"() {value = dense<[[2, 1], [0, 3]]> : tensor<2x2xi32>} : () -> tensor<2x2xi32>
  %2 = "tf.MirrorPad"(%x, %c2) {mode = "REFLECT"} : (tensor<3x4xf32>, tensor<2x2xi32>) -> tensor<6x7xf32>
  %c3 = "tf.Const"() {value = dense<[2, 2]> : tensor<2xi32>} : () -> tensor<2xi32>
  %3 = "tf.Fill"(%c3, %v) : (tensor<2xi32>, tensor<f32>) -> tensor<2x2xf32>
  %4 = "tf.OnesLike"(%x) : (tensor<3x4xf32>) -> tensor<3x4xf32>
  %5 = "tf.ZerosLike"(%x) : (tensor<3x4xf32>) -> tensor<3x4xf32>
  %c4 = "tf.Const"() {value = dense<[2]> : tensor<1xi32>} : () -> tensor<1xi32>
  %6 = "tf.Empty"(%c4) {init = true} : (tensor<1xi32>) -> tensor<2xf32>
  %c5 = "tf.Const"() {value = dense<[2, -1, 0]> : tensor<3xi32>} : () -> tensor<3xi32>
  %c6 = "tf.Const"() {value = dense<3> : tensor<i32>} : () -> tensor<i32>
  %c7 = "tf.Const"() {value = dense<0.5> : tensor<f32>} : () -> tensor<f32>
  %7 = "tf.OneHot"(%c5, %c6, %v, %c7) {axis = 0 : i64} : (tensor<3xi32>, tensor<i32>, tensor<f32>, tensor<f32>) -> tensor<3x3xf32>
  return %0, %1, %2, %3, %4, %5, %6, %7 : tensor<4x7xf32>, tensor<5x5xf32>, tensor<6x7xf32>, tensor<2x2xf32>, tensor<3x4xf32>, tensor<3x4xf32>, tensor<2xf32>, tensor<3x3xf32>
}

// -----

// case: ranges
// peer: tensorflow
// input: f32=0.3
// input: f32=2.5
// input: f32=0.1
func.func @main(%a: tensor<f32>, %b: tensor<f32>, %c: tensor<f32>) -> (tensor<22xf32>, tensor<3xi32>) {
  %0 = "tf.Range"(%a, %b, %c) : (tensor<f32>, tensor<f32>, tensor<f32>) -> tensor<22xf32>
  %c0 = "tf.Const"() {value = dense<9> : tensor<i32>} : () -> tensor<i32>
  %c1 = "tf.Const"() {value = dense<-2> : tensor<i32>} : () -> tensor<i32>
  %c2 = "tf.Const"() {value = dense<-4> : tensor<i32>} : () -> tensor<i32>
  %1 = "tf.Range"(%c0, %c1, %c2) : (tensor<i32>, tensor<i32>, tensor<i32>) -> tensor<3xi32>
  return %0, %1 : tensor<22xf32>, tensor<3xi32>
}

// -----

// case: shuffles
// peer: tensorflow
func.func @main(%x: tensor<4x2x4x4xf32>) -> (tensor<4x1x2x16xf32>, tensor<4x4x8x1xf32>, tensor<2x3x4x4xf32>, tensor<24x2x2x2xf32>, tensor<16x1x2x4xf32>, tensor<1x4x8x4xf32>) {
  %0 = "tf.SpaceToDepth"(%x) {block_size = 2 : i64} : (tensor<4x2x4x4xf32>) -> tensor<4x1x2x16xf32>
  %1 = "tf.DepthToSpace"(%x) {block_size = 2 : i64} : (tensor<4x2x4x4xf32>) -> tensor<4x4x8x1xf32>
  %c0 = "tf.Const"() {value = dense<[2]> : tensor<1xi32>} : () -> tensor<1xi32>
  %c1 = "tf.Const"() {value = dense<[[1, 0]]> : tensor<1x2xi32>} : () -> tensor<1x2xi32>
  %2 = "tf.BatchToSpaceND"(%x, %c0, %c1) : (tensor<4x2x4x4xf32>, tensor<1xi32>, tensor<1x2xi32>) -> tensor<2x3x4x4xf32>
  %c2 = "tf.Const"() {value = dense<[1, 3, 2]> : tensor<3xi32>} : () -> tensor<3xi32>
  %c3 = "tf.Const"() {value = dense<[[0, 0], [1, 1], [0, 0]]> : tensor<3x2xi32>} : () -> tensor<3x2xi32>
  %3 = "tf.SpaceToBatchND"(%x, %c2, %c3) : (tensor<4x2x4x4xf32>, tensor<3xi32>, tensor<3x2xi32>) -> tensor<24x2x2x2xf32>
  %c4 = "tf.Const"() {value = dense<[[0, 0], [0, 0]]> : tensor<2x2xi32>} : () -> tensor<2x2xi32>
  %4 = "tf.SpaceToBatch"(%x, %c4) {block_size = 2 : i64} : (tensor<4x2x4x4xf32>, tensor<2x2xi32>) -> tensor<16x1x2x4xf32>
  %5 = "tf.BatchToSpace"(%x, %c4) {block_size = 2 : i64} : (tensor<4x2x4x4xf32>, tensor<2x2xi32>) -> tensor<1x4x8x4xf32>
  return %0, %1, %2, %3, %4, %5 : tensor<4x1x2x16xf32>, tensor<4x4x8x1xf32>, tensor<2x3x4x4xf32>, tensor<24x2x2x2xf32>, tensor<16x1x2x4xf32>, tensor<1x4x8x4xf32>
}

// -----

// case: gathers
// peer: tensorflow
func.func @main(%x: tensor<2x3x4xf32>) -> (tensor<2x3x4xf32>, tensor<2x3x2xf32>, tensor<2x4xf32>) {
  %c0 = "tf.Const"() {value = dense<[1, 1]> : tensor<2xi32>} : () -> tensor<2xi32>
  %0 = "tf.Gather"(%x, %c0) : (tensor<2x3x4xf32>, tensor<2xi32>) -> tensor<2x3x4xf32>
  %c1 = "tf.Const"() {value = dense<[[3, 0], [1, 1]]> : tensor<2x2xi32>} : () -> tensor<2x2xi32>
  %c2 = "tf.Const"() {value = dense<-1> : tensor<i32>} : () -> tensor<i32>
  %1 = "tf.GatherV2"(%x, %c1, %c2) {batch_dims = 1 : i64} : (tensor<2x3x4xf32>, tensor<2x2xi32>, tensor<i32>) -> tensor<2x3x2xf32>
  %c3 = "tf.Const"() {value = dense<[[1, 2], [0, 0]]> : tensor<2x2xi32>} : () -> tensor<2x2xi32>
  %2 = "tf.GatherNd"(%x, %c3) : (tensor<2x3x4xf32>, tensor<2x2xi32>) -> tensor<2x4xf32>
  return %0, %1, %2 : tensor<2x3x4xf32>, tensor<2x3x2xf32>, tensor<2x4xf32>
}

// -----

// case: scatters
// peer: tensorflow
func.func @main(%x: tensor<4x2xf32>, %u: tensor<3x2xf32>, %v: tensor<f32>, %a: tensor<4x2xf32>, %b: tensor<4x2xf32>, %c: tensor<4x2xf32>) -> (tensor<4x2xf32>, tensor<4x2xf32>, tensor<4x2xf32>, tensor<4x2xf32>, tensor<4x2xf32>, tensor<4x2xf32>, tensor<5xf32>, tensor<6x2xf32>, tensor<4x2xf32>, tensor<4x2xf32>, tensor<4x2xf32>) {
  %c0 = "tf.Const"() {value = dense<[[1], [3], [1]]> : tensor<3x1xi32>} : () -> tensor<3x1xi32>
  %0 = "tf.TensorScatterUpdate"(%x, %c0, %u) : (tensor<4x2xf32>, tensor<3x1xi32>, tensor<3x2xf32>) -> tensor<4x2xf32>
  %1 = "tf.TensorScatterAdd"(%x, %c0, %u) : (tensor<4x2xf32>, tensor<3x1xi32>, tensor<3x2xf32>) -> tensor<4x2xf32>
  %2 = "tf.TensorScatterSub"(%x, %c0, %u) : (tensor<4x2xf32>, tensor<3x1xi32>, tensor<3x2xf32>) -> tensor<4x2xf32>
  %3 = "tf.TensorScatterMin"(%x, %c0, %u) : (tensor<4x2xf32>, tensor<3x1xi32>, tensor<3x2xf32>) -> tensor<4x2xf32>
  %4 = "tf.TensorScatterMax"(%x, %c0, %u) : (tensor<4x2xf32>, tensor<3x1xi32>, tensor<3x2xf32>) -> tensor<4x2xf32>
  %c1 = "tf.Const"() {value = dense<[4, 2]> : tensor<2xi32>} : () -> tensor<2xi32>
  %5 = "tf.ScatterNd"(%c0, %u, %c1) : (tensor<3x1xi32>, tensor<3x2xf32>, tensor<2xi32>) -> tensor<4x2xf32>
  %c2 = "tf.Const"() {value = dense<[1, 3]> : tensor<2xi32>} : () -> tensor<2xi32>
  %c3 = "tf.Const"() {value = dense<[5]> : tensor<1xi32>} : () -> tensor<1xi32>
  %c4 = "tf.Const"() {value = dense<0.5> : tensor<f32>} : () -> tensor<f32>
  %6 = "tf.SparseToDense"(%c2, %c3, %v, %c4) : (tensor<2xi32>, tensor<1xi32>, tensor<f32>, tensor<f32>) -> tensor<5xf32>
  %c5 = "tf.Const"() {value = dense<[0, 2, 4, 1]> : tensor<4xi32>} : () -> tensor<4xi32>
  %c6 = "tf.Const"() {value = dense<[3, 2, 5]> : tensor<3xi32>} : () -> tensor<3xi32>
  %7 = "tf.DynamicStitch"(%c5, %c6, %x, %u) : (tensor<4xi32>, tensor<3xi32>, tensor<4x2xf32>, tensor<3x2xf32>) -> tensor<6x2xf32>
  %c7 = "tf.Const"() {value = dense<[-1, 5, 3]> : tensor<3xi32>} : () -> tensor<3xi32>
  %8 = "tf.InplaceUpdate"(%a, %c7, %u) : (tensor<4x2xf32>, tensor<3xi32>, tensor<3x2xf32>) -> tensor<4x2xf32>
  %9 = "tf.InplaceAdd"(%b, %c7, %u) : (tensor<4x2xf32>, tensor<3xi32>, tensor<3x2xf32>) -> tensor<4x2xf32>
  %10 = "tf.InplaceSub"(%c, %c7, %u) : (tensor<4x2xf32>, tensor<3xi32>, tensor<3x2xf32>) -> tensor<4x2xf32>
  return %0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10 : tensor<4x2xf32>, tensor<4x2xf32>, tensor<4x2xf32>, tensor<4x2xf32>, tensor<4x2xf32>, tensor<4x2xf32>, tensor<5xf32>, tensor<6x2xf32>, tensor<4x2xf32>, tensor<4x2xf32>, tensor<4x2xf32>
}

// -----

// case: diagonals
// peer: tensorflow
func.func @main(%d: tensor<2x3xi32>, %x: tensor<3x4xi32>, %s: tensor<3x3xi32>) -> (tensor<2x3x2x3xi32>, tensor<3xi32>, tensor<2x3x3xi32>, tensor<3xi32>, tensor<3x4xi32>, tensor<3x4xi32>, tensor<3x4xi32>) {
  %0 = "tf.Diag"(%d) : (tensor<2x3xi32>) -> tensor<2x3x2x3xi32>
  %1 = "tf.DiagPart"(%s) : (tensor<3x3xi32>) -> tensor<3xi32>
  %2 = "tf.MatrixDiag"(%d) : (tensor<2x3xi32>) -> tensor<2x3x3xi32>
  %3 = "tf.MatrixDiagPart"(%x) : (tensor<3x4xi32>) -> tensor<3xi32>
  %c0 = "tf.Const"() {value = dense<0> : tensor<i32>} : () -> tensor<i32>
  %c1 = "tf.Const"() {value = dense<-1> : tensor<i32>} : () -> tensor<i32>
  %4 = "tf.MatrixBandPart"(%x, %c0, %c1) : (tensor<3x4xi32>, tensor<i32>, tensor<i32>) -> tensor<3x4xi32>
  %c2 = "tf.Const"() {value = dense<1> : tensor<i32>} : () -> tensor<i32>
  %c3 = "tf.Const"() {value = dense<2> : tensor<i32>} : () -> tensor<i32>
  %5 = "tf.MatrixBandPart"(%x, %c2, %c3) : (tensor<3x4xi32>, tensor<i32>, tensor<i32>) -> tensor<3x4xi32>
  %c4 = "tf.Const"() {value = dense<[7, 8, 9]> : tensor<3xi32>} : () -> tensor<3xi32>
  %6 = "tf.MatrixSetDiag"(%x, %c4) : (tensor<3x4xi32>, tensor<3xi32>) -> tensor<3x4xi32>
  return %0, %1, %2, %3, %4, %5, %6 : tensor<2x3x2x3xi32>, tensor<3xi32>, tensor<2x3x3xi32>, tensor<3xi32>, tensor<3x4xi32>, tensor<3x4xi32>, tensor<3x4xi32>
}

// -----

// case: bands
// peer: tensorflow
func.func @main(%d: tensor<3x3xi32>, %x: tensor<3x4xi32>) -> (tensor<3x3xi32>, tensor<3x5xi32>, tensor<3x5x5xi32>, tensor<4x3xi32>, tensor<5x3xi32>, tensor<3x4xi32>, tensor<3x4xi32>) {
  %c0 = "tf.Const"() {value = dense<[-1, 1]> : tensor<2xi32>} : () -> tensor<2xi32>
  %c1 = "tf.Const"() {value = dense<-1> : tensor<i32>} : () -> tensor<i32>
  %c2 = "tf.Const"() {value = dense<9> : tensor<i32>} : () -> tensor<i32>
  %0 = "tf.MatrixDiagV2"(%d, %c0, %c1, %c1, %c2) : (tensor<3x3xi32>, tensor<2xi32>, tensor<i32>, tensor<i32>, tensor<i32>) -> tensor<3x3xi32>
  %c3 = "tf.Const"() {value = dense<[0, 2]> : tensor<2xi32>} : () -> tensor<2xi32>
  %c4 = "tf.Const"() {value = dense<5> : tensor<i32>} : () -> tensor<i32>
  %1 = "tf.MatrixDiagV3"(%d, %c3, %c1, %c4, %c2) : (tensor<3x3xi32>, tensor<2xi32>, tensor<i32>, tensor<i32>, tensor<i32>) -> tensor<3x5xi32>
  %c5 = "tf.Const"() {value = dense<-2> : tensor<i32>} : () -> tensor<i32>
  %2 = "tf.MatrixDiagV3"(%d, %c5, %c1, %c1, %c2) : (tensor<3x3xi32>, tensor<i32>, tensor<i32>, tensor<i32>, tensor<i32>) -> tensor<3x5x5xi32>
  %c6 = "tf.Const"() {value = dense<[-2, 1]> : tensor<2xi32>} : () -> tensor<2xi32>
  %3 = "tf.MatrixDiagPartV2"(%x, %c6, %c2) : (tensor<3x4xi32>, tensor<2xi32>, tensor<i32>) -> tensor<4x3xi32>
  %c7 = "tf.Const"() {value = dense<[-1, 3]> : tensor<2xi32>} : () -> tensor<2xi32>
  %4 = "tf.MatrixDiagPartV3"(%x, %c7, %c2) {align = "RIGHT_RIGHT"} : (tensor<3x4xi32>, tensor<2xi32>, tensor<i32>) -> tensor<5x3xi32>
  %5 = "tf.MatrixSetDiagV2"(%x, %d, %c3) : (tensor<3x4xi32>, tensor<3x3xi32>, tensor<2xi32>) -> tensor<3x4xi32>
  %c8 = "tf.Const"() {value = dense<[-2, 0]> : tensor<2xi32>} : () -> tensor<2xi32>
  %6 = "tf.MatrixSetDiagV3"(%x, %d, %c8) {align = "LEFT_RIGHT"} : (tensor<3x4xi32>, tensor<3x3xi32>, tensor<2xi32>) -> tensor<3x4xi32>
  return %0, %1, %2, %3, %4, %5, %6 : tensor<3x3xi32>, tensor<3x5xi32>, tensor<3x5x5xi32>, tensor<4x3xi32>, tensor<5x3xi32>, tensor<3x4xi32>, tensor<3x4xi32>
}

// -----

// case: searches
// peer: tensorflow
// input: 7xf32=2,-0.0,nan,0,5,2,nan
func.func @main(%x: tensor<7xf32>) -> (tensor<5xf32>, tensor<7xi64>, tensor<5xi64>, tensor<5x1xi64>) {
  %0:3 = "tf.UniqueWithCounts"(%x) : (tensor<7xf32>) -> (tensor<5xf32>, tensor<7xi64>, tensor<5xi64>)
  %1 = "tf.Where"(%x) : (tensor<7xf32>) -> tensor<5x1xi64>
  return %0#0, %0#1, %0#2, %1 : tensor<5xf32>, tensor<7xi64>, tensor<5xi64>, tensor<5x1xi64>
}

// -----

// case: xla_ops
// peer: tensorflow
func.func @main(%x: tensor<3x4xf32>, %u: tensor<2x2xf32>, %v: tensor<f32>) -> (tensor<2x2xf32>, tensor<3x4xf32>, tensor<4x8xf32>, tensor<2x3xf32>) {
  %c0 = "tf.Const"() {value = dense<[2, 1]> : tensor<2xi32>} : () -> tensor<2xi32>
  %c1 = "tf.Const"() {value = dense<[2, 2]> : tensor<2xi32>} : () -> tensor<2xi32>
  %0 = "tf.XlaDynamicSlice"(%x, %c0, %c1) : (tensor<3x4xf32>, tensor<2xi32>, tensor<2xi32>) -> tensor<2x2xf32>
  %c2 = "tf.Const"() {value = dense<[5, 1]> : tensor<2xi32>} : () -> tensor<2xi32>
  %1 = "tf.XlaDynamicUpdateSlice"(%x, %u, %c2) : (tensor<3x4xf32>, tensor<2x2xf32>, tensor<2xi32>) -> tensor<3x4xf32>
  %c3 = "tf.Const"() {value = dense<[1, 0]> : tensor<2xi32>} : () -> tensor<2xi32>
  %c4 = "tf.Const"() {value = dense<[0, 1]> : tensor<2xi32>} : () -> tensor<2xi32>
  %2 = "tf.XlaPad"(%x, %v, %c3, %c4, %c4) : (tensor<3x4xf32>, tensor<f32>, tensor<2xi32>, tensor<2xi32>, tensor<2xi32>) -> tensor<4x8xf32>
  %c5 = "tf.Const"() {value = dense<[[2], [0]]> : tensor<2x1xi32>} : () -> tensor<2x1xi32>
  %c6 = "tf.Const"() {value = dense<[1, 3]> : tensor<2xi32>} : () -> tensor<2xi32>
  %3 = "tf.XlaGather"(%x, %c5, %c6) {dimension_numbers = "\0A\01\01\12\01\00\1A\01\00\20\01", indices_are_sorted = false} : (tensor<3x4xf32>, tensor<2x1xi32>, tensor<2xi32>) -> tensor<2x3xf32>
  return %0, %1, %2, %3 : tensor<2x2xf32>, tensor<3x4xf32>, tensor<4x8xf32>, tensor<2x3xf32>
}

// -----

// case: scatter_out_of_range
// error: 2 index -1 is out of range
func.func @main(%u: tensor<1xf32>) -> (tensor<*xf32>) {
  %c0 = "tf.Const"() {value = dense<[[-1]]> : tensor<1x1xi32>} : () -> tensor<1x1xi32>
  %c1 = "tf.Const"() {value = dense<[4]> : tensor<1xi32>} : () -> tensor<1xi32>
  %0 = "tf.ScatterNd"(%c0, %u, %c1) : (tensor<1x1xi32>, tensor<1xf32>, tensor<1xi32>) -> tensor<*xf32>
  return %0 : tensor<*xf32>
}

// -----

// case: sparse_indices_out_of_order
// error: 2 out of order
func.func @main(%v: tensor<f32>) -> (tensor<*xf32>) {
  %c0 = "tf.Const"() {value = dense<[3, 1]> : tensor<2xi32>} : () -> tensor<2xi32>
  %c1 = "tf.Const"() {value = dense<[5]> : tensor<1xi32>} : () -> tensor<1xi32>
  %0 = "tf.SparseToDense"(%c0, %c1, %v, %v) : (tensor<2xi32>, tensor<1xi32>, tensor<f32>, tensor<f32>) -> tensor<*xf32>
  return %0 : tensor<*xf32>
}

// -----

// case: ignored_bad_indices
// error: 3 bad_indices_policy
func.func @main(%x: tensor<3xf32>) -> (tensor<*xf32>) {
  %c0 = "tf.Const"() {value = dense<[[1]]> : tensor<1x1xi32>} : () -> tensor<1x1xi32>
  %0 = "tf.GatherNd"(%x, %c0) {bad_indices_policy = "IGNORE"} : (tensor<3xf32>, tensor<1x1xi32>) -> tensor<*xf32>
  return %0 : tensor<*xf32>
}
