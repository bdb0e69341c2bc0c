use futures_util::future::join_all;
use tonic::{Code, Status};
use turnstone_api::v1::{self, ErrorReason, get_player_request::Key};
use turnstone_client::Client;

use crate::harness::*;

on_both_back_ends!(
    a_new_password_ends_api_tokens_unless_told_to_keep_them,
    a_password_is_the_same_from_every_keyboard,
    a_login_ends_after_ninety_days_without_use,
    a_reset_ends_the_lock_out,
    a_name_is_kept_as_typed_and_unique_without_regard_to_case,
    of_many_who_want_one_name_one_gets_it,
    a_repeated_registration_returns_the_same_player,
    logging_out_ends_that_login_and_its_streams,
    a_new_password_ends_the_other_logins,
    api_tokens_are_made_listed_and_revoked,
    wrong_passwords_are_limited_for_a_while,
);

async fn whoami(client: &Client) -> Result<v1::Player, Status> {
    Ok(client
        .players()
        .get_player(v1::GetPlayerRequest::default())
        .await?
        .into_inner()
        .player
        .unwrap())
}

async fn make_token(
    client: &Client,
    name: &str,
    request_id: &str,
) -> Result<v1::CreateApiTokenResponse, Status> {
    let request = v1::CreateApiTokenRequest {
        name: name.into(),
        request_id: request_id.into(),
        ..Default::default()
    };
    Ok(client
        .players()
        .create_api_token(request)
        .await?
        .into_inner())
}

async fn a_name_is_kept_as_typed_and_unique_without_regard_to_case(back_end: BackEnd) {
    let site = Site::start(back_end);
    let visitor = site.visitor();
    let [ada] = site.register(["Ada_L-1"]).await;
    let register = async |name, password| {
        visitor
            .register(name, password)
            .await
            .map(|(_, player)| player)
    };
    refused(
        register("aDA_l-1", PASSWORD).await,
        Code::AlreadyExists,
        ErrorReason::NameTaken,
    );
    for name in ["", "ab", "a b c", "ådå", "a\0b", "abcdefghijklmnopqrstu"] {
        refused(
            register(name, PASSWORD).await,
            Code::InvalidArgument,
            ErrorReason::InvalidName,
        );
    }
    refused(
        register("bob", "seven 7").await,
        Code::InvalidArgument,
        ErrorReason::InvalidPassword,
    );

    let expected = v1::Player {
        id: ada.id.clone(),
        name: "Ada_L-1".into(),
        kind: v1::PlayerKind::Human.into(),
        ..Default::default()
    };
    assert_eq!(
        visitor.login(" ADA_l-1\n", PASSWORD).await.unwrap().1,
        expected
    );
    let by_name = v1::GetPlayerRequest {
        key: Some(Key::Name("ada_l-1".into())),
    };
    assert_eq!(
        visitor
            .players()
            .get_player(by_name)
            .await
            .unwrap()
            .into_inner()
            .player,
        Some(expected)
    );
    for (name, password) in [
        ("Ada_L-1", "Correct horse"),
        ("nobody", PASSWORD),
        ("\0", ""),
    ] {
        refused(
            visitor.login(name, password).await.map(drop),
            Code::Unauthenticated,
            ErrorReason::WrongCredentials,
        );
    }
}

async fn of_many_who_want_one_name_one_gets_it(back_end: BackEnd) {
    let site = Site::start(back_end);
    let visitor = site.visitor();
    let attempts =
        join_all(["ada", "Ada", "aDa", "adA", "ADA"].map(|name| visitor.register(name, PASSWORD)))
            .await;
    let codes: Vec<_> = attempts
        .into_iter()
        .filter_map(|attempt| Some(attempt.err()?.code()))
        .collect();
    assert_eq!(codes, [Code::AlreadyExists; 4]);
}

