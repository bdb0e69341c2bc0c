//! Accounts for playing without a form to fill in.

use turnstone_api::v1::ErrorReason;
use turnstone_domain::{Error, PlayerId, PlayerKind, Result, Timestamp};
use turnstone_storage::{LockKey, Lockable, Transaction, params};

use crate::{
    Players,
    accounts::name_taken,
    name::Name,
    password::NewPassword,
    quota::DAY,
    review, search,
    store::{self, Account, LOGIN_KEPT_UNUSED},
    token::{Secret, announce_changed},
};

impl Players {
    pub async fn create_guest(&self) -> Result<(Account, Secret)> {
        let now = self.context.clock.now();
        let create = move |tx: Transaction| async move {
            // A name that is taken is tried again, a digit longer.
            for digits in 6..=14 {
                let name = Name::parse(&format!(
                    "Guest-{:0digits$}",
                    rand::random_range(0..10u64.pow(digits as u32))
                ))?;
                let account = Account {
                    id: PlayerId::generate(),
                    name: name.as_str().into(),
                    kind: PlayerKind::Guest,
                    password_hash: String::new(),
                    request_id: None,
                };
                if store::insert_account(&tx, &account, &name, now).await? {
                    review::schedule(&tx, account.id, Some(now + LOGIN_KEPT_UNUSED)).await?;
                    let secret = Secret::generate();
                    return store::insert_login(&tx, account.id, secret.hash(), now)
                        .await
                        .map(|()| (account, secret));
                }
            }
            Err(Error::overloaded())
        };
        self.context.database.transaction(&[], create).await
    }

    pub async fn keep_guest(
        &self,
        player: PlayerId,
        name: Name,
        password: NewPassword,
        invitation: String,
    ) -> Result<Account> {
        let hash = self.hash_pool.acquire().await?.hash(password).await?;
        let players = self.clone();
        let locks = [player.lock_key(), LockKey::new("name", name.folded())];
        let keep = move |tx: Transaction| async move {
            let account = store::account(&tx, player).await?;
            match (account.kind, store::account_named(&tx, &name).await?) {
                (PlayerKind::Guest, None) => {}
                (PlayerKind::Guest, Some(_)) => return Err(name_taken(&name)),
                _ if account.name == name.as_str() => return Ok(account),
                _ => {
                    return Err(Error::new(
                        ErrorReason::AlreadyRegistered,
                        "You already have a name and a password.",
                    ));
                }
            }
            let sql = "UPDATE players SET kind = 'human', name = $2, folded_name = $3, password_hash = $4 WHERE id = $1 AND closed_at IS NULL";
            if tx
                .execute(sql, params![player, name.as_str(), name.folded(), hash])
                .await?
                == 0
            {
                return Err(PlayerId::not_found());
            }
            search::index(&tx, &name.folded(), "").await?;
            if !invitation.is_empty() {
                players.redeem(&tx, &invitation, player).await?;
            }
            players.announce_change(&tx, player.bits());
            // The token lives on, but gateways must forget that it was a guest's.
            announce_changed(
                &tx,
                players.context.hints.clone(),
                store::token_hashes(&tx, player).await?,
            );
            store::account(&tx, player).await
        };
        self.context.database.transaction(&locks, keep).await
    }

    /// `None` for a guest who is to be closed: long unused, and in no game.
    pub async fn guest_kept_until(&self, guest: PlayerId) -> Result<Option<Timestamp>> {
        let now = self.context.clock.now();
        let last_use = store::last_use(&self.context.database, guest, now).await?;
        match last_use.map(|time| time + LOGIN_KEPT_UNUSED) {
            Some(until) if until > now => Ok(Some(until)),
            _ => Ok((self.context.lookups.running_games(guest).await? > 0).then(|| now + DAY)),
        }
    }
}
