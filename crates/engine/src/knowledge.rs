//! What the search knows of a game beyond its rules. It only says where to look and what to hope
//! for: rules-core makes and judges every move.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use turnstone_rules_core::{Board, Move, Outcome};

use crate::network::Network;

/// Every game in rules-core's list needs both, or the engine does not compile.
pub(crate) trait Knowledge: Evaluation + Tactics {}

impl<B: Evaluation + Tactics> Knowledge for B {}

/// A position's worth, as a weighted sum of features.
pub(crate) trait Evaluation: Board {
    /// One for each feature. The first is the unit, 100, such as a lead of one piece.
    const WEIGHTS: &'static [i32];

    /// How the `tune` example plays the game.
    const SELF_PLAY: SelfPlay = SelfPlay::USUAL;

    /// What corrects the sum at full strength. The lower levels play without.
    const NETWORK: Option<Network> = None;

    /// The horizon at full strength. The lower levels, tuning and training keep the usual one.
    const BEST_HORIZON: Horizon = Horizon::USUAL;

    /// Black's and White's pieces in the network's layout.
    fn bitboards(&self) -> [u128; 2] {
        [0; 2]
    }

    /// Calls `add` with the index and the amount of each feature, as the side to move sees it.
    fn features(&self, add: impl FnMut(usize, i32));
}

/// How the games are played that an evaluation is fitted to.
#[derive(Debug, Clone, Copy)]
pub struct SelfPlay {
    /// Positions searched for a move.
    pub nodes: u64,
    /// The most that a move gets as a random bonus, after the opening.
    pub noise: u8,
    /// The weights of the first generation, if not the unit alone.
    pub first_weights: Option<&'static [i32]>,
}

impl SelfPlay {
    pub(crate) const USUAL: Self = Self {
        nodes: 1_500,
        noise: 20,
        first_weights: None,
    };
}

/// How far past a search's depth a side may still start a threat, and a capture.
#[derive(Clone, Copy)]
pub(crate) struct Horizon {
    pub threat_plies: i32,
    pub capture_plies: i32,
}

impl Horizon {
    pub(crate) const USUAL: Self = Self {
        threat_plies: 1,
        capture_plies: 6,
    };
}

/// Which moves the search asks for.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Wanted {
    /// Those that change the evaluation too much to stop before them.
    Captures,
    /// Also those that need an answer.
    CapturesAndThreats,
    /// At least those that stop this winning move of the opponent.
    Defences(Move),
    /// All that are worth a look. At least one.
    All,
}

/// Why a move may be good. Captures are tried first.
#[derive(Clone, Copy)]
pub(crate) enum Kind {
    Capture,
    Threat,
    Quiet,
}

/// Where a search should look. The defaults are right for any game, and the rest is speed.
pub(crate) trait Tactics: Board {
    /// Tells the game's positions apart.
    #[inline]
    fn key(&self) -> u64 {
        BuildHasherDefault::<DefaultHasher>::default().hash_one(self)
    }

    /// Visits the wanted moves.
    #[inline]
    fn for_each_candidate(&self, wanted: Wanted, mut visit: impl FnMut(Move, Kind)) {
        if let Wanted::All | Wanted::Defences(_) = wanted {
            self.for_each_move(|legal| visit(legal, Kind::Quiet));
        }
    }

    /// A move that wins at once. One that is missed is found a ply later.
    #[inline]
    fn winning_move(&self) -> Option<Move> {
        first_winning_move(self)
    }

    /// A move with which the opponent would win at once, and will unless it is stopped.
    #[inline]
    fn threat(&self) -> Option<Move> {
        None
    }

    /// The same pieces with the other side to move, if some move is sure to be better than that.
    #[inline]
    fn null_move(&self) -> Option<Self> {
        None
    }
}

/// Tries every move.
#[inline]
pub(crate) fn first_winning_move<B: Board>(board: &B) -> Option<Move> {
    let mover = board.turn();
    let mut found = None;
    board.for_each_move(|legal| {
        if found.is_none() && outcome(&board.after(legal)).and_then(Outcome::winner) == Some(mover)
        {
            found = Some(legal);
        }
    });
    found
}

/// How the last move has ended the game, if it has.
#[inline]
pub(crate) fn outcome<B: Board>(board: &B) -> Option<Outcome> {
    let mover = !board.turn();
    match board.win(mover) {
        Some(win) => Some(Outcome::Won(mover, win)),
        None => (!board.can_move()).then(|| board.outcome_without_moves()),
    }
}
