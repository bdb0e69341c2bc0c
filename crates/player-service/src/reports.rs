//! All that is sent to the admins: reports of players, the contact form, requests and testimonials.

mod quoting;
mod store;

use std::net::IpAddr;

use turnstone_api::v1::{self, NoticeKind, ReportKind, ReportStatus};
use turnstone_domain::{
    Actor, Clock, Error, PlayerId, ReportId, RequestId, Result, Timestamp, text,
};
use turnstone_peers::Directory;
use turnstone_rpc::{Cursor, Page, PageRequest};
use turnstone_storage::{Database, LockKey, Lockable, Transaction};

use crate::notices::{Notice, Notices};
use crate::players::{self, Players};
use crate::quota::{DAY, Quota};
use crate::{addresses::Addresses, audit};
pub use quoting::Quoting;
use store::StoredReport;
pub use store::{
    Filter, close_membership_requests, fair_play_judged_at, open_fair_play, requested_tier, tables,
};

const SENDING: Quota = Quota::new(10, "messages to the admins a day", DAY);

pub struct Report {
    pub kind: ReportKind,
    pub author: Option<PlayerId>,
    pub subject: Option<PlayerId>,
    pub detail: String,
    pub text: String,
    pub evidence: v1::ReportEvidence,
}

/// Opens the server's own report about a player, or brings the open one up to date. Tells whether it is new.
pub async fn report_fair_play(
    tx: &Transaction,
    player: PlayerId,
    text: String,
    evidence: v1::ReportEvidence,
    now: Timestamp,
) -> Result<bool> {
    let open = open_fair_play(tx, player).await?;
    let id = open.unwrap_or_else(ReportId::generate);
    store::save_evidence(tx, id, None, player, &evidence, now).await?;
    if open.is_some() {
        return store::set_text(tx, id, text).await.map(|()| false);
    }
    let report = StoredReport {
        id,
        kind: ReportKind::FairPlay,
        status: ReportStatus::Open,
        author_id: String::new(),
        request_id: None,
        subject_id: Some(player),
        detail: String::new(),
        text,
        created_at: now,
        answer: String::new(),
    };
    report.insert(tx, "").await
}

/// What the author of a report is told of a new status or a new answer.
fn outcome(report: &StoredReport, status: ReportStatus, answer: &str) -> Notice {
    match (report.kind, status) {
        _ if report.status == status => Notice::new(NoticeKind::ReportAnswered, answer),
        (ReportKind::Membership, _) => Notice::new(NoticeKind::MembershipRefused, answer),
        (_, ReportStatus::Approved) => Notice {
            detail: status.as_str_name().into(),
            ..Notice::new(NoticeKind::ReportAnswered, answer)
        },
        (kind, _) => Notice {
            subject: report
                .subject_id
                .map(|id| id.to_string())
                .unwrap_or_default(),
            detail: kind.as_str_name().into(),
            ..Notice::new(NoticeKind::ReportAnswered, answer)
        },
    }
}

impl Report {
    pub fn new(kind: ReportKind, author: Option<PlayerId>, text: &str) -> Result<Self> {
        let shortest = usize::from(kind != ReportKind::Membership);
        Ok(Self {
            kind,
            author,
            subject: None,
            detail: String::new(),
            evidence: v1::ReportEvidence::default(),
            text: text::paragraphs("The text", text, shortest..=4000)?,
        })
    }
}

