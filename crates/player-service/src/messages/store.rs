use std::ops::RangeInclusive;

use turnstone_api::v1;
use turnstone_domain::{PlayerId, RequestId, Result, Timestamp};
use turnstone_peers::{Export, OnClosing, Part, Table};
use turnstone_rpc::{Cursor, Page, PageRequest};
use turnstone_storage::{Database, Read, Transaction, Value, params, row};

use crate::players::Player;

const PAIR: &str = "owner_id = $1 AND other_id = $2";

row! {
    pub struct NewMessage from "player_messages" {
        pub owner_id: PlayerId,
        pub other_id: PlayerId,
        pub number: i32,
        pub sender_id: PlayerId,
        pub text: String,
        pub created_at: Timestamp,
        pub is_unread: bool,
        pub request_id: Option<RequestId>,
    }
}

row! {
    pub struct Message {
        pub other_id: PlayerId = "message.other_id",
        number: i32,
        sender_id: String,
        pub text: String,
        created_at: Timestamp = "message.created_at",
        is_unread: bool,
    }
}

impl From<Message> for v1::Message {
    fn from(message: Message) -> Self {
        Self {
            number: message.number,
            sender_id: message.sender_id,
            text: message.text,
            create_time: Some(message.created_at.into()),
            unread: message.is_unread,
        }
    }
}

/// The owner's copy of it.
#[derive(Clone, Copy)]
pub struct Conversation {
    pub owner: PlayerId,
    pub other: PlayerId,
}

impl Conversation {
    pub fn new(owner: PlayerId, other: PlayerId) -> Self {
        Self { owner, other }
    }

    pub fn reversed(self) -> Self {
        Self::new(self.other, self.owner)
    }

    pub async fn next_number(self, tx: &Transaction) -> Result<i32> {
        let sql = "INSERT INTO player_conversations AS old (owner_id, other_id, last_number, unread) VALUES ($1, $2, 1, 0)
                   ON CONFLICT (owner_id, other_id) DO UPDATE SET last_number = old.last_number + 1 RETURNING last_number";
        tx.value(sql, params![self.owner, self.other]).await
    }

    /// Brings its row and its owner's inbox in line with its messages.
    pub async fn refresh(self, tx: &Transaction, unread_change: i64) -> Result<()> {
        let latest = format!("FROM player_messages WHERE {PAIR} ORDER BY number DESC LIMIT 1");
        let sql = format!(
            "UPDATE player_conversations SET unread = unread + $3, latest_number = (SELECT number {latest}),
                 latest_at = (SELECT created_at {latest}) WHERE {PAIR}"
        );
        let values = params![self.owner, self.other, unread_change];
        tx.execute(&sql, values).await?;
        let sql = "INSERT INTO player_inboxes AS old (player_id, unread, version) VALUES ($1, $2, 1)
                   ON CONFLICT (player_id) DO UPDATE SET unread = old.unread + $2, version = old.version + 1";
        tx.run(sql, params![self.owner, unread_change]).await
    }

    /// Returns how many were unread.
    pub async fn mark_read(self, tx: &Transaction, up_to: i32) -> Result<i64> {
        let sql = format!(
            "UPDATE player_messages SET is_unread = 0 WHERE {PAIR} AND number <= $3 AND is_unread = 1"
        );
        let values = params![self.owner, self.other, up_to];
        Ok(tx.execute(&sql, values).await?.cast_signed())
    }

    /// Returns how many of them were unread, or `None` if there was none to delete.
    pub async fn delete_messages(
        self,
        tx: &Transaction,
        numbers: RangeInclusive<i32>,
    ) -> Result<Option<i64>> {
        let sql = format!(
            "DELETE FROM player_messages WHERE {PAIR} AND number BETWEEN $3 AND $4 RETURNING is_unread"
        );
        let values = params![self.owner, self.other, *numbers.start(), *numbers.end()];
        let deleted: Vec<i64> = tx.all(&sql, values).await?;
        Ok((!deleted.is_empty()).then(|| deleted.iter().sum()))
    }

