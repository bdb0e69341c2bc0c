use turnstone_rules_core::{Board, Color, Move, Square, bits_of, games::Checkers};

use crate::{
    hash,
    knowledge::{Evaluation, Tactics, first_winning_move},
};

// After the lead in pieces, the features are these.
const HAVING_THE_MOVE: usize = 1;
const KINGS: usize = 2;
/// The lead again, more as the board empties, so that the side ahead trades.
const LEAD_IN_AN_ENDING: usize = 3;
const OWN_STEPS: usize = 4;
const ENEMY_STEPS: usize = 5;
const CAPTURE_THREATENED: usize = 6;
/// How far the kings of the side ahead are from their prey.
const CHASE: usize = 7;
/// A king on each of the four rings round the centre.
const KING_PLACEMENT: usize = 8;
/// A man on each square of seven ranks, while the enemy has men to keep out. Then on each rank.
const PLACEMENT: usize = KING_PLACEMENT + 4;
const MAN_SQUARES: usize = 7 * 4;
const FEW_MEN: u32 = 3;

const WEIGHTS: [i32; PLACEMENT + MAN_SQUARES + 7] = include!("checkers/weights.in");

impl Evaluation for Checkers {
    const WEIGHTS: &'static [i32] = &WEIGHTS;

    #[inline(always)]
    fn features(&self, mut add: impl FnMut(usize, i32)) {
        let sides = [self.turn(), !self.turn()].map(|color| self.men_and_kings(color));
        let [own, enemy] = sides.map(|[men, kings]| (men | kings).count_ones() as i32);
        add(0, own - enemy);
        add(HAVING_THE_MOVE, 1);
        add(LEAD_IN_AN_ENDING, (own - enemy) * 24 / (own + enemy));
        add(OWN_STEPS, self.count_steps() as i32);
        add(ENEMY_STEPS, self.passed().count_steps() as i32);
        add(CAPTURE_THREATENED, self.passed().must_capture().into());
        for (side, sign) in [(0, 1), (1, -1)] {
            let ([men, kings], [enemy_men, enemy_kings]) = (sides[side], sides[1 - side]);
            let is_black = (self.turn() == Color::Black) == (side == 0);
            for man in squares(men) {
                let place = usize::from(man.rank() * 4 + man.file() / 2);
                let place = if is_black { place } else { 31 - place };
                match enemy_men.count_ones() > FEW_MEN {
                    true => add(PLACEMENT + place, sign),
                    false => add(PLACEMENT + MAN_SQUARES + place / 4, sign),
                }
            }
            for king in squares(kings) {
                let from_edge = |line: u8| line.min(7 - line);
                add(KINGS, sign);
                add(
                    KING_PLACEMENT
                        + usize::from(from_edge(king.file()).min(from_edge(king.rank()))),
                    sign,
                );
                if sign * (own - enemy) > 0 {
                    let nearest = squares(enemy_men | enemy_kings)
                        .map(|prey| distance(king, prey))
                        .min();
                    add(CHASE, sign * (i32::from(nearest.unwrap_or(0)) - 4));
                }
            }
        }
    }
}

impl Tactics for Checkers {
    #[inline]
    fn key(&self) -> u64 {
        let [black, white] = Color::ALL.map(|color| {
            let [men, kings] = self.men_and_kings(color);
            u128::from(men) << 32 | u128::from(kings)
        });
        hash::key(black, white, self.turn())
    }

    /// A step blocks one square, which at most four enemy steps lead to.
    #[inline]
    fn winning_move(&self) -> Option<Move> {
        let may_win = self.must_capture() || self.passed().count_steps() <= 4;
        may_win.then(|| first_winning_move(self))?
    }
}

fn squares(bits: u32) -> impl Iterator<Item = Square> {
    bits_of(bits.into()).map(Checkers::square_of)
}

/// In a king's steps.
fn distance(from: Square, to: Square) -> u8 {
    from.file()
        .abs_diff(to.file())
        .max(from.rank().abs_diff(to.rank()))
}
