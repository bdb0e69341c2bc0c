//! Glicko-2, with each game as a rating period of its own.

use std::time::Duration;

use skillratings::{
    Outcomes,
    glicko2::{Glicko2Config, Glicko2Rating, glicko2_rating_period},
};
use turnstone_domain::{PlayerId, Speed, Timestamp};
use turnstone_rules_core::{Color, Variant};
use turnstone_storage::row;

const START: Glicko2Rating = Glicko2Rating {
    rating: 1500.0,
    deviation: 350.0,
    volatility: 0.06,
};
const CONFIG: Glicko2Config = Glicko2Config {
    tau: 0.5,
    convergence_tolerance: 0.000_001,
};
const PROVISIONAL_ABOVE: f64 = 110.0;
/// Rating points to one unit of Glicko-2's own scale.
const SCALE: f64 = 173.7178;
/// Idle time that counts as one empty rating period. A deviation of 60 takes a year to reach 110.
const IDLE_PERIOD: Duration = Duration::from_hours(5 * 24);

/// What a player has one rating for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Category {
    pub variant: Variant,
    pub speed: Speed,
}

row! {
    pub struct PlayerRating from "ratings" {
        pub player_id: PlayerId,
        pub variant: Variant,
        pub speed: Speed,
        pub rating: f64,
        pub deviation: f64,
        pub volatility: f64,
        pub games: i32,
        pub played_at: Timestamp,
    }
}

impl PlayerRating {
    pub fn category(&self) -> Category {
        let Self { variant, speed, .. } = *self;
        Category { variant, speed }
    }

    pub fn to_rating(&self) -> Rating {
        Rating {
            glicko: Glicko2Rating {
                rating: self.rating,
                deviation: self.deviation,
                volatility: self.volatility,
            },
            games: self.games,
            played_at: self.played_at,
        }
    }
}

#[derive(Debug, Clone, Copy)]
pub struct Rating {
    /// As of `played_at`.
    pub glicko: Glicko2Rating,
    pub games: i32,
    pub played_at: Timestamp,
}

impl Rating {
    pub const UNRATED: Self = Self {
        glicko: START,
        games: 0,
        played_at: Timestamp(0),
    };

    fn variance_per_idle_period(self) -> f64 {
        (self.glicko.volatility * SCALE).powi(2)
    }

    /// The rating with the deviation that idle time has added by `time`.
    pub fn at(self, time: Timestamp) -> Glicko2Rating {
        let periods = time.since(self.played_at).div_duration_f64(IDLE_PERIOD);
        let variance = self.glicko.deviation.powi(2) + periods * self.variance_per_idle_period();
        Glicko2Rating {
            deviation: variance.sqrt().min(START.deviation),
            ..self.glicko
        }
    }

    pub fn is_provisional(self, time: Timestamp) -> bool {
        self.settled_until().is_none_or(|until| until <= time)
    }

    /// When idle time will make the rating provisional, unless it already was after its last game.
    pub fn settled_until(self) -> Option<Timestamp> {
        let room = PROVISIONAL_ABOVE.powi(2) - self.glicko.deviation.powi(2);
        let seconds = room / self.variance_per_idle_period() * IDLE_PERIOD.as_secs_f64();
        Duration::try_from_secs_f64(seconds)
            .ok()
            .map(|idle| self.played_at + idle)
    }
}

/// Black's and White's ratings after a game, each computed from both ratings before it.
pub fn after_game(before: [Rating; 2], winner: Option<Color>, ended_at: Timestamp) -> [Rating; 2] {
    Color::ALL.map(|color| {
        let own = before[color.index()];
        let opponent = before[(!color).index()];
        let outcome = match winner {
            None => Outcomes::DRAW,
            Some(winner) if winner == color => Outcomes::WIN,
            Some(_) => Outcomes::LOSS,
        };
        Rating {
            glicko: after_period(own.at(ended_at), &[(opponent.at(ended_at), outcome)]),
            games: own.games + 1,
            // Results can arrive out of order, and idle time must not be counted twice.
            played_at: own.played_at.max(ended_at),
        }
    })
}

fn after_period(own: Glicko2Rating, results: &[(Glicko2Rating, Outcomes)]) -> Glicko2Rating {
    glicko2_rating_period(&own, results, &CONFIG)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn glicko(rating: f64, deviation: f64) -> Glicko2Rating {
        Glicko2Rating {
            rating,
            deviation,
            ..START
        }
    }

    #[track_caller]
    fn assert_near(found: f64, expected: f64, within: f64) {
        assert!(
            (found - expected).abs() <= within,
            "{found} is not {expected}"
        );
    }

    #[test]
    fn the_worked_example_in_glickmans_paper_comes_out() {
        let results = [
            (glicko(1400.0, 30.0), Outcomes::WIN),
            (glicko(1550.0, 100.0), Outcomes::LOSS),
            (glicko(1700.0, 300.0), Outcomes::LOSS),
        ];
        let after = after_period(glicko(1500.0, 200.0), &results);
        // The paper rounds its intermediate values, which moves the last digit.
        assert_near(after.rating, 1464.06, 0.01);
        assert_near(after.deviation, 151.52, 0.01);
    }

    #[test]
    fn a_first_game_moves_two_new_players_equally() {
        let [black, white] =
            after_game([Rating::UNRATED; 2], Some(Color::White), Timestamp(1 << 40));
        assert_near(white.glicko.rating, 1662.3, 0.05);
        assert_near(black.glicko.rating, 1337.7, 0.05);
        let [drawn, _] = after_game([Rating::UNRATED; 2], None, Timestamp(1 << 40));
        assert_near(drawn.glicko.rating, 1500.0, 1e-9);
    }

    #[test]
    fn idle_time_makes_a_rating_provisional_when_its_deviation_passes_110() {
        let rating = Rating {
            glicko: glicko(1800.0, 60.0),
            games: 50,
            played_at: Timestamp(0),
        };
        let lapse = rating.settled_until().unwrap();
        assert_near(
            lapse.since(Timestamp(0)).as_secs_f64() / 86_400.0,
            391.0,
            1.0,
        );
        assert_near(rating.at(lapse).deviation, 110.0, 1e-6);
        assert!(
            !rating.is_provisional(lapse - Duration::from_secs(1)) && rating.is_provisional(lapse)
        );
        assert_eq!(rating.at(Timestamp(i64::MAX)), glicko(1800.0, 350.0));
        assert_eq!(Rating::UNRATED.settled_until(), None);
    }
}
