//! Strings as 8-byte handles, so that every op that only moves data takes them as it takes numbers.
//!
//! Equal strings have equal handles, and the empty string is 0. Each distinct string lives as long as the process.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock, PoisonError, RwLock};

#[derive(Default)]
struct Table {
    handles: HashMap<Arc<[u8]>, u64>,
    strings: Vec<Arc<[u8]>>,
}

static TABLE: LazyLock<RwLock<Table>> = LazyLock::new(RwLock::default);

pub(crate) fn intern(string: &[u8]) -> u64 {
    if string.is_empty() {
        return 0;
    }
    let mut table = TABLE.write().unwrap_or_else(PoisonError::into_inner);
    if let Some(&handle) = table.handles.get(string) {
        return handle;
    }
    let string: Arc<[u8]> = string.into();
    table.strings.push(string.clone());
    let handle = table.strings.len() as u64;
    table.handles.insert(string, handle);
    handle
}

pub(crate) fn resolve(handle: u64) -> Arc<[u8]> {
    let table = TABLE.read().unwrap_or_else(PoisonError::into_inner);
    table.strings.get((handle as usize).wrapping_sub(1)).cloned().unwrap_or_default()
}
