//! Who has a game in sight. It is only in memory, on the replica that the game's calls go to.

use std::{
    collections::HashMap,
    net::IpAddr,
    sync::{Arc, Mutex},
    time::Duration,
};

use moka::sync::Cache;
use turnstone_api::v1;
use turnstone_domain::{Clock, GameId, PlayerId, Result, Timestamp};
use turnstone_peers::{Context, Directory};
use turnstone_storage::{Database, lock};

use crate::games::store;

const HERE_FOR: Duration = Duration::from_secs(12);
const FORGOTTEN_AFTER: Duration = Duration::from_mins(1);
const MOST_GAMES: u64 = 50_000;
const MOST_WATCHERS: usize = 1000;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Attendee {
    Player(PlayerId),
    Visitor(Option<IpAddr>),
}

struct Room {
    players: [PlayerId; 2],
    players_seen_at: [Option<Timestamp>; 2],
    watchers: HashMap<Attendee, Timestamp>,
}

pub struct Attendance {
    database: Database,
    clock: Clock,
    directory: Directory,
    rooms: Cache<GameId, Arc<Mutex<Room>>>,
}

impl Attendance {
    pub fn new(context: &Context) -> Self {
        Self {
            database: context.database.clone(),
            clock: context.clock.clone(),
            directory: context.directory.clone(),
            rooms: Cache::builder()
                .max_capacity(MOST_GAMES)
                .time_to_idle(FORGOTTEN_AFTER)
                .build(),
        }
    }

    async fn room(&self, id: GameId) -> Result<Arc<Mutex<Room>>> {
        if let Some(room) = self.rooms.get(&id) {
            return Ok(room);
        }
        let game = store::games(&self.database, &[id])
            .await?
            .pop()
            .ok_or_else(GameId::not_found)?;
        let room = Room {
            players: game.terms.players,
            players_seen_at: [None; 2],
            watchers: HashMap::new(),
        };
        Ok(self.rooms.get_with(id, || Arc::new(Mutex::new(room))))
    }

    pub async fn attend(&self, id: GameId, attendee: Attendee) -> Result<v1::AttendGameResponse> {
        let room = self.room(id).await?;
        let now = self.clock.now();
        let is_recent = |seen_at| now.since(seen_at) < HERE_FOR;
        let (watcher_count, opponent) = {
            let mut room = lock(&room);
            room.watchers.retain(|_, &mut seen_at| is_recent(seen_at));
            let side = room
                .players
                .iter()
                .position(|&player| Attendee::Player(player) == attendee);
            if let Some(side) = side {
                room.players_seen_at[side] = Some(now);
            } else if room.watchers.len() < MOST_WATCHERS || room.watchers.contains_key(&attendee) {
                room.watchers.insert(attendee, now);
            }
            let opponent = side
                .and_then(|side| Some((room.players[1 - side], room.players_seen_at[1 - side]?)));
            (room.watchers.len() as i32, opponent)
        };
        let mut response = v1::AttendGameResponse {
            watcher_count,
            ..Default::default()
        };
        if let Some((opponent, seen_at)) = opponent
            && self
                .directory
                .names([opponent])
                .await
                .shows_presence(opponent)
        {
            response.set_opponent(if is_recent(seen_at) {
                v1::Attendance::Here
            } else {
                v1::Attendance::Gone
            });
        }
        Ok(response)
    }
}
