//! Wins, losses and draws, counted as each game ends.

use turnstone_api::v1::{EndReason, VariantStatistics};
use turnstone_domain::{PlayerId, Result, variant};
use turnstone_rules_core::Color;
use turnstone_storage::{Database, Read, Row, Transaction, params};

use crate::game::Game;

pub async fn count(tx: &Transaction, game: &Game) -> Result<()> {
    let Some(end) = game
        .end
        .as_ref()
        .filter(|end| end.reason != EndReason::Aborted)
    else {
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
    tx.execute(
        sql,
        params![
            first,
            second,
            game.play.start().variant().code(),
            first_won,
            second_won,
            end.winner.is_none()
        ],
    )
    .await?;
    Ok(())
}

pub async fn of(
    database: &Database,
    player: PlayerId,
    opponent: Option<PlayerId>,
) -> Result<Vec<VariantStatistics>> {
    let sql = "SELECT variant, wins, losses, draws FROM game_statistics
               WHERE player_id = $1 AND opponent_id = COALESCE($2, '') ORDER BY variant";
    let read = |row: &mut Row| {
        Ok(VariantStatistics {
            variant: variant::to_proto(row.take()?),
            wins: row.take()?,
            losses: row.take()?,
            draws: row.take()?,
        })
    };
    database.all(sql, params![player, opponent], read).await
}
