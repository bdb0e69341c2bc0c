//! The pairs that have not met, and a way through them that does not end too soon.
//!
//! Taking the best pairing each round can leave none for a later one: eight players may be stuck after
//! five rounds. So a pairing is taken only if a schedule for the remaining rounds can be found after it.

use std::hash::{DefaultHasher, Hash, Hasher};

/// Each pair has its lower vertex first.
pub type Matching = Vec<(usize, usize)>;

const SEARCHES: u64 = 8;
/// Above the total cost of any matching, so that one more pair always outweighs it.
const WORTH_OF_A_PAIR: i64 = 1 << 50;

#[derive(Clone)]
pub struct Graph {
    size: usize,
    is_open: Vec<bool>,
}

impl Graph {
    pub fn complete(size: usize) -> Self {
        Self {
            size,
            is_open: (0..size * size)
                .map(|cell| cell / size != cell % size)
                .collect(),
        }
    }

    pub fn remove(&mut self, (a, b): (usize, usize)) {
        self.is_open[a * self.size + b] = false;
        self.is_open[b * self.size + a] = false;
    }

    fn without(&self, pairs: &[(usize, usize)]) -> Self {
        let mut rest = self.clone();
        pairs.iter().for_each(|&pair| rest.remove(pair));
        rest
    }

    /// The cheapest matching that leaves nobody out.
    fn cheapest(&self, cost: impl Fn(usize, usize) -> i64) -> Option<Matching> {
        let weight = |(cell, &is_open): (usize, &bool)| {
            let a = cell / self.size;
            let b = cell % self.size;
            if is_open {
                WORTH_OF_A_PAIR - cost(a.min(b), a.max(b))
            } else {
                0
            }
        };
        let weights: Vec<_> = self.is_open.iter().enumerate().map(weight).collect();
        let mates: Option<Vec<_>> = integer_blossom::max_weight_matching(&weights, self.size)
            .into_iter()
            .collect();
        Some(
            mates?
                .into_iter()
                .enumerate()
                .filter(|(a, b)| a < b)
                .collect(),
        )
    }

    /// The cheapest matching that is known to leave room for `later_rounds`, or else the cheapest.
    pub fn best_that_lasts(
        &self,
        later_rounds: usize,
        cost: impl Fn(usize, usize) -> i64,
    ) -> Option<Matching> {
        let best = self.cheapest(&cost)?;
        let lasts = |matching: &Matching| self.without(matching).is_sure_of(later_rounds);
        if lasts(&best) {
            return Some(best);
        }
        let near_best = best
            .iter()
            .filter_map(|&pair| self.without(&[pair]).cheapest(&cost));
        let reserves = (0..SEARCHES).filter_map(|search| self.schedule(1 + later_rounds, search));
        let mut others: Vec<_> = near_best.chain(reserves).collect();
        others.sort_by_key(|matching| matching.iter().map(|&(a, b)| cost(a, b)).sum::<i64>());
        Some(others.into_iter().find(lasts).unwrap_or(best))
    }

    fn is_sure_of(&self, rounds: usize) -> bool {
        // Dirac's theorem: while everyone can still meet half of the field, there is a matching.
        let fewest_open = self
            .is_open
            .chunks(self.size)
            .map(|row| row.iter().filter(|&&is_open| is_open).count())
            .min();
        fewest_open.unwrap_or(0) + 1 >= self.size / 2 + rounds
            || rounds == 0
            || (0..SEARCHES).any(|search| self.schedule(rounds, search).is_some())
    }

    /// The first of `rounds` matchings, if this search finds them all. A search depends on nothing but
    /// the graph, so after its first matching is played it finds the rest again.
    fn schedule(&self, rounds: usize, search: u64) -> Option<Matching> {
        let cost = |a, b| self.search_cost(search, a, b);
        let first = self.cheapest(cost)?;
        (1..rounds).try_fold(self.without(&first), |rest, _| {
            Some(rest.without(&rest.cheapest(cost)?))
        })?;
        Some(first)
    }

    /// Search 0 follows the circle method, and so always finds a whole round robin for a fresh field.
    fn search_cost(&self, search: u64, a: usize, b: usize) -> i64 {
        if search == 0 {
            return ((a + if b == self.size - 1 { a } else { b }) % (self.size - 1)) as i64;
        }
        let mut hasher = DefaultHasher::new();
        (search, a, b).hash(&mut hasher);
        (hasher.finish() >> 48) as i64
    }
}
