//! Joining and withdrawing.

use turnstone_api::{
    internal::v1::ForfeitGameRequest,
    v1::{EntryStatus, ErrorReason, TournamentStatus},
};
use turnstone_domain::{Error, PlayerId, Result, TournamentId};
use turnstone_peers::Way;
use turnstone_rules_core::Variant;
use turnstone_storage::Lockable;

use crate::{
    Tournaments,
    store::{self, entries, pairings},
    tournament::Tournament,
};

impl Tournaments {
    pub async fn join(&self, player: PlayerId, id: TournamentId) -> Result<Tournament> {
        let settings = store::tournament(&self.context.database, id)
            .await?
            .settings;
        let (rating, capacity) = tokio::join!(
            self.context
                .lookups
                .rating(player, settings.variant, settings.time_control.speed()),
            self.context.standing.require(Way::TournamentEntry, player)
        );
        let most = self.context.directory.tier(player).await?.max_tournaments;
        let service = self.clone();
        let now = self.context.clock.now();
        let join = move |tx| async move {
            let mut tournament = store::tournament(&tx, id).await?;
            let status = entries::status(&tx, id, player).await?;
            if status == EntryStatus::Joined {
                return Ok(tournament);
            }
            tournament.refuse_unless_open()?;
            if settings.invitation_only
                && status != EntryStatus::Invited
                && tournament.organiser != Some(player)
            {
                return Err(Error::new(
                    ErrorReason::NotInvited,
                    "This tournament is by invitation.",
                ));
            }
            if tournament.player_count >= settings.max_players {
                return Err(Error::new(
                    ErrorReason::TournamentClosed,
                    "This tournament is full.",
                ));
            }
            if entries::unfinished(&tx, player).await?.len() >= most as usize {
                return Err(Error::new(
                    ErrorReason::TooManyTournaments,
                    format!(
                        "You are in as many tournaments as your membership allows ({most}). Finish one first."
                    ),
                ));
            }
            let rating = capacity.and(rating)?;
            settings.range.admit(rating)?;
            entries::join(&tx, id, player, rating).await?;
            tournament.count_entries(1, now);
            service.save(&tx, tournament).await
        };
        let tournament = self
            .context
            .database
            .transaction(&[id.lock_key(), player.lock_key()], join)
            .await?;
        Ok(self.advance_if_due(tournament).await)
    }

    /// For a player who has chosen another starting level since they joined.
    pub async fn refresh_rating(&self, player: PlayerId, variant: Variant) -> Result<()> {
        let database = &self.context.database;
        for id in entries::unfinished(database, player).await? {
            let Tournament {
                status, settings, ..
            } = store::tournament(database, id).await?;
            if status != TournamentStatus::Open || settings.variant != variant {
                continue;
            }
            let rating = self
                .context
                .lookups
                .rating(player, variant, settings.time_control.speed())
                .await?;
            if settings.range.admit(rating).is_err() {
                self.withdraw(player, id).await?;
                continue;
            }
            let service = self.clone();
            let refresh = move |tx| async move {
                // The seeding is fixed once it has started.
                let tournament = store::tournament(&tx, id).await?;
                if tournament.status == TournamentStatus::Open
                    && entries::status(&tx, id, player).await? == EntryStatus::Joined
                {
                    entries::join(&tx, id, player, rating).await?;
                    service.save(&tx, tournament).await?;
                }
                Ok::<_, Error>(())
            };
            database.transaction(&[id.lock_key()], refresh).await?;
        }
        Ok(())
    }

    /// For a closed or suspended account.
    pub async fn withdraw_everywhere(&self, player: PlayerId) -> Result<()> {
        for id in entries::unfinished(&self.context.database, player).await? {
            self.withdraw(player, id).await?;
        }
        entries::uninvite_everywhere(&self.context.database, player).await
    }

    /// Running games are resigned in game-service, and count here when their results come back.
    pub async fn withdraw(&self, player: PlayerId, id: TournamentId) -> Result<Tournament> {
        let service = self.clone();
        let now = self.context.clock.now();
        let withdraw = move |tx| async move {
            let mut tournament = store::tournament(&tx, id).await?;
            match (tournament.status, entries::status(&tx, id, player).await?) {
                (TournamentStatus::Open, EntryStatus::Invited) => {
                    entries::delete(&tx, id, player).await?
                }
                (TournamentStatus::Open, EntryStatus::Joined) => {
                    // Whoever could join may change their mind again. The organiser needs no invitation.
                    match tournament.settings.invitation_only
                        && entries::invited(&tx, id).await?.contains(&player)
                    {
                        true => {
                            entries::set_status(&tx, id, &[player], EntryStatus::Invited).await?
                        }
                        false => entries::delete(&tx, id, player).await?,
                    }
                    tournament.count_entries(-1, now);
                }
                (TournamentStatus::Running, EntryStatus::Joined) => {
                    entries::set_status(&tx, id, &[player], EntryStatus::Withdrawn).await?;
                    for game in pairings::running_games(&tx, id, player).await? {
                        let request = ForfeitGameRequest {
                            game_id: game.to_string(),
                            player_id: player.to_string(),
                        };
                        service
                            .outbox
                            .post(&tx, format!("forfeit {game} {player}"), request)
                            .await?;
                    }
                }
                _ => return Ok(tournament),
            }
            service.save(&tx, tournament).await
        };
        self.context
            .database
            .transaction(&[id.lock_key()], withdraw)
            .await
    }
}
