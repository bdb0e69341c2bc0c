//! Ladders and tournaments that admit bots, round robins, and a tournament's export.

use tonic::Code;
use turnstone_api::v1::{
    self, Entrants, ErrorReason, GameFilter, TournamentFormat, TournamentStatus, time_control::Kind,
};

use crate::{
    bots::register_bot,
    harness::*,
    tournaments::{create, join, settings},
};

on_both_back_ends!(
    a_mixed_round_robin_rates_only_games_between_the_same_kind,
    a_ladder_admits_those_whom_its_maker_chose,
);

/// So many seconds, and a tenth more after each move.
pub fn with_a_tenth(initial: u64) -> Option<v1::TimeControl> {
    let fischer = v1::Fischer {
        initial: Some(duration(initial)),
        increment: Some(prost_types::Duration {
            seconds: 0,
            nanos: 100_000_000,
        }),
        cap: None,
    };
    Some(v1::TimeControl {
        kind: Some(Kind::Fischer(fischer)),
        ..Default::default()
    })
}

async fn a_mixed_round_robin_rates_only_games_between_the_same_kind(back_end: BackEnd) {
    let site = Site::start(back_end);
    let [ada] = site.register(["ada"]).await;
    call!(ada.profiles().update_profile(UpdateProfileRequest {
        display_name: "=1+1".to_owned()
    }))
    .await
    .unwrap();
    let players = [
        ada.clone(),
        register_bot(&site, "robot").await,
        register_bot(&site, "droid").await,
    ];
    let terms = v1::TournamentSettings {
        entrants: Entrants::HumansAndBots.into(),
        rated: true,
        ..settings(TournamentFormat::DoubleRoundRobin, 3)
    };
    let id = create(&ada, terms).await.unwrap().id;
    for player in &players {
        join(player, &id).await.unwrap();
    }
    // The one who joined later loses, so the table is known.
    for _ in 0..6 {
        let (game, pair) = eventually("a round starts", async || {
            for player in &players {
                if let Some(game) = player.list_games(GameFilter::Running, 5).await.pop() {
                    let plays = |own: &&Player| {
                        [&game.black, &game.white]
                            .iter()
                            .any(|side| side.as_ref().unwrap().id == own.id)
                    };
                    let pair: Vec<_> = players.iter().filter(plays).collect();
                    return Some((game, [pair[0], pair[1]]));
                }
            }
            None
        })
        .await;
        assert_eq!(game.rated, pair[0].id != ada.id);
        Table::of(&game.id, pair).await.lose(pair[1]).await;
    }
    let visitor = site.visitor();
    let finished = eventually("it ends", async || {
        let read = call!(
            visitor
                .tournaments()
                .get_tournament(GetTournamentRequest { tournament_id: &id })
        );
        read.await
            .unwrap()
            .tournament
            .filter(|read| read.status() == TournamentStatus::Finished)
    })
    .await;
    assert_eq!(
        (
            finished.round,
            finished.round_count,
            &*finished.winners[0].id
        ),
        (6, 6, &*ada.id)
    );

    let export = |token: &str| {
        call!(
            visitor
                .tournaments()
                .export_tournament(ExportTournamentRequest {
                    tournament_id: &id,
                    page_token: token
                })
        )
    };
    let whole = export("").await.unwrap();
    assert_eq!(
        whole.table,
        "\u{feff}rank,name,display_name,kind,status,points,wins,draws,losses,buchholz,sonneborn_berger,round,rating\r\n\
         1,\"ada\",\"'=1+1\",human,joined,4,4,0,0,0,4,6,1500\r\n\
         2,\"robot\",\"\",bot,joined,2,2,0,2,0,0,6,1500\r\n\
         3,\"droid\",\"\",bot,joined,0,0,0,4,0,0,6,1500\r\n"
    );
    let records = turnstone_rules_core::record::read(&whole.records, None);
    let tags: Vec<_> = records
        .map(|record| record.unwrap().tags[..2].to_vec())
        .collect();
    let expected = (1..=6).map(|round| {
        vec![
            ("Event".into(), "Cup".into()),
            ("Round".into(), round.to_string()),
        ]
    });
    assert_eq!(tags, expected.collect::<Vec<_>>());
    let rest = export("10").await.unwrap();
    assert!(
        rest.table.is_empty()
            && whole.records.ends_with(&rest.records)
            && rest.records.matches("[Event").count() == 1
    );
    refused(
        export("x").await,
        Code::InvalidArgument,
        ErrorReason::InvalidPageToken,
    );
}

