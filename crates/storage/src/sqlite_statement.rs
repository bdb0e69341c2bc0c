//! Runs a statement of the shared dialect on SQLite.

use std::{cell::RefCell, collections::HashMap, rc::Rc};

use rusqlite::{CachedStatement, Connection, types::Value as SqliteValue};

use crate::{Error, Row, Value};

const PHRASES: [(&str, &str); 4] = [
    ("= ANY(", "IN rarray("),
    ("unnest(CAST(?1 AS TEXT[]))", "rarray(?1)"),
    ("FOR UPDATE SKIP LOCKED", ""),
    ("FOR UPDATE", ""),
];
/// Marks a statement that may read a whole table, because the table cannot grow.
const SMALL_TABLE: &str = "/* small table */";

/// Far more than the services have.
const MOST_TRANSLATIONS: usize = 2048;

/// Each thread translates a statement once.
fn translated(sql: &str) -> Rc<str> {
    thread_local! {
        static KNOWN: RefCell<HashMap<Box<str>, Rc<str>>> = RefCell::default();
    }
    KNOWN.with_borrow_mut(|known| {
        if let Some(translation) = known.get(sql) {
            return translation.clone();
        }
        let replace = |sql: String, (phrase, translation)| sql.replace(phrase, translation);
        let translation: Rc<str> = PHRASES
            .into_iter()
            .fold(sql.replace('$', "?"), replace)
            .into();
        if known.len() == MOST_TRANSLATIONS {
            known.clear();
        }
        known.insert(sql.into(), translation.clone());
        translation
    })
}

pub(crate) fn query(
    connection: &Connection,
    sql: &str,
    params: &[Value],
) -> Result<Vec<Row>, Error> {
    let mut statement = prepare(connection, sql, params)?;
    let width = statement.column_count();
    let mut cursor = statement.raw_query();
    let mut rows = Vec::new();
    while let Some(row) = cursor.next()? {
        rows.push(read_row(row, width)?);
    }
    Ok(rows)
}

pub(crate) fn query_each(
    connection: &Connection,
    sql: &str,
    params: Vec<Vec<Value>>,
) -> Result<Vec<Row>, Error> {
    let mut rows = Vec::new();
    for params in params {
        rows.extend(query(connection, sql, &params)?);
    }
    Ok(rows)
}

fn read_row(row: &rusqlite::Row<'_>, width: usize) -> Result<Row, Error> {
    let columns = (0..width).map(|column| row.get(column).map(from_sqlite));
    Ok(Row::new(columns.collect::<Result<_, _>>()?))
}

pub(crate) fn execute(connection: &Connection, sql: &str, params: &[Value]) -> Result<u64, Error> {
    Ok(prepare(connection, sql, params)?.raw_execute()? as u64)
}

fn prepare<'c>(
    connection: &'c Connection,
    sql: &str,
    params: &[Value],
) -> Result<CachedStatement<'c>, Error> {
    let sql = translated(sql);
    let mut statement = connection.prepare_cached(&sql)?;
    if cfg!(debug_assertions) && statement.get_status(rusqlite::StatementStatus::Run) == 0 {
        refuse_table_scans(connection, &sql)?;
    }
    if statement.parameter_count() != params.len() {
        return Err(Error::Fault(format!(
            "{} parameters for: {sql}",
            params.len()
        )));
    }
    for (index, param) in (1usize..).zip(params) {
        match param {
            Value::List(items) => {
                let array: Vec<_> = items.iter().map(to_sqlite).collect();
                statement.raw_bind_parameter(index, Rc::new(array))?;
            }
            Value::Text(text) => statement.raw_bind_parameter(index, text)?,
            Value::Blob(bytes) => statement.raw_bind_parameter(index, bytes)?,
            single => statement.raw_bind_parameter(index, to_sqlite(single))?,
        }
    }
    Ok(statement)
}

/// Makes any test that runs a query without an index fail.
fn refuse_table_scans(connection: &Connection, sql: &str) -> Result<(), Error> {
    // `limited` is the name that queries here give a subquery.
    const NOT_TABLES: [&str; 5] = [
        "VIRTUAL TABLE",
        "CONSTANT ROW",
        "VALUES CLAUSE",
        "(subquery",
        "limited",
    ];
    let mut plan = connection.prepare(&format!("EXPLAIN QUERY PLAN {sql}"))?;
    let mut steps = plan.raw_query();
    while let Some(step) = steps.next()? {
        let step: String = step.get(3)?;
        let is_scan = step.starts_with("SCAN") && !NOT_TABLES.iter().any(|n| step.contains(n));
        if is_scan && !sql.contains(SMALL_TABLE) {
            return Err(Error::Fault(format!(
                "no index serves this query ({step}): {sql}"
            )));
        }
    }
    Ok(())
}

fn to_sqlite(value: &Value) -> SqliteValue {
    match value {
        Value::Null | Value::List(_) => SqliteValue::Null,
        Value::Integer(number) => SqliteValue::Integer(*number),
        Value::Real(number) => SqliteValue::Real(*number),
        Value::Text(text) => SqliteValue::Text(text.clone()),
        Value::Blob(bytes) => SqliteValue::Blob(bytes.clone()),
    }
}

fn from_sqlite(value: SqliteValue) -> Value {
    match value {
        SqliteValue::Null => Value::Null,
        SqliteValue::Integer(number) => Value::Integer(number),
        SqliteValue::Real(number) => Value::Real(number),
        SqliteValue::Text(text) => Value::Text(text),
        SqliteValue::Blob(bytes) => Value::Blob(bytes),
    }
}
