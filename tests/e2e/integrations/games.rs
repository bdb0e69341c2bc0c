use v1::create_game_result::Result::{Failure, Game};

use super::*;

on_both_back_ends!(
    a_key_starts_a_game_once_between_its_own_players_and_finds_it,
    each_game_of_a_batch_starts_or_fails_by_itself,
    an_adjudicated_result_counts_and_an_abort_does_not
);

async fn referenced(key: &Client, reference: &str) -> Vec<String> {
    let page = call!(key.games().list_external_games(ListExternalGamesRequest {
        reference: reference
    }));
    page.await
        .unwrap()
        .games
        .into_iter()
        .map(|game| game.id)
        .collect()
}

async fn a_key_starts_a_game_once_between_its_own_players_and_finds_it(back_end: BackEnd) {
    let site = Site::start(back_end);
    let admin = site.make_admin("admin").await;
    let [key, rival] = ["studio", "rival"].map(|name| site.key(name, "players,games"));
    let [ada, bob] = sign_in_all(&key, ["ada", "bob"]).await;
    let ticket = ada.queue(per_move(900)).await;
    let request = v1::CreateGameRequest {
        reference: "match 7".into(),
        request_id: "once".into(),
        time_control: per_move(600),
        ..game_request(&ada, &bob)
    };
    let games = join_all([(); 6].map(|()| create(&key, request.clone()))).await;
    let game = games[0].clone().unwrap();
    assert!(games.into_iter().all(|same| same.unwrap().id == game.id));
    assert_eq!(
        (game.origin(), &*game.reference, game.abortable),
        (v1::Origin::Integration, "match 7", true)
    );
    assert_eq!(
        ada.make_move(&game, "a2a3").await.unwrap().reference,
        "match 7"
    );
    let other = v1::CreateGameRequest {
        rated: false,
        ..request
    };
    refused(
        create(&key, other).await,
        Code::InvalidArgument,
        ErrorReason::RequestIdReused,
    );
    assert_eq!(
        audited(&admin, "CreateGame", &game.id).await.key_name,
        "studio"
    );
    eventually("her live ticket is cancelled", async || {
        (ada.ticket(&ticket.id).await.status() == v1::TicketStatus::Cancelled).then_some(())
    })
    .await;

    let strict = create(
        &key,
        v1::CreateGameRequest {
            forfeit_no_shows: true,
            ..game_request(&bob, &ada)
        },
    )
    .await
    .unwrap();
    assert_eq!(
        result(&bob.resign(&strict.id).await.unwrap()),
        (Color::White, EndReason::Forfeit)
    );
    assert_eq!(referenced(&key, "match 7").await, [&*game.id]);
    assert_eq!(referenced(&key, "").await, [strict.id, game.id]);
    assert_eq!(referenced(&rival, "match 7").await, [""; 0]);

    refused(
        create(&key, game_request(&ada, &admin)).await,
        Code::PermissionDenied,
        ErrorReason::NotYourPlayer,
    );
    refused(
        create(&rival, game_request(&ada, &bob)).await,
        Code::PermissionDenied,
        ErrorReason::NotYourPlayer,
    );
    refused(
        create(&key, game_request(&ada, &ada)).await,
        Code::InvalidArgument,
        ErrorReason::InvalidField,
    );
    crate::standing::suspend(&site, &admin, &bob, 3).await;
    eventually("he is not paired", async || {
        let refusal = create(&key, game_request(&ada, &bob)).await.err()?;
        (ErrorReason::of(&refusal) == Some(ErrorReason::PlayerUnavailable)).then_some(())
    })
    .await;
}

async fn each_game_of_a_batch_starts_or_fails_by_itself(back_end: BackEnd) {
    let site = Site::start(back_end);
    let admin = site.make_admin("admin").await;
    let key = site.key("studio", "players,games");
    let players = sign_in_all(&key, ["0", "1", "2", "3", "4", "5", "6", "7", "limited"]).await;
    crate::standing::limit_games(&site, &admin, &players[8], 2).await;
    let request = |number: usize| v1::CreateGameRequest {
        request_id: number.to_string(),
        ..match number {
            0 => game_request(&players[0], &admin),
            1..=5 => game_request(&players[8], &players[number]),
            _ => game_request(&players[number % 8], &players[(number + 4) % 8]),
        }
    };
    let batch = async |size| {
        let requests = Vec::from_iter((0..size).map(request));
        let reply = call!(
            key.games()
                .batch_create_games(BatchCreateGamesRequest { requests: requests })
        )
        .await?;
        let results = reply
            .results
            .into_iter()
            .map(|each| match each.result.unwrap() {
                Game(game) => game.id,
                Failure(failure) => failure.reason,
            });
        Ok::<_, Status>(Vec::from_iter(results))
    };
    refused(
        batch(501).await,
        Code::InvalidArgument,
        ErrorReason::InvalidField,
    );
    let results = batch(500).await.unwrap();
    assert_eq!(results[0], "NOT_YOUR_PLAYER");
    assert_eq!(
        results[1..=5]
            .iter()
            .filter(|each| *each == "TOO_MANY_GAMES")
            .count(),
        3
    );
    assert_eq!(
        std::collections::BTreeSet::from_iter(&results).len(),
        2 + 2 + 494
    );
    assert_eq!(batch(60).await.unwrap(), results[..60]);
}

