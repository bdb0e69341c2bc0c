//! Accepts connections and speaks HTTP/1.1 or HTTP/2 on them, within limits.

use std::{
    convert::Infallible,
    future::{Ready, poll_fn, ready},
    io::ErrorKind,
    net::IpAddr,
    pin::pin,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    task::Poll,
    time::Duration,
};

use anyhow::anyhow;
use futures_util::{FutureExt, future::Either};
use http::Response;
use hyper::{body::Incoming, service::service_fn};
use hyper_util::{
    rt::{TokioIo, TokioTimer},
    server::conn::auto,
};
use tokio::{
    io::{AsyncRead, AsyncWrite},
    net::{TcpListener, TcpStream},
    time::{sleep, timeout},
};
use tokio_util::{sync::CancellationToken, task::TaskTracker};
use tonic::body::Body;
use turnstone_background::Tasks;
use turnstone_rpc::BatchedWrites;

use super::{dispatcher::Dispatcher, tls::Tls};
use crate::Settings;

const MOST_CONNECTIONS: usize = 100_000;
/// For the TLS handshake, and again for the headers of the first request.
const TIME_TO_FIRST_REQUEST: Duration = Duration::from_secs(5);
/// Longer than the 60 s for which proxies commonly keep an idle connection.
const TIME_TO_NEXT_REQUEST: Duration = Duration::from_secs(75);
const LARGEST_HEADERS: u32 = 16 << 10;
/// Above the gateway's limits on streams, so that a caller meets those and gets a reason.
const STREAMS_PER_CLIENT: u32 = 2048;
/// A gateway sends all of its watchers down one connection.
const STREAMS_PER_PEER: u32 = 1 << 20;

/// Starts the task of each HTTP/2 request, unless it is refused at once and so needs none.
#[derive(Clone)]
struct Scheduler;

impl<F: Future<Output = ()> + Send + 'static> hyper::rt::Executor<F> for Scheduler {
    fn execute(&self, request: F) {
        let mut request = Box::pin(request);
        if request.as_mut().now_or_never().is_none() {
            turnstone_scheduler::spawn(request);
        }
    }
}

fn respond(
    dispatcher: &Dispatcher,
    request: http::Request<Body>,
    peer: IpAddr,
) -> Either<Ready<Response<Body>>, impl Future<Output = Response<Body>> + use<>> {
    // Over HTTP/1, a refusal that left the body unread would end the connection.
    let has_own_task = request.version() == http::Version::HTTP_2;
    let unstarted = match has_own_task.then(|| dispatcher.screen(&request)) {
        Some(Err(refusal)) => return Either::Left(ready(*refusal)),
        Some(Ok(unstarted)) => unstarted,
        None => None,
    };
    // Boxed, since it is large and is moved several times on the way to its task.
    let response = Box::pin(dispatcher.clone().handle(request, peer));
    Either::Right(async move {
        if has_own_task {
            // The first poll is in the connection's task.
            tokio::task::yield_now().await;
        }
        drop(unstarted);
        response.await
    })
}

pub struct Listener {
    socket: TcpListener,
    tls: Option<Tls>,
    http: auto::Builder<Scheduler>,
}

/// `flag` is the setting to name if it fails.
pub async fn bind(address: &str, flag: &str) -> anyhow::Result<TcpListener> {
    TcpListener::bind(address).await.map_err(|error| match error.kind() {
        ErrorKind::AddrInUse => anyhow!(
            "{address} is already in use. Stop the program that uses it, or choose another port with {flag}"
        ),
        _ => anyhow!("cannot listen on {address}: {error}. Give {flag} an address of this machine, such as 127.0.0.1:8080"),
    })
}

pub async fn accept(socket: &TcpListener) -> (TcpStream, IpAddr) {
    loop {
        match socket.accept().await {
            Ok((stream, peer)) => {
                // Without this, small replies wait some 40 ms for an acknowledgement.
                let _ = stream.set_nodelay(true);
                return (stream, peer.ip());
            }
            Err(error) if error.kind() == ErrorKind::ConnectionAborted => {}
            Err(error) => {
                tracing::warn!(%error, "cannot accept a connection; is the limit on open files too low?");
                sleep(Duration::from_millis(500)).await;
            }
        }
    }
}

