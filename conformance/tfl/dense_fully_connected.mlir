// case: fully_connected_f32
// peer: reference
func.func @main(%x: tensor<2x3x4xf32>) -> tensor<2x3x5xf32> {
  %w = arith.constant dense<[[0.6, -0.34, 0.9, -0.08], [0.77, 0.9, 0.67, 0.36], [-0.92, 0.2, 0.99, -0.36], [0.67, -0.86, -0.59, -0.71], [-0.04, 0.21, -0.36, -0.02]]> : tensor<5x4xf32>
  %b = arith.constant dense<[0.4, -0.73, 0.47, -0.36, -0.96]> : tensor<5xf32>
  %y = "tfl.fully_connected"(%x, %w, %b) {fused_activation_function = "RELU", keep_num_dims = true, weights_format = "DEFAULT"} : (tensor<2x3x4xf32>, tensor<5x4xf32>, tensor<5xf32>) -> tensor<2x3x5xf32>
  func.return %y : tensor<2x3x5xf32>
}

// -----

// case: fully_connected_f32_variable_weights
// peer: reference
func.func @main(%x: tensor<7x33xf32>, %w: tensor<19x33xf32>) -> tensor<7x19xf32> {
  %b = arith.constant dense<[0.88, -0.44, 0.05, -0.28, -0.53, 0.97, 0.0, -0.59, 0.96, -0.81, -0.64, 0.59, 0.59, 0.14, -0.67, -0.66, -0.99, -0.98, -0.46]> : tensor<19xf32>
  %y = "tfl.fully_connected"(%x, %w, %b) {fused_activation_function = "NONE", keep_num_dims = false, weights_format = "DEFAULT"} : (tensor<7x33xf32>, tensor<19x33xf32>, tensor<19xf32>) -> tensor<7x19xf32>
  func.return %y : tensor<7x19xf32>
}

// -----

// Even NONE clamps an infinity, but not in XNNPACK.
// case: fully_connected_infinity
// peer: reference
// profiles: optimized xnnpack
// input: 1x2xf32=3e38,3e38
func.func @main(%x: tensor<1x2xf32>) -> tensor<1x2xf32> {
  %w = arith.constant dense<[[1.0, 1.0], [-1.0, -1.0]]> : tensor<2x2xf32>
  %none = "tfl.no_value"() {value} : () -> none
  %y = "tfl.fully_connected"(%x, %w, %none) {fused_activation_function = "NONE", keep_num_dims = false, weights_format = "DEFAULT"} : (tensor<1x2xf32>, tensor<2x2xf32>, none) -> tensor<1x2xf32>
  func.return %y : tensor<1x2xf32>
}

// -----

// The factor is 1/8, so the three sets of kernels meet ties.
// case: fully_connected_int8
// peer: reference
// profiles: optimized xnnpack
!x = !quant.uniform<i8:f32, 0.5:-3>
!w = !quant.uniform<i8:f32, 0.25>
!b = !quant.uniform<i32:f32, 0.125>
!y = !quant.uniform<i8:f32, 1.0:5>
func.func @main(%x: tensor<12x4x!x>) -> tensor<12x5x!y> {
  %w = "tfl.pseudo_qconst"() {qtype = tensor<5x4x!w>, value = dense<[[-1, -1, -1, 0], [0, -1, 2, -1], [-1, -1, 1, 0], [-2, 0, 1, -1], [-1, 0, -2, 0]]> : tensor<5x4xi8>} : () -> tensor<5x4x!w>
  %b = "tfl.pseudo_qconst"() {qtype = tensor<5x!b>, value = dense<[-12, 27, 25, -50, 26]> : tensor<5xi32>} : () -> tensor<5x!b>
  %y = "tfl.fully_connected"(%x, %w, %b) {fused_activation_function = "NONE", keep_num_dims = false, weights_format = "DEFAULT"} : (tensor<12x4x!x>, tensor<5x4x!w>, tensor<5x!b>) -> tensor<12x5x!y>
  func.return %y : tensor<12x5x!y>
}

// -----

