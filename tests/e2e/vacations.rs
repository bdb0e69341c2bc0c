use futures_util::{TryStreamExt, future::join_all};
use tonic::{Code, Status};
use turnstone_api::v1::{self, Color, EndReason, ErrorReason};
use turnstone_domain::{Clock, Timestamp};

use crate::harness::*;

on_both_back_ends!(
    an_outage_across_new_year_uses_no_allowance,
    a_vacation_stops_slow_clocks_and_opponents_see_it,
    a_vacation_starts_and_ends_by_itself,
    a_game_is_lost_when_the_vacation_is_used_up_or_turned_off,
    starts_and_stops_that_race_moves_leave_every_game_in_step,
    more_games_than_one_transaction_takes_fare_as_a_few_would,
);

/// A site early in January, so that no test meets the end of a year.
async fn site_in_january(back_end: BackEnd) -> (Site, [Player; 2]) {
    let site = Site::with_movable_clock(back_end).await;
    let now = Clock::system_time();
    site.skip(
        Timestamp::start_of_year(now.year() + 1)
            .since(now)
            .as_secs()
            + DAY,
    );
    let players = site.register(["ada", "bob"]).await;
    (site, players)
}

pub async fn vacation(player: &Player) -> v1::Vacation {
    call!(player.vacations().get_vacation(GetVacationRequest {}))
        .await
        .unwrap()
        .vacation
        .unwrap()
}

pub async fn go_away(player: &Player) -> Result<v1::Vacation, Status> {
    Ok(
        call!(player.vacations().start_vacation(StartVacationRequest {}))
            .await?
            .vacation
            .unwrap(),
    )
}

async fn come_back(player: &Player) -> Result<v1::Vacation, Status> {
    Ok(
        call!(player.vacations().stop_vacation(StopVacationRequest {}))
            .await?
            .vacation
            .unwrap(),
    )
}

/// A rated game in which both have moved, and `host` is to move.
async fn under_way(host: &Player, guest: &Player, seconds: u64) -> Table {
    let mut table = host.host(guest, per_move(seconds), true).await;
    table.play("a2a3 a7a6").await;
    table
}

#[track_caller]
fn assert_days(duration: Option<prost_types::Duration>, expected: f64) {
    assert!(
        (days(duration) - expected).abs() < 0.01,
        "{} days",
        days(duration)
    );
}

async fn a_vacation_stops_slow_clocks_and_opponents_see_it(back_end: BackEnd) {
    let (site, [ada, bob]) = site_in_january(back_end).await;
    let mut slow = under_way(&ada, &bob, 3 * DAY).await;
    site.skip(DAY);
    let mut live = under_way(&ada, &bob, 600).await;
    let mut states = bob.watch_game(&slow.game.id);
    states.try_next().await.unwrap();
    let started = go_away(&ada).await.unwrap();
    let seen = states.try_next().await.unwrap().unwrap().clocks.unwrap();
    assert!(seen.paused && seen.white_vacation_end_time.is_none());
    assert!((seconds(seen.black_vacation_end_time) - seconds(started.end_time)).abs() < 60.0);
    let mut begun_meanwhile = ada.host(&bob, per_move(DAY), true).await;

    site.skip(10 * DAY);
    assert_eq!(
        result(live.await_end().await),
        (Color::White, EndReason::Timeout)
    );
    let back = come_back(&ada).await.unwrap();
    assert!(!back.active);
    assert_days(back.remaining, 20.0);
    let clocks = slow.reload().await.clocks.unwrap();
    assert!(!clocks.paused && clocks.black_vacation_end_time.is_none());
    assert_days(clocks.black_remaining, 2.0);
    assert_days(
        begun_meanwhile
            .reload()
            .await
            .clocks
            .unwrap()
            .black_remaining,
        1.0,
    );
}

async fn a_vacation_starts_and_ends_by_itself(back_end: BackEnd) {
    let (site, [ada, bob]) = site_in_january(back_end).await;
    let mut never_begun = ada.host(&bob, per_move(DAY), true).await;
    let mut urgent = under_way(&ada, &bob, 3 * DAY).await;
    let mut relaxed = under_way(&ada, &bob, 7 * DAY).await;
    site.skip(8 * DAY);
    let away = eventually("it starts", async || {
        Some(vacation(&ada).await).filter(|away| away.started_automatically)
    })
    .await;
    assert_days(away.remaining, 25.0);
    assert_eq!(result(never_begun.reload().await).1, EndReason::Aborted);
    let refusal = come_back(&ada).await.unwrap_err();
    let info = tonic_types::StatusExt::get_details_error_info(&refusal).unwrap();
    assert_eq!(info.metadata["game_id"], urgent.game.id);
    refused(
        Err::<(), _>(refusal),
        Code::FailedPrecondition,
        ErrorReason::ClockEmpty,
    );

    urgent.play("b2b3").await;
    assert_eq!(
        (
            vacation(&ada).await.active,
            urgent.game.clocks.unwrap().black_vacation_end_time
        ),
        (false, None)
    );
    assert_days(relaxed.reload().await.clocks.unwrap().black_remaining, 4.0);

    // A move that arrives before any sweep has seen the deadline is saved as well.
    bob.resign(&urgent.game.id).await.unwrap();
    site.skip(5 * DAY);
    relaxed.play("b2b3").await;
    assert_days(vacation(&ada).await.remaining, 24.0);
}

