use std::{
    net::TcpStream,
    path::Path,
    process::{Command, Stdio},
};

use tempfile::TempDir;

use crate::{Process, free_port, process::wait_until, run};

/// A server that keeps nothing on disk, so it always starts empty.
pub struct RedisServer {
    program: &'static str,
    process: Option<Process>,
    options: Vec<String>,
    port: u16,
    folder: TempDir,
}

impl RedisServer {
    pub fn start() -> Self {
        Self::start_with(&[])
    }

    /// A server that also takes TLS, on the port that is returned with it.
    pub fn start_with_tls(certificate: &Path, key: &Path) -> (Self, u16) {
        let port = free_port();
        let server = Self::start_with(&[
            ["--tls-port", &port.to_string()],
            ["--tls-cert-file", certificate.to_str().unwrap()],
            ["--tls-key-file", key.to_str().unwrap()],
            ["--tls-auth-clients", "no"],
        ]);
        (server, port)
    }

    /// A primary, its replica, and a Sentinel that knows them as `site`.
    pub fn start_with_sentinel() -> [Self; 3] {
        let primary = Self::start_with(&[["--repl-diskless-sync-delay", "0"]]);
        let port = primary.port;
        let replica = Self::start();
        replica.command(&["replicaof", "127.0.0.1", &port.to_string()]);
        wait_until("the replica follows", || {
            primary
                .command(&["info", "replication"])
                .contains("state=online")
        });
        let folder = TempDir::new().unwrap();
        let settings = format!(
            "sentinel monitor site 127.0.0.1 {port} 1\nsentinel down-after-milliseconds site 1000\nsentinel failover-timeout site 3000\n"
        );
        std::fs::write(folder.path().join("sentinel.conf"), settings).unwrap();
        let mut sentinel = Self {
            program: "redis-server",
            process: None,
            options: vec!["sentinel.conf".into(), "--sentinel".into()],
            port: free_port(),
            folder,
        };
        sentinel.start_again();
        wait_until("the Sentinel knows the replica", || {
            sentinel
                .command(&["sentinel", "replicas", "site"])
                .contains("master-link-status\nok")
        });
        [primary, replica, sentinel]
    }

    pub fn start_valkey() -> Self {
        Self::start_program("valkey-server", &[])
    }

    fn start_with(options: &[[&str; 2]]) -> Self {
        Self::start_program("redis-server", options)
    }

    fn start_program(program: &'static str, options: &[[&str; 2]]) -> Self {
        let options = options.iter().flatten().map(ToString::to_string).collect();
        let mut server = Self {
            program,
            process: None,
            options,
            port: free_port(),
            folder: TempDir::new().unwrap(),
        };
        server.start_again();
        server
    }

    pub fn start_again(&mut self) {
        self.process = Some(Process::spawn(
            Command::new(self.program)
                .args(&self.options)
                .args([
                    "--bind",
                    "127.0.0.1",
                    "--save",
                    "",
                    "--port",
                    &self.port.to_string(),
                ])
                .current_dir(self.folder.path())
                .stdout(Stdio::null()),
        ));
        wait_until("Redis listens", || {
            TcpStream::connect(("127.0.0.1", self.port)).is_ok()
        });
    }

    pub fn stop(&mut self) {
        self.process = None;
    }

    pub fn url(&self) -> String {
        format!("redis://127.0.0.1:{}", self.port)
    }

    /// Runs one command through `redis-cli`.
    pub fn command(&self, words: &[&str]) -> String {
        run(Command::new("redis-cli")
            .args(["-p", &self.port.to_string()])
            .args(words))
    }
}

/// Three primaries that share the slots.
pub struct RedisCluster {
    pub nodes: [RedisServer; 3],
}

impl RedisCluster {
    pub fn start() -> Self {
        let nodes = [(); 3].map(|()| {
            let bus_port = free_port().to_string();
            RedisServer::start_with(&[["--cluster-enabled", "yes"], ["--cluster-port", &bus_port]])
        });
        let addresses = nodes.iter().map(|node| format!("127.0.0.1:{}", node.port));
        run(Command::new("redis-cli")
            .args(["--cluster", "create"])
            .args(addresses)
            .arg("--cluster-yes"));
        wait_until("the cluster is up", || {
            nodes.iter().all(|node| {
                node.command(&["cluster", "info"])
                    .contains("cluster_state:ok")
            })
        });
        Self { nodes }
    }

    pub fn url(&self) -> String {
        self.nodes[0].url()
    }
}
