//! All that is sent to the admins: reports of players, the contact form, requests and testimonials.

mod store;

use std::net::IpAddr;

use turnstone_api::v1::{self, ReportKind, ReportStatus};
use turnstone_domain::{
    Actor, Clock, Error, PlayerId, ReportId, RequestId, Result, TokenHash, text,
};
use turnstone_peers::Directory;
use turnstone_rpc::{Cursor, Page, PageRequest};
use turnstone_storage::{Database, LockKey, Lockable};

use crate::audit;
use crate::players;
use crate::quota::{DAY, Quota};
use store::StoredReport;
pub use store::{close_membership_requests, requested_tier, tables};

const SENDING: Quota = Quota::new(10, "messages to the admins a day", DAY);

pub struct Report {
    pub kind: ReportKind,
    pub author: Option<PlayerId>,
    pub subject: Option<PlayerId>,
    pub detail: String,
    pub text: String,
}

impl Report {
    pub fn new(kind: ReportKind, author: Option<PlayerId>, text: &str) -> Result<Self> {
        let shortest = usize::from(kind != ReportKind::Membership);
        Ok(Self {
            kind,
            author,
            subject: None,
            detail: String::new(),
            text: text::paragraphs("The text", text, shortest..=4000)?,
        })
    }
}

#[derive(Clone)]
pub struct Reports {
    pub database: Database,
    pub clock: Clock,
    pub directory: Directory,
}

impl Reports {
    /// A visitor is counted by `address`, of which only a hash is kept, for a day.
    pub async fn file(
        &self,
        report: Report,
        address: Option<IpAddr>,
        request_id: &str,
    ) -> Result<()> {
        let author = report.author;
        let new = StoredReport {
            id: ReportId::generate(),
            kind: report.kind,
            status: ReportStatus::Open,
            author_id: author.map(|id| id.to_string()).unwrap_or_default(),
            request_id: RequestId::from_request(request_id)?,
            subject_id: report.subject,
            detail: report.detail,
            text: report.text,
            created_at: self.clock.now(),
        };
        let visitor = address.map(|address| TokenHash::of(address.to_string().as_bytes()).key());
        let lock = author.map_or_else(|| LockKey::new("reports", "visitors"), PlayerId::lock_key);
        let file = move |tx| async move {
            if let Some(author) = author {
                players::require_open(&tx, author).await?;
            }
            if let Some(first) = store::with_same_request(&tx, &new).await? {
                let is_same = (first.kind, first.subject_id, first.detail, first.text)
                    == (new.kind, new.subject_id, new.detail, new.text);
                return RequestId::repeat((), is_same);
            }
            if let Some(sender) = author.map(PlayerId::bits).or(visitor) {
                SENDING.spend(&tx, sender, new.created_at).await?;
            }
            new.insert(&tx, "").await?;
            Ok(())
        };
        self.database.transaction(&[lock], file).await
    }

    pub async fn list(&self, status: ReportStatus, page: PageRequest) -> Result<Page<v1::Report>> {
        let rows = store::list(&self.database, status, &page).await?;
        let players = |row: &StoredReport| [PlayerId::parse(&row.author_id), row.subject_id];
        let named: Vec<_> = rows.iter().flat_map(players).flatten().collect();
        let names = self.directory.names(named).await;
        let reports = rows.into_iter().map(|row| {
            let [author, subject] = players(&row).map(|player| Some(names.player(player?)));

            let report = v1::Report {
                id: row.id.to_string(),
                kind: row.kind.into(),
                status: status.into(),
                author,
                subject,
                detail: row.detail,
                text: row.text,
                create_time: Some(row.created_at.into()),
            };
            (Cursor::at_id(row.id), report)
        });
        Ok(page.finish_placed(reports.collect()))
    }

    pub async fn resolve(&self, actor: Actor, id: ReportId, status: ReportStatus) -> Result<()> {
        let now = self.clock.now();
        let resolve = move |tx| async move {
            let kind = store::set_status(&tx, id, status).await?;
            if status == ReportStatus::Unspecified
                || status == ReportStatus::Approved && kind != ReportKind::Testimonial
            {
                return Err(Error::invalid_field(
                    "The status must be REPORT_STATUS_OPEN or _CLOSED, or _APPROVED for a testimonial.",
                ));
            }
            let detail = status.as_str_name();
            audit::record(&tx, actor, "ResolveReport", id, detail, now).await
        };
        self.database.transaction(&[], resolve).await
    }
}
