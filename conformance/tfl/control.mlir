// case: while_and_if
// peer: reference
func.func @main(%x: tensor<3xi32>, %negate: tensor<i1>) -> tensor<3xi32> {
  %zero = arith.constant dense<0> : tensor<i32>
  %loop:2 = "tfl.while"(%zero, %x) ({
  ^bb0(%i: tensor<i32>, %v: tensor<3xi32>):
    %more = func.call @more(%i, %v) : (tensor<i32>, tensor<3xi32>) -> tensor<i1>
    "tfl.yield"(%more) : (tensor<i1>) -> ()
  }, {
  ^bb0(%i: tensor<i32>, %v: tensor<3xi32>):
    %next:2 = func.call @step(%i, %v) : (tensor<i32>, tensor<3xi32>) -> (tensor<i32>, tensor<3xi32>)
    "tfl.yield"(%next#0, %next#1) : (tensor<i32>, tensor<3xi32>) -> ()
  }) : (tensor<i32>, tensor<3xi32>) -> (tensor<i32>, tensor<3xi32>)
  %y = "tfl.if"(%negate) ({
    %then = func.call @negate(%loop#1) : (tensor<3xi32>) -> tensor<3xi32>
    "tfl.yield"(%then) : (tensor<3xi32>) -> ()
  }, {
    %else = func.call @square(%loop#1) : (tensor<3xi32>) -> tensor<3xi32>
    "tfl.yield"(%else) : (tensor<3xi32>) -> ()
  }) : (tensor<i1>) -> tensor<3xi32>
  return %y : tensor<3xi32>
}
func.func private @more(%i: tensor<i32>, %v: tensor<3xi32>) -> tensor<i1> {
  %limit = arith.constant dense<4> : tensor<i32>
  %more = tfl.less(%i, %limit) : (tensor<i32>, tensor<i32>) -> tensor<i1>
  return %more : tensor<i1>
}
func.func private @step(%i: tensor<i32>, %v: tensor<3xi32>) -> (tensor<i32>, tensor<3xi32>) {
  %one = arith.constant dense<1> : tensor<i32>
  %next = tfl.add %i, %one {fused_activation_function = "NONE"} : tensor<i32>
  %sum = tfl.add(%v, %i) {fused_activation_function = "NONE"} : (tensor<3xi32>, tensor<i32>) -> tensor<3xi32>
  return %next, %sum : tensor<i32>, tensor<3xi32>
}
func.func private @negate(%v: tensor<3xi32>) -> tensor<3xi32> {
  %y = "tfl.neg"(%v) : (tensor<3xi32>) -> tensor<3xi32>
  return %y : tensor<3xi32>
}
func.func private @square(%v: tensor<3xi32>) -> tensor<3xi32> {
  %y = tfl.mul %v, %v {fused_activation_function = "NONE"} : tensor<3xi32>
  return %y : tensor<3xi32>
}

// -----

// case: endless_loop
// flags: --max-iterations 100
// error: 2 --max-iterations
func.func @main(%x: tensor<f32>) -> tensor<f32> {
  %true = arith.constant dense<true> : tensor<i1>
  %y = "tfl.while"(%x) ({
  ^bb0(%v: tensor<f32>):
    "tfl.yield"(%true) : (tensor<i1>) -> ()
  }, {
  ^bb0(%v: tensor<f32>):
    "tfl.yield"(%v) : (tensor<f32>) -> ()
  }) : (tensor<f32>) -> tensor<f32>
  return %y : tensor<f32>
}

// -----

// case: control_nodes
// peer: reference
func.func @main(%x: tensor<4xf32>) -> tensor<4xf32> {
  %a, %first = tfl.control_node controls "tfl.abs"(%x) : (tensor<4xf32>) -> tensor<4xf32>
  %y, %second = tfl.control_node(%first) controls "tfl.neg"(%a) : (tensor<4xf32>) -> tensor<4xf32>
  return %y : tensor<4xf32>
}

// -----

// case: wrapped_regions
// like: control_nodes
func.func @main(%x: tensor<4xf32>) -> tensor<4xf32> {
  %a = "tfl.custom_tf"(%x) ({
  ^bb0(%v: tensor<4xf32>):
    %abs = "tf.Abs"(%v) : (tensor<4xf32>) -> tensor<4xf32>
    "tfl.yield"(%abs) : (tensor<4xf32>) -> ()
  }) : (tensor<4xf32>) -> tensor<4xf32>
  %y = "tfl.poly_call"(%a) ({
  ^bb0(%v: tensor<4xf32>):
    %neg = "tfl.neg"(%v) : (tensor<4xf32>) -> tensor<4xf32>
    "tfl.yield"(%neg) : (tensor<4xf32>) -> ()
  }) : (tensor<4xf32>) -> tensor<4xf32>
  return %y : tensor<4xf32>
}

// -----

// case: sparse_index_out_of_range
// error: 2 an index past the size 3
func.func @main() -> tensor<1x3xf32> {
  %y = "tfl.pseudo_sparse_const"() {compressed_data = dense<1.0> : tensor<1xf32>, value = dense<0.0> : tensor<1x3xf32>,
    s_param = #tfl.sparsity_parameter<traversal_order = [0, 1], block_map = [], dim_metadata =
      <format = DENSE, dense_size = 1, segments = [], indices = []>,
      <format = SPARSE_CSR, dense_size = 0, segments = [0, 1], indices = [3]>>} : () -> tensor<1x3xf32>
  return %y : tensor<1x3xf32>
}

// -----

// case: external_constant
// error: 3 does not hold the elements
func.func @main() -> tensor<2xf32> {
  %y = "tfl.external_const"() {buffer_index = 1 : i32} : () -> tensor<2xf32>
  return %y : tensor<2xf32>
}
