//! What an admin does about a player, and what everyone concerned is told.

use tonic::Code;
use tonic_types::StatusExt;
use turnstone_api::v1::{self, ErrorReason, PlayerList, ReportStatus};

use crate::harness::*;
use crate::tournaments;

on_both_back_ends!(
    a_sanctioned_player_is_told_at_once_why_and_until_when,
    a_report_carries_what_it_is_about_and_its_author_hears_the_outcome,
    an_admin_clears_a_profile_and_renames_a_player,
    an_admin_removes_players_from_competitions_and_stops_a_tournament,
);

async fn names_in(admin: &Player, list: PlayerList) -> Vec<String> {
    let mut names = Vec::new();
    let mut token = String::new();
    loop {
        let page = call!(
            admin
                .admin()
                .list_player_overviews(ListPlayerOverviewsRequest {
                    list: list,
                    page_size: 1,
                    page_token: token
                })
        )
        .await
        .unwrap();
        names.extend(
            page.overviews
                .into_iter()
                .map(|each| each.profile.unwrap().player.unwrap().name),
        );
        token = page.next_page_token;
        if token.is_empty() {
            return names;
        }
    }
}

async fn overview(admin: &Player, player: &Player) -> v1::PlayerOverview {
    call!(admin.admin().get_player_overview(GetPlayerOverviewRequest {
        player_id: &player.id
    }))
    .await
    .unwrap()
    .overview
    .unwrap()
}

fn time(text: &str) -> prost_types::Timestamp {
    text.parse().unwrap()
}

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

async fn an_admin_clears_a_profile_and_renames_a_player(back_end: BackEnd) {
    let site = Site::start(back_end);
    let admin = site.make_admin("admin").await;
    let colleague = site.make_admin("colleague").await;
    let [rude, bob] = site.register(["Rude", "bob"]).await;
    let table = rude.host(&bob, None, true).await;
    call!(rude.profiles().update_profile(UpdateProfileRequest {
        about: "filth".to_owned(),
        display_name: "More filth".to_owned(),
        country: "JP".to_owned()
    }))
    .await
    .unwrap();
    let rename = |player: &Player, name: &str| {
        call!(admin.admin().rename_player(RenamePlayerRequest {
            player_id: &player.id,
            name: name,
            reason: "Offensive"
        }))
    };
    for _ in 0..2 {
        call!(admin.admin().clear_profile(ClearProfileRequest {
            player_id: &rude.id,
            reason: "Offensive"
        }))
        .await
        .unwrap();
        rename(&rude, "Polite").await.unwrap();
    }
    let seen = overview(&admin, &rude).await;
    let profile = seen.profile.unwrap();
    assert_eq!(
        (
            &*profile.about,
            profile.player.unwrap().shown_name(),
            seen.former_names
        ),
        ("", "Polite", vec!["rude".into()])
    );
    eventually("games show it", async || {
        (bob.get_game(&table.game.id)
            .await
            .unwrap()
            .black
            .unwrap()
            .name
            == "Polite")
            .then_some(())
    })
    .await;
    let found = async |query: &str| {
        call!(bob.profiles().search_players(SearchPlayersRequest {
            query: query,
            country: "JP"
        }))
        .await
        .unwrap()
        .profiles
        .len()
    };
    assert_eq!([found("rud").await, found("olit").await], [0, 1]);
    assert_eq!(rude.login("RUDE", PASSWORD).await.unwrap().1.name, "Polite");
    assert_eq!(
        rude.notices(2).await[1..],
        ["An admin changed your name to Polite. Reason: Offensive"]
    );

    refused(
        site.visitor().register("rude", PASSWORD).await.map(drop),
        Code::AlreadyExists,
        ErrorReason::NameTaken,
    );
    let in_disguise = call!(rude.profiles().update_profile(UpdateProfileRequest {
        display_name: "R u d e".to_owned()
    }));
    refused(
        in_disguise.await,
        Code::AlreadyExists,
        ErrorReason::NameTaken,
    );
    for name in ["rude", "polite"] {
        refused(
            rename(&bob, name).await,
            Code::AlreadyExists,
            ErrorReason::NameTaken,
        );
    }
    for player in [&colleague, &site.guest().await] {
        refused(
            rename(player, "other").await,
            Code::InvalidArgument,
            ErrorReason::InvalidField,
        );
    }
    rename(&rude, "rude").await.unwrap();
    call!(
        rude.accounts()
            .close_account(CloseAccountRequest { password: PASSWORD })
    )
    .await
    .unwrap();
    site.register(["polite"]).await;

    call!(bob.ratings().set_starting_level(SetStartingLevelRequest {
        variant: v1::Variant::Reversi,
        level: v1::StartingLevel::Strong
    }))
    .await
    .unwrap();
    let hiding = v1::Preferences {
        hide_ratings: Some(true),
        ..Default::default()
    };
    call!(bob.profiles().update_preferences(UpdatePreferencesRequest {
        preferences: hiding
    }))
    .await
    .unwrap();
    let [other] = site.register(["other"]).await;
    let sees = async |viewer: &Player, asks: bool| {
        !call!(viewer.ratings().list_ratings(ListRatingsRequest {
            player_id: &bob.id,
            include_hidden: asks
        }))
        .await
        .unwrap()
        .hidden
    };
    assert_eq!(
        [
            sees(&admin, true).await,
            sees(&admin, false).await,
            sees(&other, true).await
        ],
        [true, false, false]
    );
}

