// case: svdf_f32
// peer: reference
// steps: 4
// tolerance: 1e-5
func.func @main(%x: tensor<2x5xf32>) -> (tensor<2x2xf32>) {
  %feature = arith.constant dense<[[0.9375, 0.25, 0.375, 0.8125, 0.1875], [0.5625, 0.6875, -0.5625, -0.9375, -0.4375], [-0.4375, 0.75, 0.875, -1.0, 0.0], [0.6875, -0.75, 0.625, -0.8125, -0.0625]]> : tensor<4x5xf32>
  %time = arith.constant dense<[[0.625, -0.375, -0.3125], [-0.4375, 0.4375, -0.5], [1.0, -0.125, -0.0625], [0.0, 0.1875, 0.125]]> : tensor<4x3xf32>
  %bias = arith.constant dense<[0.0, 1.0]> : tensor<2xf32>
  %state = arith.constant dense<0.0> : tensor<2x12xf32>
  %y = "tfl.svdf"(%x, %feature, %time, %bias, %state)
    {fused_activation_function = "TANH", rank = 2 : i32}
    : (tensor<2x5xf32>, tensor<4x5xf32>, tensor<4x3xf32>, tensor<2xf32>, tensor<2x12xf32>) -> (tensor<2x2xf32>)
  return %y : tensor<2x2xf32>
}

// -----

// case: svdf_hybrid
// peer: reference
// steps: 4
// tolerance: 1e-5
func.func @main(%x: tensor<2x5xf32>) -> (tensor<2x2xf32>) {
  %feature = "tfl.pseudo_qconst"() {qtype = tensor<4x5x!quant.uniform<i8:f32, 0.01>>, value = dense<[[78, 75, 51, 31, -41], [125, -9, -73, 88, -87], [91, 29, -98, -116, -14], [-118, -91, 4, 120, -9]]> : tensor<4x5xi8>} : () -> tensor<4x5x!quant.uniform<i8:f32, 0.01>>
  %time = "tfl.pseudo_qconst"() {qtype = tensor<4x3x!quant.uniform<i8:f32, 0.01>>, value = dense<[[79, 106, 82], [33, -15, 4], [-60, -1, -31], [-64, 126, -124]]> : tensor<4x3xi8>} : () -> tensor<4x3x!quant.uniform<i8:f32, 0.01>>
  %bias = arith.constant dense<[-0.8125, -0.625]> : tensor<2xf32>
  %state = arith.constant dense<0.0> : tensor<2x12xf32>
  %y = "tfl.svdf"(%x, %feature, %time, %bias, %state)
    {fused_activation_function = "NONE", rank = 2 : i32, asymmetric_quantize_inputs = true}
    : (tensor<2x5xf32>, tensor<4x5x!quant.uniform<i8:f32, 0.01>>, tensor<4x3x!quant.uniform<i8:f32, 0.01>>, tensor<2xf32>, tensor<2x12xf32>) -> (tensor<2x2xf32>)
  return %y : tensor<2x2xf32>
}

// -----

// case: svdf_int8_skips_its_relu
// peer: reference
// steps: 4
// profiles: optimized xnnpack
func.func @main(%x: tensor<2x5x!quant.uniform<i8:f32, 0.02:7>>) -> (tensor<2x2x!quant.uniform<i8:f32, 0.09:-4>>) {
  %feature = "tfl.pseudo_qconst"() {qtype = tensor<4x5x!quant.uniform<i8:f32, 0.01>>, value = dense<[[120, 49, 97, -76, 56], [-33, -3, -127, 30, 84], [42, -88, 9, -59, 119], [97, -80, 2, 112, 89]]> : tensor<4x5xi8>} : () -> tensor<4x5x!quant.uniform<i8:f32, 0.01>>
  %time = "tfl.pseudo_qconst"() {qtype = tensor<4x3x!quant.uniform<i16:f32, 0.0001>>, value = dense<[[8317, 5589, -18316], [9671, -1059, -16341], [-10221, 1646, 9072], [311, 4518, 14854]]> : tensor<4x3xi16>} : () -> tensor<4x3x!quant.uniform<i16:f32, 0.0001>>
  %bias = "tfl.pseudo_qconst"() {qtype = tensor<2x!quant.uniform<i32:f32, 0.00010000000000001>>, value = dense<[1116, -833]> : tensor<2xi32>} : () -> tensor<2x!quant.uniform<i32:f32, 0.00010000000000001>>
  %state = "tfl.pseudo_qconst"() {qtype = tensor<2x12x!quant.uniform<i16:f32, 0.0003>>, value = dense<0> : tensor<2x12xi16>} : () -> tensor<2x12x!quant.uniform<i16:f32, 0.0003>>
  %y = "tfl.svdf"(%x, %feature, %time, %bias, %state)
    {fused_activation_function = "RELU", rank = 2 : i32}
    : (tensor<2x5x!quant.uniform<i8:f32, 0.02:7>>, tensor<4x5x!quant.uniform<i8:f32, 0.01>>, tensor<4x3x!quant.uniform<i16:f32, 0.0001>>, tensor<2x!quant.uniform<i32:f32, 0.00010000000000001>>, tensor<2x12x!quant.uniform<i16:f32, 0.0003>>) -> (tensor<2x2x!quant.uniform<i8:f32, 0.09:-4>>)
  return %y : tensor<2x2x!quant.uniform<i8:f32, 0.09:-4>>
}

// -----

// case: svdf_rank_must_divide_the_filters
// error: 2 does not divide the 4 filters
func.func @main(%x: tensor<2x5xf32>) -> (tensor<2x2xf32>) {
  %feature = arith.constant dense<[[0.3125, 0.1875, -0.8125, -0.9375, 0.3125], [-0.25, 0.1875, -0.375, -0.5625, -0.75], [-0.25, 0.625, -0.1875, -0.25, 0.125], [1.0, -0.25, 0.1875, -0.125, 0.1875]]> : tensor<4x5xf32>
  %time = arith.constant dense<[[-0.125, 0.3125, 0.125], [0.375, 0.9375, -0.75], [0.125, -0.125, -0.3125], [-0.5625, -0.9375, -0.1875]]> : tensor<4x3xf32>
  %bias = arith.constant dense<[0.6875, -0.8125]> : tensor<2xf32>
  %state = arith.constant dense<0.0> : tensor<2x12xf32>
  %y = "tfl.svdf"(%x, %feature, %time, %bias, %state)
    {fused_activation_function = "RELU", rank = 3 : i32}
    : (tensor<2x5xf32>, tensor<4x5xf32>, tensor<4x3xf32>, tensor<2xf32>, tensor<2x12xf32>) -> (tensor<2x2xf32>)
  return %y : tensor<2x2xf32>
}

// -----

