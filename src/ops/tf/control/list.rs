//! TensorLists, as `list_kernels.h` treats them.

use std::mem::take;

use kernels::reused::Reused;

use crate::error::{ensure, invalid};
use crate::eval::op::{OpDef, Prepare, Step};
use crate::eval::{Context, List};
use crate::ir::{Attribute, Dims, ElementType, Type};
use crate::limits::check_rank;
use crate::ops::common::control::parts::cut;
use crate::ops::common::control::{one_result, pure};
use crate::tensor::{Element, Scalar, check_memory};
use crate::{DType, Result, Tensor, Value};

pub(super) const OPS: &[OpDef] = &[
    OpDef::general("tf.EmptyTensorList", empty).reads(&["element_dtype"]),
    OpDef::general("tf.TensorListConcat", |op| concat(op, 1)).reads(&["element_shape"]),
    OpDef::general("tf.TensorListConcatV2", |op| concat(op, 3)).reads(&["element_shape"]),
    OpDef::general("tf.TensorListElementShape", element_shape),
    OpDef::general("tf.TensorListFromTensor", |op| one_result(op, 2, from_tensor)),
    OpDef::general("tf.TensorListGather", |op| one_result(op, 3, gather)),
    OpDef::general("tf.TensorListGetItem", |op| one_result(op, 3, get_item)),
    OpDef::general("tf.TensorListLength", |op| one_result(op, 1, length)),
    OpDef::general("tf.TensorListPopBack", pop_back),
    OpDef::general("tf.TensorListPushBack", |op| one_result(op, 2, push_back)),
    OpDef::general("tf.TensorListReserve", reserve).reads(&["element_dtype"]),
    OpDef::general("tf.TensorListResize", |op| one_result(op, 2, resize)),
    OpDef::general("tf.TensorListScatter", |op| one_result(op, 3, scatter)),
    OpDef::general("tf.TensorListScatterIntoExistingList", |op| one_result(op, 3, scatter_into)),
    OpDef::general("tf.TensorListScatterV2", |op| one_result(op, 4, scatter)),
    OpDef::general("tf.TensorListSetItem", set_item).reads(&["resize_if_index_out_of_bounds"]),
    OpDef::general("tf.TensorListSplit", |op| one_result(op, 3, split)),
    OpDef::general("tf.TensorListStack", stack).reads(&["num_elements"]),
];

fn check_len(len: usize) -> Result<()> {
    /// About the bytes that an item takes beside its elements.
    const ITEM_OVERHEAD: usize = 192;
    check_memory(len.saturating_mul(ITEM_OVERHEAD), format_args!("a list of {len} items"))
}

fn list(value: &Value) -> Result<&List> {
    if let Value::List(list) = value { Ok(list) } else { Err(invalid!("expected a list, found {value}")) }
}

fn list_mut(value: &mut Value) -> Result<&mut List> {
    if let Value::List(list) = value {
        Ok(List::make_mut(list))
    } else {
        Err(invalid!("expected a list, found {value}"))
    }
}

fn integers(value: &Value) -> Result<Reused<i64>> {
    ensure!(value.tensor()?.dtype().is_integer(), "expected integers, found {value}");
    Ok(value.tensor()?.values().map(Scalar::to_i64).collect())
}

fn integer(value: &Value) -> Result<i64> {
    if let [only] = integers(value)?[..] { Ok(only) } else { Err(invalid!("expected one integer, found {value}")) }
}

fn count(number: i64) -> Result<usize> {
    number.try_into().map_err(|_| invalid!("expected a number that is not negative, found {number}"))
}

/// What is known of the shape of items: nothing, or its rank and some of its sizes.
type Shape = Option<Reused<Option<usize>>>;

/// An `element_shape` operand: the scalar -1 for any rank, or sizes with -1 for any size.
fn shape(value: &Value) -> Result<Shape> {
    let sizes = integers(value)?;
    if value.tensor()?.shape().is_empty() {
        ensure!(*sizes == [-1], "the only scalar that is a shape is -1, found {}", sizes[0]);
        return Ok(None);
    }
    check_rank(sizes.len())?;
    sizes.into_iter().map(|size| (size != -1).then(|| count(size)).transpose()).collect::<Result<_>>().map(Some)
}

fn dims(value: &Value) -> Result<Dims> {
    Ok(shape(value)?.map(|sizes| sizes.to_vec()))
}

fn shape_of(item: &Tensor) -> Shape {
    Some(item.shape().iter().copied().map(Some).collect())
}

/// The sizes, if all are known.
fn sizes(shape: &Shape) -> Option<Reused<usize>> {
    shape.as_ref()?.iter().copied().collect()
}

