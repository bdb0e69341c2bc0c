//! Makes the bot's moves. Each turn has a task, which lasts until the move is made or the game moves on.

use std::{
    collections::HashMap,
    sync::Arc,
    time::{Duration, Instant, SystemTime},
};

use futures_util::TryStreamExt;
use tokio::task::JoinHandle;
use tonic::Code;
use turnstone_client::{player_to_move, v1, v1::time_control::Kind};
use turnstone_rules_core::{Game, Position};

use super::{Bot, refusal, say};
use crate::process::Allowance;

/// Kept back from the clock for the way to the server.
const LAG: Duration = Duration::from_millis(300);
/// An engine that has a clock is taken to spend about this part of it on a move.
const MOVES_TO_BUDGET_FOR: u32 = 20;
const FIRST_REST: Duration = Duration::from_millis(50);
const LONGEST_REST: Duration = Duration::from_secs(10);

/// The ply and the count of takebacks.
type Turn = (usize, i32);

pub async fn play_all(bot: &Arc<Bot>) -> anyhow::Result<()> {
    let mut running = HashMap::<String, (Turn, Option<JoinHandle<()>>)>::new();
    let mut states = bot.client.watch_my_games();
    while let Some(game) = states.try_next().await.map_err(refusal)? {
        if game.variant().to_rules() != Some(bot.variant) {
            continue;
        }
        let is_black = bot.is(game.black.as_ref());
        let color = if is_black {
            v1::Color::Black
        } else {
            v1::Color::White
        };
        for offer in game
            .offers
            .iter()
            .filter(|offer| offer.offered_by() != color)
        {
            tokio::spawn(decline(bot.clone(), game.id.clone(), offer.id.clone()));
        }
        let turn = (game.moves.len(), game.takeback_count);
        let known = running.get(&game.id).map(|(turn, _)| *turn);
        if known == Some(turn) && game.outcome.is_none() {
            continue;
        }
        if let Some((_, Some(outdated))) = running.remove(&game.id) {
            outdated.abort();
        }
        let opponent = if is_black { &game.white } else { &game.black };
        let opponent = opponent.as_ref().map_or("", |player| &player.name);
        match (&game.outcome, known) {
            (Some(outcome), Some(_)) => say(format_args!(
                "Game {} against {opponent}: {}.",
                game.id,
                result(outcome, color)
            )),
            (None, None) => say(format_args!("Game {} against {opponent} is on.", game.id)),
            _ => {}
        }
        if game.outcome.is_none() {
            let id = game.id.clone();
            let task = bot
                .is(player_to_move(&game))
                .then(|| tokio::spawn(take_turn(bot.clone(), game)));
            running.insert(id, (turn, task));
        }
    }
    Ok(())
}

fn result(outcome: &v1::Outcome, own: v1::Color) -> String {
    let result = match outcome.winner() {
        v1::Color::Unspecified if outcome.aborted => "no result",
        v1::Color::Unspecified => "drawn",
        winner if winner == own => "won",
        _ => "lost",
    };
    let reason = outcome
        .reason()
        .as_str_name()
        .trim_start_matches("END_REASON_");
    format!("{result} ({})", reason.to_lowercase().replace('_', " "))
}

/// An offer that has lapsed meanwhile needs no answer.
async fn decline(bot: Arc<Bot>, game_id: String, offer_id: String) {
    let request = v1::DeclineOfferRequest { game_id, offer_id };
    let _ = bot
        .client
        .retry(|| async { bot.client.games().decline_offer(request.clone()).await })
        .await;
}

/// A failing engine is started again and asked again, for as long as the clock lets it.
async fn take_turn(bot: Arc<Bot>, game: v1::Game) {
    let received = Instant::now();
    let Some(play) = replay(&game) else {
        return say(format_args!(
            "Game {}: this version cannot follow its moves.",
            game.id
        ));
    };
    let mut rest = FIRST_REST;
    loop {
        let time = || time_for(&game, &play, received.elapsed(), bot.longest_think);
        let trouble = match bot.engines.choose(&game.id, &play, time).await {
            Err(failure) => format!("the engine {failure}"),
            Ok(chosen) => match bot.client.make_move(&game, &chosen.to_string()).await {
                Err(failure)
                    if !matches!(failure.code(), Code::Aborted | Code::FailedPrecondition) =>
                {
                    format!("the server answered: {}", failure.message())
                }
                _ => return,
            },
        };
        say(format_args!("Game {}: {trouble}. Trying again.", game.id));
        tokio::time::sleep(rest).await;
        rest = LONGEST_REST.min(2 * rest);
    }
}

fn replay(game: &v1::Game) -> Option<Game> {
    let mut play =
        Game::new(Position::parse(game.variant().to_rules()?, &game.start_position).ok()?);
    for text in &game.moves {
        play.play(text.parse().ok()?).ok()?;
    }
    Some(play)
}

/// What to tell the engine, and how long to wait before it counts as hung.
fn time_for(
    game: &v1::Game,
    play: &Game,
    waited: Duration,
    longest_think: Duration,
) -> (Allowance, Duration) {
    let duration = |time: Option<prost_types::Duration>| {
        time.and_then(|time| time.try_into().ok())
            .unwrap_or_default()
    };
    let moment = |time: Option<prost_types::Timestamp>| SystemTime::try_from(time?).ok();
    let clocks = game.clocks.unwrap_or_default();
    let mut left: [Duration; 2] = [clocks.black_remaining, clocks.white_remaining].map(duration);
    let own = &mut left[play.position().turn().index()];
    // A first move may be due before the clock is empty.
    let due = moment(clocks.deadline).zip(moment(clocks.as_of));
    let due = due
        .and_then(|(deadline, now)| deadline.duration_since(now).ok())
        .unwrap_or(*own);
    *own = (*own).min(due).saturating_sub(waited + LAG);
    let own = *own;
    let think = match game.time_control.and_then(|control| control.kind) {
        Some(Kind::Fischer(fischer)) => {
            let increment = duration(fischer.increment);
            if own / MOVES_TO_BUDGET_FOR + increment <= longest_think {
                // Half is left for a second try.
                return (
                    Allowance::Clocks { left, increment },
                    own / 2 + increment + LAG,
                );
            }
            own / MOVES_TO_BUDGET_FOR + increment
        }
        _ => own,
    };
    let think = think.min(own / 4).min(longest_think);
    (
        Allowance::Move(think),
        think + (own / 4).clamp(LAG, LONGEST_REST),
    )
}