// case: fully_connected_int8_per_channel
// peer: reference
// profiles: optimized xnnpack
!x = !quant.uniform<i8:f32, 0.5:-3>
!w = !quant.uniform<i8:f32:0, {0.25, 0.125, 0.1875, 0.25, 0.125}>
!b = !quant.uniform<i32:f32:0, {0.125, 0.0625, 0.09375, 0.125, 0.0625}>
!y = !quant.uniform<i8:f32, 1.0:5>
func.func @main(%x: tensor<12x4x!x>) -> tensor<12x5x!y> {
  %w = "tfl.pseudo_qconst"() {qtype = tensor<5x4x!w>, value = dense<[[0, -2, 0, 0], [0, 1, 0, -1], [1, 1, -1, -2], [0, -2, 0, 1], [-2, 2, 1, 0]]> : tensor<5x4xi8>} : () -> tensor<5x4x!w>
  %b = "tfl.pseudo_qconst"() {qtype = tensor<5x!b>, value = dense<[-2, 24, -49, 7, -45]> : tensor<5xi32>} : () -> tensor<5x!b>
  %y = "tfl.fully_connected"(%x, %w, %b) {fused_activation_function = "RELU", keep_num_dims = false, weights_format = "DEFAULT"} : (tensor<12x4x!x>, tensor<5x4x!w>, tensor<5x!b>) -> tensor<12x5x!y>
  func.return %y : tensor<12x5x!y>
}

// -----

// XNNPACK leaves this one to the optimized kernels.
// case: fully_connected_int8_weight_zero_point
// peer: reference
// profiles: optimized xnnpack
!x = !quant.uniform<i8:f32, 0.5:-3>
!w = !quant.uniform<i8:f32, 0.25:1>
!b = !quant.uniform<i32:f32, 0.125>
!y = !quant.uniform<i8:f32, 1.0:5>
func.func @main(%x: tensor<12x4x!x>) -> tensor<12x5x!y> {
  %w = "tfl.pseudo_qconst"() {qtype = tensor<5x4x!w>, value = dense<[[-1, 2, -1, -2], [-1, 1, 0, 2], [0, 2, 0, 1], [-2, 2, 0, 0], [-2, 1, -2, -1]]> : tensor<5x4xi8>} : () -> tensor<5x4x!w>
  %b = "tfl.pseudo_qconst"() {qtype = tensor<5x!b>, value = dense<[-7, 15, 28, -4, -32]> : tensor<5xi32>} : () -> tensor<5x!b>
  %y = "tfl.fully_connected"(%x, %w, %b) {fused_activation_function = "NONE", keep_num_dims = false, weights_format = "DEFAULT"} : (tensor<12x4x!x>, tensor<5x4x!w>, tensor<5x!b>) -> tensor<12x5x!y>
  func.return %y : tensor<12x5x!y>
}

// -----

// case: fully_connected_int8_variable_weights
// peer: reference
// profiles: optimized xnnpack
!x = !quant.uniform<i8:f32, 0.5:-3>
!w = !quant.uniform<i8:f32, 0.25>
!b = !quant.uniform<i32:f32, 0.125>
!y = !quant.uniform<i8:f32, 128.0:5>
func.func @main(%x: tensor<5x37x!x>, %w: tensor<70x37x!w>) -> tensor<5x70x!y> {
  %b = "tfl.pseudo_qconst"() {qtype = tensor<70x!b>, value = dense<[-7, -15, 39, 19, -39, -11, 37, -10, -11, -28, -40, 30, -31, 42, 38, -11, 11, -30, 42, -44, -40, 26, 18, 1, -46, -20, 44, 26, -6, -18, 8, 33, 3, -32, -43, 31, -46, 13, -8, -24, -34, 43, 22, -34, 30, 50, 2, -37, -29, 5, -3, -31, -43, 3, -13, -32, 8, 29, -29, 16, 8, 12, 38, 43, -10, 11, -15, -13, 10, 1]> : tensor<70xi32>} : () -> tensor<70x!b>
  %y = "tfl.fully_connected"(%x, %w, %b) {fused_activation_function = "NONE", keep_num_dims = false, weights_format = "DEFAULT"} : (tensor<5x37x!x>, tensor<70x37x!w>, tensor<70x!b>) -> tensor<5x70x!y>
  func.return %y : tensor<5x70x!y>
}

