//! What is refused, and what goes on, when there is too much to do. `benchmarks/` has the timings.

use futures_util::future::join_all;
use rand::{SeedableRng, rngs::StdRng, seq::IndexedRandom};
use tonic::Code;
use turnstone_api::v1::{self, ErrorReason, GameFilter};
use turnstone_rules_core::{Game, Position, Variant};

use crate::{harness::*, vacations};

/// Nearly as long as a game can be, with no capture.
fn long_game() -> Vec<String> {
    let mut random = StdRng::seed_from_u64(1);
    let mut game = Game::new(Position::start(Variant::HasamiClassic));
    while game.moves().len() < 990 {
        let mut next = game.clone();
        let captured = next
            .play(*game.legal_moves().choose(&mut random).unwrap())
            .unwrap();
        if captured.is_empty() && next.outcome().is_none() {
            game = next;
        }
    }
    game.moves().iter().map(ToString::to_string).collect()
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
#[ignore = "needs PostgreSQL and Redis: use tests/run"]
async fn a_page_of_long_games_holds_no_more_moves_than_one_of_short_games() {
    let site = Site::start(BackEnd::Cluster);
    let [ada, bob] = site.register(["ada", "bob"]).await;
    let id = ada
        .meet(&bob, v1::Variant::HasamiClassic, None)
        .await
        .game
        .id;
    let moves = long_game().join(" ");
    site.postgres().execute(&format!(
        "UPDATE games SET moves = '{moves}', version = 991"
    ));
    site.copy_game(&id, 24);

    let page = call!(ada.games().list_games(ListGamesRequest { page_size: 200 }))
        .await
        .unwrap();
    assert_eq!(page.games.len(), 10);
    let mut all = ada.list_games(GameFilter::Unspecified, 200).await;
    all.dedup_by(|one, other| one.id == other.id);
    assert_eq!(
        Vec::from_iter(all.iter().map(|game| game.moves.len())),
        [990; 25]
    );
}

/// One attempt at each, and how many were refused as overload.
async fn overloaded<T>(
    calls: impl Iterator<Item = impl Future<Output = Result<T, tonic::Status>>>,
) -> usize {
    let errors = join_all(calls).await.into_iter().filter_map(Result::err);
    errors
        .filter(|error| ErrorReason::of(error) == Some(ErrorReason::Overloaded))
        .count()
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn lists_are_shed_before_moves_and_only_refused_moves_stop_the_clocks() {
    let mut site = Site::start_with(BackEnd::Embedded, &["--no-rate-limits"]);
    let mut table = site.table(None).await;
    let lister = table.black.through(&site.url);
    let list = |_| call!(lister.games().list_games(ListGamesRequest {}));
    eventually("lists are refused", async || {
        let play = async {
            for _ in 0..2 {
                let (game, mover) = (&table.game, table.mover());
                table.game = mover
                    .try_move(game, &game.legal_moves[0], None)
                    .await
                    .unwrap();
            }
        };
        let (refusals, ()) = tokio::join!(overloaded((0..1500).map(list)), play);
        (refusals > 0).then_some(())
    })
    .await;
    let stopped = "more moves than it can take";
    assert!(!site.binary().log().contains(stopped));

    // While another program holds the write lock, moves pile up.
    let Stores::Embedded(folder) = &site.stores else {
        unreachable!()
    };
    let holder = turnstone_storage::Database::visit_sqlite(folder.path()).unwrap();
    let (release, released) = std::sync::mpsc::channel::<()>();
    let (held, is_held) = tokio::sync::oneshot::channel();
    let hold = move |_| async move {
        held.send(()).unwrap();
        let _ = released.recv();
        Ok::<_, turnstone_storage::Error>(())
    };
    tokio::spawn(async move { holder.transaction(&[], hold).await });
    is_held.await.unwrap();
    let game = &table.game;
    let moves = (0..1100).map(|_| table.mover().try_move(game, &game.legal_moves[0], None));
    let mut moves: futures_util::stream::FuturesUnordered<_> = moves.collect();
    refused(
        futures_util::StreamExt::next(&mut moves).await.unwrap(),
        Code::Unavailable,
        ErrorReason::Overloaded,
    );
    // The refusal needs only the headers.
    let headers_alone = http::Request::post("/turnstone.v1.GameService/MakeMove")
        .header("content-type", "application/grpc")
        .header("authorization", "Bearer unread")
        .body(turnstone_rpc::frames::body_of(
            futures_util::stream::pending(),
        ))
        .unwrap();
    let channel = tonic::transport::Endpoint::new(site.url.clone())
        .unwrap()
        .connect_lazy();
    let reply = tower::ServiceExt::oneshot(channel, headers_alone)
        .await
        .unwrap();
    let status = tonic::Status::from_header_map(reply.headers()).unwrap();
    assert_eq!(ErrorReason::of(&status), Some(ErrorReason::Overloaded));
    drop((moves, release));
    eventually("it says why the clocks stop", async || {
        site.binary().log().contains(stopped).then_some(())
    })
    .await;
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn one_address_waits_its_turn_and_overloads_nothing() {
    let site = Site::start(BackEnd::Embedded);
    let table = site.table(None).await;
    let visitor = site.visitor();
    let list = |_| {
        call!(visitor.games().list_games(ListGamesRequest {
            player_id: &table.black.id
        }))
    };
    assert_eq!(overloaded((0..600).map(list)).await, 0);
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
#[ignore = "needs PostgreSQL and Redis: use tests/run"]
async fn large_changes_of_one_address_are_limited_and_its_moves_are_not() {
    let site = Site::start(BackEnd::Cluster);
    let mut table = site.table(None).await;
    site.copy_game(&table.game.id, 1500);
    vacations::go_away(&table.white).await.unwrap();
    let update = async || {
        call!(
            table
                .white
                .vacations()
                .update_vacation(UpdateVacationRequest {})
        )
        .await
    };
    let mut allowed = 0;
    let refusal = eventually("the limit comes", async || {
        allowed += 1;
        Some(update().await).filter(Result::is_err)
    })
    .await;
    assert!(allowed > 1, "{allowed}");
    assert!(
        refused(refusal, Code::ResourceExhausted, ErrorReason::RateLimited)
            .contains("500 rows a second")
    );
    table.reload().await;
    table
        .black
        .try_move(&table.game, "a2a3", None)
        .await
        .unwrap();
}