impl Listener {
    pub async fn bind(settings: &Settings, has_secret: bool) -> anyhow::Result<Self> {
        let serves_peers = has_secret && settings.services != [turnstone_rpc::Role::Gateway];
        let mut http = auto::Builder::new(Scheduler);
        http.http1()
            .timer(TokioTimer::new())
            .header_read_timeout(TIME_TO_NEXT_REQUEST)
            .max_buf_size(4 * LARGEST_HEADERS as usize);
        http.http2()
            .timer(TokioTimer::new())
            .keep_alive_interval(Duration::from_secs(30))
            .max_header_list_size(LARGEST_HEADERS)
            .max_send_buf_size(16 << 10)
            .max_concurrent_streams(if serves_peers {
                STREAMS_PER_PEER
            } else {
                STREAMS_PER_CLIENT
            });
        if serves_peers {
            // A gateway that loses many clients at once resets as many streams, which is no attack.
            http.http2()
                .max_pending_accept_reset_streams(4096)
                .max_local_error_reset_streams(None);
        }
        let tls = settings
            .tls_cert
            .clone()
            .zip(settings.tls_key.clone())
            .map(Tls::load)
            .transpose()?;
        Ok(Self {
            socket: bind(&settings.listen, "--listen").await?,
            tls,
            http,
        })
    }

    pub fn url(&self) -> std::io::Result<String> {
        Ok(format!(
            "{}://{}",
            if self.tls.is_some() { "https" } else { "http" },
            self.socket.local_addr()?
        ))
    }

    /// Serves until `closing` is cancelled. The tracker holds the connections that are still open.
    pub fn serve(
        self,
        dispatcher: Dispatcher,
        tasks: &Tasks,
        closing: CancellationToken,
    ) -> TaskTracker {
        let connections = TaskTracker::new();
        if let Some(tls) = &self.tls {
            tls.keep_fresh(tasks);
        }
        let shared = Arc::new(Shared {
            http: self.http,
            tls: self.tls,
            dispatcher,
            closing,
        });
        let tracker = connections.clone();
        let spawner = tasks.clone();
        tasks.spawn(async move {
            while let Some((stream, peer)) = shared
                .closing
                .run_until_cancelled(accept(&self.socket))
                .await
            {
                if tracker.len() < MOST_CONNECTIONS
                    && let Some(connection) = shared.dispatcher.admit_connection(peer)
                {
                    let shared = shared.clone();
                    let serve = turnstone_scheduler::run(connection.usage.clone(), async move {
                        let _connection = connection;
                        shared.serve(stream, peer).await;
                    });
                    spawner.spawn(tracker.track_future(serve));
                }
            }
        });
        connections
    }
}

struct Shared {
    http: auto::Builder<Scheduler>,
    tls: Option<Tls>,
    dispatcher: Dispatcher,
    closing: CancellationToken,
}

impl Shared {
    async fn serve(self: Arc<Self>, stream: TcpStream, peer: IpAddr) {
        let Some(tls) = &self.tls else {
            return self.speak_http(stream, peer).await;
        };
        // Boxed, so that a plain connection does not carry the room for a TLS one.
        Box::pin(async {
            if let Ok(Ok(stream)) =
                timeout(TIME_TO_FIRST_REQUEST, tls.acceptor().accept(stream)).await
            {
                self.speak_http(stream, peer).await;
            }
        })
        .await;
    }

    async fn speak_http(
        &self,
        stream: impl AsyncRead + AsyncWrite + Unpin + Send + 'static,
        peer: IpAddr,
    ) {
        let has_asked = Arc::new(AtomicBool::new(false));
        let dispatcher = self.dispatcher.clone();
        let asked = has_asked.clone();
        let has_refused = Arc::new(AtomicBool::new(false));
        let refused = has_refused.clone();
        let service = service_fn(move |request: http::Request<Incoming>| {
            asked.store(true, Relaxed);
            let response = respond(&dispatcher, request.map(Body::new), peer);
            refused.fetch_or(matches!(response, Either::Left(_)), Relaxed);
            response.map(Ok::<_, Infallible>)
        });
        let never_asks = async {
            sleep(TIME_TO_FIRST_REQUEST).await;
            if has_asked.load(Relaxed) {
                std::future::pending::<()>().await;
            }
        };
        let mut connection = pin!(
            self.http
                .serve_connection(TokioIo::new(BatchedWrites::new(stream)), service)
        );
        // The second poll sends the refusals of the first, whose flush would wait a turn for more.
        let serve = poll_fn(|context| match connection.poll_unpin(context) {
            Poll::Pending if has_refused.swap(false, Relaxed) => connection.poll_unpin(context),
            result => result,
        });
        tokio::select! {
            _ = serve => return,
            () = never_asks => {}
            () = self.closing.cancelled() => {}
        }
        connection.as_mut().graceful_shutdown();
        // A request may cross with the goodbye, and then gets its answer.
        if timeout(Duration::from_millis(500), &mut connection)
            .await
            .is_err()
            && has_asked.load(Relaxed)
        {
            let _ = connection.await;
        }
    }
}
