//! Clocks that stand still on Saturdays and Sundays.

use tonic::Code;
use turnstone_api::v1::{self, Color, EndReason, ErrorReason};

use crate::harness::*;

on_both_back_ends!(a_weekend_costs_no_time_even_after_outages);

fn with_weekends(control: Option<v1::TimeControl>) -> Option<v1::TimeControl> {
    control.map(|control| v1::TimeControl {
        pause_on_weekends: true,
        ..control
    })
}

async fn a_weekend_costs_no_time_even_after_outages(back_end: BackEnd) {
    let site = Site::with_movable_clock(back_end).await;
    let [ada, bob] = site.register(["ada", "bob"]).await;
    let live = v1::CreateChallengeRequest {
        variant: 3,
        time_control: with_weekends(per_move(600)),
        ..Default::default()
    };
    refused(
        ada.create_challenge(live).await,
        Code::InvalidArgument,
        ErrorReason::InvalidTimeControl,
    );
    call!(ada.vacations().update_vacation(UpdateVacationRequest {
        start_automatically: false
    }))
    .await
    .unwrap();

    let mut table = ada.host(&bob, with_weekends(per_move(DAY)), false).await;
    table.play("a2a3").await;
    // 1970 began on a Thursday.
    let friday_noon = DAY + DAY / 2;
    let now = site.time_in(0).seconds as u64;
    let to_friday_noon = 14 * DAY + friday_noon - now % (7 * DAY);
    site.skip_as_outage(to_friday_noon);
    let deadline = seconds(table.game.clocks.unwrap().deadline);
    eventually("the outage is booked", async || {
        (seconds(table.reload().await.clocks.unwrap().deadline) > deadline + DAY as f64)
            .then_some(())
    })
    .await;
    table.play("a7a6").await;
    assert_eq!(table.game.time_control, with_weekends(per_move(DAY)));
    let saturday = (now + to_friday_noon + DAY / 2) as f64;
    let days_from_saturday =
        |time| ((seconds(time) - saturday) / DAY as f64 * 100.0).round() / 100.0;
    let clocks = table.game.clocks.unwrap();
    assert_eq!(
        [
            clocks.weekend_start_time,
            clocks.weekend_end_time,
            clocks.deadline
        ]
        .map(days_from_saturday),
        [0.0, 2.0, 2.5]
    );
    assert!(!clocks.paused && clocks.weekend_end_time.unwrap().nanos == 0);
    let record = call!(ada.records().export_game(ExportGameRequest {
        game_id: &table.game.id
    }));
    assert!(
        record
            .await
            .unwrap()
            .document
            .unwrap()
            .text
            .contains("[WeekendPause \"yes\"]")
    );

    site.skip(2 * DAY);
    let clocks = table.reload().await.clocks.unwrap();
    assert!(
        clocks.paused && (days(clocks.black_remaining) - 0.5).abs() < 0.01,
        "{clocks:?}"
    );
    table.play("b2b3 b7b6").await;
    assert_eq!(days_from_saturday(table.game.clocks.unwrap().deadline), 3.0);
    site.skip(DAY + DAY / 2 - 600);
    let clocks = table.reload().await.clocks.unwrap();
    assert!(table.game.outcome.is_none() && !clocks.paused);
    site.skip(601);
    assert_eq!(
        result(table.await_end().await),
        (Color::White, EndReason::Timeout)
    );
}
