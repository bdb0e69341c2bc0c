//! Lets concurrent callers share one statement, transaction or call, which costs little more than
//! one of their own. A batch is whatever arrived while the last one ran, so a lone caller never waits.

#[cfg(test)]
mod tests;

use std::{collections::BTreeSet, sync::Arc, time::Duration};

use futures_util::{
    FutureExt,
    future::{BoxFuture, join_all},
};
use tokio::sync::{mpsc, oneshot};
use tracing::{Instrument, Span};
use turnstone_api::v1::ErrorReason;
use turnstone_domain::{Error, Result};

use crate::{Database, LockKey, Transaction, database::BackEnd};

const WAITING_REQUESTS: usize = 4096;
/// At two locks a request, this fits the 64 that PostgreSQL sets aside for a transaction.
const LARGEST_BATCH: usize = 32;
/// How long a slow batch may hold up the next.
pub(crate) const LONGEST_HOLD_UP: Duration = Duration::from_millis(25);

/// Takes requests of type `Q`, and gives each an `A`. A batch begins after its requests were made, so
/// it reads nothing staler than their own reads would have.
pub struct Batches<Q, A>(mpsc::Sender<Waiting<Q, A>>);

struct Waiting<Q, A> {
    request: Q,
    locks: Vec<LockKey>,
    span: Span,
    reply: oneshot::Sender<Result<A>>,
}

type Work<Q, A> =
    Arc<dyn Fn(Vec<Q>, Vec<LockKey>) -> BoxFuture<'static, Result<Vec<A>>> + Send + Sync>;

impl<Q, A> Clone for Batches<Q, A> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<Q: Clone + Send + 'static, A: Send + 'static> Batches<Q, A> {
    /// `answer` answers a batch's requests, in their order.
    pub fn of_calls<S, F>(state: &S, answer: fn(S, Vec<Q>) -> F) -> Self
    where
        S: Clone + Send + Sync + 'static,
        F: Future<Output = Result<Vec<A>>> + Send + 'static,
    {
        let state = state.clone();
        let work = move |requests, _| answer(state.clone(), requests).boxed();
        Self::start(Arc::new(work), LARGEST_BATCH, LONGEST_HOLD_UP)
    }

    /// Returns once the commit is durable. Dropping the future cancels nothing.
    pub async fn commit(&self, locks: Vec<LockKey>, request: Q) -> Result<A> {
        let (reply, answer) = oneshot::channel();
        let waiting = Waiting {
            request,
            locks,
            span: Span::current(),
            reply,
        };
        self.0.try_send(waiting).map_err(|error| match error {
            mpsc::error::TrySendError::Full(_) => Error::overloaded(),
            closed => Error::unavailable(closed),
        })?;
        answer.await.map_err(Error::unavailable)?
    }

    pub async fn call(&self, request: Q) -> Result<A> {
        self.commit(Vec::new(), request).await
    }

    pub(crate) fn start(work: Work<Q, A>, largest: usize, longest_hold_up: Duration) -> Self {
        let (sender, mut queue) = mpsc::channel(WAITING_REQUESTS);
        tokio::spawn(async move {
            let mut waiting = Vec::new();
            while !waiting.is_empty() || queue.recv_many(&mut waiting, largest).await > 0 {
                // Requests that came in one read reach here one by one, so the rest get their turn first.
                while waiting.len() < largest {
                    tokio::task::yield_now().await;
                    let before = waiting.len();
                    waiting.extend(
                        std::iter::from_fn(|| queue.try_recv().ok()).take(largest - before),
                    );
                    if waiting.len() == before {
                        break;
                    }
                }
                let batch = take_compatible(&mut waiting);
                let are_full = batch.len() == largest && queue.len() >= largest;
                let running = tokio::spawn(settle(work.clone(), batch));
                // Waiting lets the next batch grow, which gains nothing once both are full.
                if !are_full && !longest_hold_up.is_zero() {
                    let _ = tokio::time::timeout(longest_hold_up, running).await;
                }
            }
        });
        Self(sender)
    }
    /// Each batch is one transaction, under the locks of all of its requests. No two of those name the same lock.
    /// `body` answers a batch's requests, in their order. Its error fails them all, so a refusal of one
    /// belongs in `A`, and must come before that request's writes.
    pub fn of_transactions<S, F>(
        database: &Database,
        state: S,
        body: fn(S, Transaction, Vec<Q>) -> F,
    ) -> Self
    where
        S: Clone + Send + Sync + 'static,
        F: Future<Output = Result<Vec<A>>> + Send + 'static,
    {
        let longest_hold_up = match database.back_end {
            // Its writer gives concurrent transactions one commit anyway.
            BackEnd::Sqlite(_) => Duration::ZERO,
            BackEnd::Postgres(_) => LONGEST_HOLD_UP,
        };
        let database = database.clone();
        let work = move |requests, locks: Vec<LockKey>| {
            let database = database.clone();
            let state = state.clone();
            let body = move |tx| body(state, tx, requests);
            async move { database.transaction(&locks, body).await }.boxed()
        };
        Self::start(Arc::new(work), LARGEST_BATCH, longest_hold_up)
    }
}

/// Leaves each request that shares a lock with an earlier one, taken or not, so none waits for ever.
fn take_compatible<Q, A>(waiting: &mut Vec<Waiting<Q, A>>) -> Vec<Waiting<Q, A>> {
    let mut named = BTreeSet::new();
    let is_free = |each: &mut Waiting<Q, A>| {
        let is_free = !each.locks.iter().any(|lock| named.contains(lock));
        named.extend(each.locks.iter().copied());
        is_free
    };
    waiting.extract_if(.., is_free).collect()
}

async fn settle<Q: Clone, A>(work: Work<Q, A>, batch: Vec<Waiting<Q, A>>) {
    match attempt(&work, &batch).await {
        // One damaged row must not fail the others. After a fault, nothing has been committed.
        Err(error) if batch.len() > 1 && error.reason() == ErrorReason::ServerFault => {
            let alone = batch.into_iter().map(|waiting| {
                let batch = vec![waiting];
                attempt(&work, &batch).map(|answers| answer(batch, answers))
            });
            join_all(alone).await;
        }
        answers => answer(batch, answers),
    }
}

/// The work joins the trace of the batch's first request.
fn attempt<Q: Clone, A>(
    work: &Work<Q, A>,
    batch: &[Waiting<Q, A>],
) -> impl Future<Output = Result<Vec<A>>> + use<Q, A> {
    let requests = batch.iter().map(|each| each.request.clone()).collect();
    let locks = batch.iter().flat_map(|each| &each.locks).copied().collect();
    let span = batch
        .first()
        .map_or_else(Span::none, |first| first.span.clone());
    work(requests, locks).instrument(span)
}

fn answer<Q, A>(batch: Vec<Waiting<Q, A>>, answers: Result<Vec<A>>) {
    let answers = answers.and_then(|answers| match answers.len() == batch.len() {
        true => Ok(answers),
        false => Err(Error::fault("a batch has the wrong number of answers")),
    });
    match answers {
        Ok(answers) => {
            for (waiting, answer) in batch.into_iter().zip(answers) {
                let _ = waiting.reply.send(Ok(answer));
            }
        }
        Err(error) => {
            for waiting in batch {
                let _ = waiting.reply.send(Err(error.clone()));
            }
        }
    }
}
