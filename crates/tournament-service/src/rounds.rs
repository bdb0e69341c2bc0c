//! Starts a tournament, pairs its rounds and finishes it.
//!
//! Pairing can take seconds, so it happens outside the transaction, which then commits only if the
//! tournament still has the version that was read. That is also why no round starts twice.

mod step;

use turnstone_api::v1::{EntryStatus, TournamentStatus};
use turnstone_background::Backlog;
use turnstone_domain::{Clock, Entrants, Error, PlayerId, Result, Timestamp, TournamentId};
use turnstone_peers::{
    Names, NewGame, Outbox, Source, StandingCheck, Way, events::TournamentFinished,
};
use turnstone_rules_core::Position;
use turnstone_storage::{Database, Lockable, Transaction};

use crate::{
    entries::{self, Entries},
    formats::Pairing,
    organising::Organising,
    pairings::{self},
    snapshot::Snapshot,
    tournaments::{self, Tournament, Tournaments},
};
use step::Step;

const SWEEP_BATCH: i64 = 4;
/// Up to this size, the call that makes a tournament due also advances it.
const QUICK_TO_PAIR: i32 = 32;

#[derive(Clone)]
pub struct Rounds {
    pub database: Database,
    pub clock: Clock,
    pub standing: StandingCheck,
    pub outbox: Outbox,
    pub tournaments: Tournaments,
    pub entries: Entries,
    pub organising: Organising,
}

impl Rounds {
    pub async fn advance_due(self) -> Result<Backlog> {
        let now = self.clock.now();
        let due = tournaments::store::claim_due(&self.database, now, SWEEP_BATCH).await?;
        let mut outcome = Ok(Backlog::after(due.len(), SWEEP_BATCH));
        for id in due {
            outcome = self.advance(id).await.and(outcome);
        }
        outcome
    }

    /// Only spares a wait for the sweep, so a failure is no error.
    pub async fn advance_if_due(&self, tournament: Tournament) -> Tournament {
        let is_due = tournament
            .due_at
            .is_some_and(|time| time <= self.clock.now());
        match is_due && tournament.player_count <= QUICK_TO_PAIR {
            true => self.advance(tournament.id).await.unwrap_or(tournament),
            false => tournament,
        }
    }

    /// Returns the tournament as it then is.
    async fn advance(&self, id: TournamentId) -> Result<Tournament> {
        let database = &self.database;
        let now = self.clock.now();
        let read = tournaments::store::get(database, id).await?;
        if !is_ready(&read, now) {
            return Ok(read);
        }
        let snapshot = Snapshot::load(database, &read).await?;
        if self.withdraw_barred(id, &snapshot).await? {
            return Box::pin(self.advance(id)).await;
        }
        let next_invited = match read.status {
            TournamentStatus::Open => self.invited_to_next_edition(&read).await?,
            _ => None,
        };
        let is_playing = snapshot.record.pairings.iter().any(Pairing::is_running);
        let can_pair = snapshot.entries.len() >= read.settings.min_players as usize && !is_playing;
        // Only in a mixed field can a game be one that is not rated.
        let mut kinds = None;
        if read.settings.entrants == Entrants::HumansAndBots {
            let players: Vec<_> = snapshot
                .entries
                .iter()
                .map(|entry| entry.player_id)
                .collect();
            kinds = Some(self.standing.directory.require_all(&players).await?);
        }
        let is_after_break = read.break_ends_at.is_some();
        let step = match can_pair {
            true => tokio::task::spawn_blocking(move || Step::after(snapshot, is_after_break))
                .await
                .map_err(Error::fault)?,
            false => Step::default(),
        };
        let rounds = self.clone();
        let commit = move |tx| async move {
            let mut tournament = tournaments::store::get(&tx, id).await?;
            if tournament.version == read.version {
                if tournament.status == TournamentStatus::Open {
                    start_or_cancel(&tx, &mut tournament, next_invited, now).await?;
                }
                rounds
                    .take_step(&tx, &mut tournament, step, kinds.as_ref(), now)
                    .await?;
                return rounds.tournaments.save(&tx, tournament).await;
            }
            // Someone came or went meanwhile, or another replica was quicker.
            if is_ready(&tournament, now) {
                let mut due = tournament.clone();
                due.due_at = Some(now);
                tournaments::store::update(&tx, &due).await?;
            }
            Ok(tournament)
        };
        database.transaction(&[id.lock_key()], commit).await
    }