// -----

// case: fully_connected_int4
// peer: reference
// profiles: optimized xnnpack
!x = !quant.uniform<i8:f32, 0.5:-3>
!w = !quant.uniform<i4:f32:0, {0.25, 0.125, 0.1875, 0.25, 0.125}>
!b = !quant.uniform<i32:f32:0, {0.125, 0.0625, 0.09375, 0.125, 0.0625}>
!y = !quant.uniform<i8:f32, 1.0:5>
func.func @main(%x: tensor<12x4x!x>) -> tensor<12x5x!y> {
  %w = "tfl.pseudo_qconst"() {qtype = tensor<5x4x!w>, value = dense<[[-1, -2, 1, 2], [-1, 1, 0, -1], [-2, 1, 0, 2], [2, 2, 0, -2], [0, 2, -2, 0]]> : tensor<5x4xi4>} : () -> tensor<5x4x!w>
  %b = "tfl.pseudo_qconst"() {qtype = tensor<5x!b>, value = dense<[-4, 21, 40, 35, -15]> : tensor<5xi32>} : () -> tensor<5x!b>
  %y = "tfl.fully_connected"(%x, %w, %b) {fused_activation_function = "NONE", keep_num_dims = false, weights_format = "DEFAULT"} : (tensor<12x4x!x>, tensor<5x4x!w>, tensor<5x!b>) -> tensor<12x5x!y>
  func.return %y : tensor<12x5x!y>
}

// -----

// case: fully_connected_int2
// peer: reference
// profiles: optimized xnnpack
!x = !quant.uniform<i8:f32, 0.5:-3>
!w = !quant.uniform<i2:f32, 0.25>
!b = !quant.uniform<i32:f32, 0.125>
!y = !quant.uniform<i8:f32, 1.0:5>
func.func @main(%x: tensor<12x4x!x>) -> tensor<12x5x!y> {
  %w = "tfl.pseudo_qconst"() {qtype = tensor<5x4x!w>, value = dense<[[1, 0, 0, 0], [-1, -2, 1, 0], [0, 0, 1, 0], [0, 0, 0, 0], [1, 0, -1, 1]]> : tensor<5x4xi2>} : () -> tensor<5x4x!w>
  %b = "tfl.pseudo_qconst"() {qtype = tensor<5x!b>, value = dense<[-4, -8, 16, -32, 17]> : tensor<5xi32>} : () -> tensor<5x!b>
  %y = "tfl.fully_connected"(%x, %w, %b) {fused_activation_function = "NONE", keep_num_dims = false, weights_format = "DEFAULT"} : (tensor<12x4x!x>, tensor<5x4x!w>, tensor<5x!b>) -> tensor<12x5x!y>
  func.return %y : tensor<12x5x!y>
}

// -----

// case: fully_connected_int2_per_channel
// peer: reference
// profiles: optimized xnnpack
!x = !quant.uniform<i8:f32, 0.5:-3>
!w = !quant.uniform<i2:f32:0, {0.25, 0.125, 0.1875, 0.25, 0.125}>
!b = !quant.uniform<i32:f32:0, {0.125, 0.0625, 0.09375, 0.125, 0.0625}>
!y = !quant.uniform<i8:f32, 1.0:5>
func.func @main(%x: tensor<12x8x!x>) -> tensor<12x5x!y> {
  %w = "tfl.pseudo_qconst"() {qtype = tensor<5x8x!w>, value = dense<[[-1, -1, 0, 1, 0, -2, 1, -1], [1, 0, 0, -2, -1, -1, 1, -1], [-1, -1, -2, 1, -1, -1, -2, -1], [-2, 0, -1, 1, -1, -2, 1, 1], [0, 1, -2, -1, -1, 0, -2, 0]]> : tensor<5x8xi2>} : () -> tensor<5x8x!w>
  %b = "tfl.pseudo_qconst"() {qtype = tensor<5x!b>, value = dense<[1, -15, 2, -36, 38]> : tensor<5xi32>} : () -> tensor<5x!b>
  %y = "tfl.fully_connected"(%x, %w, %b) {fused_activation_function = "NONE", keep_num_dims = false, weights_format = "DEFAULT"} : (tensor<12x8x!x>, tensor<5x8x!w>, tensor<5x!b>) -> tensor<12x5x!y>
  func.return %y : tensor<12x5x!y>
}

