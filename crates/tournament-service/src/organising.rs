//! What an organiser does: invite, remove an entrant, start the tournament or a round, or call it off.

use turnstone_api::v1::{self, EntryStatus, ErrorReason, NoticeKind, TournamentStatus};
use turnstone_domain::{
    Clock, Entrants, Error, PlayerId, PlayerKind, Refuse, Result, TournamentId,
};
use turnstone_peers::{Directory, Outbox, StandingCheck, Way};
use turnstone_rpc::{Caller, Cursor, PageRequest, Principal};
use turnstone_storage::{Database, Lockable, Read, Transaction};

use crate::{
    entries, moderation,
    settings::{Break, Start},
    tournaments::{self, Organiser, Tournament, Tournaments},
};

#[derive(Clone)]
pub struct Organising {
    pub database: Database,
    pub clock: Clock,
    pub directory: Directory,
    pub standing: StandingCheck,
    pub outbox: Outbox,
    pub tournaments: Tournaments,
}

/// An admin counts as every tournament's organiser.
async fn organised_by(source: &impl Read, id: TournamentId, by: Principal) -> Result<Tournament> {
    let tournament = tournaments::store::get(source, id).await?;
    if tournament.organiser() == Some(by.into())
        || by.caller().is_some_and(|caller| caller.is_admin)
    {
        return Ok(tournament);
    }
    ErrorReason::NotYourTournament.refuse("Only its organiser can do this.")
}

/// Records what an admin or a service key does. A player's running of their own tournament is not recorded.
async fn audit(
    outbox: &Outbox,
    tx: &Transaction,
    tournament: &Tournament,
    by: Principal,
    action: &str,
    detail: &str,
) -> Result<()> {
    if by.key().is_none() && tournament.organiser() == Some(by.into()) {
        return Ok(());
    }
    outbox
        .audit(tx, by.actor(), action, tournament.id, detail)
        .await
}

impl Organising {
    pub async fn invite(
        &self,
        by: Principal,
        id: TournamentId,
        players: Vec<PlayerId>,
    ) -> Result<Tournament> {
        match by {
            Principal::Player(caller) => {
                self.directory.refuse_muted(caller.player).await?;
                self.directory.require_all(&players).await?
            }
            // Nobody can ignore an integration, so it reaches only its own players.
            Principal::Key(key) => self.directory.require_own(key, &players).await?,
        };
        let tournament = tournaments::store::get(&self.database, id).await?;
        let host = tournament
            .organiser_id
            .or(by.caller().map(|caller| caller.player));
        let players = self
            .invitable(&players, host, tournament.settings.entrants)
            .await?;
        let outbox = self.outbox.clone();
        let tournaments = self.tournaments.clone();
        let invite = move |tx| async move {
            let tournament = organised_by(&tx, id, by).await?;
            tournament.refuse_unless_it_takes_entries()?;
            entries::store::invite(&tx, id, &players).await?;
            outbox
                .audit_if_key(&tx, by, "InviteToTournament", id, players.len())
                .await?;
            tournaments.save(&tx, tournament).await
        };
        self.database.transaction(&[id.lock_key()], invite).await
    }

    pub async fn invitations(
        &self,
        by: Principal,
        id: TournamentId,
        page: PageRequest,
    ) -> Result<v1::ListTournamentInvitationsResponse> {
        let tournament = organised_by(&self.database, id, by).await?;
        let after = page
            .after
            .as_ref()
            .map_or(PlayerId::from_bits(0), Cursor::id);
        let found = entries::store::invitations(&self.database, id, after, page.limit()).await?;
        let page = page.finish(found, |entry| Cursor::at_id(entry.player_id));
        let players: Vec<_> = page.items.iter().map(|entry| entry.player_id).collect();
        let names = self.directory.names(players).await;
        let invitations = page.items.iter().map(|entry| v1::TournamentInvitation {
            player: Some(names.player(entry.player_id)),
            status: entry.status.into(),
        });
        Ok(v1::ListTournamentInvitationsResponse {
            invitations: invitations.collect(),
            next_page_token: page.next_page_token,
            join_code: tournament.join_code,
        })
    }

