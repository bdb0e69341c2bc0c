//! Standings, pairings, crosstables and brackets as the API shows them.

mod export;
mod spreadsheet;

use std::{sync::Arc, time::Duration};

use moka::sync::Cache;
use turnstone_api::v1::{self, ErrorReason, PairingResult};
use turnstone_domain::{Error, GameId, Refuse, Result, TournamentId};
use turnstone_peers::{Context, Directory, Names, Outbox};
use turnstone_rpc::{Cursor, Mesh, Page, PageRequest};
use turnstone_rules_core::Color;
use turnstone_storage::Database;

use crate::{
    formats::{Format, Seed, Standing, knockout, sections},
    snapshot::Snapshot,
    tournaments,
};

/// In entrants and pairings.
const CACHED_ROWS: u64 = 100_000;

pub struct Scoreboards {
    pub mesh: Mesh,
    database: Database,
    directory: Directory,
    outbox: Outbox,
    /// By id and version. Every watcher asks for the tables after each result.
    snapshots: Cache<(TournamentId, i32), Arc<Snapshot>>,
}

/// One version of a tournament's tables.
pub struct Scoreboard<'a> {
    outbox: &'a Outbox,
    pub id: TournamentId,
    name: String,
    snapshot: Arc<Snapshot>,
    names: Names,
}

impl Scoreboards {
    pub fn new(context: &Context, outbox: Outbox) -> Self {
        let snapshots = Cache::builder()
            .max_capacity(CACHED_ROWS)
            .weigher(|_, snapshot: &Arc<Snapshot>| {
                (1 + snapshot.entries.len() + snapshot.games.len()) as u32
            })
            .time_to_live(Duration::from_secs(10));
        Self {
            database: context.database.clone(),
            directory: context.directory.clone(),
            mesh: context.mesh.clone(),
            outbox,
            snapshots: snapshots.build(),
        }
    }

    pub async fn get(&self, id: &str) -> Result<Scoreboard<'_>> {
        let id = TournamentId::from_request(id)?;
        let tournament = tournaments::store::get(&self.database, id).await?;
        let key = (id, tournament.version);
        let snapshot = match self.snapshots.get(&key) {
            Some(snapshot) => snapshot,
            None => {
                let snapshot = Arc::new(Snapshot::load(&self.database, &tournament).await?);
                self.snapshots.insert(key, snapshot.clone());
                snapshot
            }
        };
        let players = snapshot.entries.iter().map(|entry| entry.player_id);
        let names = self.directory.names(players.collect::<Vec<_>>()).await;
        Ok(Scoreboard {
            outbox: &self.outbox,
            id,
            name: tournament.settings.name,
            snapshot,
            names,
        })
    }
}