async fn a_ladder_admits_those_whom_its_maker_chose(back_end: BackEnd) {
    let site = Site::start(back_end);
    let admin = site.make_admin("admin").await;
    let (robot, droid) = (
        register_bot(&site, "robot").await,
        register_bot(&site, "droid").await,
    );
    let create = async |entrants: Entrants, time_control| {
        let request = v1::CreateLadderRequest {
            name: "Steep".into(),
            variant: v1::Variant::Breakthrough.into(),
            entrants: entrants.into(),
            time_control,
            ..Default::default()
        };
        admin
            .ladders()
            .create_ladder(request)
            .await
            .map(|made| made.into_inner().ladder.unwrap().id)
    };
    let join = |player: &Player, id: &str| {
        call!(
            player
                .ladders()
                .join_ladder(JoinLadderRequest { ladder_id: id })
        )
    };
    let challenge = async |player: &Player, id: &str, opponent: &Player| {
        let made = call!(player.ladders().challenge_rung(ChallengeRungRequest {
            ladder_id: id,
            opponent_id: &opponent.id
        }));
        player.get_game(&made.await.unwrap().game_id).await.unwrap()
    };
    for quick in [with_a_tenth(60), fischer(60, 1)] {
        refused(
            create(Entrants::HumansAndBots, quick).await,
            Code::InvalidArgument,
            ErrorReason::InvalidTimeControl,
        );
    }
    let for_bots = create(Entrants::Bots, with_a_tenth(60)).await.unwrap();
    refused(
        join(&admin, &for_bots).await,
        Code::PermissionDenied,
        ErrorReason::BotsOnly,
    );
    let mixed = create(Entrants::HumansAndBots, None).await.unwrap();
    for (player, id) in [
        (&robot, &for_bots),
        (&droid, &for_bots),
        (&admin, &mixed),
        (&robot, &mixed),
    ] {
        join(player, id).await.unwrap();
    }
    let between_bots = challenge(&droid, &for_bots, &robot).await;
    assert_eq!(
        (between_bots.rated, between_bots.time_control),
        (true, with_a_tenth(60))
    );
    assert!(!challenge(&robot, &mixed, &admin).await.rated);
}

#[tokio::test]
async fn only_games_that_no_human_can_get_have_tenths() {
    let site = Site::start(BackEnd::Embedded);
    let [ada] = site.register(["ada"]).await;
    let (robot, droid) = (
        register_bot(&site, "robot").await,
        register_bot(&site, "droid").await,
    );
    let (variant, tenths) = (v1::Variant::Breakthrough, with_a_tenth(60));
    let is_refused = |result: Result<(), _>| {
        refused(
            result,
            Code::InvalidArgument,
            ErrorReason::InvalidTimeControl,
        )
    };
    for (challenger, opponent_id) in [(&ada, &*robot.id), (&robot, &ada.id), (&robot, "")] {
        let request = v1::CreateChallengeRequest {
            variant: variant.into(),
            opponent_id: opponent_id.into(),
            time_control: tenths,
            ..Default::default()
        };
        is_refused(challenger.create_challenge(request).await.map(drop));
    }
    is_refused(ada.create_ticket(variant, tenths, true).await.map(drop));
    let mixed = v1::TournamentSettings {
        entrants: Entrants::HumansAndBots.into(),
        time_control: tenths,
        ..settings(TournamentFormat::Swiss, 8)
    };
    is_refused(create(&ada, mixed).await.map(drop));

    let mut table = robot.host(&droid, tenths, true).await;
    table.lose(&droid).await;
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
            .contains("[TimeControl \"60+0.1\"]")
    );
    assert_eq!(
        robot.meet(&droid, variant, tenths).await.game.time_control,
        tenths
    );
}

#[tokio::test]
async fn a_tournament_for_bots_invites_and_admits_only_them() {
    let site = Site::start(BackEnd::Embedded);
    let [ada, bob] = site.register(["ada", "bob"]).await;
    let robot = register_bot(&site, "robot").await;
    let terms = |size| v1::TournamentSettings {
        entrants: Entrants::Bots.into(),
        invitation_only: true,
        ..settings(TournamentFormat::RoundRobin, size)
    };
    refused(
        create(&ada, terms(65)).await,
        Code::InvalidArgument,
        ErrorReason::InvalidField,
    );
    let id = create(&ada, terms(64)).await.unwrap().id;
    call!(
        ada.tournaments()
            .invite_to_tournament(InviteToTournamentRequest {
                tournament_id: &id,
                player_ids: [bob.id.clone(), robot.id.clone()]
            })
    )
    .await
    .unwrap();
    let seen = call!(
        bob.tournaments()
            .get_tournament(GetTournamentRequest { tournament_id: &id })
    );
    assert_eq!(
        seen.await.unwrap().tournament.unwrap().my_entry_status(),
        v1::EntryStatus::Unspecified
    );
    refused(
        join(&ada, &id).await,
        Code::PermissionDenied,
        ErrorReason::BotsOnly,
    );
    assert_eq!(join(&robot, &id).await.unwrap().player_count, 1);
}
