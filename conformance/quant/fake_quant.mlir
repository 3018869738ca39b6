// case: tfl
// peer: reference
// input: 43xf32=-1.05,-1.0,-0.95,-0.9,-0.85,-0.8,-0.75,-0.7,-0.65,-0.6,-0.55,-0.5,-0.45,-0.4,-0.35,-0.3,-0.25,-0.2,-0.15,-0.1,-0.05,0.0,0.05,0.1,0.15,0.2,0.25,0.3,0.35,0.4,0.45,0.5,0.55,0.6,0.65,0.7,0.75,0.8,0.85,0.9,0.95,1.0,1.05
// input: 12xf32=0,-0.0,inf,-inf,nan,0.5,-0.5,2.5,-0.3,3e38,-10,17
func.func @main(%a: tensor<43xf32>, %b: tensor<12xf32>) -> (tensor<43xf32>, tensor<12xf32>) {
  %0 = "tfl.fake_quant"(%a) {min = -0.7 : f32, max = 0.9 : f32, num_bits = 4 : i32, narrow_range = false} : (tensor<43xf32>) -> tensor<43xf32>
  %1 = "tfl.fake_quant"(%b) {min = -0.7 : f32, max = 0.9 : f32, num_bits = 16 : i32, narrow_range = false} : (tensor<12xf32>) -> tensor<12xf32>
  return %0, %1 : tensor<43xf32>, tensor<12xf32>
}

// -----

// case: args_and_vars
// peer: tensorflow
// input: f32=-0.7
// input: f32=0.9
// input: 43xf32=-1.05,-1.0,-0.95,-0.9,-0.85,-0.8,-0.75,-0.7,-0.65,-0.6,-0.55,-0.5,-0.45,-0.4,-0.35,-0.3,-0.25,-0.2,-0.15,-0.1,-0.05,0.0,0.05,0.1,0.15,0.2,0.25,0.3,0.35,0.4,0.45,0.5,0.55,0.6,0.65,0.7,0.75,0.8,0.85,0.9,0.95,1.0,1.05
func.func @main(%min: tensor<f32>, %max: tensor<f32>, %a: tensor<43xf32>) -> (tensor<43xf32>, tensor<43xf32>, tensor<43xf32>, tensor<43xf32>) {
  %0 = "tf.FakeQuantWithMinMaxArgs"(%a) : (tensor<43xf32>) -> tensor<43xf32>
  %1 = "tf.FakeQuantWithMinMaxArgs"(%a) {min = -0.7 : f32, max = 0.9 : f32, num_bits = 4 : i64} : (tensor<43xf32>) -> tensor<43xf32>
  %2 = "tf.FakeQuantWithMinMaxVars"(%a, %min, %max) {num_bits = 4 : i64} : (tensor<43xf32>, tensor<f32>, tensor<f32>) -> tensor<43xf32>
  %3 = "tf.FakeQuantWithMinMaxVars"(%a, %min, %max) {num_bits = 13 : i64, narrow_range = true} : (tensor<43xf32>, tensor<f32>, tensor<f32>) -> tensor<43xf32>
  return %0, %1, %2, %3 : tensor<43xf32>, tensor<43xf32>, tensor<43xf32>, tensor<43xf32>
}

// -----

// case: per_channel
// peer: tensorflow
// input: 3xf32=-0.7,0,0.2
// input: 3xf32=0.9,0,1
func.func @main(%min: tensor<3xf32>, %max: tensor<3xf32>, %a: tensor<4x3xf32>) -> tensor<4x3xf32> {
  %0 = "tf.FakeQuantWithMinMaxVarsPerChannel"(%a, %min, %max) {num_bits = 3 : i64} : (tensor<4x3xf32>, tensor<3xf32>, tensor<3xf32>) -> tensor<4x3xf32>
  return %0 : tensor<4x3xf32>
}

// -----

