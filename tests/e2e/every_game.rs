//! What a site does for every listed game. A new game is tested here without a line of its own.

use tonic::{Code, Status};
use turnstone_api::v1::{
    self, ErrorReason, TournamentStatus, read_records_request::Source, read_result,
};
use turnstone_rules_core::Variant;

use crate::{
    bots::{challenge_computer, play_badly},
    conditional_moves::{branch, plan},
    harness::*,
    offers::take_back,
};

on_both_back_ends!(each_game_is_matched_played_rated_and_exported);

async fn listed(site: &Site) -> Vec<v1::VariantInfo> {
    let visitor = site.visitor();
    let listed = call!(visitor.rules().list_variants(ListVariantsRequest {}));
    let variants = listed.await.unwrap().variants;
    assert_eq!(variants.len(), Variant::ALL.len());
    variants
}

pub async fn has_a_ladder_and_a_tournament(site: &Site) {
    let visitor = site.visitor();
    let ladders = call!(visitor.ladders().list_ladders(ListLaddersRequest {}));
    let ladders = ladders.await.unwrap().ladders;
    for game in listed(site).await {
        let is_its_own =
            |ladder: &&v1::Ladder| ladder.name == game.name && ladder.variant == game.variant;
        assert_eq!(
            ladders.iter().filter(is_its_own).count(),
            1,
            "{}",
            game.name
        );
        let open = call!(
            visitor
                .tournaments()
                .list_tournaments(ListTournamentsRequest {
                    variant: game.variant,
                    status: TournamentStatus::Open
                })
        );
        let settings = open
            .await
            .unwrap()
            .tournaments
            .into_iter()
            .flat_map(|open| open.settings);
        let own = settings.filter(|own| own.recurring && own.name == format!("{} Open", game.name));
        assert_eq!(own.count(), 1, "{}", game.name);
    }
}

async fn each_game_is_matched_played_rated_and_exported(back_end: BackEnd) {
    let site = Site::start(back_end);
    has_a_ladder_and_a_tournament(&site).await;
    let [ada, bob] = site.register(["ada", "bob"]).await;
    for game in listed(&site).await {
        let mut table = ada.meet(&bob, game.variant(), None).await;
        assert_eq!(table.game.position, game.start_position);
        let garbled = table.black.try_move(&table.game, "a0", None).await;
        let sentence = refused(garbled, Code::InvalidArgument, ErrorReason::MalformedMove);
        assert!(sentence.contains(&game.example_move), "{sentence}");
        while table.game.outcome.is_none() && table.game.moves.len() < 70 {
            let legal = &table.game.legal_moves;
            assert!(legal.is_sorted());
            table
                .play(&legal[table.game.moves.len() * 7 % legal.len()].clone())
                .await;
        }
        if table.game.outcome.is_none() {
            table.game = ada.resign(&table.game.id).await.unwrap();
        }
        let played = table.game.clone();
        assert_eq!(table.reload().await.position, played.position);
        eventually("the game is rated", async || {
            let mut ratings = ada.list_ratings(&ada.id).await.unwrap().into_iter();
            ratings.find(|rating| rating.variant == game.variant && rating.games == 1)
        })
        .await;

        let export = call!(ada.records().export_game(ExportGameRequest {
            game_id: &played.id
        }));
        let source = Source::Text(export.await.unwrap().document.unwrap().text);
        let read = call!(
            ada.records()
                .read_records(ReadRecordsRequest { source: source })
        );
        let Some(read_result::Result::Record(record)) =
            read.await.unwrap().results.remove(0).result
        else {
            panic!("{} does not read back", game.name);
        };
        assert_eq!(
            (
                record.variant,
                record.moves,
                record.outcome,
                record.black_name
            ),
            (
                played.variant,
                played.moves,
                played.outcome,
                played.black.unwrap().name
            )
        );
    }
}

