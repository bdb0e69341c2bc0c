//! A site of one's own.

use tonic::{Code, Status};
use turnstone_api::v1::{self, ErrorReason, Registration, SiteSettings};
use turnstone_rpc::catalog::{self, DESCRIPTORS};

use crate::harness::{plain_http::send, *};
use crate::tournaments;

on_both_back_ends!(
    the_name_and_the_looks_reach_pages_and_the_feed,
    registration_and_guests_follow_the_settings,
    a_game_that_is_not_offered_cannot_be_started_in_any_way,
);

#[track_caller]
fn turned_away<T: std::fmt::Debug>(result: Result<T, Status>, reason: ErrorReason) {
    refused(result, Code::FailedPrecondition, reason);
}

async fn text_at(site: &Site, path: &str) -> String {
    String::from_utf8(send(&site.url, "GET", path, &[], "").await.body.into()).unwrap()
}

async fn the_name_and_the_looks_reach_pages_and_the_feed(back_end: BackEnd) {
    let site = Site::start(back_end);
    let visitor = site.visitor();
    let read = async || {
        call!(visitor.site().get_site_settings(GetSiteSettingsRequest {}))
            .await
            .unwrap()
    };
    let new = read().await;
    let usual = new.settings.unwrap();
    assert_eq!(
        (
            new.needs_admin,
            &*usual.name,
            usual.registration(),
            usual.time_controls.len()
        ),
        (true, "Turnstone", Registration::Open, 5)
    );
    let admin = site.make_admin("admin").await;
    assert!(!read().await.needs_admin);

    let wanted = SiteSettings {
        name: " </title>\"A&B\" ".into(),
        welcome: "<hi>".into(),
        accent_color: "1F6F54".into(),
        guests_off: true,
        ..Default::default()
    };
    let set = admin
        .set_site(wanted.clone(), &["name", "welcome", "accent_color"])
        .await
        .unwrap();
    assert_eq!(
        (&*set.name, &*set.accent_color, set.guests_off),
        ("</title>\"A&B\"", "#1f6f54", false)
    );
    for (field, wrong) in [
        ("name", SiteSettings::default()),
        ("registration", SiteSettings::default()),
        ("logo_path", wanted),
        (
            "accent_color",
            SiteSettings {
                accent_color: "red;x".into(),
                ..Default::default()
            },
        ),
        (
            "variants",
            SiteSettings {
                variants: vec![99],
                ..Default::default()
            },
        ),
        (
            "time_controls",
            SiteSettings {
                time_controls: vec![per_move(60).unwrap(); 13],
                ..Default::default()
            },
        ),
    ] {
        refused(
            admin.set_site(wrong, &["welcome", field]).await,
            Code::InvalidArgument,
            ErrorReason::InvalidField,
        );
    }
    assert_eq!(read().await.settings, Some(set));

    let set_logo = |image: &[u8]| {
        call!(
            admin
                .admin()
                .set_site_logo(SetSiteLogoRequest { image: image })
        )
    };
    for wrong in [
        &b"<html><script>"[..],
        &[&b"GIF89a"[..], &[0; 500_000]].concat(),
    ] {
        refused(
            set_logo(wrong).await,
            Code::InvalidArgument,
            ErrorReason::InvalidField,
        );
    }
    let svg = "\u{FEFF}<?xml version=\"1.0\"?>\r\n<svg xmlns=\"http://www.w3.org/2000/svg\"><script>alert(1)</script></svg>";
    let path = set_logo(svg.as_bytes())
        .await
        .unwrap()
        .settings
        .unwrap()
        .logo_path;
    let logo = send(&site.url, "GET", &path, &[], "").await;
    assert_eq!(
        (&logo.body[..], logo.headers["content-type"].as_bytes()),
        (svg.as_bytes(), &b"image/svg+xml"[..])
    );
    assert!(
        logo.headers["content-security-policy"]
            .to_str()
            .unwrap()
            .ends_with("sandbox")
    );
    assert!(
        logo.headers.contains_key("cache-control")
            && !send(&site.url, "GET", "/logo", &[], "")
                .await
                .headers
                .contains_key("cache-control")
    );

    let page = eventually("the page follows", async || {
        Some(text_at(&site, "/help").await).filter(|page| page.contains(&path))
    })
    .await;
    assert!(
        page.contains("<title>&lt;/title&gt;&quot;A&amp;B&quot;</title>") && !page.contains("<hi>"),
        "{page}"
    );
    let feed = text_at(&site, "/news.atom").await;
    for part in [
        "<title>&lt;/title&gt;&quot;A&amp;B&quot; news",
        "<subtitle>&lt;hi&gt;",
        &format!("{path}</logo>"),
        ">1f6f54<",
    ] {
        assert!(feed.contains(part), "{part} in {feed}");
    }
    set_logo(b"").await.unwrap();
    assert_eq!(send(&site.url, "GET", &path, &[], "").await.status, 404);
    assert_eq!(
        admin.audit_log(4).await,
        [
            "The operator made admin an admin.",
            "admin changed the site's settings: the name is “</title>\"A&B\"”; the welcome is “<hi>”; the accent colour is #1f6f54.",
            "admin gave the site a new logo.",
            "admin removed the site's logo."
        ]
    );
}

