//! Runs a statement for many rows of parameters as one statement, with an array for each parameter.

use deadpool_postgres::Object;
use tokio_postgres::{Statement, types::Type};

use crate::{Error, Value};

/// `sql` is as [`Transaction::each`](crate::Transaction::each) asks. In an `UPDATE`, `batch.place` counts the rows
/// of parameters from 1.
fn with_arrays(sql: &str, types: &[Type]) -> String {
    let numbered = || (1..).zip(types);
    let arrays: Vec<_> = numbered()
        .map(|(n, kind)| format!("${n}::{}[]", kind.name()))
        .collect();
    let names: String = numbered().map(|(n, _)| format!("p{n}, ")).collect();
    let batch = format!(
        "unnest({}) WITH ORDINALITY AS batch ({names}place)",
        arrays.join(", ")
    );
    let sql = sql.replace('$', "batch.p");
    if sql.starts_with("SELECT") {
        // `OFFSET` keeps the query whole, so it is planned as it would be alone, whatever the statistics say.
        return format!("SELECT found.* FROM {batch}, LATERAL ({sql} OFFSET 0) AS found");
    }
    match sql.split_once("VALUES (") {
        Some((insert, rest)) => {
            let rest = rest.replacen(')', &format!(" FROM {batch}"), 1);
            format!("{insert} SELECT {rest}")
        }

        None => sql.replacen("WHERE", &format!("FROM {batch} WHERE"), 1),
    }
}

/// The statement for `rows`, with `suffix` at its end, and its parameters.
pub(crate) async fn prepare(
    client: &Object,
    sql: &str,
    suffix: &str,
    rows: Vec<Vec<Value>>,
) -> Result<(Statement, Vec<Value>), Error> {
    let single = client.prepare_cached(sql).await?;
    let statement = with_arrays(sql, single.params()) + suffix;
    let mut columns = vec![Vec::with_capacity(rows.len()); single.params().len()];
    for row in rows {
        if row.len() != columns.len() {
            return Err(Error::Fault(format!("{} parameters for: {sql}", row.len())));
        }
        for (column, value) in columns.iter_mut().zip(row) {
            column.push(value);
        }
    }
    let columns = columns.into_iter().map(Value::List).collect();
    Ok((client.prepare_cached(&statement).await?, columns))
}
