//! Copies the chat or the messages that a report is about, so that an admin reads those and no others.

use turnstone_api::v1::{self, ErrorReason};
use turnstone_domain::{GameId, PlayerId, Result};
use turnstone_peers::Names;
use turnstone_rpc::{Caller, Mesh};
use turnstone_storage::Database;

use crate::messages;

const MOST_LINES_OF_CHAT: usize = 100;
const MOST_MESSAGES: i32 = 50;

pub struct Quoting {
    pub database: Database,
    pub mesh: Mesh,
}

fn quote(
    sender_id: &str,
    text: String,
    create_time: Option<prost_types::Timestamp>,
) -> v1::QuotedMessage {
    let sender = PlayerId::parse(sender_id).map(|id| Names::default().player(id));
    v1::QuotedMessage {
        sender,
        text,
        create_time,
    }
}

impl Quoting {
    /// Empty unless `author` played the game, and `subject` wrote in it.
    pub async fn chat(
        &self,
        author: Caller,
        subject: PlayerId,
        game: GameId,
    ) -> Result<Vec<v1::QuotedMessage>> {
        let mut request = v1::ListChatMessagesRequest {
            game_id: game.to_string(),
            page_size: 200,
            ..Default::default()
        };
        let mut lines = Vec::new();
        loop {
            let page = match self.mesh.call_as(Some(author), None, request.clone()).await {
                Err(error)
                    if matches!(
                        error.reason(),
                        ErrorReason::NotYourGame | ErrorReason::GameNotFound
                    ) =>
                {
                    break;
                }
                page => page?,
            };
            lines.extend(page.messages.into_iter().map(|line| {
                quote(
                    &line.sender.unwrap_or_default().id,
                    line.text,
                    line.create_time,
                )
            }));
            request.page_token = page.next_page_token;
            if request.page_token.is_empty() {
                break;
            }
        }
        lines.drain(..lines.len().saturating_sub(MOST_LINES_OF_CHAT));
        if !lines
            .iter()
            .flat_map(|line| &line.sender)
            .any(|sender| sender.id == subject.to_string())
        {
            lines.clear();
        }
        Ok(lines)
    }

    /// From both copies of the conversation, so that neither player can delete their part of it.
    pub async fn messages(
        &self,
        author: PlayerId,
        subject: PlayerId,
    ) -> Result<Vec<v1::QuotedMessage>> {
        let mut latest = messages::latest(&self.database, author, subject, MOST_MESSAGES).await?;
        latest.extend(messages::latest(&self.database, subject, author, MOST_MESSAGES).await?);
        latest.sort_by_key(|message| std::cmp::Reverse(message.number));
        latest.dedup_by_key(|message| message.number);
        latest.truncate(MOST_MESSAGES as usize);
        Ok(latest
            .into_iter()
            .rev()
            .map(|message| quote(&message.sender_id, message.text, message.create_time))
            .collect())
    }
}
