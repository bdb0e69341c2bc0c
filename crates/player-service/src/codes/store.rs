use std::time::Duration;

use turnstone_domain::{PlayerId, Result, Timestamp};
use turnstone_peers::{Export, OnClosing, Table};
use turnstone_storage::{Database, Read, Transaction, params, row};

row! {
    pub struct Code from "player_codes" {
        /// The code's hash.
        pub id: Vec<u8>,
        pub player_id: PlayerId,
        pub purpose: String,
        pub expires_at: Timestamp,
    }
}

pub async fn owner(
    source: &impl Read,
    hash: Vec<u8>,
    purpose: &str,
    now: Timestamp,
) -> Result<Option<PlayerId>> {
    let sql =
        "SELECT player_id FROM player_codes WHERE id = $1 AND purpose = $2 AND expires_at > $3";
    Ok(source.all(sql, params![hash, purpose, now]).await?.pop())
}

pub async fn revoke(tx: &Transaction, player: PlayerId, purpose: &str) -> Result<()> {
    let sql = "DELETE FROM player_codes WHERE player_id = $1 AND purpose = $2";
    tx.run(sql, params![player, purpose]).await
}

pub async fn revoke_all(tx: &Transaction, player: PlayerId) -> Result<()> {
    let sql = "DELETE FROM player_codes WHERE player_id = $1";
    tx.run(sql, params![player]).await
}

pub async fn delete(database: &Database, hash: Vec<u8>) -> Result<()> {
    let sql = "DELETE FROM player_codes WHERE id = $1";
    database.run(sql, params![hash]).await
}

pub fn tables() -> Vec<Table> {
    let export = Export::Omitted("only hashes of secrets");
    let on_closing = OnClosing::Custom("Passwords::replace");
    let table = Table::personal("player_codes", export, on_closing);
    vec![table.expiring("id", "expires_at <= $1", Duration::ZERO)]
}