// case: svdf_state_too_small
// error: 2 expected a state of 2x12
func.func @main(%x: tensor<2x5xf32>) -> (tensor<2x2xf32>) {
  %feature = arith.constant dense<[[-0.1875, 0.9375, 0.9375, -0.5625, -1.0], [0.375, -1.0, -0.4375, 0.0, 0.75], [-0.8125, 0.3125, 0.0625, -0.75, 0.6875], [0.6875, -0.0625, 0.9375, 0.25, 0.8125]]> : tensor<4x5xf32>
  %time = arith.constant dense<[[0.9375, 0.125, -0.4375], [-0.75, 0.125, -0.625], [0.5, 0.875, -0.5], [0.125, -0.9375, -0.6875]]> : tensor<4x3xf32>
  %bias = arith.constant dense<[-0.25, 0.8125]> : tensor<2xf32>
  %state = arith.constant dense<0.0> : tensor<2x5xf32>
  %y = "tfl.svdf"(%x, %feature, %time, %bias, %state)
    {fused_activation_function = "RELU", rank = 2 : i32}
    : (tensor<2x5xf32>, tensor<4x5xf32>, tensor<4x3xf32>, tensor<2xf32>, tensor<2x5xf32>) -> (tensor<2x2xf32>)
  return %y : tensor<2x2xf32>
}

// -----

// case: rnn_f32_time_major
// peer: reference
// steps: 2
// tolerance: 1e-5
func.func @main(%x: tensor<2x2x3xf32>) -> (tensor<2x2x4xf32>) {
  %w = arith.constant dense<[[0.9375, 0.3125, 0.1875], [0.125, -0.875, -0.25], [1.0, -0.1875, -0.5625], [-0.5625, 0.4375, -0.9375]]> : tensor<4x3xf32>
  %r = arith.constant dense<[[0.9375, 0.75, 0.125, -0.0625], [0.5625, 0.125, -0.0625, -0.375], [-0.125, 0.5, -0.9375, -1.0], [0.4375, -0.25, 0.625, -0.9375]]> : tensor<4x4xf32>
  %b = arith.constant dense<[0.8125, -0.75, -0.1875, 0.9375]> : tensor<4xf32>
  %h = arith.constant dense<0.0> : tensor<2x4xf32>
  %y = "tfl.unidirectional_sequence_rnn"(%x, %w, %r, %b, %h)
    {fused_activation_function = "RELU_N1_TO_1", time_major = true}
    : (tensor<2x2x3xf32>, tensor<4x3xf32>, tensor<4x4xf32>, tensor<4xf32>, tensor<2x4xf32>) -> (tensor<2x2x4xf32>)
  return %y : tensor<2x2x4xf32>
}

// -----

// case: rnn_hybrid
// peer: reference
// steps: 2
// tolerance: 1e-5
func.func @main(%x: tensor<2x2x3xf32>) -> (tensor<2x2x4xf32>) {
  %w = "tfl.pseudo_qconst"() {qtype = tensor<4x3x!quant.uniform<i8:f32, 0.01>>, value = dense<[[-100, 40, 58], [-18, -107, 6], [-17, 95, 46], [-40, -113, 23]]> : tensor<4x3xi8>} : () -> tensor<4x3x!quant.uniform<i8:f32, 0.01>>
  %r = "tfl.pseudo_qconst"() {qtype = tensor<4x4x!quant.uniform<i8:f32, 0.01>>, value = dense<[[-56, 47, 93, -37], [103, 5, 8, 68], [74, 104, 127, -89], [-22, 111, -49, -126]]> : tensor<4x4xi8>} : () -> tensor<4x4x!quant.uniform<i8:f32, 0.01>>
  %b = arith.constant dense<[0.1875, 0.5, 0.5, 0.625]> : tensor<4xf32>
  %h = arith.constant dense<0.0> : tensor<2x4xf32>
  %y = "tfl.unidirectional_sequence_rnn"(%x, %w, %r, %b, %h)
    {fused_activation_function = "TANH", time_major = false}
    : (tensor<2x2x3xf32>, tensor<4x3x!quant.uniform<i8:f32, 0.01>>, tensor<4x4x!quant.uniform<i8:f32, 0.01>>, tensor<4xf32>, tensor<2x4xf32>) -> (tensor<2x2x4xf32>)
  return %y : tensor<2x2x4xf32>
}

// -----

// case: lstm_f32_every_part
// peer: reference
// steps: 2
// tolerance: 1e-5
func.func @main(%x: tensor<3x2x2xf32>) -> (tensor<3x2x2xf32>) {
  %wi = arith.constant dense<[[0.3125, -0.75], [0.6875, -0.1875], [0.6875, 0.625]]> : tensor<3x2xf32>
  %wf = arith.constant dense<[[1.0, -1.0], [0.75, 0.25], [0.0, 0.625]]> : tensor<3x2xf32>
  %wc = arith.constant dense<[[0.9375, 0.0], [-0.875, 0.4375], [-0.5625, -0.5625]]> : tensor<3x2xf32>
  %wo = arith.constant dense<[[-0.625, -0.625], [0.875, -0.3125], [-0.8125, -0.6875]]> : tensor<3x2xf32>
  %ri = arith.constant dense<[[-0.1875, -0.3125], [-0.375, 0.9375], [0.75, 0.125]]> : tensor<3x2xf32>
  %rf = arith.constant dense<[[1.0, -0.3125], [-0.75, -0.5], [-0.875, 0.9375]]> : tensor<3x2xf32>
  %rc = arith.constant dense<[[-0.5625, -0.125], [-0.625, 1.0], [-0.6875, 0.0625]]> : tensor<3x2xf32>
  %ro = arith.constant dense<[[0.9375, 0.0625], [0.8125, 0.8125], [0.5625, 0.5]]> : tensor<3x2xf32>
  %pi = arith.constant dense<[0.1875, 0.1875, 0.6875]> : tensor<3xf32>
  %pf = arith.constant dense<[-0.125, 0.9375, 0.75]> : tensor<3xf32>
  %po = arith.constant dense<[-0.25, -0.1875, 0.4375]> : tensor<3xf32>
  %bi = arith.constant dense<[0.875, -0.8125, -0.875]> : tensor<3xf32>
  %bf = arith.constant dense<[-0.5, -0.125, -0.6875]> : tensor<3xf32>
  %bc = arith.constant dense<[0.0625, 0.0625, 0.9375]> : tensor<3xf32>
  %bo = arith.constant dense<[0.5, -0.5, 0.5625]> : tensor<3xf32>
  %wp = arith.constant dense<[[0.625, 0.375, 0.375], [-0.375, 0.4375, -0.75]]> : tensor<2x3xf32>
  %bp = arith.constant dense<[0.25, 0.875]> : tensor<2xf32>
  %h = arith.constant dense<0.0> : tensor<2x2xf32>
  %c = arith.constant dense<0.0> : tensor<2x3xf32>
  %ni = arith.constant dense<[1.0, -0.4375, -0.375]> : tensor<3xf32>
  %nf = arith.constant dense<[0.25, -0.1875, 0.5]> : tensor<3xf32>
  %nc = arith.constant dense<[-0.625, -0.6875, -0.9375]> : tensor<3xf32>
  %no = arith.constant dense<[-0.0625, -0.5625, -0.4375]> : tensor<3xf32>
  %y = "tfl.unidirectional_sequence_lstm"(%x, %wi, %wf, %wc, %wo, %ri, %rf, %rc, %ro, %pi, %pf, %po, %bi, %bf, %bc, %bo, %wp, %bp, %h, %c, %ni, %nf, %nc, %no)
    {fused_activation_function = "TANH", cell_clip = 0.75 : f32, proj_clip = 0.5 : f32, time_major = true}
    : (tensor<3x2x2xf32>, tensor<3x2xf32>, tensor<3x2xf32>, tensor<3x2xf32>, tensor<3x2xf32>, tensor<3x2xf32>, tensor<3x2xf32>, tensor<3x2xf32>, tensor<3x2xf32>, tensor<3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<2x3xf32>, tensor<2xf32>, tensor<2x2xf32>, tensor<2x3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<3xf32>) -> (tensor<3x2x2xf32>)
  return %y : tensor<3x2x2xf32>
}

