//! Looks for puzzles in the site's own rated games. A busy site has more games than that is worth the CPU
//! for, so it takes a sample, and forgets the rest.

use std::time::Duration;

use tokio::sync::mpsc;
use turnstone_domain::{Error, GameId, Result, variant};
use turnstone_engine::{Engine, Puzzle};
use turnstone_peers::{Context, get_game};
use turnstone_rpc::Mesh;
use turnstone_storage::Database;

const MOST_WAITING: usize = 100;
const REST: Duration = Duration::from_secs(5);

#[derive(Clone)]
pub struct Mining(mpsc::Sender<GameId>);

impl Mining {
    pub fn start(context: &Context) -> Self {
        let (sender, mut waiting) = mpsc::channel(MOST_WAITING);
        let database = context.database.clone();
        let mesh = context.mesh.clone();
        context.tasks.spawn(async move {
            while let Some(game) = waiting.recv().await {
                if let Err(error) = mine(&database, &mesh, game).await {
                    tracing::debug!(%error, %game, "cannot look for a puzzle");
                }
                tokio::time::sleep(REST).await;
            }
        });
        Self(sender)
    }

    pub fn offer(&self, game: GameId) {
        let _ = self.0.try_send(game);
    }
}

async fn mine(database: &Database, mesh: &Mesh, id: GameId) -> Result<()> {
    let game = get_game(mesh, id).await?;
    let search = move || {
        Ok::<_, Error>(Puzzle::find_in(
            &mut Engine::new(1),
            &variant::replay(&game)?,
        ))
    };
    if let Some(puzzle) = tokio::task::spawn_blocking(search)
        .await
        .map_err(Error::fault)??
    {
        super::add_puzzle(database, puzzle, Some(id)).await?;
    }
    Ok(())
}
