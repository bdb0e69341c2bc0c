//! Counts what each owner holds of something, such as streams or bytes, until they let go of it.

use std::{
    collections::{HashMap, hash_map::Entry},
    hash::Hash,
    sync::{Arc, Mutex},
};

use turnstone_storage::lock;

/// It remembers only owners who hold something.
pub struct Budget<K>(Arc<Mutex<HashMap<K, usize>>>);

impl<K> Default for Budget<K> {
    fn default() -> Self {
        Self(Arc::default())
    }
}

impl<K: Hash + Eq + Copy> Budget<K> {
    /// It holds nothing yet.
    pub fn share(&self, owner: K) -> Share<K> {
        Share {
            budget: Self(self.0.clone()),
            owner,
            held: 0,
        }
    }
}

/// Given back when it is dropped.
pub struct Share<K: Hash + Eq + Copy> {
    budget: Budget<K>,
    owner: K,
    held: usize,
}

impl<K: Hash + Eq + Copy> Share<K> {
    /// False if the owner would then hold more than `most` in all.
    pub fn grow(&mut self, amount: usize, most: usize) -> bool {
        let mut totals = lock(&self.budget.0);
        let total = totals.get(&self.owner).unwrap_or(&0) + amount;
        if total <= most {
            totals.insert(self.owner, total);
            self.held += amount;
        }
        total <= most
    }
}

impl<K: Hash + Eq + Copy> Drop for Share<K> {
    fn drop(&mut self) {
        if let Entry::Occupied(mut total) = lock(&self.budget.0).entry(self.owner) {
            *total.get_mut() -= self.held;
            if *total.get() == 0 {
                total.remove();
            }
        }
    }
}
