//! The log of what admins and service keys have done. An entry commits together with the deed.

mod store;
mod wording;

use turnstone_api::{internal::v1::RecordAuditRequest, v1};
use turnstone_domain::{Actor, Clock, EntryId, KeyId, PlayerId, Result, Timestamp};
use turnstone_peers::Directory;
use turnstone_rpc::{Cursor, Page, PageRequest};
use turnstone_storage::{Database, Transaction};

use crate::sentences::Sentences;
use store::Entry;
pub use store::tables;

pub async fn record(
    tx: &Transaction,
    actor: Actor,
    action: &str,
    subject: impl ToString,
    detail: &str,
    now: Timestamp,
) -> Result<()> {
    let (admin_id, key_id) = match actor {
        Actor::CommandLine => (None, None),
        Actor::Admin(admin) => (Some(admin), None),
        Actor::Key(key) => (None, Some(key)),
    };
    let entry = Entry {
        id: EntryId::generate(),
        admin_id,
        key_id,
        action: action.into(),
        subject: subject.to_string(),
        detail: detail.into(),
        created_at: now,
    };
    entry.insert(tx, store::ONCE).await?;
    Ok(())
}

#[derive(Clone)]
pub struct AuditLog {
    pub database: Database,
    pub clock: Clock,
    pub directory: Directory,
    pub sentences: Sentences,
}

impl AuditLog {
    /// For a deed in another service.
    pub async fn record(&self, request: RecordAuditRequest) -> Result<()> {
        let entry = Entry {
            id: EntryId::from_request(&request.entry_id)?,
            admin_id: PlayerId::from_optional(&request.admin_id)?,
            key_id: KeyId::from_optional(&request.key_id)?,
            action: request.action,
            subject: request.subject,
            detail: request.detail,
            created_at: self.clock.now(),
        };
        store::write(&self.database, entry).await
    }

    /// An empty `subject` is any.
    pub async fn list(&self, subject: &str, page: PageRequest) -> Result<Page<v1::AuditEntry>> {
        let rows = store::list(&self.database, subject, &page).await?;
        let sentences = rows
            .iter()
            .map(|(row, context)| wording::describe(row, context))
            .collect();
        let sentences = self.sentences.write(sentences, "").await;
        let admins: Vec<_> = rows.iter().filter_map(|(row, _)| row.admin_id).collect();
        let names = self.directory.names(admins).await;
        let entries = rows
            .into_iter()
            .zip(sentences)
            .map(|((row, context), sentence)| {
                let entry = v1::AuditEntry {
                    sentence,
                    admin: row.admin_id.map(|admin| names.player(admin)),
                    key_id: row.key_id.map(|key| key.to_string()).unwrap_or_default(),
                    key_name: context.key_name.unwrap_or_default(),
                    action: row.action,
                    subject: row.subject,
                    detail: row.detail,
                    create_time: Some(row.created_at.into()),
                };
                (Cursor::at_id(row.id), entry)
            });
        Ok(page.finish_placed(entries.collect()))
    }
}
