use std::{net::IpAddr, ops::Deref, time::Duration};

use turnstone_api::v1::ErrorReason;
use turnstone_domain::{OrRefuse, PlayerId, Result};

use crate::{Caller, Key, Principal, mesh::Call};

/// A request's message, which it derefs to, and who sent it.
pub struct Request<T> {
    pub(crate) decoded: T,
    pub(crate) call: Call,
}

impl<T> Deref for Request<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.decoded
    }
}

impl<T> Request<T> {
    pub fn into_inner(self) -> T {
        self.decoded
    }

    pub fn principal(&self) -> Result<Principal> {
        self.call.caller.ok_or_else(Caller::missing)
    }

    pub fn caller(&self) -> Result<Caller> {
        self.principal()?.caller().ok_or_else(Key::not_a_player)
    }

    pub fn service_key(&self) -> Result<Key> {
        self.principal()?.key().ok_or_else(Key::missing)
    }

    pub fn player(&self) -> Result<PlayerId> {
        Ok(self.caller()?.player)
    }

    /// The calling player, or `None` for a visitor or a service key.
    pub fn viewer(&self) -> Option<PlayerId> {
        Some(self.call.caller?.caller()?.player)
    }

    /// The player that a field names, where empty means the caller.
    pub fn named_player(&self, player_id: &str) -> Result<PlayerId> {
        let named = PlayerId::from_optional(player_id)?.or(self.viewer());
        let sentence = "Name a player, or log in to mean yourself.";
        named.or_refuse(ErrorReason::InvalidField, sentence)
    }

    /// The address to count wrong passwords against. A gateway without rate limits gives none.
    pub fn client_address(&self) -> Option<IpAddr> {
        self.call.address
    }

    /// Of a call that logs in. It may be empty.
    pub fn user_agent(&self) -> String {
        self.call.user_agent.as_deref().unwrap_or_default().into()
    }

    pub fn is_from_admin(&self) -> bool {
        self.caller().is_ok_and(|caller| caller.is_admin)
    }

    /// How long the request has spent inside the cluster, on token checks and retries.
    pub fn delay(&self) -> Duration {
        self.call.received_at.elapsed()
    }
}
