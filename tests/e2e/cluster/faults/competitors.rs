//! Players who climb a ladder and play one tournament after another, and the check of what they leave.

use std::time::Duration;

use futures_util::{StreamExt, TryStreamExt, future::try_join_all, stream};
use rand::{RngExt, SeedableRng, rngs::StdRng, seq::IndexedRandom};
use tokio::{
    sync::watch,
    task::JoinSet,
    time::{sleep, timeout},
};
use tonic::Status;
use turnstone_api::v1::{self, ErrorReason, TournamentFormat::*};
use turnstone_client::player_to_move;

use super::audit::count;
use crate::{harness::*, tournaments::settings};

/// An RPC that is retried as the `client` crate retries.
macro_rules! retried {
    ($player:ident.$service:ident().$rpc:ident($request:ident { $($field:ident: $value:expr),* })) => {{
        #[allow(clippy::needless_update, clippy::useless_conversion)]
        let request = v1::$request { $($field: $value.into(),)* ..Default::default() };
        $player.retry(|| async { $player.$service().$rpc(request.clone()).await }).await
    }};
}

const VARIANT: v1::Variant = v1::Variant::Breakthrough;

pub struct Competitors {
    players: Vec<Player>,
    is_closing: watch::Sender<bool>,
    entering: JoinSet<Result<(), Status>>,
    playing: JoinSet<Result<(), Status>>,
}

impl Competitors {
    pub async fn start(url: &str, seed: u64) -> Self {
        let register =
            |number| async move { Player::register(url, &format!("competitor{number}")).await };
        let players: Vec<_> = stream::iter(0..16)
            .map(register)
            .buffered(4)
            .collect()
            .await;
        let is_closing = watch::Sender::new(false);
        let mut entering = JoinSet::new();
        let mut playing = JoinSet::new();
        for (number, player) in (0..).zip(&players) {
            playing.spawn(play_every_game(
                player.clone(),
                StdRng::seed_from_u64(seed << 8 | number),
            ));
            entering.spawn(climb(
                player.clone(),
                is_closing.subscribe(),
                StdRng::seed_from_u64(seed << 8 | number),
            ));
        }
        for (format, field) in [(Sections, 0..3), (Swiss, 3..9), (Knockout, 9..16)] {
            entering.spawn(hold_tournaments(
                format,
                players[field].into(),
                is_closing.subscribe(),
            ));
        }
        Self {
            players,
            is_closing,
            entering,
            playing,
        }
    }

    pub async fn finish_and_check(mut self, cluster: &Cluster) {
        self.is_closing.send_replace(true);
        let ended = tokio::select! {
            ended = timeout(4 * TIMEOUT, self.entering.join_all()) => ended.expect("every tournament ends"),
            stopped = self.playing.join_next() => panic!("a player met an error: {stopped:?}"),
        };
        ended
            .into_iter()
            .for_each(|result| result.expect("a player sees no error"));
        let count = async |rows| count(cluster, rows).await;
        eventually("the ladder has every result", async || {
            (count("ladder_games WHERE ended_at = 9223372036854775807").await == 0).then_some(())
        })
        .await;

        let challenges = count("ladder_games").await;
        let pairings = count("tournament_pairings WHERE game_id IS NOT NULL").await;
        for (rows, expected) in [
            ("games WHERE origin = 'ORIGIN_LADDER'", challenges),
            (
                "games JOIN ladder_games USING (id) WHERE games.ended_at IS NOT NULL",
                challenges,
            ),
            (
                "(SELECT 1 FROM ladder_games GROUP BY LEAST(challenger_id, defender_id), GREATEST(challenger_id, defender_id)) AS pairs",
                challenges,
            ),
            (
                "ladder_events JOIN ladder_games ON game_id = id AND player_id = challenger_id",
                challenges,
            ),
            ("games WHERE origin = 'ORIGIN_TOURNAMENT'", pairings),
            (
                "games AS g JOIN tournament_pairings AS p ON game_id = id AND (g.black_id, g.white_id, g.winner) = (p.black_id, p.white_id, p.winner)",
                pairings,
            ),
            (
                "tournaments AS t JOIN games AS g ON origin_id = t.id WHERE g.ended_at <= t.ended_at",
                pairings,
            ),
            ("games WHERE origin_id <> '' AND timed_out = 1", 0),
        ] {
            assert_eq!(count(rows).await, expected, "{rows}");
        }
        let viewer = &self.players[0];
        let rungs = retried!(
            viewer
                .ladders()
                .list_rungs(ListRungsRequest { variant: VARIANT })
        )
        .unwrap()
        .rungs;
        assert!(rungs.iter().map(|rung| rung.rank).eq(1..=16));
        assert!(
            challenges > 16 && pairings > 20,
            "too few games to prove anything"
        );
        eprintln!("checked {challenges} ladder games and {pairings} tournament games");
    }
}

