mod windows;

use turnstone_rules_core::{Color, Move, Position, Variant};

use self::windows::Windows;
use super::Knowledge;

const EAST: u32 = 1;
const NORTH: u32 = 10;
const RANK_1: u128 = 0x1ff;
const FILE_A: u128 = ((1 << (9 * NORTH)) - 1) / ((1 << NORTH) - 1);
const BOARD: u128 = RANK_1 * FILE_A;
const CENTRE: u128 = (0b111_1100 * FILE_A) & ranks(2, 7);
/// With more enemy pieces than this, a win by one capture is too rare to look for at each node.
const FEW_PIECES: u32 = 6;
/// After the lead in pieces and having the move, each side has this many features.
const SIDE_FEATURES: usize = 19;

pub(crate) struct Hasami;

impl Knowledge for Hasami {
    const FEATURES: usize = 2 + 2 * SIDE_FEATURES;

    #[inline]
    fn features(position: &Position, mut add: impl FnMut(usize, i32)) {
        let (own, enemy) = sides(position);
        add(0, count(own) - count(enemy));
        add(1, 1);
        for (side, (view, sign)) in [(*position, 1), (position.passed(), -1)].iter().enumerate() {
            for (index, amount) in side_features(view).into_iter().enumerate() {
                add(2 + side * SIDE_FEATURES + index, sign * amount);
            }
        }
    }

    #[inline]
    fn winning_squares(position: &Position) -> u128 {
        let (_, enemy) = sides(position);
        let fives = squares_of(position, |windows| windows.four);
        if enemy.count_ones() > FEW_PIECES {
            return fives;
        }
        fives | Self::capturing_squares(position)
    }

    #[inline]
    fn capturing_squares(position: &Position) -> u128 {
        let (own, enemy) = sides(position);
        let mut ends = 0;
        for step in [EAST, NORTH] {
            let mut up = own << step & enemy;
            let mut down = own >> step & enemy;
            while up | down != 0 {
                ends |= up << step | down >> step;
                (up, down) = (up << step & enemy, down >> step & enemy);
            }
        }
        ends & BOARD & !(own | enemy)
    }

    #[inline]
    fn threatening_squares(position: &Position) -> u128 {
        squares_of(position, |windows| windows.three)
    }

    fn defending_squares(position: &Position, threat: Move) -> u128 {
        if sides(position).0.count_ones() <= FEW_PIECES {
            return u128::MAX;
        }
        // Whatever stands in the way of the winning move shares a rank or a file with its end.
        let in_the_way =
            RANK_1 << (NORTH * u32::from(threat.to.rank())) | FILE_A << threat.to.file();
        in_the_way | Self::capturing_squares(position)
    }
}

#[inline(always)]
fn side_features(position: &Position) -> [i32; SIDE_FEATURES] {
    let (own, _) = sides(position);
    let [rank, file, rising, falling] = all_windows(position);
    let reach = position.reach();
    let (third_rank, far_ranks) = match position.turn() {
        Color::Black => (ranks(2, 3), ranks(5, 9)),
        Color::White => (ranks(6, 7), ranks(0, 4)),
    };
    let captures = Hasami::capturing_squares(position);
    [
        count(rank.two),
        count(rank.three),
        count(rank.four),
        count(rank.two & third_rank),
        count(rank.three & third_rank),
        count(file.two),
        count(file.three),
        count(file.four),
        count(rising.two) + count(falling.two),
        count(rising.three) + count(falling.three),
        count(rising.four) + count(falling.four),
        count(rank.blocked_four | file.blocked_four | rising.blocked_four | falling.blocked_four),
        count(reach),
        count(captures & reach),
        count(captures & !reach),
        count(own & scoring_area(position.turn())),
        count(own & third_rank),
        count(own & far_ranks),
        count(own & CENTRE),
    ]
}

/// The windows of the side to move along ranks, files and the two diagonals.
#[inline(always)]
fn all_windows(position: &Position) -> [Windows; 4] {
    let (own, enemy) = sides(position);
    let area = scoring_area(position.turn());
    let ranks_win = position.variant() == Variant::HasamiClassic;
    [
        Windows::new(own, enemy, if ranks_win { area } else { 0 }, EAST),
        Windows::new(own, enemy, area, NORTH),
        Windows::new(own, enemy, area, NORTH + EAST),
        Windows::new(own, enemy, area, NORTH - EAST),
    ]
}

/// The empty squares in the chosen windows of the side to move.
#[inline(always)]
fn squares_of(position: &Position, choose: impl Fn(&Windows) -> u128) -> u128 {
    let (own, enemy) = sides(position);
    let [a, b, c, d] = all_windows(position);
    let squares = |windows: Windows| windows.spread(choose(&windows));
    (squares(a) | squares(b) | squares(c) | squares(d)) & !(own | enemy)
}

#[inline(always)]
fn sides(position: &Position) -> (u128, u128) {
    (
        position.bitboard(position.turn()),
        position.bitboard(!position.turn()),
    )
}

const fn scoring_area(color: Color) -> u128 {
    match color {
        Color::Black => ranks(2, 9),
        Color::White => ranks(0, 7),
    }
}

const fn ranks(from: u32, until: u32) -> u128 {
    BOARD & ((1 << (until * NORTH)) - (1 << (from * NORTH)))
}

#[inline(always)]
fn count(squares: u128) -> i32 {
    squares.count_ones() as i32
}
