use serde_json::Value;
use tonic::{Code, Status};
use turnstone_api::v1::{self, ErrorReason};

use crate::harness::{plain_http::send, *};

macro_rules! with_a_mail_server {
    ($($name:ident),+) => {$(
        #[tokio::test(flavor = "multi_thread", worker_threads = 2)]
        #[ignore = "needs aiosmtpd, PostgreSQL and Redis: use tests/run"]
        async fn $name() {
            for back_end in [BackEnd::Embedded, BackEnd::Cluster] {
                let smtp = SmtpServer::new();
                stories::$name(Site::with_movable_clock_and(back_end, &[&smtp.setting()]).await, smtp).await;
            }
        }
    )+};
}

with_a_mail_server!(
    an_address_is_verified_and_resets_the_password_though_the_mail_server_was_down,
    digests_and_warnings_come_until_one_click_stops_them,
    a_suspended_player_is_not_reminded,
    mail_has_the_site_s_name_logo_and_colour,
    a_password_is_reset_by_a_verified_address_only,
    a_reminder_calls_an_opponent_by_display_name,
    a_verified_address_stays_until_the_new_one_is_verified
);

async fn set_address(player: &Player, address: &str) -> Result<v1::EmailSettings, Status> {
    Ok(call!(
        player
            .email()
            .update_email_settings(UpdateEmailSettingsRequest {
                address: address.to_owned(),
                password: PASSWORD
            })
    )
    .await?
    .settings
    .unwrap())
}

/// The path and query of the link in a mail that starts with `path`.
fn link<'a>(site: &Site, mail: &'a Value, path: &str) -> &'a str {
    let mut links = mail["body"]
        .as_str()
        .unwrap()
        .lines()
        .filter_map(|line| line.strip_prefix(&site.url));
    links.find(|link| link.starts_with(path)).unwrap()
}

async fn settings(player: &Player) -> v1::EmailSettings {
    call!(
        player
            .email()
            .get_email_settings(GetEmailSettingsRequest {})
    )
    .await
    .unwrap()
    .settings
    .unwrap()
}

/// As a mail scanner does.
async fn only_look_at(site: &Site, link: &str) {
    for method in ["GET", "HEAD"] {
        let page = send(&site.url, method, link, &[], "").await;
        assert_eq!(
            (
                page.status.as_u16(),
                &page.headers["content-type"].as_bytes()[..9]
            ),
            (200, &b"text/html"[..])
        );
    }
}

async fn verify(site: &Site, smtp: &mut SmtpServer, player: &Player) {
    let mail = smtp.take("Confirm your address").await;
    let address = settings(player).await.address;
    assert_eq!(mail["recipients"], serde_json::json!([address]));
    let link = link(site, &mail, "/verify-email");
    only_look_at(site, link).await;
    assert!(!settings(player).await.verified);
    assert_eq!(send(&site.url, "POST", link, &[], "").await.status, 200);
}

mod stories {
    use super::*;

    pub async fn an_address_is_verified_and_resets_the_password_though_the_mail_server_was_down(
        site: Site,
        mut smtp: SmtpServer,
    ) {
        let [ada] = site.register(["ada"]).await;
        let visitor = site.visitor();
        for forged in [
            "ada@example.org\r\nBcc: bob@example.org",
            "Ada <ada@example.org>",
            "ada@example.org,bob@example.org",
            "ada",
        ] {
            refused(
                set_address(&ada, forged).await,
                Code::InvalidArgument,
                ErrorReason::InvalidField,
            );
        }
        assert!(!set_address(&ada, "ada@example.org").await.unwrap().verified);
        let ask = || {
            call!(
                visitor
                    .email()
                    .request_password_reset(RequestPasswordResetRequest { name: "ADA" })
            )
        };
        ask().await.unwrap();
        smtp.start().await;
        site.skip(16);
        verify(&site, &mut smtp, &ada).await;

        ask().await.unwrap();
        let mail = smtp.take("Reset your password").await;
        let code = link(&site, &mail, "/reset-password")
            .split_once('=')
            .unwrap()
            .1;
        if matches!(site.stores, Stores::Embedded(_)) {
            assert!(
                !site.files().contains(code),
                "not even the outbox has held it"
            );
        }
        let reset = || {
            call!(visitor.email().reset_password(ResetPasswordRequest {
                code: code,
                new_password: "battery staple"
            }))
        };
        reset().await.unwrap();
        refused(reset().await, Code::NotFound, ErrorReason::CodeNotFound);
        refused(
            set_address(&ada, "").await,
            Code::Unauthenticated,
            ErrorReason::TokenInvalid,
        );
        visitor.login("ada", "battery staple").await.unwrap();
        assert_eq!(
            smtp.received().len(),
            2,
            "an address that is not verified resets nothing"
        );
    }

