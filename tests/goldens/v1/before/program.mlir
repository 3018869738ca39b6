// Three functions before a pass. after.mlir has what it made of them, with one fault.

func.func @double(%x: tensor<4xf32>) -> tensor<4xf32> {
  %0 = stablehlo.add %x, %x : tensor<4xf32>
  return %0 : tensor<4xf32>
}

func.func @sum(%a: tensor<8xf32>, %b: tensor<8xf32>, %c: tensor<8xf32>) -> tensor<8xf32> {
  %0 = stablehlo.multiply %a, %c : tensor<8xf32>
  %1 = stablehlo.multiply %b, %c : tensor<8xf32>
  %2 = stablehlo.add %0, %1 : tensor<8xf32>
  return %2 : tensor<8xf32>
}

func.func @clamp(%a: tensor<4xf32>, %b: tensor<4xf32>) -> tensor<4xf32> {
  %zero = stablehlo.constant dense<0.0> : tensor<4xf32>
  %product = stablehlo.multiply %a, %b : tensor<4xf32>
  %positive = stablehlo.maximum %product, %zero : tensor<4xf32>
  %result = stablehlo.add %positive, %a : tensor<4xf32>
  return %result : tensor<4xf32>
}
