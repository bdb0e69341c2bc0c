//! Joining and withdrawing.

pub mod store;

use turnstone_api::{
    internal::v1::ForfeitGameRequest,
    v1::{EntryStatus, ErrorReason, TournamentStatus},
};
use turnstone_domain::{
    Clock, Error, PlayerId, PlayerKind, Refuse, Result, Timestamp, TournamentId,
};
use turnstone_peers::{Directory, Lookups, Outbox, StandingCheck, Way};
use turnstone_rpc::Principal;
use turnstone_rules_core::Variant;
use turnstone_storage::{Database, Lockable, Transaction};

use crate::{
    pairings,
    tournaments::{self, Tournament, Tournaments},
};

#[derive(Clone)]
pub struct Entries {
    pub database: Database,
    pub clock: Clock,
    pub directory: Directory,
    pub lookups: Lookups,
    pub standing: StandingCheck,
    pub outbox: Outbox,
    pub tournaments: Tournaments,
}

/// Ends an entry or an invitation, and tells whether there was one. Running games are resigned in
/// game-service, and count here when their results come back.
pub async fn take_out(
    outbox: &Outbox,
    tx: &Transaction,
    tournament: &mut Tournament,
    player: PlayerId,
    now: Timestamp,
) -> Result<bool> {
    let id = tournament.id;
    match (tournament.status, store::status(tx, id, player).await?) {
        (_, EntryStatus::Invited) => store::delete(tx, id, player).await?,
        (TournamentStatus::Open, EntryStatus::Joined) => {
            store::delete(tx, id, player).await?;
            tournament.count_entries(-1, now);
        }
        (TournamentStatus::Running, EntryStatus::Joined) => {
            store::set_status(tx, id, &[player], EntryStatus::Withdrawn).await?;
            for game in pairings::store::running_games(tx, id, player).await? {
                let request = ForfeitGameRequest {
                    game_id: game.to_string(),
                    player_id: player.to_string(),
                };
                outbox
                    .post(tx, format!("forfeit {game} {player}"), request)
                    .await?;
            }
        }
        _ => return Ok(false),
    }
    Ok(true)
}

impl Entries {
    pub async fn join(
        &self,
        player: PlayerId,
        kind: PlayerKind,
        id: TournamentId,
        by: Principal,
        join_code: String,
    ) -> Result<Tournament> {
        let settings = tournaments::store::get(&self.database, id).await?.settings;
        self.standing.site.require_offered(settings.variant).await?;
        settings.entrants.admit(kind, "tournament")?;
        let (rating, capacity) = tokio::join!(
            self.lookups
                .rating(player, settings.variant, settings.time_control.speed()),
            self.standing.require(Way::TournamentEntry, player)
        );
        let most = self.directory.tier(player).await?.max_tournaments;
        let tournaments = self.tournaments.clone();
        let now = self.clock.now();
        let outbox = self.outbox.clone();
        let join = move |tx| async move {
            let mut tournament = tournaments::store::get(&tx, id).await?;
            let status = store::status(&tx, id, player).await?;
            if status == EntryStatus::Joined {
                return Ok(tournament);
            }
            tournament.refuse_unless_it_takes_entries()?;
            if status == EntryStatus::Withdrawn {
                return ErrorReason::TournamentClosed
                    .refuse("You have left this tournament, and cannot come back.");
            }
            let comes_back = status == EntryStatus::Absent;
            if settings.invitation_only
                && status == EntryStatus::Unspecified
                && tournament.organiser() != Some(by.into())
            {
                if join_code.is_empty() {
                    return ErrorReason::NotInvited.refuse("This tournament is by invitation.");
                }
                if !tournament.has_join_code(&join_code) {
                    return ErrorReason::NotInvited.refuse(
                        "This link no longer lets anyone in. Ask the organiser for another.",
                    );
                }
                store::invite(&tx, id, &[player]).await?;
            }
            if tournament.player_count >= settings.max_players && !comes_back {
                return ErrorReason::TournamentClosed.refuse("This tournament is full.");
            }
            if store::unfinished(&tx, player).await?.len() >= most as usize {
                let sentence = format!(
                    "You are in as many tournaments as your membership allows ({most}). Finish one first."
                );
                return ErrorReason::TooManyTournaments.refuse(sentence);
            }
            let rating = capacity.and(rating)?;
            if comes_back {
                store::set_status(&tx, id, &[player], EntryStatus::Joined).await?;
            } else {
                settings.range.admit(rating)?;
                store::join(&tx, id, player, rating).await?;
                tournament.count_entries(1, now);
            }
            outbox
                .audit_if_key(&tx, by, "JoinTournament", id, player)
                .await?;
            tournaments.save(&tx, tournament).await
        };
        let locks = [id.lock_key(), player.lock_key()];
        self.database.transaction(&locks, join).await
    }

