//! The log of what admins have done. An entry commits together with the deed.

use turnstone_api::{internal::v1::RecordAuditRequest, v1};
use turnstone_domain::{EntryId, PlayerId, Result, Timestamp};
use turnstone_rpc::{Cursor, Page, PageRequest};
use turnstone_storage::{Read, Row, Transaction, params};

use crate::Players;

const INSERT: &str =
    "INSERT INTO site_audit_log (id, admin_id, action, subject, detail, created_at)
                      VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT (id) DO NOTHING";

pub async fn record(
    tx: &Transaction,
    admin: Option<PlayerId>,
    action: &str,
    subject: impl ToString,
    detail: &str,
    now: Timestamp,
) -> Result<()> {
    tx.execute(
        INSERT,
        params![
            EntryId::generate(),
            admin,
            action,
            subject.to_string(),
            detail,
            now
        ],
    )
    .await?;
    Ok(())
}

impl Players {
    /// For a deed in another service.
    pub async fn record_audit(&self, entry: RecordAuditRequest) -> Result<()> {
        let values = params![
            entry.entry_id,
            entry.admin_id,
            entry.action,
            entry.subject,
            entry.detail,
            self.context.clock.now()
        ];
        self.context.database.write(INSERT, values).await?;
        Ok(())
    }

    pub async fn audit_log(&self, page: PageRequest) -> Result<Page<v1::AuditEntry>> {
        let sql = "SELECT id, admin_id, action, subject, detail, created_at FROM site_audit_log WHERE id < $1 ORDER BY id DESC LIMIT $2";
        let read = |row: &mut Row| -> Result<(EntryId, Option<PlayerId>, _)> {
            let id = row.take()?;
            let admin = row.take()?;
            Ok((
                id,
                admin,
                v1::AuditEntry {
                    admin: None,
                    action: row.take()?,
                    subject: row.take()?,
                    detail: row.take()?,
                    create_time: Some(row.take::<Timestamp>()?.into()),
                },
            ))
        };
        let before: EntryId = page.before_id();
        let rows = self
            .context
            .database
            .all(sql, params![before, page.limit()], read)
            .await?;
        let names = self
            .context
            .directory
            .names(rows.iter().filter_map(|row| row.1).collect::<Vec<_>>())
            .await;
        let entries = rows.into_iter().map(|(id, admin, entry)| {
            (
                Cursor::at_id(id),
                v1::AuditEntry {
                    admin: admin.map(|admin| names.player(admin)),
                    ..entry
                },
            )
        });
        Ok(page.finish_placed(entries.collect()))
    }
}
