//! Vectors whose storage the thread keeps, so that a step that runs again allocates nothing.
//!
//! Unlike a [`Scratch`](crate::scratch::Scratch), one holds items of any type, grows, and may be dropped in any order.

use std::any::{Any, TypeId};
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::{Deref, DerefMut};

use crate::memory::Slabs;

/// The bytes that a thread keeps.
const MOST_KEPT: usize = 64 << 20;

thread_local! {
    static SHELVES: RefCell<Shelves> = const { RefCell::new(Shelves { stacks: BTreeMap::new(), bytes: 0 }) };
}

struct Shelves {
    /// For each type of storage and each size in bytes, a `Vec` of that type.
    stacks: BTreeMap<(TypeId, usize), Box<dyn Any>>,
    bytes: usize,
}

/// The size to which storage for `len` items is rounded up. None, if it is not to be kept: what a plan makes lasts as
/// long as the plan, and what it only needs meanwhile would add to the peak.
pub(crate) fn kept_len<Item>(len: usize) -> Option<usize> {
    let len = len.max(4).checked_next_power_of_two()?;
    (len <= MOST_KEPT / size_of::<Item>().max(1) && !Slabs::are_open()).then_some(len)
}

/// Storage of just that size, which was given to [`shelve`].
pub(crate) fn unshelve<S: Any>(bytes: usize) -> Option<S> {
    SHELVES.with_borrow_mut(|shelves| {
        let storage = shelves.stacks.get_mut(&(TypeId::of::<S>(), bytes))?.downcast_mut::<Vec<S>>()?.pop()?;
        shelves.bytes -= bytes;
        Some(storage)
    })
}

/// Keeps storage that holds no items. Full shelves are cleared first, since what fills them is no longer asked for.
pub(crate) fn shelve<S: Any>(storage: S, bytes: usize) {
    // A thread that is ending has no shelves.
    _ = SHELVES.try_with(|shelves| {
        let shelves = &mut *shelves.borrow_mut();
        if shelves.bytes + bytes > MOST_KEPT {
            shelves.stacks.clear();
            shelves.bytes = 0;
        }
        let stack = shelves.stacks.entry((TypeId::of::<S>(), bytes)).or_insert_with(|| Box::new(Vec::<S>::new()));
        stack.downcast_mut::<Vec<S>>().expect("stacks are keyed by their type").push(storage);
        shelves.bytes += bytes;
    });
}

/// A `Vec` that takes its storage from the thread, and gives it back.
pub struct Reused<T: 'static> {
    items: Vec<T>,
    /// Whether the storage has a size that is kept.
    is_kept: bool,
}

impl<T> Reused<T> {
    pub const fn new() -> Reused<T> {
        Reused { items: Vec::new(), is_kept: false }
    }

    pub fn with_capacity(capacity: usize) -> Reused<T> {
        match kept_len::<T>(capacity).filter(|_| capacity > 0) {
            Some(len) => Reused {
                items: unshelve(len * size_of::<T>()).unwrap_or_else(|| Vec::with_capacity(len)),
                is_kept: true,
            },
            None => Reused { items: Vec::with_capacity(capacity), is_kept: false },
        }
    }

    /// As `vec![value; len]`.
    pub fn filled(value: T, len: usize) -> Reused<T>
    where
        T: Clone,
    {
        std::iter::repeat_n(value, len).collect()
    }

    #[inline]
    pub fn push(&mut self, item: T) {
        self.reserve(1);
        self.items.push(item);
    }

    pub fn pop(&mut self) -> Option<T> {
        self.items.pop()
    }

    pub fn truncate(&mut self, len: usize) {
        self.items.truncate(len);
    }

    pub fn clear(&mut self) {
        self.items.clear();
    }

    pub fn resize(&mut self, len: usize, value: T)
    where
        T: Clone,
    {
        self.reserve(len.saturating_sub(self.len()));
        self.items.resize(len, value);
    }

    /// Lends the items to code that needs a `Vec`. If that grows past its capacity, it allocates as any does.
    pub fn with_vec<R>(&mut self, body: impl FnOnce(&mut Vec<T>) -> R) -> R {
        let capacity = self.items.capacity();
        let result = body(&mut self.items);
        self.is_kept &= self.items.capacity() == capacity;
        result
    }

    #[inline]
    fn reserve(&mut self, more: usize) {
        if self.items.capacity() - self.len() < more {
            self.grow(more);
        }
    }

