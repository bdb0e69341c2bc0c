//! Private messages. Each player has their own copy of a conversation, which changes under their lock.

use std::time::Duration;

use futures_util::Stream;
use turnstone_api::v1::{self, watch_inbox_response::Event};
use turnstone_domain::{Error, PlayerId, RequestId, Result, Timestamp};
use turnstone_rpc::{Cursor, Page, PageRequest};
use turnstone_storage::{Database, Lockable, Read, Row, Transaction, Value, params};

use crate::{
    Players, facts, moderation,
    quota::{DAY, Quota},
    relations,
};

const QUOTAS: [Quota; 2] = [
    Quota {
        most: 20,
        period: Duration::from_mins(1),
        unit: "messages a minute",
    },
    Quota {
        most: 500,
        period: DAY,
        unit: "messages a day",
    },
];
const COLUMNS: &str = "number, sender_id, text, message.created_at, is_unread";
const PAIR: &str = "owner_id = $1 AND other_id = $2";

fn read(row: &mut Row) -> Result<v1::Message> {
    Ok(v1::Message {
        number: row.take()?,
        sender_id: row.take()?,
        text: row.take()?,
        create_time: Some(row.take::<Timestamp>()?.into()),
        unread: row.take()?,
    })
}

pub async fn inbox(source: &impl Read, player: PlayerId) -> Result<v1::Inbox> {
    let read = |row: &mut Row| {
        Ok::<_, Error>(v1::Inbox {
            unread_count: row.take()?,
            version: row.take()?,
        })
    };
    Ok(source
        .first(
            "SELECT unread, version FROM player_inboxes WHERE player_id = $1",
            params![player],
            read,
        )
        .await?
        .unwrap_or_default())
}

pub async fn versions(database: Database, players: Vec<PlayerId>) -> Result<Vec<(PlayerId, i64)>> {
    let sql = "SELECT player_id, version FROM player_inboxes WHERE player_id = ANY($1)";
    Ok(database.pairs(sql, params![Value::list(players)]).await?)
}

impl Players {
    /// Brings a conversation's row and its owner's inbox in line with its messages.
    async fn refresh(
        &self,
        tx: &Transaction,
        owner: PlayerId,
        other: PlayerId,
        unread_change: i64,
    ) -> Result<()> {
        let latest = |column| {
            format!(
                "(SELECT {column} FROM player_messages WHERE {PAIR} ORDER BY number DESC LIMIT 1)"
            )
        };
        let sql = format!(
            "UPDATE player_conversations SET unread = unread + $3, latest_number = {}, latest_at = {} WHERE {PAIR}",
            latest("number"),
            latest("created_at")
        );
        tx.execute(&sql, params![owner, other, unread_change])
            .await?;
        let sql = "INSERT INTO player_inboxes AS old (player_id, unread, version) VALUES ($1, $2, 1)
                   ON CONFLICT (player_id) DO UPDATE SET unread = old.unread + $2, version = old.version + 1";
        tx.execute(sql, params![owner, unread_change]).await?;
        tx.after_commit(self.inboxes.announcement(owner, owner));
        Ok(())
    }

    pub async fn send_message(
        &self,
        sender: PlayerId,
        recipient: PlayerId,
        text: String,
        request_id: Option<RequestId>,
    ) -> Result<v1::Message> {
        if sender == recipient {
            return Err(Error::invalid_field("You cannot write to yourself."));
        }
        relations::require_reader(&self.context.database, recipient).await?;
        let players = self.clone();
        let now = self.context.clock.now();
        let send = move |tx: Transaction| async move {
            let sql = format!(
                "SELECT {COLUMNS}, other_id FROM player_messages AS message WHERE owner_id = $1 AND request_id = $2"
            );
            if let Some(mut row) = tx
                .query(&sql, params![sender, request_id.clone()])
                .await?
                .pop()
            {
                let first = read(&mut row)?;
                let is_same = first.text == text && row.take::<PlayerId>()? == recipient;
                return RequestId::repeat(first, is_same);
            }
            moderation::refuse_muted(&tx, sender, now).await?;
            relations::check_contact(&tx, sender, recipient, now).await?;
            for quota in &QUOTAS {
                quota.spend(&tx, sender, now).await?;
            }
            let mut number = 0;
            for (owner, other, request_id) in
                [(recipient, sender, None), (sender, recipient, request_id)]
            {
                let sql = "INSERT INTO player_conversations AS old (owner_id, other_id, last_number, unread) VALUES ($1, $2, 1, 0)
                           ON CONFLICT (owner_id, other_id) DO UPDATE SET last_number = old.last_number + 1 RETURNING last_number";
                number = tx.value(sql, params![owner, other]).await?;
                let sql = "INSERT INTO player_messages (owner_id, other_id, number, sender_id, text, created_at, is_unread, request_id)
                           VALUES ($1, $2, $3, $4, $5, $6, $7, $8)";
                tx.execute(
                    sql,
                    params![
                        owner,
                        other,
                        number,
                        sender,
                        &*text,
                        now,
                        owner == recipient,
                        request_id
                    ],
                )
                .await?;
                players
                    .refresh(&tx, owner, other, (owner == recipient).into())
                    .await?;
            }
            Ok(v1::Message {
                number,
                sender_id: sender.to_string(),
                text,
                create_time: Some(now.into()),
                unread: false,
            })
        };
        self.context
            .database
            .transaction(&[sender.lock_key(), recipient.lock_key()], send)
            .await
    }

