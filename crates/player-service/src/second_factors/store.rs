use turnstone_domain::{PlayerId, Result};
use turnstone_peers::{OnClosing, Part, Table};
use turnstone_storage::{Read, Transaction, params};

use super::factor::Factor;

const DELETE: &str = "DELETE FROM player_second_factors WHERE player_id = $1";

/// Also one that awaits its first code.
pub async fn get(source: &impl Read, player: PlayerId) -> Result<Option<Factor>> {
    source
        .first(
            &format!("{} WHERE player_id = $1", Factor::SELECT),
            params![player],
        )
        .await
}

pub async fn is_enabled(source: &impl Read, player: PlayerId) -> Result<bool> {
    source
        .value(
            "SELECT is_enabled FROM player_second_factors WHERE player_id = $1",
            params![player],
        )
        .await
}

pub async fn save(tx: &Transaction, factor: Factor) -> Result<()> {
    let or_update = format!(
        "ON CONFLICT (player_id) DO UPDATE SET {}",
        Factor::assignments(1)
    );
    factor.insert(tx, &or_update).await.map(drop)
}

/// Tells whether there was one.
pub async fn delete(tx: &Transaction, player: PlayerId) -> Result<bool> {
    Ok(tx.execute(DELETE, params![player]).await? > 0)
}

pub fn tables() -> Vec<Table> {
    let export = Part::new(
        "second_factor",
        "player_second_factors WHERE player_id = $1",
    )
    .by_text("player_id")
    .flags("is_enabled AS enabled")
    .times("used_at AS last_use_time");
    vec![Table::personal(
        "player_second_factors",
        export,
        OnClosing::Run(&[DELETE]),
    )]
}
