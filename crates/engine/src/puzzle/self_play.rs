//! Games that are played only for the puzzles in them.

use std::iter::successors;

use turnstone_rules_core::{Game, Position, Setup, SquareSet, Variant, with_board};

use super::Puzzle;
use crate::{Engine, Level, Limits, Score, hash::mix, knowledge::Tactics};

const GAMES_A_TRY: u64 = 20;
const NODES_A_MOVE: u64 = 300;
const RANDOM_PLIES: usize = 300_000;
const MOST_DEFENCES: usize = 3;
const ENDGAMES_A_TRY: usize = 100_000;
const NODES_A_GUESS: u64 = 50;

/// Between weak levels, who err as people do.
fn weak_game(engine: &mut Engine, variant: Variant, seed: u64) -> Game {
    let level = Level::ALL[(seed % 3) as usize];
    let mut game = Game::new(Position::start(variant));
    while let Some(chosen) = engine.choose_within(&game, level, Limits::nodes(NODES_A_MOVE), seed)
        && game.play(chosen).is_ok()
    {}
    game
}

/// Random moves that do not end the game, and if possible capture nothing. So the board fills with threats.
fn random_play(variant: Variant, mut random: u64) -> impl Iterator<Item = Position> {
    successors(Some(Position::start(variant)), move |&position| {
        random = mix(random);
        let moves = position.legal_moves();
        let (earlier, later) = moves.split_at(random as usize % moves.len());
        let next = later
            .iter()
            .chain(earlier)
            .map(|&each| position.after(each));
        let mut next = next.filter(|after| after.outcome().is_none());
        let waiting = !position.turn();
        let quiet = next
            .clone()
            .find(|after| after.pieces(waiting) == position.pieces(waiting));
        quiet.or_else(|| next.next())
    })
}

/// Whether the side to move is about to lose, has few defences, and can threaten with one of them.
fn may_strike_back(board: &impl Tactics) -> bool {
    if board.threat().is_none() || board.winning_move().is_some() {
        return false;
    }
    let mut defences = Vec::new();
    board.for_each_move(|each| {
        defences.extend(Some(board.after(each)).filter(|after| after.winning_move().is_none()));
    });
    defences.len() <= MOST_DEFENCES && defences.iter().any(|after| after.threat().is_some())
}

/// Keeps one or two pieces of the side to move, and two or three of the other's, at random.
fn thinned(position: Position, random: u64) -> Option<Position> {
    let mut setup = Setup::new([SquareSet::EMPTY; 2], position.turn());
    let mut pieces: Vec<_> = position.each_piece().collect();
    let mut key = random;
    pieces.sort_by_cached_key(|_| {
        key = mix(key);
        key
    });
    let kinds = position.variant().description().piece_kinds;
    for (square, color, kind) in pieces {
        let most = if color == position.turn() {
            1 + random % 2
        } else {
            2 + random / 2 % 2
        };
        if setup.colors[color.index()].len() < most as usize {
            setup.colors[color.index()].insert(square);
            setup.kinds[kinds.iter().position(|each| each == kind)?].insert(square);
        }
    }
    Position::set_up(position.variant(), &setup).ok()
}

fn seems_won(engine: &mut Engine, position: Position) -> bool {
    let analysis = engine.analyse(&Game::new(position), Limits::nodes(NODES_A_GUESS));
    matches!(analysis.map(|found| found.score), Some(Score::Win { winner, .. }) if winner == position.turn())
}

impl Puzzle {
    /// Looks in a few games between weak levels. In some variants those seldom hold a puzzle, so it then looks
    /// in random play, and last in such positions with most of the pieces taken off. It can take seconds.
    pub fn from_self_play(engine: &mut Engine, variant: Variant, seed: u64) -> Option<Self> {
        let seed = mix(seed);
        let from_a_game = (0..GAMES_A_TRY).find_map(|number| {
            let game = weak_game(engine, variant, seed ^ number);
            Self::find_in(engine, &game)
        });
        from_a_game
            .or_else(|| Self::from_crowded_boards(engine, variant, seed))
            .or_else(|| Self::from_endgames(engine, variant, seed))
    }

    fn from_crowded_boards(engine: &mut Engine, variant: Variant, seed: u64) -> Option<Self> {
        random_play(variant, seed)
            .take(RANDOM_PLIES)
            .filter(|position| with_board!(position, board => may_strike_back(board)))
            .find_map(|position| Self::prove(engine, position))
    }

    fn from_endgames(engine: &mut Engine, variant: Variant, seed: u64) -> Option<Self> {
        let randoms = (0..).map(|number| mix(seed ^ number));
        let positions = randoms
            .clone()
            .flat_map(|random| random_play(variant, random).take(100));
        positions
            .zip(randoms)
            .take(ENDGAMES_A_TRY)
            .filter_map(|(position, random)| thinned(position, random))
            .find_map(|position| {
                seems_won(engine, position).then(|| Self::prove(engine, position))?
            })
    }
}