    /// `None` if there is to be no next edition, since the organiser is suspended.
    async fn invited_to_next_edition(
        &self,
        tournament: &Tournament,
    ) -> Result<Option<Vec<PlayerId>>> {
        let organising = &self.organising;
        if let Some(organiser) = tournament.organiser_id
            && self
                .standing
                .of(Way::Invitation, organiser, None)
                .await?
                .restriction
                .is_some()
        {
            return Ok(None);
        }
        let invited = entries::store::invited(&self.database, tournament.id).await?;
        let invited = organising
            .invitable(
                &invited,
                tournament.organiser_id,
                tournament.settings.entrants,
            )
            .await?;
        Ok(Some(invited))
    }

    /// For those whose closing or suspension has yet to be delivered. Tells whether there were any.
    async fn withdraw_barred(&self, id: TournamentId, snapshot: &Snapshot) -> Result<bool> {
        let entries = snapshot.entries.iter();
        let present = entries.filter(|entry| entry.status == EntryStatus::Joined);
        let players: Vec<_> = present.map(|entry| entry.player_id).collect();
        let way = Way::TournamentRound;
        let mut barred = self.standing.of_all(way, &players, None).await?;
        barred.retain(|standing| standing.restriction.is_some());
        for standing in &barred {
            self.entries.withdraw(standing.player, id, None).await?;
        }
        Ok(!barred.is_empty())
    }

    async fn take_step(
        &self,
        tx: &Transaction,
        tournament: &mut Tournament,
        step: Step,
        kinds: Option<&Names>,
        now: Timestamp,
    ) -> Result<()> {
        let id = tournament.id;
        entries::store::set_status(tx, id, &step.no_shows, EntryStatus::Absent).await?;
        let Some((first, _)) = step.pairings.first() else {
            if !tournament.is_over() {
                tournament.end(TournamentStatus::Finished, now);
                let winners = step.winners.clone();
                self.outbox
                    .publish(tx, TournamentFinished { id, winners })
                    .await?;
            }
            return entries::store::record_winners(tx, id, &step.winners).await;
        };
        if tournament.break_ends_at.take().is_none()
            && (1..first.round).contains(&tournament.round)
            && let Some(length) = tournament.settings.longest_break()
        {
            // The round is paired afresh at its end, with those who are there then.
            tournament.set_break(now + length);
            return Ok(());
        }
        tournament.round = first.round;
        // With nothing but walkovers, no result will come to wake it.
        let has_games = step.pairings.iter().any(|(row, _)| row.game_id.is_some());
        tournament.due_at = (!has_games).then_some(now);
        let mut games = Vec::new();
        for (number, (pairing, draw_favors)) in (step.first_number..).zip(&step.pairings) {
            pairings::store::insert(tx, id, number, *pairing).await?;
            let Some((white, game)) = pairing.white_id.zip(pairing.game_id) else {
                continue;
            };
            let settings = &tournament.settings;
            let game = NewGame {
                id: game,
                start: Position::start(settings.variant),
                players: [pairing.black_id, white],
                time_control: settings.time_control,
                rated: settings.rated
                    && kinds.is_none_or(|kinds| kinds.can_be_rated([pairing.black_id, white])),
                origin: Source::Tournament {
                    id,
                    draw_favors: *draw_favors,
                    paired_at: now,
                },
            };
            games.push(game);
        }
        self.outbox.start_games(tx, &games).await
    }
}

/// A claim moves `due_at`, so this goes by the facts behind it.
fn is_ready(tournament: &Tournament, now: Timestamp) -> bool {
    match tournament.status {
        TournamentStatus::Open => tournament.starts_at <= now || tournament.has_filled(),
        _ => tournament.due_at.is_some() && tournament.break_ends_at.is_none_or(|end| end <= now),
    }
}

/// Starts the tournament or cancels it, and opens its next edition.
async fn start_or_cancel(
    tx: &Transaction,
    tournament: &mut Tournament,
    next_invited: Option<Vec<PlayerId>>,
    now: Timestamp,
) -> Result<()> {
    let joined = tournament.player_count;
    let needed = tournament.settings.min_players;
    if joined < needed {
        let reason = format!("It needed {needed} players, and {joined} had joined.");
        tournament.cancel(reason, now);
    } else {
        tournament.status = TournamentStatus::Running;
        tournament.starts_at = now;
    }
    if let Some((next, invited)) = tournament.next_edition(now).zip(next_invited) {
        tournaments::store::insert(tx, &next, None).await?;
        entries::store::invite(tx, next.id, &invited).await?;
    }
    if tournament.takes_entries() {
        return Ok(());
    }
    entries::store::delete_unused_invitations(tx, tournament.id).await
}
