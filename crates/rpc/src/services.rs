//! A module for each gRPC service. `game_service` holds the trait `GameService`, a name for each
//! request, such as `MakeMove`, and `serve`, which adds an implementation to a process's routes.
//!
//! These take the place of tonic's servers, so a call within a process is no HTTP request.

use futures_util::{StreamExt, TryStreamExt, stream};
use prost::Message;
use tonic::Status;
use turnstone_api::v1;
use turnstone_domain::Result;

use crate::{Page, Request, ResponseStream, frames::Messages, stream::Event};

/// The request of an RPC. No two RPCs share one.
pub trait Rpc: Message + Default + 'static {
    const PATH: &str;
    type Response: Message + Default + 'static;
    type Kind: Kind;
}

/// Whether an RPC answers with one message or with a stream.
pub trait Kind {
    type Of<T>;
    fn encode<T: Message + 'static>(reply: Self::Of<T>) -> Messages;
}

pub enum Unary {}
pub enum Streaming {}

impl Kind for Unary {
    type Of<T> = T;

    fn encode<T: Message>(reply: T) -> Messages {
        stream::iter([Ok(reply.encode_to_vec().into())]).boxed()
    }
}

impl Kind for Streaming {
    type Of<T> = ResponseStream<T>;

    fn encode<T: Message + 'static>(reply: ResponseStream<T>) -> Messages {
        let encoded = reply.map_ok(|message| message.encode_to_vec().into());
        encoded.map_err(Status::from).boxed()
    }
}

pub trait Answered {
    type Answer;
}

impl<R: Rpc> Answered for Request<R> {
    type Answer = <R::Kind as Kind>::Of<R::Response>;
}

/// What the handler of a request returns: its response, or a stream of them. An empty one is `()`.
pub type Reply<R> = Result<<R as Answered>::Answer>;

macro_rules! service {
    ($module:ident $service:ident $path:literal $($package:ident)::+;
     $($function:ident $rpc:ident $request:ident $kind:ident $response:ty,)*) => {
        pub mod $module {
            use turnstone_api::$($package)::+ as messages;

            pub use super::Reply;

            $(
                pub type $rpc = crate::Request<messages::$request>;

                impl super::Rpc for messages::$request {
                    const PATH: &str = concat!($path, stringify!($rpc));
                    type Response = $response;
                    type Kind = super::$kind;
                }
            )*

            pub trait $service: Send + Sync + 'static {
                $(fn $function(&self, request: $rpc) -> impl Future<Output = Reply<$rpc>> + Send;)*
            }

            pub fn serve(routes: &mut crate::mesh::Routes, service: impl $service) {
                let service = std::sync::Arc::new(service);
                $(routes.add(service.clone(), |service, request| async move {
                    service.$function(request).await
                });)*
            }
        }
    };
}

macro_rules! events {
    ($response:ident $module:ident) => {
        impl Event for v1::$module::Event {
            type Response = v1::$response;
            const HEARTBEAT: Self = Self::Heartbeat(v1::Heartbeat {});

            fn into_response(self) -> v1::$response {
                v1::$response { event: Some(self) }
            }
        }
    };
}

macro_rules! page {
    ($response:ident $items:ident $item:ident) => {
        impl From<Page<v1::$item>> for v1::$response {
            fn from(
                Page {
                    items,
                    next_page_token,
                }: Page<v1::$item>,
            ) -> Self {
                Self {
                    $items: items,
                    next_page_token,
                }
            }
        }
    };
}

include!(concat!(env!("OUT_DIR"), "/services.rs"));
