//! The running games that this process stored last, which spares the next move a read and a replay.
//! Another replica may have moved on since, so whoever uses one must check its revision or version.

use std::{
    sync::{Arc, Mutex},
    time::{Duration, Instant},
};

use hashlink::LinkedHashMap;
use prost::Message;
use turnstone_domain::{GameId, PlayerId};
use turnstone_storage::lock;

use crate::game::Game;

const MOST_BYTES: usize = 32 << 20;
const KEPT_FOR: Duration = Duration::from_mins(2);

/// Not a moka cache, whose bookkeeping for an entry that changes with every move costs more than the rules do.
#[derive(Default)]
pub struct RecentGames(Mutex<Entries>);

#[derive(Default)]
struct Entries {
    /// The oldest first.
    by_id: LinkedHashMap<GameId, Entry>,
    bytes: usize,
}

struct Entry {
    game: Arc<Game>,
    bytes: usize,
    stored_at: Instant,
}

impl Entries {
    fn remove(&mut self, id: GameId) -> Option<Arc<Game>> {
        let entry = self.by_id.remove(&id)?;
        self.bytes -= entry.bytes;
        Some(entry.game)
    }
}

impl RecentGames {
    pub fn get(&self, id: GameId) -> Option<Arc<Game>> {
        Some(lock(&self.0).by_id.get(&id)?.game.clone())
    }

    /// Gives a game up to one of its players, who can then change it without a copy.
    pub fn take(&self, id: GameId, player: PlayerId) -> Option<Arc<Game>> {
        let mut entries = lock(&self.0);
        let players = entries.by_id.get(&id)?.game.terms.players;
        players.contains(&player).then(|| entries.remove(id))?
    }

    /// Only for a state that has been committed.
    pub fn remember(&self, game: Arc<Game>) {
        let id = game.id;
        let now = Instant::now();
        let entry = Entry {
            bytes: bytes_of(&game),
            game,
            stored_at: now,
        };
        let mut entries = lock(&self.0);
        entries.remove(id);
        entries.bytes += entry.bytes;
        entries.by_id.insert(id, entry);
        while let Some((&id, oldest)) = entries.by_id.front()
            && (entries.bytes > MOST_BYTES || oldest.stored_at + KEPT_FOR < now)
        {
            entries.remove(id);
        }
    }

    pub fn forget(&self, id: GameId) {
        lock(&self.0).remove(id);
    }
}

/// Roughly. Positions are kept in a list and in a map, and each may have room for twice what it holds.
fn bytes_of(game: &Game) -> usize {
    let Game {
        play, offers, plan, ..
    } = game;
    let history = size_of_val(play.moves()) + 2 * size_of_val(play.repeatable_positions());
    let times = game.move_times.iter().len() * size_of::<u64>();
    2 * (size_of::<Game>() + history + times) + 16 * (offers.encoded_len() + plan.encoded_len())
}

#[cfg(test)]
mod tests {
    use turnstone_domain::TimeControl;

    use super::*;
    use crate::game::tests::game;

    #[test]
    fn the_oldest_games_make_room_and_only_a_player_takes_one() {
        let recent = RecentGames::default();
        let model = game(TimeControl::per_move(KEPT_FOR), true);
        let remember = |id| {
            recent.remember(Arc::new(Game {
                id,
                ..model.clone()
            }))
        };
        let ids: Vec<_> = (0..=MOST_BYTES / bytes_of(&model))
            .map(|_| GameId::generate())
            .collect();
        for &id in &ids {
            remember(id);
            remember(ids[0]);
        }
        let lacking: Vec<_> = ids.iter().filter(|&&id| recent.get(id).is_none()).collect();
        assert_eq!(lacking, [&ids[1]]);

        let takers = [
            PlayerId::generate(),
            model.terms.players[1],
            model.terms.players[0],
        ];
        let taken = takers.map(|player| recent.take(ids[0], player).is_some());
        assert_eq!(taken, [false, true, false]);
    }
}
