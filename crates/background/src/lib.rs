//! The work that runs beside requests: sweeps, hints and the watch hub. Internal to Turnstone.

mod hints;
mod hub;
mod tasks;

pub use hints::{Hint, Hints, Topic};
pub use hub::{Change, Hub, Subscription};
pub use tasks::{Backlog, Tasks};
