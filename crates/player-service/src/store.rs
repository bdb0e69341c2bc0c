//! Accounts.

mod tokens;

use turnstone_domain::{PlayerId, PlayerKind, RequestId, Result, Timestamp};
use turnstone_storage::{Read, Row, Transaction, params};

use crate::{name::Name, search};
pub use tokens::*;

pub struct Account {
    pub id: PlayerId,
    pub name: String,
    pub kind: PlayerKind,
    /// Empty if nobody can log in.
    pub password_hash: String,
    pub request_id: Option<RequestId>,
}

const SELECT_ACCOUNT: &str = "SELECT id, name, kind, password_hash, request_id FROM players";

fn read_account(row: &mut Row) -> Result<Account> {
    Ok(Account {
        id: row.take()?,
        name: row.take()?,
        kind: row.take()?,
        password_hash: row.take()?,
        request_id: row.take()?,
    })
}

pub async fn account_named(source: &impl Read, name: &Name) -> Result<Option<Account>> {
    let sql = format!("{SELECT_ACCOUNT} WHERE folded_name = $1");
    source
        .first(&sql, params![name.folded()], read_account)
        .await
}

pub async fn account(source: &impl Read, id: PlayerId) -> Result<Account> {
    source
        .first(
            &format!("{SELECT_ACCOUNT} WHERE id = $1"),
            params![id],
            read_account,
        )
        .await?
        .ok_or_else(PlayerId::not_found)
}

/// False if the name is taken.
pub async fn insert_account(
    tx: &Transaction,
    account: &Account,
    name: &Name,
    now: Timestamp,
) -> Result<bool> {
    let sql =
        "INSERT INTO players (id, name, folded_name, password_hash, request_id, created_at, kind)
               VALUES ($1, $2, $3, $4, $5, $6, $7) ON CONFLICT (folded_name) DO NOTHING";
    let Account {
        id,
        password_hash,
        request_id,
        ..
    } = account;
    let values = params![
        *id,
        name.as_str(),
        name.folded(),
        &**password_hash,
        request_id.clone(),
        now,
        account.kind
    ];
    let is_new = tx.execute(sql, values).await? == 1;
    if is_new && account.kind != PlayerKind::Guest {
        search::index(tx, &name.folded(), "").await?;
    }
    Ok(is_new)
}

/// Whether the password is still the one that `account` was read with.
pub async fn has_same_password(tx: &Transaction, account: &Account) -> Result<bool> {
    let sql = "SELECT id FROM players WHERE id = $1 AND password_hash = $2";
    Ok(tx
        .exists(sql, params![account.id, &*account.password_hash])
        .await?)
}

/// Also drops what belonged to the old one: the links that were sent, the wrong guesses at it, and a
/// change of address that was asked for with it.
pub async fn set_password(tx: &Transaction, player: PlayerId, hash: String) -> Result<()> {
    tx.execute(
        "DELETE FROM player_codes WHERE player_id = $1",
        params![player],
    )
    .await?;
    let sql = "UPDATE players SET password_hash = $2, pending_email = '' WHERE id = $1";
    tx.execute(sql, params![player, hash]).await?;
    tx.execute(
        "DELETE FROM player_wrong_passwords WHERE player_id = $1",
        params![player],
    )
    .await?;
    Ok(())
}

/// A token outlives its account by a few seconds, in which nothing may be written back.
pub async fn require_open(tx: &Transaction, player: PlayerId) -> Result<()> {
    let sql = "SELECT id FROM players WHERE id = $1 AND closed_at IS NULL";
    let is_open = tx.exists(sql, params![player]).await?;
    is_open.then_some(()).ok_or_else(PlayerId::not_found)
}
