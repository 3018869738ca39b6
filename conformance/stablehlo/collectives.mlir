// case: two_replicas
// peer: stablehlo
!row = tensor<4xf32>
func.func @main(%a: !row, %b: !row) -> (tensor<8xf32>, !row, tensor<2xf32>, !row, !row, !row) {
  %0:12 = "interpreter.run_parallel"(%a, %b) {programs = [[@process], [@process]]} : (!row, !row)
      -> (tensor<8xf32>, !row, tensor<2xf32>, !row, !row, !row, tensor<8xf32>, !row, tensor<2xf32>, !row, !row, !row)
  return %0#0, %0#1, %0#2, %0#9, %0#4, %0#5 : tensor<8xf32>, !row, tensor<2xf32>, !row, !row, !row
}
func.func private @process(%x: !row) -> (tensor<8xf32>, !row, tensor<2xf32>, !row, !row, !row) {
  %0 = "stablehlo.all_gather"(%x) {all_gather_dim = 0 : i64, replica_groups = dense<[[1, 0]]> : tensor<1x2xi64>} : (!row) -> tensor<8xf32>
  %1 = "stablehlo.all_reduce"(%x) ({
  ^bb0(%p: tensor<f32>, %q: tensor<f32>):
    %square = stablehlo.multiply %p, %p : tensor<f32>
    %sum = stablehlo.add %square, %q : tensor<f32>
    stablehlo.return %sum : tensor<f32>
  }) {replica_groups = dense<[[1, 0]]> : tensor<1x2xi64>, channel_handle = #stablehlo.channel_handle<handle = 1, type = 0>} : (!row) -> !row
  %2 = "stablehlo.reduce_scatter"(%x) ({
  ^bb0(%p: tensor<f32>, %q: tensor<f32>):
    %sum = stablehlo.add %p, %q : tensor<f32>
    stablehlo.return %sum : tensor<f32>
  }) {scatter_dimension = 0 : i64, replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>} : (!row) -> tensor<2xf32>
  %3 = "stablehlo.all_to_all"(%x) {split_dimension = 0 : i64, concat_dimension = 0 : i64, split_count = 2 : i64, replica_groups = dense<[[1, 0]]> : tensor<1x2xi64>} : (!row) -> !row
  %4 = "stablehlo.collective_permute"(%x) {source_target_pairs = dense<[[0, 1]]> : tensor<1x2xi64>} : (!row) -> !row
  %5 = "stablehlo.collective_broadcast"(%x) {replica_groups = dense<[[1, 0]]> : tensor<1x2xi64>} : (!row) -> !row
  return %0, %1, %2, %3, %4, %5 : tensor<8xf32>, !row, tensor<2xf32>, !row, !row, !row
}

// -----

// case: groups_from_a_mesh
// check: 0
func.func @main() {
  %0:4 = "interpreter.run_parallel"() {programs = [[@process], [@process], [@process], [@process]]} : ()
      -> (tensor<2xui32>, tensor<2xui32>, tensor<2xui32>, tensor<2xui32>)
  check.expect_eq_const %0#0, dense<[0, 2]> : tensor<2xui32>
  check.expect_eq_const %0#3, dense<[1, 3]> : tensor<2xui32>
  return
}
func.func private @process() -> tensor<2xui32> {
  %id = stablehlo.replica_id : tensor<ui32>
  %0 = stablehlo.reshape %id : (tensor<ui32>) -> tensor<1xui32>
  %1 = "stablehlo.all_gather"(%0) {all_gather_dim = 0 : i64, replica_groups = #stablehlo.replica_group_mesh_axes<
      mesh = #stablehlo.mesh<axes = [#stablehlo.mesh_axis<name = "rows", size = 2>, #stablehlo.mesh_axis<name = "columns", size = 2>]>,
      axes = [#stablehlo.axis_ref<name = "rows">]>} : (tensor<1xui32>) -> tensor<2xui32>
  return %1 : tensor<2xui32>
}

// -----

// case: receive_before_send
// check: 0
func.func @main() {
  %0 = "interpreter.run_parallel"() {programs = [[@receiver, @sender]], infeed = [@seven]} : () -> tensor<i32>
  check.expect_eq_const %0, dense<7> : tensor<i32>
  return
}
func.func private @seven() -> tensor<i32> {
  %0 = stablehlo.constant dense<7> : tensor<i32>
  return %0 : tensor<i32>
}
func.func private @receiver() -> tensor<i32> {
  %token = stablehlo.after_all : !stablehlo.token
  %0:2 = "stablehlo.recv"(%token) {channel_handle = #stablehlo.channel_handle<handle = 4, type = 1>} : (!stablehlo.token) -> (tensor<i32>, !stablehlo.token)
  return %0#0 : tensor<i32>
}
func.func private @sender() {
  %token = stablehlo.after_all : !stablehlo.token
  %0:2 = "stablehlo.infeed"(%token) : (!stablehlo.token) -> (tensor<i32>, !stablehlo.token)
  %1 = "stablehlo.send"(%0#0, %0#1) {channel_handle = #stablehlo.channel_handle<handle = 4, type = 1>} : (tensor<i32>, !stablehlo.token) -> !stablehlo.token
  return
}

// -----

// case: mismatched_programs
// error: 2 deadlock
func.func @main(%x: tensor<2xf32>) {
  %0 = "interpreter.run_parallel"(%x) {programs = [[@gather], [@idle]]} : (tensor<2xf32>) -> tensor<4xf32>
  return
}
func.func private @gather(%x: tensor<2xf32>) -> tensor<4xf32> {
  %0 = "stablehlo.all_gather"(%x) {all_gather_dim = 0 : i64, replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>} : (tensor<2xf32>) -> tensor<4xf32>
  return %0 : tensor<4xf32>
}
func.func private @idle() {
  return
}

// -----

// case: group_beyond_the_grid
// error: 2 id 1 is out of range
func.func @main(%x: tensor<2xf32>) -> tensor<2xf32> {
  %0 = "stablehlo.collective_broadcast"(%x) {replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>} : (tensor<2xf32>) -> tensor<2xf32>
  return %0 : tensor<2xf32>
}
