//! Elo and the sequential probability ratio test. Both count pairs of games, since the two of one
//! opening are not independent.

use std::str::FromStr;

/// 95% of a normal distribution lies within this many standard deviations.
const Z: f64 = 1.96;
/// The chance of each kind of wrong verdict.
const RISK: f64 = 0.05;
/// Added to each count for the variance, so that a few equal results do not look like certainty.
const PRIOR: f64 = 0.2;

/// How many pairs gave the first engine 0, ½, 1, 1½ and 2 points.
#[derive(Clone, Copy, Default)]
pub struct Pairs(pub [u32; 5]);

/// The two leads in Elo to choose between.
#[derive(Clone, Copy)]
pub struct Sprt {
    pub lower: f64,
    pub upper: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Verdict {
    Lower,
    Upper,
}

/// The lead that gives this share of the points. It is infinite for none and for all.
pub fn elo(share: f64) -> f64 {
    let share = share.clamp(0.0, 1.0);
    400.0 * (share / (1.0 - share)).log10()
}

fn share(elo: f64) -> f64 {
    1.0 / (1.0 + 10_f64.powf(-elo / 400.0))
}

impl Pairs {
    /// The first engine's share of the points, and the variance of that estimate.
    fn estimate(self) -> Option<(f64, f64)> {
        let counts = || {
            (0..)
                .zip(self.0)
                .map(|(halves, count)| (f64::from(halves) / 4.0, f64::from(count)))
        };
        let total =
            Some(counts().map(|(_, count)| count).sum::<f64>()).filter(|&total| total > 0.0)?;
        let mean = counts().map(|(share, count)| share * count).sum::<f64>() / total;
        let spread: f64 = counts()
            .map(|(share, count)| (count + PRIOR) * (share - mean).powi(2))
            .sum();
        Some((mean, spread / total / total))
    }

    /// The ends of the 95% interval of the lead.
    pub fn elo_interval(self) -> Option<[f64; 2]> {
        let (mean, variance) = self.estimate()?;
        Some([-Z, Z].map(|deviations| elo(mean + deviations * variance.sqrt())))
    }
}

impl Sprt {
    /// The test ends when the ratio is this far from 0.
    pub fn bound() -> f64 {
        ((1.0 - RISK) / RISK).ln()
    }

    /// The log-likelihood ratio, by the normal approximation.
    pub fn ratio(self, pairs: Pairs) -> f64 {
        let [lower, upper] = [self.lower, self.upper].map(share);
        let ratio = |(mean, variance): (f64, f64)| {
            (upper - lower) * (2.0 * mean - lower - upper) / (2.0 * variance)
        };
        pairs.estimate().map_or(0.0, ratio)
    }

    pub fn verdict(self, pairs: Pairs) -> Option<Verdict> {
        let ratio = self.ratio(pairs);
        (ratio.abs() >= Self::bound()).then_some(if ratio > 0.0 {
            Verdict::Upper
        } else {
            Verdict::Lower
        })
    }
}

impl FromStr for Sprt {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let number = |text: &str| {
            text.trim()
                .parse()
                .ok()
                .filter(|elo: &f64| elo.abs() <= 1000.0)
        };
        match text
            .split_once(',')
            .map(|(lower, upper)| (number(lower), number(upper)))
        {
            Some((Some(lower), Some(upper))) if lower < upper => Ok(Self { lower, upper }),
            _ => Err("write two leads of up to 1,000 Elo, the smaller first, such as 0,10"),
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng, rngs::SmallRng};

    use super::*;

    fn add_pair(pairs: &mut Pairs, lead: f64, random: &mut SmallRng) {
        let wins = (0..2).filter(|_| random.random_bool(share(lead))).count();
        pairs.0[2 * wins] += 1;
    }

    #[test]
    fn three_points_of_four_are_191_elo() {
        assert_eq!(
            [0.5, 0.75, 0.25].map(|share| elo(share).round()),
            [0.0, 191.0, -191.0]
        );
        assert_eq!(elo(1.0), f64::INFINITY);
    }

    #[test]
    fn the_interval_holds_the_true_lead_19_times_in_20() {
        let mut random = SmallRng::seed_from_u64(1);
        let holds = (0..2000).filter(|_| {
            let mut pairs = Pairs::default();
            (0..100).for_each(|_| add_pair(&mut pairs, 60.0, &mut random));
            let [low, high] = pairs.elo_interval().unwrap();
            (low..high).contains(&60.0)
        });
        assert!((1870..1930).contains(&holds.count()));
    }

    #[test]
    fn the_test_errs_about_once_in_20_at_either_lead() {
        let sprt = Sprt {
            lower: 0.0,
            upper: 50.0,
        };
        let mut random = SmallRng::seed_from_u64(1);
        for (lead, wrong) in [(0.0, Verdict::Upper), (50.0, Verdict::Lower)] {
            let errors = (0..500).filter(|_| {
                let mut pairs = Pairs::default();
                while sprt.verdict(pairs).is_none() {
                    add_pair(&mut pairs, lead, &mut random);
                }
                sprt.verdict(pairs) == Some(wrong)
            });
            let errors = errors.count();
            assert!((10..40).contains(&errors), "{errors} of 500 at {lead}");
        }
    }
}
