use futures_util::future::join_all;
use tonic::Code;
use turnstone_api::v1::{self, Color, EndReason, ErrorReason, GameFilter, Variant};

use crate::harness::*;

on_both_back_ends!(
    a_bad_move_is_refused_with_its_reason_and_changes_nothing,
    a_retried_move_is_played_once_even_after_the_end,
    of_racing_moves_one_is_played,
    a_winning_move_and_a_resignation_have_one_winner,
    resigning_before_both_have_moved_aborts,
    a_repetition_draws_and_is_rated,
    games_are_listed_by_urgency_and_paged,
);

const ONE_SHORT_OF_A_WIN: &str = "a2a3 h7h6 a3a4 h6h5 a4a5 h5h4 a5a6 h4h3 a6b7 h3g2";

async fn a_bad_move_is_refused_with_its_reason_and_changes_nothing(back_end: BackEnd) {
    use {Code::*, ErrorReason::*};
    let site = Site::start(back_end);
    let mut table = site.table(None).await;
    table.play("D2-D3 d7d6 d3d4 d6d5").await;
    let [eve] = site.register(["eve"]).await;
    let Table { game, black, white } = &table;
    let visitor = Player {
        client: site.visitor(),
        ..eve.clone()
    };

    let sentence = refused(
        black.try_move(game, "d4d5", None).await,
        InvalidArgument,
        IllegalMove,
    );
    assert_eq!(
        sentence,
        "The move (d4d5) is illegal: a piece cannot capture straight ahead."
    );
    for (player, text, ply, code, reason) in [
        (black, "resign", None, InvalidArgument, MalformedMove),
        (black, "", None, InvalidArgument, MalformedMove),
        (black, "a2a3", Some(-1), InvalidArgument, InvalidField),
        (black, "a2a3", Some(0), Aborted, StalePly),
        (black, "a2a3", Some(6), Aborted, StalePly),
        (white, "d2d3", Some(0), Aborted, StalePly),
        (white, "a7a6", None, FailedPrecondition, NotYourTurn),
        (white, "a7a6", Some(4), FailedPrecondition, NotYourTurn),
        (&eve, "a2a3", None, PermissionDenied, NotYourGame),
        (&visitor, "a2a3", None, Unauthenticated, TokenMissing),
    ] {
        refused(player.try_move(game, text, ply).await, code, reason);
    }
    refused(eve.resign(&game.id).await, PermissionDenied, NotYourGame);
    for unknown in [&eve.id, "nonsense"] {
        refused(black.get_game(unknown).await, NotFound, GameNotFound);
    }
    let after = visitor.get_game(&game.id).await.unwrap();
    assert_eq!(
        (after.version, after.moves.join(" ").as_str()),
        (5, "d2d3 d7d6 d3d4 d6d5")
    );
}

async fn a_retried_move_is_played_once_even_after_the_end(back_end: BackEnd) {
    let site = Site::start(back_end);
    let mut table = site.table(None).await;
    table.play(ONE_SHORT_OF_A_WIN).await;
    assert_eq!(table.game.captured_squares, ["g2"]);
    let Table { game, black, white } = &table;
    for copy in join_all((0..8).map(|_| black.try_move(game, "b7a8", Some(10)))).await {
        assert_eq!(
            copy.map(|game| (game.version, game.moves.len())).unwrap(),
            (12, 11)
        );
    }
    assert_eq!(
        white.try_move(game, "h7h6", Some(1)).await.unwrap().version,
        12
    );
    refused(
        white.try_move(game, "g2h1", Some(11)).await,
        Code::FailedPrecondition,
        ErrorReason::GameOver,
    );
    refused(
        white.resign(&game.id).await,
        Code::FailedPrecondition,
        ErrorReason::GameOver,
    );
}

