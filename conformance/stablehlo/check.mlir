// case: all_hold
// check: 0
func.func @main() {
  %a = stablehlo.constant dense<[1.0, -0.0]> : tensor<2xf32>
  %b = stablehlo.constant dense<[1.00000024, 0.0]> : tensor<2xf32>
  check.expect_eq_const %a, dense<[1.0, 0.0]> : tensor<2xf32>
  check.expect_almost_eq %a, %b : tensor<2xf32>
  check.expect_almost_eq_const %a, dense<[1.05, 0.0]> : tensor<2xf32>, tolerance = 0.1
  check.expect_close %a, %b, max_ulp_difference = 2 : tensor<2xf32>, tensor<2xf32>
  stablehlo.custom_call @check.expect_close(%a, %b) : (tensor<2xf32>, tensor<2xf32>) -> ()
  stablehlo.custom_call @check.expect_almost_eq(%a, %b) : (tensor<2xf32>, tensor<2xf32>) -> ()
  %0 = stablehlo.custom_call @check.eq(%a, %b) : (tensor<2xf32>, tensor<2xf32>) -> tensor<i1>
  %n = stablehlo.constant dense<0x7FC00000> : tensor<2xf32>
  check.expect_almost_eq %n, %n : tensor<2xf32>
  return
}

// -----

// case: not_equal
// check: 1
func.func @main() {
  %a = stablehlo.constant dense<[1.0, -0.0]> : tensor<2xf32>
  %b = stablehlo.constant dense<[1.00000024, 0.0]> : tensor<2xf32>
  stablehlo.custom_call @check.expect_eq(%a, %b) : (tensor<2xf32>, tensor<2xf32>) -> ()
  return
}

// -----

// case: nan_equals_nothing
// check: 1
func.func @main() {
  %a = stablehlo.constant dense<[1.0, -0.0]> : tensor<2xf32>
  %b = stablehlo.constant dense<[1.00000024, 0.0]> : tensor<2xf32>
  %n = stablehlo.constant dense<0x7FC00000> : tensor<2xf32>
  check.expect_eq %n, %n : tensor<2xf32>
  return
}

// -----

// case: past_the_tolerance
// check: 1
func.func @main() {
  %a = stablehlo.constant dense<[1.0, -0.0]> : tensor<2xf32>
  %b = stablehlo.constant dense<[1.00000024, 0.0]> : tensor<2xf32>
  check.expect_almost_eq_const %a, dense<[1.001, 0.0]> : tensor<2xf32>
  return
}

// -----

// case: too_many_steps
// check: 1
func.func @main() {
  %a = stablehlo.constant dense<[1.0, -0.0]> : tensor<2xf32>
  %b = stablehlo.constant dense<[1.00000024, 0.0]> : tensor<2xf32>
  check.expect_close %a, %b, max_ulp_difference = 1 : tensor<2xf32>, tensor<2xf32>
  return
}

// -----

// case: too_few_steps
// check: 1
func.func @main() {
  %a = stablehlo.constant dense<[1.0, -0.0]> : tensor<2xf32>
  %b = stablehlo.constant dense<[1.00000024, 0.0]> : tensor<2xf32>
  check.expect_close %a, %b, max_ulp_difference = 2, min_ulp_difference = 1 : tensor<2xf32>, tensor<2xf32>
  return
}

// -----

// case: names_the_first_difference
// error: 1 element [1, 0] is 3, expected 5 (2 of 4 differ)
func.func @main() {
  %a = stablehlo.constant dense<[[1, 2], [3, 4]]> : tensor<2x2xi32>
  check.expect_eq_const %a, dense<[[1, 2], [5, 6]]> : tensor<2x2xi32>
  return
}
