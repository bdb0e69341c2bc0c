//! What the services that store only ids need to know of players.

use std::{
    collections::HashMap,
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering::SeqCst},
    },
    time::Duration,
};

use moka::sync::Cache;
use turnstone_api::{
    internal::v1::{CheckContactRequest, GetPlayersRequest, PlayerFacts},
    v1::{self, ErrorReason},
};
use turnstone_background::{Hints, Topic};
use turnstone_domain::{
    BUILT_IN_BOT_PREFIX, Clock, Error, IntegrationId, PlayerId, PlayerKind, Refuse, Result,
    Timestamp,
};
use turnstone_rpc::{Key, Mesh, Principal};

const CACHED_PLAYERS: u64 = 100_000;
/// A hint ends an entry sooner, unless it is lost.
const KEPT_FOR: Duration = Duration::from_secs(60);
const PLAYERS_PER_CALL: usize = 500;
/// A reply goes out without names rather than wait longer for them.
const TIMEOUT: Duration = Duration::from_secs(1);
/// The key of a hint about every player.
pub const EVERYONE: u128 = 0;

#[derive(Clone)]
pub struct Directory {
    mesh: Mesh,
    clock: Clock,
    known: Cache<PlayerId, Arc<PlayerFacts>>,
    hints_heard: Arc<AtomicU64>,
}

/// The result of one look-up.
#[derive(Default)]
pub struct Names(HashMap<PlayerId, Arc<PlayerFacts>>);

impl Names {
    pub(crate) fn facts(&self, id: PlayerId) -> Option<&PlayerFacts> {
        self.0.get(&id).map(|facts| &**facts)
    }

    pub fn knows(&self, id: PlayerId) -> bool {
        self.0.contains_key(&id)
    }

    /// Whether it is one of the built-in bots.
    pub fn is_computer(&self, id: PlayerId) -> bool {
        self.player(id).name.starts_with(BUILT_IN_BOT_PREFIX)
    }

    /// `None` for a player who is not known.
    pub fn kind(&self, id: PlayerId) -> Option<PlayerKind> {
        Some(PlayerKind::from_proto(
            self.facts(id)?.player.as_ref()?.kind,
        ))
    }

    /// Whether a game between these known players may change their ratings.
    pub fn can_be_rated(&self, players: [PlayerId; 2]) -> bool {
        let [one, other] = players.map(|player| self.kind(player));
        one.zip(other)
            .is_some_and(|(one, other)| one.can_be_rated_against(other))
    }

    /// Whether the account is closed or suspended.
    pub fn is_inactive(&self, id: PlayerId, now: Timestamp) -> bool {
        self.facts(id).is_some_and(|facts| {
            facts.player.as_ref().is_some_and(|player| player.closed)
                || facts
                    .suspended_until
                    .is_some_and(|until| now < until.into())
        })
    }
    pub fn player(&self, id: PlayerId) -> v1::Player {
        let known = self.0.get(&id).and_then(|facts| facts.player.clone());
        known.unwrap_or_else(|| v1::Player {
            id: id.to_string(),
            ..Default::default()
        })
    }

    pub fn belongs_to(&self, id: PlayerId, integration: IntegrationId) -> bool {
        self.facts(id)
            .is_some_and(|facts| IntegrationId::parse(&facts.issuer) == Some(integration))
    }

    /// As an integration's keys see the player.
    pub fn player_for(&self, id: PlayerId, integration: IntegrationId) -> v1::Player {
        let own = self.facts(id).filter(|_| self.belongs_to(id, integration));
        v1::Player {
            external_id: own
                .map(|facts| facts.external_id.clone())
                .unwrap_or_default(),
            ..self.player(id)
        }
    }

    /// False if that could not be found out.
    pub fn shows_ratings(&self, id: PlayerId) -> bool {
        self.facts(id).is_some_and(|facts| !facts.hides_ratings)
    }

    /// False if that could not be found out.
    pub fn shows_presence(&self, id: PlayerId) -> bool {
        self.facts(id).is_some_and(|facts| !facts.hides_presence)
    }

    pub fn wants_push(&self, id: PlayerId) -> bool {
        self.facts(id).is_some_and(|facts| facts.wants_push)
    }

