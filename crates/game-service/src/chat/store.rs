use std::time::Duration;

use turnstone_domain::{GameId, PlayerId, RequestId, Result, Timestamp};
use turnstone_peers::{Export, OnClosing, Part, Table};
use turnstone_storage::{Database, Read, Transaction, Value, params, row};

const UNREAD_FOR: Duration = Duration::from_hours(30 * 24);
const MARK_READ: &str =
    "DELETE FROM unread_chats WHERE player_id = $1 AND game_id = $2 AND number <= $3";

row! {
    pub struct Unread from "unread_chats" {
        pub game_id: GameId,
        pub sender_id: PlayerId,
        pub number: i32,
    }
}

row! {
    #[derive(Clone)]
    pub struct ChatMessage from "chat_messages" {
        pub game_id: GameId,
        pub number: i32,
        pub sender_id: PlayerId,
        pub text: String,
        pub ply: i32,
        pub created_at: Timestamp,
        pub request_id: Option<RequestId>,
    }
}

pub async fn latest_number(source: &impl Read, game: GameId) -> Result<i32> {
    let sql = "SELECT MAX(number) FROM chat_messages WHERE game_id = $1";
    source.value(sql, params![game]).await
}

pub async fn latest_numbers(database: Database, games: Vec<GameId>) -> Result<Vec<(GameId, i64)>> {
    let sql =
        "SELECT game_id, MAX(number) FROM chat_messages WHERE game_id = ANY($1) GROUP BY game_id";
    database.all(sql, params![Value::list(games)]).await
}

pub async fn messages(
    database: &Database,
    game: GameId,
    after: i64,
    limit: i64,
) -> Result<Vec<ChatMessage>> {
    let select = ChatMessage::SELECT;
    let sql = format!("{select} WHERE game_id = $1 AND number > $2 ORDER BY number LIMIT $3");
    database.all(&sql, params![game, after, limit]).await
}

/// The message that was stored for the same request.
pub async fn original(tx: &Transaction, new: &ChatMessage) -> Result<Option<ChatMessage>> {
    let select = ChatMessage::SELECT;
    let sql = format!("{select} WHERE game_id = $1 AND sender_id = $2 AND request_id = $3");
    let values = params![new.game_id, new.sender_id, new.request_id.clone()];
    tx.first(&sql, values).await
}

/// The latest first.
pub async fn times_sent(tx: &Transaction, id: GameId, sender: PlayerId) -> Result<Vec<Timestamp>> {
    let sql = "SELECT created_at FROM chat_messages WHERE game_id = $1 AND sender_id = $2 ORDER BY number DESC";
    tx.all(sql, params![id, sender]).await
}

/// For its sender, an answer counts as having read.
pub async fn note_unread(tx: &Transaction, reader: PlayerId, new: &ChatMessage) -> Result<()> {
    tx.run(MARK_READ, params![new.sender_id, new.game_id, new.number])
        .await?;
    let sql = "INSERT INTO unread_chats (player_id, game_id, sender_id, number, sent_at) VALUES ($1, $2, $3, $4, $5)
               ON CONFLICT (player_id, game_id) DO UPDATE SET number = $4, sent_at = $5";
    tx.run(
        sql,
        params![
            reader,
            new.game_id,
            new.sender_id,
            new.number,
            new.created_at
        ],
    )
    .await
}

pub async fn mark_read(
    database: &Database,
    reader: PlayerId,
    game: GameId,
    number: i32,
) -> Result<()> {
    database.run(MARK_READ, params![reader, game, number]).await
}

/// The latest first.
pub async fn unread(database: &Database, reader: PlayerId) -> Result<Vec<Unread>> {
    let sql = format!(
        "{} WHERE player_id = $1 ORDER BY sent_at + 0 DESC LIMIT 100",
        Unread::SELECT
    );
    database.all(&sql, params![reader]).await
}

pub fn tables() -> Vec<Table> {
    let parts = ["black_id", "white_id"].into_iter().flat_map(|side| {
        let rows = format!("games JOIN chat_messages AS chat ON game_id = id WHERE {side} = $1");
        Part::new("chat_message", rows)
            .by_text("id")
            .by_number("number")
            .columns("game_id, number, sender_id, text, ply")
            .times("chat.created_at AS create_time")
            .split_by_end("ended_at")
    });
    let export = Export::Parts(parts.collect());
    // The rows stay, since a chat's numbers have no gaps.
    let erase =
        OnClosing::Run(&["UPDATE chat_messages SET text = '' WHERE sender_id = $1 AND text <> ''"]);
    let forget = OnClosing::Run(&["DELETE FROM unread_chats WHERE player_id = $1"]);
    let unread = Table::personal(
        "unread_chats",
        Export::Omitted("only points into the chat"),
        forget,
    );
    vec![
        Table::personal("chat_messages", export, erase),
        unread.expiring("player_id, game_id", "sent_at <= $1", UNREAD_FOR),
    ]
}
