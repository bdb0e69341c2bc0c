//! Starts a tournament, pairs its rounds and finishes it.
//!
//! Pairing can take seconds, so it happens outside the transaction, which then commits only if the
//! tournament still has the version that was read. That is also why no round starts twice.

use turnstone_api::{
    internal::v1::MarkDecidingGameRequest,
    v1::{EntryStatus, TournamentStatus},
};
use turnstone_background::Backlog;
use turnstone_domain::{Error, GameId, PlayerId, Result, Timestamp, TournamentId, variant};
use turnstone_peers::{NewGame, Source, Way};
use turnstone_rules_core::{Color, Position};
use turnstone_storage::{Lockable, Transaction};

use crate::{
    Tournaments,
    formats::{Format, GameResult, Seed},
    store::{
        self, Snapshot, entries,
        pairings::{self, Stored},
    },
    tournament::Tournament,
};

const SWEEP_BATCH: i64 = 4;
/// Up to this size, the call that makes a tournament due also advances it.
const QUICK_TO_PAIR: i32 = 32;

/// What to do next with a tournament in which no game runs.
#[derive(Default)]
struct Step {
    no_shows: Vec<PlayerId>,
    first_number: usize,
    /// Each with the side that a draw sends through. Empty when it is over.
    pairings: Vec<(Stored, Option<Color>)>,
    winners: Vec<PlayerId>,
}

impl Step {
    fn after(
        Snapshot {
            entries,
            mut record,
            ..
        }: Snapshot,
    ) -> Self {
        let players =
            |seeds: Vec<Seed>| seeds.into_iter().map(|seed| entries[seed].player).collect();
        let no_shows = players(record.drop_no_shows());
        let next = record.next_pairings();
        let pairings = next.iter().map(|pairing| Stored {
            round: pairing.round,
            group: pairing.group,
            black: entries[pairing.black].player,
            white: pairing.white.map(|white| entries[white].player),
            game: pairing.is_running().then(GameId::generate),
            result: pairing.result,
        });
        let winners = if next.is_empty() {
            players(record.winners())
        } else {
            Vec::new()
        };
        Self {
            no_shows,
            first_number: record.pairings.len(),
            pairings: pairings.zip(record.draw_favors(&next)).collect(),
            winners,
        }
    }
}

impl Tournaments {
    /// A repeat changes nothing.
    pub async fn count_result(&self, game: GameId, result: GameResult) -> Result<()> {
        let id = pairings::tournament_of(&self.context.database, game).await?;
        let service = self.clone();
        let count = move |tx| async move {
            if pairings::set_result(&tx, game, result).await? {
                let mut tournament = store::tournament(&tx, id).await?;
                if let Format::Knockout { .. } = tournament.settings.format
                    && let Some(winner) = result.winner
                    && let Some(other) = pairings::running_beside(&tx, id, game).await?
                {
                    // The winner has the other colour there, and now needs only a draw.
                    let request = MarkDecidingGameRequest {
                        game_id: other.to_string(),
                        draw_favors: variant::color_to_proto(Some(!winner)),
                    };
                    service.outbox.post_unnamed(&tx, request).await?;
                }
                if !pairings::any_running(&tx, id).await? {
                    tournament.due_at = Some(service.context.clock.now());
                }
                service.save(&tx, tournament).await?;
            }
            Ok(())
        };
        self.context
            .database
            .transaction(&[id.lock_key()], count)
            .await
    }

    pub async fn advance_due(self) -> Result<Backlog> {
        let due = store::claim_due(
            &self.context.database,
            self.context.clock.now(),
            SWEEP_BATCH,
        )
        .await?;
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
            .is_some_and(|time| time <= self.context.clock.now());
        match is_due && tournament.player_count <= QUICK_TO_PAIR {
            true => self.advance(tournament.id).await.unwrap_or(tournament),
            false => tournament,
        }
    }