    /// 0 if it is not shown.
    pub fn rating(&self, id: PlayerId, rating: i32) -> i32 {
        if self.shows_ratings(id) { rating } else { 0 }
    }
}

impl Directory {
    pub fn new(mesh: Mesh, clock: Clock, hints: &Hints) -> Self {
        let known = Cache::builder()
            .max_capacity(CACHED_PLAYERS)
            .time_to_live(KEPT_FOR)
            .build();
        let cache = known.clone();
        let hints_heard = Arc::<AtomicU64>::default();
        let count = hints_heard.clone();
        hints.listen(Topic::Player, move |hint| {
            count.fetch_add(1, SeqCst);
            match hint.key {
                EVERYONE => cache.invalidate_all(),
                key => cache.invalidate(&PlayerId::from_bits(key)),
            }
        });
        Self {
            mesh,
            clock,
            known,
            hints_heard,
        }
    }

    /// Never fails: a name that cannot be had is left empty.
    pub async fn names(&self, ids: impl IntoIterator<Item = PlayerId>) -> Names {
        let mut names = Names::default();
        let _ = self.look_up(ids.into_iter().collect(), &mut names).await;
        names
    }

    /// Refuses an id that player-service does not know. If it cannot be asked, the id passes.
    pub async fn refuse_unknown(&self, id: PlayerId) -> Result<()> {
        match self.facts(id).await {
            Err(error) if error.reason() == ErrorReason::PlayerNotFound => Err(error),
            _ => Ok(()),
        }
    }

    /// Fails unless the player is known to exist.
    pub async fn facts(&self, id: PlayerId) -> Result<Arc<PlayerFacts>> {
        self.require_all(&[id])
            .await?
            .0
            .remove(&id)
            .ok_or_else(PlayerId::not_found)
    }

    /// Fails if player-service cannot be asked, but not for an unknown id.
    pub async fn all_known(&self, ids: Vec<PlayerId>) -> Result<Names> {
        let mut names = Names::default();
        let looked_up = self.look_up(ids, &mut names).await;
        looked_up.map(|()| names).map_err(Error::unavailable)
    }

    pub async fn require_all(&self, ids: &[PlayerId]) -> Result<Names> {
        let names = self.all_known(ids.into()).await?;
        ids.iter()
            .all(|id| names.0.contains_key(id))
            .then_some(names)
            .ok_or_else(PlayerId::not_found)
    }

    /// Fails unless all are players of the key's integration.
    pub async fn require_own(&self, key: Key, ids: &[PlayerId]) -> Result<Names> {
        let names = self.require_all(ids).await?;
        if !ids.iter().all(|&id| names.belongs_to(id, key.integration)) {
            let sentence =
                "A key can do this only with players whom its integration has signed in.";
            return ErrorReason::NotYourPlayer.refuse(sentence);
        }
        Ok(names)
    }

    /// Whom a request acts for: the caller, or the player whom a service key names.
    pub async fn acting_player(
        &self,
        principal: Principal,
        player_id: &str,
    ) -> Result<(PlayerId, PlayerKind)> {
        let key = match principal {
            Principal::Key(key) => key,
            Principal::Player(caller) => {
                return match PlayerId::from_optional(player_id)? {
                    Some(other) if other != caller.player => ErrorReason::NotYourPlayer
                        .refuse("Only a service key can act for another player."),
                    _ => Ok((caller.player, caller.kind)),
                };
            }
        };
        let player = PlayerId::from_request(player_id)?;
        let names = self.require_own(key, &[player]).await?;
        if names.is_inactive(player, self.clock.now()) {
            return ErrorReason::AccountSuspended.refuse("This account is suspended or closed.");
        }
        Ok((player, PlayerKind::from_proto(names.player(player).kind)))
    }

    pub async fn kind(&self, id: PlayerId) -> Result<PlayerKind> {
        Ok(PlayerKind::from_proto(
            self.facts(id)
                .await?
                .player
                .as_ref()
                .map_or(0, |player| player.kind),
        ))
    }

