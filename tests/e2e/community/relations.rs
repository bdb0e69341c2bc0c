use tonic::Code;
use turnstone_api::v1::{self, ErrorReason};

use super::*;

on_both_back_ends!(
    adding_a_buddy_does_not_end_ignoring,
    an_ignored_player_cannot_reach_me_and_is_not_told_why,
    auto_match_passes_over_an_ignored_player_and_keeps_both_waiting,
    calls_at_one_moment_are_each_judged_on_their_own_pair,
    a_repeat_gets_its_first_result_after_an_ignore,
    a_friend_who_registers_through_an_invitation_finds_a_buddy_and_a_challenge
);

async fn ignore(player: &Player, other: &Player) {
    call!(player.relations().ignore(IgnoreRequest {
        player_id: &other.id
    }))
    .await
    .unwrap();
}

async fn a_repeat_gets_its_first_result_after_an_ignore(back_end: BackEnd) {
    let site = Site::start(back_end);
    let mut table = site.table(None).await;
    let [ada, bob] = [table.black.clone(), table.white.clone()];
    table.lose(&bob).await;
    let game_id = &table.game.id;
    let reach = async || {
        let challenge = call!(bob.challenges().create_challenge(CreateChallengeRequest {
            opponent_id: &ada.id,
            variant: 3,
            request_id: "challenge"
        }));
        let rematch = call!(bob.challenges().create_rematch(CreateRematchRequest {
            game_id: game_id,
            request_id: "rematch"
        }));
        let chat = call!(bob.chat().send_chat_message(SendChatMessageRequest {
            game_id: game_id,
            text: "Again?",
            request_id: "chat"
        }));
        (
            challenge.await.unwrap().challenge.unwrap().id,
            rematch.await.unwrap().challenge.unwrap().id,
            chat.await.unwrap().message.unwrap().number,
        )
    };
    let first = reach().await;
    ignore(&ada, &bob).await;
    assert_eq!(reach().await, first);
}

async fn an_ignored_player_cannot_reach_me_and_is_not_told_why(back_end: BackEnd) {
    let site = Site::start(back_end);
    let [ada, bob, cyd] = site.register(["ada", "bob", "cyd"]).await;
    let open = challenge(&ada, "").await.unwrap();
    let direct = [(&bob, &ada), (&ada, &bob), (&cyd, &ada)];
    let mut made = Vec::new();
    for (from, to) in direct {
        made.push(challenge(from, &to.id).await.unwrap());
    }
    ignore(&ada, &bob).await;
    await_status(&ada, &made[0], v1::ChallengeStatus::Declined).await;
    await_status(&ada, &made[1], v1::ChallengeStatus::Cancelled).await;
    await_status(&ada, &made[2], v1::ChallengeStatus::Pending).await;
    refused(
        call!(bob.challenges().cancel_challenge(CancelChallengeRequest {
            challenge_id: &open.id
        }))
        .await,
        Code::NotFound,
        ErrorReason::ChallengeNotFound,
    );
    for player in [&ada, &bob] {
        call!(
            player
                .ladders()
                .join_ladder(JoinLadderRequest { variant: 3 })
        )
        .await
        .unwrap();
    }
    let paired = call!(bob.ladders().challenge_rung(ChallengeRungRequest {
        variant: 3,
        opponent_id: &ada.id
    }))
    .await
    .unwrap();
    let game = bob.resign(&paired.game_id).await.unwrap();
    for refusal in [
        write_to(&bob, &ada, "hello").await.map(drop),
        say(&bob, &game).await,
        challenge(&bob, &ada.id).await.map(drop),
        call!(
            bob.challenges()
                .create_rematch(CreateRematchRequest { game_id: &game.id })
        )
        .await
        .map(drop),
    ] {
        assert_eq!(
            refused(
                refusal,
                Code::FailedPrecondition,
                ErrorReason::PlayerUnavailable
            ),
            "This player cannot be reached."
        );
    }
    refused(
        write_to(&ada, &bob, "hello").await,
        Code::FailedPrecondition,
        ErrorReason::PlayerIgnored,
    );
    refused(
        bob.accept_challenge(&open.id).await,
        Code::NotFound,
        ErrorReason::ChallengeNotFound,
    );
    for (viewer, seen) in [(&bob, 0), (&cyd, 1)] {
        assert_eq!(
            call!(
                viewer
                    .challenges()
                    .list_open_challenges(ListOpenChallengesRequest {})
            )
            .await
            .unwrap()
            .challenges
            .len(),
            seen
        );
    }

    assert_eq!(
        names(
            &call!(ada.relations().list_ignored(ListIgnoredRequest {}))
                .await
                .unwrap()
                .profiles
        ),
        ["bob"]
    );
    call!(
        ada.relations()
            .unignore(UnignoreRequest { player_id: &bob.id })
    )
    .await
    .unwrap();
    say(&bob, &game).await.unwrap();
}