async fn of_racing_moves_one_is_played(back_end: BackEnd) {
    let site = Site::start(back_end);
    let mut table = site.table(None).await;
    let attempts = table
        .game
        .legal_moves
        .iter()
        .map(|text| table.black.try_move(&table.game, text, Some(0)));
    let (played, lost): (Vec<_>, Vec<_>) = join_all(attempts)
        .await
        .into_iter()
        .partition(Result::is_ok);
    assert_eq!((played.len(), lost.len()), (1, 21));
    lost.into_iter()
        .for_each(|attempt| drop(refused(attempt, Code::Aborted, ErrorReason::StalePly)));
    assert_eq!(
        table.reload().await.moves,
        played[0].as_ref().unwrap().moves
    );
}

async fn a_winning_move_and_a_resignation_have_one_winner(back_end: BackEnd) {
    let site = Site::start(back_end);
    let [ada, bob] = site.register(["ada", "bob"]).await;
    for mut table in tables(&ada, &bob, 8).await {
        table.play(ONE_SHORT_OF_A_WIN).await;
        let Table { game, black, .. } = &table;
        let (won, resigned) =
            tokio::join!(black.try_move(game, "b7a8", None), black.resign(&game.id));
        assert_ne!(won.is_ok(), resigned.is_ok());
        assert_eq!(
            table.reload().await.outcome,
            won.or(resigned).unwrap().outcome
        );
    }
    assert_eq!(ada.rating_after(8).await.games, 8);
}

pub async fn tables(ada: &Player, bob: &Player, count: u64) -> Vec<Table> {
    let mut tables = Vec::new();
    for days in 1..=count {
        tables.push(
            ada.meet(bob, Variant::Breakthrough, per_move(days * DAY))
                .await,
        );
    }
    tables
}

async fn resigning_before_both_have_moved_aborts(back_end: BackEnd) {
    let site = Site::start(back_end);
    let mut aborted = site.table(None).await;
    aborted.play("a2a3").await;
    let request = v1::ResignRequest {
        game_id: aborted.game.id.clone(),
        request_id: "r1".into(),
    };
    for _ in 0..2 {
        let game = aborted
            .black
            .games()
            .resign(request.clone())
            .await
            .unwrap()
            .into_inner()
            .game
            .unwrap();
        assert_eq!(
            (result(&game), game.version),
            ((Color::Unspecified, EndReason::Aborted), 3)
        );
        assert!(game.legal_moves.is_empty() && game.clocks.unwrap().deadline.is_none());
    }

    let mut counted = aborted
        .black
        .meet(&aborted.white, Variant::Breakthrough, None)
        .await;
    let white = counted.white.clone();
    counted.lose(&white).await;
    assert_eq!(
        result(&counted.game),
        (Color::Black, EndReason::Resignation)
    );
    white.rating_after(1).await;
    assert_eq!(
        white
            .rating_changes()
            .await
            .iter()
            .map(|c| &c.game_id)
            .collect::<Vec<_>>(),
        [&counted.game.id]
    );
}

async fn a_repetition_draws_and_is_rated(back_end: BackEnd) {
    let site = Site::start(back_end);
    let [ada, bob] = site.register(["ada", "bob"]).await;
    let mut table = ada.meet(&bob, Variant::HasamiModern, None).await;
    table.play("a2a3 a8a7 a3a2 a7a8 a2a3 a8a7 a3a2 a7a8").await;
    assert_eq!(
        result(&table.game),
        (Color::Unspecified, EndReason::Repetition)
    );
    let rating = ada.rating_after(1).await;
    assert!(
        rating.rating == 1500.0 && rating.deviation < 300.0 && rating.speed() == v1::Speed::Slow
    );
}

