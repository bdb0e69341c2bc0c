use turnstone_domain::Result;
use turnstone_peers::Table;
use turnstone_storage::{Read, Transaction, params};

use super::{Changes, LARGE, SMALL};

const SUM: &str =
    "SELECT CAST(COALESCE(SUM(taken), 0) AS BIGINT) FROM rank_blocks WHERE list_id = $1";

pub fn tables() -> Vec<Table> {
    vec![Table::impersonal("rank_blocks")]
}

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
    source.value(&sql, params![list.to_string()]).await
}

/// Stores one change by itself.
pub async fn add(tx: &Transaction, list: impl ToString, place: i64, players: i64) -> Result<()> {
    let mut changes = Changes::default();
    changes.add(list, place, players);
    changes.store(tx).await
}

impl Changes {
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
