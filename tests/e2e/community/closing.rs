use tonic::Code;
use turnstone_api::v1::{self, ErrorReason};

use super::*;

on_both_back_ends!(an_account_is_exported_and_closed);

async fn an_account_is_exported_and_closed(back_end: BackEnd) {
    let site = Site::start(back_end);
    let [ada, bob] = site.register(["ada", "bob"]).await;
    let mut table = ada.host(&bob, None, true).await;
    table.play("a2a3 a7a6").await;
    say(&ada, &table.game).await.unwrap();
    write_to(&ada, &bob, "a secret").await.unwrap();
    call!(ada.profiles().update_profile(UpdateProfileRequest {
        about: "about ada".to_owned()
    }))
    .await
    .unwrap();
    call!(
        bob.relations()
            .add_buddy(AddBuddyRequest { player_id: &ada.id })
    )
    .await
    .unwrap();
    call!(ada.ladders().join_ladder(JoinLadderRequest { variant: 3 }))
        .await
        .unwrap();
    let cup = call!(
        ada.tournaments()
            .list_tournaments(ListTournamentsRequest {})
    )
    .await
    .unwrap()
    .tournaments
    .remove(0)
    .id;
    call!(ada.tournaments().join_tournament(JoinTournamentRequest {
        tournament_id: &cup
    }))
    .await
    .unwrap();
    let offered = challenge(&bob, &ada.id).await.unwrap();
    ada.queue(None).await;

    let (mut stream, mut lines) = (
        call!(ada.accounts().export_account(ExportAccountRequest {}))
            .await
            .unwrap(),
        Vec::new(),
    );
    while let Some(line) = next(&mut stream).await.unwrap() {
        lines.push(serde_json::from_str::<serde_json::Value>(&line.json).unwrap());
    }
    assert_eq!(
        [&lines[0]["about"], &lines[1]["type"], &lines[2]["text"]],
        ["about ada", "token", "a secret"]
    );
    assert_eq!(lines[0]["hide_ratings"], false);
    assert!(lines[0]["create_time"].is_string() && lines[0]["mute_end_time"].is_null());

    let close = |password: &str| {
        call!(
            ada.accounts()
                .close_account(CloseAccountRequest { password: password })
        )
    };
    refused(
        close("a guess").await,
        Code::PermissionDenied,
        ErrorReason::WrongPassword,
    );
    close(PASSWORD).await.unwrap();
    refused(
        say(&ada, &table.game).await,
        Code::Unauthenticated,
        ErrorReason::TokenInvalid,
    );
    eventually("nothing of hers is left", async || {
        let left = [
            call!(
                bob.messages()
                    .list_messages(ListMessagesRequest { player_id: &ada.id })
            )
            .await
            .unwrap()
            .messages
            .len(),
            call!(bob.messages().get_inbox(GetInboxRequest {}))
                .await
                .unwrap()
                .inbox
                .unwrap()
                .unread_count as usize,
            call!(bob.chat().list_chat_messages(ListChatMessagesRequest {
                game_id: &table.game.id
            }))
            .await
            .unwrap()
            .messages[0]
                .text
                .len(),
            call!(bob.relations().list_buddies(ListBuddiesRequest {}))
                .await
                .unwrap()
                .profiles
                .len(),
            call!(
                bob.profiles()
                    .search_players(SearchPlayersRequest { query: "ada" })
            )
            .await
            .unwrap()
            .profiles
            .len(),
            call!(bob.profiles().get_profile(GetProfileRequest {
                key: v1::get_profile_request::Key::PlayerId(ada.id.clone())
            }))
            .await
            .unwrap()
            .profile
            .unwrap()
            .about
            .len(),
            call!(bob.ladders().list_rungs(ListRungsRequest { variant: 3 }))
                .await
                .unwrap()
                .rungs
                .len(),
            call!(bob.tournaments().list_standings(ListStandingsRequest {
                tournament_id: &cup
            }))
            .await
            .unwrap()
            .standings
            .len(),
            call!(bob.matchmaking().list_pools(ListPoolsRequest {}))
                .await
                .unwrap()
                .pools
                .iter()
                .map(|pool| pool.waiting_count as usize)
                .sum(),
            usize::from(
                call!(bob.challenges().get_challenge(GetChallengeRequest {
                    challenge_id: &offered.id
                }))
                .await
                .unwrap()
                .challenge
                .unwrap()
                .status()
                    == v1::ChallengeStatus::Pending,
            ),
        ];
        (left == [0; 10]).then_some(())
    })
    .await;
    let game = bob.get_game(&table.game.id).await.unwrap();
    assert_eq!(
        (result(&game), game.black.unwrap().name.as_str()),
        ((v1::Color::White, v1::EndReason::Resignation), "(closed)")
    );
    bob.rating_after(1).await;
    site.register(["ada"]).await;
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
#[ignore = "needs PostgreSQL and Redis: use tests/run"]
async fn a_long_export_has_each_message_once() {
    let site = Site::start(BackEnd::Cluster);
    let [ada] = site.register(["ada"]).await;
    site.postgres().execute(&format!(
        "INSERT INTO player_messages (owner_id, other_id, number, sender_id, text, created_at, is_unread)
         SELECT '{}', 'friend' || n / 400, n % 400, '', CAST(n AS TEXT), 1, 0 FROM generate_series(0, 1199) AS n",
        ada.id
    ));
    let mut stream = call!(ada.accounts().export_account(ExportAccountRequest {}))
        .await
        .unwrap();
    let mut texts = Vec::new();
    while let Some(line) = next(&mut stream).await.unwrap() {
        let line: serde_json::Value = serde_json::from_str(&line.json).unwrap();
        texts.extend(
            line["text"]
                .as_str()
                .map(|text| text.parse::<i32>().unwrap()),
        );
    }
    assert_eq!(texts, Vec::from_iter(0..1200));
}
