//! Hash tables from scalars to scalars. Keys are equal when their bits are.

use std::collections::HashMap;
use std::sync::Arc;

use crate::error::{ensure, invalid};
use crate::eval::Context;
use crate::eval::op::{Prepare, Step};
use crate::tensor::strings::Held;
use crate::tensor::{Scalar, Spec};
use crate::{DType, Result, Tensor, Value};

#[derive(Default)]
struct Tables(HashMap<Arc<str>, Table>);

#[derive(Default)]
pub(in crate::ops) struct Table {
    /// The types of keys and of values, once the table has been filled.
    types: Option<[DType; 2]>,
    entries: HashMap<Vec<u8>, Entry>,
    /// Importing replaces the entries of a mutable table. Any other is filled once.
    pub is_mutable: bool,
}

struct Entry {
    value: Scalar,
    /// The key and the value, where they are strings.
    _strings: Vec<Held>,
}

impl Entry {
    fn new(keys: &Tensor, values: &Tensor, position: usize) -> Entry {
        let strings = [keys, values].into_iter().filter(|tensor| tensor.dtype() == DType::String);
        let handles: Vec<u64> = strings.map(|tensor| tensor.as_slice()[position]).collect();
        Entry { value: values.get(position), _strings: Held::all(&handles) }
    }
}

impl Table {
    /// The session's table that `handle` is to.
    pub fn of<'c>(context: &'c mut Context, handle: &Value) -> Result<&'c mut Table> {
        Ok(context.state::<Tables>().0.entry(handle.resource()?.clone()).or_default())
    }

    fn check_types(&self, keys: &Tensor, values: &Tensor) -> Result<()> {
        match self.types {
            Some([key, value]) if [key, value] != [keys.dtype(), values.dtype()] => {
                Err(invalid!("the table maps {key} to {value}, not {} to {}", keys.dtype(), values.dtype()))
            }
            _ => Ok(()),
        }
    }

    /// Adds entries. Of equal keys a mutable table keeps the last, and any other the first.
    pub fn insert(&mut self, keys: &Tensor, values: &Tensor) -> Result<()> {
        ensure!(
            keys.shape() == values.shape(),
            "expected a value for each key, found {} and {}",
            keys.spec(),
            values.spec()
        );
        self.check_types(keys, values)?;
        self.types = Some([keys.dtype(), values.dtype()]);
        for position in 0..keys.len() {
            let key = keys.item(position);
            match self.entries.get_mut(key) {
                Some(entry) if self.is_mutable => *entry = Entry::new(keys, values, position),
                Some(_) => {}
                None => _ = self.entries.insert(key.to_vec(), Entry::new(keys, values, position)),
            }
        }
        Ok(())
    }

    pub fn remove(&mut self, keys: &Tensor) {
        (0..keys.len()).for_each(|position| _ = self.entries.remove(keys.item(position)));
    }
}

/// Operands: the table, keys and values.
pub(in crate::ops) fn import(op: &mut Prepare) -> Result<Step> {
    op.check_arity(3, 0)?;
    Ok(Step::general(|context, operands| {
        let table = Table::of(context, &operands[0])?;
        if table.is_mutable || table.types.is_none() {
            table.entries.clear();
            table.insert(operands[1].tensor()?, operands[2].tensor()?)?;
        }
        Ok(Vec::new())
    }))
}

/// Operands: the table, keys, and one default or one for each key.
pub(in crate::ops) fn find(op: &mut Prepare) -> Result<Step> {
    op.check_arity(3, 1)?;
    Ok(Step::general(|context, operands| {
        let keys = operands[1].tensor()?;
        let defaults = operands[2].tensor()?;
        let spec = context.spec(keys.shape(), defaults.spec().element())?;
        let mut found = context.tensor(&spec)?;
        let table = Table::of(context, &operands[0])?;
        table.check_types(keys, defaults)?;
        let fits = defaults.len() == 1 || defaults.shape() == keys.shape();
        ensure!(fits, "expected one default, or one for each key, found {}", defaults.spec());
        let look_up =
            |at: usize| table.entries.get(keys.item(at)).map_or(defaults.get(at % defaults.len()), |entry| entry.value);
        found.assign((0..keys.len()).map(look_up));
        Ok([found.into()])
    }))
}

/// The number of entries, as one i64 of the given `shape`.
pub(in crate::ops) fn size(op: &mut Prepare, shape: &[usize]) -> Result<Step> {
    op.check_arity(1, 1)?;
    let spec = Spec::new(shape, DType::I64);
    Ok(Step::general(move |context, operands| {
        let size = Table::of(context, &operands[0])?.entries.len();
        Ok([context.tensor_of(&spec, [size])?.into()])
    }))
}