async fn an_admin_removes_players_from_competitions_and_stops_a_tournament(back_end: BackEnd) {
    let site = Site::start(back_end);
    let admin = site.make_admin("admin").await;
    let players = site.register(["ada", "bob", "cai", "dee"]).await;
    let [ada, bob, cai, _] = &players;
    call!(bob.ladders().join_ladder(JoinLadderRequest {
        variant: v1::Variant::Breakthrough
    }))
    .await
    .unwrap();
    let ladders = call!(bob.ladders().list_ladders(ListLaddersRequest {}))
        .await
        .unwrap()
        .ladders;
    let ladder = ladders
        .iter()
        .find(|ladder| ladder.variant() == v1::Variant::Breakthrough)
        .unwrap();
    let id = &tournaments::create(ada, tournaments::settings(v1::TournamentFormat::Swiss, 4))
        .await
        .unwrap()
        .id;
    for player in &players {
        tournaments::join(player, id).await.unwrap();
    }
    let pairings = async || {
        call!(
            ada.tournaments()
                .list_pairings(ListPairingsRequest { tournament_id: id })
        )
        .await
        .unwrap()
        .pairings
    };
    let games = eventually("the games start", async || {
        Some(pairings().await)
            .filter(|all| all.len() == 2 && all.iter().all(|each| !each.game_id.is_empty()))
    })
    .await;

    for _ in 0..2 {
        call!(admin.ladders().remove_from_ladder(RemoveFromLadderRequest {
            ladder_id: &ladder.id,
            player_id: &bob.id,
            reason: "Stalling"
        }))
        .await
        .unwrap();
        call!(
            admin
                .tournaments()
                .rename_tournament(RenameTournamentRequest {
                    tournament_id: id,
                    name: "Spring",
                    reason: "Misleading"
                })
        )
        .await
        .unwrap();
        call!(
            admin
                .tournaments()
                .remove_from_tournament(RemoveFromTournamentRequest {
                    tournament_id: id,
                    player_id: &bob.id,
                    reason: "Stalling"
                })
        )
        .await
        .unwrap();
    }
    eventually("his game is resigned", async || {
        bob.list_games(v1::GameFilter::Finished, 9).await.pop()
    })
    .await;
    let history = call!(bob.ladders().list_rank_events(ListRankEventsRequest {
        ladder_id: &ladder.id
    }))
    .await
    .unwrap()
    .events;
    assert_eq!(history[0].kind(), v1::RankEventKind::Removed);
    let stop = async || {
        call!(admin.tournaments().stop_tournament(StopTournamentRequest {
            tournament_id: id,
            reason: "Rigged"
        }))
        .await
        .unwrap()
        .tournament
        .unwrap()
    };
    stop().await;

    for pairing in games {
        let game = ada.get_game(&pairing.game_id).await.unwrap();
        if game.outcome.is_none() {
            let black = players
                .iter()
                .find(|player| player.id == game.black.as_ref().unwrap().id)
                .unwrap();
            black.resign(&game.id).await.unwrap();
        }
    }
    eventually("both results count", async || {
        pairings()
            .await
            .iter()
            .all(|each| each.result() != v1::PairingResult::Unspecified)
            .then_some(())
    })
    .await;
    // The rounds are swept four times a second.
    tokio::time::sleep(std::time::Duration::from_millis(600)).await;
    let stopped = stop().await;
    assert_eq!(
        (
            stopped.status(),
            stopped.round,
            stopped.winners.len(),
            pairings().await.len()
        ),
        (v1::TournamentStatus::Cancelled, 1, 0, 2)
    );
    assert_eq!(
        call!(
            ada.tournaments()
                .list_standings(ListStandingsRequest { tournament_id: id })
        )
        .await
        .unwrap()
        .standings
        .len(),
        4
    );

    let sorted = |mut sentences: Vec<String>| {
        sentences.sort();
        sentences
    };
    let off_ladder = format!("the ladder “{}”. Reason: Stalling", ladder.name);
    assert_eq!(
        sorted(bob.notices(2).await),
        [
            format!("An admin took you off {off_ladder}"),
            "An admin took you out of the tournament “Spring”. Reason: Stalling".into()
        ]
    );
    assert_eq!(
        cai.notices(1).await,
        [
            "An admin stopped the tournament “Spring”. Games that have been paired are played out. Reason: Rigged"
        ]
    );
    assert_eq!(ada.notices(2).await.len(), 2);
    assert_eq!(
        sorted(admin.audit_log(5).await)[1..],
        [
            &*format!("admin removed bob from {off_ladder}"),
            "admin removed bob from the tournament “Spring”. Reason: Stalling",
            "admin renamed the tournament “Spring”. Reason: Misleading",
            "admin stopped the tournament “Spring”. Reason: Rigged"
        ]
    );
}
