//! The engine's evaluation, and the opening explorer.

use tonic::Code;
use turnstone_api::v1::{self, Color, ErrorReason, Variant::Breakthrough};

use crate::harness::*;

on_both_back_ends!(the_explorer_counts_the_sites_games_apart_from_the_engines);

fn line(moves: &str) -> Vec<String> {
    moves.split_whitespace().map(Into::into).collect()
}

#[tokio::test]
async fn the_engine_evaluates_any_line_but_one_that_the_caller_is_playing() {
    let site = Site::start(BackEnd::Embedded);
    let [ada, bob, cai] = site.register(["ada", "bob", "cai"]).await;
    let evaluate = |player: &Player, start: &str, moves: &str| {
        call!(player.bots().evaluate_position(EvaluatePositionRequest {
            variant: Breakthrough,
            start_position: start,
            moves: line(moves)
        }))
    };
    let race = "a2a3 h7h6 a3a4 h6h5 a4a5 h5h4 a5a6 g7g6 a6b7 g6g5";
    let found = evaluate(&ada, "", race).await.unwrap();
    let score = found.score.unwrap();
    assert_eq!(
        (score.forced_winner(), score.plies_to_win),
        (Color::Black, 1)
    );
    assert!(
        ["b7a8", "b7c8"].contains(&&*found.best_line[0]),
        "{found:?}"
    );
    assert_eq!(
        evaluate(&ada, "", &format!("{race} b7a8"))
            .await
            .unwrap()
            .score,
        None
    );
    refused(
        evaluate(&ada, "", "a2a5").await,
        Code::InvalidArgument,
        ErrorReason::IllegalMove,
    );

    let mut table = ada.host(&bob, None, false).await;
    table.play("a2a3 h7h6").await;
    evaluate(&ada, "", race).await.unwrap();
    table.play("b2b3 g7g6").await;
    for (start, moves) in [
        ("", "b2b3 g7g6 a2a3 h7h6"),
        ("", "a2a3 h7h6 b2b3 g7g6 c2c3"),
        (&*table.game.position, ""),
    ] {
        refused(
            evaluate(&bob, start, moves).await,
            Code::FailedPrecondition,
            ErrorReason::GameRunning,
        );
    }
    evaluate(&bob, "", race).await.unwrap();
    evaluate(&cai, &table.game.position, "").await.unwrap();
    ada.resign(&table.game.id).await.unwrap();
    evaluate(&bob, &table.game.position, "").await.unwrap();
}

async fn the_explorer_counts_the_sites_games_apart_from_the_engines(back_end: BackEnd) {
    let site = Site::with_movable_clock(back_end).await;
    let admin = site.make_admin("admin").await;
    let [ada, bob] = site.register(["ada", "bob"]).await;
    let visitor = site.visitor();
    let explore = async |moves: &str| {
        site.skip(3600);
        let asked = call!(visitor.records().explore_opening(ExploreOpeningRequest {
            variant: Breakthrough,
            moves: line(moves)
        }));
        asked.await.unwrap().moves
    };
    let total = |results: Option<v1::OpeningResults>| {
        results.map_or(0, |each| each.black_wins + each.white_wins + each.draws)
    };
    let seeded = explore("").await;
    assert_eq!(
        seeded.iter().map(|each| total(each.self_play)).sum::<i32>(),
        400
    );
    assert!(seeded.iter().all(|each| total(each.site) == 0));

    let mut annulled = ada.host(&bob, None, true).await;
    annulled.lose_in_earnest(&ada).await;
    ada.host(&bob, None, false)
        .await
        .lose_in_earnest(&bob)
        .await;
    ada.host(&bob, None, false).await.lose(&bob).await;
    ada.host(&bob, None, false)
        .await
        .play("a2a3 a7a6 b2b3 b7b6 c2c3 c7c6 d2d3 d7d6 e2e3 e7e6")
        .await;
    let commonest = async |moves| {
        let first = explore(moves).await.swap_remove(0);
        let site = first.site.unwrap();
        (first.r#move, site.black_wins, site.white_wins, site.draws)
    };
    assert_eq!(commonest("").await, ("a2a3".into(), 1, 1, 0));
    call!(admin.results().annul_game(AnnulGameRequest {
        game_id: &annulled.game.id,
        reason: "Thrown"
    }))
    .await
    .unwrap();
    assert_eq!(
        commonest("b2b3 b7b6 a2a3 a7a6").await,
        ("c2c3".into(), 1, 0, 0)
    );
}
