//! Hints say "look again". They may be lost, so whoever listens also polls.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex},
    time::{Duration, Instant},
};

use bytes::{Buf, BufMut};
use tokio::sync::mpsc;
use turnstone_storage::{Redis, lock};

use crate::Tasks;

const WAITING_HINTS: usize = 8192;
/// A busy process gathers hints for this long after each batch. A lone hint leaves at once.
const REST_AFTER_BATCH: Duration = Duration::from_millis(2);
const PROBE_EVERY: Duration = Duration::from_millis(500);
const SILENCE_MEANS_DOWN: Duration = Duration::from_millis(1500);

/// The kind of thing that a hint's key names.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Topic {
    /// The item is the game's version.
    Game,
    /// The key is a player, and the item is one of their games.
    PlayersGames,
    /// The key is a game.
    Chat,
    Ticket,
    /// The key is a player.
    PlayersChallenges,
    Tournament,
    /// The key is a player, and what others know of them has changed.
    Player,
    /// The key is a player.
    Inbox,
    ChangedToken,
    RevokedToken,
    Feed,
    SiteSettings,
}

impl Topic {
    fn channel(self) -> &'static str {
        match self {
            Self::Game => "turnstone:hints:game",
            Self::PlayersGames => "turnstone:hints:players-games",
            Self::Chat => "turnstone:hints:chat",
            Self::PlayersChallenges => "turnstone:hints:players-challenges",
            Self::Tournament => "turnstone:hints:tournament",
            Self::Player => "turnstone:hints:player",
            Self::Inbox => "turnstone:hints:inbox",
            Self::ChangedToken => "turnstone:hints:changed-token",
            Self::Feed => "turnstone:hints:feed",
            Self::SiteSettings => "turnstone:hints:site-settings",
            Self::Ticket => "turnstone:hints:ticket",
            Self::RevokedToken => "turnstone:hints:revoked-token",
        }
    }
}

#[derive(Debug, Clone, Copy)]
pub struct Hint {
    pub key: u128,
    /// Which of the key's many things changed, or the key's new version, or the key again.
    pub item: u128,
}

type Listener = Arc<dyn Fn(Hint) + Send + Sync>;

#[derive(Clone, Default)]
struct Listeners(Arc<Mutex<HashMap<Topic, Arc<[Listener]>>>>);

impl Listeners {
    /// Tells whether it is the topic's first.
    fn add(&self, topic: Topic, listener: Listener) -> bool {
        let mut all = lock(&self.0);
        let listeners = all.entry(topic).or_default();
        *listeners = listeners.iter().cloned().chain([listener]).collect();
        listeners.len() == 1
    }

    fn notify(&self, topic: Topic, hint: Hint) {
        let listeners = lock(&self.0).get(&topic).cloned();
        for listener in listeners.as_deref().unwrap_or_default() {
            listener(hint);
        }
    }
}

/// Delivers hints within this process at once, and to other processes through Redis.
#[derive(Clone)]
pub struct Hints(Arc<Inner>);

struct Inner {
    listeners: Listeners,
    transport: Transport,
}

enum Transport {
    /// No other process writes, so no hint is missed.
    OnlyProcess,
    /// Other processes may write, and nothing carries their hints.
    Unconnected,
    Redis(Box<Link>),
}

struct Link {
    redis: Redis,
    tasks: Tasks,
    /// Starts each message, so that a process can skip its own.
    sender_id: u64,
    outgoing: mpsc::Sender<(Topic, Hint)>,
    last_heard: Arc<Mutex<HashMap<Topic, Instant>>>,
}

impl Hints {
    fn new(transport: Transport) -> Self {
        Self(Arc::new(Inner {
            listeners: Listeners::default(),
            transport,
        }))
    }

    pub fn in_process(is_only_process: bool) -> Self {
        Self::new(if is_only_process {
            Transport::OnlyProcess
        } else {
            Transport::Unconnected
        })
    }

    pub fn through_redis(redis: Redis, tasks: &Tasks) -> Self {
        let (outgoing, queue) = mpsc::channel(WAITING_HINTS);
        let sender_id = rand::random();
        tasks.spawn(publish_batches(redis.clone(), sender_id, queue));
        let tasks = tasks.clone();
        let last_heard = Arc::default();
        Self::new(Transport::Redis(Box::new(Link {
            redis,
            tasks,
            sender_id,
            outgoing,
            last_heard,
        })))
    }

