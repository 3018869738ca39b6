//! Steps that are prepared when an experiment first needs them, and then serve all others, with their packed weights.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use crate::analysis::compare::owners::is_constant;
use crate::eval::op::{BOUNDARY, Conversion, Dialect, Operand, Prepare, Prepared, Scope};
use crate::eval::prepare_for;
use crate::ir::{Op, Type};
use crate::tensor::{Element, Spec};
use crate::{Result, Tensor, Value};

/// The last few things that were made, each with what it was made for.
pub(super) struct Cache<K, V>(Mutex<Vec<(K, Arc<V>)>>);

impl<K, V> Default for Cache<K, V> {
    fn default() -> Self {
        Cache(Mutex::default())
    }
}

impl<K: Clone, V> Cache<K, V> {
    const CAPACITY: usize = 64;

    /// No lock is held during `make`, which may wait for other threads of the pool.
    pub fn get(&self, key: &K, is_same: fn(&K, &K) -> bool, make: impl FnOnce() -> Result<V>) -> Result<Arc<V>> {
        let entries = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let find =
            |entries: &[(K, Arc<V>)]| entries.iter().find(|(own, _)| is_same(own, key)).map(|(_, made)| made.clone());
        if let Some(known) = find(&entries()) {
            return Ok(known);
        }
        let made = Arc::new(make()?);
        let mut entries = entries();
        if let Some(known) = find(&entries) {
            return Ok(known);
        }
        if entries.len() == Self::CAPACITY {
            entries.remove(0);
        }
        entries.push((key.clone(), made.clone()));
        Ok(made)
    }
}

/// Converts tensors of any shape to one element type.
pub(in crate::analysis::compare) struct Converter {
    dialect: &'static Dialect,
    to: Element,
    conversions: Cache<Spec, Conversion>,
}

impl Converter {
    pub fn new(dialect: &'static Dialect, to: Element) -> Converter {
        Converter { dialect, to, conversions: Cache::default() }
    }

    pub fn apply(&self, scope: Scope, tensor: &Tensor) -> Result<Tensor> {
        let prepare = || {
            let op = Op::default();
            let boundary = Prepare::new(scope, &BOUNDARY, &op, Vec::new(), Vec::new());
            Conversion::by(self.dialect, &boundary, tensor.spec(), &self.to)
        };
        Ok(self.conversions.get(tensor.spec(), Spec::eq, prepare)?.apply(tensor)?.keep())
    }
}

/// One op on other constants or other types than its plan has.
#[derive(Default)]
pub(in crate::analysis::compare) struct Reprepared(Cache<Vec<Operand>, Prepared>);

impl Reprepared {
    pub fn evaluate(&self, scope: Scope, op: &Op, operands: &[Value], results: &[Type]) -> Result<Vec<Value>> {
        let known = |varying: fn(&Tensor) -> Operand| -> Vec<Operand> {
            let describe = |(&id, value): (_, &Value)| match value {
                Value::Tensor(tensor) if is_constant(scope.function, id) => Operand::Constant(tensor.clone()),
                Value::Tensor(tensor) => varying(tensor),
                other => Operand::current(other),
            };
            op.operands.iter().zip(operands).map(describe).collect()
        };
        let by_type = known(|tensor| tensor.spec().into());
        let prepare = || prepare_for(scope, op, by_type.clone(), results.to_vec());
        match self.0.get(&by_type, |a, b| a.iter().zip(b).all(|(a, b)| is_same_operand(a, b)), prepare) {
            // The step depends on the values of this call.
            Err(error) if error.is_not_yet_known() => {
                let current = known(|tensor| Operand::Current(tensor.clone()));
                prepare_for(scope, op, current, results.to_vec())?.evaluate(operands)
            }
            prepared => prepared?.evaluate(operands),
        }
    }
}

fn is_same_operand(a: &Operand, b: &Operand) -> bool {
    match (a, b) {
        (Operand::Constant(a), Operand::Constant(b)) => (a.shares_bytes_with(b) && a.spec() == b.spec()) || a == b,
        _ => a.spec() == b.spec(),
    }
}

/// A [`Reprepared`] for each op of one plan, by its address.
#[derive(Default)]
pub(in crate::analysis::compare) struct RepreparedOps(Mutex<HashMap<usize, Arc<Reprepared>>>);

impl RepreparedOps {
    pub fn of(&self, op: &Op) -> Arc<Reprepared> {
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        known.entry(std::ptr::from_ref(op).addr()).or_default().clone()
    }
}
