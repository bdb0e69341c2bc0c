//! The patterns of results that are reported. docs/moderation.md gives how often each errs.

use std::collections::{BTreeMap, BTreeSet};

use turnstone_api::v1::EndReason;
use turnstone_domain::{GameId, PlayerId, Speed, Timestamp};
use turnstone_rules_core::{Color, Variant};
use turnstone_storage::row;

/// Of a player's latest results, so many are looked at.
pub const HISTORY: usize = 50;
const SHORT_PLIES: i32 = 12;
/// Among so many latest results, short wins must outnumber short losses by so many, or the reverse.
const SHORT_RUNS: [(usize, i32); 2] = [(10, 6), (HISTORY, 12)];
/// An account feeds a player if nine in ten of so many latest results are losses to them.
const FEEDER_HISTORY: usize = 20;
/// Under any total below, so that one friend who always loses is never enough.
const MOST_FROM_ONE_FEEDER: usize = 8;
/// From which of a feeder's losses on they count, and how many it takes.
const FED_FROM_ANYWHERE: (i32, usize) = (4, 16);
const FED_FROM_OWN_ADDRESS: (i32, usize) = (3, 12);
/// More than a teacher wins from a class on its first day.
const FED_BY_NEW_ACCOUNTS: usize = 35;

#[derive(Clone, Copy)]
pub struct GameResult {
    pub id: GameId,
    pub players: [PlayerId; 2],
    pub are_new: [bool; 2],
    pub winner: Option<Color>,
    pub reason: EndReason,
    pub variant: Variant,
    pub speed: Speed,
    pub plies: i32,
    pub at: Timestamp,
}

row! {
    /// A game, as one of its players had it.
    #[derive(Clone, Copy)]
    pub struct Played from "fair_play_results" {
        pub player_id: PlayerId,
        pub ended_at: Timestamp,
        pub game_id: GameId,
        pub opponent_id: PlayerId,
        pub score: i32,
        pub plies: i32,
        end_reason: EndReason,
        pub variant: Variant,
        pub speed: Speed,
        pub opponent_is_new: bool,
        fed_count: i32,
    }
}

pub struct Finding {
    pub sentence: String,
    pub games: Vec<GameId>,
}

impl GameResult {
    /// Each history is of a player's earlier results, the latest first.
    pub fn played(&self, histories: [&[Played]; 2]) -> [Played; 2] {
        Color::ALL.map(|color| {
            let (own, other) = (color.index(), (!color).index());
            let score = self
                .winner
                .map_or(0, |winner| if winner == color { 1 } else { -1 });
            let earlier = || histories[other].iter().take(FEEDER_HISTORY - 1);
            let losses = 1 + earlier()
                .filter(|played| played.opponent_id == self.players[own] && played.score < 0)
                .count();
            let is_fed = score > 0 && 10 * losses >= 9 * (1 + earlier().count());
            Played {
                player_id: self.players[own],
                ended_at: self.at,
                game_id: self.id,
                opponent_id: self.players[other],
                score,
                plies: self.plies,
                end_reason: self.reason,
                variant: self.variant,
                speed: self.speed,
                opponent_is_new: self.are_new[other],
                fed_count: if is_fed { losses as i32 } else { 0 },
            }
        })
    }
}

/// Results may arrive out of order.
pub fn add(history: &mut Vec<Played>, played: Played) {
    let place = history.partition_point(|other| other.ended_at > played.ended_at);
    history.insert(place, played);
    history.truncate(HISTORY);
}

impl Played {
    /// Whoever leaves a site lets many slow games run out at once, which is nobody's cheating.
    fn is_given_up_early(&self, shares_address: bool) -> bool {
        self.plies < SHORT_PLIES
            && match self.end_reason {
                EndReason::Resignation | EndReason::Abandonment => true,
                EndReason::Timeout => self.speed == Speed::Live || shares_address,
                _ => false,
            }
    }
}

