use turnstone_api::v1::PageKind;
use turnstone_domain::{EntryId, Result, Timestamp};
use turnstone_peers::Table;
use turnstone_rpc::{Cursor, PageRequest};
use turnstone_storage::{Database, Read, Transaction, Value, params, row};

const SELECT: &str = SitePage::SELECT;
pub const IF_NEW: &str = "ON CONFLICT (slug) DO NOTHING";

row! {
    pub struct SitePage from "site_pages" {
        pub id: EntryId,
        pub slug: String,
        /// Stored as '' once it is deleted.
        pub kind: PageKind,
        pub title: String,
        pub markdown: String,
        pub created_at: Timestamp,
        pub updated_at: Timestamp,
    }
}

impl SitePage {
    pub fn new(slug: &str, kind: PageKind, title: &str, markdown: String, now: Timestamp) -> Self {
        Self {
            id: EntryId::generate(),
            slug: slug.into(),
            kind,
            title: title.into(),
            markdown,
            created_at: now,
            updated_at: now,
        }
    }
}

pub async fn list(source: &Database, kind: PageKind, page: &PageRequest) -> Result<Vec<SitePage>> {
    let after = page.after.as_ref().map(Cursor::id);
    let (order, from) = match kind {
        PageKind::News | PageKind::Release => ("id < $2 ORDER BY id DESC", page.before_id()),
        _ => (
            "id > $2 ORDER BY id",
            after.unwrap_or(EntryId::from_bits(0)),
        ),
    };
    let sql = format!("{SELECT} WHERE kind = $1 AND {order} LIMIT $3");
    let values = params![kind, from, page.limit()];
    source.all(&sql, values).await
}

pub async fn get(database: &Database, slug: String) -> Result<Option<SitePage>> {
    let sql = format!("{SELECT} WHERE slug = $1 AND kind <> ''");
    database.first(&sql, params![slug]).await
}

pub async fn latest_news(database: &Database) -> Result<Vec<SitePage>> {
    let kinds = Value::list([PageKind::News, PageKind::Release]);
    let sql = format!("{SELECT} WHERE kind = ANY($1) ORDER BY created_at DESC LIMIT 20");
    database.all(&sql, vec![kinds]).await
}

/// A page that had been deleted comes back as a new one. False if `only_new`, and another has its
/// slug. An equal one may be from an earlier copy of this request.
pub async fn set(tx: &Transaction, page: SitePage, only_new: bool) -> Result<bool> {
    let mut or_update = "ON CONFLICT (slug) DO UPDATE
        SET kind = excluded.kind, title = excluded.title, markdown = excluded.markdown, updated_at = excluded.updated_at,
            id = CASE WHEN site_pages.kind = '' THEN excluded.id ELSE site_pages.id END,
            created_at = CASE WHEN site_pages.kind = '' THEN excluded.created_at ELSE site_pages.created_at END".to_owned();
    if only_new {
        or_update += " WHERE site_pages.kind = ''
            OR (site_pages.kind, site_pages.title, site_pages.markdown) = (excluded.kind, excluded.title, excluded.markdown)";
    }
    page.insert(tx, &or_update).await
}

/// Returns whether it was there.
pub async fn delete(tx: &Transaction, slug: &str) -> Result<bool> {
    let sql =
        "UPDATE site_pages SET kind = '', title = '', markdown = '' WHERE slug = $1 AND kind <> ''";
    Ok(tx.execute(sql, params![slug]).await? > 0)
}

pub fn tables() -> Vec<Table> {
    vec![Table::impersonal("site_pages")]
}
