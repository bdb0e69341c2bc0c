//! Buddy lists and ignore lists.

use turnstone_api::internal::v1::{CloseChallengesWithRequest, CloseInvitationsWithRequest};
use turnstone_api::v1::{self, ErrorReason};
use turnstone_domain::{Error, PlayerId, PlayerKind, Result, Timestamp};
use turnstone_rpc::{Page, PageRequest};
use turnstone_storage::{Read, Row, Transaction, Value, params};

use crate::{Players, profiles, store};

const LONGEST_LIST: i64 = 1000;
/// The player's own list, and then some of those who ignore them.
const MOST_IGNORE_PAIRS: i64 = 5000;

#[derive(Debug, Clone, Copy)]
pub enum Relation {
    Buddy,
    Ignored,
}

impl Relation {
    pub fn name(self) -> &'static str {
        match self {
            Self::Buddy => "buddy",
            Self::Ignored => "ignored",
        }
    }
}

/// False if the list is full.
pub async fn add(
    tx: &Transaction,
    owner: PlayerId,
    other: PlayerId,
    relation: Relation,
) -> Result<bool> {
    let values = params![owner, other, relation.name()];
    let count = "SELECT COUNT(*) FROM player_relations WHERE owner_id = $1 AND other_id <> $2 AND relation = $3";
    if tx.value::<i64>(count, values.clone()).await? >= LONGEST_LIST {
        return Ok(false);
    }
    let sql = "INSERT INTO player_relations (owner_id, other_id, relation) VALUES ($1, $2, $3)
               ON CONFLICT (owner_id, other_id) DO UPDATE SET relation = $3";
    Ok(tx.execute(sql, values).await? == 1)
}

/// Two players of whom one ignores the other.
pub struct IgnorePair {
    pub player: PlayerId,
    pub other: PlayerId,
    /// Otherwise it is `other` who ignores.
    player_ignores: bool,
}

/// Between any of `players` and any of `others`.
pub async fn ignore_pairs(
    source: &impl Read,
    players: Vec<PlayerId>,
    others: Vec<PlayerId>,
) -> Result<Vec<IgnorePair>> {
    let sql = "SELECT owner_id, other_id, 1 FROM player_relations WHERE owner_id = ANY($1) AND other_id = ANY($2) AND relation = 'ignored'
               UNION ALL
               SELECT other_id, owner_id, 0 FROM player_relations WHERE owner_id = ANY($2) AND other_id = ANY($1) AND relation = 'ignored'";
    let values = params![Value::list(players), Value::list(others)];
    source.few(sql, values, read_ignore_pair).await
}

/// As [`ignore_pairs`], with anyone.
pub async fn all_ignore_pairs(
    source: &impl Read,
    players: Vec<PlayerId>,
) -> Result<Vec<IgnorePair>> {
    let sql = "SELECT owner_id, other_id, 1 FROM player_relations WHERE owner_id = ANY($1) AND relation = 'ignored'
               UNION ALL
               SELECT other_id, owner_id, 0 FROM player_relations WHERE other_id = ANY($1) AND relation = 'ignored' LIMIT $2";
    source
        .all(
            sql,
            params![Value::list(players), MOST_IGNORE_PAIRS],
            read_ignore_pair,
        )
        .await
}

fn read_ignore_pair(row: &mut Row) -> Result<IgnorePair> {
    Ok(IgnorePair {
        player: row.take()?,
        other: row.take()?,
        player_ignores: row.take()?,
    })
}

fn refuse_if_ignoring(pairs: &[IgnorePair]) -> Result<()> {
    if pairs.iter().any(|each| each.player_ignores) {
        return Err(Error::new(
            ErrorReason::PlayerIgnored,
            "You ignore this player. Take them off your ignore list first.",
        ));
    }
    Ok(())
}

/// Neither a guest nor a built-in bot can read messages or chat.
pub async fn require_reader(source: &impl Read, recipient: PlayerId) -> Result<()> {
    let account = store::account(source, recipient).await?;
    let can_read = account.kind == PlayerKind::Human || !account.password_hash.is_empty();
    can_read.then_some(()).ok_or_else(Error::player_unavailable)
}

/// Being ignored gets the same answer as a closed or suspended account, so it does not show.
pub async fn check_contact(
    source: &impl Read,
    sender: PlayerId,
    recipient: PlayerId,
    now: Timestamp,
) -> Result<()> {
    let sql = "SELECT CASE WHEN closed_at IS NULL AND suspended_until <= $2 THEN 1 ELSE 0 END FROM players WHERE id = $1";
    let is_active: bool = source
        .first(sql, params![recipient, now], Row::take)
        .await?
        .ok_or_else(PlayerId::not_found)?;
    let pairs = ignore_pairs(source, vec![sender], vec![recipient]).await?;
    refuse_if_ignoring(&pairs)?;
    (is_active && pairs.is_empty())
        .then_some(())
        .ok_or_else(Error::player_unavailable)
}

impl Players {
    pub async fn relate(&self, owner: PlayerId, other: PlayerId, relation: Relation) -> Result<()> {
        if owner == other {
            return Err(Error::invalid_field("You cannot put yourself on a list."));
        }
        self.profile(other)
            .await?
            .player
            .filter(|player| !player.closed)
            .ok_or_else(Error::player_unavailable)?;
        let is_added = self
            .change(owner, move |players, tx| async move {
                if matches!(relation, Relation::Buddy) {
                    refuse_if_ignoring(&ignore_pairs(&tx, vec![owner], vec![other]).await?)?;
                }
                let is_added = add(&tx, owner, other, relation).await?;
                if is_added && matches!(relation, Relation::Ignored) {
                    players
                        .outbox
                        .publish(
                            &tx,
                            turnstone_peers::events::PlayerIgnored {
                                by: owner,
                                ignored: other,
                            },
                        )
                        .await?;
                }
                Ok(is_added)
            })
            .await?;
        is_added.then_some(()).ok_or_else(|| {
            Error::new(
                ErrorReason::TooManyRelations,
                format!("A list holds {LONGEST_LIST} players. Remove one first."),
            )
        })
    }

    pub async fn unrelate(
        &self,
        owner: PlayerId,
        other: PlayerId,
        relation: Relation,
    ) -> Result<()> {
        let sql =
            "DELETE FROM player_relations WHERE owner_id = $1 AND other_id = $2 AND relation = $3";
        self.context
            .database
            .write(sql, params![owner, other, relation.name()])
            .await?;
        Ok(())
    }

    pub async fn related(
        &self,
        owner: PlayerId,
        relation: Relation,
        page_size: i32,
        page_token: &str,
    ) -> Result<Page<v1::Profile>> {
        let page = PageRequest::new(page_size, page_token, format!("{relation:?} {owner}"))?;
        // The `|| ''` keeps the planner on the owner's short list, and off the index of all names.
        let rest = "JOIN player_relations ON other_id = players.id
                    WHERE owner_id = $1 AND relation = $2 AND folded_name || '' > $3 ORDER BY folded_name || '' LIMIT $4";
        let found = self
            .profiles(
                rest,
                params![owner, relation.name(), page.after_name(), page.limit()],
            )
            .await?;
        Ok(page.finish(found, profiles::place))
    }
}
