//! Conditional moves.

use prost::Message;
use turnstone_api::v1::{ConditionalMove, ErrorReason};
use turnstone_domain::{Error, Refuse, Result};
use turnstone_peers::export::{Json, json};
use turnstone_rules_core::{self as rules, Color, Move};

use super::{Effect, Game};
use crate::referee;

const MOST_BRANCHES: usize = 200;
const DEEPEST: usize = 20;

/// A tree in which every line is legal and in the plain notation. Stored as protobuf.
#[derive(Clone, PartialEq, Message)]
pub struct Plan {
    #[prost(message, repeated, tag = "1")]
    branches: Vec<ConditionalMove>,
}

impl Plan {
    /// A stored plan, as the API would show it.
    pub fn export(stored: &[u8]) -> Option<Json> {
        fn tree(branches: &[ConditionalMove]) -> Json {
            let show = |branch: &ConditionalMove| json!({ "if_move": branch.if_move, "then_move": branch.then_move, "next": tree(&branch.next) });
            branches.iter().map(show).collect()
        }
        Some(tree(&Self::decode(stored).ok()?.branches))
    }

    /// The reply to `played`, and the plan for after that.
    pub(super) fn answer(self, played: Move) -> Option<(Move, Self)> {
        let branch = self
            .branches
            .into_iter()
            .find(|branch| branch.if_move.parse() == Ok(played))?;
        Some((
            branch.then_move.parse().ok()?,
            Self {
                branches: branch.next,
            },
        ))
    }
}

impl Game {
    /// Empty unless the plan is `viewer`'s own.
    pub fn plan_of(&self, viewer: Color) -> Vec<ConditionalMove> {
        if self.turn() == Some(!viewer) {
            self.plan.branches.clone()
        } else {
            Vec::new()
        }
    }

    pub fn set_plan(
        &mut self,
        planner: Color,
        branches: &[ConditionalMove],
        ply: Option<usize>,
        takebacks: Option<i32>,
    ) -> Result<Effect> {
        let turn = self.running_turn()?;
        self.refuse_other_ply(ply)?;
        if takebacks
            .or(ply.map(|_| 0))
            .is_some_and(|seen| seen != self.offers.takeback_count())
        {
            let sentence =
                "Moves have been taken back. Read the game again, and send its takeback_count.";
            return ErrorReason::StalePly.refuse(sentence);
        }
        if turn == planner {
            let sentence = "It is your turn. Make your move, and then set conditional moves.";
            return ErrorReason::YourTurn.refuse(sentence);
        }
        self.plan.branches = checked(&self.play, branches, &[], &mut 0)?;
        Ok(Effect::Hidden)
    }
}

/// `line` leads from the game to `play`.
fn checked(
    play: &rules::Game,
    branches: &[ConditionalMove],
    line: &[String],
    count: &mut usize,
) -> Result<Vec<ConditionalMove>> {
    let mut plain: Vec<ConditionalMove> = Vec::new();
    for branch in branches {
        *count += 1;
        if *count > MOST_BRANCHES || line.len() >= 2 * DEEPEST {
            return Err(Error::invalid_field(format!(
                "There may be {MOST_BRANCHES} conditional moves, {DEEPEST} deep."
            )));
        }
        let mut play = play.clone();
        let mut line = line.to_vec();
        let mut step = |text: &str| -> Result<String> {
            let subject = match line.is_empty() {
                true => "The opponent's move".to_owned(),
                false => format!("The move after {}", line.join(" ")),
            };
            let wanted = referee::parse_move(play.start().variant(), text, &subject)?;
            referee::play(&mut play, wanted, &subject)?;
            line.push(wanted.to_string());
            Ok(wanted.to_string())
        };
        let if_move = step(&branch.if_move)?;
        let then_move = step(&branch.then_move)?;
        if plain.iter().any(|other| other.if_move == if_move) {
            return Err(Error::invalid_field(format!(
                "There are two answers to {if_move} in one position. Keep one."
            )));
        }
        plain.push(ConditionalMove {
            if_move,
            then_move,
            next: checked(&play, &branch.next, &line, count)?,
        });
    }
    Ok(plain)
}