    /// The limits of the player's membership.
    pub async fn tier(&self, id: PlayerId) -> Result<v1::Tier> {
        Ok(self.facts(id).await?.tier.clone().unwrap_or_default())
    }

    pub async fn refuse_muted(&self, id: PlayerId) -> Result<()> {
        let facts = self.facts(id).await?;
        match facts
            .muted_until
            .filter(|&until| Timestamp::from(until) > self.clock.now())
        {
            Some(_) => Err(Error::sanctioned(
                ErrorReason::Muted,
                facts.mute.clone().unwrap_or_default(),
            )),
            None => Ok(()),
        }
    }

    /// Fails if either ignores the other, or the recipient is gone. It is never cached.
    pub async fn check_contact(
        &self,
        sender: PlayerId,
        recipient: PlayerId,
        in_words: bool,
    ) -> Result<()> {
        let request = CheckContactRequest {
            sender_id: sender.to_string(),
            recipient_id: recipient.to_string(),
            in_words,
        };
        self.mesh.call(request).await
    }

    /// As [`Names::wants_push`]. Each move of a slow game asks.
    pub async fn wants_push(&self, id: PlayerId) -> bool {
        match self.cached(id) {
            Some(facts) => facts.wants_push,
            None => Box::pin(self.names([id])).await.wants_push(id),
        }
    }

    fn cached(&self, id: PlayerId) -> Option<Arc<PlayerFacts>> {
        self.known.get(&id).filter(|facts| {
            facts
                .tier_end_time
                .is_none_or(|end| Timestamp::from(end) > self.clock.now())
        })
    }

    async fn look_up(&self, mut ids: Vec<PlayerId>, Names(found): &mut Names) -> Result<()> {
        ids.sort_unstable();
        ids.dedup();
        found.extend(ids.iter().filter_map(|&id| Some((id, self.cached(id)?))));
        ids.retain(|id| !found.contains_key(id));
        for batch in ids.chunks(PLAYERS_PER_CALL) {
            let player_ids = batch.iter().map(ToString::to_string).collect();

            let request = GetPlayersRequest { player_ids };
            let heard_before = self.hints_heard.load(SeqCst);
            let reply = self.mesh.call_within(TIMEOUT, request).await?;
            for facts in reply.players.into_iter().map(Arc::new) {
                let id =
                    PlayerId::from_request(facts.player.as_ref().map_or("", |player| &player.id))?;
                self.known.insert(id, facts.clone());
                // It may have been read before a change whose hint has already come.
                if self.hints_heard.load(SeqCst) != heard_before {
                    self.known.invalidate(&id);
                }
                found.insert(id, facts);
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use futures_util::{FutureExt, StreamExt, future, stream};
    use prost::Message;
    use turnstone_api::internal::v1::GetPlayersResponse;
    use turnstone_background::Hint;
    use turnstone_rpc::{Rpc, mesh::Routes};

    use super::*;

    #[tokio::test]
    async fn an_answer_that_a_change_overtakes_is_not_kept() {
        let id = PlayerId::generate();
        let hints = Hints::in_process(true);
        let mesh = Mesh::new(HashMap::new());
        let directory = Directory::new(mesh.clone(), Clock::default(), &hints);
        let calls = Arc::<AtomicU64>::default();
        let counted = calls.clone();
        let answer = move |_| {
            let hides_ratings = counted.fetch_add(1, SeqCst) > 0;
            if !hides_ratings {
                hints.publish(
                    Topic::Player,
                    Hint {
                        key: id.bits(),
                        item: 0,
                    },
                );
            }
            let player = Some(Names::default().player(id));
            let players = vec![PlayerFacts {
                player,
                hides_ratings,
                ..Default::default()
            }];
            let reply = GetPlayersResponse { players }.encode_to_vec();
            future::ok(stream::iter([Ok(reply.into())]).boxed()).boxed()
        };
        let mut routes = Routes::default();
        routes.add_untyped(GetPlayersRequest::PATH, Box::new(answer));
        mesh.serve(routes);

        for hides in [false, true, true] {
            assert_eq!(directory.facts(id).await.unwrap().hides_ratings, hides);
        }
        assert_eq!(calls.load(SeqCst), 2);
    }
}
