use super::*;
use crate::command_line::complaint;

on_both_back_ends!(
    racing_sign_ins_make_one_account_for_each_integration,
    a_key_lists_exports_and_closes_only_its_own,
    an_integrations_player_gets_no_password_and_no_admins_rights,
    a_token_ends_with_its_lifetime
);

async fn racing_sign_ins_make_one_account_for_each_integration(back_end: BackEnd) {
    let site = Site::start(back_end);
    let [studio, rival] = ["studio", "rival"].map(|name| site.key(name, "players"));
    let same = sign_in_all(&studio, ["ユーザー 1"; 20]).await;
    for player in &same {
        assert_eq!(whoami(player).await.unwrap().id, same[0].id);
    }
    let [cased] = sign_in_all(&studio, ["ユーザー 1 "]).await;
    let [foreign] = sign_in_all(&rival, ["ユーザー 1"]).await;
    assert!(cased.id != same[0].id && foreign.id != same[0].id);
    assert_eq!(whoami(&same[0]).await.unwrap().external_id, "");
    for bad in ["", "a\0", &"x".repeat(256)] {
        refused(
            issue(&studio, bad, "").await,
            Code::InvalidArgument,
            ErrorReason::InvalidField,
        );
    }
}

async fn a_key_lists_exports_and_closes_only_its_own(back_end: BackEnd) {
    use v1::get_external_player_request::Key::ExternalId;
    let site = Site::start(back_end);
    let [studio, rival] = ["studio", "rival"].map(|name| site.key(name, "players,games"));
    let [ada, bob, _] = sign_in_all(&studio, ["user-ada", "user-bob", "user-cy"]).await;
    let [outsider] = site.register(["outsider"]).await;
    let listed = async |key: &Client| {
        let first = call!(
            key.players()
                .list_external_players(ListExternalPlayersRequest { page_size: 2 })
        )
        .await
        .unwrap();
        let mut players = first.players;
        if !first.next_page_token.is_empty() {
            let rest = call!(
                key.players()
                    .list_external_players(ListExternalPlayersRequest {
                        page_token: first.next_page_token
                    })
            );
            players.extend(rest.await.unwrap().players);
        }
        let mut ids: Vec<_> = players
            .into_iter()
            .map(|player| player.external_id)
            .collect();
        ids.sort();
        ids.join(" ")
    };
    assert_eq!(
        [listed(&studio).await, listed(&rival).await],
        ["user-ada user-bob user-cy", ""]
    );
    let find = |key: &Client| {
        call!(key.players().get_external_player(GetExternalPlayerRequest {
            key: ExternalId("user-ada".into())
        }))
    };
    assert_eq!(find(&studio).await.unwrap().player.unwrap().id, ada.id);
    refused(
        find(&rival).await,
        Code::NotFound,
        ErrorReason::PlayerNotFound,
    );

    let close = |key: &Client, player: &Player| {
        call!(
            key.players()
                .close_external_player(CloseExternalPlayerRequest {
                    player_id: &player.id
                })
        )
    };
    let export = |key: &Client, player: &Player| {
        call!(key.accounts().export_account(ExportAccountRequest {
            player_id: &player.id
        }))
    };
    for (key, player) in [(&rival, &ada), (&studio, &outsider)] {
        refused(
            close(key, player).await,
            Code::PermissionDenied,
            ErrorReason::NotYourPlayer,
        );
        refused(
            export(key, player).await,
            Code::PermissionDenied,
            ErrorReason::NotYourPlayer,
        );
    }
    refused(
        export(&outsider, &ada).await,
        Code::PermissionDenied,
        ErrorReason::NotYourPlayer,
    );
    let mut lines = export(&studio, &ada).await.unwrap();
    next(&mut lines).await.unwrap();
    assert!(
        next(&mut lines)
            .await
            .unwrap()
            .unwrap()
            .json
            .contains("user-ada")
    );

    let mut table = start(&studio, &ada, &bob).await;
    table.play("a2a3 a7a6").await;
    close(&studio, &ada).await.unwrap();
    close(&studio, &ada).await.unwrap();
    table.black = bob;
    assert_eq!(
        result(table.await_end().await),
        (Color::White, EndReason::Resignation)
    );
    eventually("her token dies", async || whoami(&ada).await.err()).await;
    assert_eq!(listed(&studio).await, "user-bob user-cy");
    assert_ne!(sign_in_all(&studio, ["user-ada"]).await[0].id, ada.id);
}