// -----

// case: lstm_f32_coupled_and_diagonal
// peer: optimized
// steps: 2
// tolerance: 1e-5
// BUILTIN_REF lacks this version of the op.
func.func @main(%x: tensor<2x3x2xf32>) -> (tensor<2x3x3xf32>) {
  %wf = arith.constant dense<[[0.875, 0.625], [0.6875, 0.1875], [-0.8125, 0.5]]> : tensor<3x2xf32>
  %wc = arith.constant dense<[[0.1875, 0.8125], [-0.0625, -0.6875], [0.1875, -0.0625]]> : tensor<3x2xf32>
  %wo = arith.constant dense<[[0.3125, -0.25], [-0.375, -0.75], [0.9375, 0.5]]> : tensor<3x2xf32>
  %rf = arith.constant dense<[-0.0625, -0.5625, 0.25]> : tensor<3xf32>
  %rc = arith.constant dense<[-0.1875, 0.25, -0.875]> : tensor<3xf32>
  %ro = arith.constant dense<[-0.625, 0.5, -0.875]> : tensor<3xf32>
  %bf = arith.constant dense<[0.375, -0.1875, -1.0]> : tensor<3xf32>
  %bc = arith.constant dense<[0.5625, 0.4375, 0.625]> : tensor<3xf32>
  %bo = arith.constant dense<[0.8125, 0.5, 0.6875]> : tensor<3xf32>
  %h = arith.constant dense<0.0> : tensor<2x3xf32>
  %c = arith.constant dense<0.0> : tensor<2x3xf32>
  %none = "tfl.no_value"() {value} : () -> none
  %y = "tfl.unidirectional_sequence_lstm"(%x, %none, %wf, %wc, %wo, %none, %rf, %rc, %ro, %none, %none, %none, %none, %bf, %bc, %bo, %none, %none, %h, %c, %none, %none, %none, %none)
    {fused_activation_function = "TANH", diagonal_recurrent_tensors = true, time_major = false}
    : (tensor<2x3x2xf32>, none, tensor<3x2xf32>, tensor<3x2xf32>, tensor<3x2xf32>, none, tensor<3xf32>, tensor<3xf32>, tensor<3xf32>, none, none, none, none, tensor<3xf32>, tensor<3xf32>, tensor<3xf32>, none, none, tensor<2x3xf32>, tensor<2x3xf32>, none, none, none, none) -> (tensor<2x3x3xf32>)
  return %y : tensor<2x3x3xf32>
}

// -----

// case: lstm_without_activation_repeats_the_cell_gate
// peer: reference
// steps: 2
// tolerance: 1e-5
func.func @main(%x: tensor<2x2xf32>) -> (tensor<2x3xf32>) {
  %wi = arith.constant dense<[[-0.8125, 0.875], [0.875, 0.375], [0.625, 0.5]]> : tensor<3x2xf32>
  %wf = arith.constant dense<[[0.75, 0.8125], [0.0625, 0.625], [0.875, -0.4375]]> : tensor<3x2xf32>
  %wc = arith.constant dense<[[-0.9375, -0.6875], [-1.0, -0.125], [-1.0, -0.5]]> : tensor<3x2xf32>
  %wo = arith.constant dense<[[-0.5, 0.4375], [-0.5, 0.9375], [-0.625, 1.0]]> : tensor<3x2xf32>
  %ri = arith.constant dense<[[0.125, -0.5, -0.9375], [-0.375, 0.1875, -0.8125], [-0.6875, -0.8125, 0.375]]> : tensor<3x3xf32>
  %rf = arith.constant dense<[[-0.875, -1.0, -0.0625], [-0.375, 0.125, 0.875], [0.75, 0.0625, 0.3125]]> : tensor<3x3xf32>
  %rc = arith.constant dense<[[0.625, -0.125, 0.3125], [-0.5625, 0.25, -0.5625], [-0.625, 0.5625, 0.125]]> : tensor<3x3xf32>
  %ro = arith.constant dense<[[-0.25, -0.9375, -0.5625], [0.625, -0.0625, 0.9375], [0.8125, 0.75, -1.0]]> : tensor<3x3xf32>
  %bi = arith.constant dense<[-0.9375, 0.1875, -0.3125]> : tensor<3xf32>
  %bf = arith.constant dense<[0.6875, -0.375, -0.6875]> : tensor<3xf32>
  %bc = arith.constant dense<[-0.8125, -0.4375, 0.25]> : tensor<3xf32>
  %bo = arith.constant dense<[-0.75, 0.625, -0.4375]> : tensor<3xf32>
  %h = arith.constant dense<0.0> : tensor<2x3xf32>
  %c = arith.constant dense<0.0> : tensor<2x3xf32>
  %none = "tfl.no_value"() {value} : () -> none
  %y = "tfl.lstm"(%x, %wi, %wf, %wc, %wo, %ri, %rf, %rc, %ro, %none, %none, %none, %bi, %bf, %bc, %bo, %none, %none, %h, %c, %none, %none, %none, %none) ({})
    {fused_activation_function = "NONE"}
    : (tensor<2x2xf32>, tensor<3x2xf32>, tensor<3x2xf32>, tensor<3x2xf32>, tensor<3x2xf32>, tensor<3x3xf32>, tensor<3x3xf32>, tensor<3x3xf32>, tensor<3x3xf32>, none, none, none, tensor<3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<3xf32>, none, none, tensor<2x3xf32>, tensor<2x3xf32>, none, none, none, none) -> (tensor<2x3xf32>)
  return %y : tensor<2x3xf32>
}

// -----

