//! How far apart two ratings may be. `queue/offer.lua` computes the same.

use std::time::Duration;

use turnstone_domain::Speed;

#[derive(Debug, Clone, Copy)]
pub struct Window {
    pub first_width: u32,
    /// What the width has gained just before anyone fits.
    pub growth: u32,
    pub time_to_open: Duration,
}

impl Window {
    pub fn of(speed: Speed) -> Self {
        // From the simulation. A live ticket soon widens, so a narrow start costs it a second or two, and halves
        // the gap in a busy pool. A slow one would lose minutes.
        let (first_width, time_to_open) = match speed {
            Speed::Live => (75, Duration::from_secs(30)),
            Speed::Slow => (150, Duration::from_hours(1)),
        };
        Self {
            first_width,
            growth: 1000 - first_width,
            time_to_open,
        }
    }

    /// The largest difference that a ticket accepts after a wait. `None` once anyone fits.
    pub fn width(self, waited: Duration) -> Option<u32> {
        let waited = waited.as_millis();
        let total = self.time_to_open.as_millis();
        (waited < total)
            .then(|| self.first_width + (u128::from(self.growth) * waited / total) as u32)
    }
}
