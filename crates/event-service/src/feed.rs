//! Reading the feed, as one integration may see it.

pub mod store;

use std::{sync::Arc, time::Duration};

use futures_util::Stream;
use prost::Message;
use turnstone_api::v1::{self, ErrorReason, event_data::Kind};
use turnstone_background::{Backlog, Hub};
use turnstone_domain::{Clock, EntryId, Error, IntegrationId, PlayerId, Refuse, Result, id_kind};
use turnstone_peers::{Directory, FeedDemand};
use turnstone_storage::Database;

use crate::event_types::Types;

pub const KEPT_FOR: Duration = FeedDemand::EVENTS_KEPT_FOR;
/// The key of the feed's hints and of its lock.
pub const FEED: EntryId = EntryId::from_bits(0);

/// Lets a busy feed's events gather, so that they share a read.
const BETWEEN_READS: Duration = Duration::from_millis(20);
const DEMAND_RENEWED_EVERY: Duration = Duration::from_hours(1);
/// In one call, for a page whose events are all hidden.
const MOST_READS: usize = 10;
const DROPPED_AT_ONCE: i64 = 500;

#[derive(Clone)]
pub struct Feed {
    pub database: Database,
    pub clock: Clock,
    pub directory: Directory,
    pub hub: Arc<Hub<id_kind::Entry, ()>>,
    pub source: Arc<str>,
}

pub struct Reader {
    pub integration: IntegrationId,
    pub types: Types,
    pub page_size: i64,
    /// `None` for the oldest event that is kept.
    pub after: Option<i64>,
}

/// The numbers of a run of events.
pub struct Run {
    pub numbers: Vec<i64>,
    /// No other event of the chosen types comes up to here.
    pub through: i64,
    pub has_more: bool,
}

fn cursor(number: i64) -> String {
    format!("{number:020}")
}

pub fn parse_cursor(text: &str) -> Result<Option<i64>> {
    match text.parse() {
        _ if text.is_empty() => Ok(None),
        Ok(number @ 0..) if cursor(number) == text => Ok(Some(number)),
        _ => Err(foreign_cursor()),
    }
}

fn foreign_cursor() -> Error {
    Error::invalid_field("The cursor is not from this site's feed. Start again without one.")
}

fn players_in(data: &mut v1::EventData) -> Vec<&mut v1::Player> {
    match &mut data.kind {
        Some(Kind::Game(game)) => game.black.iter_mut().chain(&mut game.white).collect(),
        Some(Kind::Rating(rating)) => rating.player.iter_mut().collect(),
        Some(Kind::Player(player)) => vec![player],
        Some(Kind::Tournament(tournament)) => tournament.winners.iter_mut().collect(),
        Some(Kind::Move(_)) | None => Vec::new(),
    }
}

impl store::Bounds {
    pub fn check(&self, after: i64) -> Result<i64> {
        if after < self.dropped_through {
            let sentence = "Events are kept for 7 days, and some after this cursor are gone. Start again without a cursor.";
            return ErrorReason::CursorExpired.refuse(sentence);
        }
        (after <= self.last_number)
            .then_some(after)
            .ok_or_else(foreign_cursor)
    }
}

impl Feed {
    /// Moves `reader` on, past the page.
    pub async fn page(&self, reader: &mut Reader) -> Result<v1::ListEventsResponse> {
        if reader.types.has_moves() {
            self.demand_moves().await?;
        }
        let mut page = v1::ListEventsResponse::default();
        for _ in 0..MOST_READS {
            let run = self
                .run_after(reader.after.unwrap_or(0), &reader.types, reader.page_size)
                .await?;
            let events = self.present(&run.numbers, reader.integration).await?;
            // Last, so that it also notices events that were dropped meanwhile.
            if let Some(after) = reader.after {
                store::bounds(&self.database).await?.check(after)?;
            }
            reader.after = Some(run.through);
            page = v1::ListEventsResponse {
                events: events.into_iter().map(|(_, event)| event).collect(),
                cursor: cursor(run.through),
                has_more: run.has_more,
            };
            if !page.events.is_empty() || !page.has_more {
                break;
            }
        }
        Ok(page)
    }