/// Replaces the first size, if there is one, and gives the old.
fn replace_rows(shape: &mut Shape, rows: Option<usize>) -> Option<usize> {
    std::mem::replace(shape.as_mut()?.first_mut()?, rows)
}

impl List {
    fn shape(&self) -> Shape {
        self.dims.as_deref().map(Reused::from)
    }

    /// Unlike the iterator of the items, this one needs no stack.
    fn in_order(&self) -> impl Iterator<Item = &Option<Tensor>> {
        (0..self.items.len()).map(|position| &self.items[position])
    }

    fn item_type(&self, shape: &Shape) -> Type {
        Type::tensor(shape.as_deref().map(<[_]>::to_vec), self.element.clone())
    }

    /// All that is known of a shape that is both `a` and `b`.
    fn merge(&self, a: Shape, b: Shape) -> Result<Shape> {
        let (Some(x), Some(y)) = (&a, &b) else { return Ok(a.or(b)) };
        ensure!(agree(x, y), "items cannot be both {} and {}", self.item_type(&a), self.item_type(&b));
        Ok(Some(x.iter().zip(y).map(|(x, y)| x.or(*y)).collect()))
    }

    fn set_len(&mut self, len: usize) -> Result<()> {
        check_len(len)?;
        (len..self.items.len()).for_each(|_| _ = self.items.drop_last_mut());
        self.items.extend((self.items.len()..len).map(|_| None));
        Ok(())
    }

    fn position(&self, index: i64) -> Result<usize> {
        let len = self.items.len();
        ensure!((0..len as i64).contains(&index), "index {index} is out of range for a list of {len}");
        Ok(index as usize)
    }

    /// Sets an item, and makes the list longer if need be. Gives the item that was there.
    fn put(&mut self, position: usize, item: Tensor) -> Result<Option<Tensor>> {
        let has_shape = self.dims.as_ref().zip(shape_of(&item)).is_none_or(|(dims, own)| agree(dims, &own));
        let fits = item.dtype() == self.element.dtype && has_shape;
        ensure!(fits, "cannot put {} in a list of {}", item.spec(), self.item_type(&self.shape()));
        self.set_len(self.items.len().max(position.saturating_add(1)))?;
        Ok(self.items[position].replace(item))
    }

    /// The sizes of an item that was never set.
    fn blank_sizes(&self, shape: &Shape) -> Result<Reused<usize>> {
        let unknown = || invalid!("the shape of an item that was never set is not known: {}", self.item_type(shape));
        sizes(shape).ok_or_else(unknown)
    }

    /// The sizes of the items. What `wanted` and the list leave open, the `items` decide.
    fn item_sizes<'t>(&self, wanted: &Value, items: impl Iterator<Item = &'t Option<Tensor>>) -> Result<Reused<usize>> {
        let mut known = self.merge(self.shape(), shape(wanted)?)?;
        if sizes(&known).is_none() {
            known = items.flatten().try_fold(known, |known, item| self.merge(known, shape_of(item)))?;
        }
        self.blank_sizes(&known)
    }

    fn zeros(&self, context: &mut Context, sizes: &[usize]) -> Result<Tensor> {
        let spec = context.spec(sizes, &self.element)?;
        context.zeros(&spec)
    }

    fn get(&self, context: &mut Context, position: usize, wanted: &Value) -> Result<Value> {
        match &self.items[position] {
            Some(item) => Ok(item.clone().into()),
            None => Ok(self.zeros(context, &self.item_sizes(wanted, self.in_order())?)?.into()),
        }
    }

    fn stack(&self, context: &mut Context, positions: &[usize], wanted: &Value) -> Result<Value> {
        let items = || positions.iter().map(|&position| &self.items[position]);
        let item = context.spec(&self.item_sizes(wanted, items())?, &self.element)?;
        let sizes: Reused<usize> = [positions.len()].iter().chain(item.shape()).copied().collect();
        let mut stacked = self.zeros(context, &sizes)?;
        for (row, tensor) in items().enumerate().filter_map(|(row, item)| Some((row, item.as_ref()?))) {
            ensure!(tensor.shape() == item.shape(), "cannot stack {} among items of {item}", tensor.spec());
            stacked.bytes_mut()[row * item.byte_len()..][..item.byte_len()].copy_from_slice(tensor.bytes());
        }
        Ok(stacked.into())
    }

    /// Sets the item at each of `positions` to the next row of `tensor`.
    fn scatter(&mut self, context: &mut Context, tensor: &Tensor, positions: &[i64]) -> Result<()> {
        let (&rows, shape) = tensor.shape().split_first().ok_or_else(|| invalid!("a scalar has no rows"))?;
        ensure!(rows == positions.len(), "expected an index for each of {rows} rows, found {}", positions.len());
        let item = context.spec(shape, tensor.spec().element())?;
        for (row, &position) in positions.iter().enumerate() {
            let row = cut(context, tensor, 0, row..row + 1)?.reinterpret(item.clone());
            context.recycle(self.put(count(position)?, row)?.map(Value::Tensor));
        }
        Ok(())
    }
}

