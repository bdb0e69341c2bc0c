//! Balances calls over the replicas of another service, and retries them where that is safe.

use std::{
    net::SocketAddr,
    sync::{
        Arc, Mutex,
        atomic::{AtomicUsize, Ordering},
    },
    time::Duration,
};

use backon::{BackoffBuilder, ExponentialBuilder};
use futures_util::future::join_all;
use tonic::Status;
use turnstone_background::{Backlog, Tasks};
use turnstone_domain::{Error, Result};
use turnstone_storage::lock;

use super::{
    Call, ClusterSecret, PeerAddress, placement,
    replica::{Failure, Replica},
};
use crate::{catalog::Placement, frames::Messages};

const RESOLVE_EVERY: Duration = Duration::from_secs(2);
const PROBE_EVERY: Duration = Duration::from_millis(500);
const RETRIES: ExponentialBuilder = ExponentialBuilder::new()
    .with_min_delay(Duration::from_millis(10))
    .with_max_times(4)
    .with_jitter();

#[derive(Clone)]
pub struct Peer(Arc<Inner>);

struct Inner {
    /// Each configured address, with the replicas that it last resolved to.
    addresses: Vec<(PeerAddress, Mutex<Vec<Arc<Replica>>>)>,
    secret: ClusterSecret,
    turn: AtomicUsize,
}

impl Peer {
    pub fn start(addresses: Vec<PeerAddress>, secret: ClusterSecret, tasks: &Tasks) -> Self {
        let addresses = addresses
            .into_iter()
            .map(|address| (address, Mutex::default()))
            .collect();
        let peer = Self(Arc::new(Inner {
            addresses,
            secret,
            turn: AtomicUsize::new(0),
        }));
        tasks.sweep("look up a peer", RESOLVE_EVERY, &peer, Self::resolve);
        tasks.sweep("probe a peer", PROBE_EVERY, &peer, Self::probe);
        peer
    }

    /// A name that fails to resolve keeps its replicas, so an outage of DNS is not one of ours.
    async fn resolve(self) -> Result<Backlog> {
        let lookups = self
            .0
            .addresses
            .iter()
            .map(|(address, replicas)| async move {
                let sockets = address.resolve().await;
                let sockets = sockets
                    .map_err(|e| Error::unavailable(format_args!("{}: {e}", address.host)))?;
                follow(&mut lock(replicas), address, &sockets)
            });
        join_all(lookups)
            .await
            .into_iter()
            .collect::<Result<()>>()
            .map(|()| Backlog::Cleared)
    }

    async fn probe(self) -> Result<Backlog> {
        join_all(self.replicas().iter().map(|replica| replica.probe())).await;
        Ok(Backlog::Cleared)
    }

    fn replicas(&self) -> Vec<Arc<Replica>> {
        self.0
            .addresses
            .iter()
            .flat_map(|(_, replicas)| lock(replicas).clone())
            .collect()
    }

    /// The ready replica that suits `call` best, or else the next in turn. If none is ready, any is worth a try.
    fn pick(&self, call: &Call, placement: Placement) -> Option<Arc<Replica>> {
        let (ready, unready): (Vec<_>, Vec<_>) =
            self.replicas().into_iter().partition(|r| r.is_ready());
        if let Some(best) = placement::best(placement, call, &ready) {
            return Some(best.clone());
        }
        let candidates = if ready.is_empty() { unready } else { ready };
        let turn = self.0.turn.fetch_add(1, Ordering::Relaxed);
        candidates.get(turn.checked_rem(candidates.len())?).cloned()
    }

    pub(super) async fn call(&self, call: &Call) -> Result<Messages, Status> {
        let mut waits = RETRIES.build();
        let mut placement = call.method.placement;
        loop {
            // A second attempt goes to any replica.
            let attempt = match self.pick(call, std::mem::replace(&mut placement, Placement::Any)) {
                Some(replica) => replica.send(call, &self.0.secret).await,
                None => Err(Failure::NotSent(
                    Error::unavailable("a peer has no address").into(),
                )),
            };
            let error = match attempt {
                Ok(messages) => return Ok(messages),
                Err(Failure::NotSent(error)) => error,
                Err(Failure::Unanswered(error)) if call.method.is_safe_to_repeat(&call.message) => {
                    error
                }
                Err(Failure::Unanswered(error) | Failure::Refused(error)) => return Err(error),
            };
            tokio::time::sleep(waits.next().ok_or(error)?).await;
        }
    }
}

/// Drops the replicas that are gone and adds the new ones. The rest keep their connections.
pub(super) fn follow(
    replicas: &mut Vec<Arc<Replica>>,
    address: &PeerAddress,
    sockets: &[SocketAddr],
) -> Result<()> {
    replicas.retain(|replica| sockets.contains(&replica.socket));
    for &socket in sockets {
        if replicas.iter().all(|replica| replica.socket != socket) {
            replicas.push(Arc::new(Replica::new(address, socket)?));
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn the_replicas_follow_what_a_name_resolves_to() {
        let [a, b, c] = [1, 2, 3].map(|host| SocketAddr::from(([127, 0, 0, host], 8080)));
        let address = "game".parse().unwrap();
        let mut replicas = Vec::new();
        follow(&mut replicas, &address, &[a, b]).unwrap();
        let kept = replicas[1].clone();
        follow(&mut replicas, &address, &[c, b, c]).unwrap();
        assert_eq!(
            replicas
                .iter()
                .map(|replica| replica.socket)
                .collect::<Vec<_>>(),
            [b, c]
        );
        assert!(Arc::ptr_eq(&replicas[0], &kept));
    }
}
