use tonic::{Request, Response};
use turnstone_api::v1::{self, site_service_server::SiteService};
use turnstone_domain::{GameId, PlayerId, text};
use turnstone_rpc::{Caller, PageRequest, Reply};

use crate::{Players, pages, reports::Report};

#[tonic::async_trait]
impl SiteService for Players {
    async fn list_pages(
        &self,
        request: Request<v1::ListPagesRequest>,
    ) -> Reply<v1::ListPagesResponse> {
        let fields = request.get_ref();
        let kind = pages::parse_kind(fields.kind)?;
        let page = PageRequest::new(
            fields.page_size,
            &fields.page_token,
            format!("pages {kind:?}"),
        )?;
        let page = self
            .pages(kind, page.at_most(pages::LARGEST_PAGE_SIZE))
            .await?;
        Ok(Response::new(v1::ListPagesResponse {
            pages: page.items,
            next_page_token: page.next_page_token,
        }))
    }

    async fn get_page(&self, request: Request<v1::GetPageRequest>) -> Reply<v1::GetPageResponse> {
        let fields = request.get_ref();

        Ok(Response::new(v1::GetPageResponse {
            page: Some(self.page(&fields.slug).await?),
        }))
    }

    async fn get_news_feed(
        &self,
        _: Request<v1::GetNewsFeedRequest>,
    ) -> Reply<v1::GetNewsFeedResponse> {
        let document = v1::Document {
            content_type: "application/atom+xml".into(),
            text: self.news_feed().await?,
        };
        Ok(Response::new(v1::GetNewsFeedResponse {
            document: Some(document),
        }))
    }

    async fn list_testimonials(
        &self,
        request: Request<v1::ListTestimonialsRequest>,
    ) -> Reply<v1::ListTestimonialsResponse> {
        let fields = request.get_ref();
        let page = PageRequest::new(fields.page_size, &fields.page_token, "testimonials")?;
        let page = self.reports(v1::ReportStatus::Approved, page).await?;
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
        self.file_report(report, Caller::address_of(&request), &fields.request_id)
            .await?;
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
        self.file_report(report, Caller::address_of(&request), &fields.request_id)
            .await?;
        Ok(Response::new(v1::ContactAdminsResponse {}))
    }

    async fn report_player(
        &self,
        request: Request<v1::ReportPlayerRequest>,
    ) -> Reply<v1::ReportPlayerResponse> {
        let me = Caller::of(&request)?.player;
        let fields = request.get_ref();
        let subject = PlayerId::from_request(&fields.player_id)?;
        self.profile(subject).await?;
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
        self.file_report(report, Caller::address_of(&request), &fields.request_id)
            .await?;
        Ok(Response::new(v1::ReportPlayerResponse {}))
    }
}