/// Those whose addresses matter. It is empty if there are too few odd results for any finding.
pub fn opponents_of_note(history: &[Played]) -> Vec<PlayerId> {
    let odd = history
        .iter()
        .filter(|played| played.fed_count > 0 || played.is_given_up_early(true));
    if odd.clone().count() < SHORT_RUNS[0].1 as usize {
        return Vec::new();
    }
    BTreeSet::from_iter(odd.map(|played| played.opponent_id))
        .into_iter()
        .collect()
}

/// `sharing` are the opponents who have called from one of the player's addresses.
pub fn find(history: &[Played], sharing: &[PlayerId]) -> Vec<Finding> {
    let is_near = |played: &Played| sharing.contains(&played.opponent_id);
    let fed = fed_by_few(
        history.iter().filter(|played| is_near(played)),
        FED_FROM_OWN_ADDRESS,
        " that share the player's address",
    )
    .or_else(|| fed_by_few(history.iter(), FED_FROM_ANYWHERE, ""));
    let short = SHORT_RUNS
        .iter()
        .rev()
        .find_map(|&(span, least)| short_run(&history[..span.min(history.len())], least, is_near));
    [short, fed, fed_by_new_accounts(history)]
        .into_iter()
        .flatten()
        .collect()
}

fn short_run(latest: &[Played], least: i32, is_near: impl Fn(&Played) -> bool) -> Option<Finding> {
    let short = latest
        .iter()
        .filter(|played| played.is_given_up_early(is_near(played)));
    let lead: i32 = short.clone().map(|played| played.score).sum();
    let games: Vec<_> = short
        .filter(|played| played.score == lead.signum())
        .map(|played| played.game_id)
        .collect();
    let (name, results) = if lead > 0 {
        ("Boosting", "wins that the opponent gave up")
    } else {
        ("Sandbagging", "losses, given up")
    };
    (lead.abs() >= least).then(|| Finding {
        sentence: format!(
            "{name}: {} of the last {} rated games were {results} within {} moves.",
            games.len(),
            latest.len(),
            SHORT_PLIES / 2
        ),
        games,
    })
}

fn fed_by_few<'a>(
    results: impl Iterator<Item = &'a Played>,
    (first, least): (i32, usize),
    which: &str,
) -> Option<Finding> {
    let mut feeders: BTreeMap<PlayerId, Vec<&Played>> = BTreeMap::new();
    for played in results.filter(|played| played.fed_count > 0) {
        feeders.entry(played.opponent_id).or_default().push(played);
    }
    let counted = |wins: &Vec<&Played>| {
        wins.iter()
            .filter(|played| played.fed_count >= first)
            .count()
            .min(MOST_FROM_ONE_FEEDER)
    };
    feeders.retain(|_, wins| counted(wins) > 0);
    let games: Vec<_> = feeders
        .values()
        .flatten()
        .map(|played| played.game_id)
        .collect();
    (feeders.values().map(counted).sum::<usize>() >= least).then(|| Finding {
        sentence: format!("Boosting: {} wins came from {} accounts{which}, which do next to nothing but lose to this player.", games.len(), feeders.len()),
        games,
    })
}

fn fed_by_new_accounts(history: &[Played]) -> Option<Finding> {
    let fed = history
        .iter()
        .filter(|played| played.fed_count > 0 && played.opponent_is_new);
    // A friend who joined with the player is new too.
    let accounts = BTreeSet::from_iter(fed.clone().map(|played| played.opponent_id)).len();
    let games: Vec<_> = fed.map(|played| played.game_id).collect();
    (games.len() >= FED_BY_NEW_ACCOUNTS && accounts * MOST_FROM_ONE_FEEDER >= games.len()).then(|| Finding {
        sentence: format!("Boosting: {} of the last {} rated games were wins over {accounts} new accounts that have played nobody else.", games.len(), history.len()),
        games,
    })
}
