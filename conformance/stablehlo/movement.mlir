// case: layouts
// peer: stablehlo
func.func @main(%x: tensor<2x3x4xf32>, %y: tensor<3x1xi16>) -> (tensor<4x6xf32>, tensor<4x2x3xf32>, tensor<2x3x4xf32>, tensor<2x2x3xi16>, tensor<2x6x4xf32>, tensor<i32>) {
  %0 = "stablehlo.reshape"(%x) : (tensor<2x3x4xf32>) -> tensor<4x6xf32>
  %1 = "stablehlo.transpose"(%x) {permutation = array<i64: 2, 0, 1>} : (tensor<2x3x4xf32>) -> tensor<4x2x3xf32>
  %2 = "stablehlo.reverse"(%x) {dimensions = array<i64: 2, 0>} : (tensor<2x3x4xf32>) -> tensor<2x3x4xf32>
  %3 = "stablehlo.broadcast_in_dim"(%y) {broadcast_dimensions = array<i64: 2, 0>} : (tensor<3x1xi16>) -> tensor<2x2x3xi16>
  %4 = "stablehlo.concatenate"(%x, %x) {dimension = 1 : i64} : (tensor<2x3x4xf32>, tensor<2x3x4xf32>) -> tensor<2x6x4xf32>
  %5 = "stablehlo.get_dimension_size"(%x) {dimension = 2 : i64} : (tensor<2x3x4xf32>) -> tensor<i32>
  return %0, %1, %2, %3, %4, %5 : tensor<4x6xf32>, tensor<4x2x3xf32>, tensor<2x3x4xf32>, tensor<2x2x3xi16>, tensor<2x6x4xf32>, tensor<i32>
}

// -----

// case: blocked_transposes
// peer: stablehlo
func.func @main(%a: tensor<35x19xi8>, %b: tensor<17x9xbf16>, %c: tensor<2x9x5xf32>, %d: tensor<5x3xf64>) -> (tensor<19x35xi8>, tensor<9x17xbf16>, tensor<2x5x9xf32>, tensor<3x5xf64>) {
  %0 = "stablehlo.transpose"(%a) {permutation = array<i64: 1, 0>} : (tensor<35x19xi8>) -> tensor<19x35xi8>
  %1 = "stablehlo.transpose"(%b) {permutation = array<i64: 1, 0>} : (tensor<17x9xbf16>) -> tensor<9x17xbf16>
  %2 = "stablehlo.transpose"(%c) {permutation = array<i64: 0, 2, 1>} : (tensor<2x9x5xf32>) -> tensor<2x5x9xf32>
  %3 = "stablehlo.transpose"(%d) {permutation = array<i64: 1, 0>} : (tensor<5x3xf64>) -> tensor<3x5xf64>
  return %0, %1, %2, %3 : tensor<19x35xi8>, tensor<9x17xbf16>, tensor<2x5x9xf32>, tensor<3x5xf64>
}

// -----

// case: iotas
// peer: stablehlo
func.func @main() -> (tensor<260xbf16>, tensor<2x3x2xui8>, tensor<3xcomplex<f32>>) {
  %0 = "stablehlo.iota"() {iota_dimension = 0 : i64} : () -> tensor<260xbf16>
  %1 = "stablehlo.iota"() {iota_dimension = 1 : i64} : () -> tensor<2x3x2xui8>
  %2 = "stablehlo.iota"() {iota_dimension = 0 : i64} : () -> tensor<3xcomplex<f32>>
  return %0, %1, %2 : tensor<260xbf16>, tensor<2x3x2xui8>, tensor<3xcomplex<f32>>
}

// -----

