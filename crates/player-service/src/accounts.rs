//! Registering, logging in and out, and changing a password.

use std::net::IpAddr;

use turnstone_api::v1::ErrorReason;
use turnstone_domain::{Error, PlayerId, PlayerKind, RequestId, Result};
use turnstone_rpc::Caller;
use turnstone_storage::{LockKey, Lockable};

use crate::{
    Players, guessing, moderation,
    name::Name,
    password::NewPassword,
    store::{self, Account, Tokens},
    token::{Secret, announce_revoked},
};

const LOGINS_KEPT: i64 = 100;

impl Players {
    pub async fn register(
        &self,
        name: Name,
        kind: PlayerKind,
        password: String,
        invitation: String,
        request_id: Option<RequestId>,
        address: Option<IpAddr>,
    ) -> Result<(Account, Secret)> {
        let new_password = NewPassword::parse(password.clone())?;
        let database = &self.context.database;
        if store::account_named(database, &name).await?.is_none()
            && let Some(created) = self
                .create(
                    name.clone(),
                    kind,
                    new_password,
                    invitation,
                    request_id.clone(),
                )
                .await?
        {
            return Ok(created);
        }
        // The name is taken, perhaps by an earlier copy of this very request.
        let holder = store::account_named(database, &name).await?;
        let Some(account) =
            holder.filter(|held| request_id.is_some() && held.request_id == request_id)
        else {
            return Err(name_taken(&name));
        };
        if (&*account.name, account.kind) != (name.as_str(), kind)
            || !self.is_right(&account, password, address).await?
        {
            return Err(RequestId::reused());
        }
        self.add_login(account).await
    }

    /// `None` if someone took the name first.
    async fn create(
        &self,
        name: Name,
        kind: PlayerKind,
        password: NewPassword,
        invitation: String,
        request_id: Option<RequestId>,
    ) -> Result<Option<(Account, Secret)>> {
        let password_hash = self.hash_pool.acquire().await?.hash(password).await?;
        let account = Account {
            id: PlayerId::generate(),
            name: name.as_str().into(),
            kind,
            password_hash,
            request_id,
        };
        let now = self.context.clock.now();
        let players = self.clone();
        // A guest may be taking the same name.
        let locks = [LockKey::new("name", name.folded())];
        let created = self
            .context
            .database
            .transaction(&locks, move |tx| async move {
                if !store::insert_account(&tx, &account, &name, now).await? {
                    return Ok(None);
                }
                if kind == PlayerKind::Bot {
                    players.update_listing(&tx, account.id).await?;
                }
                if !invitation.is_empty() {
                    players.redeem(&tx, &invitation, account.id).await?;
                }
                let secret = Secret::generate();
                store::insert_login(&tx, account.id, secret.hash(), now).await?;
                Ok(Some((account, secret)))
            });
        created.await
    }

    /// An unknown name is refused without a hash. That shows in the timing, but names are public.
    pub async fn log_in(
        &self,
        name: &str,
        password: String,
        address: Option<IpAddr>,
    ) -> Result<(Account, Secret)> {
        let name = Name::parse(name).map_err(|_| wrong_credentials())?;
        let account = store::account_named(&self.context.database, &name).await?;
        match account {
            Some(account) if self.is_right(&account, password, address).await? => {
                self.add_login(account).await
            }
            _ => Err(wrong_credentials()),
        }
    }

    async fn is_right(
        &self,
        account: &Account,
        password: String,
        address: Option<IpAddr>,
    ) -> Result<bool> {
        if account.password_hash.is_empty() {
            return Ok(false);
        }
        // The limit is checked after the wait for a hasher, or a burst of guesses would all pass it.
        let hasher = self.hash_pool.acquire().await?;
        let Some(address) = address else {
            return hasher.verify(password, &account.password_hash).await;
        };
        guessing::refuse_if_over_limit(&self.context, account.id, address).await?;
        let is_right = hasher.verify(password, &account.password_hash).await?;
        if !is_right {
            guessing::note_wrong(&self.context, account.id, address).await?;
        }
        Ok(is_right)
    }

    pub async fn add_login(&self, account: Account) -> Result<(Account, Secret)> {
        let hints = self.context.hints.clone();
        let now = self.context.clock.now();
        let locks = [account.id.lock_key()];
        let added = self
            .context
            .database
            .transaction(&locks, move |tx| async move {
                // A change of password since the check must end this login too.
                if !store::has_same_password(&tx, &account).await? {
                    return Err(wrong_credentials());
                }
                moderation::refuse_suspended(&tx, account.id, now).await?;
                let secret = Secret::generate();
                store::insert_login(&tx, account.id, secret.hash(), now).await?;
                let oldest =
                    store::delete_tokens(&tx, Tokens::LoginsBeyondNewest(account.id, LOGINS_KEPT))
                        .await?;
                announce_revoked(&tx, hints, oldest);
                Ok((account, secret))
            });
        added.await
    }

    /// Has a logged-in player give their password again.
    pub async fn confirm(
        &self,
        player: PlayerId,
        password: String,
        address: Option<IpAddr>,
    ) -> Result<Account> {
        let account = store::account(&self.context.database, player).await?;
        self.is_right(&account, password, address)
            .await?
            .then_some(account)
            .ok_or_else(wrong_password)
    }

    pub async fn change_password(
        &self,
        caller: Caller,
        current: String,
        new: NewPassword,
        keeps_api_tokens: bool,
        address: Option<IpAddr>,
    ) -> Result<()> {
        let ended = match keeps_api_tokens {
            true => Tokens::OtherLogins(caller),
            false => Tokens::Others(caller),
        };
        let account = self.confirm(caller.player, current, address).await?;
        let hash = self.hash_pool.acquire().await?.hash(new).await?;
        let hints = self.context.hints.clone();
        let locks = [account.id.lock_key()];
        let changed = self
            .context
            .database
            .transaction(&locks, move |tx| async move {
                if !store::has_same_password(&tx, &account).await? {
                    return Err(wrong_password());
                }
                store::set_password(&tx, account.id, hash).await?;
                announce_revoked(&tx, hints, store::delete_tokens(&tx, ended).await?);
                Ok(())
            });
        changed.await
    }

    /// Returns whether any token was there to revoke.
    pub async fn revoke(&self, tokens: Tokens) -> Result<bool> {
        let hints = self.context.hints.clone();
        let revoked = self
            .context
            .database
            .transaction(&[], move |tx| async move {
                let hashes = store::delete_tokens(&tx, tokens).await?;
                let found = !hashes.is_empty();
                announce_revoked(&tx, hints, hashes);
                Ok(found)
            });
        revoked.await
    }
}

fn wrong_credentials() -> Error {
    Error::new(
        ErrorReason::WrongCredentials,
        "The name or the password is wrong.",
    )
}

fn wrong_password() -> Error {
    Error::new(ErrorReason::WrongPassword, "The current password is wrong.")
}

pub fn name_taken(name: &Name) -> Error {
    Error::new(
        ErrorReason::NameTaken,
        format!("The name {} is taken. Choose another.", name.as_str()),
    )
}
