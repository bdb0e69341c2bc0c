//! Buddy lists and ignore lists.

mod store;

use turnstone_api::v1::{self, ErrorReason};
use turnstone_domain::{Clock, Error, PlayerId, PlayerKind, Refuse, Result, Timestamp};
use turnstone_peers::{Outbox, events::PlayerIgnored};
use turnstone_rpc::{Page, PageRequest};
use turnstone_storage::{Database, Read};

use crate::players::{self, Players, Sanction};
use crate::profiles::{self, Profiles};
use store::{IgnorePair, LONGEST_LIST};
pub use store::{Relation, add, ignore_pairs, tables};

#[derive(Clone)]
pub struct Relations {
    pub database: Database,
    pub clock: Clock,
    pub outbox: Outbox,
    pub players: Players,
    pub profiles: Profiles,
}

impl Relations {
    pub async fn add(&self, owner: PlayerId, other: PlayerId, relation: Relation) -> Result<()> {
        if owner == other {
            return Err(Error::invalid_field("You cannot put yourself on a list."));
        }
        let profile = self.profiles.get(other).await?;
        if profile.player.is_none_or(|player| player.closed) {
            return Err(Error::player_unavailable());
        }
        let outbox = self.outbox.clone();
        let relate = move |tx| async move {
            if matches!(relation, Relation::Buddy) {
                let pairs = ignore_pairs(&tx, vec![owner], vec![other]).await?;
                refuse_if_ignoring(pairs.iter().any(|each| each.player_ignores))?;
            }
            let is_added = add(&tx, owner, other, relation).await?;
            if is_added && matches!(relation, Relation::Ignored) {
                let event = PlayerIgnored {
                    by: owner,
                    ignored: other,
                };
                outbox.publish(&tx, event).await?;
            }
            Ok(is_added)
        };
        if !self.players.change(owner, relate).await? {
            let sentence = format!("A list holds {LONGEST_LIST} players. Remove one first.");
            return ErrorReason::TooManyRelations.refuse(sentence);
        }
        Ok(())
    }

    pub async fn remove(&self, owner: PlayerId, other: PlayerId, relation: Relation) -> Result<()> {
        store::remove(&self.database, owner, other, relation).await
    }

    pub async fn list(
        &self,
        owner: PlayerId,
        relation: Relation,
        page_size: i32,
        page_token: &str,
    ) -> Result<Page<v1::Profile>> {
        let page = PageRequest::new(page_size, page_token, format!("{relation:?} {owner}"))?;
        let found = store::list(&self.database, owner, relation, &page, self.clock.now()).await?;
        Ok(page.finish(found, profiles::place))
    }

    /// Without `others`, those with anyone.
    pub async fn ignore_pairs(
        &self,
        players: Vec<PlayerId>,
        others: Option<Vec<PlayerId>>,
    ) -> Result<Vec<IgnorePair>> {
        match others {
            Some(others) => ignore_pairs(&self.database, players, others).await,
            None => store::all_ignore_pairs(&self.database, players).await,
        }
    }

    /// For a contact in another service, which is `in_words` if it is chat.
    pub async fn check_contact(&self, from: PlayerId, to: PlayerId, in_words: bool) -> Result<()> {
        let now = self.clock.now();
        if in_words {
            Sanction::Mute.refuse(&self.database, from, now).await?;
            require_reader(&self.database, to).await?;
        }
        check_contact(&self.database, from, to, now).await
    }
}

fn refuse_if_ignoring(is_ignoring: bool) -> Result<()> {
    if is_ignoring {
        let sentence = "You ignore this player. Take them off your ignore list first.";
        return ErrorReason::PlayerIgnored.refuse(sentence);
    }
    Ok(())
}

/// Neither a guest nor a built-in bot can read messages or chat.
pub async fn require_reader(source: &impl Read, recipient: PlayerId) -> Result<()> {
    let account = players::account(source, recipient).await?;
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
    let contact = store::contact(source, sender, recipient, now).await?;
    refuse_if_ignoring(contact.sender_ignores)?;
    let is_open = contact.is_active && !contact.recipient_ignores;
    is_open.then_some(()).ok_or_else(Error::player_unavailable)
}
