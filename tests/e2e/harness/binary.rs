use std::{
    fs,
    io::{BufRead, BufReader},
    process::{Command, ExitStatus, Stdio},
};

use tempfile::NamedTempFile;
use turnstone_test_stores::Process;

/// The program, untouched by the settings of whoever runs the tests.
pub fn turnstone() -> Command {
    let program = std::env::var("TEST_TURNSTONE_BINARY");
    let mut command = Command::new(
        program
            .as_deref()
            .unwrap_or(env!("CARGO_BIN_EXE_turnstone")),
    );
    for (name, _) in std::env::vars()
        .filter(|(name, _)| name.starts_with("TURNSTONE_") || name.starts_with("OTEL_"))
    {
        command.env_remove(name);
    }
    command
}

/// A running `turnstone serve`. A test fails if its log shows a fault or a panic.
pub struct Binary {
    pub url: String,
    pub process: Process,
    command: Command,
    log: NamedTempFile,
}

impl Binary {
    pub fn serve(arguments: impl IntoIterator<Item = impl AsRef<std::ffi::OsStr>>) -> Self {
        let mut command = turnstone();
        command.arg("serve").args(arguments);
        Self::launch(command).ready()
    }

    /// Starts it without waiting for it.
    pub fn launch(mut command: Command) -> Self {
        let log = NamedTempFile::new().unwrap();
        command
            .stdout(Stdio::piped())
            .stderr(fs::File::options().append(true).open(log.path()).unwrap());
        Self {
            url: String::new(),
            process: Process::spawn(&mut command),
            command,
            log,
        }
    }

    pub fn ready(mut self) -> Self {
        self.await_ready_line();
        self
    }

    pub fn await_ready_line(&mut self) {
        let mut line = String::new();
        BufReader::new(self.process.0.stdout.as_mut().unwrap())
            .read_line(&mut line)
            .unwrap();
        self.url = line
            .trim()
            .strip_prefix("listening on ")
            .expect("the server starts")
            .to_owned();
    }

    pub fn start_again(&mut self) {
        self.process = Process::spawn(&mut self.command);
        self.await_ready_line();
    }

    /// SIGTERM, and waits for the exit.
    pub fn terminate(&mut self) -> ExitStatus {
        self.process.signal("TERM");
        self.process.0.wait().unwrap()
    }

    /// Changes a setting, for the next start.
    pub fn set(&mut self, variable: &str, value: &str) {
        self.command.env(variable, value);
    }

    pub fn log(&self) -> String {
        fs::read_to_string(self.log.path()).unwrap()
    }
}

impl Drop for Binary {
    fn drop(&mut self) {
        self.process.kill();
        let log = self.log();
        if std::thread::panicking() {
            let last_lines: Vec<_> = log.lines().rev().take(25).collect();
            eprintln!("--- {} ---", self.url);
            last_lines.iter().rev().for_each(|line| eprintln!("{line}"));
        } else {
            let faults: Vec<_> = log
                .lines()
                .filter(|l| l.contains("ERROR") || l.contains("panicked"))
                .take(5)
                .collect();
            assert!(faults.is_empty(), "{faults:#?}");
        }
    }
}
