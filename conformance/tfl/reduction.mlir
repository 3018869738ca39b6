// case: float_reductions
// peer: reference
func.func @main(%a: tensor<3x9x10xf32>) -> (tensor<9xf32>, tensor<3x10xf32>, tensor<3x9xf32>) {
  %c0 = arith.constant dense<[0, -1]> : tensor<2xi32>
  %r0 = "tfl.mean"(%a, %c0) {keep_dims = false} : (tensor<3x9x10xf32>, tensor<2xi32>) -> tensor<9xf32>
  %c1 = arith.constant dense<[1]> : tensor<1xi32>
  %r1 = "tfl.sum"(%a, %c1) {keep_dims = false} : (tensor<3x9x10xf32>, tensor<1xi32>) -> tensor<3x10xf32>
  %c2 = arith.constant dense<[2]> : tensor<1xi32>
  %r2 = "tfl.reduce_prod"(%a, %c2) {keep_dims = false} : (tensor<3x9x10xf32>, tensor<1xi32>) -> tensor<3x9xf32>
  func.return %r0, %r1, %r2 : tensor<9xf32>, tensor<3x10xf32>, tensor<3x9xf32>
}

// -----

// case: extremes_skip_nan
// peer: reference
// input: 3x4xf32=1,nan,3,nan,-0.0,0,-0.0,-1,inf,2,inf,-inf
func.func @main(%a: tensor<3x4xf32>) -> (tensor<3x1xf32>, tensor<4xf32>, tensor<3xi32>, tensor<4xi64>, tensor<3x3xf32>, tensor<3x3xi32>) {
  %c0 = arith.constant dense<[1]> : tensor<1xi32>
  %r0 = "tfl.reduce_max"(%a, %c0) {keep_dims = true} : (tensor<3x4xf32>, tensor<1xi32>) -> tensor<3x1xf32>
  %c1 = arith.constant dense<[0]> : tensor<1xi32>
  %r1 = "tfl.reduce_min"(%a, %c1) {keep_dims = false} : (tensor<3x4xf32>, tensor<1xi32>) -> tensor<4xf32>
  %c2 = arith.constant dense<1> : tensor<i32>
  %r2 = "tfl.arg_max"(%a, %c2) : (tensor<3x4xf32>, tensor<i32>) -> tensor<3xi32>
  %c3 = arith.constant dense<0> : tensor<i32>
  %r3 = "tfl.arg_min"(%a, %c3) : (tensor<3x4xf32>, tensor<i32>) -> tensor<4xi64>
  %c4 = arith.constant dense<3> : tensor<i32>
  %r4:2 = "tfl.topk_v2"(%a, %c4) : (tensor<3x4xf32>, tensor<i32>) -> (tensor<3x3xf32>, tensor<3x3xi32>)
  func.return %r0, %r1, %r2, %r3, %r4#0, %r4#1 : tensor<3x1xf32>, tensor<4xf32>, tensor<3xi32>, tensor<4xi64>, tensor<3x3xf32>, tensor<3x3xi32>
}

// -----

// case: whole_maximum_keeps_a_first_nan
// peer: reference
// input: 3xf32=nan,1,2
func.func @main(%a: tensor<3xf32>) -> (tensor<f32>) {
  %c0 = arith.constant dense<[0]> : tensor<1xi32>
  %r0 = "tfl.reduce_max"(%a, %c0) {keep_dims = false} : (tensor<3xf32>, tensor<1xi32>) -> tensor<f32>
  func.return %r0 : tensor<f32>
}

// -----

// case: integers_and_booleans
// peer: reference
func.func @main(%a: tensor<4x5xi32>, %b: tensor<6x2xi1>) -> (tensor<4xi32>, tensor<4x5xi32>, tensor<6xi1>, tensor<6xi1>) {
  %c0 = arith.constant dense<[1]> : tensor<1xi32>
  %r0 = "tfl.mean"(%a, %c0) {keep_dims = false} : (tensor<4x5xi32>, tensor<1xi32>) -> tensor<4xi32>
  %c1 = arith.constant dense<1> : tensor<i32>
  %r1 = "tfl.cumsum"(%a, %c1) {exclusive = true, reverse = true} : (tensor<4x5xi32>, tensor<i32>) -> tensor<4x5xi32>
  %c2 = arith.constant dense<[1]> : tensor<1xi32>
  %r2 = "tfl.reduce_all"(%b, %c2) {keep_dims = false} : (tensor<6x2xi1>, tensor<1xi32>) -> tensor<6xi1>
  %c3 = arith.constant dense<[1]> : tensor<1xi32>
  %r3 = "tfl.reduce_any"(%b, %c3) {keep_dims = false} : (tensor<6x2xi1>, tensor<1xi32>) -> tensor<6xi1>
  func.return %r0, %r1, %r2, %r3 : tensor<4xi32>, tensor<4x5xi32>, tensor<6xi1>, tensor<6xi1>
}

