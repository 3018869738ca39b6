//! TensorFlow Lite models, as flatbuffers or as their JSON.

use crate::Result;
use crate::error::unsupported;
use crate::ir::Module;

pub(crate) fn read(_name: &str, _bytes: &[u8]) -> Result<Module> {
    Err(unsupported!("flatbuffers are not supported"))
}

pub(crate) fn read_json(_name: &str, _text: &str) -> Result<Module> {
    Err(unsupported!("flatbuffer JSON is not supported"))
}
