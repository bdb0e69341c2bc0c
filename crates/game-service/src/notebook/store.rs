use turnstone_domain::{GameId, PlayerId, Result};
use turnstone_peers::{
    export::{Field::Plain, Key, Part},
    personal_data::{Export, OnClosing, Table},
};
use turnstone_storage::{Database, Read, params};

pub async fn note(database: &Database, player: PlayerId, game: GameId) -> Result<String> {
    let sql = "SELECT text FROM game_notes WHERE player_id = $1 AND game_id = $2";
    Ok(database.value(sql, params![player, game]).await?)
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
    let fields = &[Plain("game_id", "game_id"), Plain("note", "text")];
    let rows = "game_notes WHERE player_id = $1";
    let part = Part::new("note", rows, &[Key::Text("game_id")], fields);
    let export = Export::Parts(vec![part]);
    let erase = OnClosing::Run(&["DELETE FROM game_notes WHERE player_id = $1"]);
    vec![Table::personal("game_notes", export, erase)]
}
