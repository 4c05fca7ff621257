//! The rows of a table that have passed a plan's filters.

use std::cell::RefCell;
use std::ops::Deref;
use std::rc::Rc;

use crate::common::simd;

/// The maximum length of the identity vector that a thread caches.
const MAX_SHARED_ROWS: usize = 1 << 20;

/// Row indices, ascending.
#[derive(Clone)]
pub struct SelectionVector {
    /// Can be longer than `length`.
    indices: Rc<Vec<u32>>,
    length: usize,
}

impl SelectionVector {
    /// All rows of a table. The indices are a prefix of one identity vector for each thread.
    pub fn all(length: usize) -> Self {
        thread_local!(static IDENTITY: RefCell<Rc<Vec<u32>>> = RefCell::default());
        let create_identity = |length| Rc::new((0..length as u32).collect());
        let indices = IDENTITY.with_borrow_mut(|identity| {
            if length > MAX_SHARED_ROWS {
                return create_identity(length);
            } else if identity.len() < length {
                *identity = create_identity(length.next_power_of_two());
            }
            identity.clone()
        });
        Self { indices, length }
    }

    /// The rows whose flag is true.
    pub fn filter(&self, flags: &[Option<bool>]) -> Self {
        let (mut indices, mut length) = (vec![0; self.length], 0);
        for (rows, flags) in self.chunks(64).zip(flags.chunks(64)) {
            let mut true_bits = simd::pack_true_flags(flags);
            while true_bits != 0 {
                indices[length] = rows[true_bits.trailing_zeros() as usize];
                length += 1;
                true_bits &= true_bits - 1;
            }
        }
        Self { indices: indices.into(), length }
    }
}

impl Deref for SelectionVector {
    type Target = [u32];

    #[inline(always)]
    fn deref(&self) -> &[u32] {
        &self.indices[..self.length]
    }
}
