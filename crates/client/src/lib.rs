//! A typed client for Turnstone servers. Its calls ride out restarts and lost replies: each write
//! carries a request id or a ply and is retried, and each stream resumes by itself.
//!
//! ```no_run
//! use futures_util::TryStreamExt;
//! use turnstone_client::{Client, v1};
//!
//! # async fn play() -> Result<(), Box<dyn std::error::Error>> {
//! let (client, me) = Client::new("http://127.0.0.1:8080")?.register("ada", "correct horse").await?;
//! let ticket = client.create_ticket(v1::Variant::Breakthrough, None, true).await?;
//! let game_id = client.await_ticket(&ticket.id).await?.game_id;
//!
//! let mut states = client.watch_game(&game_id);
//! while let Some(game) = states.try_next().await? {
//!     if turnstone_client::player_to_move(&game) == Some(&me) {
//!         client.make_move(&game, &game.legal_moves[0]).await?;
//!     }
//! }
//! # Ok(())
//! # }
//! ```
#![warn(missing_docs)]

mod calls;
mod connection;
mod retry;
mod streams;

pub use calls::new_request_id;
pub use connection::{Client, ConnectError, Transport};
pub use retry::will_pass;
pub use streams::Updates;
pub use turnstone_api::v1;

/// Whose turn it is, while the game runs.
pub fn player_to_move(game: &v1::Game) -> Option<&v1::Player> {
    match game.turn() {
        v1::Color::Black => game.black.as_ref(),
        v1::Color::White => game.white.as_ref(),
        v1::Color::Unspecified => None,
    }
}