// case: lstm_hybrid
// peer: reference
// steps: 2
// tolerance: 1e-5
func.func @main(%x: tensor<2x3x2xf32>) -> (tensor<2x3x2xf32>) {
  %wi = "tfl.pseudo_qconst"() {qtype = tensor<3x2x!quant.uniform<i8:f32, 0.006>>, value = dense<[[42, 93], [-16, 76], [-50, -95]]> : tensor<3x2xi8>} : () -> tensor<3x2x!quant.uniform<i8:f32, 0.006>>
  %wf = "tfl.pseudo_qconst"() {qtype = tensor<3x2x!quant.uniform<i8:f32, 0.01>>, value = dense<[[68, 64], [98, 0], [-77, 22]]> : tensor<3x2xi8>} : () -> tensor<3x2x!quant.uniform<i8:f32, 0.01>>
  %wc = "tfl.pseudo_qconst"() {qtype = tensor<3x2x!quant.uniform<i8:f32, 0.008>>, value = dense<[[-29, 35], [-60, 28], [75, -103]]> : tensor<3x2xi8>} : () -> tensor<3x2x!quant.uniform<i8:f32, 0.008>>
  %wo = "tfl.pseudo_qconst"() {qtype = tensor<3x2x!quant.uniform<i8:f32, 0.007>>, value = dense<[[41, -114], [34, 105], [83, 47]]> : tensor<3x2xi8>} : () -> tensor<3x2x!quant.uniform<i8:f32, 0.007>>
  %ri = "tfl.pseudo_qconst"() {qtype = tensor<3x2x!quant.uniform<i8:f32, 0.01>>, value = dense<[[-35, -44], [-106, 57], [-47, 94]]> : tensor<3x2xi8>} : () -> tensor<3x2x!quant.uniform<i8:f32, 0.01>>
  %rf = "tfl.pseudo_qconst"() {qtype = tensor<3x2x!quant.uniform<i8:f32, 0.007>>, value = dense<[[100, -92], [-86, -39], [-121, -2]]> : tensor<3x2xi8>} : () -> tensor<3x2x!quant.uniform<i8:f32, 0.007>>
  %rc = "tfl.pseudo_qconst"() {qtype = tensor<3x2x!quant.uniform<i8:f32, 0.009>>, value = dense<[[41, -73], [-86, 16], [34, 113]]> : tensor<3x2xi8>} : () -> tensor<3x2x!quant.uniform<i8:f32, 0.009>>
  %ro = "tfl.pseudo_qconst"() {qtype = tensor<3x2x!quant.uniform<i8:f32, 0.011>>, value = dense<[[-31, -86], [-63, 97], [-11, 126]]> : tensor<3x2xi8>} : () -> tensor<3x2x!quant.uniform<i8:f32, 0.011>>
  %pi = "tfl.pseudo_qconst"() {qtype = tensor<3x!quant.uniform<i8:f32, 0.009>>, value = dense<[24, -102, 23]> : tensor<3xi8>} : () -> tensor<3x!quant.uniform<i8:f32, 0.009>>
  %pf = "tfl.pseudo_qconst"() {qtype = tensor<3x!quant.uniform<i8:f32, 0.007>>, value = dense<[88, -93, -79]> : tensor<3xi8>} : () -> tensor<3x!quant.uniform<i8:f32, 0.007>>
  %po = "tfl.pseudo_qconst"() {qtype = tensor<3x!quant.uniform<i8:f32, 0.009>>, value = dense<[46, 84, 6]> : tensor<3xi8>} : () -> tensor<3x!quant.uniform<i8:f32, 0.009>>
  %bi = arith.constant dense<[-0.25, -0.375, -0.25]> : tensor<3xf32>
  %bf = arith.constant dense<[0.3125, 0.0625, -0.4375]> : tensor<3xf32>
  %bc = arith.constant dense<[-0.5625, 0.4375, -0.5]> : tensor<3xf32>
  %bo = arith.constant dense<[-0.625, -0.375, 0.75]> : tensor<3xf32>
  %wp = "tfl.pseudo_qconst"() {qtype = tensor<2x3x!quant.uniform<i8:f32, 0.007>>, value = dense<[[24, -107, -40], [64, 70, 20]]> : tensor<2x3xi8>} : () -> tensor<2x3x!quant.uniform<i8:f32, 0.007>>
  %bp = arith.constant dense<[0.75, -0.4375]> : tensor<2xf32>
  %h = arith.constant dense<0.0> : tensor<2x2xf32>
  %c = arith.constant dense<0.0> : tensor<2x3xf32>
  %none = "tfl.no_value"() {value} : () -> none
  %y = "tfl.unidirectional_sequence_lstm"(%x, %wi, %wf, %wc, %wo, %ri, %rf, %rc, %ro, %pi, %pf, %po, %bi, %bf, %bc, %bo, %wp, %bp, %h, %c, %none, %none, %none, %none)
    {fused_activation_function = "TANH", asymmetric_quantize_inputs = true, time_major = false}
    : (tensor<2x3x2xf32>, tensor<3x2x!quant.uniform<i8:f32, 0.006>>, tensor<3x2x!quant.uniform<i8:f32, 0.01>>, tensor<3x2x!quant.uniform<i8:f32, 0.008>>, tensor<3x2x!quant.uniform<i8:f32, 0.007>>, tensor<3x2x!quant.uniform<i8:f32, 0.01>>, tensor<3x2x!quant.uniform<i8:f32, 0.007>>, tensor<3x2x!quant.uniform<i8:f32, 0.009>>, tensor<3x2x!quant.uniform<i8:f32, 0.011>>, tensor<3x!quant.uniform<i8:f32, 0.009>>, tensor<3x!quant.uniform<i8:f32, 0.007>>, tensor<3x!quant.uniform<i8:f32, 0.009>>, tensor<3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<2x3x!quant.uniform<i8:f32, 0.007>>, tensor<2xf32>, tensor<2x2xf32>, tensor<2x3xf32>, none, none, none, none) -> (tensor<2x3x2xf32>)
  return %y : tensor<2x3x2xf32>
}

// -----

