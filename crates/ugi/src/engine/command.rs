//! The arguments of `position` and `go`.

use std::time::Duration;

use anyhow::{Context, bail};
use turnstone_engine::Limits;
use turnstone_rules_core::{Game, Move, Position, Variant};

use crate::quoted;

/// A move takes this part of the clock, unless `movestogo` says how many are left.
const MOVES_TO_BUDGET_FOR: u64 = 25;
/// Kept back from a clock, for the time that an answer takes to arrive.
const RESERVE: Duration = Duration::from_millis(30);

pub fn position(variant: Variant, words: &[&str]) -> anyhow::Result<Game> {
    let (start, moves) = words.split_at(
        words
            .iter()
            .position(|&word| word == "moves")
            .unwrap_or(words.len()),
    );
    let mut game = Game::new(match start {
        ["startpos"] => Position::start(variant),
        ["fen", text @ ..] => {
            Position::parse(variant, &text.join(" ")).context("the position is not valid")?
        }
        _ => bail!("write position startpos, or position fen TEXT, and then any moves"),
    });
    for (number, &text) in moves.iter().enumerate().skip(1) {
        let subject = || format!("move {number}, {}", quoted(text));
        let wanted = match text {
            "0000" => Move::Pass,
            _ => variant.parse_move(text).with_context(subject)?,
        };
        if wanted != Move::Pass {
            game.pass_if_forced();
        }
        game.play(wanted).with_context(subject)?;
    }
    Ok(game)
}

/// With no limit at all, the search goes on until `stop`.
pub fn go(game: &Game, words: &[&str]) -> anyhow::Result<Limits> {
    let mut limits = Limits {
        time: None,
        depth: None,
        nodes: None,
        threads: 1,
    };
    let (mut clocks, mut increments, mut moves_left) = ([None; 2], [0; 2], MOVES_TO_BUDGET_FOR);
    let mut words = words.iter().filter(|&&word| word != "infinite");
    while let Some(&name) = words.next() {
        let number = words.next().and_then(|value| value.parse::<i64>().ok());
        let number = number.with_context(|| format!("{} needs a whole number", quoted(name)))?;
        // A clock that has run out may be sent as less than nothing.
        let number = number.max(0).unsigned_abs();
        match name {
            "movetime" => limits.time = Some(Duration::from_millis(number)),
            "depth" => limits.depth = Some(number.try_into().unwrap_or(u8::MAX)),
            "nodes" => limits.nodes = Some(number),
            "p1time" => clocks[0] = Some(number),
            "p2time" => clocks[1] = Some(number),
            "p1inc" => increments[0] = number,
            "p2inc" => increments[1] = number,
            "movestogo" => moves_left = number.max(1),
            _ => bail!("go takes no {}", quoted(name)),
        }
    }
    let side = game.position().turn().index();
    let share = clocks[side].map(|clock| {
        let wanted = Duration::from_millis(clock / moves_left + increments[side] / 4 * 3);
        wanted.min(Duration::from_millis(clock).saturating_sub(RESERVE) / 2)
    });
    if share.is_none() && clocks[1 - side].is_some() {
        bail!("the clock of the side to move is missing");
    }
    limits.time = limits.time.into_iter().chain(share).min();
    Ok(limits)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn time(moves: &str, limits: &str) -> u128 {
        let words = format!("startpos moves {moves}");
        let game = position(
            Variant::Breakthrough,
            &words.split_whitespace().collect::<Vec<_>>(),
        )
        .unwrap();
        go(&game, &limits.split(' ').collect::<Vec<_>>())
            .unwrap()
            .time
            .unwrap()
            .as_millis()
    }

    #[test]
    fn a_move_takes_a_share_of_its_own_clock_and_never_all() {
        assert_eq!(time("", "p1time 10000 p2time 5000 p1inc 100 p2inc 0"), 475);
        assert_eq!(
            time("a2a3", "p1time 10000 p2time 5000 p1inc 100 p2inc 0"),
            200
        );
        assert_eq!(time("", "p1time 130 p2time 5000 p1inc 5000"), 50);
        assert_eq!(time("", "p1time -5 p2time 5000"), 0);
        assert_eq!(time("", "p1time 10000 movetime 20"), 20);
    }
}
