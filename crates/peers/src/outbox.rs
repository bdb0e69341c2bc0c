//! Carries an effect on another service: at least once, in any order.
//!
//! A service that uses it creates this table:
//!
//! ```sql
//! CREATE TABLE x_outbox (
//!     id TEXT NOT NULL PRIMARY KEY, method TEXT NOT NULL, request BYTEA NOT NULL,
//!     created_at BIGINT NOT NULL, due_at BIGINT NOT NULL, attempts BIGINT NOT NULL,
//!     refused_at BIGINT);
//! CREATE INDEX x_outbox_due ON x_outbox (due_at);
//! ```

mod lanes;
pub mod set_aside;

use std::{
    collections::HashMap,
    sync::{Arc, Mutex},
    time::Duration,
};

use futures_util::{
    FutureExt, StreamExt,
    future::{Shared, join_all, try_join_all},
    stream,
};
use moka::sync::Cache;
use tokio::sync::{mpsc, oneshot};
use turnstone_api::internal::v1::RecordAuditRequest;
use turnstone_background::Backlog;
use turnstone_domain::{Actor, EntryId, Error, Result, Timestamp};
use turnstone_rpc::{
    Principal, Role, Rpc, catalog,
    mesh::{Call, LONGEST_CALL},
};
use turnstone_storage::{
    Batches, Database, DueRows, FromRow, Read, Transaction, Value, lock, params, row,
};

use crate::{Context, events::Event};
use lanes::Lanes;
use set_aside::NEVER;

const BATCH: i64 = 128;
const WAITING_MESSAGES: usize = 4096;
/// To one receiver.
const DELIVERIES_AT_ONCE: usize = 64;
const DELETED_AT_ONCE: usize = 512;
/// Lets delivered messages gather, so that they share a commit.
const BETWEEN_DELETIONS: Duration = Duration::from_millis(20);

const CLAIM_RENEWED_EVERY: Duration = Duration::from_secs(5);
const MOST_STEPS: i64 = 10;
/// How long a first delivery is awaited, before the one who waits makes another.
const FIRST_DELIVERY_TIMEOUT: Duration = Duration::from_millis(250);
const RECEIPTS_KEPT_FOR: Duration = Duration::from_secs(5);

/// Resolves once a message's first delivery has succeeded, and fails if it did not.
type Receipt = Shared<oneshot::Receiver<()>>;
type Fresh = (OutboxMessage, Option<oneshot::Sender<()>>);

#[derive(Clone, Copy)]
pub struct Timing {
    /// The wait before a retry grows by this with each attempt.
    pub back_off_step: Duration,
    pub longest_delivery: Duration,
    /// A message is set aside once it has been refused for this long. An outage is no refusal.
    pub given_up_after: Duration,
}

#[derive(Clone)]
pub struct Outbox(Arc<Inner>);

struct Inner {
    context: Context,
    table: &'static str,
    timing: Timing,
    lanes: Lanes,
    /// A delivery's, until the sweep has logged it.
    failure: Mutex<Option<Error>>,
    fresh: mpsc::Sender<Fresh>,
    /// By the ids of the awaited messages that this process has just posted.
    receipts: Cache<String, Receipt>,
    delivered: mpsc::Sender<String>,
    reads: Batches<String, Option<OutboxMessage>>,
}

row! {
    #[derive(Clone)]
    pub(crate) struct OutboxMessage {
        id: String,
        method: String,
        request: Vec<u8>,
    }
}

impl OutboxMessage {
    fn new<R: Rpc>(id: String, request: R) -> Self {
        Self {
            id,
            method: R::PATH.into(),
            request: request.encode_to_vec(),
        }
    }

    fn receiver(&self) -> Option<Role> {
        catalog::find(&self.method)?.role
    }

    pub(crate) fn unnamed(request: impl Rpc) -> Self {
        Self::new(EntryId::generate().to_string(), request)
    }
}

