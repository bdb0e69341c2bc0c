use tonic::{Request, Response};
use turnstone_api::v1::{self, message_service_server::MessageService};
use turnstone_domain::{Error, PlayerId, RequestId, text};
use turnstone_rpc::{Caller, PageRequest, Reply, ResponseStream, with_heartbeats};

use super::{Conversation, Messages, store};

#[tonic::async_trait]
impl MessageService for Messages {
    async fn send_message(
        &self,
        request: Request<v1::SendMessageRequest>,
    ) -> Reply<v1::SendMessageResponse> {
        let me = Caller::of(&request)?.player;
        let fields = request.get_ref();
        let text = text::paragraphs("A message", &fields.text, 1..=4000)?;
        let own = Conversation::new(me, PlayerId::from_request(&fields.player_id)?);
        let request_id = RequestId::from_request(&fields.request_id)?;
        let message = Some(self.send(own, text, request_id).await?);
        Ok(Response::new(v1::SendMessageResponse { message }))
    }

    async fn list_conversations(
        &self,
        request: Request<v1::ListConversationsRequest>,
    ) -> Reply<v1::ListConversationsResponse> {
        let me = Caller::of(&request)?.player;
        let fields = request.get_ref();
        let list = format!("conversations {me}");
        let page = PageRequest::new(fields.page_size, &fields.page_token, list)?;
        let page = store::conversations(&self.database, me, page).await?;
        Ok(Response::new(v1::ListConversationsResponse {
            conversations: page.items,
            next_page_token: page.next_page_token,
        }))
    }

    async fn list_messages(
        &self,
        request: Request<v1::ListMessagesRequest>,
    ) -> Reply<v1::ListMessagesResponse> {
        let me = Caller::of(&request)?.player;
        let fields = request.get_ref();
        let own = Conversation::new(me, PlayerId::from_request(&fields.player_id)?);
        let list = format!("messages {me} {}", own.other);
        let page = PageRequest::new(fields.page_size, &fields.page_token, list)?;
        let page = own.list(&self.database, page).await?;
        Ok(Response::new(v1::ListMessagesResponse {
            messages: page.items,
            next_page_token: page.next_page_token,
        }))
    }

    async fn mark_read(
        &self,
        request: Request<v1::MarkReadRequest>,
    ) -> Reply<v1::MarkReadResponse> {
        let me = Caller::of(&request)?.player;
        let fields = request.get_ref();
        let up_to = match fields.up_to_number {
            0 => i32::MAX,
            number => number,
        };
        let own = Conversation::new(me, PlayerId::from_request(&fields.player_id)?);
        let inbox = Some(self.mark_read(own, up_to).await?);
        Ok(Response::new(v1::MarkReadResponse { inbox }))
    }

    async fn delete_messages(
        &self,
        request: Request<v1::DeleteMessagesRequest>,
    ) -> Reply<v1::DeleteMessagesResponse> {
        let me = Caller::of(&request)?.player;
        let fields = request.get_ref();
        if fields.up_to_number < fields.from_number.max(1) {
            let sentence = "up_to_number must be the number of the last message to delete.";
            return Err(Error::invalid_field(sentence).into());
        }
        let own = Conversation::new(me, PlayerId::from_request(&fields.player_id)?);
        let numbers = fields.from_number..=fields.up_to_number;
        let inbox = Some(self.delete(own, numbers).await?);
        Ok(Response::new(v1::DeleteMessagesResponse { inbox }))
    }

    async fn get_inbox(
        &self,
        request: Request<v1::GetInboxRequest>,
    ) -> Reply<v1::GetInboxResponse> {
        let me = Caller::of(&request)?.player;
        let inbox = Some(store::inbox(&self.database, me).await?);
        Ok(Response::new(v1::GetInboxResponse { inbox }))
    }

    type WatchInboxStream = ResponseStream<v1::WatchInboxResponse>;

    async fn watch_inbox(
        &self,
        request: Request<v1::WatchInboxRequest>,
    ) -> Reply<Self::WatchInboxStream> {
        let events = self.clone().inbox_events(Caller::of(&request)?.player);
        let heartbeat = v1::watch_inbox_response::Event::Heartbeat(v1::Heartbeat {});
        let respond = |event| v1::WatchInboxResponse { event: Some(event) };
        Ok(Response::new(with_heartbeats(events, heartbeat, respond)))
    }
}
