use std::time::Duration;

use turnstone_domain::{Clock, Error, Result, Timestamp};
use turnstone_peers::Table;
use turnstone_storage::{Database, FromRow, Read, params, row};

row! {
    #[derive(Debug, Clone, Copy, Default)]
    pub struct Record from "game_time" {
        pub outage: Duration,
        /// In steady time.
        pub reachable_at: Option<Timestamp>,
        /// That of the last report, and the game time at its first moment.
        pub year: i32,
        pub year_began_at: Timestamp,
    }
}

fn missing() -> Error {
    Error::fault("the game_time table is empty")
}

pub async fn record(database: &Database) -> Result<Record> {
    let sql = format!("{} WHERE id = 1", Record::SELECT);
    let record = database.first(&sql, params![]).await?;
    record.ok_or_else(missing)
}

/// On a new site, gives the first report something to count its gap from.
pub async fn begin(database: &Database, time: Timestamp) -> Result<()> {
    let sql = "UPDATE game_time SET reachable_at = $1 WHERE id = 1 AND reachable_at IS NULL";
    database.run(sql, params![time]).await
}

/// Reports at the steady `time`. A gap since the last report that is longer than `longest_gap` counts as
/// an outage.
pub async fn report(
    database: &Database,
    time: Timestamp,
    longest_gap: Duration,
    clock: &Clock,
) -> Result<Record> {
    let sql = "UPDATE game_time SET
            outage = outage + CASE WHEN $1 - reachable_at > $2 THEN $1 - reachable_at ELSE 0 END,
            reachable_at = CASE WHEN reachable_at > $1 THEN reachable_at ELSE $1 END,
            year_began_at = CASE
                WHEN year = $3 THEN year_began_at
                WHEN $1 - reachable_at > $2 AND $4 > reachable_at THEN reachable_at - outage + $5
                ELSE $4 - outage + $5 END,
            year = $3
        WHERE id = 1 RETURNING";
    let sql = format!("{sql} {}", Record::COLUMNS);
    let real = clock.now();
    let new_year = time - real.since(Timestamp::start_of_year(real.year()));
    let values = params![time, longest_gap, real.year(), new_year, clock.skipped()];
    let mut rows = database.write(sql, values).await?;
    Record::read(rows.last_mut().ok_or_else(missing)?)
}

pub fn tables() -> Vec<Table> {
    vec![Table::impersonal("game_time")]
}
