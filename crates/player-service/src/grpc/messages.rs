use tonic::{Request, Response};
use turnstone_api::v1::{self, message_service_server::MessageService};
use turnstone_domain::{Error, PlayerId, RequestId, text};
use turnstone_rpc::{Caller, PageRequest, Reply, ResponseStream, with_heartbeats};

use crate::{Players, messages};

#[tonic::async_trait]
impl MessageService for Players {
    async fn send_message(
        &self,
        request: Request<v1::SendMessageRequest>,
    ) -> Reply<v1::SendMessageResponse> {
        let me = Caller::of(&request)?.player;
        let fields = request.get_ref();
        let text = text::paragraphs("A message", &fields.text, 1..=4000)?;
        Ok(Response::new(v1::SendMessageResponse {
            message: Some(
                self.send_message(
                    me,
                    PlayerId::from_request(&fields.player_id)?,
                    text,
                    RequestId::from_request(&fields.request_id)?,
                )
                .await?,
            ),
        }))
    }

    async fn list_conversations(
        &self,
        request: Request<v1::ListConversationsRequest>,
    ) -> Reply<v1::ListConversationsResponse> {
        let me = Caller::of(&request)?.player;
        let fields = request.get_ref();
        let page = PageRequest::new(
            fields.page_size,
            &fields.page_token,
            format!("conversations {me}"),
        )?;
        let page = self.conversations(me, page).await?;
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
        let other = PlayerId::from_request(&fields.player_id)?;
        let page = PageRequest::new(
            fields.page_size,
            &fields.page_token,
            format!("messages {me} {other}"),
        )?;
        let page = self.messages(me, other, page).await?;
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
        let up_to = if fields.up_to_number == 0 {
            i32::MAX
        } else {
            fields.up_to_number
        };
        Ok(Response::new(v1::MarkReadResponse {
            inbox: Some(
                self.mark_read(me, PlayerId::from_request(&fields.player_id)?, up_to)
                    .await?,
            ),
        }))
    }

    async fn delete_messages(
        &self,
        request: Request<v1::DeleteMessagesRequest>,
    ) -> Reply<v1::DeleteMessagesResponse> {
        let me = Caller::of(&request)?.player;
        let fields = request.get_ref();
        if fields.up_to_number < fields.from_number.max(1) {
            return Err(Error::invalid_field(
                "up_to_number must be the number of the last message to delete.",
            )
            .into());
        }
        Ok(Response::new(v1::DeleteMessagesResponse {
            inbox: Some(
                self.delete_messages(
                    me,
                    PlayerId::from_request(&fields.player_id)?,
                    fields.from_number,
                    fields.up_to_number,
                )
                .await?,
            ),
        }))
    }

    async fn get_inbox(
        &self,
        request: Request<v1::GetInboxRequest>,
    ) -> Reply<v1::GetInboxResponse> {
        let me = Caller::of(&request)?.player;

        Ok(Response::new(v1::GetInboxResponse {
            inbox: Some(messages::inbox(&self.context.database, me).await?),
        }))
    }

    type WatchInboxStream = ResponseStream<v1::WatchInboxResponse>;

    async fn watch_inbox(
        &self,
        request: Request<v1::WatchInboxRequest>,
    ) -> Reply<Self::WatchInboxStream> {
        let events = self.clone().inbox_events(Caller::of(&request)?.player);
        let heartbeat = v1::watch_inbox_response::Event::Heartbeat(v1::Heartbeat {});
        Ok(Response::new(with_heartbeats(events, heartbeat, |e| {
            v1::WatchInboxResponse { event: Some(e) }
        })))
    }
}
