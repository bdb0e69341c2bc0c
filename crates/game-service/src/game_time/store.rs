use std::time::Duration;

use turnstone_domain::{Clock, Error, Result, Timestamp};
use turnstone_peers::Table;
use turnstone_storage::{Database, FromRow, Read, params, row};

row! {
    #[derive(Debug, Clone, Copy, Default)]
    pub struct Record from "game_time" {
        pub outage: Duration,
        pub reachable_at: Option<Timestamp>,
        /// That of the last report, and what `outage` was at its first moment.
        pub year: i32,
        pub outage_at_new_year: Duration,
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

/// A gap since the last report that is longer than `longest_gap` counts as an outage.
pub async fn report(database: &Database, clock: &Clock, longest_gap: Duration) -> Result<Record> {
    let sql = "UPDATE game_time SET
                   outage = outage + CASE WHEN $1 - reachable_at > $2 THEN $1 - reachable_at ELSE 0 END,
                   reachable_at = CASE WHEN reachable_at > $1 THEN reachable_at ELSE $1 END,
                   outage_at_new_year = CASE WHEN year >= $3 THEN outage_at_new_year
                       WHEN $1 - reachable_at > $2 AND $4 > reachable_at THEN outage + $4 - reachable_at ELSE outage END,
                   year = CASE WHEN year >= $3 THEN year ELSE $3 END
               WHERE id = 1 RETURNING";
    let sql = format!("{sql} {}", Record::COLUMNS);
    let year = clock.now().year();
    let new_year = Timestamp::start_of_year(year) - clock.skipped();
    let values = params![clock.unskipped(), longest_gap, year, new_year];
    let mut rows = database.write(sql, values).await?;
    Record::read(rows.last_mut().ok_or_else(missing)?)
}

pub fn tables() -> Vec<Table> {
    vec![Table::impersonal("game_time")]
}
