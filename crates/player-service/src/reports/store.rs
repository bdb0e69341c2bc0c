use turnstone_api::v1::{ReportKind, ReportStatus};
use turnstone_domain::{PlayerId, ReportId, RequestId, Result, Timestamp};
use turnstone_peers::{OnClosing, Part, Table};
use turnstone_rpc::PageRequest;
use turnstone_storage::{Database, Read, Transaction, params, row};

const SELECT: &str = StoredReport::SELECT;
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

pub async fn list(
    database: &Database,
    status: ReportStatus,
    page: &PageRequest,
) -> Result<Vec<StoredReport>> {
    let sql = format!("{SELECT} WHERE status = $1 AND id < $2 ORDER BY id DESC LIMIT $3");
    let before: ReportId = page.before_id();
    let values = params![status, before, page.limit()];
    database.all(&sql, values).await
}

/// Returns the report's kind.
pub async fn set_status(
    tx: &Transaction,
    id: ReportId,
    status: ReportStatus,
) -> Result<ReportKind> {
    let sql = "UPDATE site_reports SET status = $2 WHERE id = $1 RETURNING kind";
    let mut kinds = tx.all(sql, params![id, status]).await?;
    kinds.pop().ok_or_else(ReportId::not_found)
}

pub async fn requested_tier(database: &Database, player: PlayerId) -> Result<String> {
    let sql = format!(
        "SELECT detail FROM site_reports WHERE {OPEN_REQUESTS} ORDER BY created_at DESC LIMIT 1"
    );
    database.value(&sql, params![player]).await
}

pub async fn close_membership_requests(tx: &Transaction, player: PlayerId) -> Result<()> {
    let sql = format!("UPDATE site_reports SET status = $2 WHERE {OPEN_REQUESTS}");
    tx.run(&sql, params![player, ReportStatus::Closed]).await
}

/// Others' reports about a player are theirs, and stay.
pub fn tables() -> Vec<Table> {
    let export = Part::new("report", "site_reports WHERE author_id = $1")
        .by_text("id")
        .columns("kind, status, subject_id, detail, text")
        .times("created_at AS create_time");
    let on_closing = OnClosing::Run(&["DELETE FROM site_reports WHERE author_id = $1"]);
    vec![Table::personal("site_reports", export, on_closing)]
}
