//! The streams of one game, and of all of a player's.

use std::{collections::HashMap, sync::Arc, time::Duration};

use async_stream::try_stream;
use futures_util::Stream;
use turnstone_api::v1::{self, watch_game_response, watch_my_games_response};
use turnstone_background::{Change, Hub, Topic};
use turnstone_domain::{GameId, PlayerId, Result, id_kind};
use turnstone_peers::Context;

use crate::{Games, chat, game::Game, store};

const RECENT: Duration = Duration::from_mins(10);
const MOST_RECENT_GAMES: i64 = 100;
const GAMES_PER_READ: usize = 50;
/// A stream that remembers this many games takes stock, which forgets the long finished ones.
const MOST_REMEMBERED: usize = 4096;

pub struct Watchers {
    of_game: Hub<id_kind::Game, Arc<Game>>,
    of_player: Hub<id_kind::Player, ()>,
    pub of_chat: Hub<id_kind::Game, ()>,
}

impl Watchers {
    pub fn start(context: &Context) -> Self {
        let clock = context.clock.clone();
        Self {
            of_game: context.start_hub(Topic::Game, store::versions),
            of_player: context.start_hub(Topic::PlayersGames, move |database, players| {
                store::fingerprints(database, players, clock.now() - RECENT)
            }),
            of_chat: context.start_hub(Topic::Chat, chat::latest_numbers),
        }
    }

    /// A commit hook that wakes everyone who watches `game`.
    pub fn announcement(&self, game: &Game) -> impl FnOnce() + Send + use<> {
        let to_spectators = self.of_game.version_announcement(game.id, game.version);
        let to_players = game
            .terms
            .players
            .map(|player| self.of_player.announcement(player, game.id));
        move || {
            to_spectators();
            to_players.into_iter().for_each(|announce| announce());
        }
    }
}

/// The version of each game that a stream has sent, and whether the game had ended by then.
type Sent = HashMap<GameId, (i32, bool)>;

impl Games {
    /// Fails at once, rather than in the stream, for an unknown game.
    pub async fn game_events(
        self,
        id: GameId,
    ) -> Result<impl Stream<Item = Result<watch_game_response::Event>>> {
        let mut subscription = self.watchers.of_game.subscribe(id);
        let mut game = Arc::new(store::game(&self.context.database, id).await?);
        Ok(try_stream! {
            loop {
                yield watch_game_response::Event::Game(self.present(&game, self.time.now().await?).await);
                if game.end.is_some() {
                    break;
                }
                let sent = game.version;
                while game.version <= sent {
                    let changes = subscription.changes().await;
                    let read = async { store::game(&self.context.database, id).await.map(Arc::new) };
                    game = match self.recent.get(id).filter(|recent| Change::are_within(&changes, recent.version)) {
                        Some(recent) => recent,
                        None => Box::pin(subscription.shared_read(read)).await?,
                    };
                }
            }
        })
    }

    pub fn player_events(
        self,
        player: PlayerId,
    ) -> impl Stream<Item = Result<watch_my_games_response::Event>> {
        use watch_my_games_response::Event;
        let mut subscription = self.watchers.of_player.subscribe(player);
        try_stream! {
            let mut sent = Sent::new();
            let mut changes = vec![Change::Unknown];
            let mut synced = Some(Event::Synced(v1::Synced {}));
            loop {
                let ids = match Change::items(&changes).filter(|_| sent.len() < MOST_REMEMBERED) {
                    Some(ids) => ids,
                    None => self.take_stock(player, &mut sent).await?,
                };
                for batch in ids.chunks(GAMES_PER_READ) {
                    let mut games = store::games(&self.context.database, batch).await?;
                    games.retain(|game| sent.get(&game.id).is_none_or(|(version, _)| *version < game.version));
                    sent.extend(games.iter().map(|game| (game.id, (game.version, game.end.is_some()))));
                    for game in self.present_all(&games).await? {
                        yield Event::Game(game);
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
    async fn take_stock(&self, player: PlayerId, sent: &mut Sent) -> Result<Vec<GameId>> {
        let database = &self.context.database;
        // Running games are read first, so one that ends in between is in both lists, not in neither.
        let mut current = store::running(database, player).await?;
        current.sort_unstable_by_key(|game| (game.waiting_on != Some(player), game.time));
        let finished = store::finished(database, player, store::LATEST, MOST_RECENT_GAMES).await?;
        let cutoff = self.context.clock.now() - RECENT;
        current.extend(finished.into_iter().filter(|game| game.time > cutoff));

        let mut earlier = std::mem::take(sent);
        let mut behind = Vec::new();
        for game in current {
            sent.extend(earlier.remove_entry(&game.id));
            if sent
                .get(&game.id)
                .is_none_or(|(version, _)| *version < game.version)
            {
                behind.push(game.id);
            }
        }
        // What is left has dropped off both lists. If it was last sent running, its end is still owed.
        behind.extend(
            earlier
                .into_iter()
                .filter(|(_, (_, had_ended))| !had_ended)
                .map(|(id, _)| id),
        );
        Ok(behind)
    }
}
