//! The gRPC services that span several subjects, or need none.

mod games;
mod internal;
mod results;
mod rules;

pub use self::{
    games::GameHandler, internal::InternalHandler, results::ResultHandler, rules::RulesHandler,
};