async fn an_integrations_player_gets_no_password_and_no_admins_rights(back_end: BackEnd) {
    let site = Site::start(back_end);
    let admin = site.make_admin("admin").await;
    let key = site.key("studio", EVERY_SCOPE);
    let [user] = sign_in_all(&key, ["admin"]).await;
    assert_ne!(user.id, admin.id);
    let name = whoami(&user).await.unwrap().name;
    complaint(&["admin", "grant", &name, &site.stores.arguments()[0]]);
    refused(
        call!(user.admin().list_keys(ListKeysRequest {})).await,
        Code::PermissionDenied,
        ErrorReason::AdminRequired,
    );
    refused(
        site.visitor().login(&name, "").await.map(drop),
        Code::Unauthenticated,
        ErrorReason::WrongCredentials,
    );
    let token = call!(
        user.players()
            .create_api_token(CreateApiTokenRequest { name: "lasting" })
    );
    refused(
        token.await,
        Code::PermissionDenied,
        ErrorReason::PasswordLoginRequired,
    );
    let keep = call!(user.players().keep_guest_account(KeepGuestAccountRequest {
        name: "mine",
        password: PASSWORD
    }));
    refused(
        keep.await,
        Code::FailedPrecondition,
        ErrorReason::AlreadyRegistered,
    );
    let reset = call!(
        admin
            .admin()
            .reset_player_password(ResetPlayerPasswordRequest {
                player_id: &user.id,
                reason: "asked"
            })
    );
    refused(
        reset.await,
        Code::InvalidArgument,
        ErrorReason::InvalidField,
    );
    refused(
        call!(user.accounts().close_account(CloseAccountRequest {})).await,
        Code::PermissionDenied,
        ErrorReason::WrongPassword,
    );

    let suspend = call!(key.admin().suspend_player(SuspendPlayerRequest {
        player_id: &user.id,
        end_time: site.time_in(DAY),
        reason: "cheats"
    }));
    suspend.await.unwrap();
    assert_eq!(
        audited(&admin, "SuspendPlayer", &user.id).await.key_name,
        "studio"
    );
    refused(
        issue(&key, "admin", "").await,
        Code::PermissionDenied,
        ErrorReason::AccountSuspended,
    );
}

async fn a_token_ends_with_its_lifetime(back_end: BackEnd) {
    let site = Site::with_movable_clock(back_end).await;
    let key = site.key("studio", "players");
    let [ada] = site.register(["ada"]).await;
    let issue_for = |seconds| {
        call!(key.players().issue_player_token(IssuePlayerTokenRequest {
            external_id: "1",
            lifetime: duration(seconds)
        }))
    };
    for bad in [0, DAY + 1] {
        refused(
            issue_for(bad).await,
            Code::InvalidArgument,
            ErrorReason::InvalidField,
        );
    }
    let made = call!(ada.players().create_api_token(CreateApiTokenRequest {
        name: "brief",
        lifetime: duration(3600),
        scopes: [v1::TokenScope::Read as i32]
    }));
    let made = made.await.unwrap();
    let listed = call!(ada.players().list_api_tokens(ListApiTokensRequest {}))
        .await
        .unwrap()
        .api_tokens;
    assert_eq!(listed[0].scopes, [v1::TokenScope::Read as i32]);
    assert_eq!(
        (seconds(listed[0].expire_time) - seconds(listed[0].create_time)).round(),
        3600.0
    );
    let lasting = key.with_token(issue_for(DAY).await.unwrap().token);
    let brief =
        [made.token, issue(&key, "1", "").await.unwrap().token].map(|token| key.with_token(token));
    let mut streams = Vec::new();
    for client in &brief {
        streams.push(
            call!(client.games().watch_my_games(WatchMyGamesRequest {}))
                .await
                .unwrap(),
        );
    }

    site.skip(3601);
    for (client, mut stream) in brief.iter().zip(streams) {
        next(&mut stream).await.unwrap();
        refused(
            next(&mut stream).await,
            Code::Unauthenticated,
            ErrorReason::TokenInvalid,
        );
        refused(
            whoami(client).await,
            Code::Unauthenticated,
            ErrorReason::TokenInvalid,
        );
    }
    whoami(&lasting).await.unwrap();
}