// -----

// case: mean_i8
// peer: reference
// profiles: optimized xnnpack
!x = !quant.uniform<i8:f32, 0.25:-7>
!y = !quant.uniform<i8:f32, 0.125:-7>
!s = !quant.uniform<i8:f32, 0.5:-7>
func.func @main(%a: tensor<2x2x4x40x!x>) -> (tensor<2x1x1x40x!y>, tensor<2x4x40x!x>) {
  %c0 = arith.constant dense<[1, 2]> : tensor<2xi32>
  %r0 = "tfl.mean"(%a, %c0) {keep_dims = true} : (tensor<2x2x4x40x!x>, tensor<2xi32>) -> tensor<2x1x1x40x!y>
  %c1 = arith.constant dense<[1]> : tensor<1xi32>
  %r1 = "tfl.mean"(%a, %c1) {keep_dims = false} : (tensor<2x2x4x40x!x>, tensor<1xi32>) -> tensor<2x4x40x!x>
  func.return %r0, %r1 : tensor<2x1x1x40x!y>, tensor<2x4x40x!x>
}

// -----

// case: sum_i8
// peer: optimized
// profiles: xnnpack
!x = !quant.uniform<i8:f32, 0.25:-7>
!y = !quant.uniform<i8:f32, 0.125:-7>
!s = !quant.uniform<i8:f32, 0.5:-7>
func.func @main(%a: tensor<30x3x!x>) -> (tensor<30x!s>) {
  %c0 = arith.constant dense<[1]> : tensor<1xi32>
  %r0 = "tfl.sum"(%a, %c0) {keep_dims = false} : (tensor<30x3x!x>, tensor<1xi32>) -> tensor<30x!s>
  func.return %r0 : tensor<30x!s>
}

// -----

// case: pools_i8
// peer: reference
// profiles: optimized xnnpack
!x = !quant.uniform<i8:f32, 0.25:-7>
func.func @main(%a: tensor<1x5x4x3x!x>) -> (tensor<1x3x4x3x!x>, tensor<1x3x4x3x!x>) {
  %r0 = "tfl.average_pool_2d"(%a) {filter_height = 2 : i32, filter_width = 3 : i32, stride_h = 2 : i32, stride_w = 1 : i32, padding = "SAME", fused_activation_function = "NONE"} : (tensor<1x5x4x3x!x>) -> tensor<1x3x4x3x!x>
  %r1 = "tfl.max_pool_2d"(%a) {filter_height = 2 : i32, filter_width = 3 : i32, stride_h = 2 : i32, stride_w = 1 : i32, padding = "SAME", fused_activation_function = "RELU"} : (tensor<1x5x4x3x!x>) -> tensor<1x3x4x3x!x>
  func.return %r0, %r1 : tensor<1x3x4x3x!x>, tensor<1x3x4x3x!x>
}

// -----

// case: resizes_i8
// peer: reference
// profiles: optimized xnnpack
!x = !quant.uniform<i8:f32, 0.25:-7>
func.func @main(%a: tensor<1x4x6x2x!x>) -> (tensor<1x7x9x2x!x>, tensor<1x6x14x2x!x>) {
  %c0 = arith.constant dense<[7, 9]> : tensor<2xi32>
  %r0 = "tfl.resize_bilinear"(%a, %c0) {align_corners = false, half_pixel_centers = true} : (tensor<1x4x6x2x!x>, tensor<2xi32>) -> tensor<1x7x9x2x!x>
  %c1 = arith.constant dense<[6, 14]> : tensor<2xi32>
  %r1 = "tfl.resize_nearest_neighbor"(%a, %c1) {align_corners = false, half_pixel_centers = false} : (tensor<1x4x6x2x!x>, tensor<2xi32>) -> tensor<1x6x14x2x!x>
  func.return %r0, %r1 : tensor<1x7x9x2x!x>, tensor<1x6x14x2x!x>
}

// -----