    /// Fails at once, rather than in the stream, for a bad cursor.
    pub async fn watch(
        self,
        mut reader: Reader,
    ) -> Result<impl Stream<Item = Result<v1::WatchEventsResponse>>> {
        let mut subscription = self.hub.subscribe(FEED);
        let mut page = self.page(&mut reader).await?;
        Ok(async_stream::try_stream! {
            let mut heartbeat = tokio::time::Instant::now();
            loop {
                if !page.events.is_empty() || heartbeat <= tokio::time::Instant::now() {
                    yield v1::WatchEventsResponse { events: page.events, cursor: page.cursor };
                    heartbeat = tokio::time::Instant::now() + turnstone_rpc::HEARTBEAT_AFTER;
                }
                if !page.has_more {
                    tokio::time::sleep(BETWEEN_READS).await;
                    let _ = tokio::time::timeout_at(heartbeat, subscription.changes()).await;
                }
                page = self.page(&mut reader).await?;
            }
        })
    }

    pub async fn run_after(&self, after: i64, types: &Types, most: i64) -> Result<Run> {
        let last = store::bounds(&self.database).await?.last_number;
        let mut numbers =
            store::numbers(&self.database, after, last, &types.chosen(), most + 1).await?;
        let next = numbers.get(most as usize).copied();
        numbers.truncate(most as usize);
        Ok(Run {
            numbers,
            through: next.map_or(last, |next| next - 1),
            has_more: next.is_some(),
        })
    }

    /// In their order, without those that the integration may not see. No event is stored with a name, so
    /// closing an account leaves none here.
    pub async fn present(
        &self,
        numbers: &[i64],
        integration: IntegrationId,
    ) -> Result<Vec<(i64, v1::Event)>> {
        let mut rows = Vec::new();
        let mut ids = Vec::new();
        for row in store::events(&self.database, numbers).await? {
            let mut data = v1::EventData::decode(&*row.data).map_err(Error::fault)?;
            ids.extend(
                players_in(&mut data)
                    .iter()
                    .filter_map(|player| PlayerId::parse(&player.id)),
            );
            rows.push((row, data));
        }
        let names = self.directory.all_known(ids).await?;
        let shown = rows.into_iter().filter_map(|(row, mut data)| {
            let is_rating = matches!(data.kind, Some(Kind::Rating(_)));
            for player in players_in(&mut data) {
                let id = PlayerId::parse(&player.id)?;
                if is_rating && !names.shows_ratings(id) && !names.belongs_to(id, integration) {
                    return None;
                }
                *player = names.player_for(id, integration);
            }
            let event = v1::Event {
                id: row.id,
                r#type: row.kind,
                subject: row.subject,
                time: Some(row.happened_at.into()),
                data: Some(data),
                source: self.source.to_string(),
                specversion: "1.0".into(),
                sequence: cursor(row.number),
            };
            Some((row.number, event))
        });
        Ok(shown.collect())
    }

    /// Returns once moves are being recorded.
    pub async fn demand_moves(&self) -> Result<()> {
        let now = self.clock.now();
        let until = store::bounds(&self.database).await?.moves_wanted_until;
        if until < now + KEPT_FOR {
            store::want_moves(&self.database, now + KEPT_FOR + DEMAND_RENEWED_EVERY).await?;
        }
        if until < now {
            tokio::time::sleep(FeedDemand::NOTICED_WITHIN).await;
        }
        Ok(())
    }

    pub async fn are_moves_wanted(&self) -> Result<bool> {
        Ok(store::bounds(&self.database).await?.moves_wanted_until > self.clock.now())
    }

    pub async fn drop_old(self) -> Result<Backlog> {
        let now = self.clock.now();
        let oldest = store::oldest(&self.database, DROPPED_AT_ONCE)
            .await?
            .into_iter();
        let old: Vec<_> = oldest
            .take_while(|&(_, added_at)| now.since(added_at) > KEPT_FOR)
            .collect();
        if let Some(&(through, _)) = old.last() {
            let drop_them = move |tx| async move { store::drop_through(&tx, through).await };
            self.database.transaction(&[], drop_them).await?;
        }
        Ok(Backlog::after(old.len(), DROPPED_AT_ONCE))
    }
}
