//! The second factor, and the list of logins.

use serde_json::json;
use tonic::{Code, Status};
use totp_rs::Totp;
use turnstone_api::v1::{self, ErrorReason};

use crate::harness::*;

on_both_back_ends!(
    a_second_factor_guards_every_way_to_a_login,
    a_site_can_require_a_second_factor_of_its_admins,
    a_player_sees_their_logins_and_ends_one,
);

/// The app's code, after a wait for one that has not been used.
fn next_code(site: &Site, app: &Totp) -> String {
    site.skip(30);
    app.generate(site.time_in(0).seconds.cast_unsigned())
        .to_string()
}

/// Gives the app and the recovery codes.
async fn set_up(site: &Site, player: &Player) -> (Totp, Vec<String>) {
    let started = call!(
        player
            .logins()
            .start_second_factor(StartSecondFactorRequest { password: PASSWORD })
    )
    .await
    .unwrap();
    let app = Totp::from_url(&started.url).unwrap();
    let code = next_code(site, &app);
    let confirm =
        async || {
            let confirmed = call!(player.logins().confirm_second_factor(
                ConfirmSecondFactorRequest {
                    code: &code,
                    request_id: "lost reply"
                }
            ));
            confirmed.await.unwrap().recovery_codes
        };
    confirm().await;
    (app, confirm().await)
}

async fn is_alive(client: &turnstone_client::Client) -> bool {
    call!(client.players().get_player(GetPlayerRequest {}))
        .await
        .is_ok()
}

#[track_caller]
fn denied<T: std::fmt::Debug>(result: Result<T, Status>, reason: ErrorReason) {
    refused(result, Code::PermissionDenied, reason);
}

async fn a_second_factor_guards_every_way_to_a_login(back_end: BackEnd) {
    let site = Site::with_movable_clock_and(back_end, &["--no-rate-limits"]).await;
    let admin = site.make_admin("admin").await;
    let visitor = site.visitor();
    let register = || {
        call!(visitor.players().register(RegisterRequest {
            name: "ada",
            password: PASSWORD,
            request_id: "first"
        }))
    };
    let registered = register().await.unwrap();
    let ada = Player {
        id: registered.player.unwrap().id,
        client: visitor.with_token(registered.token),
    };
    let elsewhere = ada.log_in_again("ada").await;
    let (app, recovery) = set_up(&site, &ada).await;
    eventually("the other login ends", async || {
        (!is_alive(&elsewhere).await).then_some(())
    })
    .await;
    refused(
        call!(
            ada.logins()
                .start_second_factor(StartSecondFactorRequest { password: PASSWORD })
        )
        .await,
        Code::FailedPrecondition,
        ErrorReason::SecondFactorInUse,
    );

    let log_in = async |password, code: &str| {
        visitor
            .login_with_code("ada", password, code)
            .await
            .map(drop)
    };
    denied(
        log_in(PASSWORD, "").await,
        ErrorReason::SecondFactorRequired,
    );
    denied(register().await, ErrorReason::SecondFactorRequired);
    let code = next_code(&site, &app);
    refused(
        log_in("wrong", &code).await,
        Code::Unauthenticated,
        ErrorReason::WrongCredentials,
    );
    log_in(PASSWORD, &code).await.unwrap();
    denied(
        log_in(PASSWORD, &code).await,
        ErrorReason::WrongSecondFactor,
    );

    for _ in 0..5 {
        denied(
            log_in(PASSWORD, "guess").await,
            ErrorReason::WrongSecondFactor,
        );
    }
    let guess = call!(visitor.players().login(LoginRequest {
        name: "ada",
        password: PASSWORD,
        second_factor_code: "guess"
    }));
    refused(
        guess.await,
        Code::ResourceExhausted,
        ErrorReason::RateLimited,
    );
    log_in(PASSWORD, &recovery[0]).await.unwrap();
    denied(
        log_in(PASSWORD, &recovery[0]).await,
        ErrorReason::WrongSecondFactor,
    );
    let status = call!(ada.logins().get_second_factor(GetSecondFactorRequest {}))
        .await
        .unwrap();
    assert_eq!(
        (status.enabled, status.recovery_code_count, status.required),
        (true, 9, false)
    );
    let renewed = call!(
        ada.logins()
            .replace_recovery_codes(ReplaceRecoveryCodesRequest { code: &recovery[1] })
    )
    .await
    .unwrap()
    .recovery_codes;
    denied(
        log_in(PASSWORD, &recovery[2]).await,
        ErrorReason::WrongSecondFactor,
    );

    let reset_link = async |remove: bool| {
        let reset = call!(
            admin
                .admin()
                .reset_player_password(ResetPlayerPasswordRequest {
                    player_id: &ada.id,
                    reason: "Asked",
                    remove_second_factor: remove
                })
        );
        reset.await.unwrap().code
    };
    let reset = |link: &str, code: &str| {
        call!(visitor.email().reset_password(ResetPasswordRequest {
            code: link,
            new_password: PASSWORD,
            second_factor_code: code
        }))
    };
    let link = reset_link(false).await;
    denied(reset(&link, "").await, ErrorReason::SecondFactorRequired);
    reset(&link, &renewed[0]).await.unwrap();
    reset(&reset_link(true).await, "").await.unwrap();
    log_in(PASSWORD, "").await.unwrap();
}

