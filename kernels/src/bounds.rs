//! Ranges that values are clamped to.

use crate::elementwise::Kind;

/// The least and the greatest value, as of a fused activation.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds<T = f64>(pub T, pub T);

impl<T: PartialOrd + Copy> Bounds<T> {
    /// NaN passes, and so does -0 at a bound of 0.
    #[inline(always)]
    pub fn clamp(self, x: T) -> T {
        let x = if x < self.0 { self.0 } else { x };
        if x > self.1 { self.1 } else { x }
    }
}

impl Bounds {
    pub const NONE: Bounds = Bounds(f64::NEG_INFINITY, f64::INFINITY);

    pub fn integers(self) -> Bounds<i128> {
        Bounds(self.0 as i128, self.1 as i128)
    }

    /// With the largest finite values of a float type in place of the infinities.
    pub fn finite(self, kind: Kind) -> Bounds {
        Bounds(self.0.max(-kind.largest()), self.1.min(kind.largest()))
    }
}
