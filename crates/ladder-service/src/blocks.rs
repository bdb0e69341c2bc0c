//! Counts of the players in blocks of places, so that no rank has to be stored or counted row by row.
//!
//! A list is a ladder or a leaderboard, and its lowest place is its best. Those above a player are in the
//! large blocks before theirs, in the small blocks before theirs, or in their own small block.

use std::collections::BTreeMap;

use turnstone_domain::Result;
use turnstone_storage::{Read, Transaction, params};

pub const SMALL: i64 = 128;
const LARGE: i64 = SMALL * 128;
const SUM: &str =
    "SELECT CAST(COALESCE(SUM(taken), 0) AS BIGINT) FROM rank_blocks WHERE list_id = $1";

/// SQL for how many players of the list `$1` stand above the small block that holds `place`.
pub fn above_block_of(place: &str) -> String {
    let [large_start, small_start] =
        [LARGE, SMALL].map(|size| format!("{place} / {size} * {size}"));
    format!(
        "({SUM} AND size = {LARGE} AND start < {large_start})
         + ({SUM} AND size = {SMALL} AND start >= {large_start} AND start < {small_start})"
    )
}

pub async fn player_count(source: &impl Read, list: impl ToString) -> Result<i32> {
    let sql = format!("{SUM} AND size = {LARGE}");
    Ok(source.value(&sql, params![list.to_string()]).await?)
}

/// Arrivals and departures, netted for each block. They are stored in one order, so two transactions
/// that each store one of these cannot deadlock.
#[derive(Default)]
pub struct Changes(BTreeMap<(String, i64, i64), i64>);

impl Changes {
    pub fn add(&mut self, list: impl ToString, place: i64, players: i64) {
        for size in [LARGE, SMALL] {
            let block = (list.to_string(), size, place / size * size);
            *self.0.entry(block).or_default() += players;
        }
    }

    pub async fn store(self, tx: &Transaction) -> Result<()> {
        let count = "INSERT INTO rank_blocks AS old (list_id, size, start, taken) VALUES ($1, $2, $3, $4)
                     ON CONFLICT (list_id, size, start) DO UPDATE SET taken = old.taken + $4 RETURNING taken";
        let delete = "DELETE FROM rank_blocks WHERE list_id = $1 AND size = $2 AND start = $3";
        for ((list, size, start), players) in self.0 {
            let values = params![&*list, size, start, players];
            if players != 0 && tx.value::<i64>(count, values).await? == 0 {
                tx.execute(delete, params![list, size, start]).await?;
            }
        }
        Ok(())
    }
}
