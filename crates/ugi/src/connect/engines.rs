//! The engine's processes, started as games need them. Each is given the whole game, so any can make any move.

use std::time::Duration;

use tokio::sync::{Mutex, Semaphore};
use turnstone_rules_core::{Game, Move, Variant};

use super::Arguments;
use crate::process::{Allowance, EngineCommand, Failure, Process, Protocol, Setting};

pub struct Engines {
    command: EngineCommand,
    settings: Vec<Setting>,
    variant: Variant,
    places: Semaphore,
    /// Each with the id of the game that it last thought about.
    idle: Mutex<Vec<(String, Process)>>,
}

impl Engines {
    pub fn new(arguments: &Arguments, variant: Variant) -> Self {
        Self {
            command: arguments.engine.clone(),
            settings: arguments.settings.clone(),
            variant,
            places: Semaphore::new(arguments.processes.into()),
            idle: Mutex::default(),
        }
    }

    /// Starts the first, and gives its name and protocol.
    pub async fn try_out(&self) -> Result<(String, Protocol), Failure> {
        let process = self.start().await?;
        let found = (process.name.clone(), process.protocol);
        self.idle.lock().await.push((String::new(), process));
        Ok(found)
    }

    async fn start(&self) -> Result<Process, Failure> {
        let mut process = Process::start(&self.command).await?;
        process.configure(self.variant, &self.settings).await?;
        Ok(process)
    }

    /// `time` gives the allowance and the longest wait, once a process is ready.
    pub async fn choose(
        &self,
        id: &str,
        game: &Game,
        time: impl FnOnce() -> (Allowance, Duration),
    ) -> Result<Move, Failure> {
        let _place = self.places.acquire().await;
        let taken = {
            let mut idle = self.idle.lock().await;
            let index = idle.iter().position(|(last, _)| last == id).unwrap_or(0);
            (!idle.is_empty()).then(|| idle.remove(index))
        };
        let mut process = match taken {
            Some((last, process)) if last == id => process,
            Some((_, mut process)) => process.new_game().await.map(|()| process)?,
            None => self.start().await?,
        };
        let (allowance, longest) = time();
        let chosen = process.choose(game, allowance, longest).await?;
        self.idle.lock().await.push((id.into(), process));
        Ok(chosen)
    }
}
