//! Whether a player may be brought into a game. Every way into one asks here, when the game or the
//! entry is about to be made.

use futures_util::{StreamExt, stream};
use turnstone_api::v1::ErrorReason;
use turnstone_domain::{Clock, Error, PlayerId, PlayerKind, Refuse, Result};

use crate::{Directory, Lookups, Names, Site};

const ASKED_AT_ONCE: usize = 32;
/// Running games. These three hold whatever a membership allows.
const MOST_FOR_A_GUEST: i32 = 20;
const MOST_FOR_A_COMPUTER: i32 = 30_000;
pub(crate) const MOST_AGAINST_A_COMPUTER: i32 = 10;

/// A way into a game.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Way {
    /// Auto-match, a challenge or a rematch, where players choose whom they meet.
    Matchmaking,
    Ladder,
    /// An integration's `CreateGame`.
    Integration,
    TournamentEntry,
    /// Its players gave their word when they entered, so no limit holds a round up.
    TournamentRound,
    /// To a tournament, or by a link. It starts no game by itself.
    Invitation,
}

impl Way {
    fn heeds_limit(self) -> bool {
        matches!(
            self,
            Self::Matchmaking | Self::Ladder | Self::Integration | Self::TournamentEntry
        )
    }

    /// In a competition, ignoring would let a player dodge a rival.
    fn heeds_ignoring(self) -> bool {
        matches!(self, Self::Matchmaking | Self::Invitation)
    }
}

/// What keeps a player out.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Restriction {
    /// Closed or suspended.
    Inactive,
    /// A guest, on a site that now takes none.
    UnwelcomeGuest,
    /// One of the two ignores the other.
    Ignoring,
    /// They have as many running games as they may.
    AtLimit,
    /// They have as many as they may against this built-in bot.
    AtComputerLimit,
}

#[derive(Debug, Clone, Copy)]
pub struct Standing {
    pub player: PlayerId,
    pub restriction: Option<Restriction>,
    /// `None` if their limit does not matter, or is not known.
    pub(crate) games: Option<Allowance>,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Allowance {
    pub most: i32,
    pub free: i32,
}

impl Standing {
    /// The refusal for the player who asks.
    pub fn admit_caller(self) -> Result<()> {
        match self.restriction {
            None => Ok(()),
            Some(Restriction::Inactive) => {
                ErrorReason::AccountSuspended.refuse("This account is suspended or closed.")
            }
            Some(Restriction::UnwelcomeGuest) => {
                ErrorReason::GuestsOff.refuse("This site now takes no guests, so a guest can only finish their games.")
            }
            Some(Restriction::Ignoring) => Err(Error::player_unavailable()),
            Some(Restriction::AtLimit) => {
    let most = self.games.map_or(String::new(), |games| format!(" ({})", games.most));
    ErrorReason::TooManyGames.refuse(format!("You have as many running games as your account allows{most}. Finish one first."))
}
Some(Restriction::AtComputerLimit) => ErrorReason::TooManyGames.refuse(format!(
    "You have {MOST_AGAINST_A_COMPUTER} running games against this level of the computer. Finish one first."
)),
        }
    }

    /// The refusal for someone who asks to play them.
    pub fn admit_opponent(self) -> Result<()> {
        match self.restriction {
            None => Ok(()),
            Some(Restriction::Inactive | Restriction::UnwelcomeGuest | Restriction::Ignoring) => Err(Error::player_unavailable()),
            Some(Restriction::AtLimit | Restriction::AtComputerLimit) => ErrorReason::TooManyGames.refuse("This player has as many running games as their account allows. Try again later."),
        }
    }
}

#[derive(Clone)]
pub struct StandingCheck {
    pub directory: Directory,
    pub lookups: Lookups,
    pub mesh: turnstone_rpc::Mesh,
    pub clock: Clock,
    pub site: Site,
}

impl StandingCheck {
    /// `toward` is the opponent or the organiser, if there is one yet. It fails only if ignoring
    /// matters and cannot be found out. Any other fact that cannot be had keeps nobody out.
    pub async fn of(
        &self,
        way: Way,
        player: PlayerId,
        toward: Option<PlayerId>,
    ) -> Result<Standing> {
        self.judge(way, player, toward, &self.directory.names([player]).await)
            .await
    }

    /// Refuses a caller who may not come in this way.
    pub async fn require(&self, way: Way, caller: PlayerId) -> Result<()> {
        self.of(way, caller, None).await?.admit_caller()
    }

    /// As [`StandingCheck::of`], in the order of `players`.
    pub async fn of_all(
        &self,
        way: Way,
        players: &[PlayerId],
        toward: Option<PlayerId>,
    ) -> Result<Vec<Standing>> {
        let names = self.directory.names(players.to_vec()).await;
        let asked: Vec<_> = players
            .iter()
            .map(|&player| self.judge(way, player, toward, &names))
            .collect();
        let standings: Vec<_> = stream::iter(asked).buffered(ASKED_AT_ONCE).collect().await;
        standings.into_iter().collect()
    }

    pub(crate) async fn judge(
        &self,
        way: Way,
        player: PlayerId,
        toward: Option<PlayerId>,
        names: &Names,
    ) -> Result<Standing> {
        let games = async {
            let most = most_games(player, names).filter(|_| way.heeds_limit())?;
            let free = most - self.lookups.running_games(player).await.ok()?;
            Some(Allowance { most, free })
        };
        let is_ignoring = async {
            match toward.filter(|_| way.heeds_ignoring()) {
                Some(other) => self.lookups.either_ignores(player, other).await,
                None => Ok(false),
            }
        };
        let (games, is_ignoring) = tokio::join!(games, is_ignoring);
        let restriction = if is_ignoring? {
            Some(Restriction::Ignoring)
        } else if names.is_inactive(player, self.clock.now()) {
            Some(Restriction::Inactive)
        } else if names.kind(player) == Some(PlayerKind::Guest)
            && !self.site.settings().await.takes_guests()
        {
            Some(Restriction::UnwelcomeGuest)
        } else {
            games
                .filter(|games| games.free <= 0)
                .map(|_| Restriction::AtLimit)
        };
        Ok(Standing {
            player,
            restriction,
            games,
        })
    }
}

fn most_games(player: PlayerId, names: &Names) -> Option<i32> {
    let facts = names.facts(player)?;
    let by_tier = facts.tier.as_ref()?.max_running_games;
    Some(match PlayerKind::from_proto(facts.player.as_ref()?.kind) {
        PlayerKind::Guest => by_tier.min(MOST_FOR_A_GUEST),
        PlayerKind::Bot if names.is_computer(player) => MOST_FOR_A_COMPUTER,
        _ => by_tier,
    })
}
