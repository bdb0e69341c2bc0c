//! Making an account, and logging in to it.

mod store;

use std::net::IpAddr;

use turnstone_api::v1::{ErrorReason, RegisterRequest};
use turnstone_background::Topic;
use turnstone_domain::{Clock, Error, PlayerId, PlayerKind, Refuse, RequestId, Result};
use turnstone_peers::events::PlayerCreated;
use turnstone_rpc::Request;
use turnstone_storage::{Database, Lockable, Transaction};

use crate::account_status::schedule_review;
use crate::display_names;
use crate::invitations::Invitations;
use crate::passwords::{self, NewPassword, Passwords};
use crate::players::{self, Account, Name, Players, Sanction, account_known_as, account_named};
use crate::second_factors::{Proof, SecondFactors};
use crate::site;
use crate::tokens::{self, LOGIN_KEPT_UNUSED, Secret, TokenFilter, Tokens};

const LOGINS_KEPT: i64 = 100;

/// An account, and a new login to it.
pub type Login = (Account, Secret);

/// Where a call that logs in comes from.
#[derive(Clone)]
pub struct Device {
    pub address: Option<IpAddr>,
    pub user_agent: String,
}

impl<T> From<&Request<T>> for Device {
    fn from(request: &Request<T>) -> Self {
        Self {
            address: request.client_address(),
            user_agent: request.user_agent(),
        }
    }
}

#[derive(Clone)]
pub struct Accounts {
    pub database: Database,
    pub clock: Clock,
    pub players: Players,
    pub passwords: Passwords,
    pub tokens: Tokens,
    pub invitations: Invitations,
    pub second_factors: SecondFactors,
}

impl Accounts {
    pub async fn register(&self, form: RegisterRequest, device: Device) -> Result<Login> {
        let name = Name::parse_new(&form.name)?;
        let request_id = RequestId::from_request(&form.request_id)?;
        let new_password = NewPassword::parse(form.password.clone())?;
        let kind = match form.bot {
            true => PlayerKind::Bot,
            false => PlayerKind::Human,
        };
        let admitted = site::settings(&self.database)
            .await?
            .admit_newcomer(&form.invitation_code);
        if admitted.is_ok() && account_named(&self.database, &name).await?.is_none() {
            let account = Account {
                password_hash: self.passwords.hash(new_password).await?,
                request_id: request_id.clone(),
                ..Account::new(&name, kind)
            };
            if let Some(created) = self
                .create(
                    account,
                    &name,
                    form.invitation_code,
                    device.user_agent.clone(),
                )
                .await?
            {
                return Ok(created);
            }
        }
        // The name is taken, perhaps by an earlier copy of this very request.
        let account = account_named(&self.database, &name)
            .await?
            .filter(|held| request_id.is_some() && held.request_id == request_id)
            .ok_or_else(|| admitted.err().unwrap_or_else(|| name.taken()))?;
        let passwords = &self.passwords;
        if (&*account.name, account.kind) != (name.as_str(), kind)
            || !passwords
                .is_right(&account, form.password, device.address)
                .await?
        {
            return Err(RequestId::reused());
        }
        self.second_factors
            .require(account.id, Proof::new("", "")?)
            .await?;
        self.add_login(account, device).await
    }

    /// `None` if someone took the name first.
    async fn create(
        &self,
        account: Account,
        name: &Name,
        code: String,
        user_agent: String,
    ) -> Result<Option<Login>> {
        let now = self.clock.now();
        let this = self.clone();
        // A guest may be taking the same name.
        let locks = [display_names::lock_key(name.as_str())];
        let create = move |tx| async move {
            if !this.insert(&tx, &account).await? {
                return Ok(None);
            }
            if account.kind == PlayerKind::Bot {
                this.players.update_listing(&tx, account.id).await?;
            }
            this.invitations.redeem(&tx, &code, account.id).await?;
            let secret = tokens::add_login(&tx, account.id, user_agent, now).await?;
            Ok(Some((account, secret)))
        };
        self.database.transaction(&locks, create).await
    }

    /// False if the name is taken.
    pub async fn insert(&self, tx: &Transaction, account: &Account) -> Result<bool> {
        let is_new = !is_taken(tx, &Name::parse(&account.name)?, account.id).await?
            && store::insert(tx, account, self.clock.now()).await?;
        if is_new {
            self.players
                .outbox
                .publish(tx, PlayerCreated(account.id))
                .await?;
        }
        Ok(is_new)
    }

