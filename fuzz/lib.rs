//! What the fuzz targets share.

use goldbit::{Mode, Options, Profile};

/// Small limits, so that every input is quick; and a mode and a profile that vary with the input's length.
pub fn options(bytes: &[u8]) -> Options {
    let mut options = Options::default();
    (options.max_memory, options.max_iterations) = (1 << 20, 20);
    options.mode = [Mode::Written, Mode::Written, Mode::Written, Mode::Float, Mode::Simulated][bytes.len() % 5];
    options.profile = Profile::load(["reference", "optimized", "xnnpack"][bytes.len() % 3]).expect("a built-in profile");
    options
}
