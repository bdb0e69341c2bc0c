use turnstone_api::v1;
use turnstone_domain::{Error, PlayerId, RequestId, text};
use turnstone_rpc::{PageRequest, services::message_service::*, with_heartbeats};

use super::{Conversation, Messages, store};

fn or_all(up_to_number: i32) -> i32 {
    match up_to_number {
        0 => i32::MAX,
        number => number,
    }
}

impl MessageService for Messages {
    async fn send_message(&self, request: SendMessage) -> Reply<SendMessage> {
        let me = request.player()?;
        let text = text::paragraphs("A message", &request.text, 1..=4000)?;
        let own = Conversation::new(me, PlayerId::from_request(&request.player_id)?);
        let request_id = RequestId::from_request(&request.request_id)?;
        let message = Some(self.send(own, text, request_id).await?);
        Ok(v1::SendMessageResponse { message })
    }

    async fn list_conversations(&self, request: ListConversations) -> Reply<ListConversations> {
        let me = request.player()?;
        let list = format!("conversations {me}");
        let page = PageRequest::new(request.page_size, &request.page_token, list)?;
        Ok(store::conversations(&self.database, me, page).await?.into())
    }

    async fn list_messages(&self, request: ListMessages) -> Reply<ListMessages> {
        let me = request.player()?;
        let own = Conversation::new(me, PlayerId::from_request(&request.player_id)?);
        let list = format!("messages {me} {}", own.other);
        let page = PageRequest::new(request.page_size, &request.page_token, list)?;
        Ok(own.list(&self.database, page).await?.into())
    }

    async fn mark_read(&self, request: MarkRead) -> Reply<MarkRead> {
        let me = request.player()?;
        let up_to = or_all(request.up_to_number);
        let own = Conversation::new(me, PlayerId::from_request(&request.player_id)?);
        let inbox = Some(self.mark_read(own, up_to).await?);
        Ok(v1::MarkReadResponse { inbox })
    }

    async fn delete_messages(&self, request: DeleteMessages) -> Reply<DeleteMessages> {
        let me = request.player()?;
        if request.up_to_number < request.from_number.max(1) {
            let sentence = "up_to_number must be the number of the last message to delete.";
            return Err(Error::invalid_field(sentence));
        }
        let own = Conversation::new(me, PlayerId::from_request(&request.player_id)?);
        let numbers = request.from_number..=request.up_to_number;
        let inbox = Some(self.delete(own, numbers).await?);
        Ok(v1::DeleteMessagesResponse { inbox })
    }

    async fn list_notices(&self, request: ListNotices) -> Reply<ListNotices> {
        let me = request.player()?;
        let page = PageRequest::new(
            request.page_size,
            &request.page_token,
            format!("notices {me}"),
        )?;
        Ok(self.notices.list(me, page).await?.into())
    }

    async fn mark_notices_read(&self, request: MarkNoticesRead) -> Reply<MarkNoticesRead> {
        let me = request.player()?;
        self.notices
            .mark_read(me, or_all(request.up_to_number))
            .await?;
        let inbox = Some(store::inbox(&self.database, me).await?);
        Ok(v1::MarkNoticesReadResponse { inbox })
    }

    async fn get_inbox(&self, request: GetInbox) -> Reply<GetInbox> {
        let me = request.player()?;
        let inbox = Some(store::inbox(&self.database, me).await?);
        Ok(v1::GetInboxResponse { inbox })
    }

    async fn watch_inbox(&self, request: WatchInbox) -> Reply<WatchInbox> {
        let events = self.clone().inbox_events(request.player()?);

        Ok(with_heartbeats(events))
    }
}