async fn registration_and_guests_follow_the_settings(back_end: BackEnd) {
    let site = Site::start_with(back_end, &["--no-rate-limits"]);
    let admin = site.make_admin("admin").await;
    let visitor = site.visitor();
    let guest = site.guest().await;
    let mut table = guest.host(&admin, None, false).await;
    let set = async |registration: Registration| {
        let settings = SiteSettings {
            registration: registration.into(),
            guests_off: true,
            ..Default::default()
        };
        admin.set_site(settings, &[]).await.unwrap();
    };
    let invite = || {
        call!(
            admin
                .relations()
                .create_invitation(CreateInvitationRequest {})
        )
    };
    let register = |name: &str, code: &str| {
        call!(visitor.players().register(RegisterRequest {
            name: name,
            password: PASSWORD,
            invitation_code: code,
            request_id: name
        }))
    };
    let keep = |code: &str| {
        call!(guest.players().keep_guest_account(KeepGuestAccountRequest {
            name: "kept",
            password: PASSWORD,
            invitation_code: code
        }))
    };

    set(Registration::Invitation).await;
    let code = invite().await.unwrap().invitation.unwrap().code;
    turned_away(register("ada", "").await, ErrorReason::InvitationRequired);
    turned_away(keep("").await, ErrorReason::InvitationRequired);
    for wrong in ["wrong", " "] {
        refused(
            register("ada", wrong).await,
            Code::NotFound,
            ErrorReason::InvitationNotFound,
        );
    }
    register("ada", &code).await.unwrap();

    set(Registration::Closed).await;
    turned_away(
        register("bob", &code).await,
        ErrorReason::RegistrationClosed,
    );
    turned_away(keep(&code).await, ErrorReason::RegistrationClosed);
    turned_away(invite().await, ErrorReason::RegistrationClosed);
    register("ada", &code)
        .await
        .expect("a repeat is no new account");
    turned_away(
        call!(visitor.players().create_guest(CreateGuestRequest {})).await,
        ErrorReason::GuestsOff,
    );
    let refusal = eventually("the guest starts nothing", async || {
        guest
            .create_ticket(v1::Variant::Breakthrough, None, false)
            .await
            .err()
    })
    .await;
    turned_away(Err::<(), _>(refusal), ErrorReason::GuestsOff);
    table.play("a2a3 a7a6").await;
}

async fn a_game_that_is_not_offered_cannot_be_started_in_any_way(back_end: BackEnd) {
    use v1::Variant::{Breakthrough, Reversi};
    let site = Site::start(back_end);
    let admin = site.make_admin("admin").await;
    let [ada, bob] = site.register(["ada", "bob"]).await;
    let mut running = ada.host(&bob, None, false).await;
    let challenge = v1::CreateChallengeRequest {
        variant: Breakthrough.into(),
        ..Default::default()
    };
    let pending = ada.create_challenge(challenge.clone()).await.unwrap();
    let knockout = tournaments::settings(v1::TournamentFormat::Knockout, 4);
    let cup = tournaments::create(&ada, knockout.clone()).await.unwrap();
    let controls = [fischer(300, 0), per_move(DAY), per_move(DAY)].map(Option::unwrap);
    admin
        .set_site(
            SiteSettings {
                variants: vec![Reversi.into()],
                time_controls: controls.into(),
                ..Default::default()
            },
            &[],
        )
        .await
        .unwrap();
    let pools = eventually("the pools follow", async || {
        Some(
            call!(ada.matchmaking().list_pools(ListPoolsRequest {}))
                .await
                .unwrap()
                .pools,
        )
        .filter(|pools| pools.len() == 4)
    })
    .await;
    assert!(pools.iter().all(|pool| pool.variant() == Reversi && controls.contains(&pool.time_control.unwrap())));

    running.lose(&ada).await;
    let refusals = [
        ada.create_ticket(Breakthrough, None, false).await.err(),
        ada.create_challenge(challenge).await.err(),
        bob.accept_challenge(&pending.id).await.err(),
        call!(bob.challenges().create_rematch(CreateRematchRequest {
            game_id: &running.game.id
        }))
        .await
        .err(),
        call!(ada.ladders().join_ladder(JoinLadderRequest {
            variant: Breakthrough
        }))
        .await
        .err(),
        call!(ada.ladders().challenge_rung(ChallengeRungRequest {
            variant: Breakthrough,
            opponent_id: &bob.id
        }))
        .await
        .err(),
        call!(admin.ladders().create_ladder(CreateLadderRequest {
            variant: Breakthrough,
            name: "Extra"
        }))
        .await
        .err(),
        tournaments::create(&ada, knockout).await.err(),
        tournaments::join(&bob, &cup.id).await.err(),
        call!(ada.relations().create_invitation(CreateInvitationRequest {
            variant: Breakthrough
        }))
        .await
        .err(),
    ];
    assert_eq!(
        refusals.map(|refusal| ErrorReason::of(&refusal?)),
        [Some(ErrorReason::VariantOff); 10]
    );
    let ladders = call!(ada.ladders().list_ladders(ListLaddersRequest {}))
        .await
        .unwrap()
        .ladders;
    assert_eq!(
        ladders.iter().map(v1::Ladder::variant).collect::<Vec<_>>(),
        [Reversi]
    );
    let open = tournaments::open_ones(&bob).await;
    assert_eq!(
        open.iter()
            .map(|each| &*each.settings.as_ref().unwrap().name)
            .collect::<Vec<_>>(),
        ["Cup", "Reversi Open"]
    );
    let invitation = call!(
        ada.relations()
            .create_invitation(CreateInvitationRequest {})
    )
    .await
    .unwrap()
    .invitation
    .unwrap();
    assert_eq!(invitation.variant(), Reversi);
}