async fn a_game_is_lost_when_the_vacation_is_used_up_or_turned_off(back_end: BackEnd) {
    let (site, [ada, bob]) = site_in_january(back_end).await;
    let mut saved = under_way(&ada, &bob, DAY).await;
    let mut unsaved = under_way(&bob, &ada, DAY).await;
    call!(bob.vacations().update_vacation(UpdateVacationRequest {
        start_automatically: false
    }))
    .await
    .unwrap();
    site.skip(31 * DAY - 600);
    assert_eq!(
        result(unsaved.await_end().await),
        (Color::White, EndReason::Timeout)
    );
    assert_days(vacation(&bob).await.remaining, 30.0);
    eventually("she is away", async || {
        saved.reload().await.clocks.unwrap().black_vacation_end_time
    })
    .await;

    site.skip(601);
    assert_eq!(
        result(saved.await_end().await),
        (Color::White, EndReason::Timeout)
    );
    refused(
        go_away(&ada).await,
        Code::FailedPrecondition,
        ErrorReason::NoVacationLeft,
    );
    site.skip(365 * DAY);
    assert_days(go_away(&ada).await.unwrap().remaining, 30.0);
}

async fn starts_and_stops_that_race_moves_leave_every_game_in_step(back_end: BackEnd) {
    let (_site, [ada, bob]) = site_in_january(back_end).await;
    let toggle = async |player: &Player, ends_away: bool| {
        for turn in 0..12 {
            if (turn % 2 == 1) == ends_away {
                go_away(player).await
            } else {
                come_back(player).await
            }
            .unwrap();
        }
    };
    let play = async || {
        let mut table = under_way(&ada, &bob, DAY).await;
        table.play("b2b3 b7b6 c2c3 c7c6").await;
        table
    };
    let (tables, (), ()) = tokio::join!(
        join_all((0..6).map(|_| play())),
        toggle(&ada, true),
        toggle(&bob, false)
    );
    for mut table in tables {
        let clocks = table.reload().await.clocks.unwrap();
        assert!(
            clocks.paused
                && clocks.black_vacation_end_time.is_some()
                && clocks.white_vacation_end_time.is_none()
        );
        assert_eq!(table.game.moves.len(), 6);
    }
}

async fn more_games_than_one_transaction_takes_fare_as_a_few_would(back_end: BackEnd) {
    let (site, [ada, bob]) = site_in_january(back_end).await;
    let mut relaxed = under_way(&ada, &bob, 10 * DAY).await;
    let mut urgent = Vec::new();
    for _ in 0..7 {
        urgent.extend(join_all((0..5).map(|_| under_way(&ada, &bob, 3 * DAY))).await);
    }
    site.skip(DAY);
    go_away(&ada).await.unwrap();
    site.skip(10 * DAY);
    come_back(&ada).await.unwrap();
    for table in &mut urgent {
        let clocks = table.reload().await.clocks.unwrap();
        assert!(!clocks.paused);
        assert_days(clocks.black_remaining, 2.0);
    }

    // Two days on the clocks, the other 20 of the vacation, and one more.
    site.skip(23 * DAY);
    for table in &mut urgent {
        assert_eq!(result(table.await_end().await).1, EndReason::Timeout);
    }
    assert_days(relaxed.reload().await.clocks.unwrap().black_remaining, 6.0);
    assert_days(vacation(&ada).await.remaining, 0.0);
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
#[ignore = "needs PostgreSQL and Redis: use tests/run"]
async fn a_start_that_fails_half_way_reaches_the_other_games_by_itself() {
    let (site, [ada, bob]) = site_in_january(BackEnd::Cluster).await;
    let urgent = under_way(&ada, &bob, 3 * DAY).await;
    site.copy_game(&urgent.game.id, 100);
    let mut last = under_way(&ada, &bob, 10 * DAY).await;
    site.postgres().execute(&format!(
        "ALTER TABLE games ADD CONSTRAINT failure CHECK (id <> '{}' OR black_away_until IS NULL)",
        last.game.id
    ));
    go_away(&ada).await.unwrap_err();
    assert!(vacation(&ada).await.active);
    assert_eq!(
        last.reload().await.clocks.unwrap().black_vacation_end_time,
        None
    );

    site.skip(DAY);
    site.postgres()
        .execute("ALTER TABLE games DROP CONSTRAINT failure");
    let clocks = eventually("its clock stops", async || {
        last.reload()
            .await
            .clocks
            .filter(|clocks| clocks.black_vacation_end_time.is_some())
    })
    .await;
    assert_days(clocks.black_remaining, 10.0);
}

async fn an_outage_across_new_year_uses_no_allowance(back_end: BackEnd) {
    let clock = Clock::default();
    clock.set(Timestamp::start_of_year(2031) - std::time::Duration::from_secs(3 * DAY));
    let site = Site::in_process(Stores::new(back_end), clock, &[]).await;
    let [ada, bob] = site.register(["ada", "bob"]).await;
    let mut table = ada.host(&bob, None, false).await;
    go_away(&ada).await.unwrap();
    let mut await_days_left = async |expected: f64| {
        eventually("the vacation and the game agree on it", async || {
            let own = vacation(&ada).await;
            let clocks = table.reload().await.clocks.unwrap();
            let ends = [own.end_time, clocks.black_vacation_end_time];
            let days_to = ends.map(|end| (seconds(end) - seconds(clocks.as_of)) / DAY as f64);
            [days(own.remaining), days_to[0], days_to[1]]
                .iter()
                .all(|left| (left - expected).abs() < 0.01)
                .then_some(())
        })
        .await;
    };
    site.skip_as_outage(8 * DAY);
    await_days_left(30.0).await;
    site.skip(DAY);
    await_days_left(29.0).await;
    site.skip_as_outage(4 * DAY);
    await_days_left(29.0).await;
}
