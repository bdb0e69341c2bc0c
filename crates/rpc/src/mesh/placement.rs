//! Picks the replica that serves a call at the least cost. Any other would give the same answer.

use std::{
    hash::{BuildHasher, BuildHasherDefault, DefaultHasher},
    sync::Arc,
};

use prost::Message;
use turnstone_api::v1::CreateTicketRequest;

use super::{Call, replica::Replica};
use crate::{Rpc, catalog::Placement};

/// `None` if any will do.
pub(super) fn best<'a>(
    placement: Placement,
    call: &Call,
    ready: &'a [Arc<Replica>],
) -> Option<&'a Arc<Replica>> {
    match placement {
        Placement::Any => None,
        Placement::ByGame => home_of(call.method.game_in(&call.message)?, ready),
        Placement::Together => {
            first_with_room(ready).or_else(|| among_busy(pool_in(call).as_deref(), ready))
        }
    }
}

/// Rendezvous hashing: every gateway picks the same, and a replica's going moves only its own games.
fn home_of<'a>(
    key: &[u8],
    replicas: impl IntoIterator<Item = &'a Arc<Replica>>,
) -> Option<&'a Arc<Replica>> {
    let hasher = BuildHasherDefault::<DefaultHasher>::new();
    replicas
        .into_iter()
        .max_by_key(|replica| hasher.hash_one((key, replica.socket)))
}

/// Every gateway fills the replicas in the same order.
fn first_with_room(replicas: &[Arc<Replica>]) -> Option<&Arc<Replica>> {
    home_of(&[], replicas.iter().filter(|replica| replica.has_room()))
}

/// A pool's tickets stay together, where they can be paired before they are stored, unless that replica has a
/// quarter more than its share. Any other call goes to the least busy.
fn among_busy<'a>(pool: Option<&[u8]>, replicas: &'a [Arc<Replica>]) -> Option<&'a Arc<Replica>> {
    let Some(pool) = pool else {
        return replicas
            .iter()
            .min_by_key(|replica| replica.calls_under_way());
    };
    let all: usize = replicas
        .iter()
        .map(|replica| replica.calls_under_way())
        .sum();
    let is_within_share =
        |replica: &&Arc<Replica>| 4 * replicas.len() * replica.calls_under_way() <= 5 * all;
    home_of(pool, replicas.iter().filter(is_within_share))
}

/// What the requests for one pool's tickets have in common.
fn pool_in(call: &Call) -> Option<Vec<u8>> {
    let is_ticket = call.method.uri.path() == CreateTicketRequest::PATH;
    let mut request = is_ticket
        .then(|| CreateTicketRequest::decode(&*call.message))?
        .ok()?;
    request.request_id.clear();
    request.allow_bots = false;
    Some(request.encode_to_vec())
}

#[cfg(test)]
mod tests {
    use std::{net::SocketAddr, time::Duration};

    use super::*;
    use crate::mesh::{PeerAddress, peer::follow};

    #[tokio::test]
    async fn games_spread_over_the_replicas_and_stay_when_another_goes() {
        let sockets = [1, 2, 3].map(|host| SocketAddr::from(([127, 0, 0, host], 8080)));
        let mut replicas = Vec::new();
        follow(&mut replicas, &"game".parse().unwrap(), &sockets).unwrap();
        let mut on_the_last = 0;
        for game in (0..900u32).map(u32::to_be_bytes) {
            let home = home_of(&game, &replicas).unwrap().socket;
            if home == sockets[2] {
                on_the_last += 1;
            } else {
                assert_eq!(home_of(&game, &replicas[..2]).unwrap().socket, home);
            }
        }
        assert!((240..360).contains(&on_the_last), "{on_the_last}");
    }

    #[tokio::test]
    async fn replicas_are_filled_in_one_order_and_a_starved_one_is_passed_over() {
        let address: PeerAddress = "http://matchmaking:8080".parse().unwrap();
        let sockets = [1, 2, 3].map(|host| SocketAddr::from(([127, 0, 0, host], 8080)));
        let mut replicas = Vec::new();
        follow(&mut replicas, &address, &sockets).unwrap();
        let first = first_with_room(&replicas).unwrap().clone();
        let mut calls = Vec::new();
        let mut loads_after = |more: usize, replicas: &[Arc<Replica>]| {
            let choice =
                || first_with_room(replicas).or_else(|| among_busy(Some(b"a pool"), replicas));
            calls.extend((0..more).map(|_| choice().unwrap().begin_call()));
            let mut loads: Vec<_> = replicas.iter().map(|each| each.calls_under_way()).collect();
            loads.sort();
            loads
        };
        assert_eq!(loads_after(64, &replicas), [0, 0, 64]);
        replicas.reverse();
        assert_eq!(loads_after(70, &replicas), [6, 64, 64]);
        assert_eq!(loads_after(58, &replicas), [64; 3]);
        assert_eq!(loads_after(20, &replicas), [64, 64, 84]);
        assert_eq!(loads_after(388, &replicas), [100, 250, 250]);
        assert_eq!(among_busy(None, &replicas).unwrap().calls_under_way(), 100);

        drop(calls);
        let choice = || first_with_room(&replicas).unwrap().socket;
        first.note_probe(Duration::from_millis(30));
        assert_eq!(choice(), first.socket);
        first.note_probe(Duration::from_millis(60));
        assert_ne!(choice(), first.socket);
        first.note_probe(Duration::from_millis(1));
        first.note_probe(Duration::from_millis(1));
        assert_eq!(choice(), first.socket);
    }
}
