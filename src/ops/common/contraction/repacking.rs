//! Weights that are not constant, yet often the same from one call or iteration to the next.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use crate::tensor::{Charge, Identity};
use crate::{Result, Tensor};

/// The last weights of a step. Their packed form is kept once they have come twice, so one call costs no memory.
pub(super) struct Repacking<T> {
    /// About how many the packed form takes.
    bytes: usize,
    last: Mutex<Option<Last<T>>>,
}

struct Last<T> {
    weights: Identity,
    packed: Kept<T>,
}

/// Steps on other threads may still be reading it when the weights change.
type Kept<T> = Arc<OnceLock<(T, Charge)>>;

impl<T> Repacking<T> {
    pub fn new(bytes: usize) -> Repacking<T> {
        Repacking { bytes, last: Mutex::new(None) }
    }

    /// Gives `body` the packed form, if these were the last weights too, and there is room to keep it.
    pub fn with_kept<R>(
        &self,
        weights: Option<&Tensor>,
        pack: impl FnOnce() -> Result<T>,
        body: impl FnOnce(Option<&T>) -> Result<R>,
    ) -> Result<R> {
        let Some(kept) = weights.and_then(|weights| self.place_if_repeated(Identity::of(weights))) else {
            return body(None);
        };
        // Packing may wait for other threads, and run their work meanwhile, so nothing is locked.
        if kept.get().is_none()
            && let Some(charge) = Charge::for_cache(self.bytes)
        {
            _ = kept.set((pack()?, charge));
        }
        body(kept.get().map(|(packed, _)| packed))
    }

    /// Gives `body` the packed form: the one that is kept, or else one for this call.
    pub fn with_packed<R>(
        &self,
        weights: Option<&Tensor>,
        pack: impl Fn() -> Result<T>,
        body: impl FnOnce(&T) -> Result<R>,
    ) -> Result<R> {
        self.with_kept(weights, &pack, |kept| match kept {
            Some(packed) => body(packed),
            None => body(&pack()?),
        })
    }

    /// Notes the weights. If they were the last ones too, gives the place of their packed form.
    fn place_if_repeated(&self, weights: Identity) -> Option<Kept<T>> {
        let mut last = self.last.lock().unwrap_or_else(PoisonError::into_inner);
        let Some(last) = &mut *last else {
            *last = Some(Last { weights, packed: Kept::default() });
            return None;
        };
        if last.weights == weights {
            return Some(last.packed.clone());
        }
        last.weights = weights;
        match Arc::get_mut(&mut last.packed) {
            Some(packed) => *packed = OnceLock::new(),
            None => last.packed = Kept::default(),
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::{Repacking, Tensor};
    use crate::tensor::Budget;

    /// What each of six calls finds, and how many packings there have been. The weights change before the fifth.
    fn six_calls(max_memory: u64) -> Vec<(i64, usize)> {
        let _entered = Budget::shared(max_memory).enter();
        let repacking = Repacking::new(1000);
        let mut weights = Tensor::from_slice(&[1], &[1i32]).unwrap();
        let packings = Cell::new(0);
        let mut seen = Vec::new();
        for call in 0..6 {
            if call == 4 {
                weights.set(0, 2);
            }
            let pack = || {
                packings.set(packings.get() + 1);
                Ok(weights.to_i64s()[0])
            };
            seen.push((repacking.with_packed(Some(&weights), pack, |&packed| Ok(packed)).unwrap(), packings.get()));
        }
        seen
    }

    #[test]
    fn weights_are_packed_until_they_have_come_twice_and_again_once_they_change() {
        assert_eq!(six_calls(8000), [(1, 1), (1, 2), (1, 2), (1, 2), (2, 3), (2, 4)]);
    }

    #[test]
    fn nothing_is_kept_past_an_eighth_of_the_limit() {
        assert_eq!(six_calls(7999), [(1, 1), (1, 2), (1, 3), (1, 4), (2, 5), (2, 6)]);
    }
}