// case: slices_and_pads
// peer: stablehlo
func.func @main(%x: tensor<5x6xf32>, %v: tensor<f32>) -> (tensor<2x3xf32>, tensor<0x6xf32>, tensor<6x8xf32>, tensor<7x14xf32>) {
  %0 = "stablehlo.slice"(%x) {start_indices = array<i64: 1, 0>, limit_indices = array<i64: 5, 6>, strides = array<i64: 3, 2>} : (tensor<5x6xf32>) -> tensor<2x3xf32>
  %1 = "stablehlo.slice"(%x) {start_indices = array<i64: 5, 0>, limit_indices = array<i64: 5, 6>, strides = array<i64: 1, 1>} : (tensor<5x6xf32>) -> tensor<0x6xf32>
  %2 = "stablehlo.pad"(%x, %v) {edge_padding_low = array<i64: 1, 0>, edge_padding_high = array<i64: 0, 2>, interior_padding = array<i64: 0, 0>} : (tensor<5x6xf32>, tensor<f32>) -> tensor<6x8xf32>
  %3 = "stablehlo.pad"(%x, %v) {edge_padding_low = array<i64: -3, 2>, edge_padding_high = array<i64: 1, -4>, interior_padding = array<i64: 1, 2>} : (tensor<5x6xf32>, tensor<f32>) -> tensor<7x14xf32>
  return %0, %1, %2, %3 : tensor<2x3xf32>, tensor<0x6xf32>, tensor<6x8xf32>, tensor<7x14xf32>
}

// -----

// case: dynamic_slices_clamp
// peer: stablehlo
// input: i32=-2
// input: i32=9
func.func @main(%i: tensor<i32>, %j: tensor<i32>, %x: tensor<4x5xi32>, %u: tensor<2x2xi32>) -> (tensor<2x3xi32>, tensor<4x5xi32>) {
  %0 = "stablehlo.dynamic_slice"(%x, %i, %j) {slice_sizes = array<i64: 2, 3>} : (tensor<4x5xi32>, tensor<i32>, tensor<i32>) -> tensor<2x3xi32>
  %1 = "stablehlo.dynamic_update_slice"(%x, %u, %j, %i) : (tensor<4x5xi32>, tensor<2x2xi32>, tensor<i32>, tensor<i32>) -> tensor<4x5xi32>
  return %0, %1 : tensor<2x3xi32>, tensor<4x5xi32>
}

// -----

