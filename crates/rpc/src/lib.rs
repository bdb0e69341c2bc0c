//! What serving and making calls takes: callers, paging, streams, and the routing between services.
//! Internal to Turnstone.

mod call_metrics;
mod caller;
pub mod catalog;
pub mod frames;
pub mod mesh;
mod paging;
mod request;
mod role;
pub mod services;
mod stream;
mod write_batching;

pub use call_metrics::Layer;
pub use caller::{Caller, Key, Principal};
pub use mesh::Mesh;
pub use paging::{Cursor, Page, PageRequest};
pub use request::Request;
pub use role::Role;
pub use services::Rpc;
pub use stream::{HEARTBEAT_AFTER, ResponseStream, with_heartbeats};
pub use write_batching::BatchedWrites;
