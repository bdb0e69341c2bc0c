//! The gRPC services that span subjects.

mod ladder_internal;
mod ratings;

pub use ladder_internal::LadderInternalHandler;
pub use ratings::RatingHandler;
