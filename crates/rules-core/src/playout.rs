use crate::{Board, Color, Position};

impl Position {
    /// Plays on to the end, or for `most_plies`, as a Monte Carlo search does. `pick` is given
    /// the number of legal moves and returns an index below it. Repetition is ignored.
    ///
    /// ```
    /// use turnstone_rules_core::{Position, Variant};
    ///
    /// let winner = Position::start(Variant::Breakthrough).play_out(1_000, |count| count / 2);
    /// assert!(winner.is_some());
    /// ```
    pub fn play_out(&mut self, most_plies: u32, pick: impl FnMut(u32) -> u32) -> Option<Color> {
        if self.outcome().is_none() {
            change_board!(self, board => play_out(*board, most_plies, pick));
        }
        self.outcome()?.winner()
    }
}

#[multiversion::multiversion(targets("x86_64+popcnt+bmi1+bmi2"))]
fn play_out<B: Board, P: FnMut(u32) -> u32>(mut board: B, most_plies: u32, mut pick: P) -> B {
    for _ in 0..most_plies {
        let mover = board.turn();
        let count = board.count_moves();
        if count == 0 {
            break;
        }
        board = board.after_nth(pick(count).min(count - 1));
        if board.win(mover).is_some() {
            break;
        }
    }
    board
}
