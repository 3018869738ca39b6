// case: list_items
// peer: tensorflow
func.func @main(%x: tensor<3x2xf32>, %row: tensor<2xf32>) -> (tensor<2xf32>, tensor<?x2xf32>, tensor<3x2xf32>, tensor<2xf32>, tensor<i32>, tensor<1xi32>) {
  %shape = "tf.Const"() {value = dense<[2]> : tensor<1xi32>} : () -> tensor<1xi32>
  %one = "tf.Const"() {value = dense<1> : tensor<i32>} : () -> tensor<i32>
  %five = "tf.Const"() {value = dense<5> : tensor<i32>} : () -> tensor<i32>
  %picks = "tf.Const"() {value = dense<[4, 1, 0]> : tensor<3xi32>} : () -> tensor<3xi32>
  %a = "tf.TensorListFromTensor"(%x, %shape) : (tensor<3x2xf32>, tensor<1xi32>) -> (tensor<!tf_type.variant<tensor<2xf32>>>)
  %b = "tf.TensorListSetItem"(%a, %one, %row) : (tensor<!tf_type.variant<tensor<2xf32>>>, tensor<i32>, tensor<2xf32>) -> (tensor<!tf_type.variant<tensor<2xf32>>>)
  %c = "tf.TensorListResize"(%b, %five) : (tensor<!tf_type.variant<tensor<2xf32>>>, tensor<i32>) -> (tensor<!tf_type.variant<tensor<2xf32>>>)
  %d = "tf.TensorListPushBack"(%c, %row) : (tensor<!tf_type.variant<tensor<2xf32>>>, tensor<2xf32>) -> (tensor<!tf_type.variant<tensor<2xf32>>>)
  %0 = "tf.TensorListGetItem"(%a, %one, %shape) : (tensor<!tf_type.variant<tensor<2xf32>>>, tensor<i32>, tensor<1xi32>) -> tensor<2xf32>
  %1 = "tf.TensorListStack"(%d, %shape) : (tensor<!tf_type.variant<tensor<2xf32>>>, tensor<1xi32>) -> tensor<?x2xf32>
  %2 = "tf.TensorListGather"(%d, %picks, %shape) : (tensor<!tf_type.variant<tensor<2xf32>>>, tensor<3xi32>, tensor<1xi32>) -> tensor<3x2xf32>
  %3:2 = "tf.TensorListPopBack"(%c, %shape) : (tensor<!tf_type.variant<tensor<2xf32>>>, tensor<1xi32>) -> (tensor<!tf_type.variant<tensor<2xf32>>>, tensor<2xf32>)
  %4 = "tf.TensorListLength"(%d) : (tensor<!tf_type.variant<tensor<2xf32>>>) -> tensor<i32>
  %5 = "tf.TensorListElementShape"(%d) : (tensor<!tf_type.variant<tensor<2xf32>>>) -> tensor<1xi32>
  return %0, %1, %2, %3#1, %4, %5 : tensor<2xf32>, tensor<?x2xf32>, tensor<3x2xf32>, tensor<2xf32>, tensor<i32>, tensor<1xi32>
}

// -----

// case: list_scatter_and_split
// peer: tensorflow
func.func @main(%x: tensor<3x2xf32>) -> (tensor<6x2xf32>, tensor<?x2xf32>, tensor<?xi64>) {
  %shape = "tf.Const"() {value = dense<[2]> : tensor<1xi32>} : () -> tensor<1xi32>
  %open = "tf.Const"() {value = dense<[-1, 2]> : tensor<2xi32>} : () -> tensor<2xi32>
  %six = "tf.Const"() {value = dense<6> : tensor<i32>} : () -> tensor<i32>
  %picks = "tf.Const"() {value = dense<[4, 1, 0]> : tensor<3xi32>} : () -> tensor<3xi32>
  %lengths = "tf.Const"() {value = dense<[1, 0, 2]> : tensor<3xi64>} : () -> tensor<3xi64>
  %a = "tf.TensorListScatterV2"(%x, %picks, %shape, %six) : (tensor<3x2xf32>, tensor<3xi32>, tensor<1xi32>, tensor<i32>) -> (tensor<!tf_type.variant<tensor<2xf32>>>)
  %b = "tf.TensorListSplit"(%x, %open, %lengths) : (tensor<3x2xf32>, tensor<2xi32>, tensor<3xi64>) -> (tensor<!tf_type.variant<tensor<?x2xf32>>>)
  %0 = "tf.TensorListStack"(%a, %shape) : (tensor<!tf_type.variant<tensor<2xf32>>>, tensor<1xi32>) -> tensor<6x2xf32>
  %1:2 = "tf.TensorListConcatV2"(%b, %open, %lengths) : (tensor<!tf_type.variant<tensor<?x2xf32>>>, tensor<2xi32>, tensor<3xi64>) -> (tensor<?x2xf32>, tensor<?xi64>)
  return %0, %1#0, %1#1 : tensor<6x2xf32>, tensor<?x2xf32>, tensor<?xi64>
}

