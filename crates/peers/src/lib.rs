//! What a service asks of the others, and the outbox that tells them what to do. Internal to Turnstone.

mod context;
mod demand;
mod directory;
pub mod events;
pub mod export;
mod lookups;
mod new_game;
mod outbox;
mod reservation;
mod site;
mod standing;
mod tables;

pub use context::Context;
pub use demand::FeedDemand;
pub use directory::{Directory, EVERYONE, Names};
pub use export::Part;
pub use lookups::{Lookups, get_game};
pub use new_game::{NewGame, Source};
pub use outbox::{Outbox, Timing, set_aside};
pub use reservation::Reservation;
pub use site::Site;
pub use standing::{Restriction, Standing, StandingCheck, Way};
pub use tables::{Export, OnClosing, Table, Tables};
