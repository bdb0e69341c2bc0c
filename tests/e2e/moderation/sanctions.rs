//! Muting and suspending.

use tonic_types::StatusExt;
use turnstone_api::v1::{self, ErrorReason, PlayerList};

use super::{names_in, overview, time};
use crate::{harness::*, tournaments};

on_both_back_ends!(a_sanctioned_player_is_told_at_once_why_and_until_when);

async fn a_sanctioned_player_is_told_at_once_why_and_until_when(back_end: BackEnd) {
    let site = Site::start(back_end);
    let admin = site.make_admin("admin").await;
    let [ada, bob] = site.register(["ada", "bob"]).await;
    call!(ada.profiles().update_profile(UpdateProfileRequest {
        time_zone: "Asia/Tokyo".to_owned()
    }))
    .await
    .unwrap();
    let table = ada.host(&bob, None, false).await;
    let mut inbox = call!(ada.messages().watch_inbox(WatchInboxRequest {}))
        .await
        .unwrap();
    next(&mut inbox).await.unwrap();
    let end = time("2100-01-03T20:05:00Z");
    let local = "4 January 2100 at 05:05 (Asia/Tokyo)";

    for (player, end) in [
        (&ada, end),
        (&ada, end),
        (&bob, time("2099-01-01T00:00:00Z")),
    ] {
        call!(admin.admin().mute_player(MutePlayerRequest {
            player_id: &player.id,
            end_time: end,
            reason: "Insults"
        }))
        .await
        .unwrap();
    }
    let Some(v1::watch_inbox_response::Event::Inbox(counts)) =
        next(&mut inbox).await.unwrap().unwrap().event
    else {
        panic!("no inbox")
    };
    assert_eq!((counts.unread_notice_count, counts.unread_count), (1, 0));
    let muted = format!(
        "An admin muted you until {local}. Until then you can play, but not write to anyone. Reason: Insults"
    );
    assert_eq!(ada.notices(1).await, [&*muted]);
    let chat = call!(ada.chat().send_chat_message(SendChatMessageRequest {
        game_id: &table.game.id,
        text: "hi"
    }))
    .await
    .err();
    let cup = eventually("the mute is known", async || {
        tournaments::create(
            &ada,
            tournaments::settings(v1::TournamentFormat::Knockout, 2),
        )
        .await
        .err()
    })
    .await;
    for refusal in [chat.unwrap(), cup] {
        assert_eq!(
            refusal.message(),
            format!("An admin has muted you until {local}. Reason: Insults")
        );
        assert_eq!(
            refusal.get_details_error_info().unwrap().metadata["end_time"],
            "2100-01-03T20:05:00Z"
        );
    }
    assert_eq!(names_in(&admin, PlayerList::Muted).await, ["bob", "ada"]);

    call!(admin.admin().suspend_player(SuspendPlayerRequest {
        player_id: &ada.id,
        end_time: end,
        reason: "Threats"
    }))
    .await
    .unwrap();
    let stream_end = eventually("the stream ends", async || next(&mut inbox).await.err()).await;
    let call = call!(ada.players().get_player(GetPlayerRequest {}))
        .await
        .unwrap_err();
    let login = ada.login("ada", PASSWORD).await.err().unwrap();
    for (refusal, reason) in [
        (stream_end, ErrorReason::TokenInvalid),
        (call, ErrorReason::TokenInvalid),
        (login, ErrorReason::AccountSuspended),
    ] {
        assert_eq!(ErrorReason::of(&refusal), Some(reason));
        assert_eq!(
            refusal.message(),
            format!("An admin has suspended this account until {local}. Reason: Threats")
        );
        assert_eq!(
            refusal.get_details_error_info().unwrap().metadata["reason"],
            "Threats"
        );
    }
    assert_eq!(
        overview(&admin, &ada).await.suspension,
        Some(v1::Sanction {
            end_time: Some(end),
            reason: "Threats".into()
        })
    );
    assert_eq!(names_in(&admin, PlayerList::Suspended).await, ["ada"]);
    assert_eq!(names_in(&admin, PlayerList::Admins).await, ["admin"]);

    for player in [&ada, &bob] {
        call!(admin.admin().suspend_player(SuspendPlayerRequest {
            player_id: &player.id,
            reason: "A mistake"
        }))
        .await
        .unwrap();
    }
    assert_eq!(
        ada.notices(3).await[2],
        "An admin lifted your suspension. Reason: A mistake"
    );
    assert_eq!(
        (
            bob.notices(1).await.len(),
            overview(&admin, &ada).await.suspension
        ),
        (1, None)
    );
    let read = call!(
        ada.messages()
            .mark_notices_read(MarkNoticesReadRequest { up_to_number: 2 })
    )
    .await
    .unwrap();
    assert_eq!(read.inbox.unwrap().unread_notice_count, 1);
    let history = call!(
        admin
            .admin()
            .list_audit_entries(ListAuditEntriesRequest { subject: &ada.id })
    )
    .await
    .unwrap()
    .entries;
    assert_eq!(history.len(), 4);
    assert_eq!(
        sentence(&history[1].sentence),
        "admin suspended ada until 3 January 2100 at 20:05 (UTC). Reason: Threats"
    );
    assert!(
        history[1]
            .sentence
            .iter()
            .any(|phrase| phrase.subject == Some(v1::phrase::Subject::Time(end)))
    );
}

#[tokio::test]
async fn a_long_reason_fits_a_refusal_and_is_whole_in_the_notice() {
    let site = Site::start(BackEnd::Embedded);
    let admin = site.make_admin("admin").await;
    let [ada] = site.register(["ada"]).await;
    let game_id = &ada.host(&admin, None, false).await.game.id;
    let reason = "罵".repeat(1000);
    call!(admin.admin().mute_player(MutePlayerRequest {
        player_id: &ada.id,
        end_time: site.time_in(DAY),
        reason: &reason
    }))
    .await
    .unwrap();
    let refusal = call!(ada.messages().send_message(SendMessageRequest {
        player_id: &admin.id,
        text: "hi"
    }))
    .await
    .unwrap_err();
    assert!(refusal.message().ends_with("罵…"));
    assert!(
        refusal
            .into_http::<()>()
            .headers()
            .values()
            .map(|value| value.len())
            .sum::<usize>()
            < 7000
    );
    call!(admin.games().adjudicate_game(AdjudicateGameRequest {
        game_id: game_id,
        abort: true,
        reason: "Private"
    }))
    .await
    .unwrap();
    let notices = ada.notices(2).await;
    assert!(notices[0].ends_with(&reason));
    assert_eq!(
        notices[1],
        "An admin ended the Breakthrough game of ada and admin."
    );
}
