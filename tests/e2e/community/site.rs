use tonic::Code;
use turnstone_api::v1::{self, ErrorReason};

use super::*;

on_both_back_ends!(
    admins_edit_pages_which_are_rendered_safely_and_fed,
    reports_reach_the_admins_and_only_an_approved_testimonial_shows
);

async fn admins_edit_pages_which_are_rendered_safely_and_fed(back_end: BackEnd) {
    let mut site = Site::start(back_end);
    let (admin, visitor) = (site.make_admin("ada").await, site.visitor());
    let list = async |kind: v1::PageKind| {
        visitor
            .retry(|| async {
                visitor
                    .site()
                    .list_pages(v1::ListPagesRequest {
                        kind: kind.into(),
                        ..Default::default()
                    })
                    .await
            })
            .await
            .unwrap()
            .pages
    };
    assert_eq!(list(v1::PageKind::Help).await[0].title, "Getting started");
    assert!(
        list(v1::PageKind::Tip).await.len() > 3 && list(v1::PageKind::Privacy).await.is_empty()
    );

    for (slug, title) in [("first", "One"), ("second", "Two & <three>")] {
        let page = v1::Page {
            slug: slug.into(),
            kind: v1::PageKind::News.into(),
            title: title.into(),
            markdown: "*hi* <i onclick=x>".into(),
            ..Default::default()
        };
        call!(admin.admin().set_page(SetPageRequest { page: page }))
            .await
            .unwrap();
    }
    let news = list(v1::PageKind::News).await;
    assert_eq!(
        [&news[0].slug, &news[1].html],
        ["second", "<p><em>hi</em> &lt;i onclick=x&gt;</p>\n"]
    );
    let feed = plain_http::send(&site.url, "GET", "/news.atom", &[], "").await;
    assert!(
        str::from_utf8(&feed.body)
            .unwrap()
            .contains("<title>Two &amp; &lt;three&gt;</title>")
            && feed.headers["content-type"] == "application/atom+xml"
    );

    call!(admin.admin().delete_page(DeletePageRequest {
        slug: "getting-started"
    }))
    .await
    .unwrap();
    site.binary().process.kill();
    site.binary().start_again();
    assert_eq!(list(v1::PageKind::Help).await[0].slug, "clocks");
    refused(
        call!(visitor.site().get_page(GetPageRequest {
            slug: "getting-started"
        }))
        .await,
        Code::NotFound,
        ErrorReason::PageNotFound,
    );
}

async fn reports_reach_the_admins_and_only_an_approved_testimonial_shows(back_end: BackEnd) {
    let site = Site::start(back_end);
    let (admin, [bob], visitor) = (
        site.make_admin("ada").await,
        site.register(["bob"]).await,
        site.visitor(),
    );
    let contact = || {
        call!(visitor.site().contact_admins(ContactAdminsRequest {
            text: "help",
            reply_to: "cyd@example.org"
        }))
    };
    contact().await.unwrap();
    call!(bob.site().report_player(ReportPlayerRequest {
        player_id: &admin.id,
        text: "slow",
        request_id: "r"
    }))
    .await
    .unwrap();
    refused(
        call!(bob.site().contact_admins(ContactAdminsRequest {
            text: "slow",
            request_id: "r"
        }))
        .await,
        Code::InvalidArgument,
        ErrorReason::RequestIdReused,
    );
    call!(
        bob.site()
            .submit_testimonial(SubmitTestimonialRequest { text: "good" })
    )
    .await
    .unwrap();
    let reports = call!(admin.admin().list_reports(ListReportsRequest {}))
        .await
        .unwrap()
        .reports;
    assert_eq!(
        reports
            .iter()
            .map(|report| &report.text)
            .collect::<Vec<_>>(),
        ["good", "slow", "help"]
    );
    assert_eq!(
        (&reports[1].subject.as_ref().unwrap().id, &reports[2].author),
        (&admin.id, &None)
    );

    let shown = async || {
        call!(visitor.site().list_testimonials(ListTestimonialsRequest {}))
            .await
            .unwrap()
            .testimonials
    };
    let approve = |report: &v1::Report| {
        call!(admin.admin().resolve_report(ResolveReportRequest {
            report_id: &report.id,
            status: v1::ReportStatus::Approved
        }))
    };
    refused(
        approve(&reports[1]).await,
        Code::InvalidArgument,
        ErrorReason::InvalidField,
    );
    assert!(shown().await.is_empty());
    approve(&reports[0]).await.unwrap();
    assert_eq!(shown().await[0].author.as_ref().unwrap().name, "bob");

    for _ in 1..10 {
        contact().await.unwrap();
    }
    refused(
        contact().await,
        Code::ResourceExhausted,
        ErrorReason::RateLimited,
    );
}
