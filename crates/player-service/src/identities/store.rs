use turnstone_api::v1;
use turnstone_domain::{PlayerId, Result};
use turnstone_peers::{OnClosing, Part, Table};
use turnstone_rpc::PageRequest;
use turnstone_storage::{Database, LockKey, Read, Transaction, params};

use crate::players::{Account, Player};

const JOIN: &str = "JOIN player_identities ON player_id = players.id";

#[derive(Clone)]
pub struct Identity {
    /// An integration's id, or a provider's URL.
    pub issuer: String,
    pub subject: String,
}

impl Identity {
    pub fn lock_key(&self) -> LockKey {
        LockKey::new(&self.issuer, &self.subject)
    }
}

pub async fn account_of(source: &impl Read, identity: &Identity) -> Result<Option<Account>> {
    let sql = format!(
        "{} {JOIN} WHERE issuer = $1 AND subject = $2",
        Account::SELECT
    );
    source
        .first(&sql, params![&*identity.issuer, &*identity.subject])
        .await
}

pub async fn insert(tx: &Transaction, player: PlayerId, identity: &Identity) -> Result<()> {
    let sql = "INSERT INTO player_identities (player_id, issuer, subject) VALUES ($1, $2, $3)";
    tx.run(sql, params![player, &*identity.issuer, &*identity.subject])
        .await
}

pub async fn is_external(source: &impl Read, player: PlayerId) -> Result<bool> {
    let sql = "SELECT issuer FROM player_identities WHERE player_id = $1";
    source.exists(sql, params![player]).await
}

fn select() -> String {
    format!(
        "SELECT {}, subject FROM players {JOIN} WHERE issuer = $1",
        Player::COLUMNS
    )
}

fn message((player, subject): (Player, Option<String>)) -> v1::Player {
    v1::Player {
        external_id: subject.unwrap_or_default(),
        ..player.into()
    }
}

/// Also one who is closed.
pub async fn with_id(database: &Database, issuer: String, id: PlayerId) -> Result<v1::Player> {
    let sql = select() + " AND player_id = $2";
    let found = database.first(&sql, params![issuer, id]).await?;
    found.map(message).ok_or_else(PlayerId::not_found)
}

pub async fn list(
    database: &Database,
    issuer: String,
    page: &PageRequest,
) -> Result<Vec<v1::Player>> {
    let sql =
        select() + " AND player_id < $2 AND closed_at IS NULL ORDER BY player_id DESC LIMIT $3";
    let before: PlayerId = page.before_id();
    let rows = database
        .all(&sql, params![issuer, before, page.limit()])
        .await?;
    Ok(rows.into_iter().map(message).collect())
}

pub fn tables() -> Vec<Table> {
    let export = Part::new("identity", "player_identities WHERE player_id = $1")
        .by_text("player_id")
        .columns("issuer, subject AS external_id");
    let erase = &["UPDATE player_identities SET subject = NULL WHERE player_id = $1"];
    vec![Table::personal(
        "player_identities",
        export,
        OnClosing::Run(erase),
    )]
}
