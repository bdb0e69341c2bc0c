//! Who signs a player in, for the accounts that have no password: an integration, or the site's provider.

mod store;

pub use store::{Identity, account_of, insert, is_external, list, tables, with_id};
