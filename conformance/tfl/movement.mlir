// case: shapes
// peer: reference
func.func @main(%x: tensor<2x1x6xf32>) -> (tensor<3x4xf32>, tensor<2x6xf32>, tensor<2x1x6x1xf32>, tensor<3xi64>, tensor<i32>, tensor<3xi32>, tensor<2x1x6x2xui16>) {
  %c0 = arith.constant dense<[3, -1]> : tensor<2xi32>
  %0 = "tfl.reshape"(%x, %c0) : (tensor<2x1x6xf32>, tensor<2xi32>) -> tensor<3x4xf32>
  %1 = "tfl.squeeze"(%x) {squeeze_dims = [-2]} : (tensor<2x1x6xf32>) -> tensor<2x6xf32>
  %c1 = arith.constant dense<-1> : tensor<i32>
  %2 = "tfl.expand_dims"(%x, %c1) : (tensor<2x1x6xf32>, tensor<i32>) -> tensor<2x1x6x1xf32>
  %3 = "tfl.shape"(%x) : (tensor<2x1x6xf32>) -> tensor<3xi64>
  %4 = "tfl.rank"(%x) : (tensor<2x1x6xf32>) -> tensor<i32>
  %c2 = arith.constant dense<[2, 1, 3]> : tensor<3xi32>
  %c3 = arith.constant dense<[4, 1]> : tensor<2xi32>
  %5 = "tfl.broadcast_args"(%c2, %c3) : (tensor<3xi32>, tensor<2xi32>) -> tensor<3xi32>
  %6 = "tfl.bitcast"(%x) : (tensor<2x1x6xf32>) -> tensor<2x1x6x2xui16>
  return %0, %1, %2, %3, %4, %5, %6 : tensor<3x4xf32>, tensor<2x6xf32>, tensor<2x1x6x1xf32>, tensor<3xi64>, tensor<i32>, tensor<3xi32>, tensor<2x1x6x2xui16>
}

// -----

// case: views
// peer: reference
func.func @main(%x: tensor<2x3x4xi32>) -> (tensor<4x2x3xi32>, tensor<2x3x4xi32>, tensor<4x3x8xi32>, tensor<2x2x3x4xi32>, tensor<1x3x2xi32>, tensor<2x3x4xi32>) {
  %c0 = arith.constant dense<[2, 0, 1]> : tensor<3xi32>
  %0 = "tfl.transpose"(%x, %c0) : (tensor<2x3x4xi32>, tensor<3xi32>) -> tensor<4x2x3xi32>
  %c1 = arith.constant dense<[1]> : tensor<1xi32>
  %1 = "tfl.reverse_v2"(%x, %c1) : (tensor<2x3x4xi32>, tensor<1xi32>) -> tensor<2x3x4xi32>
  %c2 = arith.constant dense<[2, 1, 2]> : tensor<3xi32>
  %2 = "tfl.tile"(%x, %c2) : (tensor<2x3x4xi32>, tensor<3xi32>) -> tensor<4x3x8xi32>
  %c3 = arith.constant dense<[2, 2, 3, 4]> : tensor<4xi32>
  %3 = "tfl.broadcast_to"(%x, %c3) : (tensor<2x3x4xi32>, tensor<4xi32>) -> tensor<2x2x3x4xi32>
  %c4 = arith.constant dense<[1, 0, 1]> : tensor<3xi32>
  %c5 = arith.constant dense<[1, -1, 2]> : tensor<3xi32>
  %4 = "tfl.slice"(%x, %c4, %c5) : (tensor<2x3x4xi32>, tensor<3xi32>, tensor<3xi32>) -> tensor<1x3x2xi32>
  %c6 = arith.constant dense<[3, 0]> : tensor<2xi32>
  %5 = "tfl.reverse_sequence"(%x, %c6) {seq_dim = 2 : i32, batch_dim = 0 : i32} : (tensor<2x3x4xi32>, tensor<2xi32>) -> tensor<2x3x4xi32>
  return %0, %1, %2, %3, %4, %5 : tensor<4x2x3xi32>, tensor<2x3x4xi32>, tensor<4x3x8xi32>, tensor<2x2x3x4xi32>, tensor<1x3x2xi32>, tensor<2x3x4xi32>
}

