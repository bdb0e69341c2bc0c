//! Posts events to webhooks. Each webhook is a lane of its own, which one replica at a time works on, in
//! rounds: first the retries that are due, then the events that are new. While its endpoint is down, it takes few new
//! events, so they wait in the feed.

mod log;
mod posting;
pub mod store;

use std::time::Duration;

use turnstone_api::{internal::v1::ListLiveKeysRequest, v1::KeyScope};
use turnstone_background::{Backlog, Tasks};
use turnstone_domain::{Clock, Error, IntegrationId, KeyScopes, Result, Timestamp, WebhookId};
use turnstone_http_client::HttpClient;
use turnstone_peers::Outbox;
use turnstone_rpc::Mesh;
use turnstone_storage::Database;

use crate::{
    feed::Feed,
    webhooks::{self, Webhook},
};
use posting::{Attempt, Posted};
pub use posting::{attempts, secret_text};

/// If a replica dies, its lanes are free after this long.
const LEASE: Duration = Duration::from_secs(6);
const CLAIMED_AT_ONCE: i64 = 100;
const EVENTS_IN_A_ROUND: i64 = 200;
const LONGEST_PAUSE_OF_A_LANE: Duration = Duration::from_secs(10);
const LONGEST_WAIT_FOR_A_RETRY: Duration = Duration::from_hours(1);
const DEAD_AFTER: Duration = Duration::from_hours(3 * 24);
const GONE: i32 = 410;

#[derive(Clone)]
pub struct Deliveries {
    pub database: Database,
    pub clock: Clock,
    pub mesh: Mesh,
    pub tasks: Tasks,
    pub outbox: Outbox,
    pub http: HttpClient,
    pub feed: Feed,
}

struct Round {
    /// The webhook as the round found it.
    before: Webhook,
    attempts: Vec<Attempt>,
    has_new_events: bool,
    /// Retries of events that are gone, or hidden by now.
    dropped: Vec<i64>,
    tried_through: i64,
    has_more: bool,
}

/// A second after the first failure, and twice as long after each further one.
fn back_off(failures: i32, longest: Duration) -> Duration {
    Duration::from_secs(1 << (failures - 1).clamp(0, 20)).min(longest)
}

impl Deliveries {
    pub async fn start_due_lanes(self) -> Result<Backlog> {
        let due = webhooks::store::claim_due(
            &self.database,
            self.clock.now(),
            LEASE.as_millis(),
            CLAIMED_AT_ONCE,
        )
        .await?;
        for &id in &due {
            let this = self.clone();
            self.tasks.spawn(async move {
                // After a failure, the lane is due again when its lease ends.
                if let Err(error) = this.work(id).await {
                    tracing::debug!(%error, %id, "a webhook's round has failed");
                }
            });
        }
        Ok(Backlog::after(due.len(), CLAIMED_AT_ONCE))
    }

    async fn work(&self, id: WebhookId) -> Result<()> {
        loop {
            let webhook = webhooks::store::get(&self.database, id).await?;
            if !webhook.is_enabled {
                return Ok(());
            }
            let round = tokio::select! {
                round = self.post_round(webhook) => round?,
                error = self.keep_claimed(id) => return Err(error),
            };
            let Some(round) = round else {
                return self.wait_for_key(id).await;
            };
            if !self.conclude(round).await? {
                return Ok(());
            }
        }
    }

    /// Revoking an integration's keys must stop its webhooks too.
    async fn may_read(&self, integration: IntegrationId) -> Result<bool> {
        let mut keys = self
            .mesh
            .call(ListLiveKeysRequest {})
            .await?
            .keys
            .into_iter();
        Ok(keys.any(|key| {
            IntegrationId::parse(&key.integration_id) == Some(integration)
                && KeyScopes::from_proto(&key.scopes).contains(KeyScope::Events)
        }))
    }

    /// The lane is due again when its lease ends.
    async fn wait_for_key(&self, id: WebhookId) -> Result<()> {
        let now = self.clock.now();
        let wait = move |tx| async move {
            let mut webhook = webhooks::store::locked(&tx, id).await?;
            if now.since(*webhook.failing_since.get_or_insert(now)) >= DEAD_AFTER {
                switch_off(
                    &mut webhook,
                    "Its integration had no key for events for 3 days.",
                );
            }
            webhooks::store::save(&tx, webhook).await
        };
        self.database.transaction(&[], wait).await
    }

