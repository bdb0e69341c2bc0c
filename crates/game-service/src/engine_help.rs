//! Keeps the site's engine from helping a player with a game that they are playing.

use std::collections::HashSet;

use turnstone_api::v1::ErrorReason;
use turnstone_domain::{PlayerId, Refuse, Result};
use turnstone_peers::Directory;
use turnstone_rules_core::{self as rules, Position};
use turnstone_storage::Database;

use crate::{games::store, present};

/// Earlier positions are on the way to almost any line.
const FEWEST_PLIES: usize = 4;
const GAMES_PER_READ: usize = 50;

pub async fn refuse_if_in_play(
    database: &Database,
    directory: &Directory,
    player: PlayerId,
    line: &rules::Game,
) -> Result<()> {
    let mut positions = HashSet::<Position>::from([*line.start()]);
    positions.extend(
        line.moves()
            .iter()
            .scan(*line.start(), |position, &played| {
                *position = position.after(played);
                Some(*position)
            }),
    );
    let running = store::running(database, player).await?;
    for batch in running.chunks(GAMES_PER_READ) {
        let ids: Vec<_> = batch.iter().map(|game| game.id).collect();
        let mut games = store::games(database, &ids).await?;
        games.retain(|game| game.play.variant() == line.start().variant());
        let names = present::names_in(directory, &games).await;
        for game in games {
            let game = game.replayed()?;
            if game.play.moves().len() >= FEWEST_PLIES
                && positions.contains(game.play.position())
                && !game
                    .terms
                    .players
                    .iter()
                    .any(|&each| names.is_computer(each))
            {
                return ErrorReason::GameRunning.refuse("You are playing this position. The engine will look at it once that game has ended.");
            }
        }
    }
    Ok(())
}
