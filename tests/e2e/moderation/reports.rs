//! A report, from its author to the admins and back.

use turnstone_api::v1::{self, PlayerList, ReportStatus};

use super::{names_in, time};
use crate::harness::*;

on_both_back_ends!(a_report_carries_what_it_is_about_and_its_author_hears_the_outcome);

async fn a_report_carries_what_it_is_about_and_its_author_hears_the_outcome(back_end: BackEnd) {
    let site = Site::start(back_end);
    let admin = site.make_admin("admin").await;
    let [ada, bob, eve] = site.register(["ada", "bob", "eve"]).await;
    let game_id = &ada.host(&bob, None, false).await.game.id;
    for (sender, recipient, text) in [
        (&ada, &bob, "hello"),
        (&bob, &ada, "a slur"),
        (&bob, &eve, "a secret"),
    ] {
        call!(sender.messages().send_message(SendMessageRequest {
            player_id: &recipient.id,
            text: text
        }))
        .await
        .unwrap();
    }
    call!(bob.chat().send_chat_message(SendChatMessageRequest {
        game_id: game_id,
        text: "an insult"
    }))
    .await
    .unwrap();
    call!(ada.messages().delete_messages(DeleteMessagesRequest {
        player_id: &bob.id,
        up_to_number: 1
    }))
    .await
    .unwrap();
    for (author, with_messages) in [(&ada, true), (&eve, false)] {
        call!(author.site().report_player(ReportPlayerRequest {
            player_id: &bob.id,
            text: "Rude",
            game_id: game_id,
            with_messages: with_messages
        }))
        .await
        .unwrap();
    }
    call!(ada.messages().delete_messages(DeleteMessagesRequest {
        player_id: &bob.id,
        up_to_number: 9
    }))
    .await
    .unwrap();
    let quoted = async |report: &v1::Report| {
        let evidence = call!(admin.admin().get_report_evidence(GetReportEvidenceRequest {
            report_id: &report.id
        }))
        .await
        .unwrap()
        .evidence
        .unwrap();
        let lines = evidence.chat.into_iter().chain(evidence.messages);
        lines
            .map(|line| format!("{}: {}", line.sender.unwrap().name, line.text))
            .collect::<Vec<_>>()
    };
    let [by_eve, by_ada] = admin.reports().await.try_into().unwrap();
    assert_eq!(
        quoted(&by_ada).await,
        ["bob: an insult", "ada: hello", "bob: a slur"]
    );
    assert!(
        !by_eve.has_evidence && quoted(&by_eve).await.is_empty(),
        "a spectator cannot have others' chat read"
    );

    let close = async |report: &v1::Report, answer: &str| {
        call!(admin.admin().resolve_report(ResolveReportRequest {
            report_id: &report.id,
            status: ReportStatus::Closed,
            answer: answer
        }))
        .await
        .unwrap();
    };
    for answer in ["We muted him.", "We muted him.", ""] {
        close(&by_ada, answer).await;
    }
    for player in [&ada, &eve] {
        call!(
            player
                .accounts()
                .request_membership(RequestMembershipRequest {
                    tier_id: "supporter"
                })
        )
        .await
        .unwrap();
    }
    let requests = admin.reports().await;
    close(&requests[0], "Not yet.").await;
    call!(admin.admin().grant_membership(GrantMembershipRequest {
        player_id: &ada.id,
        tier_id: "supporter",
        end_time: time("2100-01-01T00:00:00Z")
    }))
    .await
    .unwrap();
    close(&requests[1], "").await;
    assert_eq!(
        ada.notices(2).await,
        [
            "An admin has dealt with your report about bob. Their answer: We muted him.",
            "Your membership is now “Supporter”, until 1 January 2100 at 00:00 (UTC)."
        ]
    );
    assert_eq!(
        eve.notices(1).await,
        ["An admin refused your request for membership. Reason: Not yet."]
    );
    assert!(bob.notices(0).await.is_empty());
    assert_eq!(names_in(&admin, PlayerList::Members).await, ["ada"]);
    let own = call!(
        admin
            .admin()
            .list_reports(ListReportsRequest { author_id: &ada.id })
    )
    .await
    .unwrap()
    .reports;
    assert_eq!(
        own.iter().map(|report| &*report.answer).collect::<Vec<_>>(),
        ["Granted.", "We muted him."]
    );
    assert_eq!(
        admin.audit_log(4).await[1..],
        [
            "admin closed the report from ada about bob.",
            "admin refused the request for membership from eve.",
            "admin put ada in the tier “supporter” until 1 January 2100 at 00:00 (UTC)."
        ]
    );

    call!(
        bob.accounts()
            .close_account(CloseAccountRequest { password: PASSWORD })
    )
    .await
    .unwrap();
    assert!(quoted(&by_ada).await.is_empty());
}