    pub async fn accepts_join_code(&self, id: TournamentId, code: &str) -> Result<bool> {
        Ok(!code.is_empty()
            && tournaments::store::get(&self.database, id)
                .await?
                .has_join_code(code))
    }

    /// For a player who has chosen another starting level since they joined.
    pub async fn refresh_rating(&self, player: PlayerId, variant: Variant) -> Result<()> {
        let database = &self.database;
        for id in store::unfinished(database, player).await? {
            let tournament = tournaments::store::get(database, id).await?;
            let settings = tournament.settings;
            if tournament.status != TournamentStatus::Open || settings.variant != variant {
                continue;
            }
            let speed = settings.time_control.speed();
            let rating = self.lookups.rating(player, variant, speed).await?;
            if settings.range.admit(rating).is_err() {
                self.withdraw(player, id, None).await?;
                continue;
            }
            let tournaments = self.tournaments.clone();
            let refresh = move |tx| async move {
                // The seeding is fixed once it has started.
                let tournament = tournaments::store::get(&tx, id).await?;
                if tournament.status == TournamentStatus::Open
                    && store::status(&tx, id, player).await? == EntryStatus::Joined
                {
                    store::join(&tx, id, player, rating).await?;
                    tournaments.save(&tx, tournament).await?;
                }
                Ok::<_, Error>(())
            };
            database.transaction(&[id.lock_key()], refresh).await?;
        }
        Ok(())
    }

    /// For a closed or suspended account.
    pub async fn withdraw_everywhere(&self, player: PlayerId) -> Result<()> {
        for id in store::unfinished(&self.database, player).await? {
            self.withdraw(player, id, None).await?;
        }
        store::uninvite_everywhere(&self.database, player).await
    }

    pub async fn withdraw(
        &self,
        player: PlayerId,
        id: TournamentId,
        by: Option<Principal>,
    ) -> Result<Tournament> {
        let tournaments = self.tournaments.clone();
        let now = self.clock.now();
        let outbox = self.outbox.clone();
        let withdraw = move |tx| async move {
            let mut tournament = tournaments::store::get(&tx, id).await?;
            // Whoever could join may change their mind again. The organiser needs no invitation.
            let stays_invited = tournament.status == TournamentStatus::Open
                && tournament.settings.invitation_only
                && store::status(&tx, id, player).await? == EntryStatus::Joined
                && store::invited(&tx, id).await?.contains(&player);
            if stays_invited {
                store::set_status(&tx, id, &[player], EntryStatus::Invited).await?;
                tournament.count_entries(-1, now);
            } else if !take_out(&outbox, &tx, &mut tournament, player, now).await? {
                return Ok(tournament);
            }
            if let Some(by) = by {
                outbox
                    .audit_if_key(&tx, by, "WithdrawFromTournament", id, player)
                    .await?;
            }
            tournaments.save(&tx, tournament).await
        };
        self.database.transaction(&[id.lock_key()], withdraw).await
    }
}