async fn a_site_can_require_a_second_factor_of_its_admins(back_end: BackEnd) {
    let site = Site::with_movable_clock(back_end).await;
    let first = site.make_admin("first").await;
    let second = site.make_admin("second").await;
    let required = v1::SiteSettings {
        admins_need_second_factor: true,
        ..Default::default()
    };
    refused(
        first.set_site(required.clone(), &[]).await,
        Code::FailedPrecondition,
        ErrorReason::NoSecondFactor,
    );
    set_up(&site, &first).await;
    first.set_site(required, &[]).await.unwrap();
    let as_admin = |admin: &Player| call!(admin.admin().list_keys(ListKeysRequest {}));
    let refusal = eventually("the rights end", async || as_admin(&second).await.err()).await;
    denied(Err::<(), _>(refusal), ErrorReason::SecondFactorRequired);
    assert!(
        call!(second.logins().get_second_factor(GetSecondFactorRequest {}))
            .await
            .unwrap()
            .required
    );
    let (app, _) = set_up(&site, &second).await;
    eventually("they are back", async || as_admin(&second).await.ok()).await;
    denied(
        call!(
            second
                .logins()
                .remove_second_factor(RemoveSecondFactorRequest { code: "000000x" })
        )
        .await,
        ErrorReason::WrongSecondFactor,
    );
    call!(
        second
            .logins()
            .remove_second_factor(RemoveSecondFactorRequest {
                code: next_code(&site, &app)
            })
    )
    .await
    .unwrap();
    eventually("the rights end again", async || {
        as_admin(&second).await.err()
    })
    .await;

    turnstone_test_stores::run(turnstone().args([
        "admin",
        "remove-second-factor",
        "first",
        &site.stores.arguments()[0],
    ]));
    first.log_in_again("first").await;
}

async fn a_player_sees_their_logins_and_ends_one(back_end: BackEnd) {
    let site = Site::start(back_end);
    let [ada, bob] = site.register(["ada", "bob"]).await;
    let agent = format!("Lynx/2.9 {}", "x".repeat(300));
    let answer = plain_http::post_json(
        &site.url,
        "PlayerService/Login",
        &[("user-agent", &agent)],
        json!({"name": "ada", "password": PASSWORD}),
    )
    .await;
    let lynx = site
        .visitor()
        .with_token(answer.json()["token"].as_str().unwrap());
    call!(
        ada.players()
            .create_api_token(CreateApiTokenRequest { name: "script" })
    )
    .await
    .unwrap();
    let logins = call!(ada.logins().list_logins(ListLoginsRequest {}))
        .await
        .unwrap()
        .logins;
    assert_eq!(
        logins.iter().map(|login| login.current).collect::<Vec<_>>(),
        [false, true]
    );
    assert_eq!(logins[0].user_agent, agent[..200]);

    let which = v1::end_login_request::Which::LoginId(logins[0].id.clone());
    call!(bob.logins().end_login(EndLoginRequest {
        which: which.clone()
    }))
    .await
    .unwrap();
    assert!(is_alive(&lynx).await);
    call!(ada.logins().end_login(EndLoginRequest { which: which }))
        .await
        .unwrap();
    eventually("it ends", async || (!is_alive(&lynx).await).then_some(())).await;
    assert!(is_alive(&ada).await);
}
