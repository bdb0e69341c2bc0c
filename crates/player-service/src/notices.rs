//! What the site tells a player of an admin's or an organiser's deed.

mod store;
mod wording;

use std::sync::Arc;

use turnstone_api::{
    internal::v1::NotifyRequest,
    v1::{self, NoticeKind},
};
use turnstone_background::Hub;
use turnstone_domain::{Clock, PlayerId, Result, Timestamp, id_kind};
use turnstone_rpc::{Cursor, Page, PageRequest};
use turnstone_storage::{Database, Lockable, Transaction};

use crate::sentences::Sentences;

pub use store::tables;

const TOLD_AT_ONCE: usize = 50;
/// Each may need a name from another service.
const LARGEST_PAGE: usize = 50;

/// Which parts it has depends on its kind.
#[derive(Clone, Default)]
pub struct Notice {
    pub kind: NoticeKind,
    /// Set if it may come twice.
    pub cause: Option<String>,
    /// The id of a player, a game, a ladder or a tournament.
    pub subject: String,
    pub detail: String,
    /// In an admin's words.
    pub reason: String,
    pub ends_at: Option<Timestamp>,
}

impl Notice {
    pub fn new(kind: NoticeKind, reason: &str) -> Self {
        Self {
            kind,
            reason: reason.into(),
            ..Self::default()
        }
    }
}

#[derive(Clone)]
pub struct Notices {
    pub database: Database,
    pub clock: Clock,
    pub inboxes: Arc<Hub<id_kind::Player, ()>>,
    pub sentences: Sentences,
}

impl Notices {
    /// `tx` holds the player's lock. An account that nobody reads gets none.
    pub async fn give(&self, tx: &Transaction, player: PlayerId, notice: Notice) -> Result<()> {
        if store::is_wanted(tx, player, &notice).await? {
            store::insert(tx, player, notice, self.clock.now()).await?;
            tx.after_commit(self.inboxes.announcement(player, player));
        }
        Ok(())
    }

    /// For a deed in another service.
    pub async fn notify(&self, request: NotifyRequest) -> Result<()> {
        let players: Vec<_> = request
            .player_ids
            .iter()
            .filter_map(|id| PlayerId::parse(id))
            .collect();
        let notice = Notice {
            kind: request.kind(),
            cause: Some(request.cause),
            subject: request.subject,
            detail: request.detail,
            reason: request.reason,
            ends_at: None,
        };
        for players in players.chunks(TOLD_AT_ONCE).map(Vec::from) {
            let locks: Vec<_> = players.iter().map(|player| player.lock_key()).collect();
            let this = self.clone();
            let notice = notice.clone();
            let give = move |tx| async move {
                for player in players {
                    this.give(&tx, player, notice.clone()).await?;
                }
                Ok::<_, turnstone_domain::Error>(())
            };
            self.database.transaction(&locks, give).await?;
        }
        Ok(())
    }

    pub async fn list(&self, player: PlayerId, page: PageRequest) -> Result<Page<v1::Notice>> {
        let page = page.at_most(LARGEST_PAGE);
        let (last_read, zone) = store::reader(&self.database, player).await?;
        let rows = store::list(&self.database, player, &page).await?;
        let page = page.finish(rows, |last| Cursor::new(0, last.number.into(), player));
        let sentences = page.items.iter().map(wording::describe).collect();
        let mut sentences = self.sentences.write(sentences, &zone).await.into_iter();
        Ok(page.map(|row| v1::Notice {
            number: row.number,
            kind: row.kind.into(),
            sentence: sentences.next().unwrap_or_default(),
            create_time: Some(row.created_at.into()),
            unread: row.number > last_read,
        }))
    }

    pub async fn mark_read(&self, player: PlayerId, up_to: i32) -> Result<()> {
        let announce = self.inboxes.announcement(player, player);
        let mark = move |tx| async move {
            if store::mark_read(&tx, player, up_to).await? {
                tx.after_commit(announce);
            }
            Ok(())
        };
        self.database.transaction(&[player.lock_key()], mark).await
    }
}
