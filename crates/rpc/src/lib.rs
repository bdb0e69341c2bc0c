//! What serving and making calls takes: callers, paging, streams, and the routing between services.
//! Internal to Turnstone.

mod caller;
pub mod catalog;
pub mod frames;
pub mod mesh;
mod paging;
mod role;
mod stream;

pub use caller::Caller;
pub use mesh::Mesh;
pub use paging::{Cursor, Page, PageRequest};
pub use role::Role;
pub use stream::{ResponseStream, with_heartbeats};

/// What the handler of an RPC returns.
pub type Reply<T> = Result<tonic::Response<T>, tonic::Status>;
