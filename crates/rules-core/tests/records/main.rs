#![cfg(test)]

mod diagrams;
mod errors;
mod formats;
mod fuzz;
mod harness;
mod messy_files;
mod pdn;
mod round_trip;
mod transcripts;
