//! Stored games as records, and records as the API shows them.

mod grpc;
mod preview;

use std::{collections::HashSet, sync::Arc};

use futures_util::Stream;
use tokio::sync::Semaphore;
use turnstone_api::{
    internal::v1::{GameOfRound, WriteRecordsRequest},
    v1::{self, read_result},
};
use turnstone_domain::{GameId, PlayerId, Result, variant};
use turnstone_peers::{Context, Directory, Names};
use turnstone_rules_core::{
    self as rules, Color, Position, Variant,
    record::{self, Cause, Ending, Reason, Record},
};
use turnstone_storage::Database;

use crate::{game::Game, games::store, openings::Openings, present};

const GAMES_PER_READ: usize = 50;
const MOST_RECORDS: usize = 200;
const READERS: usize = 2;

pub struct Records {
    database: Database,
    directory: Directory,
    readers: Arc<Semaphore>,
    openings: Openings,
}

impl Records {
    pub fn new(context: &Context) -> Self {
        Self {
            database: context.database.clone(),
            directory: context.directory.clone(),
            readers: Arc::new(Semaphore::new(READERS)),
            openings: Openings::new(context),
        }
    }

    /// Or a board before the first move, for a player who has finished none.
    async fn last_game(&self, player: PlayerId) -> Result<rules::Game> {
        self.directory.facts(player).await?;
        match store::finished(&self.database, player, store::LATEST, 1)
            .await?
            .pop()
        {
            Some(last) => Ok(store::game(&self.database, last.id).await?.play),
            None => Ok(rules::Game::new(Position::start(Variant::HasamiClassic))),
        }
    }

    /// Each game once, even if it ends meanwhile.
    fn export_all(
        &self,
        player: PlayerId,
    ) -> impl Stream<Item = Result<v1::ExportGamesResponse>> + use<> {
        let database = self.database.clone();
        let directory = self.directory.clone();
        async_stream::try_stream! {
            let mut ids: Vec<_> = store::running(&database, player).await?.iter().map(|game| game.id).collect();
            let were_running = ids.iter().copied().collect::<HashSet<_>>();
            let mut before = store::LATEST;
            loop {
                for batch in ids.chunks(GAMES_PER_READ) {
                    let games = store::games(&database, batch).await?;
                    let names = present::names_in(&directory, &games).await;
                    for game in games {
                        let game_id = game.id.to_string();
                        let text = export(&game.replayed()?, &names);
                        yield v1::ExportGamesResponse { game_id, text };
                    }
                }
                let finished = store::finished(&database, player, before, GAMES_PER_READ as i64).await?;
                let Some(last) = finished.last() else { break };
                before = (last.time, last.id);
                ids = finished.iter().map(|game| game.id).filter(|id| !were_running.contains(id)).collect();
            }
        }
    }
}

/// In the order of the request. A game that does not exist yet has an empty record.
pub async fn of_tournament(
    database: &Database,
    directory: &Directory,
    request: &WriteRecordsRequest,
) -> Result<Vec<String>> {
    let ids = request
        .games
        .iter()
        .map(|game| GameId::from_request(&game.game_id));
    let ids = ids.collect::<Result<Vec<_>>>()?;
    let games = store::games(database, &ids).await?;
    let names = present::names_in(directory, &games).await;
    let mut games = games.into_iter().peekable();
    let write = |(id, asked): (GameId, &GameOfRound)| {
        let Some(game) = games.next_if(|game| game.id == id) else {
            return Ok(String::new());
        };
        let mut record = record(&game.replayed()?, &names);
        let first = [
            ("Event", request.event.clone()),
            ("Round", asked.round.to_string()),
        ];
        record
            .tags
            .splice(..0, first.map(|(name, value)| (name.into(), value)));
        Ok(record.to_string())
    };
    ids.into_iter().zip(&request.games).map(write).collect()
}

fn export(game: &Game, names: &Names) -> String {
    record(game, names).to_string()
}

fn record(game: &Game, names: &Names) -> Record {
    let [black, white] =
        Color::ALL.map(|color| names.player(game.player(color)).shown_name().to_owned());
    let date: String = game.created_at.to_rfc3339().chars().take(10).collect();
    let is_rated = game.terms.rated && !game.is_annulled;
    let tags = [
        ("GameId", game.id.to_string()),
        ("Date", date.replace('-', ".")),
        ("TimeControl", game.terms.time_control.budget.to_string()),
        ("Rated", if is_rated { "yes" } else { "no" }.into()),
    ];
    let mut tags = Vec::from(tags.map(|(name, value)| (name.into(), value)));
    if game.terms.time_control.pauses_on_weekends {
        tags.push(("WeekendPause".into(), "yes".into()));
    }
    let seconds = game
        .move_times
        .iter()
        .map(|time| (time.as_millis() as f64 / 1000.0).to_string());
    let seconds = seconds.collect::<Vec<_>>().join(" ");
    if !seconds.is_empty() {
        tags.push(("MoveTimes".into(), seconds));
    }
    let ending = game.end.as_ref().map(|end| Ending {
        winner: end.winner,
        reason: end.reason.to_rules().unwrap_or(Reason::Unknown),
    });
    Record {
        black,
        white,
        tags,
        game: game.play.clone(),
        ending,
    }
}

fn read(text: &str, variant: Option<Variant>) -> v1::ReadRecordsResponse {
    let mut records = record::read(text, variant);
    let results = records.by_ref().take(MOST_RECORDS).map(|record| {
        let result = match record {
            Ok(record) => read_result::Result::Record(message(record)),
            Err(error) => read_result::Result::Problem(v1::RecordProblem {
                message: error.to_string(),
                move_number: error.ply.unwrap_or(0) as i32,
                line: error.line as i32,
                variant_needed: matches!(error.cause, Cause::AmbiguousVariant),
            }),
        };
        v1::ReadResult {
            result: Some(result),
        }
    });
    v1::ReadRecordsResponse {
        results: results.collect(),
        truncated: records.next().is_some(),
    }
}

fn message(record: Record) -> v1::Record {
    let Record { game, ending, .. } = record;
    let outcome = ending.map(|ending| present::outcome(&game, ending.reason.into(), ending.winner));
    let tags = record.tags.into_iter();
    v1::Record {
        variant: variant::to_proto(game.start().variant()),
        black_name: record.black,
        white_name: record.white,
        start_position: game.start().to_string(),
        moves: present::texts(game.moves()),
        position: game.position().to_string(),
        outcome,
        tags: tags.map(|(name, value)| v1::Tag { name, value }).collect(),
    }
}
