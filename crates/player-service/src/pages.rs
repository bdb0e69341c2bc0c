//! The site's own pages, which admins edit as Markdown.

use std::fmt::Write;

use turnstone_api::v1::{self, ErrorReason, PageKind};
use turnstone_domain::{EntryId, Error, OrRefuse, PlayerId, Result, Timestamp, text};
use turnstone_peers::Context;
use turnstone_rpc::{Cursor, Page, PageRequest};
use turnstone_storage::{Read, Row, Transaction, Value, params};

use crate::{
    Players, audit,
    markdown::{self, escape},
};

const SELECT: &str =
    "SELECT id, slug, kind, title, markdown, created_at, updated_at FROM site_pages";
const INSERT: &str =
    "INSERT INTO site_pages AS old (id, slug, kind, title, markdown, created_at, updated_at)
                      VALUES ($1, $2, $3, $4, $5, $6, $6) ON CONFLICT (slug)";
pub const LARGEST_PAGE_SIZE: usize = 20;
/// Each page in these files starts with the line `# SLUG: TITLE`.
const SHIPPED: [(PageKind, &str); 3] = [
    (PageKind::Help, include_str!("../pages/help.md")),
    (PageKind::Question, include_str!("../pages/questions.md")),
    (PageKind::Tip, include_str!("../pages/tips.md")),
];

fn read(row: &mut Row) -> Result<(Cursor, v1::Page)> {
    let place = Cursor::at_id(row.take::<EntryId>()?);
    let page = v1::Page {
        slug: row.take()?,
        kind: PageKind::from_str_name(&row.take::<String>()?)
            .unwrap_or_default()
            .into(),
        title: row.take()?,
        markdown: row.take()?,
        html: String::new(),
        create_time: Some(row.take::<Timestamp>()?.into()),
        update_time: Some(row.take::<Timestamp>()?.into()),
    };
    Ok((
        place,
        v1::Page {
            html: markdown::render(&page.markdown),
            ..page
        },
    ))
}

pub fn parse_kind(number: i32) -> Result<PageKind> {
    let kind = PageKind::try_from(number)
        .ok()
        .filter(|&kind| kind != PageKind::Unspecified);
    kind.ok_or_else(|| Error::invalid_field("The kind must be a PageKind, such as PAGE_KIND_NEWS."))
}

/// Adds the help that comes with Turnstone, but for pages that an admin has changed or deleted.
pub async fn add_shipped(context: &Context) -> Result<()> {
    let now = context.clock.now();
    let add = move |tx: Transaction| async move {
        for (kind, file) in SHIPPED {
            for page in file.trim_start_matches("# ").split("\n# ") {
                let parts = page
                    .split_once(": ")
                    .and_then(|(slug, rest)| Some((slug, rest.split_once('\n')?)));
                let (slug, (title, markdown)) =
                    parts.ok_or_else(|| Error::fault("a shipped page has no heading"))?;
                tx.execute(
                    &format!("{INSERT} DO NOTHING"),
                    params![
                        EntryId::generate(),
                        slug,
                        kind.as_str_name(),
                        title,
                        markdown.trim(),
                        now
                    ],
                )
                .await?;
            }
        }
        Ok(())
    };
    context.database.transaction(&[], add).await
}

impl Players {
    pub async fn pages(&self, kind: PageKind, page: PageRequest) -> Result<Page<v1::Page>> {
        let (order, from) = match kind {
            PageKind::News | PageKind::Release => ("id < $2 ORDER BY id DESC", page.before_id()),
            _ => (
                "id > $2 ORDER BY id",
                page.after
                    .as_ref()
                    .map_or(EntryId::from_bits(0), Cursor::id),
            ),
        };
        let values = params![kind.as_str_name(), from, page.limit()];
        Ok(page.finish_placed(
            self.context
                .database
                .all(
                    &format!("{SELECT} WHERE kind = $1 AND {order} LIMIT $3"),
                    values,
                    read,
                )
                .await?,
        ))
    }

