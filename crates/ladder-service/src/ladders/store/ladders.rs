//! The ladders themselves.

use std::time::Duration;

use turnstone_domain::{Entrants, LadderId, RequestId, Result, TimeControl};
use turnstone_rules_core::Variant;
use turnstone_storage::{Database, Read, Transaction, insert_sql, params, row};

const SELECT: &str = Ladder::SELECT;

row! {
    #[derive(Debug, Clone, PartialEq, Eq)]
    pub struct Ladder from "ladders" {
        pub id: LadderId,
        pub main_for: Option<Variant>,
        pub name: String,
        pub variant: Variant,
        pub time_control: TimeControl,
        pub reach: i32,
        pub max_outgoing: i32,
        pub max_incoming: i32,
        pub repeat_wait: Duration,
        pub idle_limit: Duration,
        pub entrants: Entrants,
    }
}

pub async fn all(source: &impl Read) -> Result<Vec<Ladder>> {
    let sql = format!("{SELECT} /* small table */ ORDER BY id");
    source.all(&sql, params![]).await
}

pub async fn by_id(database: &Database, id: LadderId) -> Result<Ladder> {
    let sql = format!("{SELECT} WHERE id = $1");
    database.one(&sql, id).await
}

pub async fn main_for(database: &Database, variant: Variant) -> Result<Ladder> {
    let sql = format!("{SELECT} WHERE main_for = $1");
    let found = database.first(&sql, params![variant]);
    found.await?.ok_or_else(LadderId::not_found)
}

pub async fn requested(
    tx: &Transaction,
    creator: &str,
    request_id: Option<RequestId>,
) -> Result<Option<Ladder>> {
    let sql = format!("{SELECT} WHERE creator_id = $1 AND request_id = $2");
    tx.first(&sql, params![creator, request_id]).await
}

/// Does nothing if the variant has its main ladder.
pub async fn insert_main(database: &Database, ladder: Ladder) -> Result<()> {
    let sql = insert_sql("ladders", Ladder::COLUMNS) + " ON CONFLICT (main_for) DO NOTHING";
    database.run(&sql, ladder.into_values().into()).await
}

pub async fn insert(
    tx: &Transaction,
    ladder: Ladder,
    creator: &str,
    request_id: Option<RequestId>,
) -> Result<()> {
    let columns = format!("{}, creator_id, request_id", Ladder::COLUMNS);
    let values = [ladder.into_values().into(), params![creator, request_id]].concat();
    tx.run(&insert_sql("ladders", &columns), values).await
}
