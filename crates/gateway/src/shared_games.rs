//! Watches each game once, however many clients watch it, and frames each of its states once for each protocol.
//!
//! Every watcher opens a stream of its own, so its first state is as fresh as a read. The first watcher's stream
//! then serves all of them, and the others close theirs.

use std::{
    collections::{HashMap, hash_map::Entry},
    sync::{Arc, Mutex, OnceLock},
};

use bytes::Bytes;
use futures_util::StreamExt;
use prost::Message;
use tokio::sync::watch;
use tonic::Status;
use turnstone_api::v1::{
    Heartbeat, WatchGameRequest, WatchGameResponse, watch_game_response::Event,
};
use turnstone_domain::{Error, Result};
use turnstone_rpc::{catalog, frames::Messages};
use turnstone_storage::lock;

use crate::framing::Framing;

/// By the game's id. An entry lasts as long as it has a watcher.
#[derive(Clone, Default)]
pub struct SharedGames(Arc<Mutex<HashMap<String, watch::Sender<Latest>>>>);

/// A slow watcher skips to this, so nothing piles up for it.
#[derive(Clone)]
struct Latest {
    state: Arc<State>,
    heartbeats: u64,
    end: Option<Result<(), Status>>,
}

struct State {
    game_id: String,
    version: i32,
    is_final: bool,
    message: Bytes,
    frames: [OnceLock<Result<Bytes>>; Framing::COUNT],
}

impl State {
    /// `None` for a heartbeat.
    fn read(message: Bytes) -> Result<Option<Arc<Self>>> {
        let response = WatchGameResponse::decode(&*message).map_err(Error::fault)?;
        let Some(Event::Game(game)) = response.event else {
            return Ok(None);
        };
        Ok(Some(Arc::new(Self {
            game_id: game.id,
            version: game.version,
            is_final: game.outcome.is_some(),
            message,
            frames: Default::default(),
        })))
    }

    fn frame(&self, framing: Framing) -> Result<Bytes> {
        let frame = || framing.frame(catalog::of::<WatchGameRequest>(), self.message.clone());
        self.frames[framing.index()].get_or_init(frame).clone()
    }
}

fn heartbeat(framing: Framing) -> Result<Bytes> {
    let event = Some(Event::Heartbeat(Heartbeat {}));
    let message = WatchGameResponse { event }.encode_to_vec();
    framing.frame(catalog::of::<WatchGameRequest>(), message.into())
}

impl SharedGames {
    /// The frames for a watcher whose own stream is `own`.
    pub fn follow(&self, mut own: Messages, framing: Framing) -> Messages {
        let games = self.clone();
        Box::pin(async_stream::try_stream! {
            let first = loop {
                let message = own.next().await.ok_or_else(|| Error::unavailable("a stream had no game"))?;
                match State::read(message?)? {
                    Some(state) => break state,
                    None => yield heartbeat(framing)?,
                }
            };
            if first.is_final {
                yield first.frame(framing)?;
                return;
            }
            let mut updates = games.subscribe(&first, own);
            let mut sent = first.version;
            let mut heartbeats = updates.borrow().heartbeats;
            yield { first }.frame(framing)?;
            loop {
                let latest = updates.borrow_and_update().clone();
                if latest.state.version > sent {
                    sent = latest.state.version;
                    yield latest.state.frame(framing)?;
                } else if latest.heartbeats > heartbeats {
                    yield heartbeat(framing)?;
                }
                heartbeats = latest.heartbeats;
                if let Some(end) = latest.end {
                    break end?;
                }
                updates.changed().await.map_err(Error::unavailable)?;
            }
        })
    }

    fn subscribe(&self, first: &Arc<State>, own: Messages) -> watch::Receiver<Latest> {
        match lock(&self.0).entry(first.game_id.clone()) {
            Entry::Occupied(shared) => shared.get().subscribe(),
            Entry::Vacant(place) => {
                let (sender, receiver) = watch::channel(Latest {
                    state: first.clone(),
                    heartbeats: 0,
                    end: None,
                });
                tokio::spawn(self.clone().relay(place.key().clone(), own, sender.clone()));
                place.insert(sender);
                receiver
            }
        }
    }

    async fn relay(self, game_id: String, mut messages: Messages, sender: watch::Sender<Latest>) {
        let end = loop {
            let next = tokio::select! {
                next = messages.next() => next,
                () = sender.closed() => {
                    let mut games = lock(&self.0);
                    // A watcher may have come meanwhile.
                    if sender.is_closed() {
                        games.remove(&game_id);
                        return;
                    }
                    continue;
                }
            };
            match next.map(|message| Ok(State::read(message?)?)) {
                Some(Ok(Some(state))) => sender.send_modify(|latest| latest.state = state),
                Some(Ok(None)) => sender.send_modify(|latest| latest.heartbeats += 1),
                Some(Err(status)) => break Err(status),
                None => break Ok(()),
            }
        };
        // First, so that whoever calls again gets a new stream.
        lock(&self.0).remove(&game_id);
        sender.send_modify(|latest| latest.end = Some(end));
    }
}
