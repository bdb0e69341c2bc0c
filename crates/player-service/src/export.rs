//! All that this service holds of a player, as lines of JSON.

use futures_util::Stream;
use serde_json::{Map, Value as Json};
use turnstone_service_kit::{PlayerId, Result, Timestamp};
use turnstone_storage::{Row, Value, params};

use crate::Players;

const ROWS_PER_READ: usize = 500;

/// Each part's type, its columns, and the rows that are the player's, in a fixed order.
const PARTS: [(&str, &str, &str); 6] = [
    (
        "account",
        "id name kind created_at about country time_zone board_theme piece_set shows_coordinates confirms_moves \
         hides_ratings hides_presence email is_email_verified wants_digests wants_warnings tier_id tier_until \
         suspended_until muted_until is_admin",
        "players WHERE id = $1",
    ),
    (
        "token",
        "api_name created_at",
        "player_tokens WHERE player_id = $1 ORDER BY id",
    ),
    (
        "relation",
        "relation other_id name",
        "player_relations JOIN players ON id = other_id WHERE owner_id = $1 ORDER BY other_id",
    ),
    (
        "message",
        "other_id number sender_id text created_at is_unread",
        "player_messages WHERE owner_id = $1 ORDER BY other_id, number",
    ),
    (
        "invitation",
        "id variant uses_left expires_at",
        "player_invitations WHERE inviter_id = $1 ORDER BY expires_at",
    ),
    (
        "report",
        "kind status subject_id detail text created_at",
        "site_reports WHERE author_id = $1 ORDER BY created_at",
    ),
];

fn line(kind: &str, columns: &str, row: &mut Row) -> Result<String> {
    let mut object = Map::from_iter([("type".to_owned(), kind.into())]);
    for column in columns.split(' ') {
        let value = match row.take()? {
            Value::Text(text) => text.into(),
            Value::Integer(0) if column.ends_with("_until") => Json::Null,
            Value::Integer(time) if column.ends_with("_at") || column.ends_with("_until") => {
                Timestamp(time).to_rfc3339().into()
            }
            Value::Integer(number) => number.into(),
            _ => Json::Null,
        };
        object.insert(column.to_owned(), value);
    }
    Ok(Json::from(object).to_string())
}

impl Players {
    pub fn export(self, player: PlayerId) -> impl Stream<Item = Result<String>> {
        async_stream::try_stream! {
            for (kind, columns, rows) in PARTS {
                let sql = format!("SELECT {} FROM {rows} LIMIT {ROWS_PER_READ} OFFSET $2", columns.replace(' ', ", "));
                for offset in (0i64..).step_by(ROWS_PER_READ) {
                    let mut batch = self.context.database.query(&sql, params![player, offset]).await?;
                    for row in &mut batch {
                        yield line(kind, columns, row)?;
                    }
                    if batch.len() < ROWS_PER_READ {
                        break;
                    }
                }
            }
        }
    }
}