    pub async fn page(&self, slug: &str) -> Result<v1::Page> {
        let values = params![text::slug("", slug, 1..=60).unwrap_or_default()];
        let found = self
            .context
            .database
            .first(
                &format!("{SELECT} WHERE slug = $1 AND kind <> ''"),
                values,
                read,
            )
            .await?;
        found
            .map(|(_, page)| page)
            .or_refuse(ErrorReason::PageNotFound, "There is no such page.")
    }

    pub async fn set_page(
        &self,
        admin: PlayerId,
        page: v1::Page,
        only_if_new: bool,
    ) -> Result<v1::Page> {
        let slug = text::slug("A page's slug", &page.slug, 1..=60)?;
        let title = text::line("A page's title", &page.title, 1..=200)?;
        let markdown = text::paragraphs("A page", &page.markdown, 0..=100_000)?;
        let now = self.context.clock.now();
        let values = params![
            EntryId::generate(),
            &*slug,
            parse_kind(page.kind)?.as_str_name(),
            &*title,
            markdown,
            now,
            only_if_new
        ];
        let set = move |tx: Transaction| async move {
            // A page that had been deleted comes back as a new one. An equal one may be from an earlier
            // copy of this request.
            let sql = format!(
                "{INSERT} DO UPDATE SET kind = $3, title = $4, markdown = $5, updated_at = $6,
                     id = CASE WHEN old.kind = '' THEN $1 ELSE old.id END,
                     created_at = CASE WHEN old.kind = '' THEN $6 ELSE old.created_at END
                 WHERE $7 = 0 OR old.kind = '' OR (old.kind, old.title, old.markdown) = ($3, $4, $5)"
            );
            if tx.execute(&sql, values).await? == 0 {
                let sentence = format!(
                    "There is already a page with the slug {slug}. Choose another, or edit that one."
                );
                return Err(Error::new(ErrorReason::IdTaken, sentence));
            }
            audit::record(&tx, Some(admin), "SetPage", slug, &title, now).await
        };
        self.context.database.transaction(&[], set).await?;
        self.page(&page.slug).await
    }

    pub async fn delete_page(&self, admin: PlayerId, slug: &str) -> Result<()> {
        let slug = text::slug("A page's slug", slug, 1..=60)?;
        let now = self.context.clock.now();
        let delete = move |tx: Transaction| async move {
            match tx.execute("UPDATE site_pages SET kind = '', title = '', markdown = '' WHERE slug = $1 AND kind <> ''", params![&*slug]).await? {
                0 => Ok(()),
                _ => audit::record(&tx, Some(admin), "DeletePage", slug, "", now).await,
            }
        };
        self.context.database.transaction(&[], delete).await
    }

    pub async fn news_feed(&self) -> Result<String> {
        let kinds = Value::list([PageKind::News, PageKind::Release].map(|kind| kind.as_str_name()));
        let pages = self
            .context
            .database
            .all(
                &format!("{SELECT} WHERE kind = ANY($1) ORDER BY created_at DESC LIMIT 20"),
                vec![kinds],
                read,
            )
            .await?;
        let time = |time: Option<prost_types::Timestamp>| Timestamp::from(time.unwrap_or_default());
        let site = escape(&self.public_url);
        let updated = pages
            .iter()
            .map(|(_, page)| time(page.update_time))
            .max()
            .unwrap_or_default();
        let mut feed = format!(
            "<?xml version=\"1.0\" encoding=\"utf-8\"?>\n<feed xmlns=\"http://www.w3.org/2005/Atom\">\n<title>Turnstone news</title>\n\
             <id>urn:turnstone:news:{site}</id>\n<author><name>Turnstone</name></author>\n<updated>{}</updated>\n\
             <link rel=\"self\" href=\"{site}/news.atom\"/>\n<link href=\"{site}/news\"/>\n",
            updated.to_rfc3339()
        );
        for (place, page) in pages {
            let _ = writeln!(
                feed,
                "<entry><id>urn:turnstone:page:{}</id><title>{}</title><link href=\"{site}/page/{}\"/>\
                 <published>{}</published><updated>{}</updated><content type=\"html\">{}</content></entry>",
                EntryId::to_string(&place.id()),
                escape(&page.title),
                page.slug,
                time(page.create_time).to_rfc3339(),
                time(page.update_time).to_rfc3339(),
                escape(&page.html),
            );
        }
        Ok(feed + "</feed>\n")
    }
}
