use std::time::Duration;

use turnstone_domain::{
    KeyId, PlayerId, PlayerKind, RequestId, Result, Timestamp, TokenId, TokenScopes,
};
use turnstone_peers::{OnClosing, Part, Table};
use turnstone_rpc::{Caller, PageRequest};
use turnstone_storage::{Database, DueRows, Read, Transaction, Value, params, row};

pub const LOGIN_KEPT_UNUSED: Duration = Duration::from_hours(90 * 24);
const API_TOKENS: &str = "WHERE player_id = $1 AND api_name IS NOT NULL";

row! {
    #[derive(Clone)]
    pub struct Token from "player_tokens" {
        pub id: TokenId,
        pub hash: Vec<u8>,
        pub player_id: PlayerId,
        /// `None` for a login, and empty for one that a service key has issued.
        pub api_name: Option<String>,
        pub request_id: Option<RequestId>,
        pub created_at: Timestamp,
        /// 0 unless it is a login.
        pub used_at: Timestamp,
        pub scopes: TokenScopes,
        pub expires_at: Option<Timestamp>,
        pub key_id: Option<KeyId>,
        pub user_agent: String,
    }
}

row! {
    pub struct Live {
        pub hash: Vec<u8>,
        pub id: String = "t.id",
        pub player_id: String,
        pub api_name: Option<String>,
        pub is_admin: bool,
        pub suspended_until: Timestamp,
        pub suspension_reason: String,
        pub time_zone: String,
        pub kind: PlayerKind,
        pub folded_name: String,
        pub scopes: TokenScopes,
        pub expires_at: Option<Timestamp>,
        pub used_at: Timestamp,
    }
}

pub async fn all_api_tokens(tx: &Transaction, player: PlayerId) -> Result<Vec<Token>> {
    let sql = format!("{} {API_TOKENS}", Token::SELECT);
    tx.all(&sql, params![player]).await
}

pub async fn api_tokens(source: &Database, id: PlayerId, page: &PageRequest) -> Result<Vec<Token>> {
    let select = Token::SELECT;
    let sql = format!("{select} {API_TOKENS} AND id < $2 ORDER BY id DESC LIMIT $3");
    let before: TokenId = page.before_id();
    source.all(&sql, params![id, before, page.limit()]).await
}

/// Without those that have lapsed.
pub async fn logins(
    source: &Database,
    id: PlayerId,
    page: &PageRequest,
    now: Timestamp,
) -> Result<Vec<Token>> {
    let sql = format!(
        "{} WHERE player_id = $1 AND api_name IS NULL AND used_at NOT BETWEEN 1 AND $4 AND id < $2 ORDER BY id DESC LIMIT $3",
        Token::SELECT
    );
    let before: TokenId = page.before_id();
    source
        .all(
            &sql,
            params![id, before, page.limit(), now - LOGIN_KEPT_UNUSED],
        )
        .await
}

pub async fn has_second_factor(database: &Database, player_id: &str) -> Result<bool> {
    database
        .value(
            "SELECT is_enabled FROM player_second_factors WHERE player_id = $1",
            params![player_id],
        )
        .await
}

/// Which of a player's tokens to delete.
pub enum TokenFilter {
    All(PlayerId),
    Calling(Caller),
    Api(PlayerId, TokenId),
    Login(PlayerId, TokenId),
    Others(Caller),
    OtherLogins(Caller),
    UnnamedBeyondNewest(PlayerId, i64),
}

/// Returns the hashes of the tokens that are gone.
pub async fn delete(tx: &Transaction, which: TokenFilter) -> Result<Vec<Vec<u8>>> {
    let (condition, values) = match which {
        TokenFilter::All(player) => ("1 = 1", params![player]),
        TokenFilter::Calling(caller) => ("id = $2", params![caller.player, caller.token]),
        TokenFilter::Others(caller) => ("id <> $2", params![caller.player, caller.token]),
        TokenFilter::Api(player, id) => ("id = $2 AND api_name IS NOT NULL", params![player, id]),
        TokenFilter::Login(player, id) => ("id = $2 AND api_name IS NULL", params![player, id]),
        TokenFilter::OtherLogins(caller) => (
            "id <> $2 AND api_name IS NULL",
            params![caller.player, caller.token],
        ),
        TokenFilter::UnnamedBeyondNewest(player, kept) => (
            "COALESCE(api_name, '') = '' AND id <= (SELECT id FROM player_tokens
                 WHERE player_id = $1 AND COALESCE(api_name, '') = '' ORDER BY id DESC LIMIT 1 OFFSET $2)",
            params![player, kept],
        ),
    };
    let sql =
        format!("DELETE FROM player_tokens WHERE player_id = $1 AND {condition} RETURNING hash");
    tx.all(&sql, values).await
}

