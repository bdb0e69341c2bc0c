use std::time::Duration;

/// When a search stops: at the first limit that it meets, or when it has proved the result.
///
/// However tight the limits, the engine looks far enough to win in one move and to block a loss in
/// one. With one thread and no time limit, a search always gives the same answer.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Limits {
    /// Time on the wall clock.
    pub time: Option<Duration>,
    /// Plies, not counting the threats and captures that are followed further.
    pub depth: Option<u8>,
    /// Positions visited, by all threads together.
    pub nodes: Option<u64>,
    /// How many threads search, the caller's included. 0 means 1.
    pub threads: usize,
}

impl Limits {
    const NONE: Self = Self {
        time: None,
        depth: None,
        nodes: None,
        threads: 1,
    };

    /// One thread, for this long.
    pub const fn time(time: Duration) -> Self {
        Self {
            time: Some(time),
            ..Self::NONE
        }
    }

    /// One thread, to this depth.
    pub const fn depth(depth: u8) -> Self {
        Self {
            depth: Some(depth),
            ..Self::NONE
        }
    }

    /// One thread, for this many positions.
    pub const fn nodes(nodes: u64) -> Self {
        Self {
            nodes: Some(nodes),
            ..Self::NONE
        }
    }

    /// A generous guess at how many positions the search will store.
    pub(crate) fn table_entries(&self) -> u64 {
        let by_time = self.time.map(|time| {
            let micros = u64::try_from(time.as_micros()).unwrap_or(u64::MAX);
            micros.saturating_mul(self.threads.max(1) as u64)
        });
        let by_depth = self
            .depth
            .map(|depth| 8_u64.saturating_pow(u32::from(depth) + 2));
        [by_time, by_depth, self.nodes]
            .into_iter()
            .flatten()
            .min()
            .unwrap_or(u64::MAX)
    }
}
