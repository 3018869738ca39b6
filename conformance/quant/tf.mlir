// case: min_combined
// peer: tensorflow
// input: f32=-0.7
// input: f32=0.9
// input: 43xf32=-1.05,-1.0,-0.95,-0.9,-0.85,-0.8,-0.75,-0.7,-0.65,-0.6,-0.55,-0.5,-0.45,-0.4,-0.35,-0.3,-0.25,-0.2,-0.15,-0.1,-0.05,0.0,0.05,0.1,0.15,0.2,0.25,0.3,0.35,0.4,0.45,0.5,0.55,0.6,0.65,0.7,0.75,0.8,0.85,0.9,0.95,1.0,1.05
func.func @main(%min: tensor<f32>, %max: tensor<f32>, %a: tensor<43xf32>) -> (tensor<43x!tf_type.qint8>, tensor<f32>, tensor<f32>, tensor<43xf32>, tensor<43x!tf_type.quint16>, tensor<f32>, tensor<f32>, tensor<43xf32>) {
  %0:3 = "tf.QuantizeV2"(%a, %min, %max) {mode = "MIN_COMBINED"} : (tensor<43xf32>, tensor<f32>, tensor<f32>) -> (tensor<43x!tf_type.qint8>, tensor<f32>, tensor<f32>)
  %1 = "tf.Dequantize"(%0#0, %0#1, %0#2) {mode = "MIN_COMBINED"} : (tensor<43x!tf_type.qint8>, tensor<f32>, tensor<f32>) -> tensor<43xf32>
  %2:3 = "tf.QuantizeV2"(%a, %min, %max) {mode = "MIN_COMBINED"} : (tensor<43xf32>, tensor<f32>, tensor<f32>) -> (tensor<43x!tf_type.quint16>, tensor<f32>, tensor<f32>)
  %3 = "tf.Dequantize"(%2#0, %2#1, %2#2) {mode = "MIN_COMBINED"} : (tensor<43x!tf_type.quint16>, tensor<f32>, tensor<f32>) -> tensor<43xf32>
  return %0#0, %0#1, %0#2, %1, %2#0, %2#1, %2#2, %3 : tensor<43x!tf_type.qint8>, tensor<f32>, tensor<f32>, tensor<43xf32>, tensor<43x!tf_type.quint16>, tensor<f32>, tensor<f32>, tensor<43xf32>
}

// -----

// case: min_first
// peer: tensorflow
// input: f32=-0.7
// input: f32=0.9
// input: 43xf32=-1.05,-1.0,-0.95,-0.9,-0.85,-0.8,-0.75,-0.7,-0.65,-0.6,-0.55,-0.5,-0.45,-0.4,-0.35,-0.3,-0.25,-0.2,-0.15,-0.1,-0.05,0.0,0.05,0.1,0.15,0.2,0.25,0.3,0.35,0.4,0.45,0.5,0.55,0.6,0.65,0.7,0.75,0.8,0.85,0.9,0.95,1.0,1.05
func.func @main(%min: tensor<f32>, %max: tensor<f32>, %a: tensor<43xf32>) -> (tensor<43x!tf_type.qint8>, tensor<f32>, tensor<f32>, tensor<43xf32>, tensor<43x!tf_type.quint16>, tensor<f32>, tensor<f32>, tensor<43xf32>) {
  %0:3 = "tf.QuantizeV2"(%a, %min, %max) {mode = "MIN_FIRST"} : (tensor<43xf32>, tensor<f32>, tensor<f32>) -> (tensor<43x!tf_type.qint8>, tensor<f32>, tensor<f32>)
  %1 = "tf.Dequantize"(%0#0, %0#1, %0#2) {mode = "MIN_FIRST"} : (tensor<43x!tf_type.qint8>, tensor<f32>, tensor<f32>) -> tensor<43xf32>
  %2:3 = "tf.QuantizeV2"(%a, %min, %max) {mode = "MIN_FIRST"} : (tensor<43xf32>, tensor<f32>, tensor<f32>) -> (tensor<43x!tf_type.quint16>, tensor<f32>, tensor<f32>)
  %3 = "tf.Dequantize"(%2#0, %2#1, %2#2) {mode = "MIN_FIRST"} : (tensor<43x!tf_type.quint16>, tensor<f32>, tensor<f32>) -> tensor<43xf32>
  return %0#0, %0#1, %0#2, %1, %2#0, %2#1, %2#2, %3 : tensor<43x!tf_type.qint8>, tensor<f32>, tensor<f32>, tensor<43xf32>, tensor<43x!tf_type.quint16>, tensor<f32>, tensor<f32>, tensor<43xf32>
}

// -----

// case: scaled
// peer: tensorflow
// input: f32=-0.7
// input: f32=0.9
// input: 43xf32=-1.05,-1.0,-0.95,-0.9,-0.85,-0.8,-0.75,-0.7,-0.65,-0.6,-0.55,-0.5,-0.45,-0.4,-0.35,-0.3,-0.25,-0.2,-0.15,-0.1,-0.05,0.0,0.05,0.1,0.15,0.2,0.25,0.3,0.35,0.4,0.45,0.5,0.55,0.6,0.65,0.7,0.75,0.8,0.85,0.9,0.95,1.0,1.05
func.func @main(%min: tensor<f32>, %max: tensor<f32>, %a: tensor<43xf32>) -> (tensor<43x!tf_type.qint8>, tensor<f32>, tensor<f32>, tensor<43xf32>, tensor<43x!tf_type.quint16>, tensor<f32>, tensor<f32>, tensor<43xf32>) {
  %0:3 = "tf.QuantizeV2"(%a, %min, %max) {mode = "SCALED"} : (tensor<43xf32>, tensor<f32>, tensor<f32>) -> (tensor<43x!tf_type.qint8>, tensor<f32>, tensor<f32>)
  %1 = "tf.Dequantize"(%0#0, %0#1, %0#2) {mode = "SCALED"} : (tensor<43x!tf_type.qint8>, tensor<f32>, tensor<f32>) -> tensor<43xf32>
  %2:3 = "tf.QuantizeV2"(%a, %min, %max) {mode = "SCALED"} : (tensor<43xf32>, tensor<f32>, tensor<f32>) -> (tensor<43x!tf_type.quint16>, tensor<f32>, tensor<f32>)
  %3 = "tf.Dequantize"(%2#0, %2#1, %2#2) {mode = "SCALED"} : (tensor<43x!tf_type.quint16>, tensor<f32>, tensor<f32>) -> tensor<43xf32>
  return %0#0, %0#1, %0#2, %1, %2#0, %2#1, %2#2, %3 : tensor<43x!tf_type.qint8>, tensor<f32>, tensor<f32>, tensor<43xf32>, tensor<43x!tf_type.quint16>, tensor<f32>, tensor<f32>, tensor<43xf32>
}

// -----

// case: channels
// peer: tensorflow
// input: 3xf32=-0.7,0,0.2
// input: 3xf32=0.9,0,1
func.func @main(%min: tensor<3xf32>, %max: tensor<3xf32>, %a: tensor<4x3xf32>) -> (tensor<4x3x!tf_type.qint8>, tensor<3xf32>, tensor<3xf32>, tensor<4x3xf32>) {
  %0:3 = "tf.QuantizeV2"(%a, %min, %max) {mode = "SCALED", axis = 1 : i64, narrow_range = true, round_mode = "HALF_TO_EVEN"} : (tensor<4x3xf32>, tensor<3xf32>, tensor<3xf32>) -> (tensor<4x3x!tf_type.qint8>, tensor<3xf32>, tensor<3xf32>)
  %1 = "tf.Dequantize"(%0#0, %0#1, %0#2) {mode = "SCALED", axis = 1 : i64, narrow_range = true} : (tensor<4x3x!tf_type.qint8>, tensor<3xf32>, tensor<3xf32>) -> tensor<4x3xf32>
  return %0#0, %0#1, %0#2, %1 : tensor<4x3x!tf_type.qint8>, tensor<3xf32>, tensor<3xf32>, tensor<4x3xf32>
}

// -----

// case: uniform
// peer: tensorflow
// input: 3xf32=0.01,0.02,0.005
// input: 3xi32=1,-3,0
// input: f32=0.04
// input: i32=7
func.func @main(%scales: tensor<3xf32>, %points: tensor<3xi32>, %scale: tensor<f32>, %point: tensor<i32>, %a: tensor<4x3xf32>) -> (tensor<4x3x!tf_type.qint8>, tensor<4x3x!tf_type.qint8>, tensor<4x3xf32>) {
  %0 = "tf.UniformQuantize"(%a, %scales, %points) {quantization_axis = 1 : i64, quantization_min_val = -127 : i64, quantization_max_val = 127 : i64} : (tensor<4x3xf32>, tensor<3xf32>, tensor<3xi32>) -> tensor<4x3x!tf_type.qint8>
  %1 = "tf.UniformRequantize"(%0, %scales, %points, %scale, %point) {input_quantization_axis = 1 : i64, input_quantization_min_val = -127 : i64, input_quantization_max_val = 127 : i64, output_quantization_axis = -1 : i64, output_quantization_min_val = -127 : i64, output_quantization_max_val = 127 : i64} : (tensor<4x3x!tf_type.qint8>, tensor<3xf32>, tensor<3xi32>, tensor<f32>, tensor<i32>) -> tensor<4x3x!tf_type.qint8>
  %2 = "tf.UniformDequantize"(%1, %scale, %point) {quantization_axis = -1 : i64, quantization_min_val = -127 : i64, quantization_max_val = 127 : i64} : (tensor<4x3x!tf_type.qint8>, tensor<f32>, tensor<i32>) -> tensor<4x3xf32>
  return %0, %1, %2 : tensor<4x3x!tf_type.qint8>, tensor<4x3x!tf_type.qint8>, tensor<4x3xf32>
}

// -----

// case: aggregator
// peer: tensorflow
func.func @main(%a: tensor<43xf32>) -> (tensor<43xf32>, tensor<f32>, tensor<f32>, tensor<8xi64>) {
  %0:4 = "tf.CustomAggregator"(%a) {id = "0", calibration_method = 3 : i32, min_percentile = 0.0 : f32, max_percentile = 0.0 : f32, num_bins = 8 : i32} : (tensor<43xf32>) -> (tensor<43xf32>, tensor<f32>, tensor<f32>, tensor<8xi64>)
  return %0#0, %0#1, %0#2, %0#3 : tensor<43xf32>, tensor<f32>, tensor<f32>, tensor<8xi64>
}

// -----

// case: reversed_range
// error: 2 is below min_range
// input: f32=0.9
// input: f32=-0.7
func.func @main(%min: tensor<f32>, %max: tensor<f32>, %a: tensor<4x3xf32>) -> (tensor<4x3x!tf_type.qint8>, tensor<f32>, tensor<f32>) {
  %0:3 = "tf.QuantizeV2"(%a, %min, %max) : (tensor<4x3xf32>, tensor<f32>, tensor<f32>) -> (tensor<4x3x!tf_type.qint8>, tensor<f32>, tensor<f32>)
  return %0#0, %0#1, %0#2 : tensor<4x3x!tf_type.qint8>, tensor<f32>, tensor<f32>
}