    /// Makes an account without a password, whose name is `prefix` and a number.
    pub async fn insert_numbered(
        &self,
        tx: &Transaction,
        prefix: &str,
        kind: PlayerKind,
    ) -> Result<Account> {
        // A name that is taken is tried again, a digit longer.
        for digits in 6..=13 {
            let number = rand::random_range(0..10u64.pow(digits as u32));
            let account = Account::new(&Name::parse(&format!("{prefix}-{number:0digits$}"))?, kind);
            if self.insert(tx, &account).await? {
                return Ok(account);
            }
        }
        Err(Error::overloaded())
    }

    /// A built-in bot has no password.
    pub async fn ensure_bot(&self, name: Name) -> Result<PlayerId> {
        let account = Account::new(&name, PlayerKind::Bot);
        let now = self.clock.now();
        let players = self.players.clone();
        let create = move |tx| async move {
            match store::insert(&tx, &account, now).await? {
                true => players.update_listing(&tx, account.id).await,
                false => Ok(()),
            }
        };
        self.database.transaction(&[], create).await?;
        let bot = account_named(&self.database, &name).await?;
        Ok(bot.ok_or_else(PlayerId::not_found)?.id)
    }

    /// An unknown name is refused without a hash. That shows in the timing, but names are public.
    pub async fn log_in(
        &self,
        name: &str,
        password: String,
        proof: Proof,
        device: Device,
    ) -> Result<Login> {
        let name = Name::parse(name).map_err(|_| wrong_credentials())?;
        match account_known_as(&self.database, &name).await? {
            Some(account)
                if self
                    .passwords
                    .is_right(&account, password, device.address)
                    .await? =>
            {
                // First, or a refused login would use up a recovery code.
                Sanction::Suspend
                    .refuse(&self.database, account.id, self.clock.now())
                    .await?;
                self.second_factors.require(account.id, proof).await?;
                self.add_login(account, device).await
            }
            _ => Err(wrong_credentials()),
        }
    }

    /// The caller has checked any second factor.
    pub async fn add_login(&self, account: Account, device: Device) -> Result<Login> {
        let tokens = self.tokens.clone();
        let now = self.clock.now();
        let locks = [account.id.lock_key()];
        let add = move |tx| async move {
            // A change of password since the check must end this login too.
            if !passwords::is_unchanged(&tx, &account).await? {
                return Err(wrong_credentials());
            }
            Sanction::Suspend.refuse(&tx, account.id, now).await?;
            let secret = tokens::add_login(&tx, account.id, device.user_agent, now).await?;
            let oldest = TokenFilter::UnnamedBeyondNewest(account.id, LOGINS_KEPT);
            tokens.revoke_in(&tx, oldest).await?;
            Ok((account, secret))
        };
        self.database.transaction(&locks, add).await
    }

    pub async fn create_guest(&self, device: Device) -> Result<Login> {
        if !site::settings(&self.database).await?.takes_guests() {
            return ErrorReason::GuestsOff.refuse("This site takes no guests. Log in to play.");
        }
        let now = self.clock.now();
        let this = self.clone();
        let create = move |tx| async move {
            let account = this
                .insert_numbered(&tx, "Guest", PlayerKind::Guest)
                .await?;
            schedule_review(&tx, account.id, Some(now + LOGIN_KEPT_UNUSED)).await?;
            let secret = tokens::add_login(&tx, account.id, device.user_agent, now).await?;
            Ok((account, secret))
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
        let locks = [player.lock_key(), display_names::lock_key(name.as_str())];
        let keep = move |tx| async move {
            let account = players::account(&tx, player).await?;
            match (account.kind, is_taken(&tx, &name, player).await?) {
                (PlayerKind::Guest, false) => {
                    site::settings(&tx).await?.admit_newcomer(&invitation)?
                }
                (PlayerKind::Guest, true) => return Err(name.taken()),
                _ if account.name == name.as_str() => return Ok(account),
                _ => {
                    let sentence = "Only a guest can do this, and you already have an account.";
                    return ErrorReason::AlreadyRegistered.refuse(sentence);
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

fn wrong_credentials() -> Error {
    let sentence = "The name or the password is wrong.";
    Error::new(ErrorReason::WrongCredentials, sentence)
}

async fn is_taken(tx: &Transaction, name: &Name, taker: PlayerId) -> Result<bool> {
    Ok(account_known_as(tx, name).await?.is_some()
        || display_names::blocks(tx, name.as_str(), taker).await?)
}
