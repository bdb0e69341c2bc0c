//! Logging in through an OpenID Connect provider. An account belongs to an issuer and a subject, and never
//! to an address, which a provider may let anyone claim.

mod grpc;
mod protocol;

use std::{sync::Arc, time::Duration};

use turnstone_api::v1::{ErrorReason, FinishProviderLoginRequest};
use turnstone_domain::{Error, OrRefuse, PlayerKind, Result};
use turnstone_storage::Database;

use crate::accounts::{Accounts, Device, Login};
use crate::players::{self, Account, Name};
use crate::second_factors::Proof;
use crate::{codes, display_names, identities, site};
pub use protocol::Client;

const TIME_FOR_SECOND_FACTOR: Duration = Duration::from_mins(5);

pub struct Provider {
    pub database: Database,
    pub accounts: Accounts,
    pub client: Option<Arc<Client>>,
}

impl Provider {
    fn client(&self) -> Result<&Client> {
        let sentence = "This site has no provider. Log in with a name and a password.";
        self.client
            .as_deref()
            .or_refuse(ErrorReason::ProviderOff, sentence)
    }

    /// The provider's code works once, so a player who has a second factor gets a ticket to come back with.
    async fn log_in(&self, request: FinishProviderLoginRequest, device: Device) -> Result<Login> {
        let proof = Proof::new(&request.second_factor_code, "")?;
        let now = self.accounts.clock.now();
        let ticket = request.ticket.clone();
        let account = match &*ticket {
            "" => self.find_or_make(request).await?,
            ticket => {
                let owner = codes::owner(&self.database, ticket, codes::TICKET, now).await;
                let too_late = Error::new(
                    ErrorReason::ProviderRefused,
                    "This login has taken too long. Start it again.",
                );
                let owner =
                    owner.map_err(|error| if error.is_passing() { error } else { too_late })?;
                players::account(&self.database, owner).await?
            }
        };
        if let Err(refusal) = self
            .accounts
            .second_factors
            .require(account.id, proof)
            .await
        {
            if !ticket.is_empty() {
                return Err(refusal);
            }
            let issue = move |tx| async move {
                codes::issue(&tx, account.id, codes::TICKET, now + TIME_FOR_SECOND_FACTOR).await
            };
            return Err(
                refusal.with_metadata([("ticket", self.database.transaction(&[], issue).await?)])
            );
        }
        if !ticket.is_empty() {
            codes::discard(&self.database, &ticket).await?;
        }
        self.accounts.add_login(account, device).await
    }

    async fn find_or_make(&self, request: FinishProviderLoginRequest) -> Result<Account> {
        let invitation = request.invitation_code.clone();
        let (identity, suggested) = self.client()?.finish(request).await?;
        let name = Name::parse_new(&suggested).ok();
        let mut locks = vec![identity.lock_key()];
        locks.extend(
            name.iter()
                .map(|name| display_names::lock_key(name.as_str())),
        );
        let accounts = self.accounts.clone();
        let find_or_make = move |tx| async move {
            if let Some(account) = identities::account_of(&tx, &identity).await? {
                return Ok(account);
            }
            site::settings(&tx).await?.admit_newcomer(&invitation)?;
            let account = match name.map(|name| Account::new(&name, PlayerKind::Human)) {
                Some(account) if accounts.insert(&tx, &account).await? => account,
                _ => {
                    accounts
                        .insert_numbered(&tx, "Player", PlayerKind::Human)
                        .await?
                }
            };
            accounts
                .invitations
                .redeem(&tx, &invitation, account.id)
                .await?;
            identities::insert(&tx, account.id, &identity)
                .await
                .map(|()| account)
        };
        self.database.transaction(&locks, find_or_make).await
    }
}
