use std::time::Duration;

use turnstone_domain::{PlayerId, Result, Timestamp};
use turnstone_peers::{Export, OnClosing, Table};
use turnstone_storage::{Database, Read, Transaction, params, row};

use crate::codes;
use crate::players::Account;

/// A count is forgotten this long after the last wrong password.
const MEMORY: Duration = Duration::from_mins(15);

row! {
    pub struct WrongGuesses {
        pub from_this_address: i64 = "count",
        pub expires_at: Timestamp,
        pub from_all: i64 = "(SELECT CAST(SUM(count) AS BIGINT) FROM player_wrong_passwords
                              WHERE player_id = $1 AND expires_at > $3)",
    }
}

/// Whether the password is still the one that `account` was read with.
pub async fn is_unchanged(tx: &Transaction, account: &Account) -> Result<bool> {
    let sql = "SELECT id FROM players WHERE id = $1 AND password_hash = $2";
    let values = params![account.id, &*account.password_hash];
    tx.exists(sql, values).await
}

/// Also drops what belonged to the old one: the links that were sent, the wrong guesses at it, and a
/// change of address that was asked for with it.
pub async fn set(tx: &Transaction, player: PlayerId, hash: String) -> Result<()> {
    codes::revoke_all(tx, player).await?;
    let sql = "UPDATE players SET password_hash = $2, pending_email = '' WHERE id = $1";
    tx.execute(sql, params![player, hash]).await?;
    let sql = "DELETE FROM player_wrong_passwords WHERE player_id = $1";
    tx.run(sql, params![player]).await
}

pub async fn wrong_guesses(
    database: &Database,
    player: PlayerId,
    address: &str,
    now: Timestamp,
) -> Result<Option<WrongGuesses>> {
    let sql = format!(
        "SELECT {} FROM player_wrong_passwords WHERE player_id = $1 AND address = $2 AND expires_at > $3",
        WrongGuesses::COLUMNS
    );
    let values = params![player, address, now];
    database.first(&sql, values).await
}

pub async fn note_wrong(
    database: &Database,
    player: PlayerId,
    address: &str,
    now: Timestamp,
) -> Result<()> {
    let sql = "INSERT INTO player_wrong_passwords AS old (player_id, address, count, expires_at)
               VALUES ($1, $2, 1, $4)
               ON CONFLICT (player_id, address) DO UPDATE
               SET count = CASE WHEN old.expires_at > $3 THEN old.count + 1 ELSE 1 END, expires_at = $4";
    let values = params![player, address, now, now + MEMORY];
    database.run(sql, values).await
}

pub fn tables() -> Vec<Table> {
    let export = Export::Omitted("the addresses may be other people's");
    let on_closing = OnClosing::Custom("Passwords::replace");
    let table = Table::personal("player_wrong_passwords", export, on_closing);
    vec![table.expiring("player_id, address", "expires_at <= $1", Duration::ZERO)]
}
