use turnstone_domain::{PlayerId, Result, Timestamp};
use turnstone_storage::{Database, Read, params, row};

use crate::membership::{TIER_OF_PLAYERS, Tier};
use crate::players::Player;

row! {
    pub struct State {
        pub hides_ratings: bool,
        pub hides_presence: bool,
        pub challenge_variants: String,
        pub wants_reminders: bool = "is_email_verified * (wants_digests + wants_warnings)",
        pub wants_push: bool = "(SELECT COUNT(*) FROM push_subscriptions AS push WHERE push.player_id = players.id)",
        pub muted_until: Timestamp,
        pub mute_reason: String,
        pub time_zone: String,
        pub suspended_until: Timestamp,
        pub tier_until: Timestamp,
        pub issuer: Option<String>,
        pub subject: Option<String>,
    }
}

pub async fn load(
    database: &Database,
    ids: Vec<PlayerId>,
    now: Timestamp,
) -> Result<Vec<((Player, State), Tier)>> {
    let sql = format!(
        "SELECT {}, {}, {} LEFT JOIN player_identities ON player_id = players.id WHERE players.id = ANY($1)",
        Player::COLUMNS,
        State::COLUMNS,
        *TIER_OF_PLAYERS
    );
    database.all(&sql, params![&*ids, now]).await
}