async fn games_are_listed_by_urgency_and_paged(back_end: BackEnd) {
    let site = Site::start(back_end);
    let [ada, bob] = site.register(["ada", "bob"]).await;
    let mut tables = tables(&ada, &bob, 8).await;
    let mine = [1, 4, 7];
    let theirs = [0, 5];
    let finished = [3, 6, 2];
    for index in mine.into_iter().chain(theirs) {
        if (tables[index].mover().id == ada.id) != mine.contains(&index) {
            tables[index].play("a2a3").await;
        }
    }
    for index in finished.into_iter().rev() {
        tables[index].lose(&bob).await;
    }

    for (filter, expected) in [
        (
            GameFilter::Unspecified,
            [&mine[..], &theirs, &finished].concat(),
        ),
        (GameFilter::Running, [&mine[..], &theirs].concat()),
        (GameFilter::MyTurn, mine.to_vec()),
        (GameFilter::Finished, finished.to_vec()),
    ] {
        for page_size in [1, 2, 3, 50] {
            let listed = ada.list_games(filter, page_size).await.into_iter();
            let order: Vec<_> = listed
                .map(|game| tables.iter().position(|t| t.game.id == game.id).unwrap())
                .collect();
            assert_eq!(order, expected, "{filter:?} by {page_size}");
        }
    }

    let list = async |player_id: &str, page_token| {
        let request = v1::ListGamesRequest {
            player_id: player_id.into(),
            page_size: 1,
            page_token,
            filter: 0,
        };
        site.visitor().games().list_games(request).await
    };
    let adas_token = list(&ada.id, String::new())
        .await
        .unwrap()
        .into_inner()
        .next_page_token;
    refused(
        list(&bob.id, adas_token).await,
        Code::InvalidArgument,
        ErrorReason::InvalidPageToken,
    );
    refused(
        list(&tables[0].game.id, String::new()).await,
        Code::NotFound,
        ErrorReason::PlayerNotFound,
    );
}

#[tokio::test]
async fn a_visitor_can_have_moves_validated() {
    let site = Site::start(BackEnd::Embedded);
    let variants = site
        .visitor()
        .rules()
        .list_variants(v1::ListVariantsRequest {})
        .await
        .unwrap()
        .into_inner()
        .variants;
    let summary: Vec<_> = variants
        .iter()
        .map(|v| (v.code.as_str(), v.size, &v.white_shaded_ranks[..]))
        .collect();
    assert_eq!(
        summary[..3],
        [
            ("HS", 9, &[8, 9][..]),
            ("HT", 9, &[8, 9]),
            ("KB", 8, &[1, 8])
        ]
    );

    let validate = async |start: &str, moves: &[&str]| {
        let moves = moves.iter().map(ToString::to_string).collect();
        let request = v1::ValidateMovesRequest {
            variant: Variant::Breakthrough.into(),
            start_position: start.into(),
            moves,
            ..Default::default()
        };
        site.visitor()
            .rules()
            .validate_moves(request)
            .await
            .map(tonic::Response::into_inner)
    };
    assert_eq!(validate("", &[]).await.unwrap().legal_moves.len(), 22);
    let won = validate("8/8/8/4w3/3b4/8/8/8 b", &["d4xe5"]).await.unwrap();
    assert_eq!(
        (won.position.as_str(), won.outcome.unwrap().reason()),
        ("8/8/8/4b3/8/8/8/8 w", EndReason::Captures)
    );
    let sentence = refused(
        validate("", &["a2a3", "a3a4"]).await,
        Code::InvalidArgument,
        ErrorReason::IllegalMove,
    );
    assert!(
        sentence.starts_with("Move 2 (a3a4) is illegal"),
        "{sentence}"
    );
    refused(
        validate("8/8 b", &[]).await,
        Code::InvalidArgument,
        ErrorReason::InvalidPosition,
    );
}

#[tokio::test]
async fn a_move_can_be_answered_without_its_game() {
    let site = Site::start(BackEnd::Embedded);
    let mut table = site.table(None).await;
    for (omit_game, is_shown) in [(true, false), (true, false), (false, true)] {
        let moved = call!(table.black.games().make_move(MakeMoveRequest {
            game_id: &table.game.id,
            r#move: "a2a3",
            ply: 0,
            omit_game: omit_game
        }));
        let reply = moved.await.unwrap();
        assert_eq!((reply.version, reply.game.is_some()), (2, is_shown));
    }
    assert_eq!(table.reload().await.moves, ["a2a3"]);
}
