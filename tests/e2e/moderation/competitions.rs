//! Ladders and tournaments.

use turnstone_api::v1;

use crate::{harness::*, tournaments};

on_both_back_ends!(an_admin_removes_players_from_competitions_and_stops_a_tournament);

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
