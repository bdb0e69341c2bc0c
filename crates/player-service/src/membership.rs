//! Tiers, and who is in which.

mod store;

use turnstone_api::v1::{self, ErrorReason};
use turnstone_domain::{Actor, Clock, Error, OrRefuse, PlayerId, Refuse, Result, Timestamp, text};
use turnstone_peers::EVERYONE;
use turnstone_storage::{Database, LockKey};

use crate::audit;
use crate::notices::{Notice, Notices};
use crate::players::Players;
use crate::reports;
pub use store::{TIER_OF_PLAYERS, Tier, tables};

const STANDARD: &str = "standard";
const MOST_TIERS: usize = 20;

#[derive(Clone)]
pub struct Memberships {
    pub database: Database,
    pub clock: Clock,
    pub players: Players,
    pub notices: Notices,
}

impl Memberships {
    pub async fn tiers(&self) -> Result<Vec<v1::Tier>> {
        let tiers = store::tiers(&self.database).await?;
        Ok(tiers.into_iter().map(Into::into).collect())
    }

    pub async fn require_tier(&self, id: &str) -> Result<Tier> {
        let tiers = store::tiers(&self.database).await?;
        let found = tiers.into_iter().find(|tier| tier.id == id);
        found.or_refuse(ErrorReason::TierNotFound, "There is no such tier.")
    }

    pub async fn of(&self, player: PlayerId) -> Result<v1::Membership> {
        let now = self.clock.now();
        let (until, tier) = store::tier_of(&self.database, player, now).await?;
        Ok(v1::Membership {
            tier: Some(tier.into()),
            end_time: (until > now).then(|| until.into()),
            requested_tier_id: reports::requested_tier(&self.database, player).await?,
        })
    }

    pub async fn grant(
        &self,
        admin: PlayerId,
        player: PlayerId,
        tier: String,
        until: Option<Timestamp>,
    ) -> Result<()> {
        let name = self.require_tier(&tier).await?.name;
        let now = self.clock.now();
        let (until, detail) = match until.filter(|until| until.lies_ahead_of(now)) {
            _ if tier == STANDARD => (Timestamp(0), tier.clone()),
            Some(until) => (until, format!("{tier} until {}", until.to_rfc3339())),
            None => {
                let sentence = "A membership needs an end time in the future.";
                return Err(Error::invalid_field(sentence));
            }
        };
        let notices = self.notices.clone();
        let grant = move |tx| async move {
            let was_asked = reports::close_membership_requests(&tx, player, now).await?;
            if store::grant(&tx, player, tier, until).await? || was_asked {
                let ends_at = (until > now).then_some(until);
                let notice = Notice {
                    detail: name,
                    ends_at,
                    ..Notice::new(v1::NoticeKind::MembershipGranted, "")
                };
                notices.give(&tx, player, notice).await?;
            }
            audit::record(
                &tx,
                Actor::Admin(admin),
                "GrantMembership",
                player,
                &detail,
                now,
            )
            .await
        };
        self.players.change(player, grant).await
    }

    pub async fn set_tier(
        &self,
        admin: PlayerId,
        tier: v1::Tier,
        only_if_new: bool,
    ) -> Result<v1::Tier> {
        let tier = checked(tier)?;
        let this = self.clone();
        let locks = [LockKey::new("tiers", "all")];
        let set = move |tx| async move {
            let tiers = store::tiers(&tx).await?;
            let namesake = tiers.iter().find(|other| other.id == tier.id);
            // An equal one may be from an earlier copy of this request.
            if only_if_new && namesake.is_some_and(|other| *other != tier) {
                let sentence = format!(
                    "There is already a tier with the id {}. Choose another, or edit that one.",
                    tier.id
                );
                return ErrorReason::IdTaken.refuse(sentence);
            }
            if tiers.iter().filter(|other| other.id != tier.id).count() >= MOST_TIERS {
                let sentence = format!("A site may have {MOST_TIERS} tiers.");
                return ErrorReason::TooManyTiers.refuse(sentence);
            }
            store::set_tier(&tx, tier.clone()).await?;
            this.players.announce_change(&tx, EVERYONE);
            let games = tier.max_running_games;
            let limits = format!("{games} games, {} tournaments", tier.max_tournaments);
            let now = this.clock.now();
            audit::record(&tx, Actor::Admin(admin), "SetTier", &tier.id, &limits, now).await?;
            Ok(tier.into())
        };
        self.database.transaction(&locks, set).await
    }
}

fn checked(tier: v1::Tier) -> Result<Tier> {
    if !(1..=5000).contains(&tier.max_running_games)
        || !(1..=500).contains(&tier.max_tournaments)
        || !(0..=300).contains(&tier.vacation_days())
    {
        return Err(Error::invalid_field(
            "A tier allows 1 to 5,000 running games, 1 to 500 tournaments and up to 300 days of vacation.",
        ));
    }
    Ok(Tier {
        id: text::slug("A tier's id", &tier.id, 1..=30)?,
        name: text::line("A tier's name", &tier.name, 1..=60)?,
        description: text::paragraphs("A tier's description", &tier.description, 0..=1000)?,
        max_running_games: tier.max_running_games,
        max_tournaments: tier.max_tournaments,
        vacation_days: tier.vacation_days,
    })
}