// case: mean_u8
// peer: reference
// profiles: optimized xnnpack
!x = !quant.uniform<u8:f32, 0.25:121>
!y = !quant.uniform<u8:f32, 0.125:121>
!s = !quant.uniform<u8:f32, 0.5:121>
func.func @main(%a: tensor<2x2x4x40x!x>) -> (tensor<2x1x1x40x!y>, tensor<2x4x40x!x>) {
  %c0 = arith.constant dense<[1, 2]> : tensor<2xi32>
  %r0 = "tfl.mean"(%a, %c0) {keep_dims = true} : (tensor<2x2x4x40x!x>, tensor<2xi32>) -> tensor<2x1x1x40x!y>
  %c1 = arith.constant dense<[1]> : tensor<1xi32>
  %r1 = "tfl.mean"(%a, %c1) {keep_dims = false} : (tensor<2x2x4x40x!x>, tensor<1xi32>) -> tensor<2x4x40x!x>
  func.return %r0, %r1 : tensor<2x1x1x40x!y>, tensor<2x4x40x!x>
}

// -----

// case: sum_u8
// peer: reference
// profiles: optimized xnnpack
!x = !quant.uniform<u8:f32, 0.25:121>
!y = !quant.uniform<u8:f32, 0.125:121>
!s = !quant.uniform<u8:f32, 0.5:121>
func.func @main(%a: tensor<30x3x!x>) -> (tensor<30x!s>) {
  %c0 = arith.constant dense<[1]> : tensor<1xi32>
  %r0 = "tfl.sum"(%a, %c0) {keep_dims = false} : (tensor<30x3x!x>, tensor<1xi32>) -> tensor<30x!s>
  func.return %r0 : tensor<30x!s>
}

// -----

// case: pools_u8
// peer: reference
// profiles: optimized xnnpack
!x = !quant.uniform<u8:f32, 0.25:121>
func.func @main(%a: tensor<1x5x4x3x!x>) -> (tensor<1x3x4x3x!x>, tensor<1x3x4x3x!x>) {
  %r0 = "tfl.average_pool_2d"(%a) {filter_height = 2 : i32, filter_width = 3 : i32, stride_h = 2 : i32, stride_w = 1 : i32, padding = "SAME", fused_activation_function = "NONE"} : (tensor<1x5x4x3x!x>) -> tensor<1x3x4x3x!x>
  %r1 = "tfl.max_pool_2d"(%a) {filter_height = 2 : i32, filter_width = 3 : i32, stride_h = 2 : i32, stride_w = 1 : i32, padding = "SAME", fused_activation_function = "RELU"} : (tensor<1x5x4x3x!x>) -> tensor<1x3x4x3x!x>
  func.return %r0, %r1 : tensor<1x3x4x3x!x>, tensor<1x3x4x3x!x>
}

// -----

// case: resizes_u8
// peer: reference
// profiles: optimized xnnpack
!x = !quant.uniform<u8:f32, 0.25:121>
func.func @main(%a: tensor<1x4x6x2x!x>) -> (tensor<1x7x9x2x!x>, tensor<1x6x14x2x!x>) {
  %c0 = arith.constant dense<[7, 9]> : tensor<2xi32>
  %r0 = "tfl.resize_bilinear"(%a, %c0) {align_corners = false, half_pixel_centers = true} : (tensor<1x4x6x2x!x>, tensor<2xi32>) -> tensor<1x7x9x2x!x>
  %c1 = arith.constant dense<[6, 14]> : tensor<2xi32>
  %r1 = "tfl.resize_nearest_neighbor"(%a, %c1) {align_corners = false, half_pixel_centers = false} : (tensor<1x4x6x2x!x>, tensor<2xi32>) -> tensor<1x6x14x2x!x>
  func.return %r0, %r1 : tensor<1x7x9x2x!x>, tensor<1x6x14x2x!x>
}

// -----

// case: mean_i16
// peer: reference
// profiles: optimized xnnpack
!x = !quant.uniform<i16:f32, 0.25>
!y = !quant.uniform<i16:f32, 0.125>
!s = !quant.uniform<i16:f32, 0.5>
func.func @main(%a: tensor<2x2x4x40x!x>) -> (tensor<2x1x1x40x!y>, tensor<2x4x40x!x>) {
  %c0 = arith.constant dense<[1, 2]> : tensor<2xi32>
  %r0 = "tfl.mean"(%a, %c0) {keep_dims = true} : (tensor<2x2x4x40x!x>, tensor<2xi32>) -> tensor<2x1x1x40x!y>
  %c1 = arith.constant dense<[1]> : tensor<1xi32>
  %r1 = "tfl.mean"(%a, %c1) {keep_dims = false} : (tensor<2x2x4x40x!x>, tensor<1xi32>) -> tensor<2x4x40x!x>
  func.return %r0, %r1 : tensor<2x1x1x40x!y>, tensor<2x4x40x!x>
}

// -----

