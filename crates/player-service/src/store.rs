use turnstone_api::internal::v1::LiveToken;
use turnstone_service_kit::{
    Caller, PlayerId, PlayerKind, RequestId, Result, Timestamp, TokenHash, TokenId,
};
use turnstone_storage::{Database, Row, Transaction, Value, params};

use crate::name::Name;

pub struct Account {
    pub id: PlayerId,
    pub name: String,
    pub kind: PlayerKind,
    /// Empty if nobody can log in.
    pub password_hash: String,
    pub request_id: Option<RequestId>,
}

pub struct ApiToken {
    pub id: TokenId,
    pub name: String,
    pub request_id: Option<RequestId>,
    pub created_at: Timestamp,
}

const SELECT_ACCOUNT: &str = "SELECT id, name, kind, password_hash, request_id FROM players";

fn read_account(mut row: Row) -> Result<Account> {
    Ok(Account {
        id: row.take()?,
        name: row.take()?,
        kind: row.take()?,
        password_hash: row.take()?,
        request_id: row.take()?,
    })
}

pub async fn account_named(database: &Database, name: &Name) -> Result<Option<Account>> {
    let sql = format!("{SELECT_ACCOUNT} WHERE folded_name = $1");
    database
        .query_row(&sql, params![name.folded()])
        .await?
        .map(read_account)
        .transpose()
}

pub async fn accounts(database: &Database, ids: Vec<PlayerId>) -> Result<Vec<Account>> {
    let sql = format!("{SELECT_ACCOUNT} WHERE id = ANY($1)");
    database
        .query(&sql, params![Value::list(ids)])
        .await?
        .into_iter()
        .map(read_account)
        .collect()
}

pub async fn account(database: &Database, id: PlayerId) -> Result<Account> {
    accounts(database, vec![id])
        .await?
        .pop()
        .ok_or_else(PlayerId::not_found)
}

/// False if the name is taken.
pub async fn insert_account(
    tx: &Transaction,
    account: &Account,
    name: &Name,
    now: Timestamp,
) -> Result<bool> {
    let sql =
        "INSERT INTO players (id, name, folded_name, password_hash, request_id, created_at, kind)
               VALUES ($1, $2, $3, $4, $5, $6, $7) ON CONFLICT (folded_name) DO NOTHING";
    let Account {
        id,
        password_hash,
        request_id,
        ..
    } = account;
    let values = params![
        *id,
        name.as_str(),
        name.folded(),
        &**password_hash,
        request_id.clone(),
        now,
        account.kind
    ];
    Ok(tx.execute(sql, values).await? == 1)
}

/// Whether the password is still the one that `account` was read with.
pub async fn has_same_password(tx: &Transaction, account: &Account) -> Result<bool> {
    let sql = "SELECT id FROM players WHERE id = $1 AND password_hash = $2";
    Ok(tx
        .query_row(sql, params![account.id, &*account.password_hash])
        .await?
        .is_some())
}

pub async fn set_password(tx: &Transaction, player: PlayerId, hash: String) -> Result<()> {
    tx.execute(
        "UPDATE players SET password_hash = $2 WHERE id = $1",
        params![player, hash],
    )
    .await?;
    Ok(())
}

pub async fn insert_login(
    tx: &Transaction,
    player: PlayerId,
    hash: TokenHash,
    now: Timestamp,
) -> Result<()> {
    let sql = "INSERT INTO player_tokens (id, hash, player_id, created_at) VALUES ($1, $2, $3, $4)";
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

fn read_api_token(mut row: Row) -> Result<ApiToken> {
    Ok(ApiToken {
        id: row.take()?,
        name: row.take()?,
        request_id: row.take()?,
        created_at: row.take()?,
    })
}

pub async fn all_api_tokens(tx: &Transaction, player: PlayerId) -> Result<Vec<ApiToken>> {
    tx.query(SELECT_API_TOKENS, params![player])
        .await?
        .into_iter()
        .map(read_api_token)
        .collect()
}

pub async fn api_tokens_before(
    database: &Database,
    player: PlayerId,
    before: TokenId,
    limit: i64,
) -> Result<Vec<ApiToken>> {
    let sql = format!("{SELECT_API_TOKENS} AND id < $2 ORDER BY id DESC LIMIT $3");
    database
        .query(&sql, params![player, before, limit])
        .await?
        .into_iter()
        .map(read_api_token)
        .collect()
}

/// Which of a player's tokens to delete.
pub enum Tokens {
    Calling(Caller),
    Api(PlayerId, TokenId),
    OtherLogins(Caller),
    LoginsBeyondNewest(PlayerId, i64),
}

/// Returns the hashes of the tokens that are gone.
pub async fn delete_tokens(tx: &Transaction, tokens: Tokens) -> Result<Vec<TokenHash>> {
    let (condition, values) = match tokens {
        Tokens::Calling(caller) => ("id = $2", params![caller.player, caller.token]),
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
    let mut hashes = Vec::new();
    for mut row in tx.query(&sql, values).await? {
        hashes.extend(TokenHash::from_bytes(&row.take::<Vec<u8>>()?));
    }
    Ok(hashes)
}

pub async fn live_tokens(database: &Database, hashes: Vec<Vec<u8>>) -> Result<Vec<LiveToken>> {
    let sql = "SELECT hash, t.id, player_id, api_name, is_admin, kind
               FROM player_tokens AS t JOIN players ON players.id = player_id WHERE hash = ANY($1)";
    let read = |mut row: Row| {
        Ok(LiveToken {
            token_hash: row.take()?,
            token_id: row.take()?,
            player_id: row.take()?,
            password_login: row.take::<Option<String>>()?.is_none(),
            admin: row.take()?,
            kind: row.take::<PlayerKind>()?.to_proto(),
        })
    };
    database
        .query(sql, params![Value::list(hashes)])
        .await?
        .into_iter()
        .map(read)
        .collect()
}
