// case: by_rows
// peer: reference
// input: dense<[false, true]> : tensor<2xi1>
func.func @main(%a: tensor<2xi1>, %b: tensor<2x3xf32>, %c: tensor<2x3xf32>) -> (tensor<2x3xf32>) {
  %0 = "tfl.select"(%a, %b, %c) : (tensor<2xi1>, tensor<2x3xf32>, tensor<2x3xf32>) -> tensor<2x3xf32>
  return %0 : tensor<2x3xf32>
}

// -----

// case: broadcasting
// peer: reference
// input: dense<[true, false, true]> : tensor<3xi1>
func.func @main(%a: tensor<3xi1>, %b: tensor<2x1x!quant.uniform<i8:f32, 0.5:1>>, %c: tensor<!quant.uniform<i8:f32, 0.5:1>>) -> (tensor<2x3x!quant.uniform<i8:f32, 0.5:1>>) {
  %0 = "tfl.select_v2"(%a, %b, %c) : (tensor<3xi1>, tensor<2x1x!quant.uniform<i8:f32, 0.5:1>>, tensor<!quant.uniform<i8:f32, 0.5:1>>) -> tensor<2x3x!quant.uniform<i8:f32, 0.5:1>>
  return %0 : tensor<2x3x!quant.uniform<i8:f32, 0.5:1>>
}

// -----

// case: condition_of_another_size
// error: 2 expected a condition with the shape
func.func @main(%a: tensor<3xi1>, %b: tensor<2x3xf32>) -> (tensor<2x3xf32>) {
  %0 = "tfl.select"(%a, %b, %b) : (tensor<3xi1>, tensor<2x3xf32>, tensor<2x3xf32>) -> tensor<2x3xf32>
  return %0 : tensor<2x3xf32>
}
