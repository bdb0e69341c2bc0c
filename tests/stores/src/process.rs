use std::{
    fs::File,
    net::TcpListener,
    process::{Child, Command},
    sync::Mutex,
    thread,
    time::{Duration, Instant},
};

/// A child process that is killed when this is dropped.
pub struct Process(pub Child);

impl Process {
    pub fn spawn(command: &mut Command) -> Self {
        Self(
            command
                .spawn()
                .unwrap_or_else(|error| missing(command, &error)),
        )
    }

    /// Sends a signal by its name, such as `TERM`.
    pub fn signal(&self, name: &str) {
        run(Command::new("sh").args(["-c", &format!("kill -s {name} {}", self.0.id())]));
    }

    /// SIGKILL, and waits until it is gone.
    pub fn kill(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.kill();
    }
}

/// Runs a command that must succeed, and returns its output.
pub fn run(command: &mut Command) -> String {
    let output = command
        .output()
        .unwrap_or_else(|error| missing(command, &error));
    let [stdout, stderr] = [output.stdout, output.stderr].map(|b| String::from_utf8(b).unwrap());
    assert!(
        output.status.success(),
        "{command:?} failed:\n{stdout}{stderr}"
    );
    stdout
}

fn missing(command: &Command, error: &std::io::Error) -> ! {
    panic!(
        "cannot run {:?}, which tests/run installs: {error}",
        command.get_program()
    )
}

/// A port that stays this process's own, even while the server on it restarts. It lies below the
/// range that outgoing connections draw from, and a file lock keeps other test processes off it.
pub fn free_port() -> u16 {
    static CLAIMS: Mutex<Vec<File>> = Mutex::new(Vec::new());
    let mut candidates = 21_000..32_000;
    let claim = |port: u16| {
        let path = std::env::temp_dir().join(format!("turnstone-test-port-{port}"));
        let file = File::create(path).ok()?;
        file.try_lock().ok()?;
        TcpListener::bind(("127.0.0.1", port)).ok()?;
        CLAIMS.lock().unwrap().push(file);
        Some(port)
    };
    candidates.find_map(claim).expect("a free port")
}

pub(crate) fn wait_until(what: &str, mut is_so: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(60);
    while !is_so() {
        assert!(Instant::now() < deadline, "gave up waiting until {what}");
        thread::sleep(Duration::from_millis(10));
    }
}
