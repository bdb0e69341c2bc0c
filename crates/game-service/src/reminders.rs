//! Decides when a player should be mailed about slow games that wait on them. player-service mails.

pub mod store;

use std::{sync::Arc, time::Duration};

use turnstone_api::internal::v1::{RemindPlayerRequest, WaitingGame};
use turnstone_background::{Backlog, Tasks};
use turnstone_domain::{EntryId, PlayerId, Result, variant};
use turnstone_peers::{Directory, Outbox};
use turnstone_storage::{Database, Lockable, Transaction};

use crate::{
    game::{REMINDER_GRACE, warning_time},
    game_time::{GameTime, GameTimeSource, Now},
};
use store::Waiting;

const BETWEEN_DIGESTS: Duration = Duration::from_hours(6);
const MOST_LISTED: usize = 50;
const SWEEP_BATCH: i64 = 64;

impl Waiting {
    fn warning_due(&self) -> Option<GameTime> {
        (self.warned_of != Some(self.deadline)).then(|| warning_time(self.deadline, self.control))
    }

    fn digest_due(&self, last_digest: GameTime) -> Option<GameTime> {
        let earliest = last_digest + BETWEEN_DIGESTS;
        (self.since > last_digest).then(|| (self.since + REMINDER_GRACE).max(earliest))
    }
}

pub struct Reminders {
    pub database: Database,
    pub directory: Directory,
    pub time: Arc<GameTimeSource>,
    pub outbox: Outbox,
}

impl Reminders {
    pub fn start_sweep(self: &Arc<Self>, tasks: &Tasks) {
        let rest = Duration::from_secs(1);
        tasks.sweep("remind players", rest, self, Self::remind_due);
    }

    async fn remind_due(self: Arc<Self>) -> Result<Backlog> {
        let now = self.time.now().await?;
        let mut players = store::to_remind(&self.database, now.game, SWEEP_BATCH).await?;
        let backlog = Backlog::after(players.len(), SWEEP_BATCH);
        players.sort_unstable();
        players.dedup();
        for player in players {
            let reminders = self.clone();
            let wants_mail = self.directory.facts(player).await?.wants_reminders;
            let remind =
                move |tx| async move { reminders.remind(&tx, player, wants_mail, now).await };
            let locks = [player.lock_key()];
            self.database.transaction(&locks, remind).await?;
        }
        Ok(backlog)
    }

    async fn remind(
        &self,
        tx: &Transaction,
        player: PlayerId,
        wants_mail: bool,
        now: Now,
    ) -> Result<()> {
        let games = store::waiting_on(tx, player).await?;
        let mut last_digest = store::last_digest(tx, player).await?;
        let is_due = |time: Option<GameTime>| time.is_some_and(|time| time <= now.game);

        let urgent: Vec<_> = games
            .iter()
            .filter(|game| is_due(game.warning_due()) && game.deadline > now.game)
            .collect();
        if wants_mail && !urgent.is_empty() {
            self.post_reminder(tx, player, &urgent, true, now).await?;
        }
        let is_digest_due = |game: &Waiting| is_due(game.digest_due(last_digest));
        if games.iter().any(is_digest_due) {
            let turns_began = games.iter().map(|game| game.since);
            last_digest = turns_began.fold(now.game, GameTime::max);
            store::set_last_digest(tx, player, last_digest).await?;
            if wants_mail {
                let all: Vec<_> = games.iter().collect();
                self.post_reminder(tx, player, &all, false, now).await?;
            }
        }
        for mut game in games {
            if is_due(game.warning_due()) {
                game.warned_of = Some(game.deadline);
            }
            let due = [game.warning_due(), game.digest_due(last_digest)];
            store::schedule(tx, &game, due.into_iter().flatten().min()).await?;
        }
        Ok(())
    }

    async fn post_reminder(
        &self,
        tx: &Transaction,
        player: PlayerId,
        games: &[&Waiting],
        is_warning: bool,
        now: Now,
    ) -> Result<()> {
        let listed = games.iter().take(MOST_LISTED).map(|game| WaitingGame {
            game_id: game.id.to_string(),
            variant: variant::to_proto(game.variant),
            opponent_id: game.opponent.to_string(),
            deadline: Some(now.real_time_of(game.deadline).into()),
        });
        let id = EntryId::generate().to_string();
        let request = RemindPlayerRequest {
            reminder_id: id.clone(),
            player_id: player.to_string(),
            is_warning,
            games: listed.collect(),
            total: games.len() as i32,
        };
        self.outbox.post(tx, id, request).await
    }
}
