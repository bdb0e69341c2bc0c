//! Tell a friend.

mod store;

use std::sync::Arc;

use turnstone_api::{
    internal::v1::ChallengeFriendRequest,
    v1::{self, ErrorReason},
};
use turnstone_domain::{Clock, OrRefuse, PlayerId, Refuse, RequestId, Result, variant};
use turnstone_peers::Outbox;
use turnstone_rules_core::Variant;
use turnstone_storage::{Database, Transaction};

use crate::players::Players;
use crate::profiles::Profiles;
use crate::quota::{DAY, Quota};
use crate::relations::{self, Relation};
use crate::{codes, site};
use store::Invitation;
pub use store::tables;

const USES: i64 = 20;
const DAYS_VALID: u32 = 90;
const MAKING: Quota = Quota::new(20, "invitations a day", DAY);

#[derive(Clone)]
pub struct Invitations {
    pub database: Database,
    pub clock: Clock,
    pub outbox: Outbox,
    pub public_url: Arc<str>,
    pub players: Players,
    pub profiles: Profiles,
}

impl Invitations {
    pub async fn create(
        &self,
        inviter: PlayerId,
        variant: Option<Variant>,
        request_id: Option<RequestId>,
    ) -> Result<v1::Invitation> {
        let now = self.clock.now();
        let settings = site::settings(&self.database).await?;
        let variant = variant.unwrap_or(settings.default_variant());
        let created = self.players.change(inviter, move |tx| async move {
            if let Some(first) = store::requested(&tx, inviter, request_id.clone()).await? {
                let is_same = first.variant == variant;
                return RequestId::repeat(first, is_same);
            }
            if settings.registration() == v1::Registration::Closed {
                return ErrorReason::RegistrationClosed
                    .refuse("This site takes no new players, even by invitation.");
            }
            settings.require_offered(variant)?;
            MAKING.spend(&tx, inviter, now).await?;
            let invitation = Invitation {
                id: codes::generate(),
                inviter_id: inviter,
                request_id,
                variant,
                uses_left: USES,
                expires_at: now + DAYS_VALID * DAY,
            };
            invitation.clone().insert(&tx, "").await?;
            Ok(invitation)
        });
        self.present(created.await?).await
    }

    pub async fn get(&self, code: &str) -> Result<v1::Invitation> {
        let invitation = store::usable(&self.database, codes::tidy(code), self.clock.now()).await?;
        self.present(found(invitation)?).await
    }

    /// Part of the transaction that registers `friend`, with or without a code.
    pub async fn redeem(&self, tx: &Transaction, code: &str, friend: PlayerId) -> Result<()> {
        if code.is_empty() {
            return Ok(());
        }
        let invitation = found(store::use_once(tx, codes::tidy(code), self.clock.now()).await?)?;
        let inviter = invitation.inviter_id;
        // A guest may be ignored already. They are not told, and the inviter's list stays as it is.
        let ignoring = relations::ignore_pairs(tx, vec![inviter], vec![friend]).await?;
        if !ignoring.is_empty() {
            return Ok(());
        }
        relations::add(tx, friend, inviter, Relation::Buddy).await?;
        relations::add(tx, inviter, friend, Relation::Buddy).await?;
        let request = ChallengeFriendRequest {
            inviter_id: inviter.to_string(),
            friend_id: friend.to_string(),
            variant: variant::to_proto(invitation.variant),
        };
        let id = format!("welcome {friend}");
        self.outbox.post(tx, id, request).await
    }

    async fn present(&self, invitation: Invitation) -> Result<v1::Invitation> {
        Ok(v1::Invitation {
            url: format!("{}/join?invitation={}", self.public_url, invitation.id),
            code: invitation.id,
            inviter: self.profiles.get(invitation.inviter_id).await?.player,
            variant: variant::to_proto(invitation.variant),
            expire_time: Some(invitation.expires_at.into()),
        })
    }
}

fn found(invitation: Option<Invitation>) -> Result<Invitation> {
    let sentence = "This invitation is unknown, used up or expired.";
    invitation.or_refuse(ErrorReason::InvitationNotFound, sentence)
}
