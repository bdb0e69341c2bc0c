use turnstone_api::v1;
use turnstone_domain::{GameId, PlayerId, PlayerKind, Result, text};
use turnstone_rpc::{PageRequest, Request, services::site_service::*};

use crate::pages::{self, Pages};
use crate::profiles::Profiles;
use crate::reports::{Filter, Quoting, Report, Reports};
use crate::site::Site;

pub struct Handler {
    pub pages: Pages,
    pub reports: Reports,
    pub profiles: Profiles,
    pub quoting: Quoting,
    pub site: Site,
    /// This process's copy of the settings.
    pub known_site: turnstone_peers::Site,
}

impl Handler {
    /// The gateway lets anyone ask for pages, since some are always open.
    async fn admit_reader<T>(&self, request: &Request<T>, kind: v1::PageKind) -> Result<()> {
        let caller = request.principal().ok();
        let is_insider = caller.is_some_and(|by| {
            by.caller()
                .is_none_or(|caller| caller.kind != PlayerKind::Guest)
        });
        match is_insider || Pages::is_always_open(kind) {
            true => Ok(()),
            false => self.known_site.require_public(caller).await,
        }
    }
}

impl SiteService for Handler {
    async fn get_site_settings(&self, _: GetSiteSettings) -> Reply<GetSiteSettings> {
        self.site.get().await
    }

    async fn get_site_logo(&self, request: GetSiteLogo) -> Reply<GetSiteLogo> {
        let document = Some(self.site.logo(&request.version).await?);
        Ok(v1::GetSiteLogoResponse { document })
    }

    async fn list_pages(&self, request: ListPages) -> Reply<ListPages> {
        let kind = pages::parse_kind(request.kind)?;
        self.admit_reader(&request, kind).await?;
        let list = format!("pages {kind:?}");
        let page = PageRequest::new(request.page_size, &request.page_token, list)?;
        Ok(self.pages.list(kind, page).await?.into())
    }

    async fn get_page(&self, request: GetPage) -> Reply<GetPage> {
        let page = self.pages.get(&request.slug).await;
        self.admit_reader(
            &request,
            page.as_ref().map(v1::Page::kind).unwrap_or_default(),
        )
        .await?;
        Ok(v1::GetPageResponse { page: Some(page?) })
    }

    async fn get_news_feed(&self, _: GetNewsFeed) -> Reply<GetNewsFeed> {
        let document = v1::Document {
            content_type: "application/atom+xml".into(),
            text: self.pages.news_feed().await?,
            ..Default::default()
        };
        let document = Some(document);
        Ok(v1::GetNewsFeedResponse { document })
    }

    async fn list_testimonials(&self, request: ListTestimonials) -> Reply<ListTestimonials> {
        let page = PageRequest::new(request.page_size, &request.page_token, "testimonials")?;
        let approved = Filter {
            status: Some(v1::ReportStatus::Approved),
            ..Filter::default()
        };
        let page = self.reports.list(approved, page).await?;
        let shown = page.map(|report| v1::Testimonial {
            author: report.author,
            text: report.text,
            create_time: report.create_time,
        });
        Ok(shown.into())
    }

    async fn submit_testimonial(&self, request: SubmitTestimonial) -> Reply<SubmitTestimonial> {
        let me = request.player()?;
        let report = Report::new(v1::ReportKind::Testimonial, Some(me), &request.text)?;
        let from = request.client_address();
        self.reports.file(report, from, &request.request_id).await
    }

    async fn contact_admins(&self, request: ContactAdmins) -> Reply<ContactAdmins> {
        let mut report = Report::new(v1::ReportKind::Contact, request.viewer(), &request.text)?;
        report.detail = text::line("reply_to", &request.reply_to, 0..=200)?;
        let from = request.client_address();
        self.reports.file(report, from, &request.request_id).await
    }

    async fn report_player(&self, request: ReportPlayer) -> Reply<ReportPlayer> {
        let me = request.player()?;
        let subject = PlayerId::from_request(&request.player_id)?;
        self.profiles.get(subject).await?;
        let game = GameId::from_optional(&request.game_id)?;
        let mut report = Report::new(v1::ReportKind::Player, Some(me), &request.text)?;
        report.subject = Some(subject);
        report.detail = game.map(|game| game.to_string()).unwrap_or_default();
        if let Some(game) = game {
            report.evidence.chat = self.quoting.chat(request.caller()?, subject, game).await?;
        }
        if request.with_messages {
            report.evidence.messages = self.quoting.messages(me, subject).await?;
        }
        let from = request.client_address();
        self.reports.file(report, from, &request.request_id).await
    }
}