async fn an_adjudicated_result_counts_and_an_abort_does_not(back_end: BackEnd) {
    let site = Site::start(back_end);
    let admin = site.make_admin("admin").await;
    let [key, rival] = ["studio", "rival"].map(|name| site.key(name, "players,games"));
    let [ada, bob] = sign_in_all(&key, ["ada", "bob"]).await;
    let adjudicate = async |by: &Client, table: &Table, winner: Color, abort: bool| {
        let call = call!(by.games().adjudicate_game(AdjudicateGameRequest {
            game_id: &table.game.id,
            winner: winner,
            abort: abort,
            reason: "a dispute"
        }));
        call.await.map(|reply| result(&reply.game.unwrap()))
    };
    let mut tables = Vec::new();
    for _ in 0..3 {
        let mut table = start(&key, &ada, &bob).await;
        table.play("a2a3 a7a6 b2b3").await;
        tables.push(table);
    }
    refused(
        adjudicate(&rival, &tables[0], Color::White, false).await,
        Code::PermissionDenied,
        ErrorReason::NotYourPlayer,
    );
    refused(
        adjudicate(&key, &tables[0], Color::White, true).await,
        Code::InvalidArgument,
        ErrorReason::InvalidField,
    );
    assert_eq!(
        adjudicate(&key, &tables[0], Color::Unspecified, true)
            .await
            .unwrap(),
        (Color::Unspecified, EndReason::Adjudication)
    );
    for _ in 0..2 {
        assert_eq!(
            adjudicate(&key, &tables[1], Color::White, false)
                .await
                .unwrap(),
            (Color::White, EndReason::Adjudication)
        );
    }
    refused(
        adjudicate(&key, &tables[1], Color::Black, false).await,
        Code::FailedPrecondition,
        ErrorReason::GameOver,
    );
    refused(
        bob.try_move(&tables[1].game, "b7b6", Some(3)).await,
        Code::FailedPrecondition,
        ErrorReason::GameOver,
    );
    assert_eq!(bob.rating_after(1).await.rating.round(), 1662.0);
    assert_eq!(
        adjudicate(&admin, &tables[2], Color::Unspecified, false)
            .await
            .unwrap(),
        (Color::Unspecified, EndReason::Adjudication)
    );
    assert_eq!(bob.rating_after(2).await.games, 2);
    for (table, is_aborted) in tables.iter_mut().zip([true, false, false]) {
        let outcome = table.reload().await.outcome.as_ref().unwrap();
        assert_eq!(outcome.aborted, is_aborted);
    }
    let totals = call!(bob.results().get_statistics(GetStatisticsRequest {}))
        .await
        .unwrap()
        .statistics[0];
    assert_eq!([totals.wins, totals.losses, totals.draws], [1, 0, 1]);
    assert_eq!(
        audited(&admin, "AdjudicateGame", &tables[1].game.id)
            .await
            .detail,
        "a dispute"
    );
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn a_loss_on_time_comes_before_an_adjudication() {
    let site = Site::with_movable_clock(BackEnd::Embedded).await;
    let key = site.key("studio", "players,games");
    let [ada, bob] = sign_in_all(&key, ["ada", "bob"]).await;
    let game = create(
        &key,
        v1::CreateGameRequest {
            time_control: per_move(600),
            ..game_request(&ada, &bob)
        },
    )
    .await
    .unwrap();
    let mut table = Table {
        game,
        black: ada,
        white: bob,
    };
    table.play("a2a3 a7a6").await;
    site.skip(601);
    let late = call!(key.games().adjudicate_game(AdjudicateGameRequest {
        game_id: &table.game.id,
        winner: Color::Black,
        reason: "late"
    }));
    refused(late.await, Code::FailedPrecondition, ErrorReason::GameOver);
    assert_eq!(
        result(table.reload().await),
        (Color::White, EndReason::Timeout)
    );
}
