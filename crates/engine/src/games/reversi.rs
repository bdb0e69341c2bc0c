use turnstone_rules_core::{Board, Color, Move, Square, bits_of, games::Reversi};

use crate::{
    hash,
    knowledge::{Evaluation, Kind, SelfPlay, Tactics, Wanted, first_winning_move},
    network::{self, Layout, Network, Row, Training},
};

const FILE_A: u64 = 0x0101_0101_0101_0101;
const FILE_H: u64 = FILE_A << 7;
const END_RANKS: u64 = 0xff << 56 | 0xff;
const EDGES: u64 = FILE_A | FILE_H | END_RANKS;
const CORNERS: u64 = (FILE_A | FILE_H) & END_RANKS;
const CENTRE: u64 = 0x0000_0018_1800_0000;
/// With more empty squares and more enemy discs than these, a move hardly ever ends the game.
const FEW_SQUARES: u32 = 5;
const FEW_DISCS: u32 = 6;

/// The unit is a corner, since a lead in discs means little until the end. The other features have
/// weights for each stage of the game.
const STAGES: usize = 5;
const STAGE_FEATURES: usize = 15;
const WEIGHTS: [i32; 1 + STAGES * STAGE_FEATURES] = include!("reversi/weights.in");

const LAYOUT: Layout = Layout {
    size: 8,
    stride: 8,
    stages: 6,
};
static ROWS: [Row; LAYOUT.rows()] = network::read(include_bytes!("reversi/network.bin"));

impl Evaluation for Reversi {
    const WEIGHTS: &'static [i32] = &WEIGHTS;

    const SELF_PLAY: SelfPlay = SelfPlay {
        nodes: 800,
        ..SelfPlay::USUAL
    };

    const NETWORK: Option<Network> = Some(Network {
        layout: LAYOUT,
        training: Training {
            generations: 14,
            games: 4_000,
            nodes: 300,
            noise: 15,
            has_all_symmetries: true,
        },
        rows: &ROWS,
    });

    #[inline(always)]
    fn bitboards(&self) -> [u128; 2] {
        Color::ALL.map(|color| self.discs()[usize::from(color != self.turn())].into())
    }

    #[inline(always)]
    fn features(&self, mut add: impl FnMut(usize, i32)) {
        let [own, enemy] = self.discs();
        let empty = !(own | enemy);
        let lead = |squares: u64| count(own & squares) - count(enemy & squares);
        let (placements, replies) = (self.placements(), self.passed().placements());
        // A disc beside an empty corner lets the opponent in.
        let gates = around(CORNERS & empty);
        let amounts: [i32; STAGE_FEATURES] = [
            1,
            count(empty) % 2,
            lead(u64::MAX),
            lead(CORNERS),
            lead(gates & EDGES),
            lead(gates & !EDGES),
            lead(EDGES & !CORNERS),
            lead(CENTRE),
            lead(around(empty)),
            count(anchored(own)) - count(anchored(enemy)),
            count(around(enemy) & empty) - count(around(own) & empty),
            count(placements & !gates).min(12),
            count(replies & !gates).min(12),
            count(placements & CORNERS),
            count(replies & CORNERS),
        ];
        add(0, lead(CORNERS));
        let stage = (empty.count_ones() as usize * STAGES / 54).min(STAGES - 1);
        for (index, amount) in amounts.into_iter().enumerate() {
            add(1 + stage * STAGE_FEATURES + index, amount);
        }
    }
}

impl Tactics for Reversi {
    #[inline]
    fn key(&self) -> u64 {
        let [own, enemy] = self.discs();
        hash::key(own.into(), enemy.into(), self.turn())
    }

    /// Taking a corner is what a capture is elsewhere.
    #[inline]
    fn for_each_candidate(&self, wanted: Wanted, mut visit: impl FnMut(Move, Kind)) {
        let placements = self.placements();
        let mut place = |squares, kind| {
            bits_of(squares).for_each(|index| visit(Move::Place(Square::from_bit(index, 8)), kind));
        };
        place(placements & CORNERS, Kind::Capture);
        if wanted == Wanted::All {
            place(placements & !CORNERS, Kind::Quiet);
            if placements == 0 {
                visit(Move::Pass, Kind::Quiet);
            }
        }
    }

    #[inline]
    fn winning_move(&self) -> Option<Move> {
        let [own, enemy] = self.discs();
        let may_win = (own | enemy).count_zeros() <= FEW_SQUARES || enemy.count_ones() <= FEW_DISCS;
        may_win.then(|| first_winning_move(self))?
    }
}

/// The squares beside any of these, in the eight directions.
#[inline(always)]
fn around(squares: u64) -> u64 {
    let beside = (squares & !FILE_A) >> 1 | (squares & !FILE_H) << 1;
    beside | (beside | squares) << 8 | (beside | squares) >> 8
}

/// The discs on an edge that are joined to a corner, and so can never be turned.
#[inline(always)]
fn anchored(discs: u64) -> u64 {
    let mut joined = discs & CORNERS;
    loop {
        let along_ranks = ((joined & !FILE_A) >> 1 | (joined & !FILE_H) << 1) & END_RANKS;
        let along_files = (joined << 8 | joined >> 8) & (FILE_A | FILE_H);
        let more = joined | discs & (along_ranks | along_files);
        if more == joined {
            return joined;
        }
        joined = more;
    }
}

#[inline(always)]
fn count(squares: u64) -> i32 {
    squares.count_ones() as i32
}