    async fn keep_claimed(&self, id: WebhookId) -> Error {
        loop {
            tokio::time::sleep(LEASE / 3).await;
            if let Err(error) =
                webhooks::store::put_off(&self.database, id, self.clock.now() + LEASE).await
            {
                return error;
            }
        }
    }

    /// `None` if the integration may not read.
    async fn post_round(&self, webhook: Webhook) -> Result<Option<Round>> {
        if !self.may_read(webhook.integration_id).await? {
            return Ok(None);
        }
        // So that moves are still recorded for a while if it is switched off.
        if webhook.types.has_moves() {
            self.feed.demand_moves().await?;
        }
        let most = if webhook.failures > 0 {
            1
        } else {
            EVENTS_IN_A_ROUND
        };
        let mut dropped = store::due(&self.database, webhook.id, self.clock.now(), most).await?;
        let retries = self.feed.present(&dropped, webhook.integration_id).await?;
        dropped.retain(|number| retries.iter().all(|(shown, _)| shown != number));
        let run = self
            .feed
            .run_after(webhook.tried_through, &webhook.types, most)
            .await?;
        let new = self
            .feed
            .present(&run.numbers, webhook.integration_id)
            .await?;

        let mut attempts = self
            .post_all(&webhook, Attempt::has_failed, &retries)
            .await?
            .attempts;
        let Posted {
            attempts: first_attempts,
            first_left_out,
        } = self
            .post_all(&webhook, Attempt::found_it_down, &new)
            .await?;
        attempts.extend(first_attempts);
        Ok(Some(Round {
            before: webhook,
            attempts,
            has_new_events: !new.is_empty(),
            dropped,
            tried_through: first_left_out.map_or(run.through, |number| number - 1),
            has_more: run.has_more || first_left_out.is_some(),
        }))
    }

    /// Stores what came of a round. Tells whether this replica goes on with another.
    async fn conclude(&self, round: Round) -> Result<bool> {
        let id = round.before.id;
        let now = self.clock.now();
        let conclude = move |tx| async move {
            let mut webhook = webhooks::store::locked(&tx, id).await?;
            if let Some(since) = webhook.failing_since
                && round.attempts.iter().any(Attempt::has_succeeded)
            {
                store::retry_now(&tx, id, since, now).await?;
            }
            for attempt in &round.attempts {
                let count = store::record(&tx, id, attempt, now).await?;
                if attempt.has_failed() {
                    let retry_at = now + back_off(count, LONGEST_WAIT_FOR_A_RETRY);
                    store::schedule(&tx, id, attempt.event_number, retry_at).await?;
                }
            }

            // Unless it has been moved or replayed meanwhile.
            if webhook.url == round.before.url {
                judge(&mut webhook, &round, now);
            }
            if webhook.replays == round.before.replays {
                webhook.tried_through = round.tried_through;
            }
            store::forget(&tx, id, round.dropped).await?;
            let goes_on = round.has_more && webhook.failures == 0;
            webhook.retry_at = store::next_retry(&tx, id).await?;
            webhook.due_at = match webhook.failures {
                0 if goes_on => now + LEASE,
                0 => now,
                failures => now + back_off(failures, LONGEST_PAUSE_OF_A_LANE),
            };
            webhooks::store::save(&tx, webhook).await.map(|()| goes_on)
        };
        self.database.transaction(&[], conclude).await
    }
}

/// A healthy endpoint may keep refusing some events, so those slow no lane down.
fn judge(webhook: &mut Webhook, round: &Round, now: Timestamp) {
    let Round { attempts, .. } = round;
    if attempts.iter().any(|attempt| attempt.http_status == GONE) {
        return switch_off(webhook, "It answered 410 Gone.");
    }
    if attempts.iter().any(Attempt::has_succeeded) {
        return webhook.forget_failures();
    }
    if attempts.is_empty() || !round.has_new_events && webhook.failing_since.is_none() {
        return;
    }
    webhook.failures = match attempts.iter().all(Attempt::found_it_down) {
        true => webhook.failures + 1,
        false => 0,
    };
    if now.since(*webhook.failing_since.get_or_insert(now)) >= DEAD_AFTER {
        switch_off(webhook, "Nothing got through for 3 days.");
    }
}

fn switch_off(webhook: &mut Webhook, reason: &str) {
    tracing::warn!(id = %webhook.id, reason, "a webhook is switched off");
    webhook.is_enabled = false;
    webhook.disabled_reason = reason.into();
}
