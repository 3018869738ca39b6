//! Variables and hash tables.

use crate::ops::common::control::{table, variable};
use crate::ops::{OpDef, Prepare, Step};
use crate::{Result, Value};

pub(super) const OPS: &[OpDef] = &[
    OpDef::general("tfl.assign_variable", variable::assign),
    OpDef::general("tfl.hashtable", hashtable),
    OpDef::general("tfl.hashtable_find", table::find),
    OpDef::general("tfl.hashtable_import", table::import),
    OpDef::general("tfl.hashtable_size", |op| table::size(op, &[1])),
    OpDef::general("tfl.read_variable", variable::read),
    OpDef::general("tfl.var_handle", variable::handle),
];

/// The table takes its types from the keys and values that are imported.
fn hashtable(op: &mut Prepare) -> Result<Step> {
    op.check_arity(0, 1)?;
    Ok(Step::Constant(vec![Value::Resource(format!("table {}", op.attr::<i64>("table_id")?).into())]))
}