    pub async fn delete(self, database: &Database) -> Result<()> {
        let sql = format!("DELETE FROM player_conversations WHERE {PAIR}");
        database.run(&sql, params![self.owner, self.other]).await
    }

    pub async fn list(self, database: &Database, page: PageRequest) -> Result<Page<v1::Message>> {
        let sql = format!(
            "SELECT {} FROM player_messages AS message WHERE {PAIR} AND number < $3 ORDER BY number DESC LIMIT $4",
            Message::COLUMNS
        );
        let values = params![self.owner, self.other, page.before_key(), page.limit()];
        let found = database.all::<Message>(&sql, values).await?;
        let page = page.finish(found, |last| Cursor::new(0, last.number.into(), self.other));
        Ok(page.map(Into::into))
    }
}

pub async fn requested(
    tx: &Transaction,
    sender: PlayerId,
    request_id: Option<RequestId>,
) -> Result<Option<Message>> {
    let sql = format!(
        "SELECT {} FROM player_messages AS message WHERE owner_id = $1 AND request_id = $2",
        Message::COLUMNS
    );
    tx.first(&sql, params![sender, request_id]).await
}

pub async fn any_conversation(source: &impl Read, owner: PlayerId) -> Result<Option<Conversation>> {
    let sql = "SELECT other_id FROM player_conversations WHERE owner_id = $1 LIMIT 1";
    let other = source.all(sql, params![owner]).await?.pop();
    Ok(other.map(|other| Conversation { owner, other }))
}

pub async fn conversations(
    database: &Database,
    owner: PlayerId,
    page: PageRequest,
) -> Result<Page<v1::Conversation>> {
    let sql = format!(
        "SELECT latest_at, unread, {}, {} FROM player_conversations AS own
         JOIN players ON players.id = own.other_id
         JOIN player_messages AS message ON (message.owner_id, message.other_id, number) = ($1, own.other_id, latest_number)
         WHERE own.owner_id = $1 AND (latest_at, own.other_id) < ($2, $3) ORDER BY latest_at DESC, own.other_id DESC LIMIT $4",
        Player::COLUMNS,
        Message::COLUMNS
    );
    let place = |((latest_at, unread_count), (other, latest)): (_, (Player, Message))| {
        let place = Cursor::new(0, latest_at, latest.other_id);
        let conversation = v1::Conversation {
            other: Some(other.into()),
            latest: Some(latest.into()),
            unread_count,
        };
        (place, conversation)
    };
    let before: PlayerId = page.before_id();
    let values = params![owner, page.before_key(), before, page.limit()];
    let rows = database.all(&sql, values).await?;
    Ok(page.finish_placed(rows.into_iter().map(place).collect()))
}

pub async fn inbox(source: &impl Read, player: PlayerId) -> Result<v1::Inbox> {
    let sql = "SELECT unread, notices_sent - notices_read, version FROM player_inboxes WHERE player_id = $1";
    let found = source.first(sql, params![player]).await?;
    let ((unread_count, unread_notice_count), version) = found.unwrap_or_default();
    Ok(v1::Inbox {
        unread_notice_count,
        unread_count,
        version,
    })
}

pub async fn versions(database: Database, players: Vec<PlayerId>) -> Result<Vec<(PlayerId, i64)>> {
    let sql = "SELECT player_id, version FROM player_inboxes WHERE player_id = ANY($1)";
    database.all(sql, params![Value::list(players)]).await
}

pub fn tables() -> Vec<Table> {
    let export = Part::new("message", "player_messages WHERE owner_id = $1")
        .by_text("other_id")
        .by_number("number")
        .columns("other_id AS player_id, number, sender_id, text")
        .times("created_at AS create_time")
        .flags("is_unread AS unread");
    let derived = || Export::Omitted("only counts of the messages, which are exported");
    let erased = || OnClosing::Custom("Messages::erase");
    let kept = OnClosing::Kept("only a version and counts");
    vec![
        Table::personal("player_messages", export, erased()),
        Table::personal("player_conversations", derived(), erased()),
        Table::personal("player_inboxes", derived(), kept),
    ]
}
