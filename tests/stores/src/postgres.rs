use std::{
    fs,
    io::Write,
    os::unix::{
        fs::{MetadataExt, PermissionsExt, chown},
        process::CommandExt,
    },
    path::Path,
    process::{Command, Stdio},
};

use tempfile::TempDir;

use crate::{Process, free_port, process::wait_until, run};

/// PostgreSQL refuses to run as root, so root runs it as this user.
const NOBODY: u32 = 65_534;

/// Takes the statement as its next argument.
pub(crate) fn psql(url: &str) -> Command {
    let mut command = Command::new("psql");
    command.args([url, "--no-psqlrc", "--command"]);
    command
}

/// A server with one empty database, for a test that crashes it or changes its settings.
pub struct PostgresServer {
    process: Option<Process>,
    folder: TempDir,
    port: u16,
    /// Whom to run as, if not as ourselves.
    user: Option<u32>,
}

impl PostgresServer {
    pub fn start() -> Self {
        Self::start_with("")
    }

    /// `settings` are lines of postgresql.conf.
    pub fn start_with(settings: &str) -> Self {
        let mut server = Self::initialise();
        server.configure(settings);
        server.start_again();
        server
    }

    /// A server that refuses connections without TLS.
    pub fn start_with_tls(certificate: &Path, key: &Path) -> Self {
        let mut server = Self::initialise();
        let data = server.folder.path();
        for (source, name) in [(certificate, "server.crt"), (key, "server.key")] {
            fs::copy(source, data.join(name)).unwrap();
            fs::set_permissions(data.join(name), fs::Permissions::from_mode(0o600)).unwrap();
            chown(data.join(name), server.user, server.user).unwrap();
        }
        fs::write(data.join("pg_hba.conf"), "hostssl all all all trust\n").unwrap();
        server.configure("ssl = on");
        server.start_again();
        server
    }

    fn initialise() -> Self {
        let folder = TempDir::new().unwrap();
        let user = (folder.path().metadata().unwrap().uid() == 0).then_some(NOBODY);
        chown(folder.path(), user, user).unwrap();
        fs::set_permissions(folder.path(), fs::Permissions::from_mode(0o700)).unwrap();
        let server = Self {
            process: None,
            folder,
            port: free_port(),
            user,
        };
        let options = "-U turnstone -A trust -E UTF8 --locale=C --no-sync --wal-segsize=2";
        run(server.command("initdb").args(options.split(' ')));
        server.configure(&format!(
            "port = {}\nlisten_addresses = '127.0.0.1'",
            server.port
        ));
        server.configure("unix_socket_directories = ''\nmax_connections = 200");
        server
    }

    fn configure(&self, lines: &str) {
        let path = self.folder.path().join("postgresql.conf");
        writeln!(
            fs::File::options().append(true).open(path).unwrap(),
            "{lines}"
        )
        .unwrap();
    }

    fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command
            .current_dir(&self.folder)
            .env("PGDATA", self.folder.path());
        if let Some(user) = self.user {
            command.uid(user).gid(user);
        }
        command
    }

    /// Changes the tables behind the server's back.
    pub fn execute(&self, sql: &str) {
        run(psql(&self.url()).arg(sql));
    }

    pub fn url(&self) -> String {
        format!("postgres://turnstone@127.0.0.1:{}/postgres", self.port)
    }

    /// Stops without a checkpoint, as a crash would.
    pub fn crash(&mut self) {
        if let Some(mut process) = self.process.take() {
            process.signal("QUIT");
            let _ = process.0.wait();
        }
    }

    pub fn start_again(&mut self) {
        self.process = Some(Process::spawn(
            self.command("postgres").stderr(Stdio::null()),
        ));
        wait_until("PostgreSQL is ready", || {
            let state = fs::read_to_string(self.folder.path().join("postmaster.pid"));
            let state = state.unwrap_or_default();
            let process = self.process.as_ref().unwrap();
            state.starts_with(&format!("{}\n", process.0.id())) && state.contains("\nready")
        });
    }
}

impl Drop for PostgresServer {
    fn drop(&mut self) {
        self.crash();
    }
}
