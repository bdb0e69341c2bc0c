//! What a service asks of the others, and the outbox that tells them what to do. Internal to Turnstone.

mod context;
mod directory;
pub mod export;
mod inquiries;
mod new_game;
mod outbox;
mod room;
mod standing;

pub use context::Context;
pub use directory::{Directory, EVERYONE, Names};
pub use inquiries::{Inquiries, get_game};
pub use new_game::{NewGame, Source};
pub use outbox::Outbox;
pub use room::{Pairer, Room};
pub use standing::{Bar, Standing, Way};
