//! "It's your turn": words the reminders that game-service finds due.

use std::fmt::Write;

use turnstone_api::internal::v1::{RemindPlayerRequest, SendMailRequest};
use turnstone_domain::{EntryId, PlayerId, Result, Timestamp, variant};
use turnstone_storage::Lockable;

use super::{Email, store};
use crate::players::Sanction;
use crate::quota::{DAY, Quota};

const ONCE: Quota = Quota::new(1, "mail for a reminder", DAY);

impl Email {
    pub async fn remind(&self, reminder: RemindPlayerRequest) -> Result<()> {
        let player = PlayerId::from_request(&reminder.player_id)?;
        let now = self.clock.now();
        let this = self.clone();
        let locks = [player.lock_key()];
        let list = self.list_games(&reminder, now).await?;
        let remind = move |tx| async move {
            let settings = this.settings(&tx, player).await?;
            let (is_wanted, subject, opening) = match reminder.is_warning {
                true => (
                    settings.warnings,
                    "Your time is running out",
                    "Move soon in these games. After that, only a vacation can save them.",
                ),
                false => (
                    settings.digests,
                    "It's your turn",
                    "These games are waiting for your move.",
                ),
            };
            if !(settings.available
                && settings.verified
                && is_wanted
                && Sanction::Suspend.imposed(&tx, player).await?.until <= this.clock.now()
                && ONCE.try_spend(&tx, &reminder.reminder_id, now).await?)
            {
                return Ok(());
            }
            let code = store::unsubscribe_code(&tx, player).await?;
            let unsubscribe_url = format!("{}/unsubscribe?code={code}", this.public_url);
            let id = EntryId::generate().to_string();
            let mail = SendMailRequest {
                player_id: player.to_string(),
                address: settings.address,
                subject: subject.into(),
                body: format!("{opening}\n\n{list}To stop these mails:\n{unsubscribe_url}\n"),
                unsubscribe_url,
                message_id: id.clone(),
            };
            this.mailer()?.outbox.post(&tx, id, mail).await
        };
        self.database.transaction(&locks, remind).await
    }

    async fn list_games(&self, reminder: &RemindPlayerRequest, now: Timestamp) -> Result<String> {
        let opponents: Vec<_> = reminder
            .games
            .iter()
            .filter_map(|game| PlayerId::parse(&game.opponent_id))
            .collect();
        let names = self.directory.names(opponents).await;
        let mut list = String::new();
        for game in &reminder.games {
            let opponent = names
                .player(PlayerId::from_request(&game.opponent_id)?)
                .shown_name()
                .to_owned();
            let deadline = Timestamp::from(game.deadline.unwrap_or_default());
            let left = match deadline.since(now).as_secs() / 60 {
                minutes @ ..120 => format!("{minutes} minutes"),
                minutes @ ..2880 => format!("{} hours", minutes / 60),
                minutes => format!("{} days", minutes / 1440),
            };
            let _ = writeln!(
                list,
                "{} against {opponent}, {left} left\n{}/game/{}\n",
                variant::from_request(game.variant)?,
                self.public_url,
                game.game_id
            );
        }
        if let more @ 1.. = reminder.total - reminder.games.len() as i32 {
            let _ = writeln!(list, "And {more} more:\n{}/games\n", self.public_url);
        }
        Ok(list)
    }
}
