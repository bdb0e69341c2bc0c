//! Each service translates its requests, and hands them to the module of their subject.

mod account;
mod admin;
mod email;
mod internal;
mod messages;
mod players;
mod profiles;
mod relations;
mod site;
