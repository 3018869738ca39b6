//! Variables and hash tables.

use std::sync::{Arc, Mutex, PoisonError};

use kernels::elementwise::BinaryOp;
use kernels::reused::Reused;

use crate::error::{ensure, unsupported};
use crate::eval::op::{OpDef, Operand, Prepare, Step};
use crate::ir::{Attribute, Attributes};
use crate::ops::common::control::table::{self, Table};
use crate::ops::common::control::variable;
use crate::ops::common::subnormal::Subnormals;
use crate::{DType, Result, Tensor, Value};

pub(super) const OPS: &[OpDef] = &[
    OpDef::general("tf.VarHandleOp", variable::handle).reads(&["container", "shared_name"]).harmless(&[
        "allowed_devices",
        "debug_name",
        "shape",
    ]),
    OpDef::general("tf.ReadVariableOp", variable::read),
    OpDef::general("tf.AssignVariableOp", variable::assign).reads(&["validate_shape"]).replaces(),
    OpDef::general("tf.AssignAddVariableOp", |op| update(op, BinaryOp::Add)).assigns(),
    OpDef::general("tf.AssignSubVariableOp", |op| update(op, BinaryOp::Subtract)).assigns(),
    OpDef::general("tf.DestroyResourceOp", destroy).reads(&["ignore_lookup_error"]),
    OpDef::general("tf.DisableCopyOnRead", |_| Ok(Step::forward([]))),
    OpDef::general("tf.ResourceGather", gather).reads(&["batch_dims"]).harmless(&["validate_indices"]),
    OpDef::general("tf.VariableShape", variable_shape),
    OpDef::general("tf.VarIsInitializedOp", is_initialized),
    OpDef::general("tf.HashTableV2", variable::handle)
        .reads(&["container", "shared_name"])
        .harmless(&["use_node_name_sharing"]),
    OpDef::general("tf.MutableHashTableV2", mutable_table)
        .reads(&["container", "shared_name"])
        .harmless(&["use_node_name_sharing"]),
    OpDef::general("tf.InitializeTableV2", table::import),
    OpDef::general("tf.LookupTableFindV2", table::find),
    OpDef::general("tf.LookupTableImportV2", table::import),
    OpDef::general("tf.LookupTableInsertV2", |op| change_table(op, 3)),
    OpDef::general("tf.LookupTableRemoveV2", |op| change_table(op, 2)),
    OpDef::general("tf.LookupTableSizeV2", |op| table::size(op, &[])),
];

/// What a step has built for the types that it saw last. Those of a variable are only known when it is read.
struct Last<Types, Built>(Mutex<Option<(Types, Arc<Built>)>>);

impl<Types: PartialEq, Built> Last<Types, Built> {
    fn new() -> Self {
        Last(Mutex::new(None))
    }

    fn get(&self, types: Types, build: impl FnOnce() -> Result<Built>) -> Result<Arc<Built>> {
        let mut last = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        match &*last {
            Some((known, built)) if *known == types => Ok(built.clone()),
            _ => Ok(last.insert((types, Arc::new(build()?))).1.clone()),
        }
    }
}

fn update(op: &mut Prepare, arithmetic: BinaryOp) -> Result<Step> {
    op.check_arity(2, 0)?;
    let function = Last::new();
    Ok(Step::general(move |context, operands| {
        let old = variable::current(context, &operands[0])?.tensor()?.clone();
        let change = operands[1].tensor()?;
        ensure!(old.spec() == change.spec(), "cannot update {} by {}", old.spec(), change.spec());
        let function = function.get(old.dtype(), || Subnormals::Flushed.update(arithmetic, old.dtype()))?;
        let mut new = context.tensor(old.spec())?;
        function.apply([old.bytes(), change.bytes()], new.bytes_mut());
        context.resources().insert(operands[0].resource()?.clone(), new.into());
        context.recycle([old.into()]);
        Ok([])
    }))
}

fn destroy(op: &mut Prepare) -> Result<Step> {
    op.check_arity(1, 0)?;
    let may_be_missing = op.attr_or("ignore_lookup_error", true)?;
    Ok(Step::general(move |context, operands| {
        ensure!(
            context.resources().remove(operands[0].resource()?).is_some() || may_be_missing,
            "there is no such variable"
        );
        Ok(Vec::new())
    }))
}

fn is_initialized(op: &mut Prepare) -> Result<Step> {
    op.check_arity(1, 1)?;
    Ok(Step::general(|context, operands| {
        let has_value = context.resources().contains_key(operands[0].resource()?);
        Ok([context.scalar(DType::Bool, has_value)?])
    }))
}

fn variable_shape(op: &mut Prepare) -> Result<Step> {
    op.check_arity(1, 1)?;
    let element = op.result_element(0)?;
    Ok(Step::general(move |context, operands| {
        let shape = Reused::from(variable::current(context, &operands[0])?.tensor()?.shape());
        let spec = context.spec(&[shape.len()], &element)?;
        Ok([context.tensor_of(&spec, shape)?.into()])
    }))
}

fn gather(op: &mut Prepare) -> Result<Step> {
    op.check_arity(2, 1)?;
    let (batch_dims, results): (i64, _) = (op.attr_or("batch_dims", 0)?, op.declared.clone());
    if batch_dims < 0 {
        return Err(unsupported!("a negative batch_dims is not supported"));
    }
    let axis = Tensor::scalar(DType::I64, batch_dims);
    let gather = Last::new();
    Ok(Step::general(move |context, operands| {
        let operands: [Value; 3] =
            [variable::current(context, &operands[0])?, operands[1].clone(), axis.clone().into()];
        let params = operands[0].tensor()?.spec();
        let indices = operands[1].tensor()?.spec();
        let gather = gather.get([params.clone(), indices.clone()], || {
            let known = [params.into(), indices.into(), Operand::Constant(axis.clone())];
            let attributes = Attributes::default().with("batch_dims", Attribute::int(batch_dims));
            super::tfr::prepare_now(context, "tf.GatherV2", &known, results.clone(), attributes)
        })?;
        gather.evaluate_in(context, &operands)
    }))
}

fn mutable_table(op: &mut Prepare) -> Result<Step> {
    let handle = variable::handle(op).and_then(|step| op.finish(step))?;
    Ok(Step::general(move |context, _| {
        let handles = handle.evaluate_in(context, &[])?;
        Table::of(context, &handles[0])?.is_mutable = true;
        Ok(handles)
    }))
}

/// Inserts keys and values, or removes keys.
fn change_table(op: &mut Prepare, operands: usize) -> Result<Step> {
    op.check_arity(operands, 0)?;
    Ok(Step::general(|context, operands| {
        context.send_out("a hash table", &operands[1..]);
        let table = Table::of(context, &operands[0])?;
        let keys = operands[1].tensor()?;
        ensure!(table.is_mutable, "the table is not mutable");
        match operands.get(2) {
            Some(values) => table.insert(keys, values.tensor()?)?,
            None => table.remove(keys),
        }
        Ok(Vec::new())
    }))
}
