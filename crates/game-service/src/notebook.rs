//! What only one player sees of a game: their note and their conditional moves.

mod grpc;
pub mod store;

use std::sync::Arc;

use turnstone_storage::Database;

use crate::{play::Play, present::Presenter};

pub struct Notebooks {
    pub database: Database,
    pub play: Arc<Play>,
    pub presenter: Arc<Presenter>,
}
