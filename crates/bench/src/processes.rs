//! The CPU time and memory of the server's processes, from Linux's `/proc`.

use std::{fs, path::Path, time::Duration};

/// Linux reports CPU time in these, whatever its own timer.
const TICK: Duration = Duration::from_millis(10);

pub struct Processes(Vec<u32>);

impl Processes {
    pub fn new(ids: Vec<u32>) -> anyhow::Result<Self> {
        let is_listed = |id: &u32| Path::new(&format!("/proc/{id}")).exists();
        if is_listed(&std::process::id())
            && let Some(id) = ids.iter().find(|id| !is_listed(id))
        {
            anyhow::bail!("there is no process {id}");
        }
        Ok(Self(ids))
    }

    pub fn cpu_time(&self) -> Option<Duration> {
        let ticks = self.sum("stat", |text| {
            // The program's name comes first, in brackets, and may hold spaces.
            let fields = text.rsplit_once(')')?.1.split_ascii_whitespace();
            let user_and_system = fields.skip(11).take(2);
            user_and_system.map(|n| n.parse::<u64>().ok()).sum()
        });
        Some(TICK * u32::try_from(ticks?).ok()?)
    }

    pub fn resident_bytes(&self) -> Option<u64> {
        let kibibytes = self.sum("status", |text| {
            let line = text.lines().find_map(|line| line.strip_prefix("VmRSS:"))?;
            line.split_ascii_whitespace().next()?.parse().ok()
        });
        Some(kibibytes? * 1024)
    }

    /// `None` unless every process gives its figure.
    fn sum(&self, file: &str, figure: fn(&str) -> Option<u64>) -> Option<u64> {
        self.0.first()?;
        let of = |id| figure(&fs::read_to_string(format!("/proc/{id}/{file}")).ok()?);
        self.0.iter().map(of).sum()
    }
}
