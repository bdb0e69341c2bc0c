use tonic::Code;
use turnstone_api::v1::{self, ErrorReason};

use super::*;

on_both_back_ends!(an_account_is_closed);

async fn an_account_is_closed(back_end: BackEnd) {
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
async fn nothing_that_closing_erases_stays_in_the_files() {
    let site = Site::with_movable_clock(BackEnd::Embedded).await;
    let [leaver, bob, cyd] = site.register(["Quixotica", "bob", "cyd"]).await;
    let series = v1::TournamentSettings {
        name: "Quixotica's cup".into(),
        recurring: true,
        ..crate::tournaments::settings(v1::TournamentFormat::Swiss, 2)
    };
    let cup = crate::tournaments::create(&leaver, series)
        .await
        .unwrap()
        .id;
    for player in [&bob, &cyd] {
        crate::tournaments::join(player, &cup).await.unwrap();
    }
    call!(leaver.profiles().update_profile(UpdateProfileRequest {
        about: "quixotic ".repeat(200)
    }))
    .await
    .unwrap();
    // Among others' rows, and enough to split pages and to overflow them.
    for number in 0..60 {
        site.skip(10);
        let game = leaver.host(&bob, None, false).await.game;
        let text = "quixotic ".repeat(1 + number * 7 % 100);
        write_to(&leaver, &bob, &text.repeat(4)).await.unwrap();
        write_to(&bob, &cyd, &"kept ".repeat(1 + number * 11 % 300))
            .await
            .unwrap();
        for (player, text) in [(&leaver, &*text), (&bob, "kept")] {
            call!(player.chat().send_chat_message(SendChatMessageRequest {
                game_id: &game.id,
                text: text
            }))
            .await
            .unwrap();
            call!(player.notebooks().set_note(SetNoteRequest {
                game_id: &game.id,
                note: text
            }))
            .await
            .unwrap();
        }
    }
    let traces = || site.files().to_ascii_lowercase().matches("uixotic").count();
    assert!(traces() > 0);

    call!(
        leaver
            .accounts()
            .close_account(CloseAccountRequest { password: PASSWORD })
    )
    .await
    .unwrap();
    eventually("no trace is left", async || (traces() == 0).then_some(())).await;
    let running = call!(
        bob.tournaments()
            .get_tournament(GetTournamentRequest { tournament_id: cup })
    )
    .await
    .unwrap()
    .tournament
    .unwrap();
    assert_eq!(running.status(), v1::TournamentStatus::Running);
    assert_eq!(running.settings.unwrap().name, "Breakthrough tournament");
}
