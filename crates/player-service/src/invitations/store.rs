use turnstone_domain::{PlayerId, RequestId, Result, Timestamp};
use turnstone_peers::export::{Field::*, Key, Part};
use turnstone_peers::personal_data::{Export, OnClosing, Table};
use turnstone_rules_core::Variant;
use turnstone_storage::{DueRows, Read, Transaction, params, row};

const USABLE: &str = "id = $1 AND uses_left > 0 AND expires_at > $2
    AND (SELECT suspended_until FROM players WHERE players.id = inviter_id) <= $2";

row! {
    #[derive(Clone)]
    pub struct Invitation from "player_invitations" {
        /// The code.
        pub id: String,
        pub inviter_id: PlayerId,
        pub request_id: Option<RequestId>,
        pub variant: Variant,
        pub uses_left: i64,
        pub expires_at: Timestamp,
    }
}

pub async fn requested(
    tx: &Transaction,
    inviter: PlayerId,
    request_id: Option<RequestId>,
) -> Result<Option<Invitation>> {
    let select = Invitation::SELECT;
    let sql = format!("{select} WHERE inviter_id = $1 AND request_id = $2");
    let values = params![inviter, request_id];
    Ok(tx.first(&sql, values, Invitation::read).await?)
}

pub async fn usable(source: &impl Read, id: String, now: Timestamp) -> Result<Option<Invitation>> {
    let sql = format!("{} WHERE {USABLE}", Invitation::SELECT);
    let values = params![id, now];
    Ok(source.first(&sql, values, Invitation::read).await?)
}

pub async fn use_once(tx: &Transaction, id: String, now: Timestamp) -> Result<Option<Invitation>> {
    let sql = format!(
        "UPDATE player_invitations SET uses_left = uses_left - 1 WHERE {USABLE} RETURNING {}",
        Invitation::COLUMNS
    );
    Ok(tx.first(&sql, params![id, now], Invitation::read).await?)
}

pub fn expired(now: Timestamp, limit: i64) -> DueRows<'static> {
    DueRows::new("player_invitations", "expires_at <= $1", now, limit)
}

pub fn tables() -> Vec<Table> {
    let rows = "player_invitations WHERE inviter_id = $1";
    let fields = &[
        Plain("code", "id"),
        Plain("variant", "variant"),
        Plain("uses_left", "uses_left"),
        Time("expire_time", "expires_at"),
    ];
    let part = Part::new("invitation", rows, &[Key::Text("id")], fields);
    let export = Export::Parts(vec![part]);
    let on_closing = OnClosing::Run(&["DELETE FROM player_invitations WHERE inviter_id = $1"]);
    vec![Table::personal("player_invitations", export, on_closing)]
}