// -----

// case: full_list
// error: 2 the list is full
func.func @main(%row: tensor<2xf32>) -> tensor<i32> {
  %shape = "tf.Const"() {value = dense<[2]> : tensor<1xi32>} : () -> tensor<1xi32>
  %none = "tf.Const"() {value = dense<0> : tensor<i32>} : () -> tensor<i32>
  %a = "tf.EmptyTensorList"(%shape, %none) : (tensor<1xi32>, tensor<i32>) -> (tensor<!tf_type.variant<tensor<2xf32>>>)
  %b = "tf.TensorListPushBack"(%a, %row) : (tensor<!tf_type.variant<tensor<2xf32>>>, tensor<2xf32>) -> (tensor<!tf_type.variant<tensor<2xf32>>>)
  %0 = "tf.TensorListLength"(%b) : (tensor<!tf_type.variant<tensor<2xf32>>>) -> tensor<i32>
  return %0 : tensor<i32>
}

// -----

// case: variable
// peer: tensorflow
func.func @main(%x: tensor<3x2xf32>, %y: tensor<3x2xf32>) -> (tensor<3x2xf32>, tensor<2x2xf32>, tensor<2xi32>, tensor<i1>) {
  %picks = "tf.Const"() {value = dense<[2, 0]> : tensor<2xi32>} : () -> tensor<2xi32>
  %v = "tf.VarHandleOp"() {container = "", shared_name = "v"} : () -> (tensor<!tf_type.resource<tensor<3x2xf32>>>)
  "tf.AssignVariableOp"(%v, %x) : (tensor<!tf_type.resource<tensor<3x2xf32>>>, tensor<3x2xf32>) -> ()
  %0 = "tf.ReadVariableOp"(%v) : (tensor<!tf_type.resource<tensor<3x2xf32>>>) -> tensor<3x2xf32>
  "tf.AssignSubVariableOp"(%v, %y) : (tensor<!tf_type.resource<tensor<3x2xf32>>>, tensor<3x2xf32>) -> ()
  %1 = "tf.ResourceGather"(%v, %picks) : (tensor<!tf_type.resource<tensor<3x2xf32>>>, tensor<2xi32>) -> tensor<2x2xf32>
  %2 = "tf.VariableShape"(%v) : (tensor<!tf_type.resource<tensor<3x2xf32>>>) -> tensor<2xi32>
  %3 = "tf.VarIsInitializedOp"(%v) : (tensor<!tf_type.resource<tensor<3x2xf32>>>) -> tensor<i1>
  return %0, %1, %2, %3 : tensor<3x2xf32>, tensor<2x2xf32>, tensor<2xi32>, tensor<i1>
}

// -----

// case: unassigned_variable
// error: 2 read before
func.func @main() -> tensor<3x2xf32> {
  %v = "tf.VarHandleOp"() {container = "", shared_name = "v"} : () -> (tensor<!tf_type.resource<tensor<3x2xf32>>>)
  %0 = "tf.ReadVariableOp"(%v) : (tensor<!tf_type.resource<tensor<3x2xf32>>>) -> tensor<3x2xf32>
  return %0 : tensor<3x2xf32>
}

// -----

// case: table
// peer: tensorflow
func.func @main(%values: tensor<2xi64>, %default: tensor<i64>) -> (tensor<3xi64>, tensor<i64>) {
  %keys = "tf.Const"() {value = dense<["a", "b"]> : tensor<2x!tf_type.string>} : () -> tensor<2x!tf_type.string>
  %asked = "tf.Const"() {value = dense<["b", "c", "a"]> : tensor<3x!tf_type.string>} : () -> tensor<3x!tf_type.string>
  %t = "tf.HashTableV2"() {container = "", shared_name = "t", key_dtype = !tf_type.string, value_dtype = i64} : () -> (tensor<!tf_type.resource>)
  "tf.LookupTableImportV2"(%t, %keys, %values) : (tensor<!tf_type.resource>, tensor<2x!tf_type.string>, tensor<2xi64>) -> ()
  %0 = "tf.LookupTableFindV2"(%t, %asked, %default) : (tensor<!tf_type.resource>, tensor<3x!tf_type.string>, tensor<i64>) -> tensor<3xi64>
  %1 = "tf.LookupTableSizeV2"(%t) : (tensor<!tf_type.resource>) -> tensor<i64>
  return %0, %1 : tensor<3xi64>, tensor<i64>
}

