use std::{
    fs::File,
    net::TcpStream,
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

/// A port that stays this process's own, even while the server on it restarts.
pub fn free_port() -> u16 {
    free_ports(1)
}

/// The first of `count` such ports in a row. They lie below the range that outgoing connections draw
/// from, and file locks keep other test processes off them.
pub fn free_ports(count: u16) -> u16 {
    static CLAIMS: Mutex<Vec<(u16, File)>> = Mutex::new(Vec::new());
    let mut claims = CLAIMS.lock().unwrap();
    let claim = |port: u16| {
        let file =
            File::create(std::env::temp_dir().join(format!("turnstone-test-port-{port}"))).ok()?;
        file.try_lock().ok()?;
        // Binding would show it too, but a child forked at that moment would hold the port a while.
        TcpStream::connect(("127.0.0.1", port))
            .is_err()
            .then_some((port, file))
    };
    let mut firsts = claims.last().map_or(21_000, |(port, _)| port + 1)..32_000;
    let claimed: Vec<_> = firsts
        .find_map(|first| (first..first + count).map(claim).collect())
        .expect("free ports");
    let first = claimed[0].0;
    claims.extend(claimed);
    first
}

pub(crate) fn wait_until(what: &str, mut is_so: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(60);
    while !is_so() {
        assert!(Instant::now() < deadline, "gave up waiting until {what}");
        thread::sleep(Duration::from_millis(10));
    }
}
