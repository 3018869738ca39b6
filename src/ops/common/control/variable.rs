//! Resource variables. A read gives a value that later assignments leave alone.

use std::sync::{Arc, OnceLock};

use crate::error::{ensure, invalid};
use crate::eval::Context;
use crate::eval::op::{Prepare, Step};
use crate::ir::{ElementType, Type};
use crate::{Result, Value};

/// Handles with one `container` and `shared_name` are to one resource. Without a name it is the op's own.
pub(in crate::ops) fn handle(op: &mut Prepare) -> Result<Step> {
    op.check_arity(0, 1)?;
    let name: Arc<str> = match (op.attr_or("container", "")?, op.attr_or("shared_name", "")?) {
        (_, "") if !op.module().is_flatbuffer => {
            let own = OnceLock::<Arc<str>>::new();
            return Ok(Step::general(move |context, _| {
                Ok([Value::Resource(own.get_or_init(|| format!("%{}", context.op_id()).into()).clone())])
            }));
        }
        ("", name) => name.into(),
        (container, name) => format!("{container}/{name}").into(),
    };
    Ok(Step::Constant(vec![Value::Resource(name)]))
}

/// The value of the variable that `handle` is to.
pub(in crate::ops) fn current(context: &mut Context, handle: &Value) -> Result<Value> {
    let value = context.resources().get(handle.resource()?).cloned();
    value.ok_or_else(|| invalid!("the variable is read before anything is assigned to it"))
}

pub(in crate::ops) fn read(op: &mut Prepare) -> Result<Step> {
    op.check_arity(1, 1)?;
    Ok(Step::general(|context, operands| Ok([current(context, &operands[0])?])))
}

pub(in crate::ops) fn assign(op: &mut Prepare) -> Result<Step> {
    op.check_arity(2, 0)?;
    let keeps_shape = op.attr_or("validate_shape", false)?;
    let types = op.operand_types();
    if let Some(ElementType::Resource(held)) = types[0].element_type()
        && let ([held], Some(assigned)) = (&held[..], types[1].element())
    {
        let fits = Type::element(held).is_none_or(|held| held.dtype == assigned.dtype || held.expressed() == assigned);
        ensure!(fits, "cannot assign {} to a variable of type {held}", types[1]);
    }
    Ok(Step::general(move |context, operands| {
        let old = context.resources().insert(operands[0].resource()?.clone(), operands[1].clone());
        let new = &operands[1];
        if let (true, Some(Value::Tensor(old)), Value::Tensor(new)) = (keeps_shape, &old, new) {
            ensure!(old.shape() == new.shape(), "cannot assign {} to a variable that holds {}", new.spec(), old.spec());
        }
        context.recycle(old);
        Ok(Vec::new())
    }))
}
