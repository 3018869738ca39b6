module attributes {tf_saved_model.semantics} {
  "tf_saved_model.global_tensor"() {is_mutable, sym_name = "total", type = tensor<i32>, value = dense<100> : tensor<i32>} : () -> ()
  func.func @main(%x: tensor<i32>, %total: tensor<!tf_type.resource<tensor<i32>>> {tf_saved_model.bound_input = @total}) -> tensor<i32> {
    "tf.AssignAddVariableOp"(%total, %x) : (tensor<!tf_type.resource<tensor<i32>>>, tensor<i32>) -> ()
    %0 = "tf.ReadVariableOp"(%total) : (tensor<!tf_type.resource<tensor<i32>>>) -> tensor<i32>
    return %0 : tensor<i32>
  }
}