// case: lstm_int8
// peer: reference
// steps: 2
// profiles: optimized xnnpack
// The kernel uses tanh whatever the attribute says.
func.func @main(%x: tensor<2x4x2x!quant.uniform<i8:f32, 0.02:-5>>) -> (tensor<2x4x3x!quant.uniform<i8:f32, 0.0078:3>>) {
  %wi = "tfl.pseudo_qconst"() {qtype = tensor<3x2x!quant.uniform<i8:f32, 0.005>>, value = dense<[[-108, -77], [67, 103], [-94, 0]]> : tensor<3x2xi8>} : () -> tensor<3x2x!quant.uniform<i8:f32, 0.005>>
  %wf = "tfl.pseudo_qconst"() {qtype = tensor<3x2x!quant.uniform<i8:f32, 0.005>>, value = dense<[[88, -94], [36, -107], [61, 104]]> : tensor<3x2xi8>} : () -> tensor<3x2x!quant.uniform<i8:f32, 0.005>>
  %wc = "tfl.pseudo_qconst"() {qtype = tensor<3x2x!quant.uniform<i8:f32, 0.009>>, value = dense<[[-59, 87], [-49, 65], [85, -4]]> : tensor<3x2xi8>} : () -> tensor<3x2x!quant.uniform<i8:f32, 0.009>>
  %wo = "tfl.pseudo_qconst"() {qtype = tensor<3x2x!quant.uniform<i8:f32, 0.008>>, value = dense<[[91, -80], [-122, -17], [-81, 98]]> : tensor<3x2xi8>} : () -> tensor<3x2x!quant.uniform<i8:f32, 0.008>>
  %ri = "tfl.pseudo_qconst"() {qtype = tensor<3x3x!quant.uniform<i8:f32, 0.01>>, value = dense<[[-32, -49, 54], [-12, -103, 41], [58, -110, 71]]> : tensor<3x3xi8>} : () -> tensor<3x3x!quant.uniform<i8:f32, 0.01>>
  %rf = "tfl.pseudo_qconst"() {qtype = tensor<3x3x!quant.uniform<i8:f32, 0.008>>, value = dense<[[83, 89, 44], [-42, -33, 57], [-111, -69, 5]]> : tensor<3x3xi8>} : () -> tensor<3x3x!quant.uniform<i8:f32, 0.008>>
  %rc = "tfl.pseudo_qconst"() {qtype = tensor<3x3x!quant.uniform<i8:f32, 0.011>>, value = dense<[[66, 80, -79], [-56, -60, 64], [9, -74, 63]]> : tensor<3x3xi8>} : () -> tensor<3x3x!quant.uniform<i8:f32, 0.011>>
  %ro = "tfl.pseudo_qconst"() {qtype = tensor<3x3x!quant.uniform<i8:f32, 0.009>>, value = dense<[[101, 15, -95], [99, -81, -113], [76, -13, 37]]> : tensor<3x3xi8>} : () -> tensor<3x3x!quant.uniform<i8:f32, 0.009>>
  %bi = "tfl.pseudo_qconst"() {qtype = tensor<3x!quant.uniform<i32:f32, 0.0002>>, value = dense<[-2222, 1326, -568]> : tensor<3xi32>} : () -> tensor<3x!quant.uniform<i32:f32, 0.0002>>
  %bf = "tfl.pseudo_qconst"() {qtype = tensor<3x!quant.uniform<i32:f32, 0.0002>>, value = dense<[2981, 816, 2636]> : tensor<3xi32>} : () -> tensor<3x!quant.uniform<i32:f32, 0.0002>>
  %bc = "tfl.pseudo_qconst"() {qtype = tensor<3x!quant.uniform<i32:f32, 0.0002>>, value = dense<[1757, 2058, -2472]> : tensor<3xi32>} : () -> tensor<3x!quant.uniform<i32:f32, 0.0002>>
  %bo = "tfl.pseudo_qconst"() {qtype = tensor<3x!quant.uniform<i32:f32, 0.0002>>, value = dense<[1663, 619, -630]> : tensor<3xi32>} : () -> tensor<3x!quant.uniform<i32:f32, 0.0002>>
  %h = "tfl.pseudo_qconst"() {qtype = tensor<2x3x!quant.uniform<i8:f32, 0.0078:3>>, value = dense<0> : tensor<2x3xi8>} : () -> tensor<2x3x!quant.uniform<i8:f32, 0.0078:3>>
  %c = "tfl.pseudo_qconst"() {qtype = tensor<2x3x!quant.uniform<i16:f32, 0.0001220703125>>, value = dense<0> : tensor<2x3xi16>} : () -> tensor<2x3x!quant.uniform<i16:f32, 0.0001220703125>>
  %none = "tfl.no_value"() {value} : () -> none
  %y = "tfl.unidirectional_sequence_lstm"(%x, %wi, %wf, %wc, %wo, %ri, %rf, %rc, %ro, %none, %none, %none, %bi, %bf, %bc, %bo, %none, %none, %h, %c, %none, %none, %none, %none)
    {fused_activation_function = "RELU", time_major = false,
     input_to_input_intermediate = tensor<0x!quant.uniform<i16:f32, 0.0003>>,
     input_to_forget_intermediate = tensor<0x!quant.uniform<i16:f32, 0.0003>>,
     input_to_cell_intermediate = tensor<0x!quant.uniform<i16:f32, 0.0003>>,
     input_to_output_intermediate = tensor<0x!quant.uniform<i16:f32, 0.0003>>,
     effective_hidden_scale_intermediate = tensor<0x!quant.uniform<i8:f32, 0.0078:3>>}
    : (tensor<2x4x2x!quant.uniform<i8:f32, 0.02:-5>>, tensor<3x2x!quant.uniform<i8:f32, 0.005>>, tensor<3x2x!quant.uniform<i8:f32, 0.005>>, tensor<3x2x!quant.uniform<i8:f32, 0.009>>, tensor<3x2x!quant.uniform<i8:f32, 0.008>>, tensor<3x3x!quant.uniform<i8:f32, 0.01>>, tensor<3x3x!quant.uniform<i8:f32, 0.008>>, tensor<3x3x!quant.uniform<i8:f32, 0.011>>, tensor<3x3x!quant.uniform<i8:f32, 0.009>>, none, none, none, tensor<3x!quant.uniform<i32:f32, 0.0002>>, tensor<3x!quant.uniform<i32:f32, 0.0002>>, tensor<3x!quant.uniform<i32:f32, 0.0002>>, tensor<3x!quant.uniform<i32:f32, 0.0002>>, none, none, tensor<2x3x!quant.uniform<i8:f32, 0.0078:3>>, tensor<2x3x!quant.uniform<i16:f32, 0.0001220703125>>, none, none, none, none) -> (tensor<2x4x3x!quant.uniform<i8:f32, 0.0078:3>>)
  return %y : tensor<2x4x3x!quant.uniform<i8:f32, 0.0078:3>>
}

// -----