// -----

// case: fully_connected_int4_per_tensor
// peer: reference
// profiles: optimized xnnpack
!x = !quant.uniform<i8:f32, 0.5:-3>
!w = !quant.uniform<i4:f32, 0.25>
!b = !quant.uniform<i32:f32, 0.125>
!y = !quant.uniform<i8:f32, 1.0:5>
func.func @main(%x: tensor<12x4x!x>) -> tensor<12x5x!y> {
  %w = "tfl.pseudo_qconst"() {qtype = tensor<5x4x!w>, value = dense<[[2, 0, -2, 2], [2, 0, -2, 0], [2, 2, 0, 2], [0, 0, -1, 1], [1, 2, 2, 0]]> : tensor<5x4xi4>} : () -> tensor<5x4x!w>
  %b = "tfl.pseudo_qconst"() {qtype = tensor<5x!b>, value = dense<[9, -32, -30, 26, -2]> : tensor<5xi32>} : () -> tensor<5x!b>
  %y = "tfl.fully_connected"(%x, %w, %b) {fused_activation_function = "NONE", keep_num_dims = false, weights_format = "DEFAULT"} : (tensor<12x4x!x>, tensor<5x4x!w>, tensor<5x!b>) -> tensor<12x5x!y>
  func.return %y : tensor<12x5x!y>
}

// -----

// case: fully_connected_uint8
// peer: reference
// profiles: optimized xnnpack
!x = !quant.uniform<u8:f32, 0.5:125>
!w = !quant.uniform<u8:f32, 0.25:130>
!b = !quant.uniform<i32:f32, 0.125>
!y = !quant.uniform<u8:f32, 1.0:120>
func.func @main(%x: tensor<12x4x!x>) -> tensor<12x5x!y> {
  %w = "tfl.pseudo_qconst"() {qtype = tensor<5x4x!w>, value = dense<[[-124, -125, -127, -127], [-124, -128, -126, -128], [-125, -128, -126, -124], [-124, -124, -127, -126], [-124, -125, -125, -125]]> : tensor<5x4xi8>} : () -> tensor<5x4x!w>
  %b = "tfl.pseudo_qconst"() {qtype = tensor<5x!b>, value = dense<[-22, 13, -13, 11, 40]> : tensor<5xi32>} : () -> tensor<5x!b>
  %y = "tfl.fully_connected"(%x, %w, %b) {fused_activation_function = "NONE", keep_num_dims = false, weights_format = "DEFAULT"} : (tensor<12x4x!x>, tensor<5x4x!w>, tensor<5x!b>) -> tensor<12x5x!y>
  func.return %y : tensor<12x5x!y>
}

// -----

// case: fully_connected_uint8_to_int16
// peer: reference
// profiles: optimized xnnpack
!x = !quant.uniform<u8:f32, 0.5:125>
!w = !quant.uniform<u8:f32, 0.25:130>
!b = !quant.uniform<i32:f32, 0.125>
!y = !quant.uniform<i16:f32, 0.5>
func.func @main(%x: tensor<12x4x!x>) -> tensor<12x5x!y> {
  %w = "tfl.pseudo_qconst"() {qtype = tensor<5x4x!w>, value = dense<[[-125, -125, -127, -124], [-124, -126, -126, -125], [-126, -125, -128, -126], [-126, -125, -126, -127], [-125, -128, -128, -124]]> : tensor<5x4xi8>} : () -> tensor<5x4x!w>
  %b = "tfl.pseudo_qconst"() {qtype = tensor<5x!b>, value = dense<[6, -19, -13, -45, 50]> : tensor<5xi32>} : () -> tensor<5x!b>
  %y = "tfl.fully_connected"(%x, %w, %b) {fused_activation_function = "NONE", keep_num_dims = false, weights_format = "DEFAULT"} : (tensor<12x4x!x>, tensor<5x4x!w>, tensor<5x!b>) -> tensor<12x5x!y>
  func.return %y : tensor<12x5x!y>
}

