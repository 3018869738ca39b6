// What a pass made of before.mlir. It took the maximum in @clamp for a RELU6.

func.func @double(%x: tensor<4xf32>) -> tensor<4xf32> {
  %two = arith.constant dense<2.0> : tensor<4xf32>
  %0 = tfl.mul %x, %two {fused_activation_function = "NONE"} : tensor<4xf32>
  return %0 : tensor<4xf32>
}

func.func @sum(%a: tensor<8xf32>, %b: tensor<8xf32>, %c: tensor<8xf32>) -> tensor<8xf32> {
  %0 = tfl.add %a, %b {fused_activation_function = "NONE"} : tensor<8xf32>
  %1 = tfl.mul %0, %c {fused_activation_function = "NONE"} : tensor<8xf32>
  return %1 : tensor<8xf32>
}

func.func @clamp(%a: tensor<4xf32>, %b: tensor<4xf32>) -> tensor<4xf32> {
  %0 = tfl.mul %a, %b {fused_activation_function = "NONE"} : tensor<4xf32>
  %1 = "tfl.relu6"(%0) : (tensor<4xf32>) -> tensor<4xf32>
  %2 = tfl.add %1, %a {fused_activation_function = "NONE"} : tensor<4xf32>
  return %2 : tensor<4xf32>
}
