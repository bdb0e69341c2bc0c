//! Accounts for playing without a form to fill in.

use turnstone_api::v1::ErrorReason;
use turnstone_background::Topic;
use turnstone_domain::{Error, PlayerId, PlayerKind, Result};
use turnstone_storage::{LockKey, Lockable};

use super::{Accounts, Login, name_taken, store};
use crate::players::{self, Account, Name};
use crate::tokens::{self, LOGIN_KEPT_UNUSED};
use crate::{account_status::schedule_review, passwords::NewPassword};

impl Accounts {
    pub async fn create_guest(&self) -> Result<Login> {
        let now = self.clock.now();
        let create = move |tx| async move {
            // A name that is taken is tried again, a digit longer.
            for digits in 6..=14 {
                let number = rand::random_range(0..10u64.pow(digits as u32));
                let name = Name::parse(&format!("Guest-{number:0digits$}"))?;
                let account = Account::new(&name, PlayerKind::Guest);
                if store::insert(&tx, &account, now).await? {
                    schedule_review(&tx, account.id, Some(now + LOGIN_KEPT_UNUSED)).await?;
                    let secret = tokens::add_login(&tx, account.id, now).await?;
                    return Ok((account, secret));
                }
            }
            Err(Error::overloaded())
        };
        self.database.transaction(&[], create).await
    }

    pub async fn keep_guest(
        &self,
        player: PlayerId,
        name: Name,
        password: NewPassword,
        invitation: String,
    ) -> Result<Account> {
        let hash = self.passwords.hash(password).await?;
        let this = self.clone();
        let locks = [player.lock_key(), LockKey::new("name", name.folded())];
        let keep = move |tx| async move {
            let account = players::account(&tx, player).await?;
            match (account.kind, players::account_named(&tx, &name).await?) {
                (PlayerKind::Guest, None) => {}
                (PlayerKind::Guest, Some(_)) => return Err(name_taken(&name)),
                _ if account.name == name.as_str() => return Ok(account),
                _ => {
                    let sentence = "You already have a name and a password.";
                    return Err(Error::new(ErrorReason::AlreadyRegistered, sentence));
                }
            }
            store::make_human(&tx, player, &name, hash).await?;
            this.invitations.redeem(&tx, &invitation, player).await?;
            this.players.announce_change(&tx, player.bits());
            // The token lives on, but gateways must forget that it was a guest's.
            let topic = Topic::ChangedToken;
            this.tokens.announce_all(&tx, player, topic).await?;
            players::account(&tx, player).await
        };
        self.database.transaction(&locks, keep).await
    }
}
