use std::{net::TcpListener as StdListener, sync::Arc, time::Duration};

use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::{TcpListener, TcpStream},
    sync::watch,
    task::JoinSet,
};
use turnstone_test_stores::free_port;

#[derive(Clone, Copy, PartialEq)]
enum Mode {
    Pass,
    SwallowReplies,
}

/// A TCP proxy on loopback. It spreads connections over the upstreams that answer, as a load balancer
/// would, and can lose replies.
pub struct Proxy {
    pub address: String,
    mode: Arc<watch::Sender<Mode>>,
    _task: JoinSet<()>,
}

impl Proxy {
    pub fn start(upstreams: Vec<String>) -> Self {
        let address = format!("127.0.0.1:{}", free_port());
        let listener = StdListener::bind(&address).unwrap();
        listener.set_nonblocking(true).unwrap();
        let listener = TcpListener::from_std(listener).unwrap();
        let mode = Arc::new(watch::Sender::new(Mode::Pass));
        let mut task = JoinSet::new();
        let modes = mode.clone();
        let mut upstreams = upstreams;
        task.spawn(async move {
            while let Ok((client, _)) = listener.accept().await {
                upstreams.rotate_left(1);
                tokio::spawn(relay(client, upstreams.clone(), modes.subscribe()));
            }
        });
        Self {
            address,
            mode,
            _task: task,
        }
    }

    pub fn url(&self) -> String {
        format!("http://{}", self.address)
    }

    /// Requests get through and replies do not. Afterwards each connection that lost one is cut.
    pub async fn lose_replies(&self, duration: Duration) {
        self.mode.send_replace(Mode::SwallowReplies);
        tokio::time::sleep(duration).await;
        self.mode.send_replace(Mode::Pass);
    }
}

async fn relay(
    mut client: TcpStream,
    upstreams: Vec<String>,
    mut mode: watch::Receiver<Mode>,
) -> std::io::Result<()> {
    let mut connected = Err(std::io::ErrorKind::NotConnected.into());
    for upstream in upstreams {
        if connected.is_err() {
            connected = TcpStream::connect(upstream).await;
        }
    }
    let mut server: TcpStream = connected?;
    client.set_nodelay(true)?;
    server.set_nodelay(true)?;
    let (mut requests, mut to_client) = client.split();
    let (mut replies, mut to_server) = server.split();
    let pass_replies = async {
        let mut buffer = vec![0; 16 << 10];
        while let length @ 1.. = replies.read(&mut buffer).await? {
            if *mode.borrow() == Mode::SwallowReplies {
                let _ = mode.wait_for(|mode| *mode == Mode::Pass).await;
                break;
            }
            to_client.write_all(&buffer[..length]).await?;
        }
        Ok(())
    };
    tokio::select! {
        sent = tokio::io::copy(&mut requests, &mut to_server) => sent.map(drop),
        received = pass_replies => received,
    }
}