    pub async fn mark_read(
        &self,
        owner: PlayerId,
        other: PlayerId,
        up_to: i32,
    ) -> Result<v1::Inbox> {
        let players = self.clone();
        let mark = move |tx: Transaction| async move {
            let sql = format!(
                "UPDATE player_messages SET is_unread = 0 WHERE {PAIR} AND number <= $3 AND is_unread = 1"
            );
            let marked = tx.execute(&sql, params![owner, other, up_to]).await?;
            if marked > 0 {
                players
                    .refresh(&tx, owner, other, -marked.cast_signed())
                    .await?;
            }
            inbox(&tx, owner).await
        };
        self.context
            .database
            .transaction(&[owner.lock_key()], mark)
            .await
    }

    pub async fn delete_messages(
        &self,
        owner: PlayerId,
        other: PlayerId,
        from: i32,
        up_to: i32,
    ) -> Result<v1::Inbox> {
        let players = self.clone();
        let delete = move |tx: Transaction| async move {
            let sql = format!(
                "DELETE FROM player_messages WHERE {PAIR} AND number BETWEEN $3 AND $4 RETURNING is_unread"
            );
            let deleted: Vec<i64> = tx.column(&sql, params![owner, other, from, up_to]).await?;
            if !deleted.is_empty() {
                players
                    .refresh(&tx, owner, other, -deleted.iter().sum::<i64>())
                    .await?;
            }
            inbox(&tx, owner).await
        };
        self.context
            .database
            .transaction(&[owner.lock_key()], delete)
            .await
    }

    /// Deletes both copies of each of a closed account's conversations. It can be cut short and repeated.
    pub async fn erase_messages(&self, player: PlayerId) -> Result<()> {
        let database = &self.context.database;
        let sql = "SELECT other_id FROM player_conversations WHERE owner_id = $1 LIMIT 1";
        while let Some(other) = database.column(sql, params![player]).await?.pop() {
            for (owner, other) in [(other, player), (player, other)] {
                self.delete_messages(owner, other, 0, i32::MAX).await?;
                database
                    .write(
                        format!("DELETE FROM player_conversations WHERE {PAIR}"),
                        params![owner, other],
                    )
                    .await?;
            }
        }
        database.erase_deleted();
        Ok(())
    }

    pub async fn messages(
        &self,
        owner: PlayerId,
        other: PlayerId,
        page: PageRequest,
    ) -> Result<Page<v1::Message>> {
        let sql = format!(
            "SELECT {COLUMNS} FROM player_messages AS message WHERE {PAIR} AND number < $3 ORDER BY number DESC LIMIT $4"
        );
        let before = page.before_key();
        let found = self
            .context
            .database
            .all(&sql, params![owner, other, before, page.limit()], read)
            .await?;
        Ok(page.finish(found, |message| {
            Cursor::new(0, message.number.into(), other)
        }))
    }

    pub async fn conversations(
        &self,
        owner: PlayerId,
        page: PageRequest,
    ) -> Result<Page<v1::Conversation>> {
        let sql = format!(
            "SELECT latest_at, own.other_id, {}, {COLUMNS}, unread FROM player_conversations AS own
             JOIN players ON players.id = own.other_id
             JOIN player_messages AS message ON (message.owner_id, message.other_id, number) = ($1, own.other_id, latest_number)
             WHERE own.owner_id = $1 AND (latest_at, own.other_id) < ($2, $3) ORDER BY latest_at DESC, own.other_id DESC LIMIT $4",
            facts::PLAYER
        );
        let read = |row: &mut Row| -> Result<_> {
            let place = Cursor::new(0, row.take()?, row.take::<PlayerId>()?);
            Ok((
                place,
                v1::Conversation {
                    other: Some(facts::take_player(row)?),
                    latest: Some(read(row)?),
                    unread_count: row.take()?,
                },
            ))
        };
        let values = params![
            owner,
            page.before_key(),
            page.before_id::<turnstone_domain::id_kind::Player>(),
            page.limit()
        ];
        Ok(page.finish_placed(self.context.database.all(&sql, values, read).await?))
    }

    pub fn inbox_events(self, player: PlayerId) -> impl Stream<Item = Result<Event>> {
        let mut subscription = self.inboxes.subscribe(player);
        async_stream::try_stream! {
            let mut sent = None;
            loop {
                let inbox = inbox(&self.context.database, player).await?;
                if sent.replace(inbox) != Some(inbox) {
                    yield Event::Inbox(inbox);
                }
                subscription.changes().await;
            }
        }
    }
}
