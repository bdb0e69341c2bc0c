use turnstone_domain::{GameId, IntegrationId, RequestId, Result};
use turnstone_peers::Table;
use turnstone_rpc::PageRequest;
use turnstone_storage::{Database, Read, Transaction, params};

use crate::game::Game;

pub async fn requested(
    tx: &Transaction,
    integration: IntegrationId,
    request_id: Option<RequestId>,
) -> Result<Option<GameId>> {
    let sql = "SELECT game_id FROM external_games WHERE integration_id = $1 AND request_id = $2";
    tx.first(sql, params![integration, request_id]).await
}

pub async fn insert(
    tx: &Transaction,
    integration: IntegrationId,
    game: &Game,
    request_id: Option<RequestId>,
) -> Result<()> {
    let sql = "INSERT INTO external_games (integration_id, game_id, reference, request_id) VALUES ($1, $2, $3, $4)";
    tx.run(
        sql,
        params![integration, game.id, &*game.reference, request_id],
    )
    .await
}

pub async fn list(
    database: &Database,
    integration: IntegrationId,
    reference: String,
    page: &PageRequest,
) -> Result<Vec<GameId>> {
    let wanted = if reference.is_empty() {
        "$2 = ''"
    } else {
        "reference = $2"
    };
    let sql = format!(
        "SELECT game_id FROM external_games WHERE integration_id = $1 AND {wanted} AND game_id < $3 ORDER BY game_id DESC LIMIT $4"
    );
    let before: GameId = page.before_id();
    database
        .all(&sql, params![integration, reference, before, page.limit()])
        .await
}

pub fn tables() -> Vec<Table> {
    vec![Table::impersonal("external_games")]
}