// -----

// case: fully_connected_int16
// peer: reference
// profiles: optimized xnnpack
!x = !quant.uniform<i16:f32, 0.5>
!w = !quant.uniform<i8:f32:0, {0.25, 0.125, 0.1875, 0.25, 0.125}>
!y = !quant.uniform<i16:f32, 1.3>
func.func @main(%x: tensor<6x4x!x>) -> tensor<6x5x!y> {
  %w = "tfl.pseudo_qconst"() {qtype = tensor<5x4x!w>, value = dense<[[-1, 1, -2, 1], [2, 2, 0, -1], [1, -2, -1, 1], [0, -1, 0, 0], [1, 2, 1, 2]]> : tensor<5x4xi8>} : () -> tensor<5x4x!w>
  %b = arith.constant dense<[4893, -3064, -4736, -2936, -74]> : tensor<5xi64>
  %y = "tfl.fully_connected"(%x, %w, %b) {fused_activation_function = "NONE", keep_num_dims = false, weights_format = "DEFAULT"} : (tensor<6x4x!x>, tensor<5x4x!w>, tensor<5xi64>) -> tensor<6x5x!y>
  func.return %y : tensor<6x5x!y>
}

// -----

// case: fully_connected_int16_weights
// peer: reference
!x = !quant.uniform<i16:f32, 0.5>
!w = !quant.uniform<i16:f32, 0.25>
!b = !quant.uniform<i32:f32, 0.125>
!y = !quant.uniform<i16:f32, 2100.0>
func.func @main(%x: tensor<6x4x!x>) -> tensor<6x5x!y> {
  %w = "tfl.pseudo_qconst"() {qtype = tensor<5x4x!w>, value = dense<[[-688, 1370, 2800, -247], [2026, -569, 2990, 1340], [-2782, 803, -135, -43], [2584, 1839, -1915, -2702], [-2977, -933, 1532, 732]]> : tensor<5x4xi16>} : () -> tensor<5x4x!w>
  %b = "tfl.pseudo_qconst"() {qtype = tensor<5x!b>, value = dense<[-3238, 3938, -1868, -4762, 2039]> : tensor<5xi32>} : () -> tensor<5x!b>
  %y = "tfl.fully_connected"(%x, %w, %b) {fused_activation_function = "NONE", keep_num_dims = false, weights_format = "DEFAULT"} : (tensor<6x4x!x>, tensor<5x4x!w>, tensor<5x!b>) -> tensor<6x5x!y>
  func.return %y : tensor<6x5x!y>
}

// -----

// case: fully_connected_hybrid_symmetric
// peer: reference
!w = !quant.uniform<i8:f32, 0.013>
func.func @main(%x: tensor<6x4xf32>) -> tensor<6x5xf32> {
  %w = "tfl.pseudo_qconst"() {qtype = tensor<5x4x!w>, value = dense<[[72, 79, -18, 25], [20, 49, 54, 117], [34, 39, -4, 92], [106, 88, -29, -6], [-27, 47, 91, 57]]> : tensor<5x4xi8>} : () -> tensor<5x4x!w>
  %b = arith.constant dense<[-0.49, -0.24, 0.2, 0.95, -0.83]> : tensor<5xf32>
  %y = "tfl.fully_connected"(%x, %w, %b) {fused_activation_function = "NONE", keep_num_dims = false, weights_format = "DEFAULT"} : (tensor<6x4xf32>, tensor<5x4x!w>, tensor<5xf32>) -> tensor<6x5xf32>
  func.return %y : tensor<6x5xf32>
}

// -----