fn agree(a: &[Option<usize>], b: &[Option<usize>]) -> bool {
    a.len() == b.len() && a.iter().zip(b).all(|(a, b)| a.is_none() || b.is_none() || a == b)
}

/// The element type of the list that the op makes.
fn declared_element(op: &Prepare) -> Result<Element> {
    let held = match op.result_type(0)?.element_type() {
        Some(ElementType::Variant(held)) => held.first(),
        _ => None,
    };
    let ty = held.map_or_else(|| op.attr("element_dtype"), Ok)?;
    ty.element_type().ok_or_else(|| invalid!("expected a list of tensors, found one of {ty}"))?.data()
}

fn empty(op: &mut Prepare) -> Result<Step> {
    let element = declared_element(op)?;
    pure(op, 2, move |operands| {
        let mut list = List::new(element.clone(), dims(&operands[0])?);
        list.max_len = integer(&operands[1])?.try_into().ok();
        Ok(list.into())
    })
}

fn reserve(op: &mut Prepare) -> Result<Step> {
    let element = declared_element(op)?;
    pure(op, 2, move |operands| {
        let mut list = List::new(element.clone(), dims(&operands[0])?);
        list.set_len(count(integer(&operands[1])?)?)?;
        Ok(list.into())
    })
}

fn from_tensor(context: &mut Context, operands: &mut [Value]) -> Result<Value> {
    let tensor = operands[0].tensor()?;
    let rows = tensor.shape().first().map_or(0, |&rows| rows);
    let mut list = List::new(tensor.spec().element().clone(), dims(&operands[1])?);
    check_len(rows)?;
    list.scatter(context, tensor, &(0..rows as i64).collect::<Reused<_>>())?;
    Ok(list.into())
}

fn scatter(context: &mut Context, operands: &mut [Value]) -> Result<Value> {
    let tensor = operands[0].tensor()?;
    let mut list = List::new(tensor.spec().element().clone(), dims(&operands[2])?);
    list.set_len(count(operands.get(3).map_or(Ok(0), integer)?.max(0))?)?;
    list.scatter(context, tensor, &integers(&operands[1])?)?;
    Ok(list.into())
}

fn scatter_into(context: &mut Context, operands: &mut [Value]) -> Result<Value> {
    let mut list = take(&mut operands[0]);
    list_mut(&mut list)?.scatter(context, operands[1].tensor()?, &integers(&operands[2])?)?;
    Ok(list)
}

fn split(context: &mut Context, operands: &mut [Value]) -> Result<Value> {
    let tensor = operands[0].tensor()?;
    let lengths = integers(&operands[2])?;
    let rows = *tensor.shape().first().ok_or_else(|| invalid!("a scalar has no rows"))?;
    let mut list = List::new(tensor.spec().element().clone(), dims(&operands[1])?);
    let mut start = 0usize;
    for length in lengths {
        let end = start.saturating_add(count(length)?);
        ensure!(end <= rows, "the lengths add up to more than the {rows} rows");
        list.items.push_back_mut(Some(cut(context, tensor, 0, start..end)?));
        start = end;
    }
    ensure!(start == rows, "the lengths add up to {start}, but there are {rows} rows");
    Ok(list.into())
}

fn length(context: &mut Context, operands: &mut [Value]) -> Result<Value> {
    context.scalar(DType::I32, list(&operands[0])?.items.len())
}

fn element_shape(op: &mut Prepare) -> Result<Step> {
    let element = op.result_element(0)?;
    one_result(op, 1, move |context, operands| {
        let Some(dims) = &list(&operands[0])?.dims else { return context.scalar(element.clone(), -1) };
        let spec = context.spec(&[dims.len()], &element)?;
        Ok(context.tensor_of(&spec, dims.iter().map(|size| size.map_or(-1, |size| size as i64)))?.into())
    })
}

fn resize(_: &mut Context, operands: &mut [Value]) -> Result<Value> {
    let mut list = take(&mut operands[0]);
    list_mut(&mut list)?.set_len(count(integer(&operands[1])?)?)?;
    Ok(list)
}

