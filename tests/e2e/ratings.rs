use std::collections::HashSet;

use futures_util::future::join_all;
use tonic::Code;
use turnstone_api::v1::{self, ErrorReason, Speed, Variant};

use crate::{games::tables, harness::*, tournaments};

on_both_back_ends!(
    a_starting_level_stands_once_a_rated_game_has_begun,
    offers_to_play_follow_a_change_of_starting_level,
    many_games_that_end_at_once_count_once_each,
    an_unrated_game_changes_nothing,
    the_leaderboard_holds_settled_ratings_until_they_go_idle,
);

/// Each change starts where the one before it ended, and the newest ends at the rating.
pub async fn assert_unbroken_history(player: &Player, games: usize) {
    let rating = player.rating_after(games as i32).await;
    let changes = player.rating_changes().await;
    assert_eq!((rating.games as usize, changes.len()), (games, games));
    assert_eq!(
        changes
            .iter()
            .map(|change| &change.game_id)
            .collect::<HashSet<_>>()
            .len(),
        games
    );
    assert!(
        changes
            .windows(2)
            .all(|pair| pair[0].rating_before == pair[1].rating_after),
        "{changes:?}"
    );
    assert_eq!(
        (changes[0].rating_after, changes[games - 1].rating_before),
        (rating.rating, 1500.0)
    );
}

async fn many_games_that_end_at_once_count_once_each(back_end: BackEnd) {
    let site = Site::start(back_end);
    let [ada, bob, cyd] = site.register(["ada", "bob", "cyd"]).await;
    let mut all = tables(&ada, &bob, 12).await;
    all.extend(tables(&cyd, &ada, 12).await);
    join_all(all.iter_mut().map(|table| table.lose(&ada))).await;
    for (player, games) in [(&ada, 24), (&bob, 12), (&cyd, 12)] {
        assert_unbroken_history(player, games).await;
    }

    let request = v1::ListRatingChangesRequest {
        player_id: ada.id.clone(),
        game_id: all[5].game.id.clone(),
        ..Default::default()
    };
    let changes = site
        .visitor()
        .ratings()
        .list_rating_changes(request)
        .await
        .unwrap()
        .into_inner()
        .changes;
    assert!(changes.len() == 1 && changes[0].rating_after < changes[0].rating_before);
    refused(
        ada.list_ratings(&all[0].game.id).await,
        Code::NotFound,
        ErrorReason::PlayerNotFound,
    );
}

async fn an_unrated_game_changes_nothing(back_end: BackEnd) {
    let site = Site::start(back_end);
    let [ada, bob] = site.register(["ada", "bob"]).await;
    ada.create_ticket(Variant::Breakthrough, None, false)
        .await
        .unwrap();
    let ticket = bob
        .create_ticket(Variant::Breakthrough, None, false)
        .await
        .unwrap();
    Table::of(&ticket.game_id, [&ada, &bob])
        .await
        .lose(&ada)
        .await;
    ada.meet(&bob, Variant::Breakthrough, None)
        .await
        .lose(&bob)
        .await;
    assert_unbroken_history(&ada, 1).await;
    assert!(ada.rating_after(1).await.rating > 1600.0);
}

async fn the_leaderboard_holds_settled_ratings_until_they_go_idle(back_end: BackEnd) {
    let site = Site::with_movable_clock(back_end).await;
    let [ada, bob, cyd, dee] = site.register(["ada", "bob", "cyd", "dee"]).await;
    cyd.meet(&dee, Variant::Breakthrough, None)
        .await
        .lose(&dee)
        .await;
    for (number, table) in (1..).zip(&mut tables(&ada, &bob, 25).await) {
        table
            .lose(if number % 2 == 1 || number > 20 {
                &bob
            } else {
                &ada
            })
            .await;
        ada.rating_after(number).await;
    }
    let leaderboard = async |page_token| {
        let variant = Variant::Breakthrough.into();
        let speed = Speed::Slow.into();
        let request = v1::ListLeaderboardRequest {
            variant,
            speed,
            page_size: 1,
            page_token,
            bots: false,
        };
        let page = site
            .visitor()
            .ratings()
            .list_leaderboard(request)
            .await
            .unwrap()
            .into_inner();
        let entries = page
            .entries
            .into_iter()
            .map(|entry| (entry.rank, entry.player.unwrap().name));
        (entries.collect::<Vec<_>>(), page.next_page_token)
    };
    let (first, token) = leaderboard(String::new()).await;
    assert_eq!(first, [(1, "ada".into())]);
    assert_eq!(
        leaderboard(token).await,
        (vec![(2, "bob".into())], String::new())
    );

    let standing = async |caller: &Player, player_id: &str| {
        let reply = call!(
            caller
                .ratings()
                .get_leaderboard_entry(GetLeaderboardEntryRequest {
                    variant: Variant::Breakthrough,
                    speed: Speed::Slow,
                    player_id: player_id
                })
        );
        reply.await.map(|reply| {
            let entry = reply
                .entry
                .map(|entry| (entry.rank, entry.player.unwrap().name));
            (entry, reply.player_count)
        })
    };
    assert_eq!(
        standing(&bob, "").await.unwrap(),
        (Some((2, "bob".into())), 2)
    );
    assert_eq!(
        standing(&bob, &ada.id).await.unwrap(),
        (Some((1, "ada".into())), 2)
    );
    assert_eq!(standing(&cyd, "").await.unwrap(), (None, 2));
    refused(
        standing(&bob, &"0".repeat(32)).await,
        Code::NotFound,
        ErrorReason::PlayerNotFound,
    );

    let settled = ada.rating_after(25).await;
    site.skip(400 * DAY);
    let ada = ada.log_in_again("ada").await;
    let idle = ada.rating_after(25).await;
    assert!(
        !settled.provisional
            && idle.provisional
            && idle.deviation > 110.0
            && idle.rating == settled.rating
    );
    eventually("both have left the leaderboard", async || {
        leaderboard(String::new()).await.0.is_empty().then_some(())
    })
    .await;
    assert_eq!(standing(&ada, "").await.unwrap(), (None, 0));
}

