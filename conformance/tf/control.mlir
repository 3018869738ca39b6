// case: functions
// peer: tensorflow
// input: 3
func.func @main(%n: tensor<i32>, %x: tensor<2xf32>) -> (tensor<2xf32>, tensor<2xf32>, tensor<2xf32>) {
  %0:2 = "tf.While"(%n, %x) {cond = @remaining, body = @step, is_stateless = true} : (tensor<i32>, tensor<2xf32>) -> (tensor<i32>, tensor<2xf32>)
  %1 = "tf.If"(%0#0, %x) {then_branch = @double, else_branch = @negate, is_stateless = true} : (tensor<i32>, tensor<2xf32>) -> tensor<2xf32>
  %2 = "tf.Case"(%n, %x) {branches = [@negate, @double], is_stateless = true} : (tensor<i32>, tensor<2xf32>) -> tensor<2xf32>
  return %0#1, %1, %2 : tensor<2xf32>, tensor<2xf32>, tensor<2xf32>
}
func.func private @remaining(%n: tensor<i32>, %x: tensor<2xf32>) -> tensor<i32> {
  return %n : tensor<i32>
}
func.func private @step(%n: tensor<i32>, %x: tensor<2xf32>) -> (tensor<i32>, tensor<2xf32>) {
  %one = "tf.Const"() {value = dense<1> : tensor<i32>} : () -> tensor<i32>
  %0 = "tf.Sub"(%n, %one) : (tensor<i32>, tensor<i32>) -> tensor<i32>
  %1 = "tf.PartitionedCall"(%x) {f = @double} : (tensor<2xf32>) -> tensor<2xf32>
  return %0, %1 : tensor<i32>, tensor<2xf32>
}
func.func private @double(%x: tensor<2xf32>) -> tensor<2xf32> {
  %0 = "tf.AddV2"(%x, %x) : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  return %0 : tensor<2xf32>
}
func.func private @negate(%x: tensor<2xf32>) -> tensor<2xf32> {
  %0 = "tf.Neg"(%x) : (tensor<2xf32>) -> tensor<2xf32>
  return %0 : tensor<2xf32>
}

// -----

// case: difference
// peer: tensorflow
func.func @main(%x: tensor<2x3xf32>, %y: tensor<2x3xf32>) -> tensor<2x3xf32> {
  %0 = "tf.Sub"(%x, %y) : (tensor<2x3xf32>, tensor<2x3xf32>) -> tensor<2x3xf32>
  return %0 : tensor<2x3xf32>
}

// -----

// case: regions
// like: difference
func.func @main(%x: tensor<2x3xf32>, %y: tensor<2x3xf32>) -> tensor<2x3xf32> {
  %no = "tf.Const"() {value = dense<false> : tensor<i1>} : () -> tensor<i1>
  %0 = "tf.IfRegion"(%no) ({
    "tf.Yield"(%x) : (tensor<2x3xf32>) -> ()
  }, {
    %1 = "tf.Sub"(%x, %y) : (tensor<2x3xf32>, tensor<2x3xf32>) -> tensor<2x3xf32>
    "tf.Yield"(%1) : (tensor<2x3xf32>) -> ()
  }) {is_stateless = true} : (tensor<i1>) -> tensor<2x3xf32>
  return %0 : tensor<2x3xf32>
}

// -----

// case: graph
// like: difference
func.func @main(%x: tensor<2x3xf32>, %y: tensor<2x3xf32>) -> tensor<2x3xf32> {
  %0 = tf_executor.graph {
    %first = tf_executor.island wraps "tf.NoOp"() : () -> ()
    %value, %second = tf_executor.island(%first) wraps "tf.Sub"(%x, %y) : (tensor<2x3xf32>, tensor<2x3xf32>) -> tensor<2x3xf32>
    tf_executor.fetch %value, %second : tensor<2x3xf32>, !tf_executor.control
  }
  return %0 : tensor<2x3xf32>
}

// -----

// case: entry_function
// like: difference
func.func @main(%x: tensor<2x3xf32>, %y: tensor<2x3xf32>) -> tensor<2x3xf32> {
  %0 = "tf.XlaCallModule"(%x, %y) {module = "", _entry_function = @inner, _original_entry_function = "stale"} : (tensor<2x3xf32>, tensor<2x3xf32>) -> tensor<2x3xf32>
  return %0 : tensor<2x3xf32>
}
func.func private @inner(%x: tensor<?x3xf32>, %y: tensor<?x3xf32>) -> tensor<?x3xf32> {
  %0 = stablehlo.subtract %x, %y : tensor<?x3xf32>
  return %0 : tensor<?x3xf32>
}

// -----

// case: module_for_two_platforms
// like: difference
func.func @main(%x: tensor<2x3xf32>, %y: tensor<2x3xf32>) -> tensor<2x3xf32> {
  %0 = "tf.XlaCallModule"(%x, %y) {platforms = ["TPU", "CPU"], module = "!t = tensor<?x3xf32> func.func @main(%platform: tensor<i32>, %x: !t, %y: !t) -> !t { %0 = \22stablehlo.case\22(%platform) ({ stablehlo.return %x : !t }, { %1 = stablehlo.subtract %x, %y : !t stablehlo.return %1 : !t }) : (tensor<i32>) -> !t return %0 : !t }"} : (tensor<2x3xf32>, tensor<2x3xf32>) -> tensor<2x3xf32>
  return %0 : tensor<2x3xf32>
}

// -----

// case: decomposition
// like: difference
tfr.func @tf__sub_(!tfr.tensor<T>, !tfr.tensor<T>) -> !tfr.tensor<T> attributes {T}
tfr.func @tf__take_away(%x: !tfr.tensor, %others: !tfr.tensor_list, %which: index {tfr.name = "which", tfr.default = 0 : index}) -> !tfr.tensor {
  %y = tfr.get_element %others[%which] : (!tfr.tensor_list, index) -> !tfr.tensor
  %0 = tfr.call @tf__sub(%x, %y) : (!tfr.tensor, !tfr.tensor) -> !tfr.tensor
  tfr.return %0 : !tfr.tensor
}
func.func @main(%x: tensor<2x3xf32>, %y: tensor<2x3xf32>) -> tensor<2x3xf32> {
  %0 = "tf.TakeAway"(%x, %x, %y) {which = 1 : index} : (tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>) -> tensor<2x3xf32>
  return %0 : tensor<2x3xf32>
}

// -----

// case: undefined_callee
// error: 3 tf__nothing
func.func @main() {
  %0 = tfr.call @tf__nothing() : () -> !tfr.tensor
  return
}
