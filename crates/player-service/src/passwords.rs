//! Checking and changing a player's password.

mod guessing;
mod hashing;
mod store;

use std::{net::IpAddr, sync::Arc};

use turnstone_api::v1::ErrorReason;
use turnstone_domain::{Clock, Error, PlayerId, Result};
use turnstone_rpc::Caller;
use turnstone_storage::{Database, Lockable, Transaction};

use crate::players::{self, Account};
use crate::tokens::{Tokens, Which};
pub use hashing::{HashPool, NewPassword};
pub use store::{is_unchanged, tables};

#[derive(Clone)]
pub struct Passwords {
    pub database: Database,
    pub clock: Clock,
    pub hash_pool: Arc<HashPool>,
    pub tokens: Tokens,
}

impl Passwords {
    pub async fn hash(&self, password: NewPassword) -> Result<String> {
        self.hash_pool.acquire().await?.hash(password).await
    }

    pub async fn is_right(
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
        self.refuse_if_over_limit(account.id, address).await?;
        let is_right = hasher.verify(password, &account.password_hash).await?;
        if !is_right {
            store::note_wrong(&self.database, account.id, address, self.clock.now()).await?;
        }
        Ok(is_right)
    }

    /// Has a logged-in player give their password again.
    pub async fn confirm(
        &self,
        player: PlayerId,
        password: String,
        address: Option<IpAddr>,
    ) -> Result<Account> {
        let account = players::account(&self.database, player).await?;
        let is_right = self.is_right(&account, password, address).await?;
        is_right.then_some(account).ok_or_else(wrong_password)
    }

    pub async fn change(
        &self,
        caller: Caller,
        current: String,
        new: NewPassword,
        keeps_api_tokens: bool,
        address: Option<IpAddr>,
    ) -> Result<()> {
        let ended = match keeps_api_tokens {
            true => Which::OtherLogins(caller),
            false => Which::Others(caller),
        };
        let account = self.confirm(caller.player, current, address).await?;
        let hash = self.hash(new).await?;
        let tokens = self.tokens.clone();
        let locks = [account.id.lock_key()];
        let change = move |tx| async move {
            if !is_unchanged(&tx, &account).await? {
                return Err(wrong_password());
            }
            store::set(&tx, account.id, hash).await?;
            tokens.revoke_in(&tx, ended).await.map(drop)
        };
        self.database.transaction(&locks, change).await
    }

    /// Whoever knew the old password may have made tokens, so all of them end.
    pub async fn replace(&self, tx: &Transaction, player: PlayerId, hash: String) -> Result<()> {
        store::set(tx, player, hash).await?;
        self.tokens.revoke_in(tx, Which::All(player)).await?;
        Ok(())
    }
}

fn wrong_password() -> Error {
    Error::new(ErrorReason::WrongPassword, "The current password is wrong.")
}
