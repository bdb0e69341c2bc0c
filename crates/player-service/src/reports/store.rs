use std::time::Duration;

use prost::Message;
use turnstone_api::v1::{ReportEvidence, ReportKind, ReportStatus};
use turnstone_domain::{Error, PlayerId, ReportId, RequestId, Result, Timestamp};
use turnstone_peers::{Export, OnClosing, Part, Table};
use turnstone_rpc::PageRequest;
use turnstone_storage::{Database, Read, Transaction, params, row};

const SELECT: &str = StoredReport::SELECT;
const EVIDENCE_KEPT_FOR: Duration = Duration::from_hours(180 * 24);
const FAIR_PLAY: &str =
    "FROM site_reports WHERE subject_id = $1 AND kind = 'REPORT_KIND_FAIR_PLAY'";
const OPEN_REQUESTS: &str =
    "author_id = $1 AND kind = 'REPORT_KIND_MEMBERSHIP' AND status || '' = 'REPORT_STATUS_OPEN'";

row! {
    pub struct StoredReport from "site_reports" {
        pub id: ReportId,
        pub kind: ReportKind,
        pub status: ReportStatus,
        /// Empty for a visitor.
        pub author_id: String,
        pub request_id: Option<RequestId>,
        pub subject_id: Option<PlayerId>,
        pub detail: String,
        pub text: String,
        pub created_at: Timestamp,
        pub answer: String,
    }
}

pub async fn with_same_request(
    tx: &Transaction,
    new: &StoredReport,
) -> Result<Option<StoredReport>> {
    let sql = format!("{SELECT} WHERE author_id = $1 AND request_id = $2");
    let values = params![&*new.author_id, new.request_id.clone()];
    tx.first(&sql, values).await
}

#[derive(Debug, Clone, Copy, Default)]
pub struct Filter {
    pub status: Option<ReportStatus>,
    pub subject: Option<PlayerId>,
    pub author: Option<PlayerId>,
}

/// Each with whether it has evidence. The filter holds a status or a player.
pub async fn list(
    database: &Database,
    filter: Filter,
    page: &PageRequest,
) -> Result<Vec<(StoredReport, bool)>> {
    // The `|| ''` keeps the planner on an author's short list.
    let (indexed, id) = match filter {
        Filter {
            subject: Some(_), ..
        } => ("subject_id = $4", "id"),
        Filter {
            author: Some(_), ..
        } => ("author_id = $5", "id || ''"),
        _ => ("status = $3", "id"),
    };
    let sql = format!(
        "SELECT {}, (SELECT COUNT(*) FROM site_report_evidence WHERE report_id = site_reports.id) FROM site_reports
         WHERE {indexed} AND status = COALESCE($3, status) AND (CAST($4 AS TEXT) IS NULL OR subject_id = $4)
         AND author_id = COALESCE($5, author_id) AND {id} < $1 ORDER BY {id} DESC LIMIT $2",
        StoredReport::COLUMNS
    );
    let before: ReportId = page.before_id();
    database
        .all(
            &sql,
            params![
                before,
                page.limit(),
                filter.status,
                filter.subject,
                filter.author
            ],
        )
        .await
}

pub async fn get(source: &impl Read, id: ReportId) -> Result<StoredReport> {
    source.one(&format!("{SELECT} WHERE id = $1"), id).await
}

pub async fn resolve(
    tx: &Transaction,
    id: ReportId,
    status: ReportStatus,
    answer: &str,
    now: Timestamp,
) -> Result<()> {
    let sql = "UPDATE site_reports SET status = $2, answer = $3, resolved_at = $4 WHERE id = $1";
    tx.run(
        sql,
        params![
            id,
            status,
            answer,
            (status != ReportStatus::Open).then_some(now)
        ],
    )
    .await
}

pub async fn set_text(tx: &Transaction, id: ReportId, text: String) -> Result<()> {
    tx.run(
        "UPDATE site_reports SET text = $2 WHERE id = $1",
        params![id, text],
    )
    .await
}

/// While there is one, the player is on no leaderboard.
pub async fn open_fair_play(source: &impl Read, player: PlayerId) -> Result<Option<ReportId>> {
    source
        .first(
            &format!("SELECT id {FAIR_PLAY} AND status || '' = 'REPORT_STATUS_OPEN' LIMIT 1"),
            params![player],
        )
        .await
}

/// When an admin last closed a report of fair play about the player.
pub async fn fair_play_judged_at(tx: &Transaction, player: PlayerId) -> Result<Timestamp> {
    tx.value(
        &format!("SELECT MAX(resolved_at) {FAIR_PLAY}"),
        params![player],
    )
    .await
}

pub async fn save_evidence(
    tx: &Transaction,
    id: ReportId,
    author: Option<PlayerId>,
    subject: PlayerId,
    evidence: &ReportEvidence,
    now: Timestamp,
) -> Result<()> {
    let sql = "INSERT INTO site_report_evidence (report_id, author_id, subject_id, evidence, created_at) VALUES ($1, $2, $3, $4, $5)
               ON CONFLICT (report_id) DO UPDATE SET evidence = $4, created_at = $5";
    tx.run(
        sql,
        params![id, author, subject, evidence.encode_to_vec(), now],
    )
    .await
}

/// Empty if there is none.
pub async fn evidence(database: &Database, id: ReportId) -> Result<ReportEvidence> {
    let sql = "SELECT evidence FROM site_reports LEFT JOIN site_report_evidence ON report_id = id WHERE id = $1";
    let bytes: Option<Vec<u8>> = database.one(sql, id).await?;
    ReportEvidence::decode(&*bytes.unwrap_or_default()).map_err(Error::fault)
}

pub async fn requested_tier(database: &Database, player: PlayerId) -> Result<String> {
    let sql = format!(
        "SELECT detail FROM site_reports WHERE {OPEN_REQUESTS} ORDER BY created_at DESC LIMIT 1"
    );
    database.value(&sql, params![player]).await
}

/// Tells whether there were any.
pub async fn close_membership_requests(
    tx: &Transaction,
    player: PlayerId,
    now: Timestamp,
) -> Result<bool> {
    let sql = format!(
        "UPDATE site_reports SET status = $2, answer = 'Granted.', resolved_at = $3 WHERE {OPEN_REQUESTS}"
    );
    Ok(tx
        .execute(&sql, params![player, ReportStatus::Closed, now])
        .await?
        > 0)
}

/// Others' reports about a player are theirs, and stay.
pub fn tables() -> Vec<Table> {
    let export = Part::new("report", "site_reports WHERE author_id = $1")
        .by_text("id")
        .columns("kind, status, subject_id, detail, text, answer")
        .times("created_at AS create_time");
    let on_closing = OnClosing::Run(&["DELETE FROM site_reports WHERE author_id = $1"]);
    let copies = Export::Omitted("only copies of chat, messages and results, for the admins");
    let erase_copies = OnClosing::Run(&[
        "DELETE FROM site_report_evidence WHERE author_id = $1",
        "DELETE FROM site_report_evidence WHERE subject_id = $1 AND author_id || '' <> ''",
    ]);
    let evidence = Table::personal("site_report_evidence", copies, erase_copies);
    vec![
        Table::personal("site_reports", export, on_closing),
        evidence.expiring("report_id", "created_at <= $1", EVIDENCE_KEPT_FOR),
    ]
}
