//! Which game an engine plays. UGI has no word for that.

use std::time::Duration;

use anyhow::{anyhow, bail};
use turnstone_rules_core::{Game, Position, Variant};

use crate::process::{Allowance, EngineCommand, Failure, Process, Setting};

const PLIES: usize = 6;
const THINKING: Allowance = Allowance::Move(Duration::from_millis(20));
const LONGEST_WAIT: Duration = Duration::from_secs(30);

/// The game that its option names, or else the only one in which its first moves are legal.
pub async fn variant_of(command: &EngineCommand, settings: &[Setting]) -> anyhow::Result<Variant> {
    let failed = |failure| anyhow!("the engine {command} {failure}");
    let mut process = Process::start(command).await.map_err(failed)?;
    let listed = process.variants_after("var");
    let fitting = match (&process.variants_after("default")[..], &listed[..]) {
        (&[variant], _) => return Ok(variant),
        (_, [_, ..]) => listed,
        _ => play_itself(&mut process, settings).await.map_err(failed)?,
    };
    match fitting[..] {
        [variant] => Ok(variant),
        [] => bail!(
            "the first moves of {command} are legal in no game here. Name its game with --variant"
        ),
        _ => {
            let codes: Vec<_> = fitting.iter().map(|variant| variant.code()).collect();
            bail!(
                "say which game {command} plays, with --variant {}",
                codes.join(" or ")
            )
        }
    }
}

async fn play_itself(process: &mut Process, settings: &[Setting]) -> Result<Vec<Variant>, Failure> {
    process.configure(Variant::DEFAULT, settings).await?;
    let known = Variant::ALL
        .iter()
        .filter(|variant| variant.description().records.is_known_by_moves);
    let mut games: Vec<_> = known
        .map(|&variant| Game::new(Position::start(variant)))
        .collect();
    // All have the same moves, so any of them makes the same command.
    while let [game, _, ..] = &games[..]
        && game.moves().len() < PLIES
    {
        let text = process.ask(game, THINKING, LONGEST_WAIT).await?;
        games.retain_mut(|game| {
            game.start()
                .variant()
                .parse_move(&text)
                .is_ok_and(|read| game.play(read).is_ok())
        });
    }
    Ok(games.iter().map(|game| game.start().variant()).collect())
}
