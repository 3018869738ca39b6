// case: fft_of_any_length
// peer: xla
// tolerance: 4e-15
func.func @main(%a: tensor<2x12xcomplex<f64>>, %b: tensor<67xcomplex<f64>>, %c: tensor<3x5x4xcomplex<f64>>) -> (tensor<2x12xcomplex<f64>>, tensor<67xcomplex<f64>>, tensor<3x5x4xcomplex<f64>>) {
  %0 = stablehlo.fft %a, type = FFT, length = [12] : (tensor<2x12xcomplex<f64>>) -> tensor<2x12xcomplex<f64>>
  %1 = stablehlo.fft %b, type = IFFT, length = [67] : (tensor<67xcomplex<f64>>) -> tensor<67xcomplex<f64>>
  %2 = stablehlo.fft %c, type = FFT, length = [3, 5, 4] : (tensor<3x5x4xcomplex<f64>>) -> tensor<3x5x4xcomplex<f64>>
  return %0, %1, %2 : tensor<2x12xcomplex<f64>>, tensor<67xcomplex<f64>>, tensor<3x5x4xcomplex<f64>>
}

// -----

// case: real_fft
// peer: xla
// tolerance: 1e-6
func.func @main(%a: tensor<2x3x7xf32>, %b: tensor<3x4xcomplex<f32>>) -> (tensor<2x3x4xcomplex<f32>>, tensor<3x7xf32>, tensor<3x6xf32>) {
  %0 = stablehlo.fft %a, type = RFFT, length = [3, 7] : (tensor<2x3x7xf32>) -> tensor<2x3x4xcomplex<f32>>
  %1 = stablehlo.fft %b, type = IRFFT, length = [3, 7] : (tensor<3x4xcomplex<f32>>) -> tensor<3x7xf32>
  %2 = stablehlo.fft %b, type = IRFFT, length = [6] : (tensor<3x4xcomplex<f32>>) -> tensor<3x6xf32>
  return %0, %1, %2 : tensor<2x3x4xcomplex<f32>>, tensor<3x7xf32>, tensor<3x6xf32>
}

// -----

// case: fft_length_mismatch
// error: 2 fft_length
func.func @main(%a: tensor<8xf32>) -> tensor<4xcomplex<f32>> {
  %0 = stablehlo.fft %a, type = RFFT, length = [6] : (tensor<8xf32>) -> tensor<4xcomplex<f32>>
  return %0 : tensor<4xcomplex<f32>>
}

// -----

// case: cholesky
// peer: xla
// tolerance: 1e-6
func.func @main() -> (tensor<2x2x2xf32>, tensor<2x2x2xf32>, tensor<2x2xcomplex<f32>>) {
  %a = stablehlo.constant dense<[[[4.0, 9.0], [1.0, 3.0]], [[1.0, 0.5], [2.0, 1.0]]]> : tensor<2x2x2xf32>
  %b = stablehlo.constant dense<[[(5.0, 0.0), (1.0, 2.0)], [(1.0, -2.0), (6.0, 0.0)]]> : tensor<2x2xcomplex<f32>>
  %0 = stablehlo.cholesky %a, lower = true : (tensor<2x2x2xf32>) -> tensor<2x2x2xf32>
  %1 = stablehlo.cholesky %a, lower = false : (tensor<2x2x2xf32>) -> tensor<2x2x2xf32>
  %2 = stablehlo.cholesky %b, lower = false : (tensor<2x2xcomplex<f32>>) -> tensor<2x2xcomplex<f32>>
  return %0, %1, %2 : tensor<2x2x2xf32>, tensor<2x2x2xf32>, tensor<2x2xcomplex<f32>>
}

// -----

