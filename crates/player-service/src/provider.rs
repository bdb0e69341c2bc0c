//! Logging in through an OpenID Connect provider. An account belongs to an issuer and a subject, and never
//! to an address, which a provider may let anyone claim.

mod grpc;
mod protocol;

use std::sync::Arc;

use turnstone_api::v1::{ErrorReason, FinishProviderLoginRequest};
use turnstone_domain::{OrRefuse, PlayerKind, Result};
use turnstone_storage::Database;

use crate::accounts::{Accounts, Login};
use crate::players::{Account, Name};
use crate::{display_names, identities};
pub use protocol::Client;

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

    async fn log_in(&self, request: FinishProviderLoginRequest) -> Result<Login> {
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
            let account = match name.map(|name| Account::new(&name, PlayerKind::Human)) {
                Some(account) if accounts.insert(&tx, &account).await? => account,
                _ => {
                    accounts
                        .insert_numbered(&tx, "Player", PlayerKind::Human)
                        .await?
                }
            };
            identities::insert(&tx, account.id, &identity)
                .await
                .map(|()| account)
        };
        let account = self.database.transaction(&locks, find_or_make).await?;
        self.accounts.add_login(account).await
    }
}
