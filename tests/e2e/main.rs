//! End-to-end tests. They drive the real binary, except where they need to move its clock.
#![cfg(test)]

#[macro_use]
mod harness;

mod access;
mod accounts;
mod admission;
mod analysis;
mod architecture;
mod bad_input;
mod bench;
mod blitz;
mod bot_competitions;
mod bots;
mod challenges;
mod chat_and_notes;
mod clocks;
mod cluster;
mod command_line;
mod community;
mod conditional_moves;
mod data;
mod documented_examples;
mod engines;
mod every_game;
mod fair_play;
mod games;
mod integrations;
mod ladders;
mod limits;
mod link_previews;
mod logins;
mod main_story;
mod matchmaking;
mod moderation;
mod move_times;
mod offers;
mod operating;
mod outbox;
mod passes;
mod protocols;
mod push;
mod puzzles;
mod ratings;
mod records;
mod released;
mod site_settings;
mod spectating;
mod sqlite_files;
mod standing;
mod terminal;
mod tournaments;
mod vacations;
mod watching;
mod weekends;
