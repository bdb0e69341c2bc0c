//! The rules again, square by square and with no bit tricks, to judge the bitboards by.

use turnstone_rules_core::{Color, Move, Outcome, Square, SquareSet, Variant, Win};

type Cell = (i8, i8);
const STRAIGHT: [Cell; 4] = [(1, 0), (-1, 0), (0, 1), (0, -1)];

pub struct Referee {
    variant: Variant,
    cells: [[Option<Color>; 9]; 9],
    turn: Color,
}

fn square((file, rank): Cell) -> Square {
    Square::new(file as u8, rank as u8).unwrap()
}

fn cell(square: Square) -> Cell {
    (square.file() as i8, square.rank() as i8)
}

fn walk((file, rank): Cell, (east, north): Cell, steps: i8) -> Cell {
    (file + east * steps, rank + north * steps)
}

impl Referee {
    pub fn new(variant: Variant, pieces: [SquareSet; 2], turn: Color) -> Self {
        let mut referee = Self {
            variant,
            cells: [[None; 9]; 9],
            turn,
        };
        for color in Color::ALL {
            pieces[color.index()]
                .iter()
                .for_each(|s| referee.put(cell(s), Some(color)));
        }
        referee
    }

    fn put(&mut self, (file, rank): Cell, piece: Option<Color>) {
        self.cells[file as usize][rank as usize] = piece;
    }

    /// `None` off the board, `Some(None)` on an empty square.
    fn at(&self, (file, rank): Cell) -> Option<Option<Color>> {
        let board = 0..self.variant.size() as i8;
        (board.contains(&file) && board.contains(&rank))
            .then(|| self.cells[file as usize][rank as usize])
    }

    fn cells_of(&self, color: Color) -> Vec<Cell> {
        let all = (0..9).flat_map(|file| (0..9).map(move |rank| (file, rank)));
        all.filter(|&c| self.at(c) == Some(Some(color))).collect()
    }

    pub fn pieces(&self, color: Color) -> SquareSet {
        self.cells_of(color).into_iter().map(square).collect()
    }

    fn reach(&self, from: Cell) -> Vec<Cell> {
        let mut reach = Vec::new();
        if self.variant == Variant::Breakthrough {
            for east in -1..=1 {
                let to = walk(
                    from,
                    (east, if self.turn == Color::Black { 1 } else { -1 }),
                    1,
                );
                if self.at(to) == Some(None) || east != 0 && self.at(to) == Some(Some(!self.turn)) {
                    reach.push(to);
                }
            }
            return reach;
        }
        for direction in STRAIGHT {
            let ray = (1..).map(|steps| walk(from, direction, steps));
            reach.extend(ray.take_while(|&to| self.at(to) == Some(None)));
            let over = walk(from, direction, 1);
            let behind = walk(from, direction, 2);
            if matches!(self.at(over), Some(Some(_))) && self.at(behind) == Some(None) {
                reach.push(behind);
            }
        }
        reach
    }

    pub fn legal_moves(&self) -> Vec<Move> {
        let mut moves = Vec::new();
        if self.win(Color::Black).or(self.win(Color::White)).is_none() {
            for from in self.cells_of(self.turn) {
                let landings = self.reach(from).into_iter();
                moves.extend(landings.map(|to| Move::Step {
                    from: square(from),
                    to: square(to),
                }));
            }
        }
        moves.sort();
        moves
    }

    pub fn play(&mut self, legal: Move) -> SquareSet {
        let (from, to) = (legal.from().unwrap(), legal.to().unwrap());
        let mover = self.turn;
        let landing = cell(to);
        let mut captured = SquareSet::EMPTY;
        if self.at(landing) == Some(Some(!mover)) {
            captured.insert(to);
        }
        self.put(cell(from), None);
        self.put(landing, Some(mover));
        for direction in STRAIGHT
            .into_iter()
            .filter(|_| self.variant != Variant::Breakthrough)
            .collect::<Vec<_>>()
        {
            let ray = (1..).map(|steps| walk(landing, direction, steps));
            let run: Vec<_> = ray
                .take_while(|&c| self.at(c) == Some(Some(!mover)))
                .collect();
            if self.at(walk(landing, direction, run.len() as i8 + 1)) == Some(Some(mover)) {
                for victim in run {
                    self.put(victim, None);
                    captured.insert(square(victim));
                }
            }
        }
        self.turn = !mover;
        captured
    }

    pub fn winning_line(&self, color: Color) -> SquareSet {
        let own = self.cells_of(color);
        if self.variant == Variant::Breakthrough {
            let far = if color == Color::Black { 7 } else { 0 };
            return own.into_iter().filter(|c| c.1 == far).map(square).collect();
        }
        let counts = |c: &Cell| {
            own.contains(c)
                && if color == Color::Black {
                    c.1 > 1
                } else {
                    c.1 < 7
                }
        };
        let mut lines = vec![(0, 1), (1, 1), (1, -1)];
        lines.extend((self.variant == Variant::HasamiClassic).then_some((1, 0)));
        let fives = own.iter().flat_map(|&start| {
            lines
                .iter()
                .map(move |&line| [0, 1, 2, 3, 4].map(|steps| walk(start, line, steps)))
        });
        fives
            .filter(|five| five.iter().all(counts))
            .flatten()
            .map(square)
            .collect()
    }

    pub fn win(&self, color: Color) -> Option<Win> {
        let (by_line, too_few) = match self.variant {
            Variant::Breakthrough => (Win::FarRow, 0),
            _ => (Win::FiveInARow, 1),
        };
        if !self.winning_line(color).is_empty() {
            return Some(by_line);
        }
        (self.cells_of(!color).len() <= too_few).then_some(Win::Captures)
    }

    pub fn outcome(&self) -> Option<Outcome> {
        let won = Color::ALL
            .into_iter()
            .find_map(|c| self.win(c).map(|win| Outcome::Won(c, win)));
        won.or(self
            .legal_moves()
            .is_empty()
            .then_some(Outcome::Won(!self.turn, Win::NoMoves)))
    }
}
