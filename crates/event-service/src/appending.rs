//! Gives events their places in the feed. That happens under one lock, after their causes have committed, so
//! no event ever appears behind a place that a reader has passed.

pub mod store;

use std::time::Duration;

use prost::Message;
use turnstone_api::{
    internal::v1::AppendGameEventsRequest,
    v1::{self, event_data::Kind},
};
use turnstone_domain::{GameId, Result, Timestamp};
use turnstone_storage::{Batches, Lockable, Transaction};

use crate::{
    event_types::{GAME_ANNULLED, GAME_ENDED, GAME_MOVED, GAME_STARTED, GAME_TAKEBACK},
    feed::{self, FEED, Feed, KEPT_FOR, store::StoredEvent},
};
use store::Progress;

/// Lets a busy site's events gather, so that they share the pages that a commit writes.
const BETWEEN_BATCHES: Duration = Duration::from_millis(20);
/// After such a one nothing waits, since that would limit the feed's rate.
const LARGE_BATCH: usize = 16;
/// For a game whose end the feed never hears of, since the site's last key went meanwhile.
const RUNNING_GAME_FOLLOWED_FOR: Duration = Duration::from_hours(10 * 365 * 24);

#[derive(Clone)]

pub enum Addition {
    Event(v1::Event),
    Game(AppendGameEventsRequest),
}

#[derive(Clone)]
pub struct Appending(Batches<Addition, ()>);

impl Appending {
    pub fn start(feed: &Feed) -> Self {
        Self(Batches::of_calls(feed, append_all))
    }

    pub async fn append(&self, addition: Addition) -> Result<()> {
        self.0.call(addition).await
    }
}

async fn append_all(feed: Feed, batch: Vec<Addition>) -> Result<Vec<()>> {
    let answers = vec![(); batch.len()];
    let is_small = batch.len() < LARGE_BATCH;
    let now = feed.clock.now();
    let announce = feed.hub.announcement(FEED, FEED);
    let append = move |tx| async move {
        let mut last = feed::store::bounds(&tx).await?.last_number;
        for addition in batch {
            let events = match addition {
                Addition::Event(event) => vec![event],
                Addition::Game(state) => follow_game(&tx, state, now).await?,
            };
            for event in events {
                let row = StoredEvent {
                    number: last + 1,
                    id: event.id,
                    kind: event.r#type,
                    subject: event.subject,
                    happened_at: event.time.map_or(now, Into::into),
                    added_at: now,
                    data: event.data.unwrap_or_default().encode_to_vec(),
                };
                last += i64::from(feed::store::insert(&tx, row).await?);
            }
        }
        tx.after_commit(announce);
        feed::store::set_last(&tx, last).await.map(|()| answers)
    };
    let answers = feed.database.transaction(&[FEED.lock_key()], append).await;
    if is_small {
        tokio::time::sleep(BETWEEN_BATCHES).await;
    }
    answers
}

async fn follow_game(
    tx: &Transaction,
    state: AppendGameEventsRequest,
    now: Timestamp,
) -> Result<Vec<v1::Event>> {
    let id = GameId::from_request(state.game.as_ref().map_or("", |game| &game.id))?;
    let (events, progress) = catch_up(id, store::progress(tx, id).await?, state, now);
    if let Some(progress) = progress {
        store::save(tx, progress).await?;
    }
    Ok(events)
}

