//! The metrics of running and ended games, and of stopped clocks.

mod store;

use std::{sync::Arc, time::Duration};

use turnstone_api::v1::EndReason;
use turnstone_background::{Backlog, Tasks};
use turnstone_domain::{Result, Speed};
use turnstone_storage::Database;

use crate::game_time::{GameTime, GameTimeSource};

const COUNT_EVERY: Duration = Duration::from_secs(15);
/// No live clock starts with more. Only games that are due by then are read, and any other counts as slow.
const LONGEST_LIVE_CLOCK: Duration = Duration::from_hours(4);

#[derive(Clone)]
pub struct Census {
    pub database: Database,
    pub time: Arc<GameTimeSource>,
}

impl Census {
    pub fn start(self, tasks: &Tasks) {
        // A rate needs to have seen its counter at zero.
        for reason in (1..).map_while(|number| EndReason::try_from(number).ok()) {
            endings(reason).increment(0);
        }
        tasks.sweep("count the running games", COUNT_EVERY, &self, Self::count);
        let rest = Duration::from_secs(1);
        tasks.sweep("measure the outages", rest, &self, Self::measure_outages);
    }

    async fn measure_outages(self) -> Result<Backlog> {
        // Until the record has been read, zero would look like a rise of the whole total.
        if let Some(outage) = self.time.outage() {
            metrics::gauge!("turnstone_outage_seconds").set(outage);
        }
        Ok(Backlog::Cleared)
    }

    async fn count(self) -> Result<Backlog> {
        let soon = GameTime(self.time.now().await?.game.0 + LONGEST_LIVE_CLOCK);
        let due = store::due_by(&self.database, soon).await?.into_iter();
        let live = due.filter(|(control, _)| control.speed() == Speed::Live);
        let live: i32 = live.map(|(_, count)| count).sum();
        let slow = (store::running(&self.database).await? - live).max(0);
        for (speed, count) in [(Speed::Live, live), (Speed::Slow, slow)] {
            metrics::gauge!("turnstone_running_games", "speed" => speed.name()).set(count);
        }
        Ok(Backlog::Cleared)
    }
}

pub fn endings(reason: EndReason) -> metrics::Counter {
    let name = reason.as_str_name().trim_start_matches("END_REASON_");
    metrics::counter!("turnstone_games_ended_total", "reason" => name.to_ascii_lowercase())
}
