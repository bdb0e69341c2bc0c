//! What a service holds of a player, as pages of JSON lines. Each table lists its own parts.

use serde_json::Map;
use turnstone_api::internal::v1::{ExportCursor, ExportPage};
use turnstone_domain::{Error, PlayerId, Result, Timestamp};
use turnstone_storage::{Database, Row, Value, params};

pub use serde_json::{Value as Json, json};

/// At the longest note, a page still fits one message.
const ROWS_PER_PAGE: usize = 50;

#[derive(Clone, Copy)]
enum Format {
    Plain,
    Flag,
    Time,
    Encoded(fn(&[u8]) -> Option<Json>),
}

/// One type of line. Its columns are listed as in a `SELECT`, and their names, which follow the API,
/// become the keys of the JSON.
#[derive(Clone, Default)]
pub struct Part {
    kind: &'static str,
    rows: String,
    /// The columns that order the rows and tell them apart, each with whether it is a number.
    keys: Vec<(&'static str, bool)>,
    /// SQL, name and format.
    fields: Vec<(&'static str, &'static str, Format)>,
}

impl Part {
    /// `kind` is the `type` of its lines, and `rows` is `TABLE WHERE CONDITION` for the player `$1`.
    pub fn new(kind: &'static str, rows: impl Into<String>) -> Self {
        Self {
            kind,
            rows: rows.into(),
            ..Self::default()
        }
    }

    pub fn by_text(mut self, columns: &'static str) -> Self {
        self.keys.extend(columns.split(',').map(|key| (key, false)));
        self
    }

    pub fn by_number(mut self, column: &'static str) -> Self {
        self.keys.push((column, true));
        self
    }

    pub fn columns(self, list: &'static str) -> Self {
        self.with(list, Format::Plain)
    }

    pub fn flags(self, list: &'static str) -> Self {
        self.with(list, Format::Flag)
    }

    pub fn times(self, list: &'static str) -> Self {
        self.with(list, Format::Time)
    }

    /// For a column of protobuf.
    pub fn encoded(self, column: &'static str, show: fn(&[u8]) -> Option<Json>) -> Self {
        self.with(column, Format::Encoded(show))
    }

    fn with(mut self, list: &'static str, format: Format) -> Self {
        for column in list.split(',').map(str::trim) {
            let (sql, name) = column.rsplit_once(" AS ").unwrap_or((column, column));
            self.fields.push((sql, name, format));
        }
        self
    }

    /// For a table that is indexed by when its rows `ended`. The open ones come first, so that one
    /// which ends meanwhile is not missed.
    pub fn split_by_end(mut self, ended: &'static str) -> [Self; 2] {
        let mut open = self.clone();
        open.rows += &format!(" AND {ended} IS NULL");
        self.keys.insert(0, (ended, true));
        [open, self]
    }

    fn sql(&self) -> String {
        let keys: Vec<_> = self.keys.iter().map(|key| key.0).collect();
        let columns: Vec<_> = self.fields.iter().map(|field| field.0).collect();
        let after: Vec<_> = (2..keys.len() + 2).map(|n| format!("${n}")).collect();
        let order = keys.join(", ");
        // The first key stands alone too, which gives an index its start when the keys span two tables.
        format!(
            "SELECT {order}, {} FROM {} AND {} >= $2 AND ({order}) > ({}) ORDER BY {order} LIMIT {ROWS_PER_PAGE}",
            columns.join(", "),
            self.rows,
            keys.first().unwrap_or(&""),
            after.join(", "),
        )
    }

    /// A row's keys, and its line.
    fn read(&self, row: &mut Row) -> Result<(Vec<String>, String)> {
        let keys = self.keys.iter().map(|&(_, is_number)| match is_number {
            true => row.take().map(|number: i64| number.to_string()),
            false => row.take(),
        });
        let keys = keys.collect::<Result<_, _>>()?;
        let mut object = Map::from_iter([("type".to_owned(), self.kind.into())]);
        for &(_, name, format) in &self.fields {
            let value = match (format, row.take()?) {
                (Format::Flag, Value::Integer(flag)) => (flag != 0).into(),
                (Format::Time, Value::Integer(time @ 1..)) => Timestamp(time).to_rfc3339().into(),
                (Format::Plain, Value::Integer(number)) => number.into(),
                (Format::Plain, Value::Real(number)) => number.into(),
                (Format::Plain, Value::Text(text)) => text.into(),
                (Format::Encoded(show), Value::Blob(bytes)) => show(&bytes).ok_or_else(|| {
                    Error::fault(format_args!("a damaged {name} cannot be exported"))
                })?,
                _ => Json::Null,
            };
            object.insert(name.into(), value);
        }
        Ok((keys, Json::from(object).to_string()))
    }

    pub(crate) async fn page(&self, source: &Database, mut at: ExportCursor) -> Result<ExportPage> {
        let mut values = params![PlayerId::from_request(&at.player_id)?];
        for (index, &(_, is_number)) in self.keys.iter().enumerate() {
            let last = at.keys.get(index).map_or("", String::as_str);
            values.push(match is_number {
                true => last.parse().unwrap_or(i64::MIN).into(),
                false => last.into(),
            });
        }
        let mut rows = source.query(&self.sql(), values).await?;
        let rows = rows.iter_mut().map(|row| self.read(row));
        let (mut keys, lines): (Vec<_>, Vec<_>) = rows.collect::<Result<_>>()?;
        let is_full = lines.len() == ROWS_PER_PAGE;
        at.keys = keys.pop().filter(|_| is_full).unwrap_or_default();
        at.part += i32::from(!is_full);
        let next = Some(at);
        Ok(ExportPage { lines, next })
    }
}
