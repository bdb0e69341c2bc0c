use turnstone_api::v1::EndReason;
use turnstone_domain::{PlayerId, Result};
use turnstone_peers::{OnClosing, Part, Table};
use turnstone_rules_core::{Color, Variant};
use turnstone_storage::{Database, Read, Transaction, params, row};

use crate::game::Game;

row! {
    pub struct Totals from "game_statistics" {
        pub variant: Variant,
        pub wins: i32,
        pub losses: i32,
        pub draws: i32,
    }
}

/// `times` is 1 for a game that ends, and -1 for one that is annulled.
pub async fn count(tx: &Transaction, game: &Game, times: i32) -> Result<()> {
    let end = game.end.as_ref();
    let Some(end) = end.filter(|end| end.reason != EndReason::Aborted) else {
        return Ok(());
    };
    // In the order of the ids, so that two games of one pair cannot deadlock.
    let mut sides = Color::ALL;
    sides.sort_by_key(|&color| game.player(color));
    let sql = "INSERT INTO game_statistics AS old (player_id, opponent_id, variant, wins, losses, draws)
               VALUES ($1, '', $3, $4, $5, $6), ($1, $2, $3, $4, $5, $6), ($2, '', $3, $5, $4, $6), ($2, $1, $3, $5, $4, $6)
               ON CONFLICT (player_id, opponent_id, variant) DO UPDATE
               SET wins = old.wins + excluded.wins, losses = old.losses + excluded.losses, draws = old.draws + excluded.draws";
    let [first, second] = sides.map(|color| game.player(color));
    let [first_won, second_won] = sides.map(|color| end.winner == Some(color));
    let variant = game.play.start().variant();
    let is_draw = end.winner.is_none();
    let mut values = params![first, second, variant];
    values
        .extend([first_won, second_won, is_draw].map(|counts| (times * i32::from(counts)).into()));
    tx.run(sql, values).await
}

pub async fn totals(
    database: &Database,
    player: PlayerId,
    opponent: Option<PlayerId>,
) -> Result<Vec<Totals>> {
    let condition =
        "player_id = $1 AND opponent_id = COALESCE($2, '') AND wins + losses + draws > 0";
    let sql = format!("{} WHERE {condition} ORDER BY variant", Totals::SELECT);
    database.all(&sql, params![player, opponent]).await
}

pub fn tables() -> Vec<Table> {
    let export = Part::new("statistics", "game_statistics WHERE player_id = $1")
        .by_text("opponent_id, variant")
        .columns("opponent_id, variant, wins, losses, draws");
    let kept = OnClosing::Kept("totals of the games, which opponents keep");
    vec![Table::personal("game_statistics", export, kept)]
}
