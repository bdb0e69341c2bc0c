//! The work that runs beside requests: sweeps, batches, hints and the watch hub. Internal to Turnstone.

mod batches;
mod hints;
mod hub;
mod tasks;

pub use batches::{Batches, SharedTransactions};
pub use hints::{Hint, Hints, Topic};
pub use hub::{Change, Hub, Subscription};
pub use tasks::{Backlog, Tasks};
