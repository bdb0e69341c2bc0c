//! The settled ratings of the players who do not hide them, in order.

pub mod store;
#[cfg(test)]
mod tests;

use std::time::Duration;

use turnstone_background::Backlog;
use turnstone_domain::{PlayerId, Result, Timestamp};
use turnstone_peers::Context;
use turnstone_rpc::{Cursor, Page, PageRequest};
use turnstone_storage::{Database, Lockable, Transaction};

use crate::{
    blocks::{self, SMALL},
    glicko::{Category, PlayerRating},
};

/// A power of two, so that no rounding comes between a rating and its place. A small block is then an
/// eighth of a point, which holds a few hundred of a million players at most.
const PLACES_PER_POINT: f64 = 1024.0;
/// Leaves room above it for any rating.
const PLACE_OF_ZERO: i64 = 1 << 40;
const SWEEP_BATCH: i64 = 64;

/// A rank, and who holds it.
pub type Entry = (i32, PlayerRating);

/// Humans and bots are never rated against each other, so each have their own leaderboards.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum League {
    Humans,
    Bots,
}

impl League {
    pub const ALL: [Self; 2] = [Self::Humans, Self::Bots];

    pub fn from_request(bots: bool) -> Self {
        if bots { Self::Bots } else { Self::Humans }
    }
}

fn list_id(league: League, category: Category) -> String {
    let ending = if league == League::Bots { " bots" } else { "" };
    format!(
        "{} {}{ending}",
        category.variant.code(),
        category.speed.name()
    )
}

fn place(rating: f64) -> i64 {
    PLACE_OF_ZERO - i64::from((rating * PLACES_PER_POINT).floor() as i32)
}

/// The lowest rating that stands above the small block of `place`.
fn above_block(place: i64) -> f64 {
    (PLACE_OF_ZERO - place / SMALL * SMALL + 1) as f64 / PLACES_PER_POINT
}

#[derive(Clone)]
pub struct Leaderboards {
    database: Database,
}

impl Leaderboards {
    fn new(database: &Database) -> Self {
        let database = database.clone();
        Self { database }
    }

    pub fn start(context: &Context) -> Self {
        let leaderboards = Self::new(&context.database);
        context.tasks.sweep(
            "unlist idle ratings",
            Duration::from_secs(1),
            &(leaderboards.clone(), context.clock.clone()),
            |(leaderboards, clock)| async move { leaderboards.unlist_lapsed(clock.now()).await },
        );
        leaderboards
    }

    pub async fn page(
        &self,
        league: League,
        category: Category,
        page: PageRequest,
    ) -> Result<Page<Entry>> {
        // The cursor carries the last rank, which spares counting the rows above a page.
        let (last_rank, below) = match &page.after {
            Some(cursor) => (
                cursor.section.clamp(0, 1 << 30) as i32,
                (f64::from_bits(cursor.key.cast_unsigned()), cursor.id()),
            ),
            None => (0, (f64::MAX, PlayerId::from_bits(0))),
        };
        let ratings = store::page(&self.database, league, category, below, page.limit()).await?;
        let entries = (last_rank + 1..).zip(ratings).collect();
        Ok(page.finish(entries, |(rank, listed): &Entry| {
            let key = listed.rating.to_bits().cast_signed();
            Cursor::new((*rank).into(), key, listed.player_id)
        }))
    }

    /// `None` for a player who is not listed.
    pub async fn entry(
        &self,
        league: League,
        category: Category,
        player: PlayerId,
    ) -> Result<Option<Entry>> {
        let Some(listed) = store::listed_rating(&self.database, league, player, category).await?
        else {
            return Ok(None);
        };
        Ok(Some((
            store::rank(&self.database, league, &listed).await?,
            listed,
        )))
    }

    /// The nearest to `rating` first.
    pub async fn nearest(
        &self,
        league: League,
        category: Category,
        rating: f64,
        count: i32,
    ) -> Result<Vec<PlayerId>> {
        let mut found = store::around(&self.database, league, category, rating, count).await?;
        found.sort_by(|one, other| (one.1 - rating).abs().total_cmp(&(other.1 - rating).abs()));
        Ok(found.into_iter().map(|(player, _)| player).collect())
    }

    pub async fn player_count(&self, league: League, category: Category) -> Result<i32> {
        blocks::store::player_count(&self.database, list_id(league, category)).await
    }

    /// With no league, the player is on no leaderboard. Of several settings, the one with the highest `version` holds.
    pub async fn set_listing(
        &self,
        player: PlayerId,
        version: i64,
        league: Option<League>,
        now: Timestamp,
    ) -> Result<()> {
        let set = move |tx| async move {
            store::set_listing(&tx, player, version, league).await?;
            refresh(&tx, &[player], now).await
        };
        self.database.transaction(&[player.lock_key()], set).await
    }

    /// Takes off the ratings that idle time has made provisional.
    async fn unlist_lapsed(&self, now: Timestamp) -> Result<Backlog> {
        let mut players = Vec::new();
        for league in League::ALL {
            let room = SWEEP_BATCH - players.len() as i64;
            players.extend(store::lapsed(&self.database, league, now, room).await?);
        }
        let backlog = Backlog::after(players.len(), SWEEP_BATCH);
        if !players.is_empty() {
            let locks: Vec<_> = players.iter().map(|player| player.lock_key()).collect();
            let unlist = move |tx| async move { refresh(&tx, &players, now).await };
            self.database.transaction(&locks, unlist).await?;
        }
        Ok(backlog)
    }
}

/// Brings the leaderboards into line with these players' ratings. The transaction holds their locks.
pub async fn refresh(tx: &Transaction, players: &[PlayerId], now: Timestamp) -> Result<()> {
    let mut changes = blocks::Changes::default();
    for row in store::compare(tx, players, now).await? {
        let category = Category {
            variant: row.variant,
            speed: row.speed,
        };
        for league in League::ALL {
            let (listed, wanted) = row.listed_and_wanted(league);
            if listed == wanted {
                continue;
            }
            store::correct(tx, league, &row).await?;
            for (rating, players) in [(listed, -1), (wanted, 1)] {
                if let Some(rating) = rating {
                    changes.add(list_id(league, category), place(rating), players);
                }
            }
        }
    }
    changes.store(tx).await
}