/// The events that lead from what is `known` of a game to `state`, and what is known then, if that is more.
fn catch_up(
    id: GameId,
    known: Option<Progress>,
    state: AppendGameEventsRequest,
    now: Timestamp,
) -> (Vec<v1::Event>, Option<Progress>) {
    let game = state.game.unwrap_or_default();
    let event = |suffix: &str, kind: &str, time, data| v1::Event {
        id: format!("{id}-{suffix}"),
        r#type: kind.into(),
        subject: id.to_string(),
        time,
        data: Some(v1::EventData { kind: Some(data) }),
        ..Default::default()
    };
    let is_news = match &known {
        Some(known) => !known.has_ended && known.version < state.version,
        // A game may be annulled long after it has been forgotten here.
        None => {
            state.annul_time.is_none()
                || state
                    .change_time
                    .is_some_and(|end| now.since(end.into()) < KEPT_FOR)
        }
    };
    let mut events = Vec::new();
    let mut progress = None;
    if is_news {
        if known.is_none() {
            let start = v1::GameSummary {
                moves: Vec::new(),
                outcome: None,
                ..game.clone()
            };
            events.push(event(
                "started",
                GAME_STARTED,
                state.create_time,
                Kind::Game(start),
            ));
        }
        let mut moves = known.map(|known| known.moves).unwrap_or_default();
        if state.with_moves {
            let told = moves
                .split(' ')
                .zip(&game.moves)
                .take_while(|(old, new)| old == new)
                .count();
            let undone = (0..).zip(moves.split_whitespace()).nth(told);
            let undone = undone.map(|(ply, played)| (GAME_TAKEBACK, "back", ply, played));
            let new = (0..).zip(&game.moves).skip(told);
            for (kind, word, ply, played) in undone
                .into_iter()
                .chain(new.map(|(ply, played)| (GAME_MOVED, "ply", ply, &**played)))
            {
                let data = Kind::Move(v1::PlayedMove {
                    game_id: game.id.clone(),
                    reference: game.reference.clone(),
                    ply,
                    r#move: played.into(),
                });
                events.push(event(
                    &format!("{}-{word}-{ply}", state.version),
                    kind,
                    state.change_time,
                    data,
                ));
            }
            moves = game.moves.join(" ");
        }
        let has_ended = game.outcome.is_some();
        if has_ended {
            events.push(event(
                "ended",
                GAME_ENDED,
                state.change_time,
                Kind::Game(game.clone()),
            ));
        }
        let expires_at = now
            + if has_ended {
                KEPT_FOR
            } else {
                RUNNING_GAME_FOLLOWED_FOR
            };
        progress = Some(Progress {
            id,
            version: state.version,
            has_ended,
            moves,
            expires_at,
        });
    }
    if state.annul_time.is_some() {
        events.push(event(
            "annulled",
            GAME_ANNULLED,
            state.annul_time,
            Kind::Game(game),
        ));
    }
    (events, progress)
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng, rngs::StdRng, seq::SliceRandom};

    use super::*;

    /// A state for each line of moves, of which the last has ended.
    fn states(lines: &[&str]) -> Vec<AppendGameEventsRequest> {
        let state = |(version, moves): (i32, &&str)| AppendGameEventsRequest {
            game: Some(v1::GameSummary {
                moves: moves.split_whitespace().map(String::from).collect(),
                outcome: (version as usize == lines.len()).then(Default::default),
                ..Default::default()
            }),
            version,
            with_moves: true,
            ..Default::default()
        };
        (1..).zip(lines).map(state).collect()
    }

    fn told(states: Vec<AppendGameEventsRequest>) -> String {
        let mut known = None;
        let mut told = Vec::new();
        for state in states {
            let (events, progress) = catch_up(GameId::NEWEST, known.clone(), state, Timestamp(0));
            known = progress.or(known);
            told.extend(
                events
                    .into_iter()
                    .map(|event| match event.data.unwrap().kind {
                        Some(Kind::Move(played)) if event.r#type == GAME_TAKEBACK => {
                            format!("-{}", played.ply)
                        }
                        Some(Kind::Move(played)) => format!("{}{}", played.ply, played.r#move),
                        _ => event.r#type,
                    }),
            );
        }
        told.join(" ")
    }

    #[test]
    fn states_give_each_event_once_and_in_order_however_they_arrive() {
        let mut dice = StdRng::seed_from_u64(1);
        for _ in 0..200 {
            let mut arriving = states(&["", "a", "a", "a b", "a b c", "a b c d"]);
            arriving.extend_from_within(dice.random_range(0..6)..);
            arriving.shuffle(&mut dice);
            assert_eq!(told(arriving), "game.started 0a 1b 2c 3d game.ended");
        }
    }

    #[test]
    fn a_ply_comes_again_after_a_takeback() {
        let arriving = states(&["", "a", "a b", "a", "a b", "a c", "a c"]);
        assert_eq!(told(arriving), "game.started 0a 1b -1 1b -1 1c game.ended");
    }
}