    pub async fn digests_and_warnings_come_until_one_click_stops_them(
        site: Site,
        mut smtp: SmtpServer,
    ) {
        let [ada, bob] = site.register(["ada", "bob"]).await;
        smtp.start().await;
        set_address(&ada, "ada@example.org").await.unwrap();
        verify(&site, &mut smtp, &ada).await;
        let urgent = ada.host(&bob, per_move(DAY), false).await.game;
        let relaxed = ada.host(&bob, None, false).await.game;
        let theirs = bob.host(&ada, None, false).await.game;
        let listed = |mail: &Value| {
            [&urgent, &relaxed, &theirs]
                .map(|game| mail["body"].as_str().unwrap().contains(&game.id))
        };

        site.skip(16 * 60);
        assert_eq!(
            listed(&smtp.take("It's your turn").await),
            [true, true, false]
        );
        site.skip(12 * 3600);
        let warning = smtp.take("Your time is running out").await;
        assert!(
            listed(&warning) == [true, false, false]
                && warning["body"]
                    .as_str()
                    .unwrap()
                    .contains("Breakthrough against bob, 11 hours left")
        );

        let unsubscribe = link(&site, &warning, "/unsubscribe");
        assert_eq!(
            warning["headers"]["List-Unsubscribe"],
            format!("<{}{unsubscribe}>", site.url)
        );
        only_look_at(&site, unsubscribe).await;
        assert!(settings(&ada).await.digests);
        let form = [("content-type", "application/x-www-form-urlencoded")];
        assert_eq!(
            send(
                &site.url,
                "POST",
                unsubscribe,
                &form,
                "List-Unsubscribe=One-Click"
            )
            .await
            .status,
            200
        );
        let settings = settings(&ada).await;
        assert!(settings.verified && !settings.digests && !settings.warnings);
    }

    pub async fn a_suspended_player_is_not_reminded(site: Site, mut smtp: SmtpServer) {
        let admin = site.make_admin("admin").await;
        let [ada, bob] = site.register(["ada", "bob"]).await;
        smtp.start().await;
        for (player, address) in [(&ada, "ada@example.org"), (&bob, "bob@example.org")] {
            set_address(player, address).await.unwrap();
            verify(&site, &mut smtp, player).await;
            player.host(&admin, per_move(DAY), false).await;
        }
        call!(admin.admin().suspend_player(SuspendPlayerRequest {
            player_id: &ada.id,
            end_time: site.time_in(9 * DAY),
            reason: "rude"
        }))
        .await
        .unwrap();
        let told = smtp.take("Your account is suspended").await;
        assert_eq!(told["recipients"][0], "ada@example.org");
        assert!(
            told["body"]
                .as_str()
                .unwrap()
                .contains("(UTC). Reason: rude"),
            "{told}"
        );
        site.skip(16 * 60);
        smtp.take("It's your turn").await;
        site.skip(12 * 3600);
        smtp.take("Your time is running out").await;
        let recipients: Vec<_> = smtp.received()[3..]
            .iter()
            .map(|mail| mail["recipients"][0].clone())
            .collect();
        assert_eq!(recipients, ["bob@example.org"; 2]);
    }

