use turnstone_api::v1;
use turnstone_domain::{PlayerId, Result, Timestamp};
use turnstone_peers::{OnClosing, Part, Table};
use turnstone_rpc::PageRequest;
use turnstone_storage::{Database, Read, Transaction, Value, params, row};

use crate::profiles;

pub const LONGEST_LIST: i64 = 1000;
/// The player's own list, and then some of those who ignore them.
const MOST_IGNORE_PAIRS: i64 = 5000;

#[derive(Debug, Clone, Copy)]
pub enum Relation {
    Buddy,
    Ignored,
}

impl From<Relation> for Value {
    fn from(relation: Relation) -> Self {
        match relation {
            Relation::Buddy => "buddy".into(),
            Relation::Ignored => "ignored".into(),
        }
    }
}

row! {
    /// Two players of whom one ignores the other.
    pub struct IgnorePair {
        pub player: PlayerId,
        pub other: PlayerId,
        /// Otherwise it is `other` who ignores.
        pub player_ignores: bool,
    }
}

/// False if the list is full.
pub async fn add(
    tx: &Transaction,
    owner: PlayerId,
    other: PlayerId,
    relation: Relation,
) -> Result<bool> {
    let values = params![owner, other, relation];
    let count = "SELECT COUNT(*) FROM player_relations WHERE owner_id = $1 AND other_id <> $2 AND relation = $3";
    if tx.value::<i64>(count, values.clone()).await? >= LONGEST_LIST {
        return Ok(false);
    }
    let sql = "INSERT INTO player_relations (owner_id, other_id, relation) VALUES ($1, $2, $3)
               ON CONFLICT (owner_id, other_id) DO UPDATE SET relation = $3";
    Ok(tx.execute(sql, values).await? == 1)
}

pub async fn remove(
    database: &Database,
    owner: PlayerId,
    other: PlayerId,
    relation: Relation,
) -> Result<()> {
    let sql =
        "DELETE FROM player_relations WHERE owner_id = $1 AND other_id = $2 AND relation = $3";
    database.run(sql, params![owner, other, relation]).await
}

pub async fn list(
    database: &Database,
    owner: PlayerId,
    relation: Relation,
    page: &PageRequest,
    now: Timestamp,
) -> Result<Vec<v1::Profile>> {
    // The `|| ''` keeps the planner on the owner's short list, and off the index of all names.
    let rest = "JOIN player_relations ON other_id = players.id
                WHERE owner_id = $1 AND relation = $2 AND folded_name || '' > $3 ORDER BY folded_name || '' LIMIT $4";
    let values = params![owner, relation, page.after_name(), page.limit()];
    profiles::select(database, rest, values, now).await
}

/// Between any of `players` and any of `others`.
pub async fn ignore_pairs(
    source: &impl Read,
    players: Vec<PlayerId>,
    others: Vec<PlayerId>,
) -> Result<Vec<IgnorePair>> {
    let sql = "SELECT owner_id, other_id, 1 FROM player_relations WHERE owner_id = ANY($1) AND other_id = ANY($2) AND relation = 'ignored'
               UNION ALL
               SELECT other_id, owner_id, 0 FROM player_relations WHERE owner_id = ANY($2) AND other_id = ANY($1) AND relation = 'ignored'";
    let values = params![Value::list(players), Value::list(others)];
    source.few(sql, values).await
}

/// As [`ignore_pairs`], with anyone.
pub async fn all_ignore_pairs(source: &impl Read, ids: Vec<PlayerId>) -> Result<Vec<IgnorePair>> {
    let sql = "SELECT owner_id, other_id, 1 FROM player_relations WHERE owner_id = ANY($1) AND relation = 'ignored'
               UNION ALL
               SELECT other_id, owner_id, 0 FROM player_relations WHERE other_id = ANY($1) AND relation = 'ignored' LIMIT $2";
    let values = params![Value::list(ids), MOST_IGNORE_PAIRS];
    source.all(sql, values).await
}

row! {
    /// What may stand between a sender and a recipient.
    pub struct Contact {
        pub is_active: bool = "CASE WHEN closed_at IS NULL AND suspended_until <= $3 THEN 1 ELSE 0 END",
        pub sender_ignores: bool = "(SELECT COUNT(*) FROM player_relations WHERE owner_id = $1 AND other_id = $2 AND relation = 'ignored')",
        pub recipient_ignores: bool = "(SELECT COUNT(*) FROM player_relations WHERE owner_id = $2 AND other_id = $1 AND relation = 'ignored')",
    }
}

pub async fn contact(
    source: &impl Read,
    sender: PlayerId,
    recipient: PlayerId,
    now: Timestamp,
) -> Result<Contact> {
    let sql = format!("SELECT {} FROM players WHERE id = $2", Contact::COLUMNS);
    let contact = source.first(&sql, params![sender, recipient, now]).await?;
    contact.ok_or_else(PlayerId::not_found)
}

pub fn tables() -> Vec<Table> {
    let rows = "player_relations JOIN players ON id = other_id WHERE owner_id = $1";
    let export = Part::new("relation", rows)
        .by_text("other_id")
        .columns("relation, other_id AS player_id, name");
    let on_closing = OnClosing::Run(&[
        "DELETE FROM player_relations WHERE owner_id = $1",
        "DELETE FROM player_relations WHERE other_id = $1",
    ]);
    vec![Table::personal("player_relations", export, on_closing)]
}
