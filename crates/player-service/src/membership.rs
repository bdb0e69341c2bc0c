//! Tiers, and who is in which.

use turnstone_api::v1::{self, ErrorReason};
use turnstone_domain::{Error, OrRefuse, PlayerId, Result, Timestamp, text};
use turnstone_peers::EVERYONE;
use turnstone_storage::{LockKey, Read, Row, Transaction, params};

use crate::{Players, audit, reports};

const STANDARD: &str = "standard";
const MOST_TIERS: usize = 20;
/// The columns that [`take_tier`] reads.
pub const TIER: &str =
    "tier.id, tier.name, description, max_running_games, max_tournaments, vacation_days";
/// A player's tier at the time `$2`.
pub const PRESENT_TIER: &str = "CASE WHEN tier_until > $2 THEN tier_id ELSE 'standard' END";

pub fn take_tier(row: &mut Row) -> Result<v1::Tier> {
    Ok(v1::Tier {
        id: row.take()?,
        name: row.take()?,
        description: row.take()?,
        max_running_games: row.take()?,
        max_tournaments: row.take()?,
        vacation_days: row.take()?,
    })
}

pub async fn tiers(source: &impl Read) -> Result<Vec<v1::Tier>> {
    let sql = format!(
        "SELECT {TIER} FROM membership_tiers AS tier /* small table */ ORDER BY max_running_games, id"
    );
    source.all(&sql, params![], take_tier).await
}

pub async fn require_tier(source: &impl Read, id: &str) -> Result<()> {
    tiers(source)
        .await?
        .iter()
        .find(|tier| tier.id == id)
        .map(drop)
        .or_refuse(ErrorReason::TierNotFound, "There is no such tier.")
}

fn checked(tier: v1::Tier) -> Result<v1::Tier> {
    if !(1..=5000).contains(&tier.max_running_games)
        || !(1..=500).contains(&tier.max_tournaments)
        || !(0..=300).contains(&tier.vacation_days())
    {
        return Err(Error::invalid_field(
            "A tier allows 1 to 5,000 running games, 1 to 500 tournaments and up to 300 days of vacation.",
        ));
    }
    Ok(v1::Tier {
        id: text::slug("A tier's id", &tier.id, 1..=30)?,
        name: text::line("A tier's name", &tier.name, 1..=60)?,
        description: text::paragraphs("A tier's description", &tier.description, 0..=1000)?,
        ..tier
    })
}

impl Players {
    pub async fn membership(&self, player: PlayerId) -> Result<v1::Membership> {
        let database = &self.context.database;
        let now = self.context.clock.now();
        let sql = format!(
            "SELECT {TIER}, tier_until FROM players JOIN membership_tiers AS tier ON tier.id = {PRESENT_TIER} WHERE players.id = $1"
        );
        let mut row = database
            .look_up(&sql, params![player, now])
            .await?
            .pop()
            .ok_or_else(PlayerId::not_found)?;
        Ok(v1::Membership {
            tier: Some(take_tier(&mut row)?),
            end_time: Some(row.take::<Timestamp>()?)
                .filter(|&until| until > now)
                .map(Into::into),
            requested_tier_id: reports::requested_tier(database, player).await?,
        })
    }

    pub async fn grant_membership(
        &self,
        admin: PlayerId,
        player: PlayerId,
        tier: String,
        until: Option<Timestamp>,
    ) -> Result<()> {
        require_tier(&self.context.database, &tier).await?;
        let now = self.context.clock.now();
        let (until, detail) = match until.filter(|until| until.lies_ahead_of(now)) {
            _ if tier == STANDARD => (Timestamp(0), tier.clone()),
            Some(until) => (until, format!("{tier} until {}", until.to_rfc3339())),
            None => {
                return Err(Error::invalid_field(
                    "A membership needs an end time in the future.",
                ));
            }
        };
        self.change(player, move |_, tx| async move {
            tx.execute(
                "UPDATE players SET tier_id = $2, tier_until = $3 WHERE id = $1",
                params![player, tier, until],
            )
            .await?;
            reports::close_membership_requests(&tx, player).await?;
            audit::record(&tx, Some(admin), "GrantMembership", player, &detail, now).await
        })
        .await
    }

    pub async fn set_tier(
        &self,
        admin: PlayerId,
        tier: v1::Tier,
        only_if_new: bool,
    ) -> Result<v1::Tier> {
        let tier = checked(tier)?;
        let players = self.clone();
        let set = move |tx: Transaction| async move {
            let (namesakes, others): (Vec<_>, Vec<_>) = tiers(&tx)
                .await?
                .into_iter()
                .partition(|other| other.id == tier.id);
            // An equal one may be from an earlier copy of this request.
            if only_if_new && namesakes.iter().any(|other| *other != tier) {
                let sentence = format!(
                    "There is already a tier with the id {}. Choose another, or edit that one.",
                    tier.id
                );
                return Err(Error::new(ErrorReason::IdTaken, sentence));
            }
            if others.len() >= MOST_TIERS {
                return Err(Error::new(
                    ErrorReason::TooManyTiers,
                    format!("A site may have {MOST_TIERS} tiers."),
                ));
            }
            let sql = "INSERT INTO membership_tiers (id, name, description, max_running_games, max_tournaments, vacation_days)
                       VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT (id) DO UPDATE
                       SET name = $2, description = $3, max_running_games = $4, max_tournaments = $5, vacation_days = $6";
            tx.execute(
                sql,
                params![
                    &*tier.id,
                    &*tier.name,
                    &*tier.description,
                    tier.max_running_games,
                    tier.max_tournaments,
                    tier.vacation_days
                ],
            )
            .await?;
            players.announce_change(&tx, EVERYONE);
            let limits = format!(
                "{} games, {} tournaments",
                tier.max_running_games, tier.max_tournaments
            );
            audit::record(
                &tx,
                Some(admin),
                "SetTier",
                &tier.id,
                &limits,
                players.context.clock.now(),
            )
            .await?;
            Ok(tier)
        };
        self.context
            .database
            .transaction(&[LockKey::new("tiers", "all")], set)
            .await
    }
}