// case: dynamic_shapes
// peer: stablehlo
func.func @main(%x: tensor<2x3xf32>, %v: tensor<f32>) -> (tensor<3x2xf32>, tensor<2x2x3xf32>, tensor<2x3xi32>, tensor<3x4xf32>, tensor<2x2xf32>) {
  %c0 = stablehlo.constant dense<[3, 2]> : tensor<2xi32>
  %0 = "stablehlo.dynamic_reshape"(%x, %c0) : (tensor<2x3xf32>, tensor<2xi32>) -> tensor<3x2xf32>
  %c1 = stablehlo.constant dense<[2, 2, 3]> : tensor<3xi32>
  %1 = "stablehlo.dynamic_broadcast_in_dim"(%x, %c1) {broadcast_dimensions = array<i64: 0, 2>} : (tensor<2x3xf32>, tensor<3xi32>) -> tensor<2x2x3xf32>
  %c2 = stablehlo.constant dense<[2, 3]> : tensor<2xi32>
  %2 = "stablehlo.dynamic_iota"(%c2) {iota_dimension = 1 : i64} : (tensor<2xi32>) -> tensor<2x3xi32>
  %c3 = stablehlo.constant dense<[1, 0]> : tensor<2xi32>
  %c4 = stablehlo.constant dense<[0, -1]> : tensor<2xi32>
  %c5 = stablehlo.constant dense<[0, 1]> : tensor<2xi32>
  %3 = "stablehlo.dynamic_pad"(%x, %v, %c3, %c4, %c5) : (tensor<2x3xf32>, tensor<f32>, tensor<2xi32>, tensor<2xi32>, tensor<2xi32>) -> tensor<3x4xf32>
  %c6 = stablehlo.constant dense<[[1], [0]]> : tensor<2x1xi32>
  %c7 = stablehlo.constant dense<[1, 2]> : tensor<2xi32>
  %4 = "stablehlo.dynamic_gather"(%x, %c6, %c7) {dimension_numbers = #stablehlo.gather<offset_dims = [1], collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 1>} : (tensor<2x3xf32>, tensor<2x1xi32>, tensor<2xi32>) -> tensor<2x2xf32>
  return %0, %1, %2, %3, %4 : tensor<3x2xf32>, tensor<2x2x3xf32>, tensor<2x3xi32>, tensor<3x4xf32>, tensor<2x2xf32>
}

// -----

// case: older_ops
// peer: xla
func.func @main(%x: tensor<3x4xf32>) -> (tensor<2x3x4xf32>, tensor<3x2xf32>, tensor<2x2xf32>) {
  %0 = "stablehlo.broadcast"(%x) {broadcast_sizes = array<i64: 2>} : (tensor<3x4xf32>) -> tensor<2x3x4xf32>
  %c0 = stablehlo.constant dense<[[3, 0], [1, 1], [2, 0]]> : tensor<3x2xi32>
  %1 = "stablehlo.torch_index_select"(%x, %c0) {dim = 1 : i64, batch_dims = 1 : i64} : (tensor<3x4xf32>, tensor<3x2xi32>) -> tensor<3x2xf32>
  %c1 = stablehlo.constant dense<[1, 0]> : tensor<2xi32>
  %c2 = stablehlo.constant dense<[3, 4]> : tensor<2xi32>
  %c3 = stablehlo.constant dense<[1, 2]> : tensor<2xi32>
  %2 = "stablehlo.real_dynamic_slice"(%x, %c1, %c2, %c3) : (tensor<3x4xf32>, tensor<2xi32>, tensor<2xi32>, tensor<2xi32>) -> tensor<2x2xf32>
  return %0, %1, %2 : tensor<2x3x4xf32>, tensor<3x2xf32>, tensor<2x2xf32>
}

// -----

// case: gathers
// peer: stablehlo
func.func @main(%x: tensor<2x4x5xf32>) -> (tensor<2x3x3xf32>, tensor<3x2x4xf32>) {
  %c0 = stablehlo.constant dense<[[1, 7, -1], [3, 0, 2]]> : tensor<2x3xi32>
  %0 = "stablehlo.gather"(%x, %c0) {dimension_numbers = #stablehlo.gather<offset_dims = [0, 2], collapsed_slice_dims = [1], start_index_map = [2, 1], index_vector_dim = 0>, slice_sizes = array<i64: 2, 1, 3>} : (tensor<2x4x5xf32>, tensor<2x3xi32>) -> tensor<2x3x3xf32>
  %c1 = stablehlo.constant dense<[[3, 0], [1, 9], [2, 2]]> : tensor<3x2xi32>
  %1 = "stablehlo.gather"(%x, %c1) {dimension_numbers = #stablehlo.gather<offset_dims = [2], collapsed_slice_dims = [1], operand_batching_dims = [0], start_indices_batching_dims = [1], start_index_map = [1], index_vector_dim = 2>, slice_sizes = array<i64: 1, 1, 4>} : (tensor<2x4x5xf32>, tensor<3x2xi32>) -> tensor<3x2x4xf32>
  return %0, %1 : tensor<2x3x3xf32>, tensor<3x2x4xf32>
}

// -----

// case: scatter_known_regions
// peer: stablehlo
func.func @main(%x: tensor<4x3xf32>, %u: tensor<5x3xf32>) -> (tensor<4x3xf32>, tensor<4x3xf32>, tensor<4x3xf32>) {
  %c0 = stablehlo.constant dense<[[1], [3], [1], [4], [1]]> : tensor<5x1xi32>
  %0 = "stablehlo.scatter"(%x, %c0, %u) ({
  ^bb0(%p: tensor<f32>, %q: tensor<f32>):
    %r = stablehlo.add %p, %q : tensor<f32>
    stablehlo.return %r : tensor<f32>
  }) {scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [1], inserted_window_dims = [0], scatter_dims_to_operand_dims = [0], index_vector_dim = 1>} : (tensor<4x3xf32>, tensor<5x1xi32>, tensor<5x3xf32>) -> tensor<4x3xf32>
  %1 = "stablehlo.scatter"(%x, %c0, %u) ({
  ^bb0(%p: tensor<f32>, %q: tensor<f32>):
    %r = stablehlo.subtract %q, %p : tensor<f32>
    stablehlo.return %r : tensor<f32>
  }) {scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [1], inserted_window_dims = [0], scatter_dims_to_operand_dims = [0], index_vector_dim = 1>} : (tensor<4x3xf32>, tensor<5x1xi32>, tensor<5x3xf32>) -> tensor<4x3xf32>
  %2 = "stablehlo.scatter"(%x, %c0, %u) ({
  ^bb0(%p: tensor<f32>, %q: tensor<f32>):
    stablehlo.return %q : tensor<f32>
  }) {scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [1], inserted_window_dims = [0], scatter_dims_to_operand_dims = [0], index_vector_dim = 1>} : (tensor<4x3xf32>, tensor<5x1xi32>, tensor<5x3xf32>) -> tensor<4x3xf32>
  return %0, %1, %2 : tensor<4x3xf32>, tensor<4x3xf32>, tensor<4x3xf32>
}

// -----

// case: scatter_skips_elements
// peer: stablehlo
func.func @main(%x: tensor<2x5xi32>, %u: tensor<2x2x3xi32>) -> (tensor<2x5xi32>) {
  %c0 = stablehlo.constant dense<[[[-1], [3]], [[1], [2]]]> : tensor<2x2x1xi32>
  %0 = "stablehlo.scatter"(%x, %c0, %u) ({
  ^bb0(%p: tensor<i32>, %q: tensor<i32>):
    %r = stablehlo.add %p, %q : tensor<i32>
    stablehlo.return %r : tensor<i32>
  }) {scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [2], input_batching_dims = [0], scatter_indices_batching_dims = [0], scatter_dims_to_operand_dims = [1], index_vector_dim = 2>} : (tensor<2x5xi32>, tensor<2x2x1xi32>, tensor<2x2x3xi32>) -> tensor<2x5xi32>
  return %0 : tensor<2x5xi32>
}

// -----

// case: scatter_wide
// peer: stablehlo
func.func @main(%x: tensor<4x3xi8>, %u: tensor<3x3xi8>) -> (tensor<4x3xi32>) {
  %c0 = stablehlo.constant dense<[[1], [1], [1]]> : tensor<3x1xi32>
  %y = stablehlo.convert %x : (tensor<4x3xi8>) -> tensor<4x3xi32>
  %w = stablehlo.convert %u : (tensor<3x3xi8>) -> tensor<3x3xi32>
  %0 = "stablehlo.scatter"(%y, %c0, %w) ({
  ^bb0(%p: tensor<i32>, %q: tensor<i32>):
    %r = stablehlo.multiply %p, %q : tensor<i32>
    stablehlo.return %r : tensor<i32>
  }) {scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [1], inserted_window_dims = [0], scatter_dims_to_operand_dims = [0], index_vector_dim = 1>} : (tensor<4x3xi32>, tensor<3x1xi32>, tensor<3x3xi32>) -> tensor<4x3xi32>
  return %0 : tensor<4x3xi32>
}

// -----

// case: scatter_promotes
// like: scatter_wide
func.func @main(%x: tensor<4x3xi8>, %u: tensor<3x3xi8>) -> (tensor<4x3xi32>) {
  %c0 = stablehlo.constant dense<[[1], [1], [1]]> : tensor<3x1xi32>
  %0 = "stablehlo.scatter"(%x, %c0, %u) ({
  ^bb0(%p: tensor<i32>, %q: tensor<i32>):
    %r = stablehlo.multiply %p, %q : tensor<i32>
    stablehlo.return %r : tensor<i32>
  }) {scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [1], inserted_window_dims = [0], scatter_dims_to_operand_dims = [0], index_vector_dim = 1>} : (tensor<4x3xi8>, tensor<3x1xi32>, tensor<3x3xi8>) -> tensor<4x3xi32>
  return %0 : tensor<4x3xi32>
}

// -----

// case: scatter_two_inputs
// peer: stablehlo
func.func @main(%x: tensor<4x3xf32>, %y: tensor<4x3xi32>, %u: tensor<3x3xf32>, %w: tensor<3x3xi32>) -> (tensor<4x3xf32>, tensor<4x3xi32>) {
  %c0 = stablehlo.constant dense<[[2], [0], [2]]> : tensor<3x1xi32>
  %0:2 = "stablehlo.scatter"(%x, %y, %c0, %u, %w) ({
  ^bb0(%p0: tensor<f32>, %p1: tensor<i32>, %q0: tensor<f32>, %q1: tensor<i32>):
    %r = stablehlo.maximum %p0, %q0 : tensor<f32>
    %s = stablehlo.subtract %p1, %q1 : tensor<i32>
    stablehlo.return %r, %s : tensor<f32>, tensor<i32>
  }) {scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [1], inserted_window_dims = [0], scatter_dims_to_operand_dims = [0], index_vector_dim = 1>} : (tensor<4x3xf32>, tensor<4x3xi32>, tensor<3x1xi32>, tensor<3x3xf32>, tensor<3x3xi32>) -> (tensor<4x3xf32>, tensor<4x3xi32>)
  return %0#0, %0#1 : tensor<4x3xf32>, tensor<4x3xi32>
}

// -----

// case: quantized
// peer: stablehlo
func.func @main(%x: tensor<2x3x!quant.uniform<i8:f32, 0.5:3>>, %v: tensor<!quant.uniform<i8:f32, 0.5:3>>) -> (tensor<3x2x!quant.uniform<i8:f32, 0.5:3>>, tensor<3x6x!quant.uniform<i8:f32, 0.5:3>>) {
  %0 = "stablehlo.transpose"(%x) {permutation = array<i64: 1, 0>} : (tensor<2x3x!quant.uniform<i8:f32, 0.5:3>>) -> tensor<3x2x!quant.uniform<i8:f32, 0.5:3>>
  %1 = "stablehlo.pad"(%x, %v) {edge_padding_low = array<i64: 1, 0>, edge_padding_high = array<i64: 0, 1>, interior_padding = array<i64: 0, 1>} : (tensor<2x3x!quant.uniform<i8:f32, 0.5:3>>, tensor<!quant.uniform<i8:f32, 0.5:3>>) -> tensor<3x6x!quant.uniform<i8:f32, 0.5:3>>
  return %0, %1 : tensor<3x2x!quant.uniform<i8:f32, 0.5:3>>, tensor<3x6x!quant.uniform<i8:f32, 0.5:3>>
}

// -----

// case: scales_must_be_kept
// error: 2 does not keep the quantization
func.func @main(%x: tensor<2x3x!quant.uniform<i8:f32, 0.5:3>>) -> (tensor<*x!quant.uniform<i8:f32, 0.25:3>>) {
  %0 = "stablehlo.transpose"(%x) {permutation = array<i64: 1, 0>} : (tensor<2x3x!quant.uniform<i8:f32, 0.5:3>>) -> tensor<*x!quant.uniform<i8:f32, 0.25:3>>
  return %0 : tensor<*x!quant.uniform<i8:f32, 0.25:3>>
}

// -----

// case: slice_outside
// error: 2 2:5 is not a range within dimension 0
func.func @main(%x: tensor<4xf32>) -> (tensor<*xf32>) {
  %0 = "stablehlo.slice"(%x) {start_indices = array<i64: 2>, limit_indices = array<i64: 5>, strides = array<i64: 1>} : (tensor<4xf32>) -> tensor<*xf32>
  return %0 : tensor<*xf32>
}

// -----

// case: set_dimension_size_grows
// error: 2 size 5 is out of range
func.func @main(%x: tensor<4xf32>) -> (tensor<*xf32>) {
  %c0 = stablehlo.constant dense<5> : tensor<i32>
  %0 = "stablehlo.set_dimension_size"(%x, %c0) {dimension = 0 : i64} : (tensor<4xf32>, tensor<i32>) -> tensor<*xf32>
  return %0 : tensor<*xf32>
}

// -----

// case: scatter_window_too_large
// error: 2 a window of size 4 does not fit
func.func @main(%x: tensor<4x3xf32>, %u: tensor<1x4xf32>) -> (tensor<*xf32>) {
  %c0 = stablehlo.constant dense<[[1]]> : tensor<1x1xi32>
  %0 = "stablehlo.scatter"(%x, %c0, %u) ({
  ^bb0(%p: tensor<f32>, %q: tensor<f32>):
    %r = stablehlo.add %p, %q : tensor<f32>
    stablehlo.return %r : tensor<f32>
  }) {scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [1], inserted_window_dims = [0], scatter_dims_to_operand_dims = [0], index_vector_dim = 1>} : (tensor<4x3xf32>, tensor<1x1xi32>, tensor<1x4xf32>) -> tensor<*xf32>
  return %0 : tensor<*xf32>
}