// case: lstm_int8_every_part
// peer: reference
// steps: 2
// profiles: optimized xnnpack
func.func @main(%x: tensor<4x2x2x!quant.uniform<i8:f32, 0.02:-5>>) -> (tensor<4x2x3x!quant.uniform<i8:f32, 0.0078:3>>) {
  %wf = "tfl.pseudo_qconst"() {qtype = tensor<3x2x!quant.uniform<i8:f32, 0.006>>, value = dense<[[36, -77], [-80, 95], [66, 23]]> : tensor<3x2xi8>} : () -> tensor<3x2x!quant.uniform<i8:f32, 0.006>>
  %wc = "tfl.pseudo_qconst"() {qtype = tensor<3x2x!quant.uniform<i8:f32, 0.01>>, value = dense<[[-45, 56], [-75, -14], [-90, -31]]> : tensor<3x2xi8>} : () -> tensor<3x2x!quant.uniform<i8:f32, 0.01>>
  %wo = "tfl.pseudo_qconst"() {qtype = tensor<3x2x!quant.uniform<i8:f32, 0.006>>, value = dense<[[-20, -6], [-119, -40], [88, -17]]> : tensor<3x2xi8>} : () -> tensor<3x2x!quant.uniform<i8:f32, 0.006>>
  %rf = "tfl.pseudo_qconst"() {qtype = tensor<3x3x!quant.uniform<i8:f32, 0.008>>, value = dense<[[-101, -29, 120], [12, -122, 57], [69, -30, -119]]> : tensor<3x3xi8>} : () -> tensor<3x3x!quant.uniform<i8:f32, 0.008>>
  %rc = "tfl.pseudo_qconst"() {qtype = tensor<3x3x!quant.uniform<i8:f32, 0.01>>, value = dense<[[-63, 107, -35], [-29, 75, -92], [-120, 66, 109]]> : tensor<3x3xi8>} : () -> tensor<3x3x!quant.uniform<i8:f32, 0.01>>
  %ro = "tfl.pseudo_qconst"() {qtype = tensor<3x3x!quant.uniform<i8:f32, 0.011>>, value = dense<[[-95, -90, -41], [54, 105, 83], [-32, 107, -62]]> : tensor<3x3xi8>} : () -> tensor<3x3x!quant.uniform<i8:f32, 0.011>>
  %pf = "tfl.pseudo_qconst"() {qtype = tensor<3x!quant.uniform<i16:f32, 0.0003>>, value = dense<[-15065, -2610, -16328]> : tensor<3xi16>} : () -> tensor<3x!quant.uniform<i16:f32, 0.0003>>
  %po = "tfl.pseudo_qconst"() {qtype = tensor<3x!quant.uniform<i16:f32, 0.0003>>, value = dense<[7146, 19515, -15711]> : tensor<3xi16>} : () -> tensor<3x!quant.uniform<i16:f32, 0.0003>>
  %bf = "tfl.pseudo_qconst"() {qtype = tensor<3x!quant.uniform<i32:f32, 0.0002>>, value = dense<[-2300, -1929, -1939]> : tensor<3xi32>} : () -> tensor<3x!quant.uniform<i32:f32, 0.0002>>
  %bc = "tfl.pseudo_qconst"() {qtype = tensor<3x!quant.uniform<i32:f32, 0.0002>>, value = dense<[209, 450, 2704]> : tensor<3xi32>} : () -> tensor<3x!quant.uniform<i32:f32, 0.0002>>
  %bo = "tfl.pseudo_qconst"() {qtype = tensor<3x!quant.uniform<i32:f32, 0.0002>>, value = dense<[-322, 2561, 1503]> : tensor<3xi32>} : () -> tensor<3x!quant.uniform<i32:f32, 0.0002>>
  %wp = "tfl.pseudo_qconst"() {qtype = tensor<3x3x!quant.uniform<i8:f32, 0.01>>, value = dense<[[-79, -12, 106], [64, -72, 88], [69, -90, -110]]> : tensor<3x3xi8>} : () -> tensor<3x3x!quant.uniform<i8:f32, 0.01>>
  %bp = "tfl.pseudo_qconst"() {qtype = tensor<3x!quant.uniform<i32:f32, 0.0002>>, value = dense<[-1447, -160, -2079]> : tensor<3xi32>} : () -> tensor<3x!quant.uniform<i32:f32, 0.0002>>
  %h = "tfl.pseudo_qconst"() {qtype = tensor<2x3x!quant.uniform<i8:f32, 0.0078:3>>, value = dense<0> : tensor<2x3xi8>} : () -> tensor<2x3x!quant.uniform<i8:f32, 0.0078:3>>
  %c = "tfl.pseudo_qconst"() {qtype = tensor<2x3x!quant.uniform<i16:f32, 0.00048828125>>, value = dense<0> : tensor<2x3xi16>} : () -> tensor<2x3x!quant.uniform<i16:f32, 0.00048828125>>
  %nf = "tfl.pseudo_qconst"() {qtype = tensor<3x!quant.uniform<i16:f32, 0.00011>>, value = dense<[-18698, -15592, -7448]> : tensor<3xi16>} : () -> tensor<3x!quant.uniform<i16:f32, 0.00011>>
  %nc = "tfl.pseudo_qconst"() {qtype = tensor<3x!quant.uniform<i16:f32, 0.00011>>, value = dense<[-4409, -7511, -2111]> : tensor<3xi16>} : () -> tensor<3x!quant.uniform<i16:f32, 0.00011>>
  %no = "tfl.pseudo_qconst"() {qtype = tensor<3x!quant.uniform<i16:f32, 0.00011>>, value = dense<[8790, -10089, -1799]> : tensor<3xi16>} : () -> tensor<3x!quant.uniform<i16:f32, 0.00011>>
  %none = "tfl.no_value"() {value} : () -> none
  %y = "tfl.unidirectional_sequence_lstm"(%x, %none, %wf, %wc, %wo, %none, %rf, %rc, %ro, %none, %pf, %po, %none, %bf, %bc, %bo, %wp, %bp, %h, %c, %none, %nf, %nc, %no)
    {fused_activation_function = "TANH", cell_clip = 0.75 : f32, proj_clip = 0.5 : f32, time_major = true,
     input_to_input_intermediate = tensor<0x!quant.uniform<i16:f32, 0.0003>>,
     input_to_forget_intermediate = tensor<0x!quant.uniform<i16:f32, 0.0003>>,
     input_to_cell_intermediate = tensor<0x!quant.uniform<i16:f32, 0.0003>>,
     input_to_output_intermediate = tensor<0x!quant.uniform<i16:f32, 0.0003>>,
     effective_hidden_scale_intermediate = tensor<0x!quant.uniform<i8:f32, 0.0078:3>>}
    : (tensor<4x2x2x!quant.uniform<i8:f32, 0.02:-5>>, none, tensor<3x2x!quant.uniform<i8:f32, 0.006>>, tensor<3x2x!quant.uniform<i8:f32, 0.01>>, tensor<3x2x!quant.uniform<i8:f32, 0.006>>, none, tensor<3x3x!quant.uniform<i8:f32, 0.008>>, tensor<3x3x!quant.uniform<i8:f32, 0.01>>, tensor<3x3x!quant.uniform<i8:f32, 0.011>>, none, tensor<3x!quant.uniform<i16:f32, 0.0003>>, tensor<3x!quant.uniform<i16:f32, 0.0003>>, none, tensor<3x!quant.uniform<i32:f32, 0.0002>>, tensor<3x!quant.uniform<i32:f32, 0.0002>>, tensor<3x!quant.uniform<i32:f32, 0.0002>>, tensor<3x3x!quant.uniform<i8:f32, 0.01>>, tensor<3x!quant.uniform<i32:f32, 0.0002>>, tensor<2x3x!quant.uniform<i8:f32, 0.0078:3>>, tensor<2x3x!quant.uniform<i16:f32, 0.00048828125>>, none, tensor<3x!quant.uniform<i16:f32, 0.00011>>, tensor<3x!quant.uniform<i16:f32, 0.00011>>, tensor<3x!quant.uniform<i16:f32, 0.00011>>) -> (tensor<4x2x3x!quant.uniform<i8:f32, 0.0078:3>>)
  return %y : tensor<4x2x3x!quant.uniform<i8:f32, 0.0078:3>>
}

