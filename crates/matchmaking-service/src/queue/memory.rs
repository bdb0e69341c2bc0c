use std::{
    collections::{BTreeSet, HashMap},
    sync::{
        Mutex,
        atomic::{AtomicBool, Ordering},
    },
    time::Instant,
};

use turnstone_domain::{PlayerId, TicketId, Timestamp};
use turnstone_storage::lock;

use super::{NEIGHBOURS, POOL_LIFETIME};
use crate::{pool::Pool, ticket::Entry, window::Window};

#[derive(Default)]
pub struct MemoryQueue {
    /// Each pool's entries, and when it was last offered one.
    pools: Mutex<HashMap<Pool, (BTreeSet<Entry>, Instant)>>,
    is_filled: AtomicBool,
}

impl MemoryQueue {
    pub fn offer(
        &self,
        pool: Pool,
        entry: Entry,
        avoided: &[PlayerId],
        now: Timestamp,
    ) -> Option<Entry> {
        let mut pools = lock(&self.pools);
        let (entries, offered_at) = pools
            .entry(pool)
            .or_insert_with(|| (BTreeSet::new(), Instant::now()));
        *offered_at = Instant::now();
        entries.remove(&entry);

        let partner = take_nearest(entries, Window::of(pool.speed()), entry, avoided, now);
        if partner.is_none() {
            entries.insert(entry);
        }
        partner
    }

    pub fn take(&self, pool: Pool, entry: Entry, now: Timestamp) -> Option<Entry> {
        let mut pools = lock(&self.pools);
        take_nearest(
            &mut pools.get_mut(&pool)?.0,
            Window::of(pool.speed()),
            entry,
            &[],
            now,
        )
    }

    pub fn remove(&self, pool: Pool, entry: Entry) {
        if let Some((entries, _)) = lock(&self.pools).get_mut(&pool) {
            entries.remove(&entry);
        }
    }

    /// Being called regularly, this also drops the pools that have fallen out of use.
    pub fn was_emptied(&self) -> bool {
        lock(&self.pools).retain(|_, (entries, offered_at)| {
            !entries.is_empty() && offered_at.elapsed() < POOL_LIFETIME
        });
        !self.is_filled.swap(true, Ordering::Relaxed)
    }
}

pub fn take_nearest(
    entries: &mut BTreeSet<Entry>,
    window: Window,
    entry: Entry,
    avoided: &[PlayerId],
    now: Timestamp,
) -> Option<Entry> {
    let gap = |other: &Entry| other.rating.abs_diff(entry.rating);
    let accepts = |by: &Entry, gap| {
        window
            .width(now.since(by.created_at))
            .is_none_or(|w| gap <= w)
    };
    let first_of_rating = Entry {
        created_at: Timestamp(i64::MIN),
        id: TicketId::from_bits(0),
        player: PlayerId::from_bits(0),
        ..entry
    };
    let above = entries.range(first_of_rating..).take(NEIGHBOURS);
    let below = entries.range(..first_of_rating).rev().take(NEIGHBOURS);
    let partner = *above
        .chain(below)
        .filter(|other| other.player != entry.player && other.ticket_kind.suits(entry.ticket_kind))
        .filter(|other| !avoided.contains(&other.player))
        .filter(|other| accepts(&entry, gap(other)) && accepts(other, gap(other)))
        .min_by_key(|other| (gap(other), other.created_at, other.id))?;
    entries.take(&partner)
}