async fn a_repeated_registration_returns_the_same_player(back_end: BackEnd) {
    let site = Site::start(back_end);
    let register = async |password: &str| {
        let request = v1::RegisterRequest {
            name: "ada".into(),
            password: password.into(),
            request_id: "r1".into(),
            ..Default::default()
        };
        site.visitor()
            .players()
            .register(request)
            .await
            .map(|reply| reply.into_inner().player)
    };
    let (first, second) = tokio::join!(register(PASSWORD), register(PASSWORD));
    assert_eq!(first.unwrap(), second.unwrap());
    refused(
        register("another password").await,
        Code::InvalidArgument,
        ErrorReason::RequestIdReused,
    );
}

async fn logging_out_ends_that_login_and_its_streams(back_end: BackEnd) {
    let site = Site::start(back_end);
    let [ada] = site.register(["ada"]).await;
    let (elsewhere, _) = site.visitor().login("ada", PASSWORD).await.unwrap();
    let mut stream = ada
        .games()
        .watch_my_games(v1::WatchMyGamesRequest {})
        .await
        .unwrap()
        .into_inner();
    next(&mut stream).await.unwrap();

    ada.players().logout(v1::LogoutRequest {}).await.unwrap();
    refused(
        whoami(&ada).await,
        Code::Unauthenticated,
        ErrorReason::TokenInvalid,
    );
    refused(
        next(&mut stream).await,
        Code::Unauthenticated,
        ErrorReason::TokenInvalid,
    );
    assert_eq!(whoami(&elsewhere).await.unwrap().id, ada.id);
    assert_eq!(
        ada.login("ada", PASSWORD).await.unwrap().1.id,
        ada.id,
        "a dead token is no obstacle"
    );
}

async fn a_new_password_ends_the_other_logins(back_end: BackEnd) {
    let site = Site::start(back_end);
    let [ada] = site.register(["ada"]).await;
    let (elsewhere, _) = site.visitor().login("ada", PASSWORD).await.unwrap();
    let bot = ada.with_token(make_token(&ada, "bot", "").await.unwrap().token);
    let change = async |client: &Client, current: &str| {
        let request = v1::ChangePasswordRequest {
            keep_api_tokens: true,
            current_password: current.into(),
            new_password: "battery staple".into(),
        };
        client.players().change_password(request).await
    };
    refused(
        change(&ada, "a guess").await,
        Code::PermissionDenied,
        ErrorReason::WrongPassword,
    );
    refused(
        change(&bot, PASSWORD).await,
        Code::PermissionDenied,
        ErrorReason::PasswordLoginRequired,
    );
    whoami(&elsewhere).await.unwrap();

    change(&ada, PASSWORD).await.unwrap();
    refused(
        whoami(&elsewhere).await,
        Code::Unauthenticated,
        ErrorReason::TokenInvalid,
    );
    assert!(whoami(&ada).await.is_ok() && whoami(&bot).await.is_ok());
    assert!(
        ada.login("ada", PASSWORD).await.is_err()
            && ada.login("ada", "battery staple").await.is_ok()
    );
}

async fn api_tokens_are_made_listed_and_revoked(back_end: BackEnd) {
    let site = Site::start(back_end);
    let [ada, bob] = site.register(["ada", "bob"]).await;
    let lost = make_token(&ada, "<b>bot</b> é", "r1").await.unwrap();
    let repeated = make_token(&ada, "<b>bot</b> é", "r1").await.unwrap();
    assert_eq!(lost.api_token, repeated.api_token);
    refused(
        whoami(&ada.with_token(lost.token)).await,
        Code::Unauthenticated,
        ErrorReason::TokenInvalid,
    );
    refused(
        make_token(&ada, "other", "r1").await,
        Code::InvalidArgument,
        ErrorReason::RequestIdReused,
    );

    let more = join_all((0..55).map(|_| make_token(&ada, "spare", ""))).await;
    assert_eq!(more.iter().filter(|made| made.is_ok()).count(), 49);
    let list = async |page_token| {
        ada.players()
            .list_api_tokens(v1::ListApiTokensRequest {
                page_size: 49,
                page_token,
            })
            .await
            .unwrap()
            .into_inner()
    };
    let last_page = list(list(String::new()).await.next_page_token).await;
    assert_eq!(
        (
            last_page.api_tokens.first(),
            last_page.next_page_token.as_str()
        ),
        (repeated.api_token.as_ref(), "")
    );

    let bot = ada.with_token(repeated.token);
    let api_token_id = repeated.api_token.unwrap().id;
    let revoke = v1::RevokeApiTokenRequest { api_token_id };
    refused(
        bob.players().revoke_api_token(revoke.clone()).await,
        Code::NotFound,
        ErrorReason::ApiTokenNotFound,
    );
    assert_eq!(whoami(&bot).await.unwrap().id, ada.id);
    ada.players().revoke_api_token(revoke).await.unwrap();
    refused(
        whoami(&bot).await,
        Code::Unauthenticated,
        ErrorReason::TokenInvalid,
    );
}

