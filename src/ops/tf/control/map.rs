//! TensorMaps.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use rpds::HashTrieMapSync;

use crate::error::invalid;
use crate::eval::Context;
use crate::eval::op::{OpDef, Prepare, Step};
use crate::ops::common::control::one_result;
use crate::{DType, Result, Tensor, Value};

pub(super) const OPS: &[OpDef] = &[
    OpDef::general("tf.EmptyTensorMap", |_| Ok(Step::Constant(vec![Map::default().into()]))),
    OpDef::general("tf.TensorMapErase", |op| on_map(op, 2, Map::erase)),
    OpDef::general("tf.TensorMapHasKey", |op| on_map(op, 2, Map::has_key)),
    OpDef::general("tf.TensorMapInsert", |op| on_map(op, 3, Map::insert)),
    OpDef::general("tf.TensorMapLookup", |op| on_map(op, 2, Map::look_up)),
    OpDef::general("tf.TensorMapSize", |op| on_map(op, 1, |map, context, _| context.scalar(DType::I32, map.0.size()))),
];

/// A map from tensors to values. It is a value itself: ops make changed copies, which share the rest.
#[derive(Default)]
struct Map(HashTrieMapSync<Key, Value>);

/// Keys are equal when their shapes, stored types and their bits are.
#[derive(Clone)]
struct Key(Tensor);

impl Key {
    fn of(value: &Value) -> Result<Key> {
        value.tensor().map(|tensor| Key(tensor.clone()))
    }
}

impl PartialEq for Key {
    fn eq(&self, other: &Key) -> bool {
        let [a, b] = [&self.0, &other.0];
        a.dtype() == b.dtype() && a.shape() == b.shape() && a.bytes() == b.bytes()
    }
}

impl Eq for Key {}

impl Hash for Key {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.bytes().hash(state);
    }
}

impl From<Map> for Value {
    fn from(map: Map) -> Value {
        Value::Opaque(Arc::new(map))
    }
}

impl Map {
    fn has_key(&self, context: &mut Context, operands: &[Value]) -> Result<Value> {
        context.scalar(DType::Bool, self.0.contains_key(&Key::of(&operands[1])?))
    }

    fn look_up(&self, _: &mut Context, operands: &[Value]) -> Result<Value> {
        self.0.get(&Key::of(&operands[1])?).cloned().ok_or_else(|| invalid!("the map has no such key"))
    }

    fn insert(&self, _: &mut Context, operands: &[Value]) -> Result<Value> {
        Ok(Map(self.0.insert(Key::of(&operands[1])?, operands[2].clone())).into())
    }

    fn erase(&self, context: &mut Context, operands: &[Value]) -> Result<Value> {
        self.look_up(context, operands)?;
        Ok(Map(self.0.remove(&Key::of(&operands[1])?)).into())
    }
}

fn on_map(op: &mut Prepare, operands: usize, body: fn(&Map, &mut Context, &[Value]) -> Result<Value>) -> Result<Step> {
    one_result(op, operands, move |context, operands| {
        let map = if let Value::Opaque(any) = &operands[0] { any.downcast_ref() } else { None };
        body(map.ok_or_else(|| invalid!("expected a map, found {}", operands[0]))?, context, operands)
    })
}
