//! A tournament's players and games, in the terms of [`crate::formats`].

use std::collections::HashMap;

use turnstone_api::v1::EntryStatus;
use turnstone_domain::{Error, GameId, Result};
use turnstone_storage::Database;

use crate::{
    entries::{self, store::Entry},
    formats::{GameResult, Pairing, Record},
    pairings::{self, store::PairingRow},
    tournaments::Tournament,
};

pub struct Snapshot {
    /// By seed.
    pub entries: Vec<Entry>,
    pub record: Record,
    /// For each of the record's pairings.
    pub games: Vec<Option<GameId>>,
}

impl Snapshot {
    pub async fn load(database: &Database, tournament: &Tournament) -> Result<Self> {
        // No entry is deleted once there is a pairing, so in this order the two always fit.
        let rows = pairings::store::all(database, tournament.id).await?;
        let entries = entries::store::seeded(database, tournament.id).await?;
        let has_left = |entry: &Entry| entry.status != EntryStatus::Joined;
        let record = Record {
            format: tournament.settings.format,
            has_left: entries.iter().map(has_left).collect(),
            pairings: by_seed(&rows, &entries)?,
        };
        Ok(Self {
            entries,
            record,
            games: rows.iter().map(|row| row.game_id).collect(),
        })
    }
}

fn by_seed(rows: &[PairingRow], entries: &[Entry]) -> Result<Vec<Pairing>> {
    let players = entries.iter().map(|entry| entry.player_id);
    let seeds: HashMap<_, _> = players.zip(0..).collect();
    let seed = |player| {
        let found = seeds.get(&player).copied();
        found.ok_or_else(|| Error::fault("a paired player has no entry"))
    };
    let pairings = rows.iter().map(|row| {
        Ok(Pairing {
            round: row.round as usize,
            group: row.group_index as usize,
            black: seed(row.black_id)?,
            white: row.white_id.map(seed).transpose()?,
            result: row.plies.map(|plies| GameResult {
                winner: row.winner,
                timed_out: row.timed_out,
                plies,
            }),
        })
    });
    pairings.collect()
}
