//! Logins and API tokens.

use std::time::Duration;

use turnstone_api::internal::v1::LiveToken;
use turnstone_domain::{
    Error, PlayerId, PlayerKind, RequestId, Result, Timestamp, TokenHash, TokenId,
};
use turnstone_rpc::Caller;
use turnstone_storage::{Database, Read, Row, Transaction, Value, params};

pub const LOGIN_KEPT_UNUSED: Duration = Duration::from_hours(90 * 24);
/// So that not every check of a token is a write.
const USE_NOTED_EVERY: Duration = Duration::from_hours(24);

pub struct ApiToken {
    pub id: TokenId,
    pub name: String,
    pub request_id: Option<RequestId>,
    pub created_at: Timestamp,
}

pub async fn insert_login(
    tx: &Transaction,
    player: PlayerId,
    hash: TokenHash,
    now: Timestamp,
) -> Result<()> {
    let sql = "INSERT INTO player_tokens (id, hash, player_id, created_at, used_at) VALUES ($1, $2, $3, $4, $4)";
    tx.execute(sql, params![TokenId::generate(), &hash.0[..], player, now])
        .await?;
    Ok(())
}

pub async fn insert_api_token(
    tx: &Transaction,
    player: PlayerId,
    token: &ApiToken,
    hash: TokenHash,
) -> Result<()> {
    let sql = "INSERT INTO player_tokens (id, hash, player_id, api_name, request_id, created_at)
               VALUES ($1, $2, $3, $4, $5, $6)";
    let ApiToken {
        id,
        name,
        request_id,
        created_at,
    } = token;
    tx.execute(
        sql,
        params![
            *id,
            &hash.0[..],
            player,
            &**name,
            request_id.clone(),
            *created_at
        ],
    )
    .await?;
    Ok(())
}

const SELECT_API_TOKENS: &str = "SELECT id, api_name, request_id, created_at FROM player_tokens
                                 WHERE player_id = $1 AND api_name IS NOT NULL";

fn read_api_token(row: &mut Row) -> Result<ApiToken> {
    Ok(ApiToken {
        id: row.take()?,
        name: row.take()?,
        request_id: row.take()?,
        created_at: row.take()?,
    })
}

pub async fn all_api_tokens(tx: &Transaction, player: PlayerId) -> Result<Vec<ApiToken>> {
    tx.all(SELECT_API_TOKENS, params![player], read_api_token)
        .await
}

pub async fn api_tokens_before(
    database: &Database,
    player: PlayerId,
    before: TokenId,
    limit: i64,
) -> Result<Vec<ApiToken>> {
    let sql = format!("{SELECT_API_TOKENS} AND id < $2 ORDER BY id DESC LIMIT $3");
    database
        .all(&sql, params![player, before, limit], read_api_token)
        .await
}

/// Which of a player's tokens to delete.
pub enum Tokens {
    All(PlayerId),
    Calling(Caller),
    Api(PlayerId, TokenId),
    Others(Caller),
    OtherLogins(Caller),
    LoginsBeyondNewest(PlayerId, i64),
}

/// Returns the hashes of the tokens that are gone.
pub async fn delete_tokens(tx: &Transaction, tokens: Tokens) -> Result<Vec<TokenHash>> {
    let (condition, values) = match tokens {
        Tokens::All(player) => ("1 = 1", params![player]),
        Tokens::Calling(caller) => ("id = $2", params![caller.player, caller.token]),
        Tokens::Others(caller) => ("id <> $2", params![caller.player, caller.token]),
        Tokens::Api(player, id) => ("id = $2 AND api_name IS NOT NULL", params![player, id]),
        Tokens::OtherLogins(caller) => (
            "id <> $2 AND api_name IS NULL",
            params![caller.player, caller.token],
        ),
        Tokens::LoginsBeyondNewest(player, kept) => (
            "api_name IS NULL AND id <= (SELECT id FROM player_tokens
                 WHERE player_id = $1 AND api_name IS NULL ORDER BY id DESC LIMIT 1 OFFSET $2)",
            params![player, kept],
        ),
    };
    let sql =
        format!("DELETE FROM player_tokens WHERE player_id = $1 AND {condition} RETURNING hash");
    hashes(tx, &sql, values).await
}

pub async fn token_hashes(tx: &Transaction, player: PlayerId) -> Result<Vec<TokenHash>> {
    hashes(
        tx,
        "SELECT hash FROM player_tokens WHERE player_id = $1",
        params![player],
    )
    .await
}

async fn hashes(tx: &Transaction, sql: &str, values: Vec<Value>) -> Result<Vec<TokenHash>> {
    Ok(tx
        .column::<Vec<u8>>(sql, values)
        .await?
        .iter()
        .filter_map(|bytes| TokenHash::from_bytes(bytes))
        .collect())
}

/// Each with its player's folded name. It counts as a use. A suspended player's tokens sleep.
pub async fn live_tokens(
    database: &Database,
    hashes: Vec<Vec<u8>>,
    now: Timestamp,
) -> Result<Vec<(LiveToken, String)>> {
    let sql = "SELECT hash, t.id, player_id, api_name, is_admin, kind, folded_name, used_at
               FROM player_tokens AS t JOIN players ON players.id = player_id WHERE hash = ANY($1) AND suspended_until <= $2
                   AND (used_at NOT BETWEEN 1 AND $3 OR kind = 'guest')";
    let read = |row: &mut Row| {
        let token = LiveToken {
            token_hash: row.take()?,
            token_id: row.take()?,
            player_id: row.take()?,
            password_login: row.take::<Option<String>>()?.is_none(),
            admin: row.take()?,
            kind: row.take::<PlayerKind>()?.to_proto(),
        };
        Ok::<_, Error>((token, row.take()?, row.take::<Timestamp>()?))
    };
    let live = database
        .all(
            sql,
            params![Value::list(hashes), now, now - LOGIN_KEPT_UNUSED],
            read,
        )
        .await?;
    let to_note = live.iter().filter(|(token, _, used_at)| {
        token.password_login && now.since(*used_at) >= USE_NOTED_EVERY
    });
    let to_note: Vec<_> = to_note.map(|(token, ..)| &*token.token_id).collect();
    if !to_note.is_empty() {
        let sql = "UPDATE player_tokens SET used_at = $2
                   WHERE id IN (SELECT id FROM player_tokens WHERE id = ANY($1) FOR UPDATE SKIP LOCKED)";
        // The next check tries again, and this one still holds.
        let _ = database
            .write(sql, params![Value::list(to_note), now])
            .await;
    }
    Ok(live
        .into_iter()
        .map(|(token, name, _)| (token, name))
        .collect())
}

/// The last use of any of the player's logins, to the day, or `None` without one.
pub async fn last_use(
    database: &Database,
    player: PlayerId,
    now: Timestamp,
) -> Result<Option<Timestamp>> {
    let sql = "SELECT MAX(CASE used_at WHEN 0 THEN $2 ELSE used_at END) FROM player_tokens WHERE player_id = $1";
    Ok(database.value(sql, params![player, now]).await?)
}

/// A gateway trusts a token for a few seconds after its end, in which it must not make another.
pub async fn require_token(tx: &Transaction, caller: Caller) -> Result<()> {
    let sql = "SELECT id FROM player_tokens WHERE id = $1";
    let is_alive = tx.exists(sql, params![caller.token]).await?;
    is_alive.then_some(()).ok_or_else(Caller::invalid)
}
