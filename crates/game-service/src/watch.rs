//! The streams of one game, and of all of a player's.

use std::{collections::HashMap, sync::Arc};

use async_stream::try_stream;
use futures_util::Stream;
use turnstone_api::v1::{self, watch_game_response, watch_my_games_response};
use turnstone_background::Change;
use turnstone_domain::{Clock, GameId, PlayerId, Result};
use turnstone_storage::Database;

use crate::{
    games::{Games, RECENTLY_ENDED, store},
    present::Presenter,
};

const MOST_RECENT_GAMES: i64 = 100;
const GAMES_PER_READ: usize = 50;
/// A stream that has come to remember this many more games resyncs, which forgets the long finished ones.
const MOST_REMEMBERED: usize = 4096;

/// The version of each game that a stream has sent, and whether the game had ended by then.
type Sent = HashMap<GameId, (i32, bool)>;

pub struct Watch {
    pub database: Database,
    pub clock: Clock,
    pub games: Arc<Games>,
    pub presenter: Arc<Presenter>,
}

impl Watch {
    /// Fails at once, rather than in the stream, for an unknown game.
    pub async fn game_events(
        self: Arc<Self>,
        id: GameId,
    ) -> Result<impl Stream<Item = Result<watch_game_response::Event>>> {
        let mut subscription = self.games.game_hub.subscribe(id);
        let mut game = Arc::new(store::game(&self.database, id).await?);
        Ok(try_stream! {
            loop {
                yield watch_game_response::Event::Game(self.presenter.one(&game).await?);
                if game.end.is_some() {
                    break;
                }
                let sent = game.version;
                while game.version <= sent {
                    let changes = subscription.changes().await;
                    let read = async { store::game(&self.database, id).await.map(Arc::new) };
                    game = match self.games.recent.get(id).filter(|recent| Change::are_within(&changes, recent.version)) {
                        Some(recent) => recent,
                        None => Box::pin(subscription.shared_read(read)).await?,
                    };
                }
            }
        })
    }

    pub fn player_events(
        self: Arc<Self>,
        player: PlayerId,
    ) -> impl Stream<Item = Result<watch_my_games_response::Event>> {
        use watch_my_games_response::Event;
        let mut subscription = self.games.player_hub.subscribe(player);
        try_stream! {
            let mut sent = Sent::new();
            let mut changes = vec![Change::Unknown];
            let mut resync_at = 0;
            let mut synced = Some(Event::Synced(v1::Synced {}));
            loop {
                let ids = match Change::items(&changes).filter(|_| sent.len() < resync_at) {
                    Some(ids) => ids,
                    None => {
                        let behind = self.resync(player, &mut sent).await?;
                        resync_at = sent.len() + behind.len() + MOST_REMEMBERED;
                        behind
                    }
                };
                for batch in ids.chunks(GAMES_PER_READ) {
                    let mut games = store::games(&self.database, batch).await?;
                    games.retain(|game| sent.get(&game.id).is_none_or(|(version, _)| *version < game.version));
                    sent.extend(games.iter().map(|game| (game.id, (game.version, game.end.is_some()))));
                    for game in self.presenter.all(games).await? {
                        yield Event::Game(game?);
                        // Many long games in a row would hold up the thread.
                        tokio::task::yield_now().await;
                    }
                }
                if let Some(synced) = synced.take() {
                    yield synced;
                }
                changes = subscription.changes().await;
            }
        }
    }

    /// The games that a stream is behind on. It also forgets those that are long finished.
    async fn resync(&self, player: PlayerId, sent: &mut Sent) -> Result<Vec<GameId>> {
        let database = &self.database;
        // Running games are read first, so one that ends in between is in both lists, not in neither.
        let mut current = store::running(database, player).await?;
        current.sort_unstable_by_key(|game| (game.waiting_on != Some(player), game.time));
        let finished = store::finished(database, player, store::LATEST, MOST_RECENT_GAMES).await?;
        let cutoff = self.clock.now() - RECENTLY_ENDED;
        current.extend(finished.into_iter().filter(|game| game.time > cutoff));

        let mut earlier = std::mem::take(sent);
        let mut behind = Vec::new();
        for game in current {
            sent.extend(earlier.remove_entry(&game.id));
            let last = sent.get(&game.id);
            if last.is_none_or(|(version, _)| *version < game.version) {
                behind.push(game.id);
            }
        }
        // What is left has dropped off both lists. If it was last sent running, its end is still owed.
        earlier.retain(|_, (_, had_ended)| !*had_ended);
        behind.extend(earlier.into_keys());
        Ok(behind)
    }
}
