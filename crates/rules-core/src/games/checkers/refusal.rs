//! Follows a move square by square, to say which rule it breaks.

use super::{
    Checkers, between,
    bits::{FAR_RANKS, bit, square},
    union,
};
use crate::{
    Board, Color,
    IllegalMove::{self, Occupied, Rule, RuleAt},
    Square,
};

const NOT_A_JUMP: &str = "a piece steps one square diagonally, or jumps two. Name each square that it \
                          lands on, as in c3e5g7";

pub(super) fn check(board: &Checkers, path: &[Square]) -> Result<(), IllegalMove> {
    let (Some(&first), Some(&last)) = (path.first(), path.last()) else {
        return Err(Rule(NOT_A_JUMP));
    };
    let from = bit(first);
    let is_man = board.kings & from == 0;
    let mut captured = 0;
    for (&at, &to) in path.iter().zip(&path[1..]) {
        let is_step = at.file().abs_diff(to.file()) == 1 && at.rank().abs_diff(to.rank()) == 1;
        let jumped = between(at, to);
        if is_man && bit(at) & FAR_RANKS[board.turn.index()] != 0 {
            return Err(RuleAt("the man is crowned on {}, which ends the move", at));
        }
        if jumped.is_none() && !is_step {
            return Err(Rule(NOT_A_JUMP));
        }
        if is_man && (to.rank() > at.rank()) != (board.turn == Color::Black) {
            return Err(Rule("only a king moves or jumps backwards"));
        }
        if bit(to) & (board.empty() | from) == 0 {
            return Err(Occupied(to));
        }
        let Some(jumped) = jumped else {
            return check_step(board, path);
        };
        if bit(jumped) & captured != 0 {
            return Err(RuleAt("the piece on {} cannot be jumped twice", jumped));
        }
        if bit(jumped) & board.waiter == 0 {
            return Err(RuleAt("there is no enemy piece on {} to jump", jumped));
        }
        captured |= bit(jumped);
    }
    match union(board.next_jumps(from, bit(last), captured)) {
        0 => Ok(()),
        _ => Err(RuleAt(
            "the piece can jump again from {}, and so it must",
            last,
        )),
    }
}

fn check_step(board: &Checkers, path: &[Square]) -> Result<(), IllegalMove> {
    if path.len() > 2 {
        return Err(Rule("a move is one step, or jumps alone"));
    }
    if !board.must_capture() {
        return Ok(());
    }
    let mut jumper = 0;
    board.for_each_capture(&mut |_, from, _, _| jumper = from);
    let rule = "capturing is compulsory, and the piece on {} can capture";
    Err(RuleAt(rule, square(jumper)))
}
