use std::sync::LazyLock;

use turnstone_api::v1;
use turnstone_domain::{PlayerId, Result, Timestamp};
use turnstone_peers::Table;
use turnstone_storage::{Database, Read, Transaction, params, row};

/// The columns of [`Tier`], and the `FROM` that joins each player to theirs at the time `$2`.
pub static TIER_OF_PLAYERS: LazyLock<String> = LazyLock::new(|| {
    format!(
        "tier.{} FROM players JOIN membership_tiers AS tier ON tier.id = CASE WHEN tier_until > $2 THEN tier_id ELSE 'standard' END",
        Tier::COLUMNS.replace(", ", ", tier.")
    )
});

row! {
    #[derive(Clone, PartialEq)]
    pub struct Tier from "membership_tiers" {
        pub id: String,
        pub name: String,
        pub description: String,
        pub max_running_games: i32,
        pub max_tournaments: i32,
        pub vacation_days: Option<i32>,
    }
}

impl From<Tier> for v1::Tier {
    fn from(tier: Tier) -> Self {
        Self {
            id: tier.id,
            name: tier.name,
            description: tier.description,
            max_running_games: tier.max_running_games,
            max_tournaments: tier.max_tournaments,
            vacation_days: tier.vacation_days,
        }
    }
}

pub async fn tiers(source: &impl Read) -> Result<Vec<Tier>> {
    let select = Tier::SELECT;
    let sql = format!("{select} /* small table */ ORDER BY max_running_games, id");
    source.all(&sql, params![]).await
}

pub async fn set_tier(tx: &Transaction, tier: Tier) -> Result<()> {
    let or_update = format!("ON CONFLICT (id) DO UPDATE SET {}", Tier::assignments(1));
    tier.insert(tx, &or_update).await?;
    Ok(())
}

/// The end of the player's last grant, and their tier now.
pub async fn tier_of(source: &Database, id: PlayerId, now: Timestamp) -> Result<(Timestamp, Tier)> {
    let tier = &*TIER_OF_PLAYERS;
    let sql = format!("SELECT tier_until, {tier} WHERE players.id = $1");
    let found = source.first(&sql, params![id, now]).await?;
    found.ok_or_else(PlayerId::not_found)
}

/// False if the player has just that already.
pub async fn grant(tx: &Transaction, id: PlayerId, tier: String, until: Timestamp) -> Result<bool> {
    let sql = "UPDATE players SET tier_id = $2, tier_until = $3 WHERE id = $1 AND (tier_id <> $2 OR tier_until <> $3)";
    Ok(tx.execute(sql, params![id, tier, until]).await? > 0)
}

pub fn tables() -> Vec<Table> {
    vec![Table::impersonal("membership_tiers")]
}