    /// Never blocks, so a commit hook may call it.
    pub fn publish(&self, topic: Topic, hint: Hint) {
        self.0.listeners.notify(topic, hint);
        if let Transport::Redis(link) = &self.0.transport {
            let _ = link.outgoing.try_send((topic, hint));
        }
    }

    /// Adds a listener to `topic`, for the life of the process. It must not block.
    pub fn listen(&self, topic: Topic, listener: impl Fn(Hint) + Send + Sync + 'static) {
        let is_first = self.0.listeners.add(topic, Arc::new(listener));
        if is_first && let Transport::Redis(link) = &self.0.transport {
            link.stay_subscribed(topic, self.0.listeners.clone());
        }
    }

    /// Whether hints from every writer are arriving just now.
    pub fn are_arriving(&self, topic: Topic) -> bool {
        match &self.0.transport {
            Transport::OnlyProcess => true,
            Transport::Unconnected => false,
            Transport::Redis(link) => was_heard_lately(&link.last_heard, topic),
        }
    }
}

fn was_heard_lately(last_heard: &Mutex<HashMap<Topic, Instant>>, topic: Topic) -> bool {
    lock(last_heard)
        .get(&topic)
        .is_some_and(|time| time.elapsed() < SILENCE_MEANS_DOWN)
}

impl Link {
    /// A subscription can die without a word, so it is probed with empty messages.
    fn stay_subscribed(&self, topic: Topic, listeners: Listeners) {
        let redis = self.redis.clone();
        let own_id = self.sender_id;
        let last_heard = self.last_heard.clone();
        let heard = last_heard.clone();
        let deliver = move |mut message: &[u8]| {
            lock(&heard).insert(topic, Instant::now());
            if message
                .try_get_u64()
                .is_ok_and(|sender_id| sender_id != own_id)
            {
                while let (Ok(key), Ok(item)) = (message.try_get_u128(), message.try_get_u128()) {
                    listeners.notify(topic, Hint { key, item });
                }
            }
        };
        self.tasks.spawn(async move {
            let mut subscription = None;
            loop {
                let is_up = was_heard_lately(&last_heard, topic);
                metrics::gauge!("turnstone_redis_up", "channel" => topic.channel())
                    .set(u8::from(is_up));
                if !is_up {
                    let fresh = redis.subscribe(topic.channel(), deliver.clone()).await;
                    if let (Err(error), Some(_)) = (&fresh, &subscription) {
                        let channel = topic.channel();
                        tracing::warn!(%error, channel, "cannot hear Redis; polling meanwhile");
                    }
                    subscription = fresh.ok();
                }
                let _ = redis.publish(topic.channel(), &[]).await;
                tokio::time::sleep(PROBE_EVERY).await;
            }
        });
    }
}

async fn publish_batches(redis: Redis, sender_id: u64, mut queue: mpsc::Receiver<(Topic, Hint)>) {
    let mut batch = Vec::new();
    while queue.recv_many(&mut batch, WAITING_HINTS).await > 0 {
        let mut messages: HashMap<Topic, Vec<u8>> = HashMap::new();
        for (topic, hint) in batch.drain(..) {
            let message = messages
                .entry(topic)
                .or_insert_with(|| sender_id.to_be_bytes().into());
            message.put_u128(hint.key);
            message.put_u128(hint.item);
        }
        let sends = messages
            .iter()
            .map(|(topic, message)| redis.publish(topic.channel(), message));
        futures_util::future::join_all(sends).await;
        tokio::time::sleep(REST_AFTER_BATCH).await;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_listener_of_a_topic_gets_its_hints() {
        let hints = Hints::in_process(true);
        let (sender, heard) = std::sync::mpsc::channel();
        for (name, topic) in [
            ("first", Topic::Game),
            ("other", Topic::Chat),
            ("second", Topic::Game),
        ] {
            let sender = sender.clone();
            hints.listen(topic, move |hint| sender.send((name, hint.key)).unwrap());
        }
        hints.publish(Topic::Game, Hint { key: 7, item: 0 });
        assert_eq!(
            heard.try_iter().collect::<Vec<_>>(),
            [("first", 7), ("second", 7)]
        );
    }
}