    /// Returns the tournament as it then is.
    async fn advance(&self, id: TournamentId) -> Result<Tournament> {
        let database = &self.context.database;
        let now = self.context.clock.now();
        let read = store::tournament(database, id).await?;
        if !is_ready(&read, now) {
            return Ok(read);
        }
        let snapshot = store::snapshot(database, &read).await?;
        if self.withdraw_barred(id, &snapshot).await? {
            return Box::pin(self.advance(id)).await;
        }
        let next_invited = match read.status {
            TournamentStatus::Open => self.invited_to_next_edition(&read).await?,
            _ => None,
        };
        let can_pair = snapshot.entries.len() >= read.settings.min_players as usize
            && !snapshot
                .record
                .pairings
                .iter()
                .any(|pairing| pairing.is_running());
        let step = match can_pair {
            true => tokio::task::spawn_blocking(|| Step::after(snapshot))
                .await
                .map_err(Error::fault)?,
            false => Step::default(),
        };
        let service = self.clone();
        let commit = move |tx| async move {
            let mut tournament = store::tournament(&tx, id).await?;
            if tournament.version == read.version {
                if tournament.status == TournamentStatus::Open {
                    start_or_cancel(&tx, &mut tournament, next_invited, now).await?;
                }
                service.take_step(&tx, &mut tournament, step, now).await?;
                return service.save(&tx, tournament).await;
            }
            // Someone came or went meanwhile, or another replica was quicker.
            if is_ready(&tournament, now) {
                store::update(
                    &tx,
                    &Tournament {
                        due_at: Some(now),
                        ..tournament.clone()
                    },
                )
                .await?;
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
        if let Some(organiser) = tournament.organiser
            && self.invitable(&[organiser], None).await?.is_empty()
        {
            return Ok(None);
        }
        let invited = entries::invited(&self.context.database, tournament.id).await?;
        self.invitable(&invited, tournament.organiser)
            .await
            .map(Some)
    }

    /// For those whose closing or suspension has yet to be delivered. Tells whether there were any.
    async fn withdraw_barred(&self, id: TournamentId, snapshot: &Snapshot) -> Result<bool> {
        let present = snapshot
            .entries
            .iter()
            .filter(|entry| entry.status == EntryStatus::Joined);
        let players: Vec<_> = present.map(|entry| entry.player).collect();
        let mut barred = self
            .context
            .standing
            .of_all(Way::TournamentRound, &players, None)
            .await?;
        barred.retain(|standing| standing.restriction.is_some());
        for standing in &barred {
            self.withdraw(standing.player, id).await?;
        }
        Ok(!barred.is_empty())
    }

    async fn take_step(
        &self,
        tx: &Transaction,
        tournament: &mut Tournament,
        step: Step,
        now: Timestamp,
    ) -> Result<()> {
        let id = tournament.id;
        entries::set_status(tx, id, &step.no_shows, EntryStatus::Absent).await?;
        let Some((first, _)) = step.pairings.first() else {
            if !tournament.is_over() {
                tournament.end(TournamentStatus::Finished, now);
            }
            return entries::record_winners(tx, id, &step.winners).await;
        };
        tournament.round = first.round as i32;
        // With nothing but walkovers, no result will come to wake it.
        tournament.due_at = step
            .pairings
            .iter()
            .all(|(pairing, _)| pairing.game.is_none())
            .then_some(now);
        for (number, (pairing, draw_favors)) in (step.first_number..).zip(&step.pairings) {
            pairings::insert(tx, id, number, pairing).await?;
            let Some((white, game)) = pairing.white.zip(pairing.game) else {
                continue;
            };
            let settings = &tournament.settings;
            let game = NewGame {
                id: game,
                start: Position::start(settings.variant),
                players: [pairing.black, white],
                time_control: settings.time_control,
                rated: settings.rated,
                origin: Source::Tournament {
                    id,
                    draw_favors: *draw_favors,
                },
            };
            self.outbox.start_game(tx, game).await?;
        }
        Ok(())
    }
}

/// A claim moves `due_at`, so this goes by the facts behind it.
fn is_ready(tournament: &Tournament, now: Timestamp) -> bool {
    match tournament.status {
        TournamentStatus::Open => tournament.starts_at <= now || tournament.has_filled(),
        _ => tournament.due_at.is_some(),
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
        tournament.cancel(
            format!("It needed {needed} players, and {joined} had joined."),
            now,
        );
    } else {
        (tournament.status, tournament.starts_at) = (TournamentStatus::Running, now);
    }
    if let Some((next, invited)) = tournament.next_edition(now).zip(next_invited) {
        store::insert(tx, &next, None).await?;
        entries::invite(tx, next.id, &invited).await?;
    }
    entries::delete_unused_invitations(tx, tournament.id).await
}
