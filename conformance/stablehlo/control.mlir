// case: branches_and_loops
// peer: stablehlo
// input: 3
func.func @main(%n: tensor<i32>, %x: tensor<4xf32>) -> (tensor<4xf32>, tensor<4xf32>, tensor<4xf32>) {
  %zero = stablehlo.constant dense<0> : tensor<i32>
  %one = stablehlo.constant dense<1> : tensor<i32>
  %0:2 = stablehlo.while(%i = %n, %sum = %x) : tensor<i32>, tensor<4xf32> cond {
    %more = stablehlo.compare GT, %i, %zero : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %more : tensor<i1>
  } do {
    %fewer = stablehlo.subtract %i, %one : tensor<i32>
    %next = stablehlo.composite "test.square" %sum {decomposition = @square} : (tensor<4xf32>) -> tensor<4xf32>
    stablehlo.return %fewer, %next : tensor<i32>, tensor<4xf32>
  }
  %1 = "stablehlo.case"(%n) ({
    stablehlo.return %x : tensor<4xf32>
  }, {
    %square = func.call @square(%x) : (tensor<4xf32>) -> tensor<4xf32>
    stablehlo.return %square : tensor<4xf32>
  }) : (tensor<i32>) -> tensor<4xf32>
  %pair = stablehlo.tuple %n, %x : tuple<tensor<i32>, tensor<4xf32>>
  %done = stablehlo.compare EQ, %0#0, %zero : (tensor<i32>, tensor<i32>) -> tensor<i1>
  %2 = "stablehlo.if"(%done) ({
    %second = stablehlo.get_tuple_element %pair[1] : (tuple<tensor<i32>, tensor<4xf32>>) -> tensor<4xf32>
    stablehlo.return %second : tensor<4xf32>
  }, {
    stablehlo.return %1 : tensor<4xf32>
  }) : (tensor<i1>) -> tensor<4xf32>
  %3 = stablehlo.optimization_barrier %2 : tensor<4xf32>
  return %0#1, %1, %3 : tensor<4xf32>, tensor<4xf32>, tensor<4xf32>
}
func.func private @square(%x: tensor<4xf32>) -> tensor<4xf32> {
  %0 = stablehlo.multiply %x, %x : tensor<4xf32>
  return %0 : tensor<4xf32>
}

// -----

// case: endless_loop
// flags: --max-iterations 100
// error: 2 --max-iterations
func.func @main() {
  stablehlo.while() cond {
    %true = stablehlo.constant dense<true> : tensor<i1>
    stablehlo.return %true : tensor<i1>
  } do {
    stablehlo.return
  }
  return
}

// -----

// case: branch_of_another_type
// error: 2 the results of region 1
func.func @main(%c: tensor<i1>, %x: tensor<2xf32>, %y: tensor<3xf32>) -> tensor<2xf32> {
  %0 = "stablehlo.if"(%c) ({
    stablehlo.return %x : tensor<2xf32>
  }, {
    stablehlo.return %y : tensor<3xf32>
  }) : (tensor<i1>) -> tensor<2xf32>
  return %0 : tensor<2xf32>
}

// -----

// case: annotations_probes_and_futures
// check: 0
func.func @main() {
  %x = stablehlo.constant dense<[1, 2, 3]> : tensor<3xi32>
  %0 = stablehlo.custom_call @Sharding(%x) : (tensor<3xi32>) -> tensor<3xi32>
  %1 = interpreter.probe %0, probe_id = "x" : tensor<3xi32>
  check.expect_serialized_eq %x, probe_id = "x" : tensor<3xi32>
  %future = "stablehlo.async_start"(%1) ({
  ^bb0(%y: tensor<3xi32>):
    %part = stablehlo.slice %y [1:3] : (tensor<3xi32>) -> tensor<2xi32>
    stablehlo.return %part : tensor<2xi32>
  }) : (tensor<3xi32>) -> !stablehlo.future<tensor<2xi32>>
  %2 = "stablehlo.async_done"(%future) : (!stablehlo.future<tensor<2xi32>>) -> tensor<2xi32>
  check.expect_eq_const %2, dense<[2, 3]> : tensor<2xi32>
  return
}

// -----

// case: shape_assertion
// input: false
// input: 7
// error: 2 the batch is 7
func.func @main(%holds: tensor<i1>, %size: tensor<i32>) {
  stablehlo.custom_call @shape_assertion(%holds, %size) {error_message = "the batch is {0}"} : (tensor<i1>, tensor<i32>) -> ()
  return
}

// -----

// case: unknown_target
// error: 3 @mystery
func.func @main() {
  stablehlo.custom_call @mystery() : () -> ()
  return
}
