use futures_util::TryStreamExt;
use tonic::{Code, Status};
use turnstone_api::v1::{self, Color, ConditionalMove, EndReason, ErrorReason};

use crate::harness::*;

on_both_back_ends!(
    a_tree_is_hidden_and_followed_until_the_opponent_leaves_it,
    a_tree_is_checked_when_it_is_saved,
    a_conditional_move_and_a_resignation_have_one_winner,
    a_tree_that_races_its_trigger_is_either_played_or_refused,
);

pub fn branch(if_move: &str, then_move: &str, next: &[ConditionalMove]) -> ConditionalMove {
    ConditionalMove {
        if_move: if_move.into(),
        then_move: then_move.into(),
        next: next.into(),
    }
}

pub async fn plan(
    player: &Player,
    game: &v1::Game,
    tree: &[ConditionalMove],
) -> Result<v1::SetConditionalMovesResponse, Status> {
    let ply = game.moves.len() as i32;
    call!(
        player
            .notebooks()
            .set_conditional_moves(SetConditionalMovesRequest {
                game_id: &game.id,
                conditional_moves: tree,
                ply: ply,
                takeback_count: game.takeback_count
            })
    )
    .await
}

pub async fn planned(player: &Player, game: &v1::Game) -> Vec<ConditionalMove> {
    call!(
        player
            .notebooks()
            .get_notebook(GetNotebookRequest { game_id: &game.id })
    )
    .await
    .unwrap()
    .conditional_moves
}

async fn a_tree_is_hidden_and_followed_until_the_opponent_leaves_it(back_end: BackEnd) {
    let site = Site::start(back_end);
    let [ada, bob] = site.register(["ada", "bob"]).await;
    let mut table = ada.host(&bob, None, false).await;
    table.play("c2c3 d7d6 a2a3 d6d5").await;
    let deeper = [branch("a3a4", "c4c3", &[branch("b2c3", "h7h6", &[])])];
    let saved = plan(
        &bob,
        &table.game,
        &[
            branch("h2h3", "h7h6", &[]),
            branch("C3-C4", "d5xc4", &deeper),
        ],
    )
    .await
    .unwrap();
    assert_eq!(saved.conditional_moves[1], branch("c3c4", "d5c4", &deeper));
    assert_eq!(
        (
            table.reload().await.version,
            planned(&ada, &table.game).await
        ),
        (5, vec![])
    );

    let mut states = ada.watch_game(&table.game.id);
    let before = table.game.clone();
    states.try_next().await.unwrap();
    table.play("c3c4").await;
    assert_eq!(
        states.try_next().await.unwrap().unwrap().moves[4..],
        ["c3c4", "d5c4"],
        "nobody sees the one without the other"
    );
    assert_eq!(ada.make_move(&before, "c3c4").await.unwrap().moves.len(), 6);
    assert_eq!(
        (table.game.turn(), planned(&bob, &before).await),
        (Color::Black, deeper.into())
    );

    table.play("h2h3 h7h6 a3a4").await;
    assert_eq!(table.game.turn(), Color::White);

    plan(&ada, &table.game, &[branch("g7g6", "g2g3", &[])])
        .await
        .unwrap();
    table.game = crate::offers::take_back(&bob, &ada, &table.game).await;
    table.play("g7g6").await;
    assert_eq!(table.game.turn(), Color::Black, "a takeback drops the tree");

    let stale = table.game.clone();
    table.game = crate::offers::take_back(&bob, &ada, &table.game).await;
    table.play("f7f6").await;
    refused(
        plan(&bob, &stale, &[branch("g2g3", "a7a6", &[])]).await,
        Code::Aborted,
        ErrorReason::StalePly,
    );
}

async fn a_tree_is_checked_when_it_is_saved(back_end: BackEnd) {
    let site = Site::start(back_end);
    let Table { game, black, white } = site.table(None).await;
    let good = [branch("a2a3", "a7a6", &[])];
    plan(&white, &game, &good).await.unwrap();
    refused(
        plan(&black, &game, &good).await,
        Code::FailedPrecondition,
        ErrorReason::YourTurn,
    );
    let illegal = [branch("a2a3", "a7a6", &[branch("a3a4", "a7a6", &[])])];
    let sentence = refused(
        plan(&white, &game, &illegal).await,
        Code::InvalidArgument,
        ErrorReason::IllegalMove,
    );
    assert_eq!(
        sentence,
        "The move after a2a3 a7a6 a3a4 (a7a6) is illegal: there is no piece on a7."
    );
    refused(
        plan(
            &white,
            &game,
            &[good[0].clone(), branch("a2-a3", "b7b6", &[])],
        )
        .await,
        Code::InvalidArgument,
        ErrorReason::InvalidField,
    );
    assert_eq!(planned(&white, &game).await, good);
}

async fn a_conditional_move_and_a_resignation_have_one_winner(back_end: BackEnd) {
    let site = Site::start(back_end);
    let [ada, bob] = site.register(["ada", "bob"]).await;
    for _ in 0..10 {
        let mut table = ada.host(&bob, None, true).await;
        table
            .play("a2a3 h7h6 a3a4 h6h5 a4a5 h5h4 a5a6 h4h3 a6b7")
            .await;
        plan(&ada, &table.game, &[branch("h3g2", "b7a8", &[])])
            .await
            .unwrap();
        let (moved, resigned) = tokio::join!(
            bob.make_move(&table.game, "h3g2"),
            ada.resign(&table.game.id)
        );
        let (loser, expected) = match moved.is_ok() {
            true => (resigned, (11, (Color::Black, EndReason::FarRow))),
            false => (moved, (9, (Color::White, EndReason::Resignation))),
        };
        refused(loser, Code::FailedPrecondition, ErrorReason::GameOver);
        assert_eq!(
            (table.reload().await.moves.len(), result(&table.game)),
            expected
        );
    }
    crate::ratings::assert_unbroken_history(&ada, 10).await;
}

async fn a_tree_that_races_its_trigger_is_either_played_or_refused(back_end: BackEnd) {
    let site = Site::start(back_end);
    let [ada, bob] = site.register(["ada", "bob"]).await;
    for _ in 0..10 {
        let table = ada.host(&bob, None, false).await;
        let tree = [branch("a2a3", "a7a6", &[])];
        // However many writes the opponent sends, the move gets in at its first attempt.
        let saves = futures_util::future::join_all((0..8).map(|_| plan(&bob, &table.game, &tree)));
        let (moved, saves) = tokio::join!(ada.try_move(&table.game, "a2a3", Some(0)), saves);
        assert_eq!(
            moved.unwrap().moves.len(),
            1 + usize::from(saves.iter().any(Result::is_ok))
        );
    }
}
