//! Wakes the streams that watch a key: on a hint, or when a poll finds a change that no hint told of.

use std::{
    collections::HashMap,
    sync::{
        Arc, Mutex,
        atomic::{AtomicU64, Ordering},
    },
    time::{Duration, Instant},
};

use tokio::sync::broadcast;
use turnstone_domain::{Id, IdKind, Result};
use turnstone_storage::{Database, lock};

use crate::{Hint, Hints, Tasks, Topic};

const QUICK_POLL: Duration = Duration::from_millis(250);
const SLOW_POLL: Duration = Duration::from_secs(5);
const KEYS_PER_POLL: usize = 500;
/// A watcher that falls this far behind looks at everything again.
const REMEMBERED_CHANGES: usize = 32;

/// One for each topic in a process. `V` is what watchers of one key share a read of.
pub struct Hub<K, V> {
    watched: Watched<K, V>,
    hints: Hints,
    topic: Topic,
}

type Watched<K, V> = Arc<Mutex<HashMap<Id<K>, Arc<Entry<V>>>>>;

struct Entry<V> {
    changes: broadcast::Sender<Change>,
    change_count: AtomicU64,
    last_polled: Mutex<Option<i64>>,
    /// The latest read, with the change count from before it began.
    shared: tokio::sync::Mutex<Option<(u64, V)>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Change {
    Item(u128),
    Unknown,
}

impl Change {
    /// The items that changed, each once, unless some change is unknown.
    pub fn items<I: IdKind>(changes: &[Self]) -> Option<Vec<Id<I>>> {
        let mut items = Vec::new();
        for change in changes {
            let Self::Item(bits) = *change else {
                return None;
            };
            items.extend(Some(Id::from_bits(bits)).filter(|item| !items.contains(item)));
        }
        Some(items)
    }

    /// Whether `version` holds all of `changes`, which [`Hub::version_announcement`] told of.
    pub fn are_within(changes: &[Self], version: i32) -> bool {
        let version = u128::from(version.unsigned_abs());
        changes
            .iter()
            .all(|change| matches!(*change, Self::Item(announced) if announced <= version))
    }
}

pub struct Subscription<K: IdKind, V> {
    key: Id<K>,
    entry: Arc<Entry<V>>,
    changes: broadcast::Receiver<Change>,
    watched: Watched<K, V>,
}

impl<V> Entry<V> {
    fn wake(&self, change: Change) {
        self.change_count.fetch_add(1, Ordering::SeqCst);
        let _ = self.changes.send(change);
    }
}

impl<K: IdKind, V: Send + 'static> Hub<K, V> {
    /// `versions` reads, for each of a batch of keys, a number that changes whenever the key does.
    pub fn start<F>(
        tasks: &Tasks,
        hints: &Hints,
        database: &Database,
        topic: Topic,
        versions: impl Fn(Database, Vec<Id<K>>) -> F + Send + 'static,
    ) -> Self
    where
        F: Future<Output = Result<Vec<(Id<K>, i64)>>> + Send,
    {
        let watched: Watched<K, V> = Arc::default();
        let hinted = watched.clone();
        hints.listen(topic, move |hint| {
            if let Some(entry) = lock(&hinted).get(&Id::from_bits(hint.key)) {
                entry.wake(Change::Item(hint.item));
            }
        });
        let hub = Self {
            watched: watched.clone(),
            hints: hints.clone(),
            topic,
        };
        let hints = hints.clone();
        let database = database.clone();
        tasks.spawn(async move {
            let mut last_poll = Instant::now();
            loop {
                tokio::time::sleep(QUICK_POLL).await;
                if hints.are_arriving(topic) && last_poll.elapsed() < SLOW_POLL {
                    continue;
                }
                last_poll = Instant::now();
                let keys: Vec<_> = lock(&watched).keys().copied().collect();
                for batch in keys.chunks(KEYS_PER_POLL) {
                    let Ok(found) = versions(database.clone(), batch.to_vec()).await else {
                        break;
                    };
                    wake_changed(&watched, found);
                }
            }
        });
        hub
    }

    /// Subscribe before the first read, so that no change falls between the two.
    pub fn subscribe(&self, key: Id<K>) -> Subscription<K, V> {
        let mut watched = lock(&self.watched);
        let entry = watched.entry(key).or_insert_with(|| {
            Arc::new(Entry {
                changes: broadcast::Sender::new(REMEMBERED_CHANGES),
                change_count: AtomicU64::new(0),
                last_polled: Mutex::new(None),
                shared: tokio::sync::Mutex::new(None),
            })
        });
        Subscription {
            key,
            changes: entry.changes.subscribe(),
            entry: entry.clone(),
            watched: self.watched.clone(),
        }
    }

    /// A commit hook that tells the watchers of `key`, on every replica, that `item` changed.
    pub fn announcement<I: IdKind>(
        &self,
        key: Id<K>,
        item: Id<I>,
    ) -> impl FnOnce() + Send + use<K, V, I> {
        self.hook(key, item.bits())
    }

    /// A commit hook that tells the watchers of `key` which version it has reached.
    pub fn version_announcement(
        &self,
        key: Id<K>,
        version: i32,
    ) -> impl FnOnce() + Send + use<K, V> {
        self.hook(key, version.unsigned_abs().into())
    }

    fn hook(&self, key: Id<K>, item: u128) -> impl FnOnce() + Send + use<K, V> {
        let hints = self.hints.clone();
        let topic = self.topic;
        let key = key.bits();
        move || hints.publish(topic, Hint { key, item })
    }
}

fn wake_changed<K: IdKind, V>(watched: &Watched<K, V>, versions: Vec<(Id<K>, i64)>) {
    let watched = lock(watched);
    for (key, version) in versions {
        if let Some(entry) = watched.get(&key)
            && lock(&entry.last_polled).replace(version) != Some(version)
        {
            entry.wake(Change::Unknown);
        }
    }
}

impl<K: IdKind, V: Clone> Subscription<K, V> {
    /// Waits for a change, and returns it with all others that are waiting.
    pub async fn changes(&mut self) -> Vec<Change> {
        let mut changes = vec![self.changes.recv().await.unwrap_or(Change::Unknown)];
        for _ in 0..self.changes.len().min(REMEMBERED_CHANGES) {
            changes.push(self.changes.try_recv().unwrap_or(Change::Unknown));
        }
        changes
    }

    /// Awaits `read`, unless another watcher of the key has read since the last change.
    pub async fn shared_read(&self, read: impl Future<Output = Result<V>>) -> Result<V> {
        let needed = self.entry.change_count.load(Ordering::SeqCst);
        let mut shared = self.entry.shared.lock().await;
        if let Some((_, value)) = shared.as_ref().filter(|(count, _)| *count >= needed) {
            return Ok(value.clone());
        }
        let count = self.entry.change_count.load(Ordering::SeqCst);
        Ok(shared.insert((count, read.await?)).1.clone())
    }
}

impl<K: IdKind, V> Drop for Subscription<K, V> {
    fn drop(&mut self) {
        let mut watched = lock(&self.watched);
        // The receiver goes while the map is locked, so two last watchers cannot each count the other.
        self.changes = broadcast::Sender::new(1).subscribe();
        if self.entry.changes.receiver_count() == 0 {
            watched.remove(&self.key);
        }
    }
}
