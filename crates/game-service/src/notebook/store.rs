use turnstone_domain::{GameId, PlayerId, Result};
use turnstone_peers::{OnClosing, Part, Table};
use turnstone_storage::{Database, Read, params};

pub async fn note(database: &Database, player: PlayerId, game: GameId) -> Result<String> {
    let sql = "SELECT text FROM game_notes WHERE player_id = $1 AND game_id = $2";
    database.value(sql, params![player, game]).await
}

pub async fn set_note(
    database: &Database,
    player: PlayerId,
    game: GameId,
    text: String,
) -> Result<()> {
    if text.is_empty() {
        let sql = "DELETE FROM game_notes WHERE player_id = $1 AND game_id = $2";
        database.write(sql, params![player, game]).await?;
    } else {
        let sql = "INSERT INTO game_notes (player_id, game_id, text) VALUES ($1, $2, $3)
                   ON CONFLICT (player_id, game_id) DO UPDATE SET text = $3";
        database.write(sql, params![player, game, text]).await?;
    }
    Ok(())
}

pub fn tables() -> Vec<Table> {
    let export = Part::new("note", "game_notes WHERE player_id = $1")
        .by_text("game_id")
        .columns("game_id, text AS note");
    let erase = OnClosing::Run(&["DELETE FROM game_notes WHERE player_id = $1"]);
    vec![Table::personal("game_notes", export, erase)]
}