async fn wrong_passwords_are_limited_for_a_while(back_end: BackEnd) {
    let site = Site::with_movable_clock(back_end).await;
    site.register(["ada", "bob"]).await;
    let log_in = async |name: &str, password: &str| {
        site.visitor()
            .players()
            .login(v1::LoginRequest {
                name: name.into(),
                password: password.into(),
                ..Default::default()
            })
            .await
    };
    for _ in 0..10 {
        refused(
            log_in("ada", "a guess").await,
            Code::Unauthenticated,
            ErrorReason::WrongCredentials,
        );
    }
    refused(
        log_in("ada", PASSWORD).await,
        Code::ResourceExhausted,
        ErrorReason::RateLimited,
    );
    log_in("bob", PASSWORD).await.unwrap();
    site.skip(15 * 60);
    log_in("ada", PASSWORD).await.unwrap();
}

#[tokio::test]
async fn neither_a_token_nor_a_password_reaches_the_disk_or_the_log() {
    let mut site = Site::start_with(
        BackEnd::Embedded,
        &["--log-format=json", "--log-level=trace"],
    );
    let [ada] = site.register(["ada"]).await;
    let api_token = make_token(&ada, "bot", "").await.unwrap().token;
    let log = site.binary().log();
    assert!(
        log.contains("CreateApiToken")
            && log
                .lines()
                .all(|l| serde_json::from_str::<serde_json::Value>(l).is_ok())
    );

    let Stores::Embedded(folder) = &site.stores else {
        unreachable!()
    };
    let files = folder
        .path()
        .read_dir()
        .unwrap()
        .flat_map(|file| std::fs::read(file.unwrap().path()).unwrap());
    let written = String::from_utf8_lossy(&files.collect::<Vec<_>>()).into_owned() + &log;
    assert!(written.contains("$argon2id$"));
    for secret in [PASSWORD, ada.token().unwrap(), &api_token] {
        assert!(!written.contains(secret));
    }
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn the_memory_of_password_hashes_is_used_again() {
    let mut site = Site::start(BackEnd::Embedded);
    let status = format!("/proc/{}/status", site.binary().process.0.id());
    let megabytes = || -> u64 {
        let status = std::fs::read_to_string(&status).unwrap();
        let (_, rest) = status.split_once("RssAnon:").unwrap();
        rest.split_whitespace()
            .next()
            .unwrap()
            .parse::<u64>()
            .unwrap()
            / 1024
    };
    let before = megabytes();
    for number in 0..40 {
        Player::register(&site.url, &format!("player{number}")).await;
    }
    let grown = megabytes().saturating_sub(before);
    assert!(grown < 120, "it grew by {grown} MB");
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
#[ignore = "needs PostgreSQL and Redis: use tests/run"]
async fn a_token_that_a_gateway_still_trusts_cannot_make_another() {
    let site = Site::start(BackEnd::Cluster);
    let [ada] = site.register(["ada"]).await;
    whoami(&ada).await.unwrap();
    site.postgres()
        .execute("DELETE FROM player_tokens WHERE api_name IS NULL");
    refused(
        make_token(&ada, "late", "").await,
        Code::Unauthenticated,
        ErrorReason::TokenInvalid,
    );
}

async fn a_new_password_ends_api_tokens_unless_told_to_keep_them(back_end: BackEnd) {
    let site = Site::start(back_end);
    let [ada] = site.register(["ada"]).await;
    let script = ada.with_token(make_token(&ada, "script", "").await.unwrap().token);
    for keeps in [true, false] {
        call!(ada.players().change_password(ChangePasswordRequest {
            current_password: PASSWORD,
            new_password: PASSWORD,
            keep_api_tokens: keeps
        }))
        .await
        .unwrap();
        assert_eq!(whoami(&script).await.is_ok(), keeps);
    }
    whoami(&ada).await.unwrap();
}

async fn a_password_is_the_same_from_every_keyboard(back_end: BackEnd) {
    let site = Site::start(back_end);
    let forms = [
        "crème brûlée forever",
        "cre\u{300}me bru\u{302}le\u{301}e forever",
        "crème\u{A0}brûlée ｆorever",
    ];
    for (name, set) in ["ada", "bob", "cyd"].into_iter().zip(forms) {
        site.visitor().register(name, set).await.unwrap();
        for typed in forms {
            site.visitor().login(name, typed).await.unwrap();
        }
        assert!(
            site.visitor()
                .login(name, "creme brulee forever")
                .await
                .is_err()
        );
    }
    site.visitor()
        .login("\u{200B}ada\u{FEFF}", forms[0])
        .await
        .unwrap();
    let short = site.visitor().register("dee", &"e\u{301}".repeat(4)).await;
    refused(
        short.map(drop),
        Code::InvalidArgument,
        ErrorReason::InvalidPassword,
    );
}

async fn a_login_ends_after_ninety_days_without_use(back_end: BackEnd) {
    let site = Site::with_movable_clock(back_end).await;
    let [forgotten] = site.register(["ada"]).await;
    let used = forgotten.log_in_again("ada").await;
    site.skip(89 * DAY);
    let script = used.with_token(make_token(&used, "script", "").await.unwrap().token);
    // The gateway trusts a check for a few seconds, and a stream's token is checked every second.
    let mut stream = call!(used.messages().watch_inbox(WatchInboxRequest {}))
        .await
        .unwrap();
    next(&mut stream).await.unwrap();
    site.skip(2 * DAY);
    refused(
        whoami(&forgotten).await,
        Code::Unauthenticated,
        ErrorReason::TokenInvalid,
    );
    let outlived = tokio::time::timeout(std::time::Duration::from_secs(2), stream.message()).await;
    assert!(outlived.is_err(), "{outlived:?}");

    site.skip(1000 * DAY);
    refused(
        next(&mut stream).await,
        Code::Unauthenticated,
        ErrorReason::TokenInvalid,
    );
    whoami(&script).await.unwrap();
}

async fn a_reset_ends_the_lock_out(back_end: BackEnd) {
    let site = Site::start(back_end);
    let admin = site.make_admin("ada").await;
    let [bob] = site.register(["bob"]).await;
    let visitor = site.visitor();
    let log_in = |password: &str| {
        call!(visitor.players().login(LoginRequest {
            name: "bob",
            password: password
        }))
    };
    for _ in 0..10 {
        log_in("a guess").await.unwrap_err();
    }
    refused(
        log_in(PASSWORD).await,
        Code::ResourceExhausted,
        ErrorReason::RateLimited,
    );
    let reset = call!(
        admin
            .admin()
            .reset_player_password(ResetPlayerPasswordRequest {
                player_id: &bob.id,
                reason: "asked"
            })
    );
    let code = reset.await.unwrap().code;
    call!(visitor.email().reset_password(ResetPasswordRequest {
        code: code,
        new_password: "battery staple"
    }))
    .await
    .unwrap();
    log_in("battery staple").await.unwrap();
}