fn push_back(_: &mut Context, operands: &mut [Value]) -> Result<Value> {
    let mut value = take(&mut operands[0]);
    let list = list_mut(&mut value)?;
    let len = list.items.len();
    ensure!(list.max_len.is_none_or(|most| len < most), "the list is full: max_num_elements is {len}");
    list.put(len, operands[1].tensor()?.clone())?;
    Ok(value)
}

fn pop_back(op: &mut Prepare) -> Result<Step> {
    op.check_arity(2, 2)?;
    Ok(Step::consuming(|context, operands| {
        let mut value = take(&mut operands[0]);
        let list = list_mut(&mut value)?;
        let position = list.items.len().checked_sub(1).ok_or_else(|| invalid!("the list is empty"))?;
        let last = list.get(context, position, &operands[1])?;
        list.items.drop_last_mut();
        Ok([value, last])
    }))
}

fn get_item(context: &mut Context, operands: &mut [Value]) -> Result<Value> {
    let list = list(&operands[0])?;
    list.get(context, list.position(integer(&operands[1])?)?, &operands[2])
}

fn set_item(op: &mut Prepare) -> Result<Step> {
    let may_grow = op.attr_or("resize_if_index_out_of_bounds", false)?;
    one_result(op, 3, move |context, operands| {
        let mut value = take(&mut operands[0]);
        let list = list_mut(&mut value)?;
        let index = integer(&operands[1])?;
        let position = if may_grow { count(index)? } else { list.position(index)? };
        let old = list.put(position, operands[2].tensor()?.clone())?;
        context.recycle(old.map(Value::Tensor));
        Ok(value)
    })
}

fn gather(context: &mut Context, operands: &mut [Value]) -> Result<Value> {
    let list = list(&operands[0])?;
    let positions = integers(&operands[1])?.into_iter().map(|index| list.position(index));
    list.stack(context, &positions.collect::<Result<Reused<_>>>()?, &operands[2])
}

fn stack(op: &mut Prepare) -> Result<Step> {
    let expected: i64 = op.attr_or("num_elements", -1)?;
    one_result(op, 2, move |context, operands| {
        let list = list(&operands[0])?;
        let len = list.items.len();
        ensure!(expected == -1 || expected == len as i64, "expected a list of {expected} items, found {len}");
        list.stack(context, &(0..len).collect::<Reused<_>>(), &operands[1])
    })
}

/// Joins the items along their first axis. The third operand gives that size for items that were never set.
fn concat(op: &mut Prepare, operands: usize) -> Result<Step> {
    op.check_arity(operands, 2)?;
    let written: Shape = match op.attr_opt::<&Attribute>("element_shape")? {
        Some(Attribute::Shape(dims)) => dims.as_deref().map(Reused::from),
        _ => None,
    };
    Ok(Step::general(move |context, operands| {
        let list = list(&operands[0])?;
        let items = || list.in_order();
        let mut known = list.merge(list.shape(), operands.get(1).map_or(Ok(written.clone()), shape)?)?;
        let leading = operands.get(2).map_or(Ok(Reused::new()), integers)?;
        let usual_rows = replace_rows(&mut known, None);
        for item in items().flatten() {
            let mut own = shape_of(item);
            replace_rows(&mut own, None);
            known = list.merge(known, own)?;
        }
        ensure!(known.as_ref().is_none_or(|sizes| !sizes.is_empty()), "a scalar has no rows");
        let rows_of = |(position, item): (usize, &Option<Tensor>)| match (item, usual_rows, leading.get(position)) {
            (Some(item), ..) => Ok(item.shape()[0]),
            (None, Some(rows), _) => Ok(rows),
            (None, None, Some(&rows)) => count(rows),
            (None, None, None) => Err(invalid!("the size of item {position}, which was never set, is not known")),
        };
        let lengths = items().enumerate().map(rows_of).collect::<Result<Reused<_>>>()?;
        let total = lengths.iter().fold(0, |total: usize, &rows| total.saturating_add(rows));
        replace_rows(&mut known, Some(total));

        let mut joined = list.zeros(context, &list.blank_sizes(&known)?)?;
        let row = joined.bytes().len() / total.max(1);
        let mut start = 0;
        for (item, rows) in items().zip(&lengths) {
            if let Some(item) = item {
                joined.bytes_mut()[start * row..][..rows * row].copy_from_slice(item.bytes());
            }
            start += rows;
        }
        let spec = context.spec(&[lengths.len()], &DType::I64.into())?;
        Ok([joined.into(), context.tensor_of(&spec, lengths)?.into()])
    }))
}
