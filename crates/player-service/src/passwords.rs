//! Checking and changing a player's password.

mod hashing;
mod store;

use std::{net::IpAddr, sync::Arc};

use turnstone_api::v1::ErrorReason;
use turnstone_domain::{Clock, Error, PlayerId, Result};
use turnstone_rpc::Caller;
use turnstone_storage::{Database, Lockable, Transaction};

use crate::identities;
use crate::players::{self, Account};
use crate::tokens::{self, TokenFilter, Tokens};

const MOST_FROM_ONE_ADDRESS: i64 = 10;
const MOST_FROM_ALL_ADDRESSES: i64 = 100;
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
        let address = &self.tokens.addresses.hash(address);
        self.refuse_if_over_limit(account.id, address).await?;
        let is_right = hasher.verify(password, &account.password_hash).await?;
        if !is_right {
            store::note_wrong(&self.database, account.id, address, self.clock.now()).await?;
        }
        Ok(is_right)
    }

    /// Has a logged-in player give their password again.
    async fn confirm(
        &self,
        player: PlayerId,
        password: String,
        address: Option<IpAddr>,
    ) -> Result<Account> {
        let account = players::account(&self.database, player).await?;
        if account.password_hash.is_empty() {
            let sentence = "This account has no password. Whoever signs you in manages it.";
            return Err(Error::new(ErrorReason::WrongPassword, sentence));
        }
        let is_right = self.is_right(&account, password, address).await?;
        is_right.then_some(account).ok_or_else(wrong_password)
    }

    /// As [`Passwords::confirm`], but a login through the provider has none to give.
    pub async fn confirm_owner(
        &self,
        caller: Caller,
        password: String,
        address: Option<IpAddr>,
    ) -> Result<Account> {
        let database = &self.database;
        if identities::is_external(database, caller.player).await?
            && tokens::is_login(database, caller).await?
        {
            return players::account(database, caller.player).await;
        }
        self.confirm(caller.player, password, address).await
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
            true => TokenFilter::OtherLogins(caller),
            false => TokenFilter::Others(caller),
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
        self.tokens.revoke_in(tx, TokenFilter::All(player)).await?;
        Ok(())
    }

    /// `address` is a hash.
    async fn refuse_if_over_limit(&self, player: PlayerId, address: &str) -> Result<()> {
        let now = self.clock.now();
        match store::wrong_guesses(&self.database, player, address, now).await? {
            Some(wrong) if is_over_limit(wrong.from_this_address, wrong.from_all) => {
                let limit = format!("{MOST_FROM_ONE_ADDRESS} wrong passwords for one name");
                Err(Error::rate_limited(&limit, wrong.expires_at.since(now)))
            }
            _ => Ok(()),
        }
    }
}

fn wrong_password() -> Error {
    Error::new(ErrorReason::WrongPassword, "The current password is wrong.")
}

/// An address that has not guessed wrong may always try, so nobody can lock a player out.
fn is_over_limit(from_this_address: i64, from_all: i64) -> bool {
    from_this_address >= MOST_FROM_ONE_ADDRESS
        || from_this_address > 0 && from_all >= MOST_FROM_ALL_ADDRESSES
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_attack_from_many_addresses_gets_one_guess_each_and_locks_nobody_out() {
        assert!(!is_over_limit(9, 99));
        assert!(is_over_limit(10, 10));
        assert!(is_over_limit(1, 100));
        assert!(!is_over_limit(0, 1_000_000));
    }
}