// -----

// case: lstm_peepholes_for_all_or_none
// error: 2 peephole weights for all gates
func.func @main(%x: tensor<1x1x1xf32>) -> (tensor<1x1x1xf32>) {
  %wi = arith.constant dense<[[0.5]]> : tensor<1x1xf32>
  %wf = arith.constant dense<[[-0.9375]]> : tensor<1x1xf32>
  %wc = arith.constant dense<[[0.9375]]> : tensor<1x1xf32>
  %wo = arith.constant dense<[[1.0]]> : tensor<1x1xf32>
  %ri = arith.constant dense<[[-0.4375]]> : tensor<1x1xf32>
  %rf = arith.constant dense<[[0.8125]]> : tensor<1x1xf32>
  %rc = arith.constant dense<[[-0.5]]> : tensor<1x1xf32>
  %ro = arith.constant dense<[[0.875]]> : tensor<1x1xf32>
  %pi = arith.constant dense<[0.3125]> : tensor<1xf32>
  %pf = arith.constant dense<[-0.5]> : tensor<1xf32>
  %po = arith.constant dense<[-0.875]> : tensor<1xf32>
  %bi = arith.constant dense<[-0.1875]> : tensor<1xf32>
  %bf = arith.constant dense<[0.5]> : tensor<1xf32>
  %bc = arith.constant dense<[-0.5625]> : tensor<1xf32>
  %bo = arith.constant dense<[0.0]> : tensor<1xf32>
  %h = arith.constant dense<0.0> : tensor<1x1xf32>
  %c = arith.constant dense<0.0> : tensor<1x1xf32>
  %none = "tfl.no_value"() {value} : () -> none
  %y = "tfl.unidirectional_sequence_lstm"(%x, %wi, %wf, %wc, %wo, %ri, %rf, %rc, %ro, %pi, %none, %po, %bi, %bf, %bc, %bo, %none, %none, %h, %c, %none, %none, %none, %none)
    {fused_activation_function = "TANH", time_major = false}
    : (tensor<1x1x1xf32>, tensor<1x1xf32>, tensor<1x1xf32>, tensor<1x1xf32>, tensor<1x1xf32>, tensor<1x1xf32>, tensor<1x1xf32>, tensor<1x1xf32>, tensor<1x1xf32>, tensor<1xf32>, none, tensor<1xf32>, tensor<1xf32>, tensor<1xf32>, tensor<1xf32>, tensor<1xf32>, none, none, tensor<1x1xf32>, tensor<1x1xf32>, none, none, none, none) -> (tensor<1x1x1xf32>)
  return %y : tensor<1x1x1xf32>
}

// -----

// case: lstm_cell_scale_is_a_power_of_two
// error: 2 power of two
func.func @main(%x: tensor<1x1x1x!quant.uniform<i8:f32, 0.02:-5>>) -> (tensor<1x1x1x!quant.uniform<i8:f32, 0.0078:3>>) {
  %wf = "tfl.pseudo_qconst"() {qtype = tensor<1x1x!quant.uniform<i8:f32, 0.004>>, value = dense<[[-19]]> : tensor<1x1xi8>} : () -> tensor<1x1x!quant.uniform<i8:f32, 0.004>>
  %wc = "tfl.pseudo_qconst"() {qtype = tensor<1x1x!quant.uniform<i8:f32, 0.004>>, value = dense<[[124]]> : tensor<1x1xi8>} : () -> tensor<1x1x!quant.uniform<i8:f32, 0.004>>
  %wo = "tfl.pseudo_qconst"() {qtype = tensor<1x1x!quant.uniform<i8:f32, 0.008>>, value = dense<[[87]]> : tensor<1x1xi8>} : () -> tensor<1x1x!quant.uniform<i8:f32, 0.008>>
  %rf = "tfl.pseudo_qconst"() {qtype = tensor<1x1x!quant.uniform<i8:f32, 0.004>>, value = dense<[[-85]]> : tensor<1x1xi8>} : () -> tensor<1x1x!quant.uniform<i8:f32, 0.004>>
  %rc = "tfl.pseudo_qconst"() {qtype = tensor<1x1x!quant.uniform<i8:f32, 0.005>>, value = dense<[[18]]> : tensor<1x1xi8>} : () -> tensor<1x1x!quant.uniform<i8:f32, 0.005>>
  %ro = "tfl.pseudo_qconst"() {qtype = tensor<1x1x!quant.uniform<i8:f32, 0.01>>, value = dense<[[27]]> : tensor<1x1xi8>} : () -> tensor<1x1x!quant.uniform<i8:f32, 0.01>>
  %bf = "tfl.pseudo_qconst"() {qtype = tensor<1x!quant.uniform<i32:f32, 0.0002>>, value = dense<[-95]> : tensor<1xi32>} : () -> tensor<1x!quant.uniform<i32:f32, 0.0002>>
  %bc = "tfl.pseudo_qconst"() {qtype = tensor<1x!quant.uniform<i32:f32, 0.0002>>, value = dense<[2653]> : tensor<1xi32>} : () -> tensor<1x!quant.uniform<i32:f32, 0.0002>>
  %bo = "tfl.pseudo_qconst"() {qtype = tensor<1x!quant.uniform<i32:f32, 0.0002>>, value = dense<[-1898]> : tensor<1xi32>} : () -> tensor<1x!quant.uniform<i32:f32, 0.0002>>
  %h = "tfl.pseudo_qconst"() {qtype = tensor<1x1x!quant.uniform<i8:f32, 0.0078:3>>, value = dense<0> : tensor<1x1xi8>} : () -> tensor<1x1x!quant.uniform<i8:f32, 0.0078:3>>
  %c = "tfl.pseudo_qconst"() {qtype = tensor<1x1x!quant.uniform<i16:f32, 0.003>>, value = dense<0> : tensor<1x1xi16>} : () -> tensor<1x1x!quant.uniform<i16:f32, 0.003>>
  %none = "tfl.no_value"() {value} : () -> none
  %y = "tfl.unidirectional_sequence_lstm"(%x, %none, %wf, %wc, %wo, %none, %rf, %rc, %ro, %none, %none, %none, %none, %bf, %bc, %bo, %none, %none, %h, %c, %none, %none, %none, %none)
    {fused_activation_function = "TANH", time_major = false,
     input_to_input_intermediate = tensor<0x!quant.uniform<i16:f32, 0.0003>>,
     input_to_forget_intermediate = tensor<0x!quant.uniform<i16:f32, 0.0003>>,
     input_to_cell_intermediate = tensor<0x!quant.uniform<i16:f32, 0.0003>>,
     input_to_output_intermediate = tensor<0x!quant.uniform<i16:f32, 0.0003>>,
     effective_hidden_scale_intermediate = tensor<0x!quant.uniform<i8:f32, 0.0078:3>>}
    : (tensor<1x1x1x!quant.uniform<i8:f32, 0.02:-5>>, none, tensor<1x1x!quant.uniform<i8:f32, 0.004>>, tensor<1x1x!quant.uniform<i8:f32, 0.004>>, tensor<1x1x!quant.uniform<i8:f32, 0.008>>, none, tensor<1x1x!quant.uniform<i8:f32, 0.004>>, tensor<1x1x!quant.uniform<i8:f32, 0.005>>, tensor<1x1x!quant.uniform<i8:f32, 0.01>>, none, none, none, none, tensor<1x!quant.uniform<i32:f32, 0.0002>>, tensor<1x!quant.uniform<i32:f32, 0.0002>>, tensor<1x!quant.uniform<i32:f32, 0.0002>>, none, none, tensor<1x1x!quant.uniform<i8:f32, 0.0078:3>>, tensor<1x1x!quant.uniform<i16:f32, 0.003>>, none, none, none, none) -> (tensor<1x1x1x!quant.uniform<i8:f32, 0.0078:3>>)
  return %y : tensor<1x1x1x!quant.uniform<i8:f32, 0.0078:3>>
}