#[tokio::test]
async fn a_private_site_shows_a_visitor_only_what_they_need_to_join() {
    let site = Site::start_with(BackEnd::Embedded, &["--no-rate-limits"]);
    let admin = site.make_admin("admin").await;
    let visitor = site.visitor();
    let guest = site.guest().await;
    let mut table = guest.host(&admin, None, false).await;
    let mut watching = call!(visitor.games().watch_game(WatchGameRequest {
        game_id: &table.game.id
    }))
    .await
    .unwrap();
    next(&mut watching).await.unwrap();
    let terms = v1::Page {
        slug: "terms".into(),
        kind: v1::PageKind::Agreement.into(),
        title: "Terms".into(),
        ..Default::default()
    };
    call!(admin.admin().set_page(SetPageRequest { page: terms }))
        .await
        .unwrap();
    admin
        .set_site(
            SiteSettings {
                is_private: true,
                ..Default::default()
            },
            &[],
        )
        .await
        .unwrap();
    refused(
        next(&mut watching).await,
        Code::Unauthenticated,
        ErrorReason::TokenMissing,
    );

    let mut open = Vec::new();
    for service in DESCRIPTORS
        .services()
        .filter(|service| service.package_name() == "turnstone.v1")
    {
        for method in service.methods() {
            let rpc = format!("{}/{}", service.name(), method.name());
            let answer = send(
                &site.url,
                "POST",
                &format!("/turnstone.v1.{rpc}"),
                &[("content-type", "application/grpc-web")],
                plain_http::framed(&[]),
            )
            .await;
            let logs_in = catalog::find(&format!("/turnstone.v1.{rpc}"))
                .unwrap()
                .sign_in
                != v1::SignIn::Unspecified;
            if !logs_in
                && answer
                    .headers
                    .get("grpc-status")
                    .is_none_or(|code| code != "16")
            {
                open.push(method.name().to_owned());
            }
        }
    }
    open.sort();
    assert_eq!(
        open.join(" "),
        "ContactAdmins GetInvitation GetProvider GetRules GetSiteLogo GetSiteSettings ListPages ListVariants Ping ValidateMoves"
    );
    assert_eq!(
        send(&site.url, "GET", "/news.atom", &[], "").await.status,
        401
    );
    call!(visitor.site().get_page(GetPageRequest { slug: "terms" }))
        .await
        .unwrap();
    refused(
        call!(visitor.site().list_pages(ListPagesRequest {
            kind: v1::PageKind::Help
        }))
        .await,
        Code::Unauthenticated,
        ErrorReason::TokenMissing,
    );
    turned_away(
        call!(visitor.players().create_guest(CreateGuestRequest {})).await,
        ErrorReason::GuestsOff,
    );
    refused(
        call!(guest.games().list_games(ListGamesRequest {
            player_id: &admin.id
        }))
        .await,
        Code::PermissionDenied,
        ErrorReason::RegistrationRequired,
    );
    table.play("a2a3 a7a6").await;
    table.reload().await;
    call!(admin.site().get_page(GetPageRequest { slug: "clocks" }))
        .await
        .unwrap();
}

#[tokio::test]
#[ignore = "needs PostgreSQL and Redis: use tests/run"]
async fn another_replica_follows_the_settings_even_without_a_hint() {
    let site = Site::start(BackEnd::Cluster);
    let admin = site.make_admin("admin").await;
    let other_redis = turnstone_test_stores::RedisServer::start();
    let other = Binary::serve([
        &*site.stores.arguments()[0],
        &format!("--redis-url={}", other_redis.url()),
        "--listen=127.0.0.1:0",
    ]);
    let visitor = turnstone_client::Client::new(&other.url).unwrap();
    let read = || call!(visitor.ladders().list_ladders(ListLaddersRequest {}));
    read().await.unwrap();
    admin
        .set_site(
            SiteSettings {
                is_private: true,
                ..Default::default()
            },
            &[],
        )
        .await
        .unwrap();
    let refusal = eventually("it is private there too", async || read().await.err()).await;
    assert_eq!(ErrorReason::of(&refusal), Some(ErrorReason::TokenMissing));
}