    pub async fn mail_has_the_site_s_name_logo_and_colour(site: Site, mut smtp: SmtpServer) {
        let admin = site.make_admin("admin").await;
        let settings = v1::SiteSettings {
            name: "Go <b>\"Club\", 囲碁".into(),
            accent_color: "#A1B".into(),
            ..Default::default()
        };
        admin.set_site(settings, &[]).await.unwrap();
        call!(admin.admin().set_site_logo(SetSiteLogoRequest {
            image: &b"GIF89a"[..]
        }))
        .await
        .unwrap();
        smtp.start().await;
        set_address(&admin, "admin@example.org").await.unwrap();
        let mail = smtp.take("Confirm your address").await;
        let [from, body, html] = [&mail["headers"]["From"], &mail["body"], &mail["html"]]
            .map(|text| text.as_str().unwrap());
        assert!(
            from.starts_with(r#""Go <b>\"Club\", 囲碁" <turnstone@"#),
            "{from}"
        );
        assert!(body.trim_end().ends_with("Go <b>\"Club\", 囲碁"), "{body}");
        let anchor = format!(
            "<a href=\"{}{}\">",
            site.url,
            link(&site, &mail, "/verify-email")
        );
        for part in [
            "Go &lt;b&gt;&quot;Club",
            "#aa11bb",
            &format!("{}/logo?version=", site.url),
            &anchor,
        ] {
            assert!(html.contains(part), "{part} in {html}");
        }
    }

    pub async fn a_password_is_reset_by_a_verified_address_only(site: Site, mut smtp: SmtpServer) {
        let [ada, squatter] = site.register(["ada", "squatter"]).await;
        smtp.start().await;
        set_address(&ada, "Ada@example.org").await.unwrap();
        verify(&site, &mut smtp, &ada).await;
        set_address(&squatter, "ada@example.org").await.unwrap();
        smtp.take("Confirm your address").await;
        let visitor = site.visitor();
        for typed in ["nobody@example.org", " aDA@Example.org "] {
            call!(
                visitor
                    .email()
                    .request_password_reset(RequestPasswordResetRequest { name: typed })
            )
            .await
            .unwrap();
        }
        let mail = smtp.take("Reset your password").await;
        assert!(mail["body"].as_str().unwrap().contains("password for ada,"));
        assert_eq!(smtp.received().len(), 3);
    }

    pub async fn a_reminder_calls_an_opponent_by_display_name(site: Site, mut smtp: SmtpServer) {
        let [ada] = site.register(["ada"]).await;
        let hanako = crate::integrations::sign_in_as(&site, "山田 花子").await;
        smtp.start().await;
        set_address(&ada, "ada@example.org").await.unwrap();
        verify(&site, &mut smtp, &ada).await;
        ada.host(&hanako, per_move(DAY), false).await;
        site.skip(16 * 60);
        let mail = smtp.take("It's your turn").await;
        let body = mail["body"].as_str().unwrap();
        assert!(body.contains("against 山田 花子, "), "{body}");
    }

    pub async fn a_verified_address_stays_until_the_new_one_is_verified(
        site: Site,
        mut smtp: SmtpServer,
    ) {
        let [ada] = site.register(["ada"]).await;
        smtp.start().await;
        set_address(&ada, "ada@example.org").await.unwrap();
        verify(&site, &mut smtp, &ada).await;
        let mut ask_for = async |address: &str| {
            let asked = set_address(&ada, address).await.unwrap();
            assert_eq!(
                (&*asked.address, asked.verified, &*asked.pending_address),
                ("ada@example.org", true, address)
            );
            let mail = smtp.take("Confirm your address").await;
            assert_eq!(mail["recipients"][0], address);
            link(&site, &mail, "/verify-email").to_owned()
        };
        let press = async |link: &str| send(&site.url, "POST", link, &[], "").await.status;
        let mistyped = ask_for("aad@example.org").await;
        let before_new_password = ask_for("thief@example.org").await;
        assert_eq!(press(&mistyped).await, 404);
        call!(ada.players().change_password(ChangePasswordRequest {
            current_password: PASSWORD,
            new_password: PASSWORD
        }))
        .await
        .unwrap();
        assert_eq!(press(&before_new_password).await, 404);

        let wanted = ask_for("new@example.org").await;
        for _ in 0..2 {
            assert_eq!(press(&wanted).await, 200);
        }
        let now = settings(&ada).await;
        assert_eq!(
            (&*now.address, now.verified, &*now.pending_address),
            ("new@example.org", true, "")
        );
    }
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn a_site_without_a_mail_server_says_so() {
    let site = Site::start(BackEnd::Embedded);
    let [ada] = site.register(["ada"]).await;
    refused(
        set_address(&ada, "ada@example.org").await,
        Code::FailedPrecondition,
        ErrorReason::EmailOff,
    );
}