async fn auto_match_passes_over_an_ignored_player_and_keeps_both_waiting(back_end: BackEnd) {
    let site = Site::start(back_end);
    let [ada, bob, cyd, dee] = site.register(["ada", "bob", "cyd", "dee"]).await;
    ignore(&ada, &bob).await;
    let waiting = [ada.queue(None).await, bob.queue(None).await];
    assert_eq!(waiting[1].status(), v1::TicketStatus::Waiting);
    let mut games = Vec::new();
    for (player, ticket) in [
        (&cyd, cyd.queue(None).await),
        (&dee, dee.queue(None).await),
        (&ada, waiting[0].clone()),
        (&bob, waiting[1].clone()),
    ] {
        games.push(
            tokio::time::timeout(TIMEOUT, player.await_ticket(&ticket.id))
                .await
                .unwrap()
                .unwrap()
                .game_id,
        );
    }
    assert!(
        games[2] != games[3] && games[..2].contains(&games[2]) && games[..2].contains(&games[3])
    );
}

async fn calls_at_one_moment_are_each_judged_on_their_own_pair(back_end: BackEnd) {
    let site = Site::start(back_end);
    let makers = site.register(["ada", "bob", "cyd", "dee"]).await;
    let takers = site.register(["eve", "fay", "gus", "hal"]).await;
    let mut challenges = Vec::new();
    for (index, maker) in makers.iter().enumerate() {
        challenges.push(challenge(maker, "").await.unwrap());
        for other in 1..takers.len() {
            ignore(maker, &takers[(index + other) % takers.len()]).await;
        }
    }
    ignore(&takers[2], &makers[2]).await;
    let calls = takers.iter().zip(&challenges);
    let calls = calls.map(|(taker, challenge)| taker.accept_challenge(&challenge.id));
    let answers = futures_util::future::join_all(calls).await.into_iter();
    let refusals: Vec<_> = answers.map(|each| each.err().map(|e| e.code())).collect();
    assert_eq!(refusals, [None, None, Some(Code::NotFound), None]);
}

async fn a_friend_who_registers_through_an_invitation_finds_a_buddy_and_a_challenge(
    back_end: BackEnd,
) {
    let site = Site::start_with(back_end, &["--public-url=https://example.org/"]);
    let [ada] = site.register(["ada"]).await;
    let visitor = site.visitor();
    let invitation = call!(
        ada.relations()
            .create_invitation(CreateInvitationRequest { variant: 2 })
    )
    .await
    .unwrap()
    .invitation
    .unwrap();
    assert_eq!(
        invitation.url,
        format!("https://example.org/join?invitation={}", invitation.code)
    );
    assert_eq!(
        call!(visitor.relations().get_invitation(GetInvitationRequest {
            code: &invitation.code
        }))
        .await
        .unwrap()
        .invitation
        .as_ref(),
        Some(&invitation)
    );

    let register = |code: &str| {
        call!(visitor.players().register(RegisterRequest {
            name: "bob",
            password: PASSWORD,
            invitation_code: code
        }))
    };
    refused(
        register("wrong").await,
        Code::NotFound,
        ErrorReason::InvitationNotFound,
    );
    let bob = visitor.with_token(register(&invitation.code).await.unwrap().token);
    for (player, buddy) in [(&*ada, "bob"), (&bob, "ada")] {
        assert_eq!(
            names(
                &call!(player.relations().list_buddies(ListBuddiesRequest {}))
                    .await
                    .unwrap()
                    .profiles
            ),
            [buddy]
        );
    }
    let waiting = eventually("it arrives", async || {
        call!(bob.challenges().list_challenges(ListChallengesRequest {}))
            .await
            .unwrap()
            .challenges
            .pop()
    })
    .await;
    assert_eq!(
        (
            bob.accept_challenge(&waiting.id).await.unwrap().variant,
            waiting.challenger
        ),
        (2, invitation.inviter)
    );
}

async fn adding_a_buddy_does_not_end_ignoring(back_end: BackEnd) {
    let site = Site::start(back_end);
    let [ada, bob] = site.register(["ada", "bob"]).await;
    ignore(&ada, &bob).await;
    let added = call!(
        ada.relations()
            .add_buddy(AddBuddyRequest { player_id: &bob.id })
    );
    refused(
        added.await,
        Code::FailedPrecondition,
        ErrorReason::PlayerIgnored,
    );
    refused(
        write_to(&bob, &ada, "hello").await,
        Code::FailedPrecondition,
        ErrorReason::PlayerUnavailable,
    );
    // The other way round it would tell him.
    call!(
        bob.relations()
            .add_buddy(AddBuddyRequest { player_id: &ada.id })
    )
    .await
    .unwrap();
}
