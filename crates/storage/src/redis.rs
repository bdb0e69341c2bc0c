//! Redis, alone, behind Sentinels or as a cluster, whichever the URL turns out to name.

use std::{
    collections::HashMap,
    sync::Arc,
    time::{Duration, Instant},
};

use redis::{
    AsyncConnectionConfig, Client, Cmd, ConnectionAddr, ConnectionInfo, ErrorKind, Pipeline,
    ProtocolVersion, PushInfo, PushKind, RedisError, RedisFuture, RedisResult, Value,
    aio::{ConnectionLike, MultiplexedConnection},
    cluster::ClusterClientBuilder,
    cluster_async::ClusterConnection,
};
use tokio::sync::Mutex;

use crate::{Error, redis_url::RedisUrl};

const RIGHTS: &str = "~turnstone:* &turnstone:* +publish +subscribe +spublish +ssubscribe +evalsha +script|load \
                      +zadd +zrem +zrangebyscore +zrevrangebyscore +expire +setnx +select +ping +cluster|slots";
const TIME_LIMIT: Duration = Duration::from_secs(1);
/// After a failure, callers are refused for this long instead of each waiting for a time-out.
const REST: Duration = Duration::from_millis(500);

/// Connects when first used and again after a failure, so a server starts and runs without Redis.
#[derive(Clone)]
pub struct Redis {
    url: Arc<RedisUrl>,
    state: Arc<Mutex<State>>,
}

enum State {
    Connected(RedisConnection),
    Unconnected,
    DownUntil(Instant, RedisError),
}

#[derive(Clone)]
pub enum RedisConnection {
    Single(MultiplexedConnection),
    Cluster(ClusterConnection),
}

/// Fails if Redis has refused what `checked` tried. It may be down, since games go on without it.
pub fn refuse_misconfigured_redis(checked: RedisResult<()>) -> Result<(), Error> {
    let Err(error) = checked else { return Ok(()) };
    let is_refusal = match error.code() {
        Some("NOAUTH" | "WRONGPASS" | "NOPERM") => true,
        Some("ERR") => !error.to_string().contains("max number of clients"),
        _ => matches!(
            error.kind(),
            ErrorKind::AuthenticationFailed | ErrorKind::RESP3NotSupported
        ),
    };
    if is_refusal {
        return Err(Error::Setup(format!(
            "Redis refuses us: {}. Check the user, the password and the database number in --redis-url, \
             and that Redis is version 6 or later. The user needs: {RIGHTS}",
            error.to_string().trim_end_matches('.')
        )));
    }
    tracing::warn!(%error, "cannot reach Redis; tickets wait until it is back");
    Ok(())
}

impl Redis {
    /// Takes one URL, or several of a cluster's nodes split by commas.
    pub fn open(url: &str) -> Result<Self, Error> {
        Ok(Self {
            url: Arc::new(RedisUrl::parse(url)?),
            state: Arc::new(Mutex::new(State::Unconnected)),
        })
    }

    /// Tries what hints need.
    pub async fn check(&self) -> RedisResult<()> {
        const CHANNEL: &str = "turnstone:hints:check";
        let _subscription = self.subscribe(CHANNEL, |_| ()).await?;
        self.publish(CHANNEL, &[]).await
    }

    /// Lends the shared connection to `work`.
    pub async fn run<T, F>(&self, work: impl FnOnce(RedisConnection) -> F) -> RedisResult<T>
    where
        F: Future<Output = RedisResult<T>>,
    {
        let result = work(self.shared_connection().await?).await;
        if let Err(error) = &result {
            *self.state.lock().await = State::DownUntil(Instant::now() + REST, error.clone());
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
            State::DownUntil(time, error) if Instant::now() < *time => Err(error.clone()),
            State::Unconnected | State::DownUntil(..) => {
                let connection = self.connect(|_| ()).await;
                *state = match &connection {
                    Ok(connection) => State::Connected(connection.clone()),
                    Err(error) => State::DownUntil(Instant::now() + REST, error.clone()),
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
        let attempts = self.url.addresses.iter().map(|address| {
            Box::pin(async {
                match &self.url.primary_name {
                    Some(name) => open(primary(address, name, &config).await?, &config).await,
                    None => open(address.clone(), &config).await,
                }
            })
        });
        let (mut single, _) = futures_util::future::select_ok(attempts).await?;
        // Unlike `INFO`, every user may ask this.
        let about: HashMap<String, Value> =
            redis::cmd("HELLO").arg(3).query_async(&mut single).await?;
        if about.get("mode") != Some(&Value::BulkString("cluster".into())) {
            return Ok(RedisConnection::Single(single));
        }
        let cluster = ClusterClientBuilder::new(self.url.addresses.clone())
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

async fn open(
    address: ConnectionInfo,
    config: &AsyncConnectionConfig,
) -> RedisResult<MultiplexedConnection> {
    Client::open(address)?
        .get_multiplexed_async_connection_with_config(config)
        .await
}

/// Asks a Sentinel. A primary that is demoted closes its connections, so this is asked again.
async fn primary(
    sentinel: &ConnectionInfo,
    name: &str,
    config: &AsyncConnectionConfig,
) -> RedisResult<ConnectionInfo> {
    let mut connection = open(sentinel.clone(), config).await?;
    let mut ask = redis::cmd("SENTINEL");
    let found: Option<(String, u16)> = ask
        .arg("get-master-addr-by-name")
        .arg(name)
        .query_async(&mut connection)
        .await?;
    let unknown = (
        ErrorKind::MasterNameNotFoundBySentinel,
        "Sentinel knows no primary of this name",
    );
    let mut address = sentinel.addr().clone();
    if let ConnectionAddr::Tcp(host, port) | ConnectionAddr::TcpTls { host, port, .. } =
        &mut address
    {
        (*host, *port) = found.ok_or(unknown)?;
    }
    Ok(sentinel.clone().set_addr(address))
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