// -----

// case: strided_slices
// peer: optimized
func.func @main(%x: tensor<3x4x5xf32>) -> (tensor<3x2x3xf32>, tensor<5xf32>, tensor<1x3x4xf32>, tensor<2x2x2xf32>) {
  %c0 = arith.constant dense<[2, -9, 1]> : tensor<3xi32>
  %c1 = arith.constant dense<[0, 9, -1]> : tensor<3xi32>
  %c2 = arith.constant dense<[-1, 2, 1]> : tensor<3xi32>
  %0 = "tfl.strided_slice"(%x, %c0, %c1, %c2) {begin_mask = 0 : i32, end_mask = 1 : i32, ellipsis_mask = 0 : i32, new_axis_mask = 0 : i32, shrink_axis_mask = 0 : i32, offset = false} : (tensor<3x4x5xf32>, tensor<3xi32>, tensor<3xi32>, tensor<3xi32>) -> tensor<3x2x3xf32>
  %c3 = arith.constant dense<[2, -9]> : tensor<2xi32>
  %c4 = arith.constant dense<[0, 0]> : tensor<2xi32>
  %c5 = arith.constant dense<[1, 1]> : tensor<2xi32>
  %1 = "tfl.strided_slice"(%x, %c3, %c4, %c5) {begin_mask = 1 : i32, end_mask = 0 : i32, ellipsis_mask = 0 : i32, new_axis_mask = 0 : i32, shrink_axis_mask = 3 : i32, offset = false} : (tensor<3x4x5xf32>, tensor<2xi32>, tensor<2xi32>, tensor<2xi32>) -> tensor<5xf32>
  %c6 = arith.constant dense<[0, 0, -2]> : tensor<3xi32>
  %c7 = arith.constant dense<[0, 0, 0]> : tensor<3xi32>
  %c8 = arith.constant dense<[1, 1, 1]> : tensor<3xi32>
  %2 = "tfl.strided_slice"(%x, %c6, %c7, %c8) {begin_mask = 0 : i32, end_mask = 0 : i32, ellipsis_mask = 2 : i32, new_axis_mask = 1 : i32, shrink_axis_mask = 4 : i32, offset = false} : (tensor<3x4x5xf32>, tensor<3xi32>, tensor<3xi32>, tensor<3xi32>) -> tensor<1x3x4xf32>
  %c9 = arith.constant dense<[1, 1, 2]> : tensor<3xi32>
  %c10 = arith.constant dense<[2, 2, 3]> : tensor<3xi32>
  %3 = "tfl.strided_slice"(%x, %c9, %c10, %c9) {begin_mask = 0 : i32, end_mask = 0 : i32, ellipsis_mask = 0 : i32, new_axis_mask = 0 : i32, shrink_axis_mask = 0 : i32, offset = true} : (tensor<3x4x5xf32>, tensor<3xi32>, tensor<3xi32>, tensor<3xi32>) -> tensor<2x2x2xf32>
  return %0, %1, %2, %3 : tensor<3x2x3xf32>, tensor<5xf32>, tensor<1x3x4xf32>, tensor<2x2x2xf32>
}

// -----