// case: sum_i16
// peer: optimized
// profiles: xnnpack
!x = !quant.uniform<i16:f32, 0.25>
!y = !quant.uniform<i16:f32, 0.125>
!s = !quant.uniform<i16:f32, 0.5>
func.func @main(%a: tensor<30x3x!x>) -> (tensor<30x!s>) {
  %c0 = arith.constant dense<[1]> : tensor<1xi32>
  %r0 = "tfl.sum"(%a, %c0) {keep_dims = false} : (tensor<30x3x!x>, tensor<1xi32>) -> tensor<30x!s>
  func.return %r0 : tensor<30x!s>
}

// -----

// case: pools_i16
// peer: reference
// profiles: optimized xnnpack
!x = !quant.uniform<i16:f32, 0.25>
func.func @main(%a: tensor<1x5x4x3x!x>) -> (tensor<1x3x4x3x!x>, tensor<1x3x4x3x!x>) {
  %r0 = "tfl.average_pool_2d"(%a) {filter_height = 2 : i32, filter_width = 3 : i32, stride_h = 2 : i32, stride_w = 1 : i32, padding = "SAME", fused_activation_function = "NONE"} : (tensor<1x5x4x3x!x>) -> tensor<1x3x4x3x!x>
  %r1 = "tfl.max_pool_2d"(%a) {filter_height = 2 : i32, filter_width = 3 : i32, stride_h = 2 : i32, stride_w = 1 : i32, padding = "SAME", fused_activation_function = "RELU"} : (tensor<1x5x4x3x!x>) -> tensor<1x3x4x3x!x>
  func.return %r0, %r1 : tensor<1x3x4x3x!x>, tensor<1x3x4x3x!x>
}

// -----

// case: resizes_i16
// peer: reference
// profiles: optimized xnnpack
!x = !quant.uniform<i16:f32, 0.25>
func.func @main(%a: tensor<1x4x6x2x!x>) -> (tensor<1x7x9x2x!x>, tensor<1x6x14x2x!x>) {
  %c0 = arith.constant dense<[7, 9]> : tensor<2xi32>
  %r0 = "tfl.resize_bilinear"(%a, %c0) {align_corners = false, half_pixel_centers = true} : (tensor<1x4x6x2x!x>, tensor<2xi32>) -> tensor<1x7x9x2x!x>
  %c1 = arith.constant dense<[6, 14]> : tensor<2xi32>
  %r1 = "tfl.resize_nearest_neighbor"(%a, %c1) {align_corners = false, half_pixel_centers = false} : (tensor<1x4x6x2x!x>, tensor<2xi32>) -> tensor<1x6x14x2x!x>
  func.return %r0, %r1 : tensor<1x7x9x2x!x>, tensor<1x6x14x2x!x>
}

// -----

// case: mean_over_computed_axes
// peer: reference
// profiles: optimized xnnpack
// input: 2xi32=1,2
!x = !quant.uniform<i8:f32, 0.25:-7>
!y = !quant.uniform<i8:f32, 0.125:3>
func.func @main(%a: tensor<2xi32>, %b: tensor<2x2x4x40x!x>) -> (tensor<2x1x1x40x!y>) {
  %r0 = "tfl.mean"(%b, %a) {keep_dims = true} : (tensor<2x2x4x40x!x>, tensor<2xi32>) -> tensor<2x1x1x40x!y>
  func.return %r0 : tensor<2x1x1x40x!y>
}

// -----

// case: product_i8
// peer: reference
!x = !quant.uniform<i8:f32, 0.01:5>
!y = !quant.uniform<i8:f32, 0.008:-3>
func.func @main(%a: tensor<12x3x!x>) -> (tensor<12x!y>) {
  %c0 = arith.constant dense<[1]> : tensor<1xi32>
  %r0 = "tfl.reduce_prod"(%a, %c0) {keep_dims = false} : (tensor<12x3x!x>, tensor<1xi32>) -> tensor<12x!y>
  func.return %r0 : tensor<12x!y>
}

// -----

