// case: fft
// peer: tensorflow
// tolerance: 2e-6
func.func @main(%z: tensor<2x3x5xcomplex<f32>>, %x: tensor<5x6xf32>) -> (tensor<2x3x5xcomplex<f32>>, tensor<2x3x5xcomplex<f32>>, tensor<4x3xcomplex<f32>>, tensor<2x3x8xf32>) {
  %lengths = "tf.Const"() {value = dense<[4, 5]> : tensor<2xi32>} : () -> tensor<2xi32>
  %length = "tf.Const"() {value = dense<[8]> : tensor<1xi32>} : () -> tensor<1xi32>
  %0 = "tf.FFT"(%z) : (tensor<2x3x5xcomplex<f32>>) -> tensor<2x3x5xcomplex<f32>>
  %1 = "tf.IFFT3D"(%z) : (tensor<2x3x5xcomplex<f32>>) -> tensor<2x3x5xcomplex<f32>>
  %2 = "tf.RFFT2D"(%x, %lengths) : (tensor<5x6xf32>, tensor<2xi32>) -> tensor<4x3xcomplex<f32>>
  %3 = "tf.IRFFT"(%z, %length) : (tensor<2x3x5xcomplex<f32>>, tensor<1xi32>) -> tensor<2x3x8xf32>
  return %0, %1, %2, %3 : tensor<2x3x5xcomplex<f32>>, tensor<2x3x5xcomplex<f32>>, tensor<4x3xcomplex<f32>>, tensor<2x3x8xf32>
}

// -----

// case: fused_batch_norm
// peer: tensorflow
// tolerance: 2e-6
func.func @main(%x: tensor<2x3x2x3xf32>, %scale: tensor<3xf32>, %offset: tensor<3xf32>, %mean: tensor<3xf32>) -> (tensor<2x3x2x3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<2x3x2x3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<2x3x2x3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<3xf32>) {
  %variance = "tf.Const"() {value = dense<[0.5, 1.25, 2.0]> : tensor<3xf32>} : () -> tensor<3xf32>
  %0:6 = "tf.FusedBatchNormV3"(%x, %scale, %offset, %mean, %variance) {is_training = false} : (tensor<2x3x2x3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<3xf32>) -> (tensor<2x3x2x3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<*xf32>)
  %1:6 = "tf.FusedBatchNormV3"(%x, %scale, %offset, %mean, %variance) {data_format = "NCHW", exponential_avg_factor = 0.25 : f32} : (tensor<2x3x2x3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<3xf32>) -> (tensor<2x3x2x3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<*xf32>)
  %2:5 = "tf.FusedBatchNorm"(%x, %scale, %offset, %mean, %variance) {epsilon = 0.01 : f32} : (tensor<2x3x2x3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<3xf32>) -> (tensor<2x3x2x3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<3xf32>)
  return %0#0, %0#1, %0#2, %1#0, %1#1, %1#2, %1#3, %1#4, %2#0, %2#1, %2#2, %2#3, %2#4 : tensor<2x3x2x3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<2x3x2x3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<2x3x2x3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<3xf32>
}

// -----

// case: fused_batch_norm_gradient
// peer: tensorflow
// tolerance: 2e-6
func.func @main(%dy: tensor<2x3x2x3xf32>, %x: tensor<2x3x2x3xf32>, %scale: tensor<3xf32>, %mean: tensor<3xf32>) -> (tensor<2x3x2x3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<2x3x2x3xf32>, tensor<3xf32>, tensor<3xf32>) {
  %variance = "tf.Const"() {value = dense<[0.5, 1.25, 2.0]> : tensor<3xf32>} : () -> tensor<3xf32>
  %0:5 = "tf.FusedBatchNormGrad"(%dy, %x, %scale, %mean, %variance) {is_training = true} : (tensor<2x3x2x3xf32>, tensor<2x3x2x3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<3xf32>) -> (tensor<2x3x2x3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<*xf32>, tensor<*xf32>)
  %1:5 = "tf.FusedBatchNormGrad"(%dy, %x, %scale, %mean, %variance) {is_training = false} : (tensor<2x3x2x3xf32>, tensor<2x3x2x3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<3xf32>) -> (tensor<2x3x2x3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<*xf32>, tensor<*xf32>)
  return %0#0, %0#1, %0#2, %1#0, %1#1, %1#2 : tensor<2x3x2x3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<2x3x2x3xf32>, tensor<3xf32>, tensor<3xf32>
}

// -----

