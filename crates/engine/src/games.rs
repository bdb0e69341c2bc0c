//! The [`Knowledge`](crate::knowledge::Knowledge) of each game. The `tune` example writes the weights.

mod breakthrough;
mod checkers;
mod hasami;
mod reversi;