// -----

// case: map
// peer: tensorflow
func.func @main(%x: tensor<3x2xf32>) -> (tensor<3x2xf32>, tensor<i1>, tensor<i32>) {
  %one = "tf.Const"() {value = dense<1> : tensor<i32>} : () -> tensor<i32>
  %a = "tf.EmptyTensorMap"() : () -> (tensor<!tf_type.variant>)
  %b = "tf.TensorMapInsert"(%a, %one, %x) : (tensor<!tf_type.variant>, tensor<i32>, tensor<3x2xf32>) -> (tensor<!tf_type.variant>)
  %0 = "tf.TensorMapLookup"(%b, %one) : (tensor<!tf_type.variant>, tensor<i32>) -> tensor<3x2xf32>
  %1 = "tf.TensorMapHasKey"(%a, %one) : (tensor<!tf_type.variant>, tensor<i32>) -> tensor<i1>
  %2 = "tf.TensorMapSize"(%b) : (tensor<!tf_type.variant>) -> tensor<i32>
  return %0, %1, %2 : tensor<3x2xf32>, tensor<i1>, tensor<i32>
}

// -----

// case: strings
// peer: tensorflow
func.func @main() -> (tensor<!tf_type.string>, tensor<2x1x!tf_type.string>, tensor<2x2x!tf_type.string>, tensor<2x2xi32>) {
  %words = "tf.Const"() {value = dense<[["a", "bc"], ["", "d"]]> : tensor<2x2x!tf_type.string>} : () -> tensor<2x2x!tf_type.string>
  %end = "tf.Const"() {value = dense<"!"> : tensor<!tf_type.string>} : () -> tensor<!tf_type.string>
  %axes = "tf.Const"() {value = dense<[0, 1]> : tensor<2xi32>} : () -> tensor<2xi32>
  %last = "tf.Const"() {value = dense<-1> : tensor<i32>} : () -> tensor<i32>
  %0 = "tf.ReduceJoin"(%words, %axes) {separator = "-"} : (tensor<2x2x!tf_type.string>, tensor<2xi32>) -> tensor<!tf_type.string>
  %1 = "tf.ReduceJoin"(%words, %last) {keep_dims = true} : (tensor<2x2x!tf_type.string>, tensor<i32>) -> tensor<2x1x!tf_type.string>
  %2 = "tf.StringJoin"(%words, %end) : (tensor<2x2x!tf_type.string>, tensor<!tf_type.string>) -> tensor<2x2x!tf_type.string>
  %3 = "tf.StringLength"(%words) : (tensor<2x2x!tf_type.string>) -> tensor<2x2xi32>
  return %0, %1, %2, %3 : tensor<!tf_type.string>, tensor<2x1x!tf_type.string>, tensor<2x2x!tf_type.string>, tensor<2x2xi32>
}

// -----

// case: assertion
// error: 1 assertion failed: [1]
func.func @main() -> tensor<i32> {
  %no = "tf.Const"() {value = dense<false> : tensor<i1>} : () -> tensor<i1>
  %one = "tf.Const"() {value = dense<1> : tensor<i32>} : () -> tensor<i32>
  "tf.Assert"(%no, %one) : (tensor<i1>, tensor<i32>) -> ()
  %0 = "tf.Identity"(%one) : (tensor<i32>) -> tensor<i32>
  return %0 : tensor<i32>
}

// -----

// case: check_numerics
// error: 1 logits: element [1] is inf
func.func @main() -> tensor<2xf32> {
  %x = "tf.Const"() {value = dense<[1.0, 0x7F800000]> : tensor<2xf32>} : () -> tensor<2xf32>
  %0 = "tf.CheckNumerics"(%x) {message = "logits"} : (tensor<2xf32>) -> tensor<2xf32>
  return %0 : tensor<2xf32>
}
