use futures_util::{TryStreamExt, future::join_all};
use tonic::Code;
use turnstone_api::v1::{
    self, Color, EndReason, ErrorReason, PlayerKind, TicketStatus, Variant,
    review_game_response::Event,
};
use turnstone_client::player_to_move;

use crate::harness::*;

on_both_back_ends!(
    the_computer_hurries_no_first_move_and_starts_no_vacation,
    a_built_in_bot_plays_many_unrated_games_across_a_restart,
    a_bot_meets_only_humans_who_allow_it_and_never_for_a_rating,
    bots_stay_out_of_peoples_competitions_and_have_their_own_leaderboard,
);

pub async fn register_bot(site: &Site, name: &str) -> Player {
    let (client, player) = site.visitor().register_bot(name, PASSWORD).await.unwrap();
    Player {
        id: player.id,
        client,
    }
}

pub async fn challenge_computer(
    player: &Player,
    level: usize,
    variant: Variant,
    time_control: Option<v1::TimeControl>,
) -> String {
    let bots = call!(player.bots().list_bots(ListBotsRequest {}))
        .await
        .unwrap()
        .bots;
    let opponent_id = bots[level - 1].player.clone().unwrap().id;
    let request = v1::CreateChallengeRequest {
        opponent_id,
        variant: variant.into(),
        time_control,
        rated: true,
        ..Default::default()
    };
    let id = player.create_challenge(request).await.unwrap().id;
    let mut accepted = player
        .watch_challenges()
        .try_filter(|seen| std::future::ready(seen.id == id && !seen.game_id.is_empty()));
    accepted.try_next().await.unwrap().unwrap().game_id
}

/// Plays the first legal move each time, until the game has `plies` moves or has ended.
pub async fn play_badly(player: &Player, game_id: &str, plies: usize) -> v1::Game {
    let mut states = player.watch_game(game_id);
    loop {
        let game = tokio::time::timeout(TIMEOUT, states.try_next())
            .await
            .expect("the bot moves")
            .unwrap()
            .unwrap();
        if player_to_move(&game).is_some_and(|mover| mover.id == player.id) {
            let after = player.make_move(&game, &game.legal_moves[0]).await.unwrap();
            if after.moves.len() >= plies {
                return after;
            }
        } else if game.outcome.is_some() {
            return game;
        }
    }
}

