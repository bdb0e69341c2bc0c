use turnstone_api::v1;
use turnstone_domain::{PlayerId, PlayerKind, RequestId, Result, Timestamp};
use turnstone_peers::{OnClosing, Part, Table};
use turnstone_storage::{Read, Transaction, params, row};

use super::Name;

row! {
    #[derive(Clone)]
    pub struct Account from "players" {
        pub id: PlayerId,
        pub name: String,
        pub display_name: String,
        pub kind: PlayerKind,
        /// Empty if nobody can log in.
        pub password_hash: String,
        pub request_id: Option<RequestId>,
    }
}

row! {
    /// What anyone may know, for a join.
    pub struct Player {
        id: String = "players.id",
        name: String = "players.name",
        display_name: String,
        kind: PlayerKind,
        closed_at: Option<Timestamp>,
    }
}

impl Account {
    /// Without a password.
    pub fn new(name: &Name, kind: PlayerKind) -> Self {
        Self {
            id: PlayerId::generate(),
            name: name.as_str().into(),
            display_name: String::new(),
            kind,
            password_hash: String::new(),
            request_id: None,
        }
    }
}

impl From<Account> for v1::Player {
    fn from(account: Account) -> Self {
        Self {
            id: account.id.to_string(),
            name: account.name,
            kind: account.kind.to_proto(),
            display_name: account.display_name,
            ..Self::default()
        }
    }
}

impl From<Player> for v1::Player {
    fn from(player: Player) -> Self {
        Self {
            id: player.id,
            name: player.name,
            kind: player.kind.to_proto(),
            closed: player.closed_at.is_some(),
            display_name: player.display_name,
            external_id: String::new(),
        }
    }
}

pub async fn account_named(source: &impl Read, name: &Name) -> Result<Option<Account>> {
    let sql = format!("{} WHERE folded_name = $1", Account::SELECT);
    source.first(&sql, params![name.folded()]).await
}

/// By its name, or by one that it had before an admin renamed it.
pub async fn account_known_as(source: &impl Read, name: &Name) -> Result<Option<Account>> {
    let sql = format!(
        "{} WHERE id = (SELECT player_id FROM player_former_names WHERE folded_name = $1)",
        Account::SELECT
    );
    match account_named(source, name).await? {
        None => source.first(&sql, params![name.folded()]).await,
        found => Ok(found),
    }
}

pub async fn is_admin(source: &impl Read, player: PlayerId) -> Result<bool> {
    source
        .value(
            "SELECT is_admin FROM players WHERE id = $1",
            params![player],
        )
        .await
}

pub async fn account(source: &impl Read, id: PlayerId) -> Result<Account> {
    let sql = format!("{} WHERE id = $1", Account::SELECT);
    source.one(&sql, id).await
}

/// A token outlives its account by a few seconds, in which nothing may be written back.
pub async fn require_open(tx: &Transaction, player: PlayerId) -> Result<()> {
    let sql = "SELECT id FROM players WHERE id = $1 AND closed_at IS NULL";
    tx.one::<PlayerId, _>(sql, player).await.map(drop)
}

/// A new version, and whether the player is listed.
pub async fn next_listing(
    tx: &Transaction,
    id: PlayerId,
    now: Timestamp,
) -> Result<((i64, PlayerKind), bool)> {
    let sql = "UPDATE players SET listing_version = listing_version + 1 WHERE id = $1
               RETURNING listing_version, kind, CASE WHEN hides_ratings = 0 AND closed_at IS NULL
                   AND suspended_until <= $2 AND NOT EXISTS (SELECT kind FROM site_reports AS report WHERE subject_id = $1
               AND report.kind = 'REPORT_KIND_FAIR_PLAY' AND status || '' = 'REPORT_STATUS_OPEN') THEN 1 ELSE 0 END";
    let listing = tx.first(sql, params![id, now]).await?;
    listing.ok_or_else(PlayerId::not_found)
}

#[derive(Clone, Copy)]
pub enum Sanction {
    Suspend,
    Mute,
}

row! {
    /// A sanction as it was last imposed or lifted, and the time zone of its player.
    #[derive(Default)]
    pub struct Imposed {
        pub until: Timestamp,
        pub reason: String,
        pub time_zone: String,
    }
}

impl Sanction {
    fn columns(self) -> (&'static str, &'static str) {
        match self {
            Self::Suspend => ("suspended_until", "suspension_reason"),
            Self::Mute => ("muted_until", "mute_reason"),
        }
    }

    pub async fn imposed(self, source: &impl Read, player: PlayerId) -> Result<Imposed> {
        let (until, reason) = self.columns();
        let sql = format!("SELECT {until}, {reason}, time_zone FROM players WHERE id = $1");
        Ok(source
            .first(&sql, params![player])
            .await?
            .unwrap_or_default())
    }

    pub async fn set(
        self,
        tx: &Transaction,
        player: PlayerId,
        end: Timestamp,
        why: &str,
    ) -> Result<()> {
        let (until, reason) = self.columns();
        let sql = format!("UPDATE players SET {until} = $2, {reason} = $3 WHERE id = $1");
        tx.run(&sql, params![player, end, why]).await
    }
}

pub fn tables() -> Vec<Table> {
    let export = Part::new("account", "players WHERE id = $1")
        .by_text("id")
        .columns("id, name, display_name, kind, about, country, time_zone, board_theme, piece_set, tier_id")
.columns("challenge_variants, suspension_reason, mute_reason")
        .columns("email AS address, pending_email AS pending_address")
        .flags("shows_coordinates AS show_coordinates, confirms_moves AS confirm_moves")
        .flags("hides_ratings AS hide_ratings, hides_presence AS hide_presence, is_admin AS admin")
        .flags(
            "is_email_verified AS verified, wants_digests AS digests, wants_warnings AS warnings",
        )
        .times("created_at AS create_time, tier_until AS tier_end_time")
        .times("suspended_until AS suspension_end_time, muted_until AS mute_end_time");
    let on_closing = OnClosing::Custom("AccountStatus::close");
    vec![Table::personal("players", export, on_closing)]
}
