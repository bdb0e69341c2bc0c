//! How far apart two ratings may be. `queue/offer.lua` computes the same.

use std::time::Duration;

use turnstone_domain::Speed;

pub const FIRST_WIDTH: u32 = 150;
/// What the width has gained just before anyone fits.
pub const GROWTH: u32 = 850;

pub fn time_to_open(speed: Speed) -> Duration {
    match speed {
        Speed::Live => Duration::from_secs(30),
        Speed::Slow => Duration::from_hours(1),
    }
}

/// The largest difference that a ticket accepts after a wait. `None` once anyone fits.
pub fn width(speed: Speed, waited: Duration) -> Option<u32> {
    let waited = waited.as_millis();
    let total = time_to_open(speed).as_millis();
    (waited < total).then(|| FIRST_WIDTH + (u128::from(GROWTH) * waited / total) as u32)
}
