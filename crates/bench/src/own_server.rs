//! A throw-away embedded server, in a process of its own so that its CPU can be told from the load's.

use std::{
    env,
    io::{BufRead, BufReader},
    process::{Child, Command, Stdio},
};

use anyhow::Context;
use tempfile::TempDir;

pub struct OwnServer {
    process: Child,
    _data: TempDir,
}

impl OwnServer {
    /// Returns once it listens, with its URL.
    pub fn start() -> anyhow::Result<(Self, String)> {
        // The system's temporary folder may be in memory, where a commit costs nothing.
        let data = TempDir::with_prefix_in("turnstone-bench-", ".")
            .context("cannot make a folder here for the server's records")?;
        let mut command = Command::new(env::current_exe()?);
        // These may name a real site's database or collector.
        for (name, _) in env::vars_os() {
            if ["TURNSTONE_", "OTEL_"]
                .iter()
                .any(|prefix| name.to_string_lossy().starts_with(prefix))
            {
                command.env_remove(name);
            }
        }
        let mut process = command
            .args(["serve", "--listen", "127.0.0.1:0", "--no-rate-limits"])
            .arg("--data-dir")
            .arg(data.path())
            .args(["--log-level", "warn"])
            .stdout(Stdio::piped())
            .spawn()
            .context("cannot start a server")?;
        let output = process.stdout.take();
        let server = Self {
            process,
            _data: data,
        };
        let line = output.and_then(|output| BufReader::new(output).lines().next()?.ok());
        let url = line
            .as_deref()
            .and_then(|line| line.strip_prefix("listening on "));
        Ok((server, url.context("the server did not start")?.into()))
    }

    pub fn id(&self) -> u32 {
        self.process.id()
    }
}

impl Drop for OwnServer {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}
