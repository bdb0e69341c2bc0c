//! Redis or Redis Cluster, whichever the URL turns out to name.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use redis::{
    AsyncConnectionConfig, Client, Cmd, ConnectionInfo, ErrorKind, IntoConnectionInfo, Pipeline,
    ProtocolVersion, PushInfo, PushKind, RedisError, RedisFuture, RedisResult, Value,
    aio::{ConnectionLike, MultiplexedConnection},
    cluster::ClusterClientBuilder,
    cluster_async::ClusterConnection,
};
use tokio::sync::Mutex;

use crate::Error;

const TIME_LIMIT: Duration = Duration::from_secs(1);
/// After a failure, callers are refused for this long instead of each waiting for a time-out.
const REST: Duration = Duration::from_millis(500);

/// Connects when first used and again after a failure, so a server starts and runs without Redis.
#[derive(Clone)]
pub struct Redis {
    /// More than one only for a cluster, where any node leads to the rest.
    addresses: Arc<[ConnectionInfo]>,
    state: Arc<Mutex<State>>,
}

enum State {
    Connected(RedisConnection),
    DownUntil(Instant),
}

#[derive(Clone)]
pub enum RedisConnection {
    Single(MultiplexedConnection),
    Cluster(ClusterConnection),
}

impl Redis {
    /// Takes one URL, or several of a cluster's nodes split by commas.
    pub fn open(urls: &str) -> Result<Self, Error> {
        let addresses = urls.split(',').map(|url| {
            let address = url.trim().into_connection_info().map_err(|_| {
                Error::Setup(
                    "--redis-url must look like redis://HOST:6379, or rediss://HOST:6379 for TLS"
                        .into(),
                )
            })?;
            // RESP3 lets one connection both subscribe and send commands, on a cluster too.
            let settings = address
                .redis_settings()
                .clone()
                .set_protocol(ProtocolVersion::RESP3);
            Ok(address.set_redis_settings(settings))
        });
        Ok(Self {
            addresses: addresses.collect::<Result<_, Error>>()?,
            state: Arc::new(Mutex::new(State::DownUntil(Instant::now()))),
        })
    }

    /// Lends the shared connection to `work`.
    pub async fn run<T, F>(&self, work: impl FnOnce(RedisConnection) -> F) -> RedisResult<T>
    where
        F: Future<Output = RedisResult<T>>,
    {
        let result = work(self.shared_connection().await?).await;
        if result.is_err() {
            *self.state.lock().await = State::DownUntil(Instant::now() + REST);
        }
        result
    }

    pub async fn query<T: redis::FromRedisValue>(&self, command: &Cmd) -> RedisResult<T> {
        self.run(|mut connection| async move { command.query_async(&mut connection).await })
            .await
    }

    async fn shared_connection(&self) -> RedisResult<RedisConnection> {
        let mut state = self.state.lock().await;
        match &*state {
            State::Connected(connection) => Ok(connection.clone()),
            State::DownUntil(time) if Instant::now() < *time => {
                Err(RedisError::from((ErrorKind::Io, "Redis is not connected")))
            }
            State::DownUntil(_) => {
                let connection = self.connect(|_| ()).await;
                *state = match &connection {
                    Ok(connection) => State::Connected(connection.clone()),
                    Err(_) => State::DownUntil(Instant::now() + REST),
                };
                connection
            }
        }
    }

    /// A new connection that gives each message of `channel` to `deliver` for as long as it lives.
    pub async fn subscribe(
        &self,
        channel: &str,
        deliver: impl Fn(&[u8]) + Clone + Send + Sync + 'static,
    ) -> RedisResult<RedisConnection> {
        let on_push = move |push: PushInfo| {
            if let (PushKind::Message | PushKind::SMessage, [_, Value::BulkString(message)]) =
                (push.kind, push.data.as_slice())
            {
                deliver(message);
            }
        };
        let mut connection = self.connect(on_push).await?;
        match &mut connection {
            RedisConnection::Single(single) => single.subscribe(channel).await?,
            RedisConnection::Cluster(cluster) => cluster.ssubscribe(channel).await?,
        }
        Ok(connection)
    }

    pub async fn publish(&self, channel: &str, message: &[u8]) -> RedisResult<()> {
        self.run(|mut connection| async move {
            let is_sharded = matches!(connection, RedisConnection::Cluster(_));
            let mut command = redis::cmd(if is_sharded { "SPUBLISH" } else { "PUBLISH" });
            command
                .arg(channel)
                .arg(message)
                .exec_async(&mut connection)
                .await
        })
        .await
    }

    async fn connect(
        &self,
        on_push: impl Fn(PushInfo) + Clone + Send + Sync + 'static,
    ) -> RedisResult<RedisConnection> {
        let on_push = move |push| {
            on_push(push);
            Ok::<(), std::convert::Infallible>(())
        };
        let config = AsyncConnectionConfig::new()
            .set_connection_timeout(Some(TIME_LIMIT))
            .set_response_timeout(Some(TIME_LIMIT))
            .set_push_sender(on_push.clone());
        let attempts = self.addresses.iter().map(|address| {
            Box::pin(async {
                let client = Client::open(address.clone())?;
                client
                    .get_multiplexed_async_connection_with_config(&config)
                    .await
            })
        });
        let (mut single, _) = futures_util::future::select_ok(attempts).await?;
        let info: String = redis::cmd("INFO")
            .arg("cluster")
            .query_async(&mut single)
            .await?;
        if !info.contains("cluster_enabled:1") {
            return Ok(RedisConnection::Single(single));
        }
        let cluster = ClusterClientBuilder::new(self.addresses.to_vec())
            .use_protocol(ProtocolVersion::RESP3)
            .connection_timeout(TIME_LIMIT)
            .response_timeout(TIME_LIMIT)
            .overall_response_timeout(Some(TIME_LIMIT))
            .push_sender(on_push)
            .build()?;
        cluster
            .get_async_connection()
            .await
            .map(RedisConnection::Cluster)
    }
}

impl ConnectionLike for RedisConnection {
    fn req_packed_command<'a>(&'a mut self, command: &'a Cmd) -> RedisFuture<'a, Value> {
        match self {
            Self::Single(single) => single.req_packed_command(command),
            Self::Cluster(cluster) => cluster.req_packed_command(command),
        }
    }

    fn req_packed_commands<'a>(
        &'a mut self,
        pipeline: &'a Pipeline,
        offset: usize,
        count: usize,
    ) -> RedisFuture<'a, Vec<Value>> {
        match self {
            Self::Single(single) => single.req_packed_commands(pipeline, offset, count),
            Self::Cluster(cluster) => cluster.req_packed_commands(pipeline, offset, count),
        }
    }

    fn get_db(&self) -> i64 {
        match self {
            Self::Single(single) => single.get_db(),
            Self::Cluster(cluster) => cluster.get_db(),
        }
    }
}
