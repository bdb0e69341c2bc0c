//! The site's own random keys.

mod store;

pub use store::{secret, tables};