// -----

// case: basic_lstm_f32
// peer: reference
// tolerance: 1e-5
func.func @main(%x: tensor<24x2xf32>, %h: tensor<24x2xf32>, %c: tensor<24x2xf32>) -> (tensor<24x2xf32>, tensor<24x2xf32>, tensor<24x4xf32>, tensor<24x8xf32>) {
  %w = arith.constant dense<[[-0.6875, 0.375, 0.75, -0.5], [-0.5, 0.0625, 0.5625, -0.4375], [0.6875, 0.0625, 0.4375, 0.25], [-0.0625, 0.0625, 1.0, -0.1875], [0.9375, 0.625, -0.625, 0.75], [-0.25, -0.6875, -0.5, -0.75], [-0.3125, -0.8125, 0.0625, 1.0], [0.9375, 0.9375, -0.5, -0.5625]]> : tensor<8x4xf32>
  %b = arith.constant dense<[0.375, 1.0, 0.6875, -0.625, 0.5, 0.0, -0.125, 0.0]> : tensor<8xf32>
  %y0, %y1, %y2, %y3 = "tfl.basic_lstm"(%x, %h, %w, %b, %c)
    {fused_activation_function = "TANH"}
    : (tensor<24x2xf32>, tensor<24x2xf32>, tensor<8x4xf32>, tensor<8xf32>, tensor<24x2xf32>) -> (tensor<24x2xf32>, tensor<24x2xf32>, tensor<24x4xf32>, tensor<24x8xf32>)
  return %y0, %y1, %y2, %y3 : tensor<24x2xf32>, tensor<24x2xf32>, tensor<24x4xf32>, tensor<24x8xf32>
}

// -----

// case: basic_lstm_uint8
// peer: reference
// profiles: optimized xnnpack
func.func @main(%x: tensor<24x2x!quant.uniform<u8:f32, 0.0078125:128>>, %h: tensor<24x2x!quant.uniform<u8:f32, 0.0078125:128>>, %c: tensor<24x2x!quant.uniform<i16:f32, 0.00048828125>>) -> (tensor<24x2x!quant.uniform<u8:f32, 0.0078125:128>>, tensor<24x2x!quant.uniform<i16:f32, 0.00048828125>>, tensor<24x4x!quant.uniform<u8:f32, 0.0078125:128>>, tensor<24x8x!quant.uniform<i16:f32, 0.000244140625>>) {
  %w = "tfl.pseudo_qconst"() {qtype = tensor<8x4x!quant.uniform<u8:f32, 0.015625:120>>, value = dense<[[11, 106, 74, -118], [67, -48, -42, 25], [123, -112, 3, -68], [105, -9, 90, 97], [-103, 66, 74, 84], [124, 66, 85, 53], [-53, 89, 51, 46], [121, 60, -42, -51]]> : tensor<8x4xi8>} : () -> tensor<8x4x!quant.uniform<u8:f32, 0.015625:120>>
  %b = "tfl.pseudo_qconst"() {qtype = tensor<8x!quant.uniform<i32:f32, 0.0000457763671875>>, value = dense<[-1033, -1994, -2513, 1539, 1701, -2005, -636, 2517]> : tensor<8xi32>} : () -> tensor<8x!quant.uniform<i32:f32, 0.0000457763671875>>
  %y0, %y1, %y2, %y3 = "tfl.basic_lstm"(%x, %h, %w, %b, %c)
    {fused_activation_function = "TANH"}
    : (tensor<24x2x!quant.uniform<u8:f32, 0.0078125:128>>, tensor<24x2x!quant.uniform<u8:f32, 0.0078125:128>>, tensor<8x4x!quant.uniform<u8:f32, 0.015625:120>>, tensor<8x!quant.uniform<i32:f32, 0.0000457763671875>>, tensor<24x2x!quant.uniform<i16:f32, 0.00048828125>>) -> (tensor<24x2x!quant.uniform<u8:f32, 0.0078125:128>>, tensor<24x2x!quant.uniform<i16:f32, 0.00048828125>>, tensor<24x4x!quant.uniform<u8:f32, 0.0078125:128>>, tensor<24x8x!quant.uniform<i16:f32, 0.000244140625>>)
  return %y0, %y1, %y2, %y3 : tensor<24x2x!quant.uniform<u8:f32, 0.0078125:128>>, tensor<24x2x!quant.uniform<i16:f32, 0.00048828125>>, tensor<24x4x!quant.uniform<u8:f32, 0.0078125:128>>, tensor<24x8x!quant.uniform<i16:f32, 0.000244140625>>
}

// -----

// case: bidirectional
// peer: reference
// file: models/bidirectional.tflite
// steps: 2
// tolerance: 1e-5
// An RNN with auxiliary weights and merged outputs, an LSTM whose backward layer reads the auxiliary input, and `rnn`.

// -----

// case: bidirectional_json
// file: models/bidirectional.json
// like: bidirectional
// steps: 2
// tolerance: 1e-5

// -----

// case: lstm_8x8_8
// peer: reference
// file: models/lstm_8x8_8.tflite
// steps: 4
// The LSTM with 8-bit gates, which has twelve intermediates.

// -----

// case: lstm_8x8_8_json
// file: models/lstm_8x8_8.json
// like: lstm_8x8_8
// steps: 4

// -----

// case: lstm_int8_micro
// peer: micro
// file: models/lstm_int8_micro.tflite
// steps: 2
// flags: --profile micro

// -----

// case: lstm_int16
// peer: micro
// file: models/lstm_int16.tflite
// steps: 2

// -----

// case: svdf_int8_state
// peer: micro
// file: models/svdf_int8_state.tflite
// steps: 2

// -----

// case: basic_lstm_variables
// peer: reference
// file: models/basic_lstm.tflite
// steps: 3
// tolerance: 1e-5
// A basic cell of two units, whose previous activation and state are variable tensors.
