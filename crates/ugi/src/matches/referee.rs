//! One game between two engines.

use std::time::{Duration, Instant};

use anyhow::anyhow;
use turnstone_rules_core::{
    Color, Game, Move,
    record::{Ending, Reason},
};

use super::Arguments;
use crate::process::{Allowance, Failure, Process, Protocol};

const TIME_FOR_NODES: Duration = Duration::from_mins(1);

/// An engine, which is started again after it has failed.
pub struct Contestant<'a> {
    pub name: String,
    pub protocol: Protocol,
    arguments: &'a Arguments,
    index: usize,
    process: Option<Process>,
}

pub struct Played {
    /// From 0. The first engine has Black in the even ones.
    pub number: u32,
    pub game: Game,
    pub ending: Ending,
    /// What the loser did, if it did not lose on the board.
    pub failure: Option<Failure>,
    /// For each engine, its time and the moves that it took for.
    pub thinking: [(Duration, u32); 2],
}

impl Played {
    /// 0 for the first engine and 1 for the second.
    pub fn engine_of(&self, color: Color) -> usize {
        engine_of(self.number, color)
    }
}

fn engine_of(number: u32, color: Color) -> usize {
    (number as usize + color.index()) % 2
}

async fn launch(arguments: &Arguments, index: usize) -> Result<Process, Failure> {
    let mut process = Process::start(&arguments.engines[index]).await?;
    process
        .configure(arguments.variant, arguments.settings(index))
        .await?;
    Ok(process)
}

impl<'a> Contestant<'a> {
    pub async fn start(arguments: &'a Arguments, index: usize) -> anyhow::Result<Self> {
        let failed = |failure| anyhow!("the engine {} {failure}", arguments.engines[index]);
        let process = launch(arguments, index).await.map_err(failed)?;
        Ok(Self {
            name: process.name.clone(),
            protocol: process.protocol,
            arguments,
            index,
            process: Some(process),
        })
    }

    /// One that has gone since its last move has lost nothing by that.
    async fn prepare(&mut self) -> Result<(), Failure> {
        if let Some(process) = &mut self.process
            && process.new_game().await.is_ok()
        {
            return Ok(());
        }
        self.process = None;
        self.process = Some(launch(self.arguments, self.index).await?);
        Ok(())
    }

    async fn choose(
        &mut self,
        game: &Game,
        allowance: Allowance,
        longest: Duration,
    ) -> Result<Move, Failure> {
        let mut process = self.process.take().ok_or(Failure::NoProtocol)?;
        let chosen = process.choose(game, allowance, longest).await?;
        self.process = Some(process);
        Ok(chosen)
    }
}

pub async fn play(
    table: &mut [Contestant<'_>; 2],
    number: u32,
    mut game: Game,
    arguments: &Arguments,
) -> Played {
    let mut thinking = [(Duration::ZERO, 0); 2];
    let played = async {
        for color in Color::ALL {
            table[engine_of(number, color)]
                .prepare()
                .await
                .map_err(|failure| (color, failure))?;
        }
        let mut allowance = arguments.allowance();
        loop {
            game.pass_if_forced();
            if let Some(outcome) = game.outcome() {
                return Ok(Ending::from(outcome));
            }
            let turn = game.position().turn();
            let engine = engine_of(number, turn);
            let due = match allowance {
                Allowance::Move(time) => time,
                Allowance::Nodes(_) => TIME_FOR_NODES,
                Allowance::Clocks { left, .. } => left[turn.index()],
            };
            let asked = Instant::now();
            let chosen = table[engine]
                .choose(&game, allowance, due + arguments.margin())
                .await;
            let chosen = chosen.map_err(|failure| (turn, failure))?;
            let taken = asked.elapsed();
            thinking[engine] = (thinking[engine].0 + taken, thinking[engine].1 + 1);
            if let Allowance::Clocks { left, increment } = &mut allowance {
                left[turn.index()] = due.saturating_sub(taken) + *increment;
            }
            let is_legal = game.play(chosen).is_ok();
            debug_assert!(is_legal);
        }
    };
    let (ending, failure) = match played.await {
        Ok(ending) => (ending, None),
        Err((loser, failure)) => {
            let reason = match failure {
                Failure::Silent(_) => Reason::Timeout,
                _ => Reason::Forfeit,
            };
            (
                Ending {
                    winner: Some(!loser),
                    reason,
                },
                Some(failure),
            )
        }
    };
    Played {
        number,
        game,
        ending,
        failure,
        thinking,
    }
}