#[derive(Clone)]
pub struct Reports {
    pub database: Database,
    pub clock: Clock,
    pub directory: Directory,
    pub addresses: Addresses,
    pub players: Players,
    pub notices: Notices,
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
            answer: String::new(),
        };
        let visitor = address.map(|address| self.addresses.hash(address));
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
            if let Some(sender) = author.map(|id| id.bits().to_string()).or(visitor) {
                SENDING.spend(&tx, sender, new.created_at).await?;
            }
            if let Some(subject) = report
                .subject
                .filter(|_| report.evidence != v1::ReportEvidence::default())
            {
                store::save_evidence(
                    &tx,
                    new.id,
                    author,
                    subject,
                    &report.evidence,
                    new.created_at,
                )
                .await?;
            }
            new.insert(&tx, "").await?;
            Ok(())
        };
        self.database.transaction(&[lock], file).await
    }

    pub async fn list(&self, filter: Filter, page: PageRequest) -> Result<Page<v1::Report>> {
        let rows = store::list(&self.database, filter, &page).await?;
        let players = |row: &StoredReport| [PlayerId::parse(&row.author_id), row.subject_id];
        let named: Vec<_> = rows
            .iter()
            .flat_map(|(row, _)| players(row))
            .flatten()
            .collect();
        let names = self.directory.names(named).await;
        let reports = rows.into_iter().map(|(row, has_evidence)| {
            let [author, subject] = players(&row).map(|player| Some(names.player(player?)));

            let report = v1::Report {
                id: row.id.to_string(),
                kind: row.kind.into(),
                status: row.status.into(),
                answer: row.answer,
                has_evidence,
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

    pub async fn evidence(&self, id: ReportId) -> Result<v1::ReportEvidence> {
        let mut evidence = store::evidence(&self.database, id).await?;
        let senders = evidence
            .chat
            .iter_mut()
            .chain(&mut evidence.messages)
            .map(|message| &mut message.sender);
        let players: Vec<_> = senders
            .chain(evidence.games.iter_mut().map(|game| &mut game.opponent))
            .flatten()
            .collect();
        let ids: Vec<_> = players
            .iter()
            .map(|player| PlayerId::from_request(&player.id))
            .collect::<Result<_>>()?;
        let names = self.directory.names(ids.clone()).await;
        for (player, id) in players.into_iter().zip(ids) {
            *player = names.player(id);
        }
        Ok(evidence)
    }

    pub async fn resolve(
        &self,
        actor: Actor,
        id: ReportId,
        status: ReportStatus,
        answer: &str,
    ) -> Result<()> {
        let answer = text::paragraphs("The answer", answer, 0..=2000)?;
        let StoredReport {
            kind,
            author_id,
            subject_id,
            ..
        } = store::get(&self.database, id).await?;
        if status == ReportStatus::Unspecified
            || status == ReportStatus::Approved && kind != ReportKind::Testimonial
        {
            return Err(Error::invalid_field(
                "The status must be REPORT_STATUS_OPEN or _CLOSED, or _APPROVED for a testimonial.",
            ));
        }
        let author = PlayerId::parse(&author_id);
        let suspect = subject_id.filter(|_| kind == ReportKind::FairPlay);
        let this = self.clone();
        let now = self.clock.now();
        let resolve = move |tx| async move {
            let report = store::get(&tx, id).await?;
            // A second admin's bare "close" must not wipe an answer, or turn a grant into a refusal.
            if report.status == status && (answer.is_empty() || answer == report.answer) {
                return Ok(());
            }
            let kept = if answer.is_empty() {
                &report.answer
            } else {
                &answer
            };
            store::resolve(&tx, id, status, kept, now).await?;
            if let Some(author) =
                author.filter(|_| status != ReportStatus::Open || !answer.is_empty())
            {
                let told = match status {
                    ReportStatus::Open => Notice::new(NoticeKind::ReportAnswered, &answer),
                    _ => outcome(&report, status, &answer),
                };
                this.notices.give(&tx, author, told).await?;
            }
            if let Some(suspect) = suspect {
                this.players.update_listing(&tx, suspect).await?;
            }
            let detail = if report.status == status {
                "answered"
            } else {
                status.as_str_name()
            };
            audit::record(&tx, actor, "ResolveReport", id, detail, now).await
        };
        let locks: Vec<_> = author
            .into_iter()
            .chain(suspect)
            .map(PlayerId::lock_key)
            .collect();
        self.database.transaction(&locks, resolve).await
    }
}
