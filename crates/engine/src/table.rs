//! The transposition table, which the threads of a search share without locks.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

const FEWEST_SLOTS: usize = 256;
const GENERATION_SHIFT: u32 = 42;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Bound {
    Exact,
    AtLeast,
    AtMost,
}

#[derive(Clone, Copy)]
pub(crate) struct Entry {
    pub move_id: u16,
    pub value: i16,
    pub depth: u8,
    pub bound: Bound,
}

/// `check` is the key XOR the data, so a slot that two threads wrote at once matches no key.
#[derive(Default)]
struct Slot {
    check: AtomicU64,
    data: AtomicU64,
}

pub(crate) struct Table {
    slots: Vec<Slot>,
    most_slots: usize,
    slots_in_use: usize,
    /// Entries of earlier searches count as empty. They may come from another variant, rest on
    /// another game's repetitions, or know more than a weak level should.
    generation: u64,
}

impl Table {
    pub(crate) fn new(megabytes: usize) -> Self {
        let most_slots = megabytes.saturating_mul(1 << 20) / size_of::<Slot>();
        Self {
            slots: Vec::new(),
            most_slots: most_slots.max(FEWEST_SLOTS),
            slots_in_use: 0,
            generation: 0,
        }
    }

    /// Forgets everything, and grows only as far as the next search needs, since clearing a large
    /// table would take longer than a short search may.
    pub(crate) fn prepare(&mut self, entries: u64) {
        self.generation += 1;
        if self.generation >> (u64::BITS - GENERATION_SHIFT) != 0 {
            self.generation = 1;
            self.slots.clear();
        }
        let wanted = usize::try_from(entries).unwrap_or(usize::MAX);
        self.slots_in_use = wanted.clamp(FEWEST_SLOTS, self.most_slots);
        if let Some(missing) = self.slots_in_use.checked_sub(self.slots.len()) {
            if self.slots.try_reserve_exact(missing).is_err() {
                self.slots_in_use = self.slots.len().max(FEWEST_SLOTS);
            }
            self.slots.resize_with(self.slots_in_use, Slot::default);
        }
    }

    #[inline]
    pub(crate) fn get(&self, key: u64) -> Option<Entry> {
        let slot = self.slot(key);
        let data = slot.data.load(Relaxed);
        let is_hit = slot.check.load(Relaxed) ^ data == key && self.is_current(data);
        is_hit.then(|| unpack(data))
    }

    #[inline]
    pub(crate) fn put(&self, key: u64, entry: Entry) {
        let slot = self.slot(key);
        let old = slot.data.load(Relaxed);
        if self.is_current(old) && unpack(old).depth > entry.depth.saturating_add(2) {
            return;
        }
        let data = pack(entry) | self.generation << GENERATION_SHIFT;
        slot.data.store(data, Relaxed);
        slot.check.store(key ^ data, Relaxed);
    }

    fn is_current(&self, data: u64) -> bool {
        data >> GENERATION_SHIFT == self.generation
    }

    fn slot(&self, key: u64) -> &Slot {
        &self.slots[((u128::from(key) * self.slots_in_use as u128) >> 64) as usize]
    }
}

fn pack(entry: Entry) -> u64 {
    u64::from(entry.move_id)
        | u64::from(entry.value.cast_unsigned()) << 16
        | u64::from(entry.depth) << 32
        | (entry.bound as u64) << 40
}

fn unpack(data: u64) -> Entry {
    Entry {
        move_id: data as u16,
        value: (data >> 16) as i16,
        depth: (data >> 32) as u8,
        bound: match data >> 40 & 3 {
            0 => Bound::Exact,
            1 => Bound::AtLeast,
            _ => Bound::AtMost,
        },
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn memory_is_taken_only_as_searches_need_it() {
        let mut table = Table::new(1);
        assert_eq!(table.slots.capacity(), 0);
        table.prepare(1000);
        assert_eq!(table.slots.capacity(), 1000);
        table.prepare(u64::MAX);
        assert_eq!(table.slots.capacity() * size_of::<Slot>(), 1 << 20);
    }

    #[test]
    fn an_entry_lasts_for_one_search() {
        let mut table = Table::new(1);
        table.prepare(1000);
        table.put(
            7,
            Entry {
                move_id: 5,
                value: -300,
                depth: 4,
                bound: Bound::AtMost,
            },
        );
        assert_eq!(table.get(7).unwrap().value, -300);
        assert!(table.get(8).is_none());
        table.prepare(1000);
        assert!(table.get(7).is_none());
    }
}
