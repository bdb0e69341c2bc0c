use turnstone_api::v1::{ErrorReason, TournamentStatus};
use turnstone_domain::{
    IntegrationId, PlayerId, Refuse, Result, Timestamp, TokenHash, TournamentId,
};
use turnstone_rpc::Principal;
use turnstone_storage::row;

use crate::{
    formats::Format,
    settings::{Settings, Start},
};

/// A player's series ends after this many editions in a row with too few entrants.
const MOST_CANCELLED_IN_A_ROW: i32 = 3;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Organiser {
    Player(PlayerId),
    Integration(IntegrationId),
}

impl From<Principal> for Organiser {
    fn from(principal: Principal) -> Self {
        match principal {
            Principal::Player(caller) => Self::Player(caller.player),
            Principal::Key(key) => Self::Integration(key.integration),
        }
    }
}

row! {
    #[derive(Debug, Clone)]
    pub struct Tournament from "tournaments" {
        pub id: TournamentId,
        /// At most one of these two is set.
        pub organiser_id: Option<PlayerId>,
        pub integration_id: Option<IntegrationId>,
        pub settings: Settings,
        pub edition: i32,
        /// How many editions in a row before this one had too few entrants.
        pub flops: i32,
        pub created_at: Timestamp,
        pub version: i32,
        pub status: TournamentStatus,
        pub cancel_reason: String,
        pub player_count: i32,
        pub round: i32,
        /// While it is open, the latest start.
        pub starts_at: Timestamp,
        pub ended_at: Option<Timestamp>,
        /// When to start it, or to pair its next games.
        pub due_at: Option<Timestamp>,
        pub break_ends_at: Option<Timestamp>,
        /// Empty while it is off.
        pub join_code: String,
    }
}

impl Tournament {
    pub fn new(organiser: Option<Organiser>, settings: Settings, now: Timestamp) -> Self {
        let (organiser_id, integration_id) = match organiser {
            None => (None, None),
            Some(Organiser::Player(id)) => (Some(id), None),
            Some(Organiser::Integration(id)) => (None, Some(id)),
        };
        let starts_at = settings.start.latest(now);
        Self {
            id: TournamentId::generate(),
            organiser_id,
            integration_id,
            settings,
            edition: 1,
            flops: 0,
            created_at: now,
            version: 1,
            status: TournamentStatus::Open,
            cancel_reason: String::new(),
            player_count: 0,
            round: 0,
            starts_at,
            ended_at: None,
            due_at: Some(starts_at),
            break_ends_at: None,
            join_code: String::new(),
        }
    }

    /// `None` for the site's own.
    pub fn organiser(&self) -> Option<Organiser> {
        let player = self.organiser_id.map(Organiser::Player);
        player.or(self.integration_id.map(Organiser::Integration))
    }

    pub fn is_over(&self) -> bool {
        self.ended_at.is_some()
    }

    pub fn refuse_unless_open(&self) -> Result<()> {
        let sentence = match self.status {
            TournamentStatus::Open => return Ok(()),
            TournamentStatus::Running => "This tournament has started.",
            _ => "This tournament is over.",
        };
        ErrorReason::TournamentClosed.refuse(sentence)
    }

    pub fn takes_entries(&self) -> bool {
        match (self.status, self.settings.format) {
            (
                TournamentStatus::Running,
                Format::Swiss {
                    rounds: Some(rounds),
                },
            ) => self.settings.late_entry && (self.round as usize) < rounds,
            (status, _) => status == TournamentStatus::Open,
        }
    }

    /// It compares hashes, so that its time tells nothing of the code.
    pub fn has_join_code(&self, code: &str) -> bool {
        !code.is_empty()
            && TokenHash::of(code.as_bytes()) == TokenHash::of(self.join_code.as_bytes())
    }

    pub fn refuse_unless_it_takes_entries(&self) -> Result<()> {
        match self.takes_entries() {
            true => Ok(()),
            false => self.refuse_unless_open(),
        }
    }

    /// Starts a break, or moves its end.
    pub fn set_break(&mut self, ends_at: Timestamp) {
        self.break_ends_at = Some(ends_at);
        self.due_at = Some(ends_at);
    }

    pub fn refuse_if_over(&self) -> Result<()> {
        match self.status {
            TournamentStatus::Running => Ok(()),
            _ => self.refuse_unless_open(),
        }
    }

    pub fn count_entries(&mut self, change: i32, now: Timestamp) {
        self.player_count += change;
        if self.status == TournamentStatus::Open {
            self.due_at = Some(if self.has_filled() {
                now
            } else {
                self.starts_at
            });
        }
    }

    /// Whether it is one that starts when full, and is.
    pub fn has_filled(&self) -> bool {
        matches!(self.settings.start, Start::WhenFull { .. })
            && self.player_count >= self.settings.max_players
    }

    pub fn end(&mut self, status: TournamentStatus, now: Timestamp) {
        self.status = status;
        self.ended_at = Some(now);
        self.due_at = None;
        self.break_ends_at = None;
    }

    pub fn cancel(&mut self, reason: String, now: Timestamp) {
        self.cancel_reason = reason;
        self.end(TournamentStatus::Cancelled, now);
    }

    /// What opens once this one has started, or been cancelled for want of entrants.
    pub fn next_edition(&self, now: Timestamp) -> Option<Self> {
        let has_flopped = self.status == TournamentStatus::Cancelled;
        let flops = if has_flopped { self.flops + 1 } else { 0 };
        let goes_on = flops < MOST_CANCELLED_IN_A_ROW || self.organiser().is_none();
        let mut settings = self.settings.clone();
        settings.start = settings.start.following(now).filter(|_| goes_on)?;
        Some(Self {
            edition: self.edition + 1,
            flops,
            ..Self::new(self.organiser(), settings, now)
        })
    }
}
