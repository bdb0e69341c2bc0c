use tonic::{Request, Response};
use turnstone_api::v1::{self, chat_service_server::ChatService, watch_chat_response::Event};
use turnstone_domain::{RequestId, text};
use turnstone_peers::Names;
use turnstone_rpc::{Cursor, PageRequest, Reply, ResponseStream, with_heartbeats};

use super::{Chat, ChatMessage, store};
use crate::games::grpc::own_game;

fn message(stored: ChatMessage, names: &Names) -> v1::ChatMessage {
    v1::ChatMessage {
        number: stored.number,
        sender: Some(names.player(stored.sender_id)),
        text: stored.text,
        create_time: Some(stored.created_at.into()),
        ply: stored.ply,
    }
}

#[tonic::async_trait]
impl ChatService for Chat {
    async fn send_chat_message(
        &self,
        request: Request<v1::SendChatMessageRequest>,
    ) -> Reply<v1::SendChatMessageResponse> {
        let fields = request.get_ref();
        let (game, color) = own_game(&self.database, &request, &fields.game_id).await?;
        let text = text::paragraphs("A message", &fields.text, 1..=1000)?;
        let sender = game.player(color);
        let opponent = game.player(!color);
        self.directory.check_contact(sender, opponent, true).await?;
        let request_id = RequestId::from_request(&fields.request_id)?;
        let stored = self.send(&game, sender, text, request_id).await?;
        let names = self.directory.names(game.terms.players).await;
        Ok(Response::new(v1::SendChatMessageResponse {
            message: Some(message(stored, &names)),
        }))
    }

    async fn list_chat_messages(
        &self,
        request: Request<v1::ListChatMessagesRequest>,
    ) -> Reply<v1::ListChatMessagesResponse> {
        let fields = request.get_ref();
        let (game, _) = own_game(&self.database, &request, &fields.game_id).await?;
        let scope = format!("chat {}", game.id);
        let page = PageRequest::new(fields.page_size, &fields.page_token, scope)?;
        let cursor = page.after.as_ref();
        let after = cursor.map_or(fields.after_number.into(), |cursor| cursor.key);
        let stored = store::messages(&self.database, game.id, after, page.limit()).await?;
        let page = page.finish(stored, |stored| {
            Cursor::new(0, stored.number.into(), game.id)
        });
        let names = self.directory.names(game.terms.players).await;
        let messages = page.items.into_iter().map(|stored| message(stored, &names));
        Ok(Response::new(v1::ListChatMessagesResponse {
            messages: messages.collect(),
            next_page_token: page.next_page_token,
        }))
    }

    type WatchChatStream = ResponseStream<v1::WatchChatResponse>;

    async fn watch_chat(
        &self,
        request: Request<v1::WatchChatRequest>,
    ) -> Reply<Self::WatchChatStream> {
        let (game, _) = own_game(&self.database, &request, &request.get_ref().game_id).await?;
        let events = self.events(game.id);
        let heartbeat = Event::Heartbeat(v1::Heartbeat {});
        Ok(Response::new(with_heartbeats(events, heartbeat, |e| {
            v1::WatchChatResponse { event: Some(e) }
        })))
    }
}
