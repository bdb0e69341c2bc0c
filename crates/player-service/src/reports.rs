//! All that is sent to the admins: reports of players, the contact form, requests and testimonials.

use std::net::IpAddr;

use turnstone_api::v1::{self, ReportKind, ReportStatus};
use turnstone_domain::{Error, PlayerId, ReportId, RequestId, Result, Timestamp, TokenHash};
use turnstone_rpc::{Cursor, Page, PageRequest};
use turnstone_storage::{Database, LockKey, Lockable, Read, Row, Transaction, params};

use crate::{
    Players, audit,
    quota::{DAY, Quota},
    store,
};

const SENDING: Quota = Quota {
    most: 10,
    period: DAY,
    unit: "messages to the admins a day",
};
const OPEN_REQUESTS: &str =
    "author_id = $1 AND kind = 'REPORT_KIND_MEMBERSHIP' AND status || '' = 'REPORT_STATUS_OPEN'";

pub struct Report {
    pub kind: ReportKind,
    pub author: Option<PlayerId>,
    pub subject: Option<PlayerId>,
    pub detail: String,
    pub text: String,
}

pub async fn requested_tier(database: &Database, player: PlayerId) -> Result<String> {
    Ok(database.value(&format!("SELECT detail FROM site_reports WHERE {OPEN_REQUESTS} ORDER BY created_at DESC LIMIT 1"), params![player]).await?)
}

pub async fn close_membership_requests(tx: &Transaction, player: PlayerId) -> Result<()> {
    tx.execute(
        &format!("UPDATE site_reports SET status = $2 WHERE {OPEN_REQUESTS}"),
        params![player, ReportStatus::Closed.as_str_name()],
    )
    .await?;
    Ok(())
}

impl Players {
    /// A visitor is counted by `address`, of which only a hash is kept, for a day.
    pub async fn file_report(
        &self,
        report: Report,
        address: Option<IpAddr>,
        request_id: &str,
    ) -> Result<()> {
        let request_id = RequestId::from_request(request_id)?;
        let now = self.context.clock.now();
        let author = report
            .author
            .map(|author| author.to_string())
            .unwrap_or_default();
        let sender = report
            .author
            .map(PlayerId::bits)
            .or(address.map(|address| TokenHash::of(address.to_string().as_bytes()).key()));
        let locks = [report
            .author
            .map_or_else(|| LockKey::new("reports", "visitors"), PlayerId::lock_key)];
        let file = move |tx: Transaction| async move {
            if let Some(author) = report.author {
                store::require_open(&tx, author).await?;
            }
            let sql = "SELECT kind, subject_id, detail, text FROM site_reports WHERE author_id = $1 AND request_id = $2";
            let is_same = |row: &mut Row| -> Result<_> {
                let first: (String, _, String, String) =
                    (row.take()?, row.take()?, row.take()?, row.take()?);
                Ok((&*first.0, first.1, &first.2, &first.3)
                    == (
                        report.kind.as_str_name(),
                        report.subject,
                        &report.detail,
                        &report.text,
                    ))
            };
            if let Some(is_same) = tx
                .first(sql, params![&*author, request_id.clone()], is_same)
                .await?
            {
                return RequestId::repeat((), is_same);
            }
            if let Some(sender) = sender {
                SENDING.spend(&tx, sender, now).await?;
            }
            let sql = "INSERT INTO site_reports (id, kind, status, author_id, request_id, subject_id, detail, text, created_at)
                       VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9)";
            let kind = report.kind.as_str_name();
            let status = ReportStatus::Open.as_str_name();
            tx.execute(
                sql,
                params![
                    ReportId::generate(),
                    kind,
                    status,
                    author,
                    request_id,
                    report.subject,
                    report.detail,
                    report.text,
                    now
                ],
            )
            .await?;
            Ok(())
        };
        self.context.database.transaction(&locks, file).await
    }

    pub async fn reports(
        &self,
        status: ReportStatus,
        page: PageRequest,
    ) -> Result<Page<v1::Report>> {
        let sql =
            "SELECT id, author_id, subject_id, kind, detail, text, created_at FROM site_reports
                   WHERE status = $1 AND id < $2 ORDER BY id DESC LIMIT $3";
        let read = |row: &mut Row| -> Result<_> {
            let (id, author, subject): (ReportId, String, Option<PlayerId>) =
                (row.take()?, row.take()?, row.take()?);
            let report = v1::Report {
                id: id.to_string(),
                kind: ReportKind::from_str_name(&row.take::<String>()?)
                    .unwrap_or_default()
                    .into(),
                status: status.into(),
                detail: row.take()?,
                text: row.take()?,
                create_time: Some(row.take::<Timestamp>()?.into()),
                ..Default::default()
            };
            Ok((id, [PlayerId::parse(&author), subject], report))
        };
        let before: ReportId = page.before_id();
        let rows = self
            .context
            .database
            .all(
                sql,
                params![status.as_str_name(), before, page.limit()],
                read,
            )
            .await?;
        let names = self
            .context
            .directory
            .names(
                rows.iter()
                    .flat_map(|row| row.1)
                    .flatten()
                    .collect::<Vec<_>>(),
            )
            .await;
        let reports = rows.into_iter().map(|(id, players, report)| {
            let [author, subject] = players.map(|player| Some(names.player(player?)));
            (
                Cursor::at_id(id),
                v1::Report {
                    author,
                    subject,
                    ..report
                },
            )
        });
        Ok(page.finish_placed(reports.collect()))
    }

    pub async fn resolve_report(
        &self,
        admin: PlayerId,
        id: ReportId,
        status: ReportStatus,
    ) -> Result<()> {
        let now = self.context.clock.now();
        let resolve = move |tx: Transaction| async move {
            let sql = "UPDATE site_reports SET status = $2 WHERE id = $1 RETURNING kind";
            let kind: String = tx
                .column(sql, params![id, status.as_str_name()])
                .await?
                .pop()
                .ok_or_else(ReportId::not_found)?;
            if status == ReportStatus::Unspecified
                || status == ReportStatus::Approved && kind != ReportKind::Testimonial.as_str_name()
            {
                return Err(Error::invalid_field(
                    "The status must be REPORT_STATUS_OPEN or _CLOSED, or _APPROVED for a testimonial.",
                ));
            }
            audit::record(
                &tx,
                Some(admin),
                "ResolveReport",
                id,
                status.as_str_name(),
                now,
            )
            .await
        };
        self.context.database.transaction(&[], resolve).await
    }
}
