//! Proves that a side can never win, where a search cannot because the game may go round in circles.
//!
//! It collects positions that the attacker cannot get out of: all of the attacker's moves stay among them, and so does
//! one of the defender's. A position counts as held until it is shown lost, and then those that relied on it are
//! looked at again.

use std::collections::{HashMap, VecDeque};

use turnstone_rules_core::{Color, Game, Position};

use super::winner;
use crate::{Engine, Limits};

/// With more, a proof takes too many positions.
pub(super) const MOST_PIECES: usize = 5;
const MOST_POSITIONS: usize = 1000;
/// The engine only suggests the defender's move, so a mistake costs time and nothing else.
const DEPTH: u8 = 3;

enum Verdict {
    /// With the positions that rely on it.
    Held(Vec<Position>),
    Lost,
}

struct Defence {
    attacker: Color,
    verdicts: HashMap<Position, Verdict>,
    to_examine: VecDeque<Position>,
}

impl Defence {
    fn is_lost(&self, position: &Position) -> bool {
        matches!(self.verdicts.get(position), Some(Verdict::Lost))
    }

    /// The next positions that must hold for this one to hold. `None` if it is lost.
    fn needs(&self, engine: &mut Engine, position: Position) -> Option<Vec<Position>> {
        if position.outcome().is_some() {
            return (winner(&position) != Some(self.attacker)).then(Vec::new);
        }
        let moves = position.legal_moves();
        let mut next: Vec<_> = moves.iter().map(|&each| position.after(each)).collect();
        next.retain(|after| !self.is_lost(after));
        if position.turn() == self.attacker {
            return (next.len() == moves.len()).then_some(next);
        }
        // Going back to a known position keeps the collection small.
        let known = next.iter().find(|&after| self.verdicts.contains_key(after));
        let chosen = known.copied().or_else(|| {
            let best = engine
                .analyse(&Game::new(position), Limits::depth(DEPTH))?
                .best;
            Some(position.after(best)).filter(|after| next.contains(after))
        });
        Some(vec![chosen.or(next.first().copied())?])
    }

    fn require(&mut self, position: Position, dependent: Option<Position>) {
        let verdict = self.verdicts.entry(position).or_insert_with(|| {
            self.to_examine.push_back(position);
            Verdict::Held(Vec::new())
        });
        if let Verdict::Held(dependents) = verdict {
            dependents.extend(dependent);
        }
    }

    fn lose(&mut self, position: Position) {
        if let Some(Verdict::Held(dependents)) = self.verdicts.insert(position, Verdict::Lost) {
            dependents
                .into_iter()
                .for_each(|each| self.to_examine.push_front(each));
        }
    }
}

/// Whether it is proved that `attacker` can force a win from none of `positions`.
pub(super) fn holds(engine: &mut Engine, attacker: Color, positions: &[Position]) -> bool {
    let mut defence = Defence {
        attacker,
        verdicts: HashMap::new(),
        to_examine: VecDeque::new(),
    };
    positions
        .iter()
        .for_each(|&each| defence.require(each, None));
    while let Some(position) = defence.to_examine.pop_front() {
        if defence.is_lost(&position) {
            continue;
        }
        match defence.needs(engine, position) {
            _ if defence.verdicts.len() > MOST_POSITIONS => return false,
            Some(next) => next
                .into_iter()
                .for_each(|each| defence.require(each, Some(position))),
            None if positions.contains(&position) => return false,
            None => defence.lose(position),
        }
    }
    true
}

#[cfg(test)]
mod tests {
    use turnstone_rules_core::Variant;

    use super::*;

    #[test]
    fn a_king_in_the_double_corner_holds_against_one_king_and_not_against_two() {
        let white_holds = |text| {
            let position = Position::parse(Variant::Checkers, text).unwrap();
            holds(&mut Engine::new(1), Color::Black, &[position])
        };
        assert!(white_holds("1W6/8/8/8/8/8/8/B7 b"));
        assert!(!white_holds("1W6/8/8/8/8/8/8/B1B5 b"));
        assert!(
            !white_holds("7W/8/8/4B3/8/8/8/8 b"),
            "it is trapped in the single corner"
        );
    }
}
