use std::{fs, path::PathBuf, process::Command};

use serde_json::Value;
use tempfile::TempDir;
use turnstone_test_stores::{Process, free_port};

use super::eventually;

/// A real SMTP server, aiosmtpd, that keeps what it receives.
pub struct SmtpServer {
    pub process: Option<Process>,
    /// A folder with `tls.crt` and `tls.key`, for STARTTLS.
    pub certificates: Option<PathBuf>,
    port: u16,
    folder: TempDir,
    taken: Vec<usize>,
}

impl SmtpServer {
    /// It does not listen until [`SmtpServer::start`].
    pub fn new() -> Self {
        Self {
            process: None,
            certificates: None,
            port: free_port(),
            folder: TempDir::new().unwrap(),
            taken: Vec::new(),
        }
    }

    pub fn setting(&self) -> String {
        format!("--smtp-url=smtp://127.0.0.1:{}", self.port)
    }

    fn file(&self) -> PathBuf {
        self.folder.path().join("mail.jsonl")
    }

    pub async fn start(&mut self) {
        let script = concat!(
            env!("CARGO_MANIFEST_DIR"),
            "/../../tests/e2e/harness/smtp_server.py"
        );
        self.process = Some(Process::spawn(
            Command::new("python3")
                .args([script, &self.port.to_string()])
                .arg(self.file())
                .args(&self.certificates),
        ));
        eventually("the mail server listens", async || {
            tokio::net::TcpStream::connect(("127.0.0.1", self.port))
                .await
                .ok()
        })
        .await;
    }

    /// From now on. With `slowly` in it, the reply takes 18 seconds.
    pub fn reply_with(&self, reply: &str) {
        fs::write(self.folder.path().join("reply"), reply).unwrap();
    }

    /// Each has `recipients`, `headers`, `body`, `greeting` and `session`.
    pub fn received(&self) -> Vec<Value> {
        fs::read_to_string(self.file())
            .unwrap_or_default()
            .lines()
            .filter_map(|line| serde_json::from_str(line).ok())
            .collect()
    }

    /// Waits for a mail with this subject that has not been taken before.
    pub async fn take(&mut self, subject: &str) -> Value {
        let is_new = |(index, mail): &(usize, Value)| {
            !self.taken.contains(index) && mail["headers"]["Subject"] == subject
        };
        let (index, mail) = eventually(subject, async || {
            self.received().into_iter().enumerate().find(is_new)
        })
        .await;
        self.taken.push(index);
        mail
    }
}
