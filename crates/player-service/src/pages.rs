//! The site's own pages, which admins edit as Markdown.

mod markdown;
mod store;

use std::{fmt::Write, sync::Arc};

use turnstone_api::v1::{self, ErrorReason, PageKind};
use turnstone_domain::{
    Actor, Clock, Error, OrRefuse, PlayerId, Refuse, Result, Timestamp,
    text::{self, escape},
};
use turnstone_rpc::{Cursor, Page, PageRequest};
use turnstone_storage::Database;

use crate::{audit, site};
use markdown::render;
use store::SitePage;
pub use store::tables;

const LARGEST_PAGE_SIZE: usize = 20;
/// Each page in these files starts with the line `# SLUG: TITLE`.
const SHIPPED: [(PageKind, &str); 3] = [
    (PageKind::Help, include_str!("../pages/help.md")),
    (PageKind::Question, include_str!("../pages/questions.md")),
    (PageKind::Tip, include_str!("../pages/tips.md")),
];

#[derive(Clone)]
pub struct Pages {
    pub database: Database,
    pub clock: Clock,
    pub public_url: Arc<str>,
}

impl Pages {
    pub async fn list(&self, kind: PageKind, page: PageRequest) -> Result<Page<v1::Page>> {
        let page = page.at_most(LARGEST_PAGE_SIZE);
        let rows = store::list(&self.database, kind, &page).await?;
        Ok(page.finish(rows, |row| Cursor::at_id(row.id)).map(present))
    }

    pub async fn get(&self, slug: &str) -> Result<v1::Page> {
        let slug = text::slug("", slug, 1..=60).unwrap_or_default();
        let found = store::get(&self.database, slug).await?.map(present);
        found.or_refuse(ErrorReason::PageNotFound, "There is no such page.")
    }

    /// Whether a private site shows pages of this kind to a visitor, who needs them to decide on joining.
    pub fn is_always_open(kind: PageKind) -> bool {
        matches!(kind, PageKind::Agreement | PageKind::Privacy)
    }

    pub async fn set(&self, admin: PlayerId, page: v1::Page, only_new: bool) -> Result<v1::Page> {
        let slug = text::slug("A page's slug", &page.slug, 1..=60)?;
        let title = text::line("A page's title", &page.title, 1..=200)?;
        let markdown = text::paragraphs("A page", &page.markdown, 0..=100_000)?;
        let now = self.clock.now();
        let row = SitePage::new(&slug, parse_kind(page.kind)?, &title, markdown, now);
        let set = move |tx| async move {
            if !store::set(&tx, row, only_new).await? {
                let sentence = format!(
                    "There is already a page with the slug {slug}. Choose another, or edit that one."
                );
                return ErrorReason::IdTaken.refuse(sentence);
            }
            audit::record(&tx, Actor::Admin(admin), "SetPage", slug, &title, now).await
        };
        self.database.transaction(&[], set).await?;
        self.get(&page.slug).await
    }

    pub async fn delete(&self, admin: PlayerId, slug: &str) -> Result<()> {
        let slug = text::slug("A page's slug", slug, 1..=60)?;
        let now = self.clock.now();
        let delete = move |tx| async move {
            match store::delete(&tx, &slug).await? {
                true => audit::record(&tx, Actor::Admin(admin), "DeletePage", slug, "", now).await,
                false => Ok(()),
            }
        };
        self.database.transaction(&[], delete).await
    }

    pub async fn news_feed(&self) -> Result<String> {
        let pages = store::latest_news(&self.database).await?;
        let site = escape(&self.public_url);
        let updated = pages.iter().map(|page| page.updated_at).max();
        let settings = site::settings(&self.database).await?;
        let name = escape(&settings.name);
        let mut feed = format!(
            "<?xml version=\"1.0\" encoding=\"utf-8\"?>\n<feed xmlns=\"http://www.w3.org/2005/Atom\">\n<title>{name} news</title>\n\
             <id>urn:turnstone:news:{site}</id>\n<author><name>{name}</name></author>\n<updated>{}</updated>\n\
             <link rel=\"self\" href=\"{site}/news.atom\"/>\n<link href=\"{site}/news\"/>\n",
            updated.unwrap_or_default().to_rfc3339()
        );
        if !settings.welcome.is_empty() {
            let _ = writeln!(feed, "<subtitle>{}</subtitle>", escape(&settings.welcome));
        }
        if !settings.logo_path.is_empty() {
            let _ = writeln!(
                feed,
                "<icon>{site}{0}</icon>\n<logo>{site}{0}</logo>",
                settings.logo_path
            );
        }
        if let Some(color) = settings.accent_color.strip_prefix('#') {
            let _ = writeln!(
                feed,
                "<accentColor xmlns=\"http://webfeeds.org/rss/1.0\">{color}</accentColor>"
            );
        }
        for page in pages {
            let _ = writeln!(
                feed,
                "<entry><id>urn:turnstone:page:{}</id><title>{}</title><link href=\"{site}/page/{}\"/>\
                 <published>{}</published><updated>{}</updated><content type=\"html\">{}</content></entry>",
                page.id,
                escape(&page.title),
                page.slug,
                page.created_at.to_rfc3339(),
                page.updated_at.to_rfc3339(),
                escape(&render(&page.markdown)),
            );
        }
        Ok(feed + "</feed>\n")
    }
}

fn present(page: SitePage) -> v1::Page {
    v1::Page {
        slug: page.slug,
        kind: page.kind.into(),
        title: page.title,
        html: render(&page.markdown),
        markdown: page.markdown,
        create_time: Some(page.created_at.into()),
        update_time: Some(page.updated_at.into()),
    }
}

pub fn parse_kind(number: i32) -> Result<PageKind> {
    let kind = PageKind::try_from(number).ok();
    kind.filter(|&kind| kind != PageKind::Unspecified)
        .ok_or_else(|| Error::invalid_field("The kind must be a PageKind, such as PAGE_KIND_NEWS."))
}

/// Adds the help that comes with Turnstone, but for pages that an admin has changed or deleted.
pub async fn add_shipped(database: &Database, now: Timestamp) -> Result<()> {
    let add = move |tx| async move {
        for (kind, file) in SHIPPED {
            for page in file.trim_start_matches("# ").split("\n# ") {
                let (slug, (title, markdown)) = page
                    .split_once(": ")
                    .and_then(|(slug, rest)| Some((slug, rest.split_once('\n')?)))
                    .ok_or_else(|| Error::fault("a shipped page has no heading"))?;
                let row = SitePage::new(slug, kind, title, markdown.trim().into(), now);
                row.insert(&tx, store::IF_NEW).await?;
            }
        }
        Ok(())
    };
    database.transaction(&[], add).await
}
