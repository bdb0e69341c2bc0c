use tonic::{Request, Response};
use turnstone_api::v1::{self, site_service_server::SiteService};
use turnstone_domain::{GameId, PlayerId, text};
use turnstone_rpc::{Caller, PageRequest, Reply};

use crate::pages::{self, Pages};
use crate::profiles::Profiles;
use crate::reports::{Report, Reports};

pub struct Handler {
    pub pages: Pages,
    pub reports: Reports,
    pub profiles: Profiles,
}

#[tonic::async_trait]
impl SiteService for Handler {
    async fn list_pages(
        &self,
        request: Request<v1::ListPagesRequest>,
    ) -> Reply<v1::ListPagesResponse> {
        let fields = request.get_ref();
        let kind = pages::parse_kind(fields.kind)?;
        let list = format!("pages {kind:?}");
        let page = PageRequest::new(fields.page_size, &fields.page_token, list)?;
        let page = self.pages.list(kind, page).await?;
        Ok(Response::new(v1::ListPagesResponse {
            pages: page.items,
            next_page_token: page.next_page_token,
        }))
    }

    async fn get_page(&self, request: Request<v1::GetPageRequest>) -> Reply<v1::GetPageResponse> {
        let fields = request.get_ref();
        let page = Some(self.pages.get(&fields.slug).await?);
        Ok(Response::new(v1::GetPageResponse { page }))
    }

    async fn get_news_feed(
        &self,
        _: Request<v1::GetNewsFeedRequest>,
    ) -> Reply<v1::GetNewsFeedResponse> {
        let document = v1::Document {
            content_type: "application/atom+xml".into(),
            text: self.pages.news_feed().await?,
        };
        let document = Some(document);
        Ok(Response::new(v1::GetNewsFeedResponse { document }))
    }

    async fn list_testimonials(
        &self,
        request: Request<v1::ListTestimonialsRequest>,
    ) -> Reply<v1::ListTestimonialsResponse> {
        let fields = request.get_ref();
        let page = PageRequest::new(fields.page_size, &fields.page_token, "testimonials")?;
        let page = self.reports.list(v1::ReportStatus::Approved, page).await?;
        let shown = page.items.into_iter().map(|report| v1::Testimonial {
            author: report.author,
            text: report.text,
            create_time: report.create_time,
        });
        Ok(Response::new(v1::ListTestimonialsResponse {
            testimonials: shown.collect(),
            next_page_token: page.next_page_token,
        }))
    }

    async fn submit_testimonial(
        &self,
        request: Request<v1::SubmitTestimonialRequest>,
    ) -> Reply<v1::SubmitTestimonialResponse> {
        let me = Caller::of(&request)?.player;
        let fields = request.get_ref();
        let text = text::paragraphs("The text", &fields.text, 1..=4000)?;
        let report = Report {
            kind: v1::ReportKind::Testimonial,
            author: Some(me),
            subject: None,
            detail: String::new(),
            text,
        };
        let from = Caller::address_of(&request);
        self.reports.file(report, from, &fields.request_id).await?;
        Ok(Response::new(v1::SubmitTestimonialResponse {}))
    }

    async fn contact_admins(
        &self,
        request: Request<v1::ContactAdminsRequest>,
    ) -> Reply<v1::ContactAdminsResponse> {
        let fields = request.get_ref();
        let detail = text::line("reply_to", &fields.reply_to, 0..=200)?;
        let text = text::paragraphs("The text", &fields.text, 1..=4000)?;
        let report = Report {
            kind: v1::ReportKind::Contact,
            author: Caller::player_if_any(&request),
            subject: None,
            detail,
            text,
        };
        let from = Caller::address_of(&request);
        self.reports.file(report, from, &fields.request_id).await?;
        Ok(Response::new(v1::ContactAdminsResponse {}))
    }

    async fn report_player(
        &self,
        request: Request<v1::ReportPlayerRequest>,
    ) -> Reply<v1::ReportPlayerResponse> {
        let me = Caller::of(&request)?.player;
        let fields = request.get_ref();
        let subject = PlayerId::from_request(&fields.player_id)?;
        self.profiles.get(subject).await?;
        let detail = GameId::from_optional(&fields.game_id)?
            .map(|game| game.to_string())
            .unwrap_or_default();
        let text = text::paragraphs("The text", &fields.text, 1..=4000)?;
        let report = Report {
            kind: v1::ReportKind::Player,
            author: Some(me),
            subject: Some(subject),
            detail,
            text,
        };
        let from = Caller::address_of(&request);
        self.reports.file(report, from, &fields.request_id).await?;
        Ok(Response::new(v1::ReportPlayerResponse {}))
    }
}
