use turnstone_domain::{EntryId, Result, Timestamp};
use turnstone_peers::{Export, OnClosing, Table};
use turnstone_storage::{Database, Read, Transaction, Value, params, row};

row! {
    #[derive(Default)]
    pub struct Bounds from "event_feed" {
        pub last_number: i64,
        pub dropped_through: i64,
        pub moves_wanted_until: Timestamp,
    }
}

row! {
    pub struct StoredEvent from "events" {
        pub number: i64,
        pub id: String,
        pub kind: String,
        pub subject: String,
        pub happened_at: Timestamp,
        pub added_at: Timestamp,
        pub data: Vec<u8>,
    }
}

pub async fn bounds(source: &impl Read) -> Result<Bounds> {
    let sql = format!("{} WHERE id = 1", Bounds::SELECT);
    Ok(source.first(&sql, params![]).await?.unwrap_or_default())
}

pub async fn versions(database: Database, keys: Vec<EntryId>) -> Result<Vec<(EntryId, i64)>> {
    let last = bounds(&database).await?.last_number;
    Ok(keys.into_iter().map(|key| (key, last)).collect())
}

/// False if its id is there already.
pub async fn insert(tx: &Transaction, event: StoredEvent) -> Result<bool> {
    event.insert(tx, "ON CONFLICT (id) DO NOTHING").await
}

pub async fn set_last(tx: &Transaction, number: i64) -> Result<()> {
    tx.run(
        "UPDATE event_feed SET last_number = $1 WHERE id = 1",
        params![number],
    )
    .await
}

pub async fn want_moves(database: &Database, until: Timestamp) -> Result<()> {
    database
        .run(
            "UPDATE event_feed SET moves_wanted_until = $1 WHERE id = 1",
            params![until],
        )
        .await
}

/// A look-up for each kind, so that a rare one costs no walk through the others.
pub async fn numbers(
    database: &Database,
    after: i64,
    through: i64,
    kinds: &[&'static str],
    limit: i64,
) -> Result<Vec<i64>> {
    let parts = kinds.iter().map(|kind| {
        format!(
            "SELECT number FROM (SELECT number FROM events WHERE (kind, number) > ('{kind}', $1)
             AND (kind, number) <= ('{kind}', $2) ORDER BY kind, number LIMIT $3) AS limited"
        )
    });
    let sql = parts.collect::<Vec<_>>().join(" UNION ALL ") + " ORDER BY 1 LIMIT $3";
    database.all(&sql, params![after, through, limit]).await
}

pub async fn events(database: &Database, numbers: &[i64]) -> Result<Vec<StoredEvent>> {
    if numbers.is_empty() {
        return Ok(Vec::new());
    }
    let sql = format!(
        "{} WHERE number = ANY($1) ORDER BY number",
        StoredEvent::SELECT
    );
    database
        .all(&sql, params![Value::list(numbers.iter().copied())])
        .await
}

pub async fn oldest(database: &Database, limit: i64) -> Result<Vec<(i64, Timestamp)>> {
    let sql = "SELECT number, added_at FROM events WHERE number > 0 ORDER BY number LIMIT $1";
    database.all(sql, params![limit]).await
}

pub async fn drop_through(tx: &Transaction, number: i64) -> Result<()> {
    let sql = "UPDATE event_feed SET dropped_through = $1 WHERE id = 1 AND dropped_through < $1";
    tx.run(sql, params![number]).await?;
    tx.run("DELETE FROM events WHERE number <= $1", params![number])
        .await
}

pub fn tables() -> Vec<Table> {
    let export = Export::Omitted("it repeats games and ratings, which the export has");
    let on_closing = OnClosing::Kept("it holds only the player's id, and for a week");
    vec![
        Table::impersonal("event_feed"),
        Table::personal("events", export, on_closing),
    ]
}
