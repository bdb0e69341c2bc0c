//! All that this service holds of a player, as lines of JSON.

use futures_util::Stream;
use serde_json::{Map, Value as Json};
use turnstone_service_kit::{PlayerId, Result, Timestamp};
use turnstone_storage::{Row, Value, params};

use crate::Players;
use Field::{Flag, Plain, Time};

const ROWS_PER_READ: usize = 500;

/// A key of the JSON, and its column. The keys are public, so they follow the API and not the tables.
enum Field {
    Plain(&'static str, &'static str),
    Flag(&'static str, &'static str),
    Time(&'static str, &'static str),
}

struct Part {
    kind: &'static str,
    /// The rows that are the player's.
    rows: &'static str,
    /// A text and a number that tell the rows apart, so that each read goes on after the last.
    order: [&'static str; 2],
    fields: &'static [Field],
}

const NO_NUMBER: &str = "CAST(0 AS BIGINT)";
const PARTS: [Part; 6] = [
    Part {
        kind: "account",
        rows: "players WHERE id = $1",
        order: ["id", NO_NUMBER],
        fields: &[
            Plain("id", "id"),
            Plain("name", "name"),
            Plain("kind", "kind"),
            Time("create_time", "created_at"),
            Plain("about", "about"),
            Plain("country", "country"),
            Plain("time_zone", "time_zone"),
            Plain("board_theme", "board_theme"),
            Plain("piece_set", "piece_set"),
            Flag("show_coordinates", "shows_coordinates"),
            Flag("confirm_moves", "confirms_moves"),
            Flag("hide_ratings", "hides_ratings"),
            Flag("hide_presence", "hides_presence"),
            Plain("address", "email"),
            Flag("verified", "is_email_verified"),
            Flag("digests", "wants_digests"),
            Flag("warnings", "wants_warnings"),
            Plain("tier_id", "tier_id"),
            Time("tier_end_time", "tier_until"),
            Time("suspension_end_time", "suspended_until"),
            Time("mute_end_time", "muted_until"),
            Flag("admin", "is_admin"),
        ],
    },
    Part {
        kind: "token",
        rows: "player_tokens WHERE player_id = $1",
        order: ["id", NO_NUMBER],
        fields: &[Plain("name", "api_name"), Time("create_time", "created_at")],
    },
    Part {
        kind: "relation",
        rows: "player_relations JOIN players ON id = other_id WHERE owner_id = $1",
        order: ["other_id", NO_NUMBER],
        fields: &[
            Plain("relation", "relation"),
            Plain("player_id", "other_id"),
            Plain("name", "name"),
        ],
    },
    Part {
        kind: "message",
        rows: "player_messages WHERE owner_id = $1",
        order: ["other_id", "number"],
        fields: &[
            Plain("player_id", "other_id"),
            Plain("number", "number"),
            Plain("sender_id", "sender_id"),
            Plain("text", "text"),
            Time("create_time", "created_at"),
            Flag("unread", "is_unread"),
        ],
    },
    Part {
        kind: "invitation",
        rows: "player_invitations WHERE inviter_id = $1",
        order: ["id", NO_NUMBER],
        fields: &[
            Plain("code", "id"),
            Plain("variant", "variant"),
            Plain("uses_left", "uses_left"),
            Time("expire_time", "expires_at"),
        ],
    },
    Part {
        kind: "report",
        rows: "site_reports WHERE author_id = $1",
        order: ["id", NO_NUMBER],
        fields: &[
            Plain("kind", "kind"),
            Plain("status", "status"),
            Plain("subject_id", "subject_id"),
            Plain("detail", "detail"),
            Plain("text", "text"),
            Time("create_time", "created_at"),
        ],
    },
];

impl Part {
    fn sql(&self) -> String {
        let (rows, order) = (self.rows, self.order.join(", "));
        let columns = self
            .fields
            .iter()
            .map(|&(Plain(_, column) | Flag(_, column) | Time(_, column))| column);
        let columns = columns.collect::<Vec<_>>().join(", ");
        format!(
            "SELECT {order}, {columns} FROM {rows} AND ({order}) > ($2, $3) ORDER BY 1, 2 LIMIT {ROWS_PER_READ}"
        )
    }

    fn line(&self, row: &mut Row) -> Result<String> {
        let mut object = Map::from_iter([("type".to_owned(), self.kind.into())]);
        for field in self.fields {
            let value = match (field, row.take()?) {
                (Flag(..), Value::Integer(flag)) => (flag != 0).into(),
                (Time(..), Value::Integer(time)) if time > 0 => Timestamp(time).to_rfc3339().into(),
                (Plain(..), Value::Integer(number)) => number.into(),
                (Plain(..), Value::Text(text)) => text.into(),
                _ => Json::Null,
            };
            let (Plain(key, _) | Flag(key, _) | Time(key, _)) = field;
            object.insert((*key).to_owned(), value);
        }
        Ok(Json::from(object).to_string())
    }
}

impl Players {
    pub fn export(self, player: PlayerId) -> impl Stream<Item = Result<String>> {
        async_stream::try_stream! {
            for part in PARTS {
                let (sql, mut last) = (part.sql(), (String::new(), 0_i64));
                loop {
                    let mut batch = self.context.database.query(&sql, params![player, &*last.0, last.1]).await?;
                    for row in &mut batch {
                        last = (row.take()?, row.take()?);
                        yield part.line(row)?;
                    }
                    if batch.len() < ROWS_PER_READ {
                        break;
                    }
                }
            }
        }
    }
}