// case: float_pools_and_resizes
// peer: reference
func.func @main(%a: tensor<1x5x4x3xf32>) -> (tensor<1x3x4x3xf32>, tensor<1x3x4x3xf32>, tensor<1x3x7x3xf32>) {
  %r0 = "tfl.average_pool_2d"(%a) {filter_height = 2 : i32, filter_width = 3 : i32, stride_h = 2 : i32, stride_w = 1 : i32, padding = "SAME", fused_activation_function = "RELU_N1_TO_1"} : (tensor<1x5x4x3xf32>) -> tensor<1x3x4x3xf32>
  %r1 = "tfl.max_pool_2d"(%a) {filter_height = 2 : i32, filter_width = 3 : i32, stride_h = 2 : i32, stride_w = 1 : i32, padding = "SAME", fused_activation_function = "NONE"} : (tensor<1x5x4x3xf32>) -> tensor<1x3x4x3xf32>
  %c0 = arith.constant dense<[3, 7]> : tensor<2xi32>
  %r2 = "tfl.resize_bilinear"(%a, %c0) {align_corners = true, half_pixel_centers = false} : (tensor<1x5x4x3xf32>, tensor<2xi32>) -> tensor<1x3x7x3xf32>
  func.return %r0, %r1, %r2 : tensor<1x3x4x3xf32>, tensor<1x3x4x3xf32>, tensor<1x3x7x3xf32>
}

// -----

// case: segments
// peer: optimized
func.func @main(%a: tensor<5x2xf32>) -> (tensor<3x2xf32>, tensor<4x2xf32>, tensor<4x2xf32>, tensor<4x2xf32>, tensor<4x2xf32>) {
  %c0 = arith.constant dense<[0, 0, 1, 2, 2]> : tensor<5xi32>
  %r0 = "tfl.segment_sum"(%a, %c0) : (tensor<5x2xf32>, tensor<5xi32>) -> tensor<3x2xf32>
  %c1 = arith.constant dense<[2, -1, 0, 2, 0]> : tensor<5xi32>
  %c2 = arith.constant dense<4> : tensor<i32>
  %r1 = "tfl.unsorted_segment_sum"(%a, %c1, %c2) : (tensor<5x2xf32>, tensor<5xi32>, tensor<i32>) -> tensor<4x2xf32>
  %c3 = arith.constant dense<[2, -1, 0, 2, 0]> : tensor<5xi32>
  %c4 = arith.constant dense<4> : tensor<i32>
  %r2 = "tfl.unsorted_segment_prod"(%a, %c3, %c4) : (tensor<5x2xf32>, tensor<5xi32>, tensor<i32>) -> tensor<4x2xf32>
  %c5 = arith.constant dense<[2, -1, 0, 2, 0]> : tensor<5xi32>
  %c6 = arith.constant dense<4> : tensor<i32>
  %r3 = "tfl.unsorted_segment_max"(%a, %c5, %c6) : (tensor<5x2xf32>, tensor<5xi32>, tensor<i32>) -> tensor<4x2xf32>
  %c7 = arith.constant dense<[2, -1, 0, 2, 0]> : tensor<5xi32>
  %c8 = arith.constant dense<4> : tensor<i32>
  %r4 = "tfl.unsorted_segment_min"(%a, %c7, %c8) : (tensor<5x2xf32>, tensor<5xi32>, tensor<i32>) -> tensor<4x2xf32>
  func.return %r0, %r1, %r2, %r3, %r4 : tensor<3x2xf32>, tensor<4x2xf32>, tensor<4x2xf32>, tensor<4x2xf32>, tensor<4x2xf32>
}

// -----

// case: segment_id_out_of_range
// error: 2 segment id 4 is out of range
func.func @main(%a: tensor<2xf32>) -> (tensor<3xf32>) {
  %c0 = arith.constant dense<[0, 4]> : tensor<2xi32>
  %c1 = arith.constant dense<3> : tensor<i32>
  %r0 = "tfl.unsorted_segment_sum"(%a, %c0, %c1) : (tensor<2xf32>, tensor<2xi32>, tensor<i32>) -> tensor<3xf32>
  func.return %r0 : tensor<3xf32>
}

// -----

// case: axis_out_of_range
// error: 2 axis 2 is out of range
func.func @main(%a: tensor<2x3xf32>) -> (tensor<2xf32>) {
  %c0 = arith.constant dense<[2]> : tensor<1xi32>
  %r0 = "tfl.mean"(%a, %c0) {keep_dims = false} : (tensor<2x3xf32>, tensor<1xi32>) -> tensor<2xf32>
  func.return %r0 : tensor<2xf32>
}

// -----

// case: k_too_large
// error: 2 expected k from 0 to 3
func.func @main(%a: tensor<3xf32>) -> (tensor<4xf32>, tensor<4xi32>) {
  %c0 = arith.constant dense<4> : tensor<i32>
  %r0:2 = "tfl.topk_v2"(%a, %c0) : (tensor<3xf32>, tensor<i32>) -> (tensor<4xf32>, tensor<4xi32>)
  func.return %r0#0, %r0#1 : tensor<4xf32>, tensor<4xi32>
}
