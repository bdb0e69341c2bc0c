//! Keeps concurrent pairings, by any service, within a player's limits. game-service counts a game only once
//! it has been delivered, so a pairing near a limit first has it hold a place.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    time::Duration,
};

use tokio::runtime::Handle;
use turnstone_api::internal::v1::{GameLimit, ReleaseGameRequest, ReserveGameRequest, Room};
use turnstone_domain::{Error, GameId, PlayerId, Result, Speed};
use turnstone_rpc::Mesh;
use turnstone_storage::Transaction;

use crate::standing::{MOST_AGAINST_A_COMPUTER, Restriction, Standing, StandingCheck, Way};

/// More than a player's tickets and challenges together. With this much room, no race matters.
const ENOUGH_FREE_GAMES: i32 = 300;
/// A built-in bot's last places go only to live games, which soon end. So games that are left to run
/// for weeks cannot keep everyone from playing it.
const COMPUTER_ROOM_FOR_LIVE_GAMES: i32 = 10_000;
/// While the last place is held for another pairing, which soon ends one way or the other.
const ASK_AGAIN_AFTER: Duration = Duration::from_millis(40);
const MOST_ASKS: usize = 25;

/// Two players' standings, and the id of their game. Unless [`Reservation::keep`] is committed, dropping
/// the last clone gives its places back.
#[derive(Clone)]
pub struct Reservation {
    pub game: GameId,
    pub standings: [Standing; 2],
    places: Option<Arc<Places>>,
}

struct Places {
    mesh: Mesh,
    /// The last clone may be dropped on SQLite's writer thread.
    runtime: Handle,
    release: ReleaseGameRequest,
    is_kept: AtomicBool,
}

impl Drop for Places {
    fn drop(&mut self) {
        if !self.is_kept.load(Relaxed) {
            let mesh = self.mesh.clone();
            let release = std::mem::take(&mut self.release);
            // If this fails, they lapse.
            self.runtime.spawn(async move { mesh.call(release).await });
        }
    }
}

impl Reservation {
    /// For the transaction that makes the game.
    pub fn keep(&self, tx: &Transaction) {
        if let Some(places) = self.places.clone() {
            tx.after_commit(move || places.is_kept.store(true, Relaxed));
        }
    }

    pub fn has(&self, restriction: Restriction) -> bool {
        self.standings
            .iter()
            .any(|standing| standing.restriction == Some(restriction))
    }
}

fn limit(player: PlayerId, opponent: PlayerId, most_games: i32, is_computer: bool) -> GameLimit {
    GameLimit {
        player_id: player.to_string(),
        opponent_id: opponent.to_string(),
        most_games,
        most_against_opponent: if is_computer {
            MOST_AGAINST_A_COMPUTER
        } else {
            i32::MAX
        },
    }
}

impl StandingCheck {
    /// For two players who are about to be paired.
    pub async fn reserve(
        &self,
        way: Way,
        players: [PlayerId; 2],
        speed: Speed,
    ) -> Result<Reservation> {
        let [first, second] = players;
        let names = self.directory.names(players).await;
        // Ignoring holds both ways, so it is asked once.
        let standings = tokio::try_join!(
            self.judge(way, first, None, &names),
            self.judge(way, second, Some(first), &names)
        )?;
        let mut reservation = Reservation {
            game: GameId::generate(),
            standings: standings.into(),
            places: None,
        };
        if reservation
            .standings
            .iter()
            .any(|standing| standing.restriction.is_some())
        {
            return Ok(reservation);
        }
        let mut near_limit = Vec::new();
        let mut limits = Vec::new();
        for (side, opponent) in [(0, second), (1, first)] {
            let Standing { player, games, .. } = reservation.standings[side];
            let games =
                games.ok_or_else(|| Error::unavailable("a player's games cannot be counted"))?;
            if names.is_computer(player)
                && speed == Speed::Slow
                && games.free <= COMPUTER_ROOM_FOR_LIVE_GAMES
            {
                reservation.standings[side].restriction = Some(Restriction::AtLimit);
                return Ok(reservation);
            }
            if games.free < ENOUGH_FREE_GAMES || names.is_computer(opponent) {
                near_limit.push(side);
                limits.push(limit(
                    player,
                    opponent,
                    games.most,
                    names.is_computer(opponent),
                ));
            }
        }
        if limits.is_empty() {
            return Ok(reservation);
        }
        let game_id = reservation.game.to_string();
        // Made first, since the places may be held although the answer never comes.
        reservation.places = Some(Arc::new(Places {
            mesh: self.mesh.clone(),
            runtime: Handle::current(),
            release: ReleaseGameRequest {
                game_id: game_id.clone(),
                player_ids: players.map(|id| id.to_string()).into(),
            },
            is_kept: AtomicBool::new(false),
        }));
        let rooms = self
            .ask_until_settled(ReserveGameRequest { game_id, limits })
            .await?;
        for (side, room) in near_limit.into_iter().zip(rooms) {
            reservation.standings[side].restriction = match room {
                Room::Free => None,
                Room::FullAgainstOpponent => Some(Restriction::AtComputerLimit),
                _ => Some(Restriction::AtLimit),
            };
        }
        Ok(reservation)
    }

    async fn ask_until_settled(&self, request: ReserveGameRequest) -> Result<Vec<Room>> {
        let mut rooms = Vec::new();
        for _ in 0..MOST_ASKS {
            let reply = self
                .mesh
                .call(request.clone())
                .await
                .map_err(Error::unavailable)?;
            rooms = reply.rooms().collect();
            if !rooms.contains(&Room::Reserved) {
                break;
            }
            tokio::time::sleep(ASK_AGAIN_AFTER).await;
        }
        Ok(rooms)
    }

    /// Refuses a caller who could not start a game against `opponent`, so that they learn why. If that
    /// cannot be found out, the pairing will tell.
    pub async fn require_room_against(
        &self,
        caller: PlayerId,
        opponent: Option<PlayerId>,
    ) -> Result<()> {
        self.require(Way::Matchmaking, caller).await?;
        let names = self.directory.names(opponent).await;
        let Some(computer) = opponent.filter(|&opponent| names.is_computer(opponent)) else {
            return Ok(());
        };
        let limits = vec![limit(caller, computer, i32::MAX, true)];
        let reply = self
            .mesh
            .call(ReserveGameRequest {
                game_id: String::new(),
                limits,
            })
            .await;
        let is_full =
            reply.is_ok_and(|reply| reply.rooms().any(|room| room == Room::FullAgainstOpponent));
        let restriction = is_full.then_some(Restriction::AtComputerLimit);
        Standing {
            player: caller,
            restriction,
            games: None,
        }
        .admit_caller()
    }
}
