//! Keeps heavy work, and greedy callers, off the threads that serve moves. Internal to Turnstone.
//!
//! A task that is started with [`run`] or [`spawn`] moves to threads of a low priority while it is
//! marked as heavy, or while its caller has lately used much CPU. It moves back when that ends.

mod task;
mod threads;
mod usage;

pub use task::{Assignment, assign, current_usage, mark_heavy, run, run_heavy, spawn};
pub use threads::{is_low_priority, spawn_blocking};
pub use usage::Usage;
