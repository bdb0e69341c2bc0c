use std::{collections::HashSet, fmt};

use serde_json::{Value, json};
use turnstone_rules_core::{Color, Game, Move};

/// 95% of a normal distribution lies within this many standard deviations.
const Z: f64 = 1.96;

/// The results of a match.
#[derive(Default)]
pub struct Tally {
    games: u32,
    wins: [u32; 2],
    first_player_wins: u32,
    /// Black's wins by five along the third rank.
    third_rank_wins: u32,
    plies: usize,
    /// A repeated game is no new evidence, so the report says how many differ.
    distinct: HashSet<Vec<Move>>,
}

impl Tally {
    pub fn add(&mut self, game: &Game, first_player: Color) {
        self.games += 1;
        self.plies += game.moves().len();
        self.distinct.insert(game.moves().to_vec());
        let Some(winner) = game.outcome().and_then(|outcome| outcome.winner()) else {
            return;
        };
        self.wins[winner.index()] += 1;
        self.first_player_wins += u32::from(winner == first_player);
        let line = game.position().winning_line();
        let on_third_rank = line.iter().filter(|square| square.rank() == 2).count();
        self.third_rank_wins += u32::from(winner == Color::Black && on_third_rank >= 5);
    }

    pub fn json(&self) -> Value {
        json!({
            "games": self.games,
            "distinct_games": self.distinct.len(),
            "plies": self.plies,
            "black_wins": self.wins[0],
            "white_wins": self.wins[1],
            "draws": self.draws(),
            "black_third_rank_wins": self.third_rank_wins,
            "first_player_score": self.score(self.first_player_wins).json(),
            "black_score": self.score(self.wins[0]).json(),
        })
    }

    fn draws(&self) -> u32 {
        self.games - self.wins[0] - self.wins[1]
    }

    fn score(&self, wins: u32) -> Share {
        Share::new(f64::from(wins) + f64::from(self.draws()) / 2.0, self.games)
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [black, white] = self.wins;
        let games = self.games;
        let distinct = self.distinct.len();
        let length = self.plies as f64 / f64::from(games);
        writeln!(
            f,
            "Games: {games} ({distinct} distinct), {length:.0} plies on average"
        )?;
        writeln!(
            f,
            "Black won {black}, White won {white}, drawn {}",
            self.draws()
        )?;
        if self.third_rank_wins > 0 {
            writeln!(
                f,
                "Black's wins along the third rank: {}",
                self.third_rank_wins
            )?;
        }
        writeln!(f, "Black's score: {}", self.score(black))?;
        writeln!(
            f,
            "First player's score: {}",
            self.score(self.first_player_wins)
        )
    }
}

/// A share of the points, with its Wilson interval. Draws make the interval err on the wide side.
struct Share {
    mean: f64,
    low: f64,
    high: f64,
}

impl Share {
    fn new(points: f64, games: u32) -> Self {
        let games = f64::from(games);
        let mean = points / games;
        let centre = (points + Z * Z / 2.0) / (games + Z * Z);
        let reach = Z * (points * (1.0 - mean) + Z * Z / 4.0).sqrt() / (games + Z * Z);
        Self {
            mean,
            low: (centre - reach).max(0.0),
            high: (centre + reach).min(1.0),
        }
    }

    fn json(&self) -> Value {
        json!({ "mean": self.mean, "low": self.low, "high": self.high })
    }
}

impl fmt::Display for Share {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [mean, low, high] = [self.mean, self.low, self.high].map(|share| 100.0 * share);
        write!(f, "{mean:.1}% (95% interval {low:.1} to {high:.1})")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_share_has_the_wilson_interval() {
        assert_eq!(
            Share::new(50.0, 100).to_string(),
            "50.0% (95% interval 40.4 to 59.6)"
        );
        assert_eq!(
            Share::new(0.0, 10).to_string(),
            "0.0% (95% interval 0.0 to 27.8)"
        );
    }
}