// case: gradients
// peer: tensorflow
// tolerance: 1e-6
// input: f32=-0.7
// input: f32=0.9
// input: 3xf32=-0.7,0,0.2
// input: 3xf32=0.9,0,1
func.func @main(%min: tensor<f32>, %max: tensor<f32>, %mins: tensor<3xf32>, %maxes: tensor<3xf32>, %g: tensor<4x3xf32>, %a: tensor<4x3xf32>) -> (tensor<4x3xf32>, tensor<4x3xf32>, tensor<f32>, tensor<f32>, tensor<4x3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<4x3xf32>, tensor<f32>, tensor<f32>) {
  %0 = "tf.FakeQuantWithMinMaxArgsGradient"(%g, %a) {min = -0.5 : f32} : (tensor<4x3xf32>, tensor<4x3xf32>) -> tensor<4x3xf32>
  %1:3 = "tf.FakeQuantWithMinMaxVarsGradient"(%g, %a, %min, %max) : (tensor<4x3xf32>, tensor<4x3xf32>, tensor<f32>, tensor<f32>) -> (tensor<4x3xf32>, tensor<f32>, tensor<f32>)
  %2:3 = "tf.FakeQuantWithMinMaxVarsPerChannelGradient"(%g, %a, %mins, %maxes) : (tensor<4x3xf32>, tensor<4x3xf32>, tensor<3xf32>, tensor<3xf32>) -> (tensor<4x3xf32>, tensor<3xf32>, tensor<3xf32>)
  %3:3 = "tf.QuantizeAndDequantizeV4Grad"(%g, %a, %min, %max) : (tensor<4x3xf32>, tensor<4x3xf32>, tensor<f32>, tensor<f32>) -> (tensor<4x3xf32>, tensor<f32>, tensor<f32>)
  return %0, %1#0, %1#1, %1#2, %2#0, %2#1, %2#2, %3#0, %3#1, %3#2 : tensor<4x3xf32>, tensor<4x3xf32>, tensor<f32>, tensor<f32>, tensor<4x3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<4x3xf32>, tensor<f32>, tensor<f32>
}

// -----

// case: quantize_and_dequantize
// peer: tensorflow
// input: f32=-0.7
// input: f32=0.9
// input: i32=5
func.func @main(%min: tensor<f32>, %max: tensor<f32>, %bits: tensor<i32>, %a: tensor<4x3xf32>) -> (tensor<4x3xf32>, tensor<4x3xf32>, tensor<4x3xf32>) {
  %0 = "tf.QuantizeAndDequantizeV2"(%a, %min, %max) {signed_input = false, round_mode = "HALF_UP"} : (tensor<4x3xf32>, tensor<f32>, tensor<f32>) -> tensor<4x3xf32>
  %1 = "tf.QuantizeAndDequantizeV3"(%a, %min, %max, %bits) : (tensor<4x3xf32>, tensor<f32>, tensor<f32>, tensor<i32>) -> tensor<4x3xf32>
  %2 = "tf.QuantizeAndDequantizeV4"(%a, %min, %max) {range_given = true, narrow_range = true, num_bits = 4 : i64} : (tensor<4x3xf32>, tensor<f32>, tensor<f32>) -> tensor<4x3xf32>
  return %0, %1, %2 : tensor<4x3xf32>, tensor<4x3xf32>, tensor<4x3xf32>
}

// -----

// case: narrow_tfl
// error: 2 narrow_range
func.func @main(%a: tensor<4xf32>) -> tensor<4xf32> {
  %0 = "tfl.fake_quant"(%a) {min = -0.7 : f32, max = 0.9 : f32, num_bits = 8 : i32, narrow_range = true} : (tensor<4xf32>) -> tensor<4xf32>
  return %0 : tensor<4xf32>
}

// -----

// case: too_many_bits
// error: 2 num_bits
func.func @main(%a: tensor<4xf32>) -> tensor<4xf32> {
  %0 = "tf.FakeQuantWithMinMaxArgs"(%a) {num_bits = 17 : i64} : (tensor<4xf32>) -> tensor<4xf32>
  return %0 : tensor<4xf32>
}

// -----

// case: too_few_ranges
// error: 2 expected min of shape [4]
func.func @main(%a: tensor<4xf32>, %b: tensor<3xf32>) -> tensor<4xf32> {
  %0 = "tf.FakeQuantWithMinMaxVarsPerChannel"(%a, %b, %b) : (tensor<4xf32>, tensor<3xf32>, tensor<3xf32>) -> tensor<4xf32>
  return %0 : tensor<4xf32>
}
