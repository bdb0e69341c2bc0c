//! Stored games as records, and records as the API shows them.

use std::collections::HashSet;

use futures_util::Stream;
use turnstone_api::v1::{self, read_result};
use turnstone_domain::{PlayerId, Result, variant};
use turnstone_peers::Names;
use turnstone_rules_core::{
    Color, Variant,
    record::{self, Cause, Ending, Reason, Record},
};

use crate::{Games, game::Game, present, store};

const GAMES_PER_READ: usize = 50;
const MOST_RECORDS: usize = 200;

pub fn export(game: &Game, names: &Names) -> String {
    let [black, white] = Color::ALL.map(|color| names.player(game.player(color)).name);
    let tags = [
        ("GameId", game.id.to_string()),
        (
            "Date",
            game.created_at
                .to_rfc3339()
                .chars()
                .take(10)
                .collect::<String>()
                .replace('-', "."),
        ),
        ("TimeControl", game.terms.time_control.to_string()),
        (
            "Rated",
            if game.terms.rated && !game.is_annulled {
                "yes"
            } else {
                "no"
            }
            .into(),
        ),
    ];
    let ending = game.end.as_ref().map(|end| Ending {
        winner: end.winner,
        reason: end.reason.to_rules().unwrap_or(Reason::Unknown),
    });
    Record {
        black,
        white,
        tags: tags.map(|(name, value)| (name.into(), value)).into(),
        game: game.play.clone(),
        ending,
    }
    .to_string()
}

pub fn read(text: &str, variant: Option<Variant>) -> v1::ReadRecordsResponse {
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

fn message(
    Record {
        black,
        white,
        tags,
        game,
        ending,
    }: Record,
) -> v1::Record {
    let outcome = ending.map(|ending| present::outcome(&game, ending.reason.into(), ending.winner));
    v1::Record {
        variant: variant::to_proto(game.start().variant()),
        black_name: black,
        white_name: white,
        start_position: game.start().to_string(),
        moves: present::texts(game.moves()),
        position: game.position().to_string(),
        outcome,
        tags: tags
            .into_iter()
            .map(|(name, value)| v1::Tag { name, value })
            .collect(),
    }
}

impl Games {
    /// Each game once, even if it ends meanwhile.
    pub fn export_all(
        self,
        player: PlayerId,
    ) -> impl Stream<Item = Result<v1::ExportGamesResponse>> {
        async_stream::try_stream! {
            let database = &self.context.database;
            let mut ids: Vec<_> = store::running(database, player).await?.iter().map(|game| game.id).collect();
            let were_running = ids.iter().copied().collect::<HashSet<_>>();
            let mut before = store::LATEST;
            loop {
                for batch in ids.chunks(GAMES_PER_READ) {
                    let games = store::games(database, batch).await?;
                    let names = self.names_in(&games).await;
                    for game in &games {
                        yield v1::ExportGamesResponse { game_id: game.id.to_string(), text: export(game, &names) };
                    }
                }
                let finished = store::finished(database, player, before, GAMES_PER_READ as i64).await?;
                let Some(last) = finished.last() else { break };
                before = (last.time, last.id);
                ids = finished.iter().map(|game| game.id).filter(|id| !were_running.contains(id)).collect();
            }
        }
    }
}
