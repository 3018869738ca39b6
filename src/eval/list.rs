//! TensorLists as values.

use std::sync::{Arc, OnceLock};

use rpds::VectorSync;

use super::Value;
use crate::ir::{Dims, Type};
use crate::tensor::Element;
use crate::{DType, Tensor};

/// A TensorList. It is a value: no holder sees an op change it.
#[derive(Debug)]
pub struct List {
    pub(crate) element: Element,
    /// What is known of the shape of every item.
    pub(crate) dims: Dims,
    /// `None` is an item that was reserved and never set. Copies share all that they have not changed,
    /// so a loop that sets each item in turn does not take quadratic time.
    pub(crate) items: VectorSync<Option<Tensor>>,
    pub(crate) max_len: Option<usize>,
    /// The items in a row, once [`List::items`] has asked for them.
    contiguous: OnceLock<Vec<Option<Tensor>>>,
}

impl List {
    pub(crate) fn new(element: Element, dims: Dims) -> List {
        List { element, dims, items: VectorSync::new_sync(), max_len: None, contiguous: OnceLock::new() }
    }

    /// A list of type `ty` that holds `items`.
    pub(crate) fn of(ty: &Type, items: Vec<Tensor>) -> Value {
        let declared = ty.content().and_then(Type::element);
        let element =
            declared.or_else(|| items.first().map(|item| item.spec().element().clone())).unwrap_or(DType::F32.into());
        let dims = ty.content().and_then(|item| item.as_tensor()?.dims.clone());
        let mut list = List::new(element, dims);
        list.items.extend(items.into_iter().map(Some));
        list.into()
    }

    /// The list to change: a copy, if anything else shares it.
    pub(crate) fn make_mut(list: &mut Arc<List>) -> &mut List {
        let list = Arc::make_mut(list);
        list.contiguous.take();
        list
    }

    /// The items; `None` where one was reserved and never set.
    pub fn items(&self) -> &[Option<Tensor>] {
        self.contiguous.get_or_init(|| self.items.iter().cloned().collect())
    }
}

impl Clone for List {
    fn clone(&self) -> List {
        List { items: self.items.clone(), max_len: self.max_len, ..List::new(self.element.clone(), self.dims.clone()) }
    }
}

impl From<List> for Value {
    fn from(list: List) -> Value {
        Value::List(Arc::new(list))
    }
}
