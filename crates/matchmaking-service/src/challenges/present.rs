//! Challenges as the API shows them: one, a page, or a stream.

use std::{collections::HashMap, time::Duration};

use futures_util::{Stream, future::join_all};
use turnstone_api::v1::{self, ChallengeStatus, watch_challenges_response::Event};
use turnstone_domain::{ChallengeId, PlayerId, Result, Timestamp, variant};
use turnstone_peers::Names;
use turnstone_rpc::{Cursor, Page, PageRequest};

use super::{Challenge, Challenges, Status, store, watchers::RECENT};

const LATEST: (Timestamp, ChallengeId) = (Timestamp(i64::MAX), ChallengeId::NEWEST);
const MOST_RECENT: i64 = 100;
/// No hint tells when a game that could not be started has been.
const RETRY_START_EVERY: Duration = Duration::from_secs(1);

impl Challenges {
    async fn confirm(&self, challenge: &Challenge) -> Result<()> {
        match challenge.status {
            Status::Accepted { game, .. } => self.outbox.ensure_started(&[game]).await,
            _ => Ok(()),
        }
    }

    /// For the reply to a write, to which "pending" would be no answer. It fails if the game of an
    /// accepted challenge cannot be started yet.
    pub(super) async fn present_settled(
        &self,
        challenge: Challenge,
    ) -> Result<Option<v1::Challenge>> {
        self.confirm(&challenge).await?;
        let names = self.directory.names(challenge.players()).await;
        Ok(Some(message(&challenge, &names)))
    }

    /// An accepted challenge whose game cannot be started yet shows as pending.
    pub(super) async fn present_challenges(&self, challenges: &[Challenge]) -> Vec<v1::Challenge> {
        let players: Vec<_> = challenges.iter().flat_map(Challenge::players).collect();
        let names = self.directory.names(players).await;
        let confirmations: Vec<_> = challenges
            .iter()
            .map(|challenge| self.confirm(challenge))
            .collect();
        let confirmed = challenges.iter().zip(join_all(confirmations).await);
        let shown = confirmed.map(|(&challenge, started)| {
            started.map_or(
                Challenge {
                    status: Status::Pending,
                    ..challenge
                },
                |()| challenge,
            )
        });
        shown.map(|challenge| message(&challenge, &names)).collect()
    }

    /// The pending ones, and then up to `limit` closed ones.
    async fn challenges_of(&self, player: PlayerId, limit: i64) -> Result<Vec<Challenge>> {
        // In this order, one that closes in between is in both lists, not in neither.
        let mut challenges = store::pending(&self.database, player).await?;
        let closed = store::closed(&self.database, player, LATEST, limit).await?;
        challenges.retain(|pending| closed.iter().all(|other| other.id != pending.id));
        challenges.extend(closed);
        Ok(challenges)
    }

    pub(super) async fn page_of_challenges(
        &self,
        player: PlayerId,
        page: PageRequest,
    ) -> Result<Page<Challenge>> {
        let challenges = match &page.after {
            Some(cursor) if cursor.section != 0 => {
                let before = (Timestamp(cursor.key), cursor.id());
                store::closed(&self.database, player, before, page.limit()).await?
            }
            cursor => {
                let before = cursor.as_ref().map_or(ChallengeId::NEWEST, Cursor::id);
                let mut challenges = self.challenges_of(player, page.limit()).await?;
                challenges
                    .retain(|challenge| challenge.closed_at.is_some() || challenge.id < before);
                challenges
            }
        };
        Ok(page.finish(challenges, |last| {
            Cursor::new(
                last.closed_at.is_some().into(),
                last.closed_at.unwrap_or_default().0,
                last.id,
            )
        }))
    }

    pub(super) fn challenge_events(self, player: PlayerId) -> impl Stream<Item = Result<Event>> {
        let mut subscription = self.watchers.hub.subscribe(player);
        async_stream::try_stream! {
            // Whether each was last sent with its final status.
            let mut sent: HashMap<ChallengeId, bool> = HashMap::new();
            let mut synced = Some(Event::Synced(v1::Synced {}));
            loop {
                let news = self.news(player, &mut sent).await?;
                let mut owes_an_end = false;
                for (challenge, message) in news.iter().zip(self.present_challenges(&news).await) {
                    let is_final = message.status() != ChallengeStatus::Pending;
                    owes_an_end |= challenge.closed_at.is_some() && !is_final;
                    if sent.insert(challenge.id, is_final) != Some(is_final) {
                        yield Event::Challenge(message);
                    }
                }
                if let Some(synced) = synced.take() {
                    yield synced;
                }
                let timeout = if owes_an_end { RETRY_START_EVERY } else { RECENT };
                let _ = tokio::time::timeout(timeout, subscription.changes()).await;
            }
        }
    }

    /// The challenges that a stream is behind on. It also forgets those that are long closed.
    async fn news(
        &self,
        player: PlayerId,
        sent: &mut HashMap<ChallengeId, bool>,
    ) -> Result<Vec<Challenge>> {
        let mut current = self.challenges_of(player, MOST_RECENT).await?;
        let cutoff = self.clock.now() - RECENT;
        current.retain(|challenge| challenge.closed_at.is_none_or(|time| time > cutoff));
        let gone: Vec<_> = sent
            .extract_if(|id, _| current.iter().all(|challenge| challenge.id != *id))
            .collect();
        current.retain(|challenge| sent.get(&challenge.id) != Some(&challenge.closed_at.is_some()));
        for (id, was_final) in gone {
            if !was_final {
                current.push(store::challenge(&self.database, id).await?);
            }
        }
        Ok(current)
    }
}

fn message(challenge: &Challenge, names: &Names) -> v1::Challenge {
    let proposal = challenge.proposal;
    let (status, game) = match challenge.status {
        Status::Pending => (ChallengeStatus::Pending, None),
        Status::Accepted { game, .. } => (ChallengeStatus::Accepted, Some(game)),
        Status::Declined => (ChallengeStatus::Declined, None),
        Status::Cancelled => (ChallengeStatus::Cancelled, None),
        Status::Expired => (ChallengeStatus::Expired, None),
    };
    let [game_id, rematch_of_game_id] =
        [game, proposal.rematch_of].map(|id| id.map(|id| id.to_string()).unwrap_or_default());
    v1::Challenge {
        id: challenge.id.to_string(),
        status: status.into(),
        game_id,
        challenger: Some(names.player(proposal.challenger)),
        opponent: challenge.opponent().map(|opponent| names.player(opponent)),
        open: proposal.opponent.is_none(),
        variant: variant::to_proto(proposal.start.variant()),
        time_control: Some(proposal.time_control.into()),
        speed: proposal.time_control.speed().to_proto(),
        rated: proposal.rated,
        color: variant::color_to_proto(proposal.color),
        start_position: variant::unusual_start(&proposal.start).unwrap_or_default(),
        rating_range: proposal.range.to_proto(),
        challenger_rating: names.rating(proposal.challenger, challenge.challenger_rating),
        rematch_of_game_id,
        allow_bots: proposal.allows_bots,
        unlisted: proposal.is_unlisted,
        create_time: Some(challenge.created_at.into()),
        expire_time: (status == ChallengeStatus::Pending).then(|| challenge.expires_at().into()),
    }
}
