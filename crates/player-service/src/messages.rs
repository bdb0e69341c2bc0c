//! Private messages. Each player has their own copy of a conversation, which changes under their lock.

mod grpc;
mod store;

use std::{ops::RangeInclusive, sync::Arc, time::Duration};

use futures_util::Stream;
use turnstone_api::v1::{self, watch_inbox_response::Event};
use turnstone_background::Hub;
use turnstone_domain::{Clock, Error, PlayerId, RequestId, Result, id_kind};
use turnstone_storage::{Database, Lockable, Transaction};

use crate::quota::{DAY, Quota};
use crate::{notices::Notices, players::Sanction, relations};
use store::{Conversation, NewMessage};
pub use store::{tables, versions};

const QUOTAS: [Quota; 2] = [
    Quota::new(20, "messages a minute", Duration::from_mins(1)),
    Quota::new(500, "messages a day", DAY),
];

#[derive(Clone)]
pub struct Messages {
    pub database: Database,
    pub clock: Clock,
    pub inboxes: Arc<Hub<id_kind::Player, ()>>,
    pub notices: Notices,
}

/// From the owner's copy of a conversation, newest first.
pub async fn latest(
    database: &Database,
    owner: PlayerId,
    other: PlayerId,
    count: i32,
) -> Result<Vec<v1::Message>> {
    let page = turnstone_rpc::PageRequest::new(count, "", "")?;
    Ok(Conversation::new(owner, other)
        .list(database, page)
        .await?
        .items)
}

impl Messages {
    async fn refresh(&self, tx: &Transaction, own: Conversation, unread_change: i64) -> Result<()> {
        own.refresh(tx, unread_change).await?;
        tx.after_commit(self.inboxes.announcement(own.owner, own.owner));
        Ok(())
    }

    async fn send(
        &self,
        own: Conversation,
        text: String,
        request_id: Option<RequestId>,
    ) -> Result<v1::Message> {
        let sender = own.owner;
        let recipient = own.other;
        if sender == recipient {
            return Err(Error::invalid_field("You cannot write to yourself."));
        }
        relations::require_reader(&self.database, recipient).await?;
        let this = self.clone();
        let now = self.clock.now();
        let locks = [sender.lock_key(), recipient.lock_key()];
        let send = move |tx| async move {
            if let Some(first) = store::requested(&tx, sender, request_id.clone()).await? {
                let is_same = first.text == text && first.other_id == recipient;
                return RequestId::repeat(first.into(), is_same);
            }
            Sanction::Mute.refuse(&tx, sender, now).await?;
            relations::check_contact(&tx, sender, recipient, now).await?;
            for quota in &QUOTAS {
                quota.spend(&tx, sender, now).await?;
            }
            let mut number = 0;
            for (copy, request_id) in [(own.reversed(), None), (own, request_id)] {
                number = copy.next_number(&tx).await?;
                let is_unread = copy.owner == recipient;
                let message = NewMessage {
                    owner_id: copy.owner,
                    other_id: copy.other,
                    number,
                    sender_id: sender,
                    text: text.clone(),
                    created_at: now,
                    is_unread,
                    request_id,
                };
                message.insert(&tx, "").await?;
                this.refresh(&tx, copy, is_unread.into()).await?;
            }
            Ok(v1::Message {
                number,
                sender_id: sender.to_string(),
                text,
                create_time: Some(now.into()),
                unread: false,
            })
        };
        self.database.transaction(&locks, send).await
    }

    async fn mark_read(&self, own: Conversation, up_to: i32) -> Result<v1::Inbox> {
        let this = self.clone();
        let locks = [own.owner.lock_key()];
        let mark = move |tx| async move {
            let marked = own.mark_read(&tx, up_to).await?;
            if marked > 0 {
                this.refresh(&tx, own, -marked).await?;
            }
            store::inbox(&tx, own.owner).await
        };
        self.database.transaction(&locks, mark).await
    }

    async fn delete(&self, own: Conversation, numbers: RangeInclusive<i32>) -> Result<v1::Inbox> {
        let this = self.clone();
        let locks = [own.owner.lock_key()];
        let delete = move |tx| async move {
            if let Some(unread) = own.delete_messages(&tx, numbers).await? {
                this.refresh(&tx, own, -unread).await?;
            }
            store::inbox(&tx, own.owner).await
        };
        self.database.transaction(&locks, delete).await
    }

    /// Deletes both copies of each of a closed account's conversations. It can be cut short and repeated.
    pub async fn erase(&self, player: PlayerId) -> Result<()> {
        while let Some(own) = store::any_conversation(&self.database, player).await? {
            for copy in [own.reversed(), own] {
                self.delete(copy, 0..=i32::MAX).await?;
                copy.delete(&self.database).await?;
            }
        }
        self.database.erase_deleted();
        Ok(())
    }

    fn inbox_events(self, player: PlayerId) -> impl Stream<Item = Result<Event>> {
        let mut subscription = self.inboxes.subscribe(player);
        async_stream::try_stream! {
            let mut sent = None;
            loop {
                let inbox = store::inbox(&self.database, player).await?;
                if sent.replace(inbox) != Some(inbox) {
                    yield Event::Inbox(inbox);
                }
                subscription.changes().await;
            }
        }
    }
}
