//! End-to-end tests. They drive the real binary, except where they need to move its clock.
#![cfg(test)]

mod accounts;
mod bad_input;
mod clocks;
mod cluster;
mod command_line;
mod data;
mod documented_examples;
mod games;
mod harness;
mod limits;
mod main_story;
mod matchmaking;
mod protocols;
mod ratings;
mod watching;