    /// Returns the code.
    pub async fn set_join_code(
        &self,
        by: Principal,
        id: TournamentId,
        is_enabled: bool,
        replaced: String,
    ) -> Result<String> {
        let tournaments = self.tournaments.clone();
        let outbox = self.outbox.clone();
        let set = move |tx| async move {
            let mut tournament = organised_by(&tx, id, by).await?;
            let stays = match tournament.join_code.as_str() {
                "" => !is_enabled,
                code => is_enabled && code != replaced,
            };
            if stays {
                return Ok(tournament.join_code);
            }
            tournament.join_code.clear();
            if is_enabled {
                tournament.refuse_unless_it_takes_entries()?;
                tournament.join_code = format!("{:032x}", rand::random::<u128>());
            }
            audit(
                &outbox,
                &tx,
                &tournament,
                by,
                "SetJoinCode",
                if is_enabled { "on" } else { "off" },
            )
            .await?;
            Ok(tournaments.save(&tx, tournament).await?.join_code)
        };
        self.database.transaction(&[id.lock_key()], set).await
    }

    /// The others are left out without a word, so that being ignored does not show.
    pub async fn invitable(
        &self,
        players: &[PlayerId],
        host: Option<PlayerId>,
        entrants: Entrants,
    ) -> Result<Vec<PlayerId>> {
        let standings = self.standing.of_all(Way::Invitation, players, host).await?;
        let names = self.standing.directory.names(players.to_vec()).await;
        let free = standings.into_iter().filter(|standing| {
            let is_admitted = |kind| entrants.admit(kind, "tournament").is_ok();
            standing.restriction.is_none()
                && names.kind(standing.player).is_none_or(is_admitted)
                && !names.is_computer(standing.player)
        });
        Ok(free.map(|standing| standing.player).collect())
    }

    /// From all of the organiser's open tournaments. `None` is everyone.
    pub async fn uninvite(&self, organiser: PlayerId, player: Option<PlayerId>) -> Result<()> {
        for id in
            tournaments::store::open_ones(&self.database, Organiser::Player(organiser)).await?
        {
            let tournaments = self.tournaments.clone();
            let uninvite = move |tx| async move {
                if entries::store::uninvite(&tx, id, player).await? {
                    let tournament = tournaments::store::get(&tx, id).await?;
                    tournaments.save(&tx, tournament).await?;
                }
                Ok::<_, Error>(())
            };
            self.database
                .transaction(&[id.lock_key()], uninvite)
                .await?;
        }
        Ok(())
    }

    /// For a closed account: those of its tournaments that have not started.
    pub async fn cancel_all(&self, organiser: PlayerId) -> Result<()> {
        let caller = Caller::without_token(organiser, PlayerKind::Human);
        for id in
            tournaments::store::open_ones(&self.database, Organiser::Player(organiser)).await?
        {
            self.cancel(Principal::Player(caller), id).await?;
        }
        Ok(())
    }

    /// An entrant only before the start, so that an organiser who plays cannot be rid of a rival.
    pub async fn remove(
        &self,
        by: Principal,
        id: TournamentId,
        player: PlayerId,
    ) -> Result<Tournament> {
        let tournaments = self.tournaments.clone();
        let outbox = self.outbox.clone();
        let now = self.clock.now();
        let remove = move |tx| async move {
            let mut tournament = organised_by(&tx, id, by).await?;
            let status = entries::store::status(&tx, id, player).await?;
            match status {
                EntryStatus::Invited => {}
                EntryStatus::Unspecified => tournament.refuse_unless_it_takes_entries()?,
                _ => tournament.refuse_unless_open()?,
            }
            if !entries::take_out(&outbox, &tx, &mut tournament, player, now).await? {
                return Ok(tournament);
            }
            if status == EntryStatus::Joined {
                moderation::notify(
                    &outbox,
                    &tx,
                    &tournament,
                    NoticeKind::RemovedFromTournament,
                    &[player],
                    "",
                )
                .await?;
            }
            audit(
                &outbox,
                &tx,
                &tournament,
                by,
                "WithdrawFromTournament",
                &player.to_string(),
            )
            .await?;
            tournaments.save(&tx, tournament).await
        };
        self.database.transaction(&[id.lock_key()], remove).await
    }

