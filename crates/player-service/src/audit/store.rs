use turnstone_api::v1::ReportKind;
use turnstone_domain::{EntryId, KeyId, PlayerId, Result, Timestamp};
use turnstone_peers::{Export, OnClosing, Table};
use turnstone_rpc::PageRequest;
use turnstone_storage::{Database, Read, insert_sql, params, row};

pub const ONCE: &str = "ON CONFLICT (id) DO NOTHING";

row! {
    pub struct Entry from "site_audit_log" {
        pub id: EntryId,
        /// Both are `None` for the command line.
        pub admin_id: Option<PlayerId>,
        pub key_id: Option<KeyId>,
        pub action: String,
        pub subject: String,
        pub detail: String,
        pub created_at: Timestamp,
    }
}

pub async fn write(database: &Database, entry: Entry) -> Result<()> {
    let sql = format!("{} {ONCE}", insert_sql("site_audit_log", Entry::COLUMNS));
    database.run(&sql, entry.into_values().into()).await
}

row! {
    /// What other tables say of an entry.
    pub struct Context {
        pub key_name: Option<String> = "(SELECT name FROM service_keys WHERE service_keys.id = key_id)",
        pub report_kind: Option<ReportKind> = "(SELECT kind FROM site_reports WHERE site_reports.id = subject)",
        pub report_author: Option<String> = "(SELECT author_id FROM site_reports WHERE site_reports.id = subject)",
        pub report_subject: Option<String> = "(SELECT subject_id FROM site_reports WHERE site_reports.id = subject)",
    }
}

/// An empty `subject` is any.
pub async fn list(
    database: &Database,
    subject: &str,
    page: &PageRequest,
) -> Result<Vec<(Entry, Context)>> {
    let wanted = if subject.is_empty() {
        "$3 = ''"
    } else {
        "subject = $3"
    };
    let sql = format!(
        "SELECT {}, {} FROM site_audit_log WHERE {wanted} AND id < $1 ORDER BY id DESC LIMIT $2",
        Entry::COLUMNS,
        Context::COLUMNS
    );
    let before: EntryId = page.before_id();
    database
        .all(&sql, params![before, page.limit(), subject])
        .await
}

pub fn tables() -> Vec<Table> {
    let export = Export::Omitted("only admins may read it");
    let on_closing = OnClosing::Kept("what admins did stays on record, with the player's id");
    vec![Table::personal("site_audit_log", export, on_closing)]
}
