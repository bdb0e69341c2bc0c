use std::time::Duration;

use turnstone_domain::{GameId, PlayerId, Speed, TicketId, Timestamp};

use crate::pool::Pool;

/// A live ticket lasts at least this long after it was last read.
pub const LIVE_TICKET_TIMEOUT: Duration = Duration::from_secs(60);
/// Granted on top, so that not every read is a write.
pub const KEEP_ALIVE_SLACK: Duration = Duration::from_secs(3);
const SLOW_LIFETIME: Duration = Duration::from_hours(14 * 24);

#[derive(Debug, Clone, Copy)]
pub struct Ticket {
    pub entry: Entry,
    pub pool: Pool,
    pub status: Status,
    pub expires_at: Timestamp,
    pub closed_at: Option<Timestamp>,
    /// Set while its player may not be paired: when to ask again.
    pub held_until: Option<Timestamp>,
}

/// What the queue knows of a ticket. Entries sort by rating, and then by age.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Entry {
    pub rating: i32,
    pub created_at: Timestamp,
    pub id: TicketId,
    pub player: PlayerId,
    pub ticket_kind: TicketKind,
}

/// Who holds a ticket, and whom they will meet. `queue/offer.lua` knows the letters.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum TicketKind {
    Bot,
    Human,
    HumanOpenToBots,
}

impl TicketKind {
    pub const ALL: [Self; 3] = [Self::Bot, Self::Human, Self::HumanOpenToBots];
    pub fn letter(self) -> &'static str {
        match self {
            Self::Bot => "b",
            Self::Human => "h",
            Self::HumanOpenToBots => "o",
        }
    }

    pub fn parse(letter: &str) -> Option<Self> {
        Self::ALL
            .into_iter()
            .find(|ticket_kind| ticket_kind.letter() == letter)
    }

    pub fn suits(self, other: Self) -> bool {
        !matches!(
            (self, other),
            (Self::Bot, Self::Human) | (Self::Human, Self::Bot)
        )
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Status {
    Waiting,
    Matched(GameId),
    Cancelled,
    Expired,
}

impl Status {
    /// As it is stored.
    pub fn parts(self) -> (&'static str, Option<GameId>) {
        match self {
            Self::Waiting => ("waiting", None),
            Self::Matched(game) => ("matched", Some(game)),
            Self::Cancelled => ("cancelled", None),
            Self::Expired => ("expired", None),
        }
    }
}

impl Ticket {
    pub fn new(
        player: PlayerId,
        ticket_kind: TicketKind,
        pool: Pool,
        rating: i32,
        now: Timestamp,
    ) -> Self {
        let lifetime = match pool.speed() {
            Speed::Live => LIVE_TICKET_TIMEOUT + KEEP_ALIVE_SLACK,
            Speed::Slow => SLOW_LIFETIME,
        };
        let entry = Entry {
            rating,
            created_at: now,
            id: TicketId::generate(),
            player,
            ticket_kind,
        };
        Self {
            entry,
            pool,
            status: Status::Waiting,
            expires_at: now + lifetime,
            closed_at: None,
            held_until: None,
        }
    }

    /// For a ticket that waits.
    pub fn may_be_paired(&self, now: Timestamp) -> bool {
        self.expires_at > now && self.held_until.is_none()
    }

    pub fn needs_keeping_alive(&self, now: Timestamp) -> bool {
        self.status == Status::Waiting
            && self.pool.speed() == Speed::Live
            && self.expires_at < now + LIVE_TICKET_TIMEOUT
    }
}
