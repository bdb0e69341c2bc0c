use std::time::Duration;

use tonic::Code;
use turnstone_api::v1::{self, Color, EndReason, ErrorReason};

use crate::harness::*;

on_both_back_ends!(
    a_first_move_gets_the_whole_of_a_per_move_clock,
    a_game_is_lost_on_time_with_nobody_connected,
    a_move_after_the_deadline_is_too_late_even_before_the_sweep,
    a_live_game_is_aborted_when_a_first_move_takes_thirty_seconds,
    a_deadline_is_judged_whether_moves_put_it_back_or_bring_it_forward,
    a_restart_costs_nobody_clock_time,
);

pub fn black_remaining(game: &v1::Game) -> f64 {
    Duration::try_from(game.clocks.unwrap().black_remaining.unwrap())
        .unwrap()
        .as_secs_f64()
}

async fn a_game_is_lost_on_time_with_nobody_connected(back_end: BackEnd) {
    let site = Site::with_movable_clock(back_end).await;
    let mut table = site.table(fischer(600, 100)).await;
    table.play("a2a3 a7a6").await;
    let clocks = table.game.clocks.unwrap();
    assert!((670.0..=700.0).contains(&black_remaining(&table.game)) && !clocks.paused);
    assert!(
        (seconds(clocks.deadline) - seconds(clocks.as_of) - black_remaining(&table.game)).abs()
            < 0.01
    );

    site.skip(640);
    assert!((1.0..=60.0).contains(&black_remaining(table.reload().await)));
    site.skip(61);
    // Only the ratings are read, so nothing but the sweep can have ended the game.
    assert!(table.white.rating_after(1).await.rating > 1500.0);
    assert_eq!(
        result(table.reload().await),
        (Color::White, EndReason::Timeout)
    );
    assert_eq!(black_remaining(&table.game), 0.0);
}

async fn a_deadline_is_judged_whether_moves_put_it_back_or_bring_it_forward(back_end: BackEnd) {
    let site = Site::with_movable_clock(back_end).await;
    let mut table = site.table(fischer(3600, 0)).await;
    table.play("a2a3 a7a6").await;
    site.skip(3000);
    table.play("b2b3").await;
    // This game's first deadline came later than the other's, so by its end the sweep has seen both.
    let mut witness = table.black.host(&table.white, per_move(30), false).await;
    site.skip(31);
    witness.await_end().await;
    assert_eq!(table.reload().await.outcome, None);

    // White had most of an hour, and Black has ten minutes.
    table.play("b7b6").await;
    site.skip(601);
    assert!(table.white.rating_after(1).await.rating > 1500.0);
}

async fn a_move_after_the_deadline_is_too_late_even_before_the_sweep(back_end: BackEnd) {
    let site = Site::with_movable_clock(back_end).await;
    let mut table = site.table(per_move(3600)).await;
    table.play("a2a3 a7a6").await;
    site.skip(3605);
    refused(
        table.black.try_move(&table.game, "b2b3", None).await,
        Code::FailedPrecondition,
        ErrorReason::GameOver,
    );
    assert_eq!(
        result(table.reload().await),
        (Color::White, EndReason::Timeout)
    );
}

async fn a_live_game_is_aborted_when_a_first_move_takes_thirty_seconds(back_end: BackEnd) {
    let site = Site::with_movable_clock(back_end).await;
    let mut table = site.table(fischer(600, 0)).await;
    site.skip(20);
    table.play("a2a3").await;
    let clocks = table.game.clocks.unwrap();
    assert!((seconds(clocks.deadline) - seconds(clocks.as_of) - 30.0).abs() < 0.01);
    site.skip(31);
    assert_eq!(
        result(table.await_end().await),
        (Color::Unspecified, EndReason::Aborted)
    );
}

async fn a_restart_costs_nobody_clock_time(back_end: BackEnd) {
    let mut site = Site::start(back_end);
    let mut table = site.table(per_move(5)).await;
    table.play("a2a3 a7a6").await;
    let first_deadline = seconds(table.game.clocks.unwrap().deadline);
    site.binary().process.kill();
    // The outage itself, which outlasts the clock.
    tokio::time::sleep(Duration::from_secs(6)).await;
    site.binary().start_again();

    let game = table.reload().await;
    assert_eq!((game.version, &game.outcome), (3, &None));
    let deadline = seconds(game.clocks.unwrap().deadline);
    assert!(
        deadline >= first_deadline + 6.0,
        "{deadline} after {first_deadline}"
    );
    assert_eq!(
        result(table.await_end().await),
        (Color::White, EndReason::Timeout)
    );
    assert!(seconds(table.game.end_time) >= deadline - 0.01);
}

async fn a_first_move_gets_the_whole_of_a_per_move_clock(back_end: BackEnd) {
    let site = Site::with_movable_clock(back_end).await;
    let mut table = site.table(per_move(3600)).await;
    site.skip(3500);
    table.play("a2a3").await;
    site.skip(3601);
    assert_eq!(
        result(table.await_end().await),
        (Color::Unspecified, EndReason::Aborted)
    );
}
