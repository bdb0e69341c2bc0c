//! Decides whether a player has room for another game. Several services make games, so only this one can.

pub mod store;

use turnstone_api::internal::v1::{GameLimit, Room};
use turnstone_domain::{Clock, GameId, PlayerId, Result};
use turnstone_storage::{Database, Lockable, Read, Transaction};

use store::Count;

#[derive(Clone, Copy)]
pub struct Limit {
    pub player: PlayerId,
    pub opponent: PlayerId,
    most: i32,
    most_against_opponent: i32,
}

impl Limit {
    pub fn from_request(limit: &GameLimit) -> Result<Self> {
        Ok(Self {
            player: PlayerId::from_request(&limit.player_id)?,
            opponent: PlayerId::from_request(&limit.opponent_id)?,
            most: limit.most_games,
            most_against_opponent: limit.most_against_opponent,
        })
    }

    fn room<'a>(self, counts: impl Iterator<Item = &'a Count> + Clone) -> Room {
        if counts.clone().map(|count| count.games).sum::<i32>() >= self.most {
            Room::Full
        } else if counts.map(|count| count.against_opponent).sum::<i32>()
            >= self.most_against_opponent
        {
            Room::FullAgainstOpponent
        } else {
            Room::Free
        }
    }
}

async fn rooms(source: &impl Read, limits: &[Limit], game: Option<GameId>) -> Result<Vec<Room>> {
    let mut rooms = Vec::new();
    for limit in limits {
        let opponent = (limit.most_against_opponent < limit.most).then_some(limit.opponent);
        let counts = store::count(source, limit.player, opponent, game).await?;
        rooms.push(
            match limit.room(counts.iter().filter(|count| count.is_running)) {
                Room::Free if limit.room(counts.iter()) != Room::Free => Room::Reserved,
                room => room,
            },
        );
    }
    Ok(rooms)
}

pub struct Reservations {
    pub database: Database,
    pub clock: Clock,
}

impl Reservations {
    /// Holds the places only if every player has room, and there is a `game`.
    pub async fn reserve(&self, game: Option<GameId>, limits: Vec<Limit>) -> Result<Vec<Room>> {
        let Some(game) = game else {
            return rooms(&self.database, &limits, None).await;
        };
        let locks: Vec<_> = limits.iter().map(|limit| limit.player.lock_key()).collect();
        let now = self.clock.now();
        let reserve = move |tx: Transaction| async move {
            let rooms = rooms(&tx, &limits, Some(game)).await?;
            if rooms.iter().all(|&room| room == Room::Free) {
                for limit in limits {
                    store::insert(&tx, limit.player, limit.opponent, game, now).await?;
                }
            }
            Ok(rooms)
        };
        self.database.transaction(&locks, reserve).await
    }

    pub async fn release(&self, game: GameId, players: &[PlayerId]) -> Result<()> {
        store::delete(&self.database, game, players).await
    }
}
