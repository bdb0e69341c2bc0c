//! What the two players say to each other.

mod grpc;
pub mod store;

use std::time::Duration;

use futures_util::Stream;
use turnstone_api::v1::{ErrorReason, watch_chat_response::Event};
use turnstone_background::{Hub, Topic};
use turnstone_domain::{
    Clock, Error, GameId, PlayerId, Refuse, RequestId, Result, Timestamp, id_kind,
};
use turnstone_peers::{Context, Directory};
use turnstone_storage::{Database, Lockable, Transaction};

use crate::game::Game;
use store::ChatMessage;

const MOST_IN_A_GAME: i64 = 1000;
const MOST_IN_A_MINUTE: i64 = 20;
const MINUTE: Duration = Duration::from_mins(1);

pub struct Chat {
    database: Database,
    clock: Clock,
    directory: Directory,
    hub: Hub<id_kind::Game, ()>,
}

impl Chat {
    pub fn start(context: &Context) -> Self {
        Self {
            database: context.database.clone(),
            clock: context.clock.clone(),
            directory: context.directory.clone(),
            hub: context.start_hub(Topic::Chat, store::latest_numbers),
        }
    }

    async fn send(
        &self,
        game: &Game,
        sender: PlayerId,
        text: String,
        request_id: Option<RequestId>,
    ) -> Result<ChatMessage> {
        let id = game.id;
        let reader = game.player(!game.color_of(sender)?);
        // A refusal does not hold for a repeat, which gets its first result.
        let allowed = self.directory.check_contact(sender, reader, true).await;
        let mut message = ChatMessage {
            game_id: id,
            number: 0,
            sender_id: sender,
            text,
            ply: game.play.moves().len() as i32,
            created_at: self.clock.now(),
            request_id,
        };
        let announce = self.hub.announcement(id, id);
        let send = move |tx: Transaction| async move {
            if let Some(first) = store::original(&tx, &message).await? {
                let is_same = first.text == message.text;
                return RequestId::repeat(first, is_same);
            }
            allowed?;
            let sent = store::times_sent(&tx, id, sender).await?;
            refuse_flood(&sent, message.created_at)?;
            message.number = store::latest_number(&tx, id).await? + 1;
            message.clone().insert(&tx, "").await?;
            store::note_unread(&tx, reader, &message).await?;
            tx.after_commit(announce);
            Ok(message)
        };
        // Under the lock, numbers commit in order, so a reader who follows them misses none.
        self.database.transaction(&[id.lock_key()], send).await
    }

    fn events(&self, game: GameId) -> impl Stream<Item = Result<Event>> + use<> {
        let database = self.database.clone();
        let mut subscription = self.hub.subscribe(game);
        async_stream::try_stream! {
            let mut sent = None;
            loop {
                let latest = store::latest_number(&database, game).await?;
                if sent.replace(latest) != Some(latest) {
                    yield Event::LatestNumber(latest);
                }
                subscription.changes().await;
            }
        }
    }
}

fn refuse_flood(sent: &[Timestamp], now: Timestamp) -> Result<()> {
    if sent.len() as i64 >= MOST_IN_A_GAME {
        return ErrorReason::TooManyChatMessages.refuse(format!(
            "You have sent {MOST_IN_A_GAME} messages in this game, which is the most."
        ));
    }
    let oldest = sent.get(MOST_IN_A_MINUTE as usize - 1);
    match oldest.map(|&time| (time + MINUTE).since(now)) {
        Some(wait) if !wait.is_zero() => Err(Error::rate_limited(
            &format!("{MOST_IN_A_MINUTE} messages a minute in a game"),
            wait,
        )),
        _ => Ok(()),
    }
}
