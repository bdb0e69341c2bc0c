use turnstone_api::v1;
use turnstone_domain::{GameId, RequestId, text};
use turnstone_peers::Names;
use turnstone_rpc::{Cursor, PageRequest, services::chat_service::*, with_heartbeats};

use super::{Chat, ChatMessage, store};
use crate::games::own_game;

fn message(stored: ChatMessage, names: &Names) -> v1::ChatMessage {
    v1::ChatMessage {
        number: stored.number,
        sender: Some(names.player(stored.sender_id)),
        text: stored.text,
        create_time: Some(stored.created_at.into()),
        ply: stored.ply,
    }
}

impl ChatService for Chat {
    async fn send_chat_message(&self, request: SendChatMessage) -> Reply<SendChatMessage> {
        let (game, color) = own_game(&self.database, &request, &request.game_id).await?;
        let text = text::paragraphs("A message", &request.text, 1..=1000)?;
        let sender = game.player(color);
        let request_id = RequestId::from_request(&request.request_id)?;
        let stored = self.send(&game, sender, text, request_id).await?;
        let names = self.directory.names(game.terms.players).await;
        Ok(v1::SendChatMessageResponse {
            message: Some(message(stored, &names)),
        })
    }

    async fn list_chat_messages(&self, request: ListChatMessages) -> Reply<ListChatMessages> {
        let (game, _) = own_game(&self.database, &request, &request.game_id).await?;
        let scope = format!("chat {}", game.id);
        let page = PageRequest::new(request.page_size, &request.page_token, scope)?;
        let cursor = page.after.as_ref();
        let after = cursor.map_or(request.after_number.into(), |cursor| cursor.key);
        let stored = store::messages(&self.database, game.id, after, page.limit()).await?;
        let page = page.finish(stored, |stored| {
            Cursor::new(0, stored.number.into(), game.id)
        });
        let names = self.directory.names(game.terms.players).await;
        Ok(page.map(|stored| message(stored, &names)).into())
    }

    async fn list_unread_chats(&self, request: ListUnreadChats) -> Reply<ListUnreadChats> {
        let unread = store::unread(&self.database, request.player()?).await?;
        let senders: Vec<_> = unread.iter().map(|chat| chat.sender_id).collect();
        let names = self.directory.names(senders).await;
        let chats = unread.iter().map(|chat| v1::UnreadChat {
            game_id: chat.game_id.to_string(),
            sender: Some(names.player(chat.sender_id)),
            number: chat.number,
        });
        Ok(v1::ListUnreadChatsResponse {
            chats: chats.collect(),
        })
    }

    async fn mark_chat_read(&self, request: MarkChatRead) -> Reply<MarkChatRead> {
        let game = GameId::from_request(&request.game_id)?;
        store::mark_read(&self.database, request.player()?, game, request.number).await
    }

    async fn watch_chat(&self, request: WatchChat) -> Reply<WatchChat> {
        let (game, _) = own_game(&self.database, &request, &request.game_id).await?;
        let events = self.events(game.id);
        Ok(with_heartbeats(events))
    }
}
