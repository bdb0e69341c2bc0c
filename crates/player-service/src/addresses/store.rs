use std::{collections::BTreeSet, time::Duration};

use turnstone_domain::{PlayerId, Result, Timestamp};
use turnstone_peers::{Export, OnClosing, Table};
use turnstone_storage::{Read, Transaction, Value, params};

const KEPT_FOR: Duration = Duration::from_hours(30 * 24);

/// Not for an account that has been closed meanwhile.
pub async fn record(
    tx: &Transaction,
    rows: BTreeSet<(PlayerId, String)>,
    now: Timestamp,
) -> Result<()> {
    let open = "SELECT id FROM players WHERE id = $1 AND closed_at IS NULL";
    let players: BTreeSet<_> = rows.iter().map(|row| row.0).collect();
    let open: Vec<PlayerId> = tx
        .each(open, players.into_iter().map(|id| params![id]).collect())
        .await?;
    let open = BTreeSet::from_iter(open);
    let sql = "INSERT INTO player_addresses (player_id, hash, seen_at) VALUES ($1, $2, $3)
               ON CONFLICT (player_id, hash) DO UPDATE SET seen_at = excluded.seen_at";
    let kept = rows.into_iter().filter(|row| open.contains(&row.0));
    tx.run_each(
        sql,
        kept.map(|(player, hash)| params![player, hash, now])
            .collect(),
    )
    .await
}

pub async fn latest_hashes(tx: &Transaction, player: PlayerId) -> Result<Vec<String>> {
    let sql =
        "SELECT hash FROM player_addresses WHERE player_id = $1 ORDER BY seen_at + 0 DESC LIMIT 50";
    tx.all(sql, params![player]).await
}

/// Those of `players` who have called from any of these addresses.
pub async fn seen_at_any(
    tx: &Transaction,
    players: &[PlayerId],
    hashes: &[String],
) -> Result<Vec<PlayerId>> {
    let sql = "SELECT DISTINCT player_id FROM player_addresses WHERE player_id = ANY($1) AND hash = ANY($2)";
    let hashes = Value::list(hashes.iter().map(String::as_str));
    tx.all(sql, params![players, hashes]).await
}

pub fn tables() -> Vec<Table> {
    let export = Export::Omitted("only keyed hashes");
    let on_closing = OnClosing::Run(&["DELETE FROM player_addresses WHERE player_id = $1"]);
    let addresses = Table::personal("player_addresses", export, on_closing);
    vec![addresses.expiring("player_id, hash", "seen_at <= $1", KEPT_FOR)]
}