    #[cold]
    fn grow(&mut self, more: usize) {
        let mut larger = Reused::with_capacity(self.len().saturating_add(more.max(self.len())));
        larger.items.append(&mut self.items);
        *self = larger;
    }
}

impl<T> Drop for Reused<T> {
    fn drop(&mut self) {
        if self.is_kept {
            self.items.clear();
            let bytes = self.items.capacity() * size_of::<T>();
            shelve(std::mem::take(&mut self.items), bytes);
        }
    }
}

impl<T: fmt::Debug> fmt::Debug for Reused<T> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.items.fmt(f)
    }
}

impl<T: PartialEq> PartialEq for Reused<T> {
    fn eq(&self, other: &Reused<T>) -> bool {
        self.items == other.items
    }
}

impl<T: Eq> Eq for Reused<T> {}

impl<T: Hash> Hash for Reused<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.items.hash(state);
    }
}

impl<T> Default for Reused<T> {
    fn default() -> Reused<T> {
        Reused::new()
    }
}

impl<T: Clone> Clone for Reused<T> {
    fn clone(&self) -> Reused<T> {
        Reused::from(&**self)
    }
}

impl<T: Clone> From<&[T]> for Reused<T> {
    fn from(items: &[T]) -> Reused<T> {
        items.iter().cloned().collect()
    }
}

impl<T> Deref for Reused<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        &self.items
    }
}

impl<T> DerefMut for Reused<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.items
    }
}

impl<T> Extend<T> for Reused<T> {
    #[inline]
    fn extend<I: IntoIterator<Item = T>>(&mut self, items: I) {
        let items = items.into_iter();
        let (least, most) = items.size_hint();
        self.reserve(least);
        if most == Some(least) {
            // The loop of the standard library can be vectorized.
            self.items.extend(items);
        } else {
            items.for_each(|item| self.push(item));
        }
    }
}

impl<T> FromIterator<T> for Reused<T> {
    #[inline]
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Reused<T> {
        let mut collected = Reused::new();
        collected.extend(items);
        collected
    }
}

impl<'a, T> IntoIterator for &'a Reused<T> {
    type Item = &'a T;
    type IntoIter = std::slice::Iter<'a, T>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl<T> IntoIterator for Reused<T> {
    type Item = T;
    type IntoIter = IntoIter<T>;

    fn into_iter(mut self) -> IntoIter<T> {
        self.reverse();
        IntoIter { reversed: self }
    }
}

pub struct IntoIter<T: 'static> {
    reversed: Reused<T>,
}

impl<T> Iterator for IntoIter<T> {
    type Item = T;

    #[inline]
    fn next(&mut self) -> Option<T> {
        self.reversed.pop()
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.reversed.len(), Some(self.reversed.len()))
    }
}

#[cfg(test)]
mod tests {
    use std::rc::Rc;

    use super::{MOST_KEPT, Reused, SHELVES, Slabs};

    fn kept_bytes() -> usize {
        SHELVES.with_borrow(|shelves| shelves.bytes)
    }

    #[test]
    fn items_keep_their_order_as_the_vector_grows() {
        let mut odd: Reused<u32> = (0..100).filter(|number| number % 2 == 1).collect();
        odd.extend([7, 7]);
        odd.resize(54, 9);
        let expected: Vec<u32> = (1..100).step_by(2).chain([7, 7, 9, 9]).collect();
        assert_eq!(*odd, expected);
        assert_eq!(odd.into_iter().collect::<Vec<_>>(), expected);
    }

    #[test]
    fn storage_comes_back_without_its_items() {
        let item = Rc::new(());
        let first = Reused::filled(item.clone(), 100);
        let address = first.as_ptr();
        drop(first);
        assert_eq!(Rc::strong_count(&item), 1);
        assert_eq!(kept_bytes(), 128 * size_of::<Rc<()>>());

        let second = Reused::<Rc<()>>::with_capacity(70);
        assert!(second.is_empty());
        assert_eq!(second.as_ptr(), address);
        assert_eq!(kept_bytes(), 0);
    }

    #[test]
    fn a_thread_keeps_no_more_than_its_limit_and_nothing_of_planning() {
        drop(Reused::<u8>::with_capacity(MOST_KEPT + 1));
        let planning = Slabs::open();
        let planned = Reused::<u8>::with_capacity(100);
        drop(planning);
        drop(planned);
        assert_eq!(kept_bytes(), 0);

        drop([0; 3].map(|_| Reused::<u8>::with_capacity(MOST_KEPT / 2)));
        assert_eq!(kept_bytes(), MOST_KEPT / 2);
    }
}
