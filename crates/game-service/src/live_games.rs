//! The live games that are running, for those who want to watch one.

mod store;

use std::{
    cmp::Reverse,
    collections::HashSet,
    sync::Arc,
    time::{Duration, Instant},
};

use tokio::sync::Mutex;
use turnstone_domain::{GameId, PlayerId, Result, Speed};
use turnstone_peers::Directory;
use turnstone_rpc::{Cursor, Page, PageRequest};
use turnstone_rules_core::Variant;
use turnstone_storage::Database;

use crate::{
    game::{Game, Unreplayed},
    game_time::GameTimeSource,
    games,
};
use store::Running;

/// Each game comes with all its moves.
const LARGEST_PAGE: usize = 50;
/// A live game's first allowance is under this.
const DUE_WITHIN: Duration = Duration::from_hours(4);
const MOST_READ: i64 = 20_000;
/// So a reading takes the same small share of the database's time on any site, and a small site's is never stale.
const KEPT_FOR_EACH_ROW: Duration = Duration::from_micros(100);

pub struct LiveGames {
    pub database: Database,
    pub directory: Directory,
    pub time: Arc<GameTimeSource>,
    /// Until when it holds, and the games, newest first.
    pub last_reading: Mutex<Option<(Instant, Arc<[Running]>)>>,
}

impl LiveGames {
    /// They are found by their near deadlines. An index of their own would cost every game a write.
    async fn all(&self) -> Result<Arc<[Running]>> {
        let mut last = self.last_reading.lock().await;
        if let Some((_, games)) = last.as_ref().filter(|(until, _)| Instant::now() < *until) {
            return Ok(games.clone());
        }
        let mut games = store::due_by(
            &self.database,
            self.time.now().await?.game + DUE_WITHIN,
            MOST_READ,
        )
        .await?;
        let until = Instant::now() + KEPT_FOR_EACH_ROW * games.len() as u32;
        games.retain(|game| game.time_control.speed() == Speed::Live);
        games.sort_unstable_by_key(|game| Reverse(game.id));
        Ok(last.insert((until, games.into())).1.clone())
    }

    async fn without_hidden(&self, mut games: Vec<Running>) -> Vec<Running> {
        let names = self
            .directory
            .names(games.iter().flat_map(Running::players).collect::<Vec<_>>())
            .await;
        games.retain(|game| {
            game.players()
                .iter()
                .all(|&player| names.shows_presence(player))
        });
        games
    }

    pub async fn list(
        &self,
        variant: Option<Variant>,
        page: PageRequest,
    ) -> Result<Page<Game<Unreplayed>>> {
        let page = page.at_most(LARGEST_PAGE);
        let before: GameId = page.before_id();
        let all = self.all().await?;
        let wanted = all
            .iter()
            .filter(|game| game.id < before && variant.is_none_or(|wanted| wanted == game.variant));
        let found = wanted.take(page.limit() as usize).copied().collect();
        let page = page.finish(found, |last: &Running| Cursor::at_id(last.id));
        let ids: Vec<_> = self
            .without_hidden(page.items)
            .await
            .iter()
            .map(|game| game.id)
            .collect();
        let mut items = games::store::games(&self.database, &ids).await?;
        items.retain(|game| game.end.is_none());
        Ok(Page {
            items,
            next_page_token: page.next_page_token,
        })
    }

    /// Those of `players` who are in one, each with their newest.
    pub async fn of(&self, mut players: HashSet<PlayerId>) -> Result<Vec<(PlayerId, GameId)>> {
        let all = self.all().await?;
        let sides = all
            .iter()
            .flat_map(|game| game.players().map(|player| (player, *game)));
        let mut found: Vec<_> = sides.filter(|(player, _)| players.remove(player)).collect();
        let shown = self
            .without_hidden(found.iter().map(|&(_, game)| game).collect())
            .await;
        found.retain(|(_, game)| shown.iter().any(|other| other.id == game.id));
        Ok(found
            .into_iter()
            .map(|(player, game)| (player, game.id))
            .collect())
    }
}
