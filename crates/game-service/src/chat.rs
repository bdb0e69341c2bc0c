//! What the two players say to each other.

use std::time::Duration;

use futures_util::Stream;
use turnstone_api::v1::{ErrorReason, watch_chat_response::Event};
use turnstone_domain::{Error, GameId, PlayerId, RequestId, Result, Timestamp};
use turnstone_storage::{Database, Lockable, Read, Row, Transaction, Value, params};

use crate::{Games, game::Game};

const MOST_IN_A_GAME: i64 = 1000;
const MOST_IN_A_MINUTE: i64 = 20;
const MINUTE: Duration = Duration::from_mins(1);
const SELECT: &str = "SELECT number, sender_id, text, ply, created_at FROM chat_messages";

pub struct ChatMessage {
    pub number: i32,
    pub sender: PlayerId,
    pub text: String,
    pub ply: i32,
    pub created_at: Timestamp,
}

fn read(row: &mut Row) -> Result<ChatMessage> {
    Ok(ChatMessage {
        number: row.take()?,
        sender: row.take()?,
        text: row.take()?,
        ply: row.take()?,
        created_at: row.take()?,
    })
}

async fn latest_number(source: &impl Read, game: GameId) -> Result<i32> {
    Ok(source
        .value(
            "SELECT MAX(number) FROM chat_messages WHERE game_id = $1",
            params![game],
        )
        .await?)
}

pub async fn latest_numbers(database: Database, games: Vec<GameId>) -> Result<Vec<(GameId, i64)>> {
    let sql =
        "SELECT game_id, MAX(number) FROM chat_messages WHERE game_id = ANY($1) GROUP BY game_id";
    Ok(database.pairs(sql, params![Value::list(games)]).await?)
}

pub async fn messages(
    database: &Database,
    game: GameId,
    after: i64,
    limit: i64,
) -> Result<Vec<ChatMessage>> {
    let sql = format!("{SELECT} WHERE game_id = $1 AND number > $2 ORDER BY number LIMIT $3");
    database.all(&sql, params![game, after, limit], read).await
}

async fn refuse_flood(
    tx: &Transaction,
    game: GameId,
    sender: PlayerId,
    now: Timestamp,
) -> Result<()> {
    let sql = "SELECT created_at FROM chat_messages WHERE game_id = $1 AND sender_id = $2 ORDER BY number DESC";
    let sent: Vec<Timestamp> = tx.column(sql, params![game, sender]).await?;
    if sent.len() as i64 >= MOST_IN_A_GAME {
        return Err(Error::new(
            ErrorReason::TooManyChatMessages,
            format!("You have sent {MOST_IN_A_GAME} messages in this game, which is the most."),
        ));
    }
    match sent
        .get(MOST_IN_A_MINUTE as usize - 1)
        .map(|&time| (time + MINUTE).since(now))
    {
        Some(wait) if !wait.is_zero() => Err(Error::rate_limited(
            &format!("{MOST_IN_A_MINUTE} messages a minute in a game"),
            wait,
        )),
        _ => Ok(()),
    }
}

impl Games {
    pub async fn say(
        &self,
        game: &Game,
        sender: PlayerId,
        text: String,
        request_id: Option<RequestId>,
    ) -> Result<ChatMessage> {
        let id = game.id;
        let ply = game.play.moves().len() as i32;
        let now = self.context.clock.now();
        let announce = self.watchers.of_chat.announcement(id, id);
        let say = move |tx: Transaction| async move {
            let sql = format!("{SELECT} WHERE game_id = $1 AND sender_id = $2 AND request_id = $3");
            if let Some(first) = tx
                .first(&sql, params![id, sender, request_id.clone()], read)
                .await?
            {
                let is_same = first.text == text;
                return RequestId::repeat(first, is_same);
            }
            refuse_flood(&tx, id, sender, now).await?;
            let number = latest_number(&tx, id).await? + 1;
            let sql = "INSERT INTO chat_messages (game_id, number, sender_id, text, ply, created_at, request_id)
                       VALUES ($1, $2, $3, $4, $5, $6, $7)";
            tx.execute(
                sql,
                params![id, number, sender, &*text, ply, now, request_id],
            )
            .await?;
            tx.after_commit(announce);
            Ok(ChatMessage {
                number,
                sender,
                text,
                ply,
                created_at: now,
            })
        };
        // Under the lock, numbers commit in order, so a reader who follows them misses none.
        self.context
            .database
            .transaction(&[id.lock_key()], say)
            .await
    }

    pub fn chat_events(self, game: GameId) -> impl Stream<Item = Result<Event>> {
        let mut subscription = self.watchers.of_chat.subscribe(game);
        async_stream::try_stream! {
            let mut sent = None;
            loop {
                let latest = latest_number(&self.context.database, game).await?;
                if sent.replace(latest) != Some(latest) {
                    yield Event::LatestNumber(latest);
                }
                subscription.changes().await;
            }
        }
    }
}