async fn play_every_game(player: Player, mut random: StdRng) -> Result<(), Status> {
    let mut games = player.watch_my_games();
    while let Some(game) = games.try_next().await? {
        if player_to_move(&game).is_none_or(|mover| mover.id != player.id) {
            continue;
        }
        let reply = match game.moves.len() >= 2 && random.random() {
            true => player.resign(&game.id).await,
            false => {
                player
                    .make_move(&game, game.legal_moves.choose(&mut random).unwrap())
                    .await
            }
        };
        // After a break, the stream may show a turn that has been taken.
        if let Err(status) = reply
            && !matches!(
                ErrorReason::of(&status),
                Some(ErrorReason::StalePly | ErrorReason::GameOver)
            )
        {
            return Err(status);
        }
    }
    Ok(())
}

async fn climb(
    player: Player,
    is_closing: watch::Receiver<bool>,
    mut random: StdRng,
) -> Result<(), Status> {
    retried!(
        player
            .ladders()
            .join_ladder(JoinLadderRequest { variant: VARIANT })
    )?;
    for attempt in (0..).take_while(|_| !*is_closing.borrow()) {
        let mut rungs = retried!(
            player
                .ladders()
                .list_rungs(ListRungsRequest { variant: VARIANT })
        )?
        .rungs;
        rungs.retain(|rung| rung.can_challenge);
        if let Some(opponent) = rungs
            .choose(&mut random)
            .and_then(|rung| rung.player.clone())
        {
            match retried!(player.ladders().challenge_rung(ChallengeRungRequest {
                variant: VARIANT,
                opponent_id: opponent.id,
                request_id: attempt.to_string()
            })) {
                Ok(started) => drop(player.get_game(&started.game_id).await?),
                Err(status) if ErrorReason::of(&status) == Some(ErrorReason::CannotChallenge) => {}
                Err(status) => return Err(status),
            }
        }
        sleep(Duration::from_millis(random.random_range(1000..6000))).await;
    }
    Ok(())
}

async fn hold_tournaments(
    format: v1::TournamentFormat,
    players: Vec<Player>,
    is_closing: watch::Receiver<bool>,
) -> Result<(), Status> {
    let organiser = &players[0];
    let settings = settings(format, players.len() as i32);
    for edition in (0..).take_while(|_| !*is_closing.borrow()) {
        let created = retried!(organiser.tournaments().create_tournament(
            CreateTournamentRequest {
                settings: settings.clone(),
                request_id: edition.to_string()
            }
        ))?;
        let id = created.tournament.unwrap().id;
        let joins: Vec<_> = players.iter().map(|player| join(player, &id)).collect();
        try_join_all(joins).await?;
        while retried!(
            organiser
                .tournaments()
                .get_tournament(GetTournamentRequest { tournament_id: &id })
        )?
        .tournament
        .unwrap()
        .winners
        .is_empty()
        {
            sleep(Duration::from_millis(500)).await;
        }
    }
    Ok(())
}

async fn join(player: &Player, id: &str) -> Result<(), Status> {
    retried!(
        player
            .tournaments()
            .join_tournament(JoinTournamentRequest { tournament_id: id })
    )
    .map(drop)
}
