//! Service keys. Those with one name belong to one integration, so a key can be replaced without a break.

mod store;

use std::time::Duration;

use turnstone_api::{
    internal::v1::{ListLiveKeysResponse, LiveKey},
    v1::{self, ErrorReason},
};
use turnstone_domain::{Actor, Clock, Error, KeyId, KeyScopes, Refuse, RequestId, Result, text};
use turnstone_peers::FeedDemand;
use turnstone_storage::{Database, LockKey};

use crate::{audit, tokens::Secret};
use store::Key;
pub use store::tables;

const MOST_KEYS: usize = 200;
const USE_NOTED_EVERY: Duration = Duration::from_mins(1);

#[derive(Clone)]
pub struct Keys {
    pub database: Database,
    pub clock: Clock,
}

impl From<Key> for v1::ServiceKey {
    fn from(key: Key) -> Self {
        Self {
            id: key.id.to_string(),
            name: key.name,
            scopes: key.scopes.to_proto(),
            create_time: Some(key.created_at.into()),
            last_use_time: key.used_at.map(Into::into),
        }
    }
}

impl From<Key> for LiveKey {
    fn from(key: Key) -> Self {
        Self {
            token_hash: key.hash.unwrap_or_default(),
            key_id: key.id.to_string(),
            integration_id: key.integration_id.to_string(),
            scopes: key.scopes.to_proto(),
        }
    }
}

impl Keys {
    /// Returns once the event feed records what the key will do.
    pub async fn create(
        &self,
        by: Actor,
        request: v1::CreateKeyRequest,
    ) -> Result<v1::CreateKeyResponse> {
        let name = text::line("A key's name", &request.name, 1..=60)?;
        let scopes = KeyScopes::from_request(&request.scopes)?;
        if scopes.is_empty() {
            return Err(Error::invalid_field("A key needs at least one scope."));
        }
        let request_id = RequestId::from_request(&request.request_id)?;
        let secret = Secret::generate(turnstone_rpc::Key::PREFIX);
        let hash = secret.hash();
        let now = self.clock.now();
        let create = move |tx| async move {
            let live = store::all_live(&tx).await?;
            let is_first = live
                .iter()
                .all(|key| now.since(key.created_at) < FeedDemand::NOTICED_WITHIN);
            let is_repeat = |key: &&Key| request_id.is_some() && key.request_id == request_id;
            if let Some(first) = live.iter().find(is_repeat) {
                store::set_hash(&tx, first.id, hash).await?;
                return RequestId::repeat(
                    (first.clone(), is_first),
                    first.name == name && first.scopes == scopes,
                );
            }
            if live.len() >= MOST_KEYS {
                let sentence =
                    format!("A site may have {MOST_KEYS} service keys. Revoke one first.");
                return ErrorReason::TooManyKeys.refuse(sentence);
            }
            let key = Key {
                id: KeyId::generate(),
                hash: Some(hash),
                integration_id: store::integration_named(&tx, name.to_lowercase()).await?,
                name,
                scopes,
                request_id,
                created_at: now,
                used_at: None,
            };
            key.clone().insert(&tx, "").await?;
            let detail = format!("{}: {}", key.name, scopes.names());
            audit::record(&tx, by, "CreateKey", key.id, &detail, now).await?;
            Ok((key, is_first))
        };
        let (key, is_first) = self
            .database
            .transaction(&[LockKey::new("keys", "all")], create)
            .await?;
        if is_first {
            tokio::time::sleep(FeedDemand::NOTICED_WITHIN).await;
        }
        Ok(v1::CreateKeyResponse {
            key: Some(key.into()),
            secret: secret.0,
        })
    }

    pub async fn list(&self) -> Result<Vec<v1::ServiceKey>> {
        let keys = store::all_live(&self.database).await?;
        Ok(keys.into_iter().map(Into::into).collect())
    }

    pub async fn revoke(&self, by: Actor, id: KeyId) -> Result<()> {
        let now = self.clock.now();
        let revoke = move |tx| async move {
            let key = store::get(&tx, id).await?;
            if key.hash.is_none() {
                return Ok(());
            }
            store::revoke(&tx, id, now).await?;
            audit::record(&tx, by, "RevokeKey", id, &key.name, now).await
        };
        self.database
            .transaction(&[LockKey::new("keys", "all")], revoke)
            .await
    }

    pub(crate) async fn all_live(&self) -> Result<ListLiveKeysResponse> {
        let keys = store::all_live(&self.database).await?;
        // So that nothing is lost between revoking a leaked key and making the next.
        let lately = self.clock.now() - FeedDemand::EVENTS_KEPT_FOR;
        Ok(ListLiveKeysResponse {
            has_readers: !keys.is_empty()
                || store::any_revoked_since(&self.database, lately).await?,
            keys: keys
                .into_iter()
                .map(|key| Key { hash: None, ..key }.into())
                .collect(),
        })
    }

    /// Those that are live. It counts as a use.
    pub(crate) async fn check(&self, hashes: Vec<Vec<u8>>) -> Result<Vec<LiveKey>> {
        let now = self.clock.now();
        let keys = store::with_hashes(&self.database, hashes).await?;
        for key in &keys {
            if key
                .used_at
                .is_none_or(|time| now.since(time) >= USE_NOTED_EVERY)
            {
                // The next check tries again, and this one still holds.
                let _ = store::note_use(&self.database, key.id, now).await;
            }
        }
        Ok(keys.into_iter().map(Into::into).collect())
    }
}