// case: fully_connected_hybrid_asymmetric
// peer: reference
!w = !quant.uniform<i8:f32:0, {0.013, 0.026, 0.039, 0.052, 0.013}>
func.func @main(%x: tensor<6x4xf32>) -> tensor<6x5xf32> {
  %w = "tfl.pseudo_qconst"() {qtype = tensor<5x4x!w>, value = dense<[[-50, 87, -127, 50], [72, -17, 22, -54], [38, 72, -7, 106], [-48, -91, -85, -5], [50, 13, 100, 0]]> : tensor<5x4xi8>} : () -> tensor<5x4x!w>
  %b = arith.constant dense<[-0.15, 0.38, -0.6, 0.09, 0.5]> : tensor<5xf32>
  %y = "tfl.fully_connected"(%x, %w, %b) {fused_activation_function = "RELU6", keep_num_dims = false, weights_format = "DEFAULT", asymmetric_quantize_inputs = true} : (tensor<6x4xf32>, tensor<5x4x!w>, tensor<5xf32>) -> tensor<6x5xf32>
  func.return %y : tensor<6x5xf32>
}

// -----

// case: fully_connected_hybrid_profiles
// peer: reference
// profiles: optimized xnnpack
// tolerance: 1e-5
!w = !quant.uniform<i8:f32:0, {0.013, 0.026, 0.039, 0.052, 0.013}>
func.func @main(%x: tensor<6x4xf32>) -> tensor<6x5xf32> {
  %w = "tfl.pseudo_qconst"() {qtype = tensor<5x4x!w>, value = dense<[[11, 80, -115, -110], [60, -69, -59, 82], [-106, 75, -111, 42], [114, -121, -42, 57], [-18, 123, -110, -24]]> : tensor<5x4xi8>} : () -> tensor<5x4x!w>
  %b = arith.constant dense<[0.8, 0.25, -0.87, -0.68, -0.68]> : tensor<5xf32>
  %y = "tfl.fully_connected"(%x, %w, %b) {fused_activation_function = "NONE", keep_num_dims = false, weights_format = "DEFAULT"} : (tensor<6x4xf32>, tensor<5x4x!w>, tensor<5xf32>) -> tensor<6x5xf32>
  func.return %y : tensor<6x5xf32>
}

// -----

// From 4 rows of 32 the optimized kernels quantize symmetrically, whatever the attribute says.
// case: fully_connected_hybrid_int4
// peer: reference
// profiles: optimized xnnpack
// tolerance: 1e-5
!w = !quant.uniform<i4:f32:0, {0.013, 0.026, 0.039, 0.052}>
func.func @main(%x: tensor<2x32xf32>) -> tensor<2x4xf32> {
  %w = "tfl.pseudo_qconst"() {qtype = tensor<4x32x!w>, value = dense<[[-4, 2, 3, 6, -6, 4, 7, -5, -3, 4, 7, 0, -5, -5, 2, -5, -1, 5, -5, -6, 2, -4, -7, 1, -6, 3, -1, 4, -6, -3, -7, 2], [2, -6, 4, -1, 7, 2, -5, -7, -1, -6, -2, 3, 2, 0, 0, -2, 3, -2, 7, -7, -5, 4, -3, -5, 2, 3, 3, 1, -3, 7, 1, 1], [2, -4, -3, -6, 1, -4, -3, 6, 5, -3, 1, -5, 5, -4, 6, -2, 0, 4, -1, -5, -5, 4, -7, 3, -2, -6, 2, 3, -7, -6, 6, -6], [1, 2, 0, -4, -1, 7, 0, 0, -2, -6, 5, 1, -7, 1, 4, -1, -7, 6, -5, -1, 3, 5, -4, 4, -6, -6, 7, 3, 0, 6, -4, -5]]> : tensor<4x32xi4>} : () -> tensor<4x32x!w>
  %b = arith.constant dense<[0.8, 0.6, -0.03, -0.09]> : tensor<4xf32>
  %y = "tfl.fully_connected"(%x, %w, %b) {fused_activation_function = "NONE", keep_num_dims = false, weights_format = "DEFAULT", asymmetric_quantize_inputs = true} : (tensor<2x32xf32>, tensor<4x32x!w>, tensor<4xf32>) -> tensor<2x4xf32>
  func.return %y : tensor<2x4xf32>
}

// -----