/// In the order of `ids`.
async fn read_messages(
    (database, table): (Database, &'static str),
    ids: Vec<String>,
) -> Result<Vec<Option<OutboxMessage>>> {
    let sql = format!("SELECT id, method, request FROM {table} WHERE id = ANY($1)");
    let found: Vec<OutboxMessage> = database
        .few(&sql, params![Value::list(ids.clone())])
        .await?;
    Ok(ids
        .iter()
        .map(|id| found.iter().find(|message| message.id == *id).cloned())
        .collect())
}

impl Outbox {
    pub fn start(context: &Context, table: &'static str) -> Self {
        let timing = Timing {
            back_off_step: Duration::from_secs(1),
            longest_delivery: LONGEST_CALL,
            given_up_after: Duration::from_hours(24),
        };
        Self::with_timing(context, table, timing)
    }

    pub fn with_timing(context: &Context, table: &'static str, timing: Timing) -> Self {
        let (fresh, fresh_messages) = mpsc::channel(WAITING_MESSAGES);
        let (delivered, delivered_ids) = mpsc::channel(WAITING_MESSAGES);
        let outbox = Self(Arc::new(Inner {
            context: context.clone(),
            table,
            timing,
            lanes: Lanes::default(),
            failure: Mutex::default(),
            fresh,
            receipts: Cache::builder()
                .max_capacity(WAITING_MESSAGES as u64)
                .time_to_live(RECEIPTS_KEPT_FOR)
                .build(),
            delivered,
            reads: Batches::of_calls(&(context.database.clone(), table), read_messages),
        }));
        context
            .tasks
            .spawn(outbox.clone().deliver_fresh(fresh_messages));
        context
            .tasks
            .spawn(outbox.clone().delete_delivered(delivered_ids));
        context.tasks.sweep(
            "relay the outbox",
            Duration::from_millis(250),
            &outbox,
            Self::deliver_overdue,
        );
        context.tasks.sweep(
            "measure the outbox",
            Duration::from_secs(5),
            &outbox,
            Self::measure,
        );
        outbox
    }

    /// Commits each subscriber's reaction to `event` together with its cause.
    pub async fn publish(&self, tx: &Transaction, event: impl Event) -> Result<()> {
        let context = &self.0.context;
        let is_wanted = |message: &OutboxMessage| {
            message.receiver() != Some(Role::Event) || context.feed_demand.wants_events()
        };
        let messages = context.subscriptions.messages_for(&event).into_iter();
        let fresh = messages.filter(is_wanted).map(|message| (message, None));
        self.post_all(tx, fresh.collect()).await
    }

    /// Commits a command together with its cause: a call of the idempotent RPC that takes `request`.
    pub async fn post(&self, tx: &Transaction, id: String, request: impl Rpc) -> Result<()> {
        self.post_all(tx, vec![(OutboxMessage::new(id, request), None)])
            .await
    }

    /// As [`Outbox::post`], for messages that [`Outbox::deliver_now`] is about to be asked for.
    pub(crate) async fn post_awaited(
        &self,
        tx: &Transaction,
        requests: Vec<(String, impl Rpc)>,
    ) -> Result<()> {
        let awaited = |(id, request): (String, _)| {
            let Self(outbox) = self.clone();
            let key = id.clone();
            let (done, receipt) = oneshot::channel();
            tx.after_commit(move || outbox.receipts.insert(key, receipt.shared()));
            (OutboxMessage::new(id, request), Some(done))
        };
        let messages = requests.into_iter().map(awaited).collect();
        self.post_all(tx, messages).await
    }

    async fn post_all(&self, tx: &Transaction, messages: Vec<Fresh>) -> Result<()> {
        // This replica delivers them right after the commit. The sweep is for when that fails.
        let now = self.0.context.clock.now();
        let sql = format!(
            "INSERT INTO {} (id, method, request, created_at, due_at, attempts) VALUES ($1, $2, $3, $4, $5, 0)",
            self.0.table
        );
        let due = now + self.0.timing.back_off_step;
        let row = |(message, _): &Fresh| {
            params![&*message.id, &*message.method, &*message.request, now, due]
        };
        tx.run_each(&sql, messages.iter().map(row).collect())
            .await?;
        let fresh = self.0.fresh.clone();
        tx.after_commit(move || {
            for message in messages {
                let _ = fresh.try_send(message);
            }
        });
        Ok(())
    }

    /// As [`Outbox::post`], for a message that nothing will ask for by its id.
    pub async fn post_unnamed(&self, tx: &Transaction, request: impl Rpc) -> Result<()> {
        self.post_all(tx, vec![(OutboxMessage::unnamed(request), None)])
            .await
    }

    /// Has player-service add what an admin or a service key did to the audit log.
    pub async fn audit(
        &self,
        tx: &Transaction,
        actor: Actor,
        action: &str,
        subject: impl ToString,
        detail: &str,
    ) -> Result<()> {
        let entry_id = EntryId::generate().to_string();
        let (admin_id, key_id) = match actor {
            Actor::CommandLine => Default::default(),
            Actor::Admin(admin) => (admin.to_string(), String::new()),
            Actor::Key(key) => (String::new(), key.to_string()),
        };
        let request = RecordAuditRequest {
            entry_id: entry_id.clone(),
            admin_id,
            key_id,
            action: action.into(),
            subject: subject.to_string(),
            detail: detail.into(),
        };
        self.post(tx, entry_id, request).await
    }

    /// As [`Outbox::audit`], for what players may also do for themselves, which is not logged.
    pub async fn audit_if_key(
        &self,
        tx: &Transaction,
        principal: Principal,
        action: &str,
        subject: impl ToString,
        detail: impl ToString,
    ) -> Result<()> {
        if principal.key().is_some() {
            let detail = detail.to_string();
            self.audit(tx, principal.actor(), action, subject, &detail)
                .await?;
        }
        Ok(())
    }

    /// Delivers those of the messages `ids` that still wait. Returns the ones that failed.
    pub(crate) async fn deliver_now(
        &self,
        ids: impl Iterator<Item = String>,
    ) -> Result<HashMap<String, Error>> {
        let in_doubt = async |id: String| match self.0.receipts.get(&id) {
            Some(receipt) => (tokio::time::timeout(FIRST_DELIVERY_TIMEOUT, receipt).await
                != Ok(Ok(())))
            .then_some(id),
            None => Some(id),
        };
        let ids: Vec<_> = join_all(ids.map(in_doubt))
            .await
            .into_iter()
            .flatten()
            .collect();

        let messages = try_join_all(ids.into_iter().map(|id| self.0.reads.call(id))).await?;
        Ok(self
            .deliver_all(messages.into_iter().flatten().collect())
            .await)
    }

    /// Returns the failures, by the ids of their messages.
    async fn deliver_all(&self, messages: Vec<OutboxMessage>) -> HashMap<String, Error> {
        let deliver = |message: OutboxMessage| async move {
            let id = message.id.clone();
            Some((id, self.deliver(message).await.err()?))
        };
        let results = stream::iter(messages)
            .map(deliver)
            .buffer_unordered(DELIVERIES_AT_ONCE);
        results.filter_map(std::future::ready).collect().await
    }

    async fn deliver(
        &self,
        OutboxMessage {
            id,
            method,
            request,
        }: OutboxMessage,
    ) -> Result<()> {
        let method = catalog::find(&method).ok_or_else(catalog::unknown_method)?;
        let mut call = Call::new(method, request.into());
        call.longest = self.0.timing.longest_delivery;
        self.0.context.mesh.unary(call).await?;
        let _ = self.0.delivered.try_send(id);
        Ok(())
    }

    async fn deliver_fresh(self, mut messages: mpsc::Receiver<Fresh>) {
        while let Some((message, done)) = messages.recv().await {
            self.dispatch(message, done);
        }
    }

    /// Delivers a message in its receiver's lane. If that is full, a later sweep comes back to it.
    fn dispatch(&self, message: OutboxMessage, done: Option<oneshot::Sender<()>>) {
        let Some(place) = self.0.lanes.enter(message.receiver(), &message.id) else {
            return;
        };
        let outbox = self.clone();
        self.0.context.tasks.spawn(async move {
            let id = message.id.clone();
            let delivery = async {
                let _turn = place.turn().await;
                outbox.deliver(message).await
            };
            let result = tokio::select! {
                result = delivery => result,
                never = outbox.keep_claimed(&id) => match never {},
            };
            match (result, done) {
                (Ok(()), Some(done)) => _ = done.send(()),
                (Ok(()), None) => {}
                // If this fails too, the message is simply due again.
                (Err(error), _) => _ = outbox.reschedule(&id, error).await,
            }
        });
    }

    /// Keeps other replicas off a message whose delivery is slow.
    async fn keep_claimed(&self, id: &str) -> std::convert::Infallible {
        let Inner { context, table, .. } = &*self.0;
        loop {
            tokio::time::sleep(CLAIM_RENEWED_EVERY).await;
            let sql = format!("UPDATE {table} SET due_at = $2 WHERE id = $1 AND due_at < $2");
            let until = context.clock.now() + 2 * CLAIM_RENEWED_EVERY;
            let _ = context.database.run(&sql, params![id, until]).await;
        }
    }

    async fn reschedule(&self, id: &str, error: Error) -> Result<()> {
        let Inner {
            context,
            table,
            timing,
            ..
        } = &*self.0;
        let now = context.clock.now();
        if let Some(wait) = error.postponement() {
            // It starts afresh, so it neither backs off nor counts as late.
            let sql = format!(
                "UPDATE {table} SET created_at = $2, due_at = $2, attempts = 0 WHERE id = $1"
            );
            return context.database.run(&sql, params![id, now + wait]).await;
        }
        *lock(&self.0.failure) = Some(error.clone());
        if error.is_passing() {
            return Ok(());
        }
        // It is tried ever more rarely, after a tenth of the time since its first refusal.
        let sql = format!(
            "UPDATE {table} SET refused_at = COALESCE(refused_at, $2),
                 due_at = CASE WHEN refused_at < $3 THEN $4 ELSE due_at + COALESCE($2 - refused_at, 0) / 10 END
             WHERE id = $1 AND due_at < $4 RETURNING due_at, method"
        );
        let values = params![id, now, now - timing.given_up_after, NEVER];
        for mut row in context.database.write(sql, values).await? {
            if let (NEVER, method) = <(Timestamp, String)>::read(&mut row)? {
                tracing::warn!(%error, id, method, "{table} has set a message aside; see `turnstone outbox`");
            }
        }
        Ok(())
    }

    async fn delete_delivered(self, mut ids: mpsc::Receiver<String>) {
        let sql = format!("DELETE FROM {} WHERE id = ANY($1)", self.0.table);
        let mut batch = Vec::new();
        while ids.recv_many(&mut batch, DELETED_AT_ONCE).await > 0 {
            // A row that stays is only delivered again.
            let _ = self
                .0
                .context
                .database
                .write(&sql, params![Value::list(batch.drain(..))])
                .await;
            if ids.len() < DELETED_AT_ONCE {
                tokio::time::sleep(BETWEEN_DELETIONS).await;
            }
        }
    }

    async fn deliver_overdue(self) -> Result<Backlog> {
        let Inner { context, table, .. } = &*self.0;
        let due = DueRows::new(
            table,
            "due_at <= $1 ORDER BY due_at",
            context.clock.now(),
            BATCH,
        );
        let claim = format!(
            "attempts = attempts + 1,
             due_at = CAST($1 AS BIGINT) + {} * CASE WHEN attempts < {MOST_STEPS} THEN attempts + 1 ELSE {MOST_STEPS} END",
            self.0.timing.back_off_step.as_millis()
        );
        let messages: Vec<OutboxMessage> = due
            .update(&context.database, &claim, "id, method, request")
            .await?;
        let backlog = Backlog::after(messages.len(), BATCH);
        messages
            .into_iter()
            .for_each(|message| self.dispatch(message, None));
        // Only once it has caught up, since a sweep that fails rests.
        let failure = lock(&self.0.failure).take_if(|_| backlog == Backlog::Cleared);
        failure.map_or(Ok(backlog), Err)
    }

    async fn measure(self) -> Result<Backlog> {
        let Inner { context, table, .. } = &*self.0;
        let sql = format!(
            "SELECT MIN(created_at) FROM
                 (SELECT created_at FROM {table} WHERE due_at > 0 AND due_at < $1 ORDER BY due_at LIMIT 10000) AS limited"
        );
        // Not `value`, which may hold up the thread: this can read many rows.
        let oldest: Option<Timestamp> = context
            .database
            .all(&sql, params![NEVER])
            .await?
            .pop()
            .flatten();
        let lag = oldest.map_or(Duration::ZERO, |oldest| context.clock.now().since(oldest));
        metrics::gauge!("turnstone_outbox_lag_seconds", "outbox" => *table).set(lag);
        let set_aside = set_aside::count(&context.database, table).await?;
        metrics::gauge!("turnstone_outbox_set_aside", "outbox" => *table).set(set_aside as f64);
        Ok(Backlog::Cleared)
    }
}