async fn a_built_in_bot_plays_many_unrated_games_across_a_restart(back_end: BackEnd) {
    let mut site = Site::start(back_end);
    let [ada] = site.register(["ada"]).await;
    let mut games = Vec::new();
    for variant in VARIANTS.repeat(2) {
        games.push(challenge_computer(&ada, 2, variant, None).await);
    }
    join_all(games.iter().map(|id| play_badly(&ada, id, 3))).await;
    site.binary().process.kill();
    site.binary().start_again();
    for game in join_all(games.iter().map(|id| play_badly(&ada, id, usize::MAX))).await {
        let bot = [&game.black, &game.white]
            .into_iter()
            .flatten()
            .find(|side| side.id != ada.id)
            .unwrap();
        assert_eq!(
            (bot.name.as_str(), bot.kind(), game.rated),
            ("Computer-2", PlayerKind::Bot, false)
        );
        assert!(game.moves.len() > 5 && result(&game).1 != EndReason::Timeout);
    }
    refused(
        site.visitor().login("Computer-2", "").await.map(drop),
        Code::Unauthenticated,
        ErrorReason::WrongCredentials,
    );
    refused(
        site.visitor()
            .register("computer-6", PASSWORD)
            .await
            .map(drop),
        Code::InvalidArgument,
        ErrorReason::InvalidName,
    );
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn a_built_in_bot_takes_back_declines_draws_and_joins_a_pool_when_wanted() {
    let site = Site::with_movable_clock(BackEnd::Embedded).await;
    let [ada] = site.register(["ada"]).await;
    let id = challenge_computer(&ada, 1, Variant::Breakthrough, None).await;
    play_badly(&ada, &id, 3).await;
    let on_my_turn = async || {
        let is_settled =
            |game: &v1::Game| game.offers.is_empty() && player_to_move(game).unwrap().id == ada.id;
        eventually("the bot has answered", async || {
            ada.get_game(&id).await.ok().filter(is_settled)
        })
        .await
    };
    let before = on_my_turn().await.moves.len();
    call!(ada.games().offer_draw(OfferDrawRequest { game_id: &id }))
        .await
        .unwrap();
    on_my_turn().await;
    call!(
        ada.games()
            .offer_takeback(OfferTakebackRequest { game_id: &id })
    )
    .await
    .unwrap();
    assert_eq!(on_my_turn().await.moves.len(), before - 2);

    let ticket = call!(ada.matchmaking().create_ticket(CreateTicketRequest {
        variant: Variant::HasamiModern,
        allow_bots: true
    }))
    .await
    .unwrap();
    site.skip(10);
    assert_eq!(
        tokio::time::timeout(TIMEOUT, ada.await_ticket(&ticket.ticket.unwrap().id))
            .await
            .unwrap()
            .unwrap()
            .status(),
        TicketStatus::Matched
    );
}

async fn a_bot_meets_only_humans_who_allow_it_and_never_for_a_rating(back_end: BackEnd) {
    let site = Site::start(back_end);
    let [ada, bob] = site.register(["ada", "bob"]).await;
    let robot = register_bot(&site, "robot").await;
    let wary = ada.queue(None).await;
    assert_eq!(robot.queue(None).await.status(), TicketStatus::Waiting);
    ada.cancel_ticket(&wary.id).await.unwrap();
    let willing = call!(bob.matchmaking().create_ticket(CreateTicketRequest {
        variant: Variant::Breakthrough,
        rated: true,
        allow_bots: true
    }))
    .await
    .unwrap();
    assert!(
        !bob.get_game(&willing.ticket.unwrap().game_id)
            .await
            .unwrap()
            .rated
    );
    assert!(!robot.host(&ada, None, true).await.game.rated);

    let open = |allow_bots| v1::CreateChallengeRequest {
        variant: 1,
        rated: true,
        allow_bots,
        ..Default::default()
    };
    refused(
        robot
            .accept_challenge(&ada.create_challenge(open(false)).await.unwrap().id)
            .await,
        Code::PermissionDenied,
        ErrorReason::HumansOnly,
    );
    for (maker, taker) in [(&ada, &robot), (&robot, &ada)] {
        let taken = taker
            .accept_challenge(&maker.create_challenge(open(true)).await.unwrap().id)
            .await
            .unwrap();
        assert!(!ada.get_game(&taken.game_id).await.unwrap().rated);
    }
}

async fn bots_stay_out_of_peoples_competitions_and_have_their_own_leaderboard(back_end: BackEnd) {
    let site = Site::start(back_end);
    let bots = [
        register_bot(&site, "robot").await,
        register_bot(&site, "golem").await,
    ];
    let [ada, bob] = site.register(["ada", "bob"]).await;
    let robot = &bots[0];
    let cup = call!(
        robot
            .tournaments()
            .list_tournaments(ListTournamentsRequest {})
    )
    .await
    .unwrap()
    .tournaments
    .remove(0);
    refused(
        call!(robot.tournaments().join_tournament(JoinTournamentRequest {
            tournament_id: cup.id
        }))
        .await,
        Code::PermissionDenied,
        ErrorReason::HumansOnly,
    );
    refused(
        call!(
            robot
                .ladders()
                .join_ladder(JoinLadderRequest { variant: 3 })
        )
        .await,
        Code::PermissionDenied,
        ErrorReason::HumansOnly,
    );

    for pair in [[&ada, &bob], [robot, &bots[1]]] {
        for game in 0..20 {
            pair[0]
                .host(pair[1], None, true)
                .await
                .lose(pair[game % 2])
                .await;
        }
        assert!(!pair[0].rating_after(20).await.provisional);
    }
    for (bots, kind) in [(false, PlayerKind::Human), (true, PlayerKind::Bot)] {
        let board = call!(ada.ratings().list_leaderboard(ListLeaderboardRequest {
            variant: 3,
            speed: 2,
            bots: bots
        }));
        let entries = board.await.unwrap().entries;
        let kinds: Vec<_> = entries
            .iter()
            .map(|entry| entry.player.as_ref().unwrap().kind())
            .collect();
        assert_eq!(kinds, [kind; 2]);
        let own = call!(
            robot
                .ratings()
                .get_leaderboard_entry(GetLeaderboardEntryRequest {
                    variant: 3,
                    speed: 2,
                    bots: bots
                })
        );
        let own = own.await.unwrap();
        assert_eq!(
            (
                own.entry.is_some_and(|own| entries
                    .iter()
                    .any(|entry| entry.rank == own.rank && entry.player == own.player)),
                own.player_count
            ),
            (bots, 2)
        );
    }
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn only_a_finished_game_is_reviewed() {
    let site = Site::start(BackEnd::Embedded);
    let mut table = site.table(None).await;
    let white = table.white.clone();
    let id = table.game.id.clone();
    let review = || call!(white.bots().review_game(ReviewGameRequest { game_id: &id }));
    table
        .play("a2a3 h7h6 a3a4 h6h5 a4a5 h5h4 a5a6 h4h3 a6b7 g7g6")
        .await;
    refused(
        review().await,
        Code::FailedPrecondition,
        ErrorReason::GameRunning,
    );
    table.play("b7a8").await;

    let mut stream = review().await.unwrap();
    let verdicts = loop {
        if let Some(Event::Review(review)) = next(&mut stream).await.unwrap().unwrap().event {
            break review;
        }
    };
    // White could have taken the intruder, and did not.
    assert_eq!(
        (
            verdicts.moves.len(),
            verdicts.losing_ply,
            verdicts.moves[9].verdict()
        ),
        (11, Some(9), v1::Verdict::Blunder)
    );
    assert!(
        verdicts.moves[9].best_line[0].ends_with("b7")
            && verdicts.moves[9].after.unwrap().forced_winner() == Color::Black
    );
    assert_eq!(
        next(&mut review().await.unwrap())
            .await
            .unwrap()
            .unwrap()
            .event,
        Some(Event::Review(verdicts))
    );
}

async fn the_computer_hurries_no_first_move_and_starts_no_vacation(back_end: BackEnd) {
    let site = Site::with_movable_clock(back_end).await;
    let [ada] = site.register(["ada"]).await;
    let on_her_turn = async |id: &str, plies: usize| {
        eventually("it is her turn", async || {
            let game = ada.get_game(id).await.unwrap();
            (game.moves.len() >= plies && player_to_move(&game)?.id == ada.id).then_some(game)
        })
        .await
    };
    let live = challenge_computer(&ada, 1, Variant::Breakthrough, fischer(600, 0)).await;
    on_her_turn(&live, 0).await;
    site.skip(500);
    play_badly(&ada, &live, 1).await;
    assert_eq!(ada.get_game(&live).await.unwrap().outcome, None);

    let slow = challenge_computer(&ada, 1, Variant::Breakthrough, per_move(DAY)).await;
    play_badly(&ada, &slow, 1).await;
    on_her_turn(&slow, 2).await;
    site.skip(DAY + 1);
    let outcome = eventually("it ends", async || {
        ada.get_game(&slow).await.unwrap().outcome
    })
    .await;
    assert_eq!(outcome.reason(), EndReason::Timeout);
    assert!(!crate::vacations::vacation(&ada).await.active);
}
