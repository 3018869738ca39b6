//! Ops that move data. A function that takes only the op is the whole of `prepare` for both tfl and tf.

pub(in crate::ops) mod blocks;
pub(in crate::ops) mod diagonal;
pub(in crate::ops) mod fill;
pub(in crate::ops) mod gather;
pub(in crate::ops) mod join;
pub(in crate::ops) mod operands;
pub(in crate::ops) mod pad;
pub(in crate::ops) mod parts;
pub(in crate::ops) mod scatter;
pub(in crate::ops) mod search;
pub(in crate::ops) mod shape;
pub(in crate::ops) mod slice;
pub(in crate::ops) mod view;