pub async fn hashes(tx: &Transaction, player: PlayerId) -> Result<Vec<Vec<u8>>> {
    let sql = "SELECT hash FROM player_tokens WHERE player_id = $1";
    tx.all(sql, params![player]).await
}

/// Also a suspended player's tokens, which sleep.
pub async fn live(database: &Database, hashes: Vec<Vec<u8>>, now: Timestamp) -> Result<Vec<Live>> {
    let sql = format!(
        "SELECT {} FROM player_tokens AS t JOIN players ON players.id = player_id WHERE hash = $1
             AND (used_at NOT BETWEEN 1 AND $3 OR kind = 'guest') AND closed_at IS NULL AND (expires_at IS NULL OR expires_at > $2)
         AND (key_id IS NULL OR (SELECT issuer.hash FROM service_keys AS issuer WHERE issuer.id = key_id) IS NOT NULL)",
        Live::COLUMNS
    );
    // With `= ANY`, PostgreSQL reads every player until it has analysed the tables.
    let values = |hash| params![hash, now, now - LOGIN_KEPT_UNUSED];
    database
        .each(&sql, hashes.into_iter().map(values).collect())
        .await
}

pub async fn note_use(database: &Database, ids: Vec<&str>, now: Timestamp) -> Result<()> {
    let sql = "UPDATE player_tokens SET used_at = $2
               WHERE id IN (SELECT id FROM player_tokens WHERE id = ANY($1) FOR UPDATE SKIP LOCKED)";
    database.run(sql, params![Value::list(ids), now]).await
}

/// The last use of any of the player's logins, to the day, or `None` without one.
pub async fn last_use(
    source: &Database,
    id: PlayerId,
    now: Timestamp,
) -> Result<Option<Timestamp>> {
    let sql = "SELECT MAX(CASE used_at WHEN 0 THEN $2 ELSE used_at END) FROM player_tokens WHERE player_id = $1";
    source.value(sql, params![id, now]).await
}

/// A gateway trusts a token for a few seconds after its end, in which it must not make another.
pub async fn require_token(tx: &Transaction, caller: Caller) -> Result<()> {
    let sql = "SELECT id FROM player_tokens WHERE id = $1";
    let is_alive = tx.exists(sql, params![caller.token]).await?;
    is_alive.then_some(()).ok_or_else(Caller::invalid)
}

pub async fn is_login(database: &Database, caller: Caller) -> Result<bool> {
    let sql = "SELECT id FROM player_tokens WHERE id = $1 AND api_name IS NULL";
    database.exists(sql, params![caller.token]).await
}

/// Returns how many there were.
pub async fn date_old(database: &Database, now: Timestamp, limit: i64) -> Result<usize> {
    let uncounted = "api_name IS NULL AND used_at >= 0 AND used_at < 1 AND used_at < $1";
    let rows = DueRows::new("player_tokens", uncounted, now, limit);
    rows.set(database, "used_at = $1").await
}

pub fn tables() -> Vec<Table> {
    let export = Part::new("token", "player_tokens WHERE player_id = $1")
        .by_text("id")
        .columns("api_name AS name, user_agent")
        .times("created_at AS create_time, expires_at AS expire_time");
    let on_closing = OnClosing::Custom("Passwords::replace");
    // A guest's only token ends with the account.
    let unused = "api_name IS NULL AND used_at >= 0 AND used_at BETWEEN 1 AND $1
        AND (SELECT kind FROM players WHERE players.id = player_id) <> 'guest'";
    let table = Table::personal("player_tokens", export, on_closing);
    let table = table.expiring("id", "expires_at <= $1", Duration::ZERO);
    vec![table.expiring("id", unused, LOGIN_KEPT_UNUSED)]
}