impl Scoreboard<'_> {
    /// These lists are bounded and computed whole, so a page token is an offset.
    fn page<T>(&self, items: impl IntoIterator<Item = T>, page: PageRequest) -> Page<T> {
        let skipped = page
            .after
            .as_ref()
            .map_or(0, |cursor| usize::try_from(cursor.key).unwrap_or(0));
        let items = (1..)
            .zip(items)
            .skip(skipped)
            .take(page.limit() as usize)
            .collect();
        let page = page.finish(items, |(count, _)| Cursor::new(0, *count, self.id));
        page.map(|(_, item)| item)
    }

    fn player(&self, seed: Seed) -> v1::Player {
        self.names.player(self.snapshot.entries[seed].player_id)
    }

    fn standing(&self, own: Standing) -> v1::Standing {
        let entry = self.snapshot.entries[own.seed];
        v1::Standing {
            rank: own.rank as i32,
            player: Some(self.player(own.seed)),
            rating: self.names.rating(entry.player_id, entry.rating),
            seed: own.seed as i32 + 1,
            status: entry.status.into(),
            points: f64::from(own.half_points) / 2.0,
            buchholz: f64::from(own.buchholz) / 2.0,
            sonneborn_berger: f64::from(own.sonneborn_berger) / 4.0,
            round: own.round as i32,
            section: if matches!(self.snapshot.record.format, Format::Sections { .. })
                && own.round > 0
            {
                own.group as i32 + 1
            } else {
                0
            },
        }
    }

    /// The games of these pairings that do not exist yet, so that their ids may not be shown.
    async fn not_started(&self, numbers: &[usize]) -> Vec<GameId> {
        let running = numbers
            .iter()
            .filter(|&&number| self.snapshot.record.pairings[number].is_running());
        let games: Vec<_> = running
            .filter_map(|&number| self.snapshot.games[number])
            .collect();
        self.outbox.not_started(games).await
    }

    fn pairing(&self, number: usize, not_started: &[GameId]) -> v1::Pairing {
        let pairing = self.snapshot.record.pairings[number];
        let result = match (pairing.white, pairing.result.map(|result| result.winner)) {
            (None, _) => PairingResult::Bye,
            (_, None) => PairingResult::Unspecified,
            (_, Some(None)) => PairingResult::Draw,
            (_, Some(Some(Color::Black))) => PairingResult::BlackWon,
            (_, Some(Some(Color::White))) => PairingResult::WhiteWon,
        };
        let game = self.snapshot.games[number].filter(|game| !not_started.contains(game));
        v1::Pairing {
            round: pairing.round as i32,
            group: pairing.group as i32 + 1,
            black: Some(self.player(pairing.black)),
            white: pairing.white.map(|white| self.player(white)),
            game_id: game.map(|game| game.to_string()).unwrap_or_default(),
            result: result.into(),
        }
    }

    /// The numbers of a round's pairings, or of all for round 0.
    fn numbers_in(&self, round: usize) -> impl Iterator<Item = usize> {
        let pairings = self.snapshot.record.pairings.iter().enumerate();
        pairings
            .filter(move |(_, pairing)| round == 0 || pairing.round == round)
            .map(|(number, _)| number)
    }

    pub fn standings(&self, page: PageRequest) -> v1::ListStandingsResponse {
        let page = self.page(self.snapshot.record.standings(), page);
        page.map(|own| self.standing(own)).into()
    }

    pub async fn pairings(&self, round: usize, page: PageRequest) -> v1::ListPairingsResponse {
        let page = self.page(self.numbers_in(round), page);
        let not_started = self.not_started(&page.items).await;
        page.map(|number| self.pairing(number, &not_started)).into()
    }

    pub async fn crosstable(
        &self,
        round: usize,
        section: usize,
        page: PageRequest,
    ) -> Result<v1::ListCrosstableRowsResponse> {
        let record = &self.snapshot.record;
        let (round, table, section_count) = match record.format {
            Format::Sections { .. } if record.round() > 0 => {
                let round = if round == 0 { record.round() } else { round };
                let tables = sections::tables(record, round);
                let table = tables.get(section.saturating_sub(1)).ok_or_else(|| {
                    Error::invalid_field("The tournament has no such round or section.")
                })?;
                (round, table.clone(), tables.len() as i32)
            }
            _ => (0, record.standings(), 0),
        };
        let page = self.page(table, page);
        let mut numbers = vec![Vec::new(); record.has_left.len()];
        for number in self.numbers_in(round) {
            record.pairings[number]
                .players()
                .for_each(|seed| numbers[seed].push(number));
        }
        let shown: Vec<_> = page
            .items
            .iter()
            .flat_map(|own| numbers[own.seed].clone())
            .collect();
        let not_started = self.not_started(&shown).await;
        let rows = page.items.into_iter().map(|own| v1::CrosstableRow {
            standing: Some(self.standing(own)),
            pairings: numbers[own.seed]
                .iter()
                .map(|&number| self.pairing(number, &not_started))
                .collect(),
        });
        Ok(v1::ListCrosstableRowsResponse {
            rows: rows.collect(),
            next_page_token: page.next_page_token,
            section_count,
        })
    }

    pub fn bracket(&self) -> Result<v1::GetBracketResponse> {
        let record = &self.snapshot.record;
        if !matches!(record.format, Format::Knockout { .. }) {
            return ErrorReason::NotAKnockout
                .refuse("Only a knockout has a bracket. Ask for the crosstable.");
        }
        let rounds = (1..)
            .zip(knockout::bracket(record))
            .filter(|_| record.round() > 0);
        let matches = rounds.flat_map(|(round, matches)| {
            (1..).zip(matches).map(move |(number, one)| {
                let [first, second, winner] = [one.players[0], one.players[1], one.winner]
                    .map(|seed| Some(self.player(seed?)));
                let [first_points, second_points] =
                    one.half_points.map(|halves| f64::from(halves) / 2.0);
                v1::BracketMatch {
                    round,
                    number,
                    first,
                    second,
                    first_points,
                    second_points,
                    winner,
                }
            })
        });
        Ok(v1::GetBracketResponse {
            matches: matches.collect(),
        })
    }
}
