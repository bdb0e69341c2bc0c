//! Decides when a player should be mailed about slow games that wait on them. player-service mails.

use std::time::Duration;

use turnstone_api::internal::v1::{RemindPlayerRequest, WaitingGame};
use turnstone_background::Backlog;
use turnstone_domain::{EntryId, GameId, PlayerId, Result, TimeControl, Timestamp, variant};
use turnstone_rules_core::Variant;
use turnstone_storage::{Lockable, Read, Row, Transaction, params};

use crate::{
    Games,
    game::Game,
    game_time::{GameTime, Now},
};

/// Someone who is at the board needs no mail.
const GRACE: Duration = Duration::from_mins(15);
const BETWEEN_DIGESTS: Duration = Duration::from_hours(6);
const WARNING: Duration = Duration::from_hours(12);
const MOST_LISTED: usize = 50;
const SWEEP_BATCH: i64 = 64;

/// When the sweep should next look at a game that has just changed.
pub fn first_look(game: &Game) -> Option<GameTime> {
    let deadline = game.deadline().filter(|_| game.is_slow())?;
    Some((game.turn_began_at + GRACE).min(warning_time(deadline, game.terms.time_control)))
}

fn warning_time(deadline: GameTime, control: TimeControl) -> GameTime {
    GameTime(deadline.0 - WARNING.min(control.initial() / 2))
}

struct Waiting {
    id: GameId,
    variant: Variant,
    opponent: PlayerId,
    control: TimeControl,
    since: GameTime,
    deadline: GameTime,
    warned_of: Option<GameTime>,
}

impl Waiting {
    fn warning_due(&self) -> Option<GameTime> {
        (self.warned_of != Some(self.deadline)).then(|| warning_time(self.deadline, self.control))
    }

    fn digest_due(&self, last_digest: GameTime) -> Option<GameTime> {
        (self.since > last_digest).then(|| (self.since + GRACE).max(last_digest + BETWEEN_DIGESTS))
    }
}

/// Locked, so that a move cannot fall between reading a game and scheduling it.
async fn waiting_on(tx: &Transaction, player: PlayerId) -> Result<Vec<Waiting>> {
    let ids = crate::store::running(tx, player)
        .await?
        .into_iter()
        .map(|game| game.id);
    let sql = "SELECT id, variant, CASE WHEN black_id = $1 THEN white_id ELSE black_id END, time_control, turn_began_at,
                   deadline, warned_of FROM games WHERE id = ANY($2) AND waiting_on = $1 ORDER BY id FOR UPDATE";
    let read = |row: &mut Row| -> Result<_> {
        Ok(Waiting {
            id: row.take()?,
            variant: row.take()?,
            opponent: row.take()?,
            control: row.take()?,
            since: row.take()?,
            deadline: row.take()?,
            warned_of: row.take()?,
        })
    };
    let mut games = tx
        .all(
            sql,
            params![player, turnstone_storage::Value::list(ids)],
            read,
        )
        .await?;
    games.retain(|game| game.control.speed() == turnstone_domain::Speed::Slow);
    games.sort_by_key(|game| game.deadline);
    Ok(games)
}

impl Games {
    pub async fn remind_due(self) -> Result<Backlog> {
        let database = &self.context.database;
        let now = self.time.now().await?;
        let sql = "SELECT waiting_on FROM games WHERE remind_at <= $1 ORDER BY remind_at LIMIT $2";
        let mut players: Vec<PlayerId> =
            database.column(sql, params![now.game, SWEEP_BATCH]).await?;
        let backlog = Backlog::after(players.len(), SWEEP_BATCH);
        players.sort_unstable();
        players.dedup();
        for player in players {
            let games = self.clone();
            let wants_mail = self.context.directory.facts(player).await?.wants_reminders;
            database
                .transaction(&[player.lock_key()], move |tx| async move {
                    games.remind(&tx, player, wants_mail, now).await
                })
                .await?;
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
        let mut games = waiting_on(tx, player).await?;
        let mut last_digest = GameTime(
            tx.value::<Timestamp>(
                "SELECT sent_at FROM game_digests WHERE player_id = $1",
                params![player],
            )
            .await?,
        );
        let is_due = |time: Option<GameTime>| time.is_some_and(|time| time <= now.game);

        let urgent: Vec<_> = games
            .iter()
            .filter(|game| is_due(game.warning_due()) && game.deadline > now.game)
            .collect();
        if wants_mail && !urgent.is_empty() {
            self.post_reminder(tx, player, &urgent, true, now).await?;
        }
        if games
            .iter()
            .any(|game| is_due(game.digest_due(last_digest)))
        {
            last_digest = games
                .iter()
                .map(|game| game.since)
                .fold(now.game, GameTime::max);
            let sql = "INSERT INTO game_digests (player_id, sent_at) VALUES ($1, $2) ON CONFLICT (player_id) DO UPDATE SET sent_at = $2";
            tx.execute(sql, params![player, last_digest]).await?;
            if wants_mail {
                self.post_reminder(tx, player, &games.iter().collect::<Vec<_>>(), false, now)
                    .await?;
            }
        }
        for game in &mut games {
            if is_due(game.warning_due()) {
                game.warned_of = Some(game.deadline);
            }
            let next_look = game
                .warning_due()
                .into_iter()
                .chain(game.digest_due(last_digest))
                .min();
            tx.execute(
                "UPDATE games SET remind_at = $2, warned_of = $3 WHERE id = $1",
                params![game.id, next_look, game.warned_of],
            )
            .await?;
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
