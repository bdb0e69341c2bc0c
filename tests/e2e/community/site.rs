use tonic::Code;
use turnstone_api::v1::{self, ErrorReason};

use super::*;

on_both_back_ends!(
    a_new_page_or_tier_replaces_none,
    a_name_that_shows_as_nothing_is_refused_everywhere,
    admins_edit_pages_which_are_rendered_safely_and_fed,
    reports_reach_the_admins_and_only_an_approved_testimonial_shows
);

async fn admins_edit_pages_which_are_rendered_safely_and_fed(back_end: BackEnd) {
    let mut site = Site::start(back_end);
    let admin = site.make_admin("ada").await;
    let visitor = site.visitor();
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
    let admin = site.make_admin("ada").await;
    let [bob] = site.register(["bob"]).await;
    let visitor = site.visitor();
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

fn page(slug: &str, title: &str) -> v1::Page {
    v1::Page {
        slug: slug.into(),
        kind: v1::PageKind::News.into(),
        title: title.into(),
        ..Default::default()
    }
}

fn tier(id: &str, name: &str) -> v1::Tier {
    v1::Tier {
        id: id.into(),
        name: name.into(),
        max_running_games: 5,
        max_tournaments: 5,
        ..Default::default()
    }
}

async fn a_new_page_or_tier_replaces_none(back_end: BackEnd) {
    let site = Site::start(back_end);
    let admin = site.make_admin("ada").await;
    let add_page = |title| {
        call!(admin.admin().set_page(SetPageRequest {
            page: page("opening", title),
            create_only: true
        }))
    };
    let add_tier = |name| {
        call!(admin.admin().set_tier(SetTierRequest {
            tier: tier("patron", name),
            create_only: true
        }))
    };
    // The second is a retry.
    for _ in 0..2 {
        add_page("First").await.unwrap();
        add_tier("First").await.unwrap();
    }
    refused(
        add_page("Second").await,
        Code::AlreadyExists,
        ErrorReason::IdTaken,
    );
    refused(
        add_tier("Second").await,
        Code::AlreadyExists,
        ErrorReason::IdTaken,
    );
    let kept = call!(admin.site().get_page(GetPageRequest { slug: "opening" }))
        .await
        .unwrap();
    assert_eq!(kept.page.unwrap().title, "First");
    call!(
        admin
            .admin()
            .delete_page(DeletePageRequest { slug: "opening" })
    )
    .await
    .unwrap();
    add_page("Second").await.unwrap();
}

async fn a_name_that_shows_as_nothing_is_refused_everywhere(back_end: BackEnd) {
    let site = Site::start(back_end);
    let admin = site.make_admin("ada").await;
    for name in ["\u{200B}\u{200B}\u{200B}", "\u{3164}\u{3164}\u{3164}"] {
        let cup = v1::TournamentSettings {
            name: name.into(),
            ..crate::tournaments::settings(v1::TournamentFormat::Swiss, 4)
        };
        for refusal in [
            crate::tournaments::create(&admin, cup).await.map(drop),
            call!(admin.ladders().create_ladder(CreateLadderRequest {
                name: name,
                variant: 3
            }))
            .await
            .map(drop),
            call!(
                admin
                    .players()
                    .create_api_token(CreateApiTokenRequest { name: name })
            )
            .await
            .map(drop),
            call!(admin.admin().set_page(SetPageRequest {
                page: page("blank", name)
            }))
            .await
            .map(drop),
            call!(admin.admin().set_tier(SetTierRequest {
                tier: tier("blank", name)
            }))
            .await
            .map(drop),
            call!(
                admin
                    .site()
                    .contact_admins(ContactAdminsRequest { text: name })
            )
            .await
            .map(drop),
        ] {
            refused(refusal, Code::InvalidArgument, ErrorReason::InvalidField);
        }
    }
}
