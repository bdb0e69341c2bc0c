//! Tell a friend.

use turnstone_api::{
    internal::v1::ChallengeFriendRequest,
    v1::{self, ErrorReason},
};
use turnstone_domain::{OrRefuse, PlayerId, RequestId, Result, Timestamp, variant};
use turnstone_rules_core::Variant;
use turnstone_storage::{Read, Row, Transaction, params};

use crate::{
    Players, codes,
    quota::{DAY, Quota},
    relations::{self, Relation},
};

const USES: i64 = 20;
const DAYS_VALID: u32 = 90;
const MAKING: Quota = Quota {
    most: 20,
    period: DAY,
    unit: "invitations a day",
};
const COLUMNS: &str = "id, inviter_id, variant, expires_at";
const USABLE: &str = "id = $1 AND uses_left > 0 AND expires_at > $2
    AND (SELECT suspended_until FROM players WHERE players.id = inviter_id) <= $2";

struct Invitation {
    code: String,
    inviter: PlayerId,
    variant: Variant,
    expires_at: Timestamp,
}

fn read(row: &mut Row) -> Result<Invitation> {
    Ok(Invitation {
        code: row.take()?,
        inviter: row.take()?,
        variant: row.take()?,
        expires_at: row.take()?,
    })
}

fn found(invitation: Option<Invitation>) -> Result<Invitation> {
    invitation.or_refuse(
        ErrorReason::InvitationNotFound,
        "This invitation is unknown, used up or expired. You can register without it.",
    )
}

impl Players {
    async fn present_invitation(&self, invitation: Invitation) -> Result<v1::Invitation> {
        Ok(v1::Invitation {
            url: format!("{}/join?invitation={}", self.public_url, invitation.code),
            code: invitation.code,
            inviter: self.profile(invitation.inviter).await?.player,
            variant: variant::to_proto(invitation.variant),
            expire_time: Some(invitation.expires_at.into()),
        })
    }

    pub async fn invite(
        &self,
        inviter: PlayerId,
        variant: Variant,
        request_id: Option<RequestId>,
    ) -> Result<v1::Invitation> {
        let now = self.context.clock.now();
        let created = self.change(inviter, move |_, tx| async move {
            let sql = format!("SELECT {COLUMNS} FROM player_invitations WHERE inviter_id = $1 AND request_id = $2");
            if let Some(first) = tx.first(&sql, params![inviter, request_id.clone()], read).await? {
                let is_same = first.variant == variant;
return RequestId::repeat(first, is_same);
            }
            MAKING.spend(&tx, inviter, now).await?;
            let invitation = Invitation { code: codes::generate(), inviter, variant, expires_at: now + DAYS_VALID * DAY };
            let sql = format!("INSERT INTO player_invitations ({COLUMNS}, uses_left, request_id) VALUES ($1, $2, $3, $4, $5, $6)");
            tx.execute(&sql, params![&*invitation.code, inviter, variant.code(), invitation.expires_at, USES, request_id]).await?;
            Ok(invitation)
        });
        self.present_invitation(created.await?).await
    }

    pub async fn invitation(&self, code: &str) -> Result<v1::Invitation> {
        let sql = format!("SELECT {COLUMNS} FROM player_invitations WHERE {USABLE}");
        let invitation = self
            .context
            .database
            .first(
                &sql,
                params![codes::tidy(code), self.context.clock.now()],
                read,
            )
            .await?;
        self.present_invitation(found(invitation)?).await
    }

    /// Part of the transaction that registers `friend`.
    pub async fn redeem(&self, tx: &Transaction, code: &str, friend: PlayerId) -> Result<()> {
        let sql = format!(
            "UPDATE player_invitations SET uses_left = uses_left - 1 WHERE {USABLE} RETURNING {COLUMNS}"
        );
        let Invitation {
            inviter, variant, ..
        } = found(
            tx.first(
                &sql,
                params![codes::tidy(code), self.context.clock.now()],
                read,
            )
            .await?,
        )?;
        // A guest may be ignored already. They are not told, and the inviter's list stays as it is.
        if !relations::ignore_pairs(tx, vec![inviter], vec![friend])
            .await?
            .is_empty()
        {
            return Ok(());
        }
        relations::add(tx, friend, inviter, Relation::Buddy).await?;
        relations::add(tx, inviter, friend, Relation::Buddy).await?;
        let request = ChallengeFriendRequest {
            inviter_id: inviter.to_string(),
            friend_id: friend.to_string(),
            variant: variant::to_proto(variant),
        };
        self.outbox
            .post(tx, format!("welcome {friend}"), request)
            .await
    }
}
