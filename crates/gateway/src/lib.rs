//! The public face of Turnstone: gRPC, gRPC-Web and Connect on one port, with authentication and
//! limits. It routes from the protos' descriptors, so a new RPC needs no code here. Internal to
//! Turnstone.

mod access;
mod address;
mod budget;
mod calls;
mod compression;
mod connect;
mod cors;
mod framing;
mod limits;
mod link_previews;
mod openapi;
mod plain_urls;
mod probe;
mod protocols;
mod reachability;
mod reflection;
mod shared_games;
mod shedding;
mod tokens;
mod turns;
mod web_pages;

use std::{
    convert::Infallible,
    net::IpAddr,
    sync::{Arc, LazyLock},
};

use http::{HeaderValue, Request, Response};
use ipnet::IpNet;
use tokio_util::sync::CancellationToken;
use tonic::body::Body;
use tower::{Layer, ServiceExt, service_fn};
use tower_http::cors::CorsLayer;
use turnstone_api::v1::Admission;
use turnstone_background::{Hints, Tasks};
use turnstone_peers::Site;
use turnstone_rpc::{
    Mesh,
    catalog::{self, Method},
    frames,
};
use turnstone_scheduler::Usage;

pub use cors::parse_origin;
pub use probe::parse_probe_url;
pub use protocols::refuse;
pub use shedding::Unstarted;
pub use turnstone_web::Settings as WebSettings;

pub struct Settings {
    pub rate_limits: bool,
    /// Whose `X-Forwarded-For` to believe.
    pub trusted_proxies: Vec<IpNet>,
    /// Which web pages may call the API. `*` means all.
    pub cors_origins: Vec<HeaderValue>,
    /// The site as players reach it. Clocks stop while it does not answer.
    pub probe: Option<tonic::transport::Endpoint>,
    /// Without a final slash.
    pub public_url: Option<String>,
    pub web: WebSettings,
}

#[derive(Clone)]
pub struct Gateway(Arc<Inner>);

struct Inner {
    mesh: Mesh,
    site: Site,
    tokens: tokens::Tokens,
    probe: Option<Arc<probe::Probe>>,
    refused_moves: reachability::RefusedMoves,
    backlog: shedding::Backlog,
    limits: Option<limits::Limits>,
    shared_games: shared_games::SharedGames,
    /// Made on first use, since it holds two more copies of the protos.
    reflection: LazyLock<reflection::Reflection>,
    trusted_proxies: Vec<IpNet>,
    cors: Option<CorsLayer>,
    public_url: Option<String>,
    web: WebSettings,
    variants_tag: web_pages::VariantsTag,
    closing: CancellationToken,
}

/// Counts as an open connection until it is dropped.
#[derive(Default)]
pub struct Connection {
    _slot: Option<budget::Share<IpAddr>>,
    /// Of the address that pays for the connection's own work.
    pub usage: Option<Arc<Usage>>,
}

impl Gateway {
    /// Call this once `mesh` has this process's services. Streams end when `closing` is cancelled.
    pub async fn start(
        settings: Settings,
        mesh: Mesh,
        site: Site,
        hints: &Hints,
        tasks: &Tasks,
        closing: CancellationToken,
    ) -> Self {
        let probe = settings.probe.map(probe::Probe::new);
        let refused_moves = reachability::RefusedMoves::default();
        reachability::start_reporting(
            mesh.clone(),
            probe.clone(),
            refused_moves.clone(),
            tasks,
            closing.clone(),
        )
        .await;
        Self(Arc::new(Inner {
            probe,
            refused_moves,
            backlog: shedding::Backlog::new(),
            site,
            tokens: tokens::Tokens::start(mesh.clone(), hints, tasks),
            limits: settings.rate_limits.then(limits::Limits::new),
            shared_games: Default::default(),
            reflection: LazyLock::new(reflection::Reflection::new),
            trusted_proxies: settings.trusted_proxies,
            cors: cors::layer(settings.cors_origins),
            public_url: settings.public_url,
            web: settings.web,
            variants_tag: Default::default(),
            mesh,
            closing,
        }))
    }

    /// `None` if the address has too many connections. A proxy speaks for many addresses, so its
    /// connections count against none.
    pub fn admit_connection(&self, peer: IpAddr) -> Option<Connection> {
        let peer = peer.to_canonical();
        let is_proxy = self
            .0
            .trusted_proxies
            .iter()
            .any(|network| network.contains(&peer));
        let Some(limits) = self.0.limits.as_ref().filter(|_| !is_proxy) else {
            return Some(Connection::default());
        };
        let address = address::subscriber(peer);
        Some(Connection {
            _slot: Some(limits.open_connection(address)?),
            usage: Some(self.0.mesh.usage(address, Admission::Normal)),
        })
    }

    /// Answers a request that came over a connection from `peer`.
    pub async fn handle(&self, request: Request<Body>, peer: IpAddr) -> Response<Body> {
        let address = address::of_client(peer, request.headers(), &self.0.trusted_proxies);
        let method = catalog::find(request.uri().path());
        let class = method.map_or(Admission::Normal, |method| {
            calls::class_of(method, request.headers())
        });
        let assignment = self
            .0
            .mesh
            .assign(self.0.limits.as_ref().map(|_| address), class)
            .await;
        let response = self.serve_across_origins(request, address).await;
        match method.is_some_and(Method::is_stream) {
            true => frames::holding(response, assignment),
            false => response,
        }
    }

    async fn serve_across_origins(
        &self,
        request: Request<Body>,
        address: IpAddr,
    ) -> Response<Body> {
        let Some(cors) = &self.0.cors else {
            return self.serve(request, address).await;
        };
        let serve =
            service_fn(
                |request| async move { Ok::<_, Infallible>(self.serve(request, address).await) },
            );
        let Ok(response) = Box::pin(cors.layer(serve).oneshot(request)).await;
        response
    }
}
