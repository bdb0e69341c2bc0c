//! The Universal Game Interface, from both ends: our engine for other programs, and other engines for
//! a match or for a server. Internal to Turnstone.

pub mod connect;
pub mod engine;
pub mod matches;
mod process;

/// No command or answer is longer: a game of 13,000 plies takes a tenth of it.
const LONGEST_LINE: u64 = 1 << 20;

/// As much of an engine's or a server's text as a line of ours may quote, with nothing that a terminal obeys.
fn quoted(text: &str) -> String {
    format!("{:?}", text.chars().take(60).collect::<String>())
}
