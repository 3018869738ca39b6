//! Quantization of the float input of a hybrid op, a row at a time (LiteRT's `portable_tensor_utils.cc`).

/// How a row's scale and zero point are chosen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scheme {
    /// `127 / max |x|`, with the zero point 0.
    Symmetric,
    /// The row's range, widened to hold 0, covers all 256 codes.
    Asymmetric,
}

/// A quantized row stands for `scale · (stored - zero_point)`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct RowQuantization {
    pub scale: f32,
    pub zero_point: i32,
}

/// Quantizes `row` into `out`, which has its length. A row of zeros gets the scale 1.
pub fn quantize_row(row: &[f32], scheme: Scheme, out: &mut [i8]) -> RowQuantization {
    let (min, max) = row.iter().fold((0.0f32, 0.0f32), |(min, max), &x| (min.min(x), max.max(x)));
    if min == max {
        out.fill(0);
        return RowQuantization { scale: 1.0, zero_point: 0 };
    }
    let (scale, inverse, zero_point, lowest) = match scheme {
        Scheme::Symmetric => (max.max(-min) / 127.0, 127.0 / max.max(-min), 0, -127),
        Scheme::Asymmetric => {
            let scale = (f64::from(max) - f64::from(min)) / 255.0;
            let (below, above) = (f64::from(min) / scale, f64::from(max) / scale);
            let zero_point = if 128.0 + below.abs() < 127.0 + above.abs() { -128.0 - below } else { 127.0 - above };
            (scale as f32, 1.0 / scale as f32, i32::from(zero_point.round() as i8), -128)
        }
    };
    for (out, x) in out.iter_mut().zip(row) {
        *out = ((zero_point as f32 + x * inverse).round() as i8).max(lowest);
    }
    RowQuantization { scale, zero_point }
}
