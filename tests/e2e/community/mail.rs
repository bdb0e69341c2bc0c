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
    digests_and_warnings_come_until_one_click_stops_them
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

async fn verify(site: &Site, smtp: &mut SmtpServer) {
    let mail = smtp.take("Confirm your address").await;
    assert_eq!(mail["recipients"], serde_json::json!(["ada@example.org"]));
    assert_eq!(
        send(
            &site.url,
            "GET",
            link(site, &mail, "/verify-email"),
            &[],
            ""
        )
        .await
        .status,
        200
    );
}

mod stories {
    use super::*;

    pub async fn an_address_is_verified_and_resets_the_password_though_the_mail_server_was_down(
        site: Site,
        mut smtp: SmtpServer,
    ) {
        let ([ada], visitor) = (site.register(["ada"]).await, site.visitor());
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
        verify(&site, &mut smtp).await;

        ask().await.unwrap();
        let mail = smtp.take("Reset your password").await;
        let code = link(&site, &mail, "/reset-password")
            .split_once('=')
            .unwrap()
            .1;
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
        verify(&site, &mut smtp).await;
        let (urgent, relaxed) = (
            ada.host(&bob, per_move(DAY), false).await.game,
            ada.host(&bob, None, false).await.game,
        );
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
        let settings = call!(ada.email().get_email_settings(GetEmailSettingsRequest {}))
            .await
            .unwrap()
            .settings
            .unwrap();
        assert!(settings.verified && !settings.digests && !settings.warnings);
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
