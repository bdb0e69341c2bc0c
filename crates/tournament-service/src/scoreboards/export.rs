//! A tournament's table and games, to keep.

use turnstone_api::{
    internal::v1::{GameOfRound, WriteRecordsRequest},
    v1::{self, ErrorReason},
};
use turnstone_domain::{Error, OrRefuse, PlayerKind, Result};
use turnstone_rpc::Mesh;

use super::{Scoreboard, spreadsheet};
use crate::formats::Pairing;

/// With the table and one more record, that is within the 4 MiB that gRPC clients take by default.
const MOST_BYTES: usize = 3_000_000;
const GAMES_AT_ONCE: usize = 100;
const HEADER: &str = "rank,name,display_name,kind,status,points,wins,draws,losses,buchholz,sonneborn_berger,round,rating";

impl Scoreboard<'_> {
    /// A page token is the number of a pairing.
    pub async fn export(
        &self,
        mesh: &Mesh,
        page_token: &str,
    ) -> Result<v1::ExportTournamentResponse> {
        let mut reply = v1::ExportTournamentResponse::default();
        let first = match page_token {
            "" => {
                reply.table = self.table();
                0
            }
            _ => page_token.parse().ok().or_refuse(
                ErrorReason::InvalidPageToken,
                "The page token does not belong to this export. Start again without one.",
            )?,
        };
        let games = self.snapshot.games.iter().enumerate().skip(first);
        let games: Vec<_> = games
            .filter_map(|(number, &game)| Some((number, game?)))
            .collect();
        for batch in games.chunks(GAMES_AT_ONCE) {
            let asked = batch.iter().map(|&(number, game)| GameOfRound {
                game_id: game.to_string(),
                round: self.snapshot.record.pairings[number].round as i32,
            });
            let request = WriteRecordsRequest {
                event: self.name.clone(),
                games: asked.collect(),
            };
            let records = mesh
                .call(request)
                .await
                .map_err(Error::unavailable)?
                .records;
            for ((number, _), record) in batch.iter().zip(records) {
                if reply.records.len() >= MOST_BYTES {
                    reply.next_page_token = number.to_string();
                    return Ok(reply);
                }
                reply.records += &record;
            }
        }
        Ok(reply)
    }

    fn table(&self) -> String {
        let record = &self.snapshot.record;
        // Losses, draws and wins, so that the index is the half points.
        let mut results = vec![[0; 3]; record.has_left.len()];
        for (player, _, half_points) in record.pairings.iter().flat_map(Pairing::scores) {
            results[player][half_points as usize] += 1;
        }
        let mut table = format!(
            "{}{}",
            spreadsheet::BYTE_ORDER_MARK,
            spreadsheet::row([HEADER.into()])
        );
        for own in record.standings() {
            let [losses, draws, wins] = results[own.seed];
            let standing = self.standing(own);
            let player = self.player(own.seed);
            let status = standing
                .status()
                .as_str_name()
                .trim_start_matches("ENTRY_STATUS_");
            table += &spreadsheet::row([
                standing.rank.to_string(),
                spreadsheet::text(&player.name),
                spreadsheet::text(&player.display_name),
                PlayerKind::from_proto(player.kind).name().into(),
                status.to_lowercase(),
                standing.points.to_string(),
                wins.to_string(),
                draws.to_string(),
                losses.to_string(),
                standing.buchholz.to_string(),
                standing.sonneborn_berger.to_string(),
                standing.round.to_string(),
                // 0 stands for a hidden one.
                Some(standing.rating)
                    .filter(|&rating| rating != 0)
                    .map_or(String::new(), |rating| rating.to_string()),
            ]);
        }
        table
    }
}