    /// Makes it due. Pairing is left to the rounds.
    pub async fn start(&self, by: Principal, id: TournamentId) -> Result<Tournament> {
        let tournaments = self.tournaments.clone();
        let outbox = self.outbox.clone();
        let now = self.clock.now();
        let start = move |tx| async move {
            let mut tournament = organised_by(&tx, id, by).await?;
            if tournament.round > 0 {
                return Ok(tournament);
            }
            tournament.refuse_unless_open()?;
            if tournament.starts_at <= now {
                return Ok(tournament);
            }
            if let Start::At { .. } = tournament.settings.start {
                return ErrorReason::CannotStartYet
                    .refuse("This tournament has a start time, which its entrants count on.");
            }
            let (joined, fewest) = (tournament.player_count, tournament.settings.min_players);
            if joined < fewest {
                return ErrorReason::CannotStartYet.refuse(format!(
                    "This tournament needs {fewest} players, and has {joined}."
                ));
            }
            tournament.starts_at = now;
            tournament.due_at = Some(now);
            audit(&outbox, &tx, &tournament, by, "StartTournament", "").await?;
            tournaments.save(&tx, tournament).await
        };
        self.database.transaction(&[id.lock_key()], start).await
    }

    /// Ends a manual break. Pairing is left to the rounds.
    pub async fn start_round(
        &self,
        by: Principal,
        id: TournamentId,
        round: i32,
    ) -> Result<Tournament> {
        let tournaments = self.tournaments.clone();
        let outbox = self.outbox.clone();
        let now = self.clock.now();
        let start = move |tx| async move {
            let mut tournament = organised_by(&tx, id, by).await?;
            if round <= tournament.round {
                return Ok(tournament);
            }
            tournament.refuse_if_over()?;
            if tournament.settings.round_break != Some(Break::Manual) {
                return ErrorReason::CannotStartYet.refuse(
                    "This tournament's rounds start by themselves, which its entrants count on.",
                );
            }
            match tournament
                .break_ends_at
                .filter(|_| round == tournament.round + 1)
            {
                None => {
                    return ErrorReason::CannotStartYet
                        .refuse("The round before this one has not ended.");
                }
                Some(end) if end <= now => return Ok(tournament),
                Some(_) => tournament.set_break(now),
            }
            audit(
                &outbox,
                &tx,
                &tournament,
                by,
                "StartRound",
                &round.to_string(),
            )
            .await?;
            tournaments.save(&tx, tournament).await
        };
        self.database.transaction(&[id.lock_key()], start).await
    }

    pub async fn cancel(&self, by: Principal, id: TournamentId) -> Result<Tournament> {
        let tournaments = self.tournaments.clone();
        let outbox = self.outbox.clone();
        let now = self.clock.now();
        let cancel = move |tx| async move {
            let mut tournament = organised_by(&tx, id, by).await?;
            if tournament.status == TournamentStatus::Cancelled {
                return Ok(tournament);
            }
            tournament.refuse_unless_open()?;
            audit(&outbox, &tx, &tournament, by, "CancelTournament", "").await?;
            let is_own = tournament.organiser() == Some(by.into());
            let who = if is_own { "Its organiser" } else { "An admin" };
            tournament.cancel(format!("{who} called it off."), now);
            entries::store::record_winners(&tx, id, &[]).await?;
            tournaments.save(&tx, tournament).await
        };
        self.database.transaction(&[id.lock_key()], cancel).await
    }
}