async fn set(
    player: &Player,
    variant: Variant,
    level: v1::StartingLevel,
) -> Result<(), tonic::Status> {
    call!(
        player
            .ratings()
            .set_starting_level(SetStartingLevelRequest {
                variant: variant,
                level: level
            })
    )
    .await
    .map(drop)
}

async fn offers_to_play_follow_a_change_of_starting_level(back_end: BackEnd) {
    use v1::StartingLevel::{Beginner, Strong};
    let site = Site::with_movable_clock(back_end).await;
    let [ada, bob, cyd] = site.register(["ada", "bob", "cyd"]).await;
    for (player, level) in [(&ada, Strong), (&bob, Strong), (&cyd, Beginner)] {
        set(player, Variant::Breakthrough, level).await.unwrap();
    }
    call!(ada.challenges().create_challenge(CreateChallengeRequest {
        variant: Variant::Breakthrough,
        rated: true
    }))
    .await
    .unwrap();
    let ticket = ada.queue(None).await;
    let mut cups = Vec::new();
    for min in [0, 1800] {
        let rating_range = Some(v1::RatingRange { min, max: 0 });
        let settings = v1::TournamentSettings {
            rating_range,
            ..tournaments::settings(v1::TournamentFormat::Swiss, 4)
        };
        let id = tournaments::create(&bob, settings).await.unwrap().id;
        cups.push(tournaments::join(&ada, &id).await.unwrap().id);
    }
    set(&ada, Variant::Breakthrough, Beginner).await.unwrap();
    eventually("her ticket has the new rating", async || {
        (ada.ticket(&ticket.id).await.rating == 1100).then_some(())
    })
    .await;
    let open = call!(
        bob.challenges()
            .list_open_challenges(ListOpenChallengesRequest {})
    )
    .await
    .unwrap();
    assert_eq!(open.challenges[0].challenger_rating, 1100);
    for (cup, expected) in cups.iter().zip([vec![1100], vec![]]) {
        eventually("her entry has it too, or is gone", async || {
            let table = call!(
                bob.tournaments()
                    .list_standings(ListStandingsRequest { tournament_id: cup })
            )
            .await
            .unwrap();
            table
                .standings
                .iter()
                .map(|own| own.rating)
                .eq(expected.clone())
                .then_some(())
        })
        .await;
    }
    assert_eq!(bob.queue(None).await.status(), v1::TicketStatus::Waiting);
    let theirs = cyd.queue(None).await;
    site.skip(16);
    assert_eq!(
        cyd.await_ticket(&theirs.id).await.unwrap().game_id,
        ada.await_ticket(&ticket.id).await.unwrap().game_id
    );
}

async fn a_starting_level_stands_once_a_rated_game_has_begun(back_end: BackEnd) {
    use v1::StartingLevel::{Beginner, Strong};
    let site = Site::start(back_end);
    let [ada, bob] = site.register(["ada", "bob"]).await;
    // Neither an aborted game nor an unrated one binds anybody.
    ada.resign(&ada.host(&bob, None, true).await.game.id)
        .await
        .unwrap();
    ada.host(&bob, None, false).await.play("a2a3 a7a6").await;
    for player in [&ada, &bob] {
        set(player, Variant::Breakthrough, Strong).await.unwrap();
    }
    let mut table = ada.host(&bob, None, true).await;
    refused(
        set(&ada, Variant::Breakthrough, Beginner).await,
        Code::FailedPrecondition,
        ErrorReason::AlreadyRated,
    );
    set(&ada, Variant::HasamiModern, Beginner).await.unwrap();
    table.lose(&bob).await;
    refused(
        set(&ada, Variant::Breakthrough, Beginner).await,
        Code::FailedPrecondition,
        ErrorReason::AlreadyRated,
    );
    assert!((bob.rating_after(1).await.rating - 1737.7).abs() < 0.05);
}