// case: joins_and_splits
// peer: reference
func.func @main(%x: tensor<2x6xf32>, %y: tensor<2x1xf32>) -> (tensor<2x7xf32>, tensor<2x6x2xf32>, tensor<6xf32>, tensor<6xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x1xf32>, tensor<2x3xf32>, tensor<2x2xf32>) {
  %0 = "tfl.concatenation"(%x, %y) {axis = -1 : i32, fused_activation_function = "NONE"} : (tensor<2x6xf32>, tensor<2x1xf32>) -> tensor<2x7xf32>
  %1 = "tfl.pack"(%x, %x) {axis = 2 : i32, values_count = 2 : i32} : (tensor<2x6xf32>, tensor<2x6xf32>) -> tensor<2x6x2xf32>
  %2:2 = "tfl.unpack"(%x) {axis = 0 : i32, num = 2 : i32} : (tensor<2x6xf32>) -> (tensor<6xf32>, tensor<6xf32>)
  %c0 = arith.constant dense<1> : tensor<i32>
  %3:2 = "tfl.split"(%c0, %x) {num_splits = 2 : i32} : (tensor<i32>, tensor<2x6xf32>) -> (tensor<2x3xf32>, tensor<2x3xf32>)
  %c1 = arith.constant dense<[1, -1, 2]> : tensor<3xi32>
  %4:3 = "tfl.split_v"(%x, %c1, %c0) {num_splits = 3 : i32} : (tensor<2x6xf32>, tensor<3xi32>, tensor<i32>) -> (tensor<2x1xf32>, tensor<2x3xf32>, tensor<2x2xf32>)
  return %0, %1, %2#0, %2#1, %3#0, %3#1, %4#0, %4#1, %4#2 : tensor<2x7xf32>, tensor<2x6x2xf32>, tensor<6xf32>, tensor<6xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x1xf32>, tensor<2x3xf32>, tensor<2x2xf32>
}

// -----

// case: concatenation_rescales_uint8
// peer: reference
// profiles: optimized xnnpack
func.func @main(%x: tensor<24x!quant.uniform<u8:f32, 0.3:100>>, %y: tensor<4x!quant.uniform<u8:f32, 0.2:128>>) -> (tensor<28x!quant.uniform<u8:f32, 0.2:128>>) {
  %0 = "tfl.concatenation"(%x, %y) {axis = 0 : i32, fused_activation_function = "NONE"} : (tensor<24x!quant.uniform<u8:f32, 0.3:100>>, tensor<4x!quant.uniform<u8:f32, 0.2:128>>) -> tensor<28x!quant.uniform<u8:f32, 0.2:128>>
  return %0 : tensor<28x!quant.uniform<u8:f32, 0.2:128>>
}

// -----

