//! What a service holds of a player, as pages of JSON lines. Each [`Table`] lists its own parts.

use serde_json::Map;
pub use serde_json::{Value as Json, json};
use turnstone_api::internal::v1::{ExportCursor, ExportPage};
use turnstone_storage::{Database, Row, Value, params};

use turnstone_domain::{Error, PlayerId, Result, Timestamp};

use crate::personal_data::Table;

/// At the longest note, a page still fits one message.
const ROWS_PER_PAGE: usize = 50;

/// A key of the JSON, and its column. The keys are public, so they follow the API and not the tables.
#[derive(Clone, Copy)]
pub enum Field {
    Plain(&'static str, &'static str),
    Flag(&'static str, &'static str),
    Time(&'static str, &'static str),
    /// A column of protobuf, and how to show it.
    Encoded(&'static str, &'static str, fn(&[u8]) -> Option<Json>),
}

/// A column that orders a part's rows.
#[derive(Clone, Copy)]
pub enum Key {
    Text(&'static str),
    Number(&'static str),
}

pub struct Part {
    /// The `type` of its lines.
    pub kind: &'static str,
    /// `TABLE WHERE CONDITION`, for the rows of the player `$1`.
    pub rows: String,
    /// They tell the rows apart, so that each page goes on after the last.
    pub keys: Vec<Key>,
    pub fields: &'static [Field],
}

impl Part {
    pub fn new(
        kind: &'static str,
        rows: impl Into<String>,
        keys: &[Key],
        fields: &'static [Field],
    ) -> Self {
        Self {
            kind,
            rows: rows.into(),
            keys: keys.into(),
            fields,
        }
    }

    /// For a table that is indexed by when its rows `ended`. The open ones come first, so that one
    /// which ends meanwhile is not missed.
    pub fn split_by_end(self, ended: &'static str) -> [Self; 2] {
        let open = Self::new(
            self.kind,
            format!("{} AND {ended} IS NULL", self.rows),
            &self.keys,
            self.fields,
        );
        let keys = [&[Key::Number(ended)], &*self.keys].concat();
        [open, Self { keys, ..self }]
    }

    fn sql(&self) -> String {
        let keys: Vec<_> = self
            .keys
            .iter()
            .map(|&(Key::Text(column) | Key::Number(column))| column)
            .collect();
        let columns: Vec<_> = self.fields.iter().map(|field| field.names().1).collect();
        let after: Vec<_> = (2..keys.len() + 2)
            .map(|number| format!("${number}"))
            .collect();
        let order = keys.join(", ");
        let after = after.join(", ");
        // The first key stands alone too, which gives an index its start when the keys span two tables.
        format!(
            "SELECT {order}, {} FROM {} AND {} >= $2 AND ({order}) > ({after}) ORDER BY {order} LIMIT {ROWS_PER_PAGE}",
            columns.join(", "),
            self.rows,
            keys.first().unwrap_or(&""),
        )
    }

    /// A row's keys, and its line.
    fn read(&self, row: &mut Row) -> Result<(Vec<String>, String)> {
        let keys = self.keys.iter().map(|key| match key {
            Key::Text(_) => row.take(),
            Key::Number(_) => row.take().map(|number: i64| number.to_string()),
        });
        let keys = keys.collect::<Result<_, _>>()?;
        let mut object = Map::from_iter([("type".to_owned(), self.kind.into())]);
        for field in self.fields {
            object.insert(field.names().0.to_owned(), field.show(row.take()?)?);
        }
        Ok((keys, Json::from(object).to_string()))
    }
}

impl Field {
    fn names(self) -> (&'static str, &'static str) {
        let (Self::Plain(key, column)
        | Self::Flag(key, column)
        | Self::Time(key, column)
        | Self::Encoded(key, column, _)) = self;
        (key, column)
    }

    fn show(self, value: Value) -> Result<Json> {
        Ok(match (self, value) {
            (Self::Flag(..), Value::Integer(flag)) => (flag != 0).into(),
            (Self::Time(..), Value::Integer(time)) if time > 0 => {
                Timestamp(time).to_rfc3339().into()
            }
            (Self::Plain(..), Value::Integer(number)) => number.into(),
            (Self::Plain(..), Value::Real(number)) => number.into(),
            (Self::Plain(..), Value::Text(text)) => text.into(),
            (Self::Encoded(key, _, show), Value::Blob(bytes)) => show(&bytes)
                .ok_or_else(|| Error::fault(format_args!("a damaged {key} cannot be exported")))?,
            _ => Json::Null,
        })
    }
}

/// The page that `cursor` names, of what `tables` export.
pub async fn page(
    database: &Database,
    tables: &[Table],
    cursor: Option<ExportCursor>,
) -> Result<Option<ExportPage>> {
    let cursor = cursor.unwrap_or_default();
    let Some(part) = usize::try_from(cursor.part)
        .ok()
        .and_then(|index| tables.iter().flat_map(Table::parts).nth(index))
    else {
        return Ok(Some(ExportPage::default()));
    };
    let mut values = params![PlayerId::from_request(&cursor.player_id)?];
    for (index, key) in part.keys.iter().enumerate() {
        let last = cursor.keys.get(index).map_or("", String::as_str);
        values.push(match key {
            Key::Text(_) => last.into(),
            Key::Number(_) => last.parse().unwrap_or(i64::MIN).into(),
        });
    }
    let mut rows = database.query(&part.sql(), values).await?;
    let (mut keys, lines): (Vec<_>, Vec<_>) = rows
        .iter_mut()
        .map(|row| part.read(row))
        .collect::<Result<_>>()?;
    let next = match keys.pop() {
        Some(keys) if lines.len() == ROWS_PER_PAGE => ExportCursor { keys, ..cursor },
        _ => ExportCursor {
            part: cursor.part + 1,
            keys: Vec::new(),
            ..cursor
        },
    };
    Ok(Some(ExportPage {
        lines,
        next: Some(next),
    }))
}
