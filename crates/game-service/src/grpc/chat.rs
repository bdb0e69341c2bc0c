use tonic::{Request, Response};
use turnstone_api::v1::{self, chat_service_server::ChatService, watch_chat_response::Event};
use turnstone_domain::{RequestId, text};
use turnstone_peers::Names;
use turnstone_rpc::{Cursor, PageRequest, Reply, ResponseStream, with_heartbeats};

use crate::{
    Games,
    chat::{self, ChatMessage},
};

fn message(said: ChatMessage, names: &Names) -> v1::ChatMessage {
    v1::ChatMessage {
        number: said.number,
        sender: Some(names.player(said.sender)),
        text: said.text,
        create_time: Some(said.created_at.into()),
        ply: said.ply,
    }
}

#[tonic::async_trait]
impl ChatService for Games {
    async fn send_chat_message(
        &self,
        request: Request<v1::SendChatMessageRequest>,
    ) -> Reply<v1::SendChatMessageResponse> {
        let fields = request.get_ref();
        let (game, color) = self.own_game(&request, &fields.game_id).await?;
        let text = text::paragraphs("A message", &fields.text, 1..=1000)?;
        self.context
            .directory
            .check_contact(game.player(color), game.player(!color), true)
            .await?;
        let said = self
            .say(
                &game,
                game.player(color),
                text,
                RequestId::from_request(&fields.request_id)?,
            )
            .await?;
        let names = self.context.directory.names(game.terms.players).await;
        Ok(Response::new(v1::SendChatMessageResponse {
            message: Some(message(said, &names)),
        }))
    }

    async fn list_chat_messages(
        &self,
        request: Request<v1::ListChatMessagesRequest>,
    ) -> Reply<v1::ListChatMessagesResponse> {
        let fields = request.get_ref();
        let (game, _) = self.own_game(&request, &fields.game_id).await?;
        let page = PageRequest::new(
            fields.page_size,
            &fields.page_token,
            format!("chat {}", game.id),
        )?;
        let after = page
            .after
            .as_ref()
            .map_or(fields.after_number.into(), |cursor| cursor.key);
        let said = chat::messages(&self.context.database, game.id, after, page.limit()).await?;
        let page = page.finish(said, |said| Cursor::new(0, said.number.into(), game.id));
        let names = self.context.directory.names(game.terms.players).await;
        Ok(Response::new(v1::ListChatMessagesResponse {
            messages: page
                .items
                .into_iter()
                .map(|said| message(said, &names))
                .collect(),
            next_page_token: page.next_page_token,
        }))
    }

    type WatchChatStream = ResponseStream<v1::WatchChatResponse>;

    async fn watch_chat(
        &self,
        request: Request<v1::WatchChatRequest>,
    ) -> Reply<Self::WatchChatStream> {
        let (game, _) = self.own_game(&request, &request.get_ref().game_id).await?;
        let events = self.clone().chat_events(game.id);
        let heartbeat = Event::Heartbeat(v1::Heartbeat {});
        Ok(Response::new(with_heartbeats(events, heartbeat, |e| {
            v1::WatchChatResponse { event: Some(e) }
        })))
    }
}