// case: fully_connected_hybrid_tanh
// peer: reference
// tolerance: 1e-6
!w = !quant.uniform<i8:f32, 0.013>
func.func @main(%x: tensor<6x4xf32>) -> tensor<6x5xf32> {
  %w = "tfl.pseudo_qconst"() {qtype = tensor<5x4x!w>, value = dense<[[86, -67, -53, -42], [111, 30, 53, -38], [76, -29, -31, -93], [58, 85, -36, 38], [-52, 78, 34, -17]]> : tensor<5x4xi8>} : () -> tensor<5x4x!w>
  %b = arith.constant dense<[-0.07, 0.33, -0.9, 0.52, 0.47]> : tensor<5xf32>
  %y = "tfl.fully_connected"(%x, %w, %b) {fused_activation_function = "TANH", keep_num_dims = false, weights_format = "DEFAULT"} : (tensor<6x4xf32>, tensor<5x4x!w>, tensor<5xf32>) -> tensor<6x5xf32>
  func.return %y : tensor<6x5xf32>
}

// -----

// The input has the scale 1, so its halves are ties.
// case: fully_connected_hybrid_symmetric_ties
// peer: reference
// input: 1x10xf32=-127,0.5,1.5,-0.5,-1.5,2.5,-2.5,0.49999997,3.5,-3.5
!w = !quant.uniform<i8:f32, 1.0>
func.func @main(%x: tensor<1x10xf32>) -> tensor<1x3xf32> {
  %w = "tfl.pseudo_qconst"() {qtype = tensor<3x10x!w>, value = dense<[[-72, 62, -81, -26, -111, -103, -118, -119, -80, -76], [-77, -117, -2, 100, 112, -4, 42, 67, -38, -127], [-18, -7, -51, 100, 112, 31, 108, -18, -45, -8]]> : tensor<3x10xi8>} : () -> tensor<3x10x!w>
  %none = "tfl.no_value"() {value} : () -> none
  %y = "tfl.fully_connected"(%x, %w, %none) {fused_activation_function = "NONE", keep_num_dims = false, weights_format = "DEFAULT", asymmetric_quantize_inputs = false} : (tensor<1x10xf32>, tensor<3x10x!w>, none) -> tensor<1x3xf32>
  func.return %y : tensor<1x3xf32>
}

// -----

// The input has the scale 1, so its halves are ties.
// case: fully_connected_hybrid_asymmetric_ties
// peer: reference
// input: 1x10xf32=-100,155,0.5,-0.5,-1.5,2.5,40.5,0.49999997,3.5,-3.5
!w = !quant.uniform<i8:f32, 1.0>
func.func @main(%x: tensor<1x10xf32>) -> tensor<1x3xf32> {
  %w = "tfl.pseudo_qconst"() {qtype = tensor<3x10x!w>, value = dense<[[-9, -102, -78, -88, 40, -87, -109, -32, 95, -29], [95, 98, -7, -89, 14, -62, -99, -56, 82, -86], [65, -54, 45, -67, -119, -4, 102, -119, -39, 109]]> : tensor<3x10xi8>} : () -> tensor<3x10x!w>
  %none = "tfl.no_value"() {value} : () -> none
  %y = "tfl.fully_connected"(%x, %w, %none) {fused_activation_function = "NONE", keep_num_dims = false, weights_format = "DEFAULT", asymmetric_quantize_inputs = true} : (tensor<1x10xf32>, tensor<3x10x!w>, none) -> tensor<1x3xf32>
  func.return %y : tensor<1x3xf32>
}

// -----

// case: fully_connected_shuffled
// peer: reference
!x = !quant.uniform<u8:f32, 0.5:128>
!w = !quant.uniform<u8:f32, 0.25:128>
!b = !quant.uniform<i32:f32, 0.125>
!y = !quant.uniform<i16:f32, 0.7>
func.func @main(%x: tensor<4x32x!x>, %w: tensor<8x32x!w>) -> tensor<4x8x!y> {
  %b = "tfl.pseudo_qconst"() {qtype = tensor<8x!b>, value = dense<[46, -3, -10, -43, 38, -48, 36, 8]> : tensor<8xi32>} : () -> tensor<8x!b>
  %y:2 = "tfl.fully_connected"(%x, %w, %b) {fused_activation_function = "NONE", keep_num_dims = false, weights_format = "SHUFFLED4x16INT8"} : (tensor<4x32x!x>, tensor<8x32x!w>, tensor<8x!b>) -> (tensor<4x8x!y>, tensor<4x32x!x>)
  func.return %y#0 : tensor<4x8x!y>
}

