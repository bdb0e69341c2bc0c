//! The gRPC services that span subjects. Each handler holds the subjects that it calls.

pub mod account;
pub mod admin;
pub mod internal;
pub mod logins;
pub mod players;
pub mod relations;
pub mod site;