// case: triangular_solve_in_the_order_of_the_reference
// peer: stablehlo
func.func @main(%a: tensor<4x4xf64>, %b: tensor<4x4xf64>) -> (tensor<4x4xf64>, tensor<4x4xf64>, tensor<4x4xf64>, tensor<4x4xf64>) {
  %0 = "stablehlo.triangular_solve"(%a, %b) {left_side = true, lower = true, unit_diagonal = false, transpose_a = #stablehlo<transpose NO_TRANSPOSE>} : (tensor<4x4xf64>, tensor<4x4xf64>) -> tensor<4x4xf64>
  %1 = "stablehlo.triangular_solve"(%a, %b) {left_side = true, lower = true, unit_diagonal = true, transpose_a = #stablehlo<transpose TRANSPOSE>} : (tensor<4x4xf64>, tensor<4x4xf64>) -> tensor<4x4xf64>
  %2 = "stablehlo.triangular_solve"(%a, %b) {left_side = false, lower = true, unit_diagonal = false, transpose_a = #stablehlo<transpose NO_TRANSPOSE>} : (tensor<4x4xf64>, tensor<4x4xf64>) -> tensor<4x4xf64>
  %3 = "stablehlo.triangular_solve"(%a, %b) {left_side = false, lower = false, unit_diagonal = false, transpose_a = #stablehlo<transpose TRANSPOSE>} : (tensor<4x4xf64>, tensor<4x4xf64>) -> tensor<4x4xf64>
  return %0, %1, %2, %3 : tensor<4x4xf64>, tensor<4x4xf64>, tensor<4x4xf64>, tensor<4x4xf64>
}

// -----

// case: triangular_solve_in_batches
// peer: xla
// tolerance: 1e-13
func.func @main(%a: tensor<2x3x3xcomplex<f64>>, %b: tensor<2x3x2xcomplex<f64>>, %c: tensor<2x4x3xcomplex<f64>>) -> (tensor<2x3x2xcomplex<f64>>, tensor<2x4x3xcomplex<f64>>) {
  %0 = "stablehlo.triangular_solve"(%a, %b) {left_side = true, lower = false, unit_diagonal = false, transpose_a = #stablehlo<transpose ADJOINT>} : (tensor<2x3x3xcomplex<f64>>, tensor<2x3x2xcomplex<f64>>) -> tensor<2x3x2xcomplex<f64>>
  %1 = "stablehlo.triangular_solve"(%a, %c) {left_side = false, lower = true, unit_diagonal = false, transpose_a = #stablehlo<transpose ADJOINT>} : (tensor<2x3x3xcomplex<f64>>, tensor<2x4x3xcomplex<f64>>) -> tensor<2x4x3xcomplex<f64>>
  return %0, %1 : tensor<2x3x2xcomplex<f64>>, tensor<2x4x3xcomplex<f64>>
}

// -----

// case: batch_norms
// peer: xla
// tolerance: 2e-6
func.func @main(%x: tensor<2x3x4xf32>, %scale: tensor<3xf32>, %offset: tensor<3xf32>, %mean: tensor<3xf32>, %dy: tensor<2x3x4xf32>) -> (tensor<2x3x4xf32>, tensor<2x3x4xf32>, tensor<3xf32>, tensor<3xf32>, tensor<2x3x4xf32>, tensor<3xf32>, tensor<3xf32>) {
  %variance = stablehlo.constant dense<[0.5, 1.25, 2.0]> : tensor<3xf32>
  %0 = "stablehlo.batch_norm_inference"(%x, %scale, %offset, %mean, %variance) {epsilon = 0.001 : f32, feature_index = 1 : i64} : (tensor<2x3x4xf32>, tensor<3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<3xf32>) -> tensor<2x3x4xf32>
  %1:3 = "stablehlo.batch_norm_training"(%x, %scale, %offset) {epsilon = 0.001 : f32, feature_index = 1 : i64} : (tensor<2x3x4xf32>, tensor<3xf32>, tensor<3xf32>) -> (tensor<2x3x4xf32>, tensor<3xf32>, tensor<3xf32>)
  %2:3 = "stablehlo.batch_norm_grad"(%x, %scale, %mean, %variance, %dy) {epsilon = 0.001 : f32, feature_index = 1 : i64} : (tensor<2x3x4xf32>, tensor<3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<2x3x4xf32>) -> (tensor<2x3x4xf32>, tensor<3xf32>, tensor<3xf32>)
  return %0, %1#0, %1#1, %1#2, %2#0, %2#1, %2#2 : tensor<2x3x4xf32>, tensor<2x3x4xf32>, tensor<3xf32>, tensor<3xf32>, tensor<2x3x4xf32>, tensor<3xf32>, tensor<3xf32>
}

// -----

// case: threefry
// peer: xla
func.func @main(%state: tensor<2xui64>) -> (tensor<2xui64>, tensor<3xui64>, tensor<2xui64>, tensor<3x4x2xui32>, tensor<2xui64>, tensor<3x5x5xui32>, tensor<2xui64>, tensor<ui32>, tensor<2xui64>, tensor<5xui8>, tensor<2xui64>, tensor<2x3xui16>) {
  %0:2 = stablehlo.rng_bit_generator %state, algorithm = THREE_FRY : (tensor<2xui64>) -> (tensor<2xui64>, tensor<3xui64>)
  %1:2 = stablehlo.rng_bit_generator %state, algorithm = THREE_FRY : (tensor<2xui64>) -> (tensor<2xui64>, tensor<3x4x2xui32>)
  %2:2 = stablehlo.rng_bit_generator %state, algorithm = THREE_FRY : (tensor<2xui64>) -> (tensor<2xui64>, tensor<3x5x5xui32>)
  %3:2 = stablehlo.rng_bit_generator %state, algorithm = THREE_FRY : (tensor<2xui64>) -> (tensor<2xui64>, tensor<ui32>)
  %4:2 = stablehlo.rng_bit_generator %state, algorithm = THREE_FRY : (tensor<2xui64>) -> (tensor<2xui64>, tensor<5xui8>)
  %5:2 = stablehlo.rng_bit_generator %state, algorithm = THREE_FRY : (tensor<2xui64>) -> (tensor<2xui64>, tensor<2x3xui16>)
  return %0#0, %0#1, %1#0, %1#1, %2#0, %2#1, %3#0, %3#1, %4#0, %4#1, %5#0, %5#1 : tensor<2xui64>, tensor<3xui64>, tensor<2xui64>, tensor<3x4x2xui32>, tensor<2xui64>, tensor<3x5x5xui32>, tensor<2xui64>, tensor<ui32>, tensor<2xui64>, tensor<5xui8>, tensor<2xui64>, tensor<2x3xui16>
}

// -----

// case: philox
// peer: xla
func.func @main(%short: tensor<2xui64>) -> (tensor<2xui64>, tensor<3x3xui32>, tensor<3xui64>, tensor<5xui64>, tensor<2xui64>, tensor<6xui8>, tensor<3xui64>, tensor<5xui16>) {
  %long = stablehlo.constant dense<[7, 18446744073709551615, 3]> : tensor<3xui64>
  %0:2 = stablehlo.rng_bit_generator %short, algorithm = PHILOX : (tensor<2xui64>) -> (tensor<2xui64>, tensor<3x3xui32>)
  %1:2 = stablehlo.rng_bit_generator %long, algorithm = PHILOX : (tensor<3xui64>) -> (tensor<3xui64>, tensor<5xui64>)
  %2:2 = stablehlo.rng_bit_generator %short, algorithm = DEFAULT : (tensor<2xui64>) -> (tensor<2xui64>, tensor<6xui8>)
  %3:2 = stablehlo.rng_bit_generator %long, algorithm = PHILOX : (tensor<3xui64>) -> (tensor<3xui64>, tensor<5xui16>)
  return %0#0, %0#1, %1#0, %1#1, %2#0, %2#1, %3#0, %3#1 : tensor<2xui64>, tensor<3x3xui32>, tensor<3xui64>, tensor<5xui64>, tensor<2xui64>, tensor<6xui8>, tensor<3xui64>, tensor<5xui16>
}

// -----

// case: rng_stays_in_its_interval
// check: 0
func.func @main() {
  %a = stablehlo.constant dense<3> : tensor<i32>
  %b = stablehlo.constant dense<4> : tensor<i32>
  %one = stablehlo.constant dense<1.0> : tensor<bf16>
  %next = stablehlo.constant dense<1.0078125> : tensor<bf16>
  %shape = stablehlo.constant dense<16> : tensor<1xi64>
  %0 = stablehlo.rng %a, %b, %shape, distribution = UNIFORM : (tensor<i32>, tensor<i32>, tensor<1xi64>) -> tensor<16xi32>
  %1 = stablehlo.rng %one, %next, %shape, distribution = UNIFORM : (tensor<bf16>, tensor<bf16>, tensor<1xi64>) -> tensor<16xbf16>
  check.expect_eq_const %0, dense<3> : tensor<16xi32>
  check.expect_eq_const %1, dense<1.0> : tensor<16xbf16>
  return
}
