//! Row types, which name each column once.

use crate::{Error, FromValue, Schema, Value};

/// Declares a struct whose fields are columns.
///
/// `struct Note from "game_notes" { … }` stands for some or all of a table's columns. It gets
/// `COLUMNS`, `SELECT`, `FromRow`, `into_values`, `assignments` and `insert`, and a test that compares it
/// with the table that the crate's `SCHEMA` makes.
///
/// Without `from`, it stands for the result of a query, and gets `COLUMNS` and `FromRow`. A field may then
/// give its SQL: `wins: i64 = "COUNT(*)"`.
#[macro_export]
#[allow(clippy::crate_in_macro_def, reason = "the schema is the caller's")]
macro_rules! row {
    ($(#[$meta:meta])* $vis:vis struct $name:ident from $table:literal {
        $($(#[$field_meta:meta])* $field_vis:vis $field:ident: $type:ty),+ $(,)?
    }) => {
        $crate::row! { $(#[$meta])* $vis struct $name { $($(#[$field_meta])* $field_vis $field: $type),+ } }

        #[allow(dead_code, reason = "few row types need all of these")]
        impl $name {
            /// Up to the `WHERE` or the `JOIN`.
            pub const SELECT: &str = concat!(
                "SELECT ", $crate::row!(@list $(concat!($table, ".", stringify!($field))),+), " FROM ", $table
            );

            /// In the order of the fields.
            pub fn into_values(self) -> [$crate::Value; [$(stringify!($field)),+].len()] {
                [$($crate::Value::from(self.$field)),+]
            }

            /// `a = $N, b = $N+1`, for an `UPDATE` whose parameters from `first` on are `into_values`.
            pub fn assignments(first: usize) -> String {
                let numbered = (first..).zip([$(stringify!($field)),+]);
                numbered.map(|(number, name)| format!("{name} = ${number}")).collect::<Vec<_>>().join(", ")
            }

            /// `more` follows the values, such as an `ON CONFLICT`. Tells whether a row changed.
            pub async fn insert(self, tx: &$crate::Transaction, more: &str) -> ::turnstone_domain::Result<bool> {
                self.insert_with(tx, &[], Vec::new(), more).await
            }

            /// Also sets `columns`, which only SQL looks at, to `values`.
            pub async fn insert_with(
                self,
                tx: &$crate::Transaction,
                columns: &[&str],
                mut values: Vec<$crate::Value>,
                more: &str,
            ) -> ::turnstone_domain::Result<bool> {
                let sql = $crate::insert_sql($table, &[columns, &[Self::COLUMNS]].concat().join(", "));
                values.extend(self.into_values());
                Ok(tx.execute(&format!("{sql} {more}"), values).await? > 0)
            }
        }

        #[test]
        #[allow(non_snake_case)]
        fn $name() {
            let fields = [$($crate::Field::of::<$type>(stringify!($field))),+];
            assert_eq!($crate::mismatches(crate::SCHEMA, $table, &fields).unwrap(), [""; 0]);
        }
    };
    ($(#[$meta:meta])* $vis:vis struct $name:ident {
        $($(#[$field_meta:meta])* $field_vis:vis $field:ident: $type:ty $(= $sql:literal)?),+ $(,)?
    }) => {
        $(#[$meta])*
        $vis struct $name {
            $($(#[$field_meta])* $field_vis $field: $type),+
        }

        #[allow(dead_code, reason = "some rows are only written")]
        impl $name {
            pub const COLUMNS: &str = $crate::row!(@list $($crate::row!(@column $field $($sql)?)),+);
        }

        impl $crate::FromRow for $name {
            fn read(row: &mut $crate::Row) -> ::turnstone_domain::Result<Self> {
                Ok(Self { $($field: row.take()?),+ })
            }
        }
    };
    (@column $field:ident) => { stringify!($field) };
    (@column $field:ident $sql:literal) => { $sql };
    (@list $first:expr $(, $rest:expr)*) => { concat!($first $(, ", ", $rest)*) };
}

/// For an insert that spans row types, or is a transaction of its own.
pub fn insert_sql(table: &str, columns: &str) -> String {
    let numbered = (1..).zip(columns.split(','));
    let values: Vec<_> = numbered.map(|(number, _)| format!("${number}")).collect();
    format!(
        "INSERT INTO {table} ({columns}) VALUES ({})",
        values.join(", ")
    )
}

#[doc(hidden)]
pub struct Field {
    name: &'static str,
    accepts: fn(&Value) -> bool,
}

impl Field {
    pub fn of<T: FromValue>(name: &'static str) -> Self {
        Self {
            name,
            accepts: |value| T::from_value(value).is_some(),
        }
    }

    /// Text and bytes have forms of their own, so for those it is enough that nothing else is accepted.
    fn fits(&self, column_type: &str) -> bool {
        let accepted = [
            ("BIGINT", Value::Integer(1)),
            ("DOUBLE PRECISION", Value::Real(1.0)),
            ("TEXT", Value::Text(String::new())),
            ("BYTEA", Value::Blob(Vec::new())),
        ];
        match accepted.iter().find(|(_, sample)| (self.accepts)(sample)) {
            Some((field_type, _)) => *field_type == column_type,
            None => ["TEXT", "BYTEA"].contains(&column_type),
        }
    }
}

/// How `fields` differ from the columns that `schema` gives `table`.
#[doc(hidden)]
pub fn mismatches(schema: Schema, table: &str, fields: &[Field]) -> Result<Vec<String>, Error> {
    let columns = schema.columns()?;
    let mismatch = |field: &Field| {
        let found = columns
            .iter()
            .find(|column| column.table == table && column.name == field.name);
        let problem = match found {
            None => "does not exist".into(),
            Some(column) if !field.fits(&column.sql_type) => format!("is {}", column.sql_type),
            Some(column) if column.is_nullable && !(field.accepts)(&Value::Null) => {
                "may be NULL".into()
            }
            Some(_) => return None,
        };
        Some(format!("{table}.{} {problem}", field.name))
    };
    Ok(fields.iter().filter_map(mismatch).collect())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Migration;

    #[test]
    fn a_field_that_does_not_fit_its_column_is_named() {
        let sql =
            "CREATE TABLE notes (id BIGINT NOT NULL, text TEXT NOT NULL, tag TEXT, read_at BIGINT)";
        let schema = Schema {
            service: "notes",
            migrations: Vec::leak(vec![Migration {
                sql,
                oldest_reader: 1,
            }]),
        };
        let fields = [
            Field::of::<i64>("id"),
            Field::of::<Option<i64>>("read_at"),
            Field::of::<bool>("text"),
            Field::of::<String>("tag"),
            Field::of::<String>("title"),
        ];
        assert_eq!(
            mismatches(schema, "notes", &fields).unwrap(),
            [
                "notes.text is TEXT",
                "notes.tag may be NULL",
                "notes.title does not exist"
            ]
        );
    }
}
