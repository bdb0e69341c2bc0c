//! Compares what the players were told with what the cluster holds.

use std::collections::{BTreeMap, BTreeSet};

use futures_util::{StreamExt, stream};
use turnstone_api::v1::{self, EndReason, GameFilter, TicketStatus};
use turnstone_domain::variant;
use turnstone_rules_core::{Game, Position};
use turnstone_storage::{Database, Read, params};

use super::crowd::Diary;
use crate::harness::*;

type Games = BTreeMap<String, v1::Game>;

pub async fn count(cluster: &Cluster, rows: &str) -> usize {
    let database = Database::open_postgres(&cluster.postgres.url(), 1).unwrap();
    database
        .value::<i64>(&format!("SELECT COUNT(*) FROM {rows}"), params![])
        .await
        .unwrap() as usize
}

pub async fn check(cluster: &Cluster, diaries: &[Diary]) {
    let count = async |rows| count(cluster, rows).await;
    eventually("the outboxes are empty", async || {
        (count("game_outbox").await + count("matchmaking_outbox").await == 0).then_some(())
    })
    .await;

    let lists =
        stream::iter(diaries).map(|diary| diary.player.list_games(GameFilter::Unspecified, 50));
    let games: Games = lists
        .buffered(8)
        .concat()
        .await
        .into_iter()
        .map(|game| (game.id.clone(), game))
        .collect();
    assert_eq!(
        count("games WHERE origin = 'ORIGIN_AUTO_MATCH'").await,
        games.len()
    );
    games.values().for_each(check_game);
    let writes = check_acknowledged(diaries, &games);

    let tickets: usize = diaries.iter().map(|diary| diary.tickets.len()).sum();
    assert_eq!(count("tickets").await, tickets, "each ticket was made once");
    assert_eq!(count("tickets WHERE status = 'waiting'").await, 0);
    assert_eq!(
        count("tickets WHERE status = 'matched'").await,
        2 * games.len()
    );
    check_tickets(diaries, &games);

    stream::iter(diaries)
        .for_each_concurrent(8, |diary| check_ratings(&diary.player, &games))
        .await;
    assert!(
        games.len() > diaries.len() / 2,
        "too few games to prove anything"
    );
    eprintln!(
        "checked {tickets} tickets, {} games and {writes} acknowledged writes",
        games.len()
    );
}

fn check_game(game: &v1::Game) {
    let mut replay = Game::new(Position::start(
        variant::from_request(game.variant).unwrap(),
    ));
    for text in &game.moves {
        replay
            .play(text.parse().unwrap())
            .expect("every game replays legally");
    }
    assert_eq!(replay.position().to_string(), game.position);
    let is_resigned = replay.outcome().is_none();
    assert_eq!(
        result(game).1 == EndReason::Resignation,
        is_resigned,
        "nobody runs out of time: {game:?}"
    );
    assert_eq!(
        game.version as usize,
        1 + game.moves.len() + usize::from(is_resigned),
        "each write counted once"
    );
}

/// Returns how many writes were acknowledged.
fn check_acknowledged(diaries: &[Diary], games: &Games) -> usize {
    let acknowledged: Vec<_> = diaries
        .iter()
        .flat_map(|diary| &diary.acknowledged)
        .collect();
    for told in &acknowledged {
        let stored = &games[&told.id];
        assert!(
            stored.moves.starts_with(&told.moves),
            "{:?} was acknowledged, and {:?} is stored",
            told.moves,
            stored.moves
        );
        assert!(told.outcome.is_none() || told.outcome == stored.outcome);
    }
    let stored: usize = games.values().map(|game| game.version as usize - 1).sum();
    assert_eq!(
        acknowledged.len(),
        stored,
        "each write was acknowledged once and stored once"
    );
    stored
}

fn check_tickets(diaries: &[Diary], games: &Games) {
    let mut holders: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    for diary in diaries {
        for ticket in &diary.tickets {
            match ticket.status() {
                TicketStatus::Matched => holders
                    .entry(&ticket.game_id)
                    .or_default()
                    .push(&diary.player.id),
                other => assert_eq!(other, TicketStatus::Cancelled),
            }
        }
    }
    assert_eq!(holders.len(), games.len(), "each game has tickets");
    for (id, mut holders) in holders {
        let mut seated =
            [&games[id].black, &games[id].white].map(|side| side.as_ref().unwrap().id.as_str());
        seated.sort_unstable();
        holders.sort_unstable();
        assert_eq!(holders, seated, "each game has its two tickets");
    }
}

async fn check_ratings(player: &Player, games: &Games) {
    let is_seated = |game: &&v1::Game| {
        [&game.black, &game.white]
            .iter()
            .any(|side| side.as_ref().unwrap().id == player.id)
    };
    let rated: BTreeSet<_> = games
        .values()
        .filter(is_seated)
        .filter(|game| game.rated)
        .map(|game| &game.id)
        .collect();
    let changes = player.rating_changes().await;
    let ratings = player.list_ratings(&player.id).await.unwrap();
    assert_eq!(
        changes
            .iter()
            .map(|change| &change.game_id)
            .collect::<BTreeSet<_>>(),
        rated,
        "each rated game counted"
    );
    assert_eq!(
        ratings
            .iter()
            .map(|rating| rating.games as usize)
            .sum::<usize>(),
        rated.len(),
        "each counted once"
    );
    for rating in ratings {
        let mut expected = rating.rating;
        for change in changes
            .iter()
            .filter(|change| change.variant == rating.variant)
        {
            assert_eq!(change.rating_after, expected, "no change was overwritten");
            expected = change.rating_before;
        }
        assert_eq!(expected, 1500.0);
    }
}