#[tokio::test]
async fn each_game_is_taught_and_drawn_and_has_plans_takebacks_and_a_computer() {
    let site = Site::start(BackEnd::Embedded);
    let [ada, bob] = site.register(["ada", "bob"]).await;
    let variants = listed(&site).await;
    assert_eq!(variants.iter().filter(|game| game.is_default).count(), 1);
    for game in variants {
        let variant = game.variant();
        let rules = call!(ada.rules().get_rules(GetRulesRequest { variant: variant }));
        let lessons = rules.await.unwrap().lessons;
        let diagram = lessons
            .into_iter()
            .find_map(|lesson| lesson.diagram)
            .unwrap();
        let drawn = call!(ada.records().draw_position(DrawPositionRequest {
            variant: variant,
            position: diagram.position
        }));
        assert!(
            drawn
                .await
                .unwrap()
                .document
                .unwrap()
                .text
                .contains(&game.name)
        );

        let mut table = ada.host_from(&bob, variant, "").await;
        let after = call!(ada.rules().validate_moves(ValidateMovesRequest {
            variant: variant,
            moves: [game.example_move.clone()]
        }));
        let reply = after.await.unwrap().legal_moves.remove(0);
        let tree = [branch(&game.example_move, &reply, &[])];
        plan(&bob, &table.game, &tree).await.unwrap();
        table.play(&game.example_move).await;
        assert_eq!(table.game.moves, [game.example_move, reply]);
        assert_eq!(
            take_back(&ada, &bob, &table.game).await.position,
            game.start_position
        );

        let id = challenge_computer(&ada, 2, variant, None).await;
        assert!(play_badly(&ada, &id, 6).await.moves.len() >= 6);
    }
}

#[tokio::test]
async fn a_compulsory_capture_is_shown_and_a_chain_is_one_move() {
    let site = Site::start(BackEnd::Embedded);
    let [ada, bob] = site.register(["ada", "bob"]).await;
    let start = "1w6/8/5w2/8/3w4/2b5/8/6b1 b";
    let mut table = ada.host_from(&bob, v1::Variant::Checkers, start).await;
    assert!(table.game.capture_required);
    let half = ada.try_move(&table.game, "c3e5", None).await;
    assert_eq!(
        refused(half, Code::InvalidArgument, ErrorReason::IllegalMove),
        "The move (c3e5) is illegal: the piece can jump again from e5, and so it must."
    );
    table.play("C3xE5xG7").await;
    let game = &table.game;
    assert_eq!(
        (game.moves.join(" "), game.captured_squares.join(" ")),
        ("c3e5g7".into(), "d4 f6".into())
    );
    assert!(!game.capture_required);
    assert_eq!(
        ada.try_move(game, "c3e5g7", Some(0)).await.unwrap().version,
        game.version
    );
}

pub async fn try_challenge(
    player: &Player,
    opponent_id: &str,
    variant: v1::Variant,
) -> Result<v1::Challenge, Status> {
    let request = v1::CreateChallengeRequest {
        opponent_id: opponent_id.into(),
        variant: variant.into(),
        ..Default::default()
    };
    player.create_challenge(request).await
}

#[tokio::test]
async fn a_player_is_challenged_only_to_the_games_that_they_name() {
    let site = Site::start(BackEnd::Embedded);
    let [ada, bob] = site.register(["ada", "bob"]).await;
    let name = |games: &str| {
        let preferences = v1::Preferences {
            challenge_variants: Some(games.into()),
            ..Default::default()
        };
        call!(bob.profiles().update_preferences(UpdatePreferencesRequest {
            preferences: preferences
        }))
    };
    refused(
        name("KB,chess").await,
        Code::InvalidArgument,
        ErrorReason::InvalidField,
    );
    let saved = name("checkers, kb,KB").await.unwrap().preferences.unwrap();
    assert_eq!(saved.challenge_variants(), "KB,CK");
    let reversi = try_challenge(&ada, &bob.id, v1::Variant::Reversi).await;
    assert_eq!(
        refused(
            reversi,
            Code::FailedPrecondition,
            ErrorReason::PlayerUnavailable
        ),
        "This player takes no challenges to Reversi."
    );
    try_challenge(&ada, &bob.id, v1::Variant::Checkers)
        .await
        .unwrap();
    try_challenge(&bob, &ada.id, v1::Variant::Reversi)
        .await
        .unwrap();
}
