use std::{
    fs,
    net::TcpStream,
    os::unix::fs::MetadataExt,
    process::{Command, Stdio},
};

use tempfile::TempDir;

use crate::{Process, free_port, process::wait_until};

/// A pooler in front of one database.
pub struct PgBouncer {
    pub url: String,
    _process: Process,
    _folder: TempDir,
}

impl PgBouncer {
    /// `settings` are lines of pgbouncer.ini.
    pub fn start(database_url: &str, settings: &str) -> Self {
        let (server, database) = database_url.rsplit_once('/').unwrap();
        let server_port = server.rsplit_once(':').unwrap().1;
        let folder = TempDir::new().unwrap();
        let port = free_port();
        // It refuses to run as root.
        let is_root = folder.path().metadata().unwrap().uid() == 0;
        let user = if is_root { "user = nobody" } else { "" };
        let file = format!(
            "[databases]\nsite = host=127.0.0.1 port={server_port} dbname={database} user=turnstone\n\
             [pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\n\
             auth_type = any\n{user}\n{settings}\n"
        );
        let path = folder.path().join("pgbouncer.ini");
        fs::write(&path, file).unwrap();
        let process = Process::spawn(Command::new("pgbouncer").arg(path).stderr(Stdio::null()));
        wait_until("PgBouncer listens", || {
            TcpStream::connect(("127.0.0.1", port)).is_ok()
        });
        Self {
            url: format!("postgres://turnstone@127.0.0.1:{port}/site"),
            _process: process,
            _folder: folder,
        }
    }
}
