//! How far apart two tensors of one type are, and whether that is only rounding.

use kernels::elementwise::steps_apart;
use kernels::strided::unravel;
use serde::Serialize;

use super::rounding::Precision;
use crate::tensor::Scalar;
use crate::{DType, Quantization, Tensor};

/// What counts as rounding. By default it is measured from the program, for each element.
#[derive(Clone, Copy, Debug, Default, serde::Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Tolerance {
    /// With either of these, floats may differ by `atol + rtol · |expected|` instead of the default.
    pub rtol: Option<f64>,
    pub atol: Option<f64>,
    /// Steps of a quantized value, or of a float that was rounded to a grid. It also holds for plain integers.
    pub lsb: Option<u64>,
    /// Only equal bits pass.
    pub exact: bool,
}

impl Tolerance {
    pub const EXACT: Tolerance = Tolerance { rtol: None, atol: None, lsb: None, exact: true };

    /// Whether elements of this type are held to a bound that is measured from the program.
    pub(crate) fn is_measured(self, dtype: DType) -> bool {
        let is_given = if dtype.part().is_float() { self.rtol.or(self.atol).is_some() } else { self.lsb.is_some() };
        !self.exact && !is_given && dtype != DType::String
    }
}

/// What is known of a value beyond its elements.
#[derive(Clone, Copy, Default)]
pub(crate) struct Allowance<'a> {
    /// How far each element, or each part of a complex one, was seen to move; infinity if it may be anything.
    /// Empty if nothing has been measured.
    pub bounds: &'a [f64],
    /// The steps that it was rounded to, if it is a float.
    pub grid: Option<&'a Quantization>,
}

impl Allowance<'_> {
    pub fn bound(&self, position: usize) -> f64 {
        self.bounds.get(position).copied().unwrap_or(0.0)
    }

    pub fn step(&self, tensor: &Tensor, position: usize) -> Option<f64> {
        self.grid.map(|grid| f64::from(grid.affine_at(tensor.shape(), position).scale))
    }
}

#[derive(Clone, Copy, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Distance {
    /// Elements whose bits differ. Any NaN equals any NaN.
    pub differing: usize,
    pub max_ulp: u64,
    pub max_lsb: u64,
    /// Elements that are further apart than rounding explains.
    pub faults: usize,
    #[serde(skip)]
    pub first_fault: Option<usize>,
}

impl Distance {
    /// Compares tensors of the same type.
    pub(crate) fn between(expected: &Tensor, actual: &Tensor, tolerance: Tolerance, allowance: Allowance) -> Distance {
        let mut distance = Distance::default();
        if expected.bytes() == actual.bytes() {
            return distance;
        }
        let dtype = expected.dtype().part();
        let parts = expected.dtype().width() / dtype.width();
        let is_measured = tolerance.is_measured(dtype);
        let precision = dtype.is_float().then(|| Precision::of(dtype));
        let items = expected.bytes().chunks_exact(dtype.width()).zip(actual.bytes().chunks_exact(dtype.width()));
        for (position, (a, b)) in items.enumerate().filter(|(_, (a, b))| a != b) {
            let bound = allowance.bound(position);
            let is_rounding = match (Scalar::read(dtype, a), Scalar::read(dtype, b), precision) {
                (Scalar::Float(x), Scalar::Float(y), _) if x.is_nan() && y.is_nan() => continue,
                (Scalar::Float(x), Scalar::Float(y), Some(precision)) => {
                    let step = allowance.step(expected, position).unwrap_or(0.0);
                    if x.is_finite() && y.is_finite() {
                        match ((x - y).abs() / step).round() as u64 {
                            apart @ 1.. if step > 0.0 => distance.max_lsb = distance.max_lsb.max(apart),
                            _ => distance.max_ulp = distance.max_ulp.max(steps_apart(dtype.stored_kind(), a, b)),
                        }
                    }
                    if is_measured {
                        let magnitude =
                            if parts == 1 { x.abs() } else { expected.get(position / parts).to_complex().norm() };
                        let least = precision.least_bound(magnitude);
                        let allowed = bound.max(least + tolerance.lsb.unwrap_or(1) as f64 * step);
                        x.is_finite() && (x - precision.saturate(y)).abs() <= allowed
                    } else {
                        let allowed = tolerance.atol.unwrap_or(0.0) + tolerance.rtol.unwrap_or(0.0) * x.abs();
                        x.is_finite() && (x - y).abs() <= allowed + tolerance.lsb.unwrap_or(0) as f64 * step
                    }
                }
                (Scalar::Int(x), Scalar::Int(y), _) if dtype != DType::String => {
                    let apart = x.abs_diff(y) as u64;
                    let steps = tolerance.lsb.unwrap_or(expected.quantization().is_some().into());
                    if dtype.is_integer() {
                        distance.max_lsb = distance.max_lsb.max(apart);
                    }
                    (dtype.is_integer() && apart <= steps) || apart as f64 <= bound
                }
                _ => false,
            };
            distance.differing += 1;
            if tolerance.exact || !(is_rounding || bound == f64::INFINITY) {
                distance.faults += 1;
                distance.first_fault.get_or_insert(position / parts);
            }
        }
        distance
    }

    /// [`Distance::between`] where nothing has been measured: by default, floats may be a few last bits apart.
    pub(crate) fn of(expected: &Tensor, actual: &Tensor, tolerance: Tolerance) -> Distance {
        Distance::between(expected, actual, tolerance, Allowance::default())
    }

    pub(crate) fn add(&mut self, other: Distance) {
        self.differing += other.differing;
        self.faults += other.faults;
        self.max_ulp = self.max_ulp.max(other.max_ulp);
        self.max_lsb = self.max_lsb.max(other.max_lsb);
    }

    /// `2 ULP`, `1 LSB`, or both.
    pub fn largest(&self) -> String {
        match (self.max_ulp, self.max_lsb) {
            (ulp, 0) => format!("{ulp} ULP"),
            (0, lsb) => format!("{lsb} LSB"),
            (ulp, lsb) => format!("{ulp} ULP, {lsb} LSB"),
        }
    }
}

/// One element on which two tensors disagree.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Witness {
    pub index: Vec<usize>,
    pub expected: String,
    pub actual: String,
}

impl Witness {
    pub(crate) fn at(expected: &Tensor, actual: &Tensor, position: usize) -> Witness {
        let [shown, other] = [expected, actual].map(|tensor| tensor.get(position).show(tensor.dtype()));
        Witness { index: unravel(expected.shape(), position).to_vec(), expected: shown, actual: other }
    }
}
