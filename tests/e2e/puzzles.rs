//! Puzzles, their ratings and the streak.

use tonic::Code;
use turnstone_api::v1::{self, ErrorReason, PuzzleResult, PuzzleVerdict, Variant::Breakthrough};
use turnstone_client::Client;
use turnstone_engine::{Engine, Level, Limits, Puzzle};
use turnstone_rules_core::{Game, Position, Variant};

use crate::harness::*;

on_both_back_ends!(the_first_try_is_rated_and_daily_puzzles_make_a_streak);

async fn daily(client: &Client) -> v1::Puzzle {
    call!(client.puzzles().get_daily_puzzle(GetDailyPuzzleRequest {
        variant: Breakthrough
    }))
    .await
    .unwrap()
    .puzzle
    .unwrap()
}

async fn give_up(client: &Client, puzzle: &v1::Puzzle) -> v1::TryPuzzleResponse {
    call!(client.puzzles().try_puzzle(TryPuzzleRequest {
        puzzle_id: &puzzle.id,
        give_up: true
    }))
    .await
    .unwrap()
}

async fn play(client: &Client, puzzle: &v1::Puzzle, moves: &[String]) -> v1::TryPuzzleResponse {
    call!(client.puzzles().try_puzzle(TryPuzzleRequest {
        puzzle_id: &puzzle.id,
        moves: moves
    }))
    .await
    .unwrap()
}

async fn solve(site: &Site, client: &Client, puzzle: &v1::Puzzle) -> v1::TryPuzzleResponse {
    let solution = give_up(&site.visitor(), puzzle).await.moves;
    let mut answer = play(client, puzzle, &solution[..1]).await;
    while answer.verdict() == PuzzleVerdict::GoOn {
        answer = play(client, puzzle, &solution[..=answer.moves.len()]).await;
    }
    assert_eq!(
        (answer.verdict(), &answer.moves),
        (PuzzleVerdict::Solved, &solution)
    );
    answer
}

async fn the_first_try_is_rated_and_daily_puzzles_make_a_streak(back_end: BackEnd) {
    let site = Site::with_movable_clock(back_end).await;
    // Noon, so that no midnight falls within a step.
    site.skip(DAY + DAY / 2 - site.time_in(0).seconds.cast_unsigned() % DAY);
    let [ada, bob] = site.register(["ada", "bob"]).await;
    let (first, same) = tokio::join!(daily(&ada), daily(&bob));
    assert_eq!(first, same);
    let solved = solve(&site, &ada, &first).await;
    assert!(solved.rating_change > 0.0 && solved.streak.unwrap().includes_today);
    assert_eq!(
        solve(&site, &ada, &first).await.rating.unwrap().rating,
        solved.rating.unwrap().rating
    );
    solve(&site, &site.guest().await.client, &first).await;
    let after = daily(&ada).await;
    assert!(after.rating < first.rating);
    assert_eq!(
        (after.try_count, after.my_result()),
        (1, PuzzleResult::Solved)
    );
    assert!(give_up(&bob, &first).await.rating_change < 0.0);
    assert_eq!(
        solve(&site, &bob, &first).await.streak.unwrap().days,
        0,
        "he had seen the solution"
    );

    site.skip(DAY);
    let second = daily(&ada).await;
    assert_ne!(second.id, first.id);
    let illegal = call!(ada.puzzles().try_puzzle(TryPuzzleRequest {
        puzzle_id: &second.id,
        moves: ["a1h8".to_owned()]
    }));
    refused(
        illegal.await,
        Code::InvalidArgument,
        ErrorReason::IllegalMove,
    );
    let right = give_up(&site.visitor(), &second).await.moves.remove(0);
    let other = second
        .legal_moves
        .iter()
        .find(|&legal| *legal != right)
        .unwrap();
    let wrong = play(&ada, &second, std::slice::from_ref(other)).await;
    assert!(
        wrong.verdict() == PuzzleVerdict::Wrong
            && wrong.moves.is_empty()
            && wrong.rating_change < 0.0
    );
    let later = solve(&site, &ada, &second).await;
    assert_eq!(
        (later.rating.unwrap().rating, later.streak.unwrap().days),
        (wrong.rating.unwrap().rating, 2)
    );
    assert_eq!(daily(&ada).await.my_result(), PuzzleResult::SolvedLater);

    site.skip(2 * DAY);
    let next = call!(ada.puzzles().get_next_puzzle(GetNextPuzzleRequest {
        variant: Breakthrough
    }))
    .await
    .unwrap()
    .puzzle
    .unwrap();
    assert_eq!(next.my_result(), PuzzleResult::Unspecified);
    solve(&site, &ada, &next).await;
    let record = call!(ada.puzzles().get_puzzle_record(GetPuzzleRecordRequest {}))
        .await
        .unwrap();
    assert_eq!(
        record.streak,
        Some(v1::PuzzleStreak {
            days: 0,
            longest_days: 2,
            includes_today: false
        })
    );
    assert_eq!(
        (record.ratings[0].try_count, record.ratings[0].solved_count),
        (3, 2)
    );
}

#[tokio::test]
async fn puzzles_come_from_the_site_s_games_and_from_the_command() {
    let site = Site::start_with(BackEnd::Embedded, &["--no-rate-limits"]);
    let visitor = site.visitor();
    let stored = async |puzzle: &Puzzle| {
        let id =
            turnstone_domain::TokenHash::of(format!("KB {}", puzzle.position()).as_bytes()).key();
        call!(visitor.puzzles().get_puzzle(GetPuzzleRequest {
            puzzle_id: format!("{id:032x}")
        }))
        .await
        .ok()?
        .puzzle
    };
    let printed = turnstone_test_stores::run(turnstone().args([
        "puzzles",
        "KB",
        "--count=2",
        "--add",
        &site.stores.arguments()[0],
    ]));
    assert_eq!(printed.lines().count(), 2);
    for line in printed.lines() {
        assert_eq!(stored(&line.parse().unwrap()).await.unwrap().game_id, "");
    }

    let mut engine = Engine::new(1);
    let with_a_puzzle = |seed| {
        let mut game = Game::new(Position::start(Variant::Breakthrough));
        while let Some(chosen) =
            engine.choose_within(&game, Level::ALL[1], Limits::nodes(200), seed)
        {
            game.play(chosen).unwrap();
        }
        Some((Puzzle::find_in(&mut engine, &game)?, game))
    };
    let (puzzle, game) = (1 << 50..).find_map(with_a_puzzle).unwrap();
    let mut table = site.table(None).await;
    for played in game.moves() {
        table.play(&played.to_string()).await;
    }
    assert_eq!(
        eventually("it is mined", async || stored(&puzzle).await)
            .await
            .game_id,
        table.game.id
    );
}
