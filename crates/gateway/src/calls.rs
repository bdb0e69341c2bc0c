//! What happens to a call in any protocol: limits, authentication, and the hand-over to its service.

use std::{net::IpAddr, pin::pin, time::Instant};

use bytes::Bytes;
use futures_util::{StreamExt, future::OptionFuture};
use http::{HeaderMap, Request};
use tonic::{Status, body::Body};
use tracing::Instrument;
use turnstone_api::v1::{Access, Admission, ErrorReason, SignIn};
use turnstone_domain::{Error, Result};
use turnstone_rpc::{
    Caller, Layer,
    catalog::{self, Method},
    frames::{self, Messages},
    mesh::{self, Call},
};

use crate::{Gateway, access, framing::Framing, limits::BodyRoom, tokens::Identity};

/// Internal RPCs do not exist as far as a client can tell. A method without a role is the health
/// check.
pub fn public_method(path: &str) -> Result<&'static Method> {
    let is_public =
        |method: &&Method| method.access != Access::Unspecified || method.role.is_none();
    catalog::find(path)
        .filter(is_public)
        .ok_or_else(catalog::unknown_method)
}

/// Reading a larger message takes long enough to hold up a move.
const LARGEST_LIGHT_BODY: usize = 16 << 10;

/// A service must have this much room left for each call that the address has under way there. So of
/// those who call, the one who uses most is refused first.
const ROOM_FOR_EACH_OWN: usize = 4;

const LONGEST_USER_AGENT: usize = 200;

fn user_agent(headers: &HeaderMap) -> Option<Box<str>> {
    let text = headers.get(http::header::USER_AGENT)?.to_str().ok()?;
    Some(text.get(..LONGEST_USER_AGENT).unwrap_or(text).into())
}

/// Whether the token is good is found out later, once the call has been admitted.
pub fn class_of(method: &Method, headers: &HeaderMap) -> Admission {
    method.class(headers.contains_key(http::header::AUTHORIZATION))
}

impl Gateway {
    /// `unpack` gets the request's body and gives its message, which `decode` turns into protobuf. A stream's
    /// messages come back in `framing`, and a unary reply as it is.
    pub(crate) async fn forward(
        &self,
        method: &'static Method,
        request: Request<Body>,
        address: IpAddr,
        framing: Framing,
        unpack: impl FnOnce(Bytes) -> Result<Bytes>,
        decode: impl FnOnce(Bytes) -> Result<Bytes>,
    ) -> Result<Messages, Status> {
        let started = Instant::now();
        let (head, body) = request.into_parts();
        // Pinned in place, or the future around it would hold it twice.
        let forwarded = pin!(async {
            let limits = self.0.limits.as_ref();
            let room = limits
                .map(|limits| limits.room_for_body(address))
                .transpose()?;
            let reserve = |room: &mut Option<BodyRoom>, bytes| {
                room.as_mut().map_or(Ok(()), |room| room.grow(bytes))
            };
            let (body, _room) = mesh::read_body(body, mesh::LARGEST_REQUEST, room, reserve).await?;
            // Taken after the body, whose pace is up to the client.
            let received_at = Instant::now();
            let class = class_of(method, &head.headers);
            let mut turn = None;
            if let Some(limits) = limits {
                limits.admit_address(address, method.sign_in)?;
                turn = Some(limits.turns.take(address, method.role, class).await?);
            }
            let spare = ROOM_FOR_EACH_OWN * turn.as_ref().map_or(0, |turn| turn.others);
            let room = self.0.mesh.refuse_if_full(method, class, spare);
            room.inspect_err(|_| self.0.refused_moves.note(method, class))?;
            let identity = self.admit(method, &head.headers, address).await?;
            let caller = identity.map(|identity| identity.credential.principal());
            if access::needs_public_site(caller, method) {
                Box::pin(self.0.site.require_public(caller)).await?;
            }
            let body = unpack(body)?;
            if body.len() > LARGEST_LIGHT_BODY {
                turnstone_scheduler::mark_heavy().await;
            }
            let message = decode(body)?;
            let mut call = Call::new(method, message);
            call.caller = caller;
            if method.sign_in != SignIn::Unspecified {
                call.user_agent = user_agent(&head.headers);
            }
            call.address = limits.map(|_| address);
            call.timeout = mesh::requested_timeout(&head.headers);
            call.received_at = received_at;
            mesh::name_subjects(&call);
            match method.is_stream() {
                true => Box::pin(self.open_stream(call, identity, address, framing)).await,
                false => self.0.mesh.send(call).await.inspect_err(|status| {
                    if ErrorReason::of(status) == Some(ErrorReason::Overloaded) {
                        self.0.refused_moves.note(method, class);
                    }
                }),
            }
        });
        let recorded = async {
            let reply = forwarded.await;
            mesh::record_call(Layer::Gateway, method, reply.as_ref().err(), started);
            reply
        };
        recorded
            .instrument(mesh::call_span(Layer::Gateway, method, &head.headers, None))
            .await
    }

    async fn admit(
        &self,
        method: &Method,
        headers: &HeaderMap,
        address: IpAddr,
    ) -> Result<Option<Identity>> {
        if method.sign_in != SignIn::Unspecified || method.role.is_none() {
            return Ok(None);
        }
        let Some(identity) = self.0.tokens.identify(headers, address).await? else {
            return if method.access == Access::Anyone {
                Ok(None)
            } else {
                Err(Caller::missing())
            };
        };
        // Behind a proxy, a call that did not pass it may be from a bot inside the cluster.
        if let Some(probe) = &self.0.probe
            && identity.credential.principal().caller().is_some()
            && (self.0.trusted_proxies.is_empty() || headers.contains_key("x-forwarded-for"))
        {
            probe.note_call();
        }
        if let Some(limits) = &self.0.limits {
            limits.admit_principal(identity.credential.principal())?;
        }
        identity.credential.admit(method)?;
        Ok(Some(identity))
    }

    async fn open_stream(
        &self,
        call: Call,
        identity: Option<Identity>,
        address: IpAddr,
        framing: Framing,
    ) -> Result<Messages, Status> {
        let caller = identity.map(|identity| identity.credential.principal());
        let slot = self
            .0
            .limits
            .as_ref()
            .map(|limits| limits.open_stream(caller, address))
            .transpose()?;
        let limits = self
            .0
            .limits
            .as_ref()
            .filter(|_| call.class() == Admission::Heavy);
        let heavy_slot = limits
            .map(|limits| limits.open_heavy_stream(address))
            .transpose()?;
        let token_death = identity.map(|identity| self.0.tokens.until_dead(identity));
        let deadline = call
            .timeout
            .and_then(|timeout| call.received_at.checked_add(timeout));
        let method = call.method;
        let privacy = access::needs_public_site(caller, method)
            .then(|| Box::pin(self.0.site.until_private(caller)));
        let messages = self.0.mesh.send(call).await?;
        let messages = match method.is_shared() {
            true => self.0.shared_games.follow(messages, framing),
            false => messages
                .map(move |message| Ok(framing.frame(method, message?)?))
                .boxed(),
        };
        let messages = frames::until(messages, async move {
            let _slots = (slot, heavy_slot);
            let lapse = deadline.map(|deadline| tokio::time::sleep_until(deadline.into()));
            tokio::select! {
                Some(error) = OptionFuture::from(token_death) => error,
                Some(error) = OptionFuture::from(privacy) => error,
                Some(()) = OptionFuture::from(lapse) => Error::deadline_passed(),
                else => std::future::pending().await,
            }
        });
        Ok(frames::until_shutdown(messages, self.0.closing.clone()))
    }
}
