use turnstone_api::v1;
use turnstone_domain::{GameId, PlayerId, text};
use turnstone_rpc::{PageRequest, services::site_service::*};

use crate::pages::{self, Pages};
use crate::profiles::Profiles;
use crate::reports::{Report, Reports};

pub struct Handler {
    pub pages: Pages,
    pub reports: Reports,
    pub profiles: Profiles,
}

impl SiteService for Handler {
    async fn list_pages(&self, request: ListPages) -> Reply<ListPages> {
        let kind = pages::parse_kind(request.kind)?;
        let list = format!("pages {kind:?}");
        let page = PageRequest::new(request.page_size, &request.page_token, list)?;
        Ok(self.pages.list(kind, page).await?.into())
    }

    async fn get_page(&self, request: GetPage) -> Reply<GetPage> {
        let page = Some(self.pages.get(&request.slug).await?);
        Ok(v1::GetPageResponse { page })
    }

    async fn get_news_feed(&self, _: GetNewsFeed) -> Reply<GetNewsFeed> {
        let document = v1::Document {
            content_type: "application/atom+xml".into(),
            text: self.pages.news_feed().await?,
        };
        let document = Some(document);
        Ok(v1::GetNewsFeedResponse { document })
    }

    async fn list_testimonials(&self, request: ListTestimonials) -> Reply<ListTestimonials> {
        let page = PageRequest::new(request.page_size, &request.page_token, "testimonials")?;
        let page = self.reports.list(v1::ReportStatus::Approved, page).await?;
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
        let from = request.client_address();
        self.reports.file(report, from, &request.request_id).await
    }
}
