//! Vector forms of the roundings that turn a layer's sums into bytes.

#[cfg(target_arch = "x86_64")]
mod avx2;

#[cfg(target_arch = "x86_64")]
pub use avx2::Tables;

/// This architecture has no vector form.
#[cfg(not(target_arch = "x86_64"))]
#[derive(Clone, Debug)]
pub enum Tables {}

#[cfg(not(target_arch = "x86_64"))]
impl Tables {
    pub fn new(
        _: super::Isa,
        _: &[(i32, crate::requantize::Rescale)],
        _: crate::dense::Target,
        _: usize,
    ) -> Option<Tables> {
        None
    }

    pub fn run(&self, _: &[i32], _: &mut [u8]) {
        match *self {}
    }
}