// case: uniform
// peer: tensorflow
func.func @main(%logits: tensor<1x4xf32>) -> (tensor<3x3xf32>, tensor<3x3xf64>, tensor<3x3xf16>, tensor<3x3xbf16>, tensor<3x3xi32>, tensor<1x6xi64>) {
  %shape = "tf.Const"() {value = dense<[3, 3]> : tensor<2xi32>} : () -> tensor<2xi32>
  %low = "tf.Const"() {value = dense<-5> : tensor<i32>} : () -> tensor<i32>
  %high = "tf.Const"() {value = dense<90> : tensor<i32>} : () -> tensor<i32>
  %samples = "tf.Const"() {value = dense<6> : tensor<i32>} : () -> tensor<i32>
  %0 = "tf.RandomUniform"(%shape) {seed = 7 : i64, seed2 = 11 : i64} : (tensor<2xi32>) -> tensor<3x3xf32>
  %1 = "tf.RandomUniform"(%shape) {seed = 7 : i64, seed2 = 11 : i64} : (tensor<2xi32>) -> tensor<3x3xf64>
  %2 = "tf.RandomUniform"(%shape) {seed = 7 : i64, seed2 = 11 : i64} : (tensor<2xi32>) -> tensor<3x3xf16>
  %3 = "tf.RandomUniform"(%shape) {seed = 7 : i64, seed2 = 11 : i64} : (tensor<2xi32>) -> tensor<3x3xbf16>
  %4 = "tf.RandomUniformInt"(%shape, %low, %high) {seed = 7 : i64, seed2 = 11 : i64} : (tensor<2xi32>, tensor<i32>, tensor<i32>) -> tensor<3x3xi32>
  %5 = "tf.Multinomial"(%logits, %samples) {seed = 7 : i64, seed2 = 11 : i64} : (tensor<1x4xf32>, tensor<i32>) -> tensor<1x6xi64>
  return %0, %1, %2, %3, %4, %5 : tensor<3x3xf32>, tensor<3x3xf64>, tensor<3x3xf16>, tensor<3x3xbf16>, tensor<3x3xi32>, tensor<1x6xi64>
}

// -----

// case: normal
// peer: tensorflow
// tolerance: 3e-7
func.func @main() -> (tensor<3x3xf32>, tensor<3x3xf64>, tensor<3x3xf32>, tensor<3x3xf64>) {
  %shape = "tf.Const"() {value = dense<[3, 3]> : tensor<2xi32>} : () -> tensor<2xi32>
  %0 = "tf.RandomStandardNormal"(%shape) {seed = 7 : i64, seed2 = 11 : i64} : (tensor<2xi32>) -> tensor<3x3xf32>
  %1 = "tf.RandomStandardNormal"(%shape) {seed = 7 : i64, seed2 = 11 : i64} : (tensor<2xi32>) -> tensor<3x3xf64>
  %2 = "tf.TruncatedNormal"(%shape) {seed = 7 : i64, seed2 = 11 : i64} : (tensor<2xi32>) -> tensor<3x3xf32>
  %3 = "tf.TruncatedNormal"(%shape) {seed = 7 : i64, seed2 = 11 : i64} : (tensor<2xi32>) -> tensor<3x3xf64>
  return %0, %1, %2, %3 : tensor<3x3xf32>, tensor<3x3xf64>, tensor<3x3xf32>, tensor<3x3xf64>
}

// -----

// case: stateless
// peer: tensorflow
func.func @main(%seed: tensor<2xi32>) -> (tensor<3x3xf32>, tensor<3x3xi64>, tensor<3x3xf32>) {
  %shape = "tf.Const"() {value = dense<[3, 3]> : tensor<2xi32>} : () -> tensor<2xi32>
  %low = "tf.Const"() {value = dense<-5> : tensor<i64>} : () -> tensor<i64>
  %high = "tf.Const"() {value = dense<9000000000> : tensor<i64>} : () -> tensor<i64>
  %key, %counter = "tf.StatelessRandomGetKeyCounter"(%seed) : (tensor<2xi32>) -> (tensor<1xui64>, tensor<2xui64>)
  %alg = "tf.Const"() {value = dense<3> : tensor<i32>} : () -> tensor<i32>
  %0 = "tf.StatelessRandomUniform"(%shape, %seed) : (tensor<2xi32>, tensor<2xi32>) -> tensor<3x3xf32>
  %1 = "tf.StatelessRandomUniformInt"(%shape, %seed, %low, %high) : (tensor<2xi32>, tensor<2xi32>, tensor<i64>, tensor<i64>) -> tensor<3x3xi64>
  %2 = "tf.StatelessRandomUniformV2"(%shape, %key, %counter, %alg) : (tensor<2xi32>, tensor<1xui64>, tensor<2xui64>, tensor<i32>) -> tensor<3x3xf32>
  return %0, %1, %2 : tensor<3x3xf32>, tensor<3x3xi64>, tensor<3x3xf32>
}