// case: pads
// peer: reference
func.func @main(%x: tensor<3x4xf32>, %v: tensor<f32>) -> (tensor<4x7xf32>, tensor<5x5xf32>, tensor<6x7xf32>, tensor<7x4xf32>, tensor<5x10xf32>) {
  %c0 = arith.constant dense<[[1, 0], [2, 1]]> : tensor<2x2xi32>
  %0 = "tfl.pad"(%x, %c0) : (tensor<3x4xf32>, tensor<2x2xi32>) -> tensor<4x7xf32>
  %c1 = arith.constant dense<[[0, 2], [1, 0]]> : tensor<2x2xi32>
  %1 = "tfl.padv2"(%x, %c1, %v) : (tensor<3x4xf32>, tensor<2x2xi32>, tensor<f32>) -> tensor<5x5xf32>
  %c2 = arith.constant dense<[[2, 1], [0, 3]]> : tensor<2x2xi32>
  %2 = "tfl.mirror_pad"(%x, %c2) {mode = #tfl<mirror_pad_attr REFLECT>} : (tensor<3x4xf32>, tensor<2x2xi32>) -> tensor<6x7xf32>
  %c3 = arith.constant dense<[[3, 1], [0, 0]]> : tensor<2x2xi32>
  %3 = "tfl.mirror_pad"(%x, %c3) {mode = #tfl<mirror_pad_attr SYMMETRIC>} : (tensor<3x4xf32>, tensor<2x2xi32>) -> tensor<7x4xf32>
  %c4 = arith.constant dense<[2, 3]> : tensor<2xi32>
  %4 = "tfl.dilate"(%x, %c4, %v) : (tensor<3x4xf32>, tensor<2xi32>, tensor<f32>) -> tensor<5x10xf32>
  return %0, %1, %2, %3, %4 : tensor<4x7xf32>, tensor<5x5xf32>, tensor<6x7xf32>, tensor<7x4xf32>, tensor<5x10xf32>
}

// -----

// case: quantized_padding_is_the_zero_point
// peer: reference
func.func @main(%x: tensor<1x3x2x2x!quant.uniform<i8:f32, 0.5:-7>>) -> (tensor<1x5x3x2x!quant.uniform<i8:f32, 0.5:-7>>, tensor<4x2x2x2x!quant.uniform<i8:f32, 0.5:-7>>) {
  %c0 = arith.constant dense<[[0, 0], [1, 1], [0, 1], [0, 0]]> : tensor<4x2xi32>
  %0 = "tfl.pad"(%x, %c0) : (tensor<1x3x2x2x!quant.uniform<i8:f32, 0.5:-7>>, tensor<4x2xi32>) -> tensor<1x5x3x2x!quant.uniform<i8:f32, 0.5:-7>>
  %c1 = arith.constant dense<[2, 2]> : tensor<2xi32>
  %c2 = arith.constant dense<[[1, 0], [0, 2]]> : tensor<2x2xi32>
  %1 = "tfl.space_to_batch_nd"(%x, %c1, %c2) : (tensor<1x3x2x2x!quant.uniform<i8:f32, 0.5:-7>>, tensor<2xi32>, tensor<2x2xi32>) -> tensor<4x2x2x2x!quant.uniform<i8:f32, 0.5:-7>>
  return %0, %1 : tensor<1x5x3x2x!quant.uniform<i8:f32, 0.5:-7>>, tensor<4x2x2x2x!quant.uniform<i8:f32, 0.5:-7>>
}

// -----

// case: shuffles
// peer: reference
func.func @main(%x: tensor<4x2x4x4xf32>) -> (tensor<4x1x2x16xf32>, tensor<4x4x8x1xf32>, tensor<1x3x5x4xf32>) {
  %0 = "tfl.space_to_depth"(%x) {block_size = 2 : i32} : (tensor<4x2x4x4xf32>) -> tensor<4x1x2x16xf32>
  %1 = "tfl.depth_to_space"(%x) {block_size = 2 : i32} : (tensor<4x2x4x4xf32>) -> tensor<4x4x8x1xf32>
  %c0 = arith.constant dense<[2, 2]> : tensor<2xi32>
  %c1 = arith.constant dense<[[1, 0], [0, 3]]> : tensor<2x2xi32>
  %2 = "tfl.batch_to_space_nd"(%x, %c0, %c1) : (tensor<4x2x4x4xf32>, tensor<2xi32>, tensor<2x2xi32>) -> tensor<1x3x5x4xf32>
  return %0, %1, %2 : tensor<4x1x2x16xf32>, tensor<4x4x8x1xf32>, tensor<1x3x5x4xf32>
}

// -----

// case: gathers
// peer: reference
func.func @main(%x: tensor<2x3x4xf32>) -> (tensor<2x3x2xf32>, tensor<2x4xf32>, tensor<2x4xf32>, tensor<3x3x4xf32>) {
  %c0 = arith.constant dense<[[3, 0], [1, 1]]> : tensor<2x2xi32>
  %0 = "tfl.gather"(%x, %c0) {axis = 2 : i32, batch_dims = 1 : i32} : (tensor<2x3x4xf32>, tensor<2x2xi32>) -> tensor<2x3x2xf32>
  %c1 = arith.constant dense<2> : tensor<i64>
  %1 = "tfl.gather"(%x, %c1) {axis = -2 : i32, batch_dims = 0 : i32} : (tensor<2x3x4xf32>, tensor<i64>) -> tensor<2x4xf32>
  %c2 = arith.constant dense<[[1, 2], [0, 0]]> : tensor<2x2xi32>
  %2 = "tfl.gather_nd"(%x, %c2) : (tensor<2x3x4xf32>, tensor<2x2xi32>) -> tensor<2x4xf32>
  %c3 = arith.constant dense<[1, 0, 1]> : tensor<3xi32>
  %3 = "tfl.embedding_lookup"(%c3, %x) : (tensor<3xi32>, tensor<2x3x4xf32>) -> tensor<3x3x4xf32>
  return %0, %1, %2, %3 : tensor<2x3x2xf32>, tensor<2x4xf32>, tensor<2x4xf32>, tensor<3x3x4xf32>
}

// -----

// case: hybrid_embedding
// peer: reference
func.func @main(%x: tensor<3x4x!quant.uniform<i8:f32, 0.013:0>>, %y: tensor<3x4x!quant.uniform<i8:f32:0, {0.1,0.02,0.3}>>) -> (tensor<2x4xf32>, tensor<2x4xf32>) {
  %c0 = arith.constant dense<[2, 0]> : tensor<2xi32>
  %0 = "tfl.embedding_lookup"(%c0, %x) : (tensor<2xi32>, tensor<3x4x!quant.uniform<i8:f32, 0.013:0>>) -> tensor<2x4xf32>
  %1 = "tfl.embedding_lookup"(%c0, %y) : (tensor<2xi32>, tensor<3x4x!quant.uniform<i8:f32:0, {0.1,0.02,0.3}>>) -> tensor<2x4xf32>
  return %0, %1 : tensor<2x4xf32>, tensor<2x4xf32>
}

// -----

// case: scatters
// peer: reference
func.func @main(%u: tensor<3x2xf32>, %v: tensor<3xf32>, %d: tensor<f32>, %x: tensor<4x3xf32>) -> (tensor<4x2xf32>, tensor<2x3xf32>, tensor<4x3xf32>, tensor<2x3x2xf32>) {
  %c0 = arith.constant dense<[[1], [3], [1]]> : tensor<3x1xi32>
  %c1 = arith.constant dense<[4, 2]> : tensor<2xi32>
  %0 = "tfl.scatter_nd"(%c0, %u, %c1) : (tensor<3x1xi32>, tensor<3x2xf32>, tensor<2xi32>) -> tensor<4x2xf32>
  %c2 = arith.constant dense<[[1, 2], [0, 1], [1, 2]]> : tensor<3x2xi32>
  %c3 = arith.constant dense<[2, 3]> : tensor<2xi32>
  %1 = "tfl.sparse_to_dense"(%c2, %c3, %v, %d) : (tensor<3x2xi32>, tensor<2xi32>, tensor<3xf32>, tensor<f32>) -> tensor<2x3xf32>
  %c4 = arith.constant dense<[5, -1]> : tensor<2xi32>
  %2 = "tfl.dynamic_update_slice"(%x, %u, %c4) : (tensor<4x3xf32>, tensor<3x2xf32>, tensor<2xi32>) -> tensor<4x3xf32>
  %c5 = arith.constant dense<[[0, 3], [-1, 4294967297]]> : tensor<2x2xi64>
  %c6 = arith.constant dense<3> : tensor<i32>
  %c7 = arith.constant dense<0.5> : tensor<f32>
  %3 = "tfl.one_hot"(%c5, %c6, %d, %c7) {axis = 1 : i32} : (tensor<2x2xi64>, tensor<i32>, tensor<f32>, tensor<f32>) -> tensor<2x3x2xf32>
  return %0, %1, %2, %3 : tensor<4x2xf32>, tensor<2x3xf32>, tensor<4x3xf32>, tensor<2x3x2xf32>
}

// -----

// case: diagonals_and_fills
// peer: reference
func.func @main(%d: tensor<2x2xi32>, %x: tensor<2x2x3xi32>, %v: tensor<f32>) -> (tensor<2x2x2xi32>, tensor<2x2x3xi32>, tensor<2x3xf32>, tensor<2x2x3xi32>) {
  %0 = "tfl.matrix_diag"(%d) : (tensor<2x2xi32>) -> tensor<2x2x2xi32>
  %1 = "tfl.matrix_set_diag"(%x, %d) : (tensor<2x2x3xi32>, tensor<2x2xi32>) -> tensor<2x2x3xi32>
  %c0 = arith.constant dense<[2, 3]> : tensor<2xi32>
  %2 = "tfl.fill"(%c0, %v) : (tensor<2xi32>, tensor<f32>) -> tensor<2x3xf32>
  %3 = "tfl.zeros_like"(%x) : (tensor<2x2x3xi32>) -> tensor<2x2x3xi32>
  return %0, %1, %2, %3 : tensor<2x2x2xi32>, tensor<2x2x3xi32>, tensor<2x3xf32>, tensor<2x2x3xi32>
}

// -----

// case: ranges
// peer: reference
// input: f32=0.3
// input: f32=2.5
// input: f32=0.1
func.func @main(%a: tensor<f32>, %b: tensor<f32>, %c: tensor<f32>) -> (tensor<22xf32>, tensor<3xi32>) {
  %0 = "tfl.range"(%a, %b, %c) : (tensor<f32>, tensor<f32>, tensor<f32>) -> tensor<22xf32>
  %c0 = arith.constant dense<9> : tensor<i32>
  %c1 = arith.constant dense<-2> : tensor<i32>
  %c2 = arith.constant dense<-4> : tensor<i32>
  %1 = "tfl.range"(%c0, %c1, %c2) : (tensor<i32>, tensor<i32>, tensor<i32>) -> tensor<3xi32>
  return %0, %1 : tensor<22xf32>, tensor<3xi32>
}

// -----

// case: searches
// peer: reference
// input: 6xf32=2,-0.0,2,0,5,2
func.func @main(%x: tensor<6xf32>, %m: tensor<2x3xi1>) -> (tensor<3xf32>, tensor<6xi32>, tensor<3x2xi64>) {
  %0:2 = "tfl.unique"(%x) : (tensor<6xf32>) -> (tensor<3xf32>, tensor<6xi32>)
  %1 = "tfl.where"(%m) : (tensor<2x3xi1>) -> tensor<3x2xi64>
  return %0#0, %0#1, %1 : tensor<3xf32>, tensor<6xi32>, tensor<3x2xi64>
}

// -----

// case: gather_out_of_range
// error: 2 index 3 is out of range for an axis of size 3
func.func @main(%x: tensor<3xf32>) -> (tensor<*xf32>) {
  %c0 = arith.constant dense<[1, 3]> : tensor<2xi32>
  %0 = "tfl.gather"(%x, %c0) {axis = 0 : i32} : (tensor<3xf32>, tensor<2xi32>) -> tensor<*xf32>
  return %0 : tensor<*xf32>
}

// -----

// case: mirror_too_wide
// error: 2 has 2 elements to mirror
func.func @main(%x: tensor<3xf32>) -> (tensor<*xf32>) {
  %c0 = arith.constant dense<[[3, 0]]> : tensor<1x2xi32>
  %0 = "tfl.mirror_pad"(%x, %c0) {mode = #tfl<mirror_pad_attr REFLECT>} : (tensor<3xf32>, tensor<1x2xi32>) -> tensor<*xf32>
  return %0 : tensor<*xf32>
}

// -----

// case: concatenation_with_activation
// error: 3 fused_activation_function RELU
func.func @main(%x: tensor<3xf32>) -> (tensor<*xf32>) {
  %0 = "tfl.concatenation"(%x, %x) {axis = 0 : i32, fused_activation_function = "RELU"} : (tensor<3xf32>, tensor<3xf32>) -> tensor<*xf32>
  return %0 : tensor<*xf32>
}
