use std::time::Duration;

use turnstone_domain::{PlayerId, RequestId, Result, Timestamp};
use turnstone_peers::{OnClosing, Part, Table};
use turnstone_rules_core::Variant;
use turnstone_storage::{Read, Transaction, params, row};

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
    tx.first(&sql, params![inviter, request_id]).await
}

pub async fn usable(source: &impl Read, id: String, now: Timestamp) -> Result<Option<Invitation>> {
    let sql = format!("{} WHERE {USABLE}", Invitation::SELECT);
    source.first(&sql, params![id, now]).await
}

pub async fn use_once(tx: &Transaction, id: String, now: Timestamp) -> Result<Option<Invitation>> {
    let sql = format!(
        "UPDATE player_invitations SET uses_left = uses_left - 1 WHERE {USABLE} RETURNING {}",
        Invitation::COLUMNS
    );
    tx.first(&sql, params![id, now]).await
}

pub fn tables() -> Vec<Table> {
    let export = Part::new("invitation", "player_invitations WHERE inviter_id = $1")
        .by_text("id")
        .columns("id AS code, variant, uses_left")
        .times("expires_at AS expire_time");
    let on_closing = OnClosing::Run(&["DELETE FROM player_invitations WHERE inviter_id = $1"]);
    let table = Table::personal("player_invitations", export, on_closing);
    vec![table.expiring("id", "expires_at <= $1", Duration::ZERO)]
}