// -----

// case: fully_connected_f32_exact
// peer: reference
// input: 1x2xf32=0.5,-2
// input: 2x2xf32=1,2,3,0.25
func.func @main(%x: tensor<1x2xf32>, %w: tensor<2x2xf32>) -> tensor<1x2xf32> {
  %none = "tfl.no_value"() {value} : () -> none
  %y = "tfl.fully_connected"(%x, %w, %none) {fused_activation_function = "NONE", keep_num_dims = false, weights_format = "DEFAULT"} : (tensor<1x2xf32>, tensor<2x2xf32>, none) -> tensor<1x2xf32>
  func.return %y : tensor<1x2xf32>
}

// -----

// No kernel of LiteRT takes f16 weights directly.
// case: fully_connected_f16_weights
// like: fully_connected_f32_exact
func.func @main(%x: tensor<1x2xf32>, %w: tensor<2x2xf32>) -> tensor<1x2xf32> {
  %half = stablehlo.convert %w : (tensor<2x2xf32>) -> tensor<2x2xf16>
  %none = "tfl.no_value"() {value} : () -> none
  %y = "tfl.fully_connected"(%x, %half, %none) {fused_activation_function = "NONE", keep_num_dims = false, weights_format = "DEFAULT"} : (tensor<1x2xf32>, tensor<2x2xf16>, none) -> tensor<1x2xf32>
  func.return %y : tensor<1x2xf32>
}

// -----

// case: fully_connected_partial_row
// error: 2 whole rows of 4
func.func @main(%x: tensor<2x3xf32>, %w: tensor<5x4xf32>, %b: tensor<5xf32>) -> tensor<2x5xf32> {
  %y = "tfl.fully_connected"(%x, %w, %b) {fused_activation_function = "NONE", keep_num_dims = false, weights_format = "DEFAULT"} : (tensor<2x3xf32>, tensor<5x4xf32>, tensor<5xf32>) -> tensor<2x5xf32>
  func.return %y : tensor<2x5xf32>
}

// -----

// case: fully_connected_short_bias
// error: 2 a bias for each of 5
func.func @main(%x: tensor<2x4xf32>, %w: tensor<5x4xf32>, %b: tensor<4xf32>) -> tensor<2x5xf32> {
  %y = "tfl.fully_connected"(%x, %w, %b) {fused_activation_function = "NONE", keep_num_dims = false, weights_format = "DEFAULT"} : (tensor<2x4xf32>, tensor<5x4xf32>, tensor<4xf32>) -> tensor<2x5xf32>
  func.return %y : tensor<2x5xf32>
}

// -----

// case: fully_connected_tanh
// error: 3 TANH
func.func @main(%x: tensor<2x4xf32>, %w: tensor<5x4xf32>, %b: tensor<5xf32>) -> tensor<2x5xf32> {
  %y = "tfl.fully_connected"(%x, %w, %b) {fused_activation_function = "TANH", keep_num_dims = false, weights_format = "DEFAULT"} : (tensor<2x4xf32>, tensor<5x4xf32>, tensor<5xf32>) -> tensor<2x5xf32>
  func.return %y : tensor<2x5xf32>
}

// -----

// case: fully_connected_scales_along_depth
// error: 3 only along axis 0
!w = !quant.uniform<i8:f32:1, {0.5, 0.25}>
func.func @main(%x: tensor<2x2xf32>, %w: tensor<5x2x!w>, %b: tensor<5xf32>) -> tensor<2x5xf32> {
  %y = "tfl.fully_connected"(%x, %w, %b) {fused_activation_function = "NONE", keep_num_dims = false, weights_format = "DEFAULT"} : (tensor<2x2xf32>, tensor<5x2x!w>, tensor<5xf32>) -> tensor<2x5xf32>
  func.return %y : tensor<2x5xf32>
}
