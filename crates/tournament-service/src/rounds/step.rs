use turnstone_domain::{GameId, PlayerId};
use turnstone_rules_core::Color;

use crate::{formats::Seed, pairings::store::PairingRow, snapshot::Snapshot};

/// What to do next with a tournament in which no game runs.
#[derive(Default)]
pub struct Step {
    pub no_shows: Vec<PlayerId>,
    pub first_number: usize,
    /// Each with the side that a draw sends through. Empty when it is over.
    pub pairings: Vec<(PairingRow, Option<Color>)>,
    pub winners: Vec<PlayerId>,
}

impl Step {
    /// No-shows are dropped as a break begins, so whoever has come back during it stays.
    pub fn after(snapshot: Snapshot, is_after_break: bool) -> Self {
        let mut record = snapshot.record;
        let player = |seed: Seed| snapshot.entries[seed].player_id;
        let players = |seeds: Vec<Seed>| seeds.into_iter().map(player).collect();
        let no_shows = players(if is_after_break {
            Vec::new()
        } else {
            record.drop_no_shows()
        });
        let next = record.next_pairings();
        let pairings = next.iter().map(|pairing| PairingRow {
            round: pairing.round as i32,
            group_index: pairing.group as i32,
            black_id: player(pairing.black),
            white_id: pairing.white.map(player),
            game_id: pairing.is_running().then(GameId::generate),
            plies: pairing.result.map(|result| result.plies),
            winner: pairing.result.and_then(|result| result.winner),
            timed_out: false,
        });
        let winners = next.is_empty().then(|| players(record.winners()));
        Self {
            no_shows,
            first_number: record.pairings.len(),
            pairings: pairings.zip(record.draw_favors(&next)).collect(),
            winners: winners.unwrap_or_default(),
        }
    }
}
