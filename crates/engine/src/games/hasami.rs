mod windows;

use turnstone_rules_core::{Bitboards, Board, Color, Move, games::Hasami};

use self::windows::Windows;
use crate::{
    knowledge::{Evaluation, Horizon, SelfPlay},
    landings::Landings,
    network::{self, Layout, Network, Row, Training},
};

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

const CLASSIC: [i32; 2 + 2 * SIDE_FEATURES] = include!("hasami/classic.in");
const MODERN: [i32; CLASSIC.len()] = include!("hasami/modern.in");

const LAYOUT: Layout = Layout {
    size: 9,
    stride: NORTH,
    stages: 1,
};
static CLASSIC_ROWS: [Row; LAYOUT.rows()] = network::read(include_bytes!("hasami/classic.bin"));
static MODERN_ROWS: [Row; LAYOUT.rows()] = network::read(include_bytes!("hasami/modern.bin"));

impl<const RANKS_WIN: bool> Evaluation for Hasami<RANKS_WIN> {
    const WEIGHTS: &'static [i32] = if RANKS_WIN { &CLASSIC } else { &MODERN };

    const SELF_PLAY: SelfPlay = match RANKS_WIN {
        true => SelfPlay::USUAL,
        // Careful play draws nearly every game of Modern, and draws teach nothing. Counting pieces
        // alone, it hardly ever stumbles on a five.
        false => SelfPlay {
            nodes: 300,
            noise: 100,
            first_weights: Some(&CLASSIC),
        },
    };

    const NETWORK: Option<Network> = Some(Network {
        layout: LAYOUT,
        training: Training {
            generations: if RANKS_WIN { 14 } else { 12 },
            games: if RANKS_WIN { 12_000 } else { 1_000 },
            nodes: 600,
            noise: 30,
            has_all_symmetries: false,
        },
        rows: if RANKS_WIN {
            &CLASSIC_ROWS
        } else {
            &MODERN_ROWS
        },
    });

    // Classic is a race of threats, and long exchanges only use up the time.
    const BEST_HORIZON: Horizon = match RANKS_WIN {
        true => Horizon {
            threat_plies: 2,
            capture_plies: 3,
        },
        false => Horizon::USUAL,
    };

    #[inline(always)]
    fn bitboards(&self) -> [u128; 2] {
        Color::ALL.map(|color| self.bitboard(color))
    }

    #[inline(always)]
    fn features(&self, mut add: impl FnMut(usize, i32)) {
        let (own, enemy) = sides(self);
        add(0, count(own) - count(enemy));
        add(1, 1);
        for (side, (view, sign)) in [(*self, 1), (self.passed(), -1)].iter().enumerate() {
            for (index, amount) in side_features(view).into_iter().enumerate() {
                add(2 + side * SIDE_FEATURES + index, sign * amount);
            }
        }
    }
}

impl<const RANKS_WIN: bool> Landings for Hasami<RANKS_WIN> {
    #[inline]
    fn winning_squares(&self) -> u128 {
        let (_, enemy) = sides(self);
        let fives = squares_of(self, 4, |windows| windows.four);
        if enemy.count_ones() > FEW_PIECES {
            return fives;
        }
        fives | self.capturing_squares()
    }

    #[inline]
    fn capturing_squares(&self) -> u128 {
        let (own, enemy) = sides(self);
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
    fn threatening_squares(&self) -> u128 {
        squares_of(self, 3, |windows| windows.three)
    }

    fn defending_squares(&self, threat: Move) -> u128 {
        let has_enough = sides(self).0.count_ones() > FEW_PIECES;
        let Some(end) = threat.to().filter(|_| has_enough) else {
            return u128::MAX;
        };
        // Whatever stands in the way of the winning move shares a rank or a file with its end.
        let in_the_way = RANK_1 << (NORTH * u32::from(end.rank())) | FILE_A << end.file();
        in_the_way | self.capturing_squares()
    }
}

#[inline(always)]
fn side_features<const RANKS_WIN: bool>(position: &Hasami<RANKS_WIN>) -> [i32; SIDE_FEATURES] {
    let (own, _) = sides(position);
    let [rank, file, rising, falling] = all_windows(position);
    let reach = position.reach();
    let (third_rank, far_ranks) = match position.turn() {
        Color::Black => (ranks(2, 3), ranks(5, 9)),
        Color::White => (ranks(6, 7), ranks(0, 4)),
    };
    let captures = position.capturing_squares();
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
fn all_windows<const RANKS_WIN: bool>(position: &Hasami<RANKS_WIN>) -> [Windows; 4] {
    let (own, enemy) = sides(position);
    let area = scoring_area(position.turn());

    [
        Windows::new(own, enemy, if RANKS_WIN { area } else { 0 }, EAST),
        Windows::new(own, enemy, area, NORTH),
        Windows::new(own, enemy, area, NORTH + EAST),
        Windows::new(own, enemy, area, NORTH - EAST),
    ]
}

/// The empty squares in the chosen windows of the side to move, which each hold `pieces` of its own.
#[inline(always)]
fn squares_of<const RANKS_WIN: bool>(
    position: &Hasami<RANKS_WIN>,
    pieces: u32,
    choose: impl Fn(&Windows) -> u128,
) -> u128 {
    let (own, enemy) = sides(position);
    let squares = |windows: Windows| windows.spread(choose(&windows));
    // A file or a diagonal has one square on the third rank, where most pieces stand at first.
    let beyond_third_rank = match position.turn() {
        Color::Black => own & ranks(3, 9),
        Color::White => own & ranks(0, 6),
    };
    if (2..pieces).fold(beyond_third_rank, |rest, _| rest & rest.wrapping_sub(1)) == 0 {
        let [along_ranks, ..] = all_windows(position);
        return squares(along_ranks) & !(own | enemy);
    }
    let [a, b, c, d] = all_windows(position);
    (squares(a) | squares(b) | squares(c) | squares(d)) & !(own | enemy)
}

#[inline(always)]
fn sides<const RANKS_WIN: bool>(position: &Hasami<RANKS_WIN>) -> (u128, u128) {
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
