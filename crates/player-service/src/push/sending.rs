//! Posts to push services. Anyone can name an endpoint, so a dead one must not fill an outbox or raise an
//! alert: a message gets a few tries, from memory.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex},
    time::Duration,
};

use http::StatusCode;
use turnstone_background::Tasks;
use turnstone_domain::{Clock, Error, PlayerId, Result};
use turnstone_http_client::HttpClient;
use turnstone_peers::Context;
use turnstone_storage::{Database, lock};

use super::{
    protocol::{Message, ServerKey},
    store::{self, Subscription},
};

const MOST_UNDER_WAY: usize = 500;
const MOST_FOR_A_PLAYER: usize = 20;
const WAITS_BEFORE_TRIES: [Duration; 3] = [
    Duration::ZERO,
    Duration::from_secs(2),
    Duration::from_secs(10),
];

type UnderWay = Arc<Mutex<HashMap<PlayerId, usize>>>;

#[derive(Clone)]
pub struct Sender {
    database: Database,
    clock: Clock,
    tasks: Tasks,
    http: HttpClient,
    under_way: UnderWay,
}

/// Counts a message as under way, until it is dropped.
struct Place(UnderWay, PlayerId);

impl Drop for Place {
    fn drop(&mut self) {
        lock(&self.0).retain(|&player, count| {
            *count -= usize::from(player == self.1);
            *count > 0
        });
    }
}

fn pushes(result: &'static str) -> metrics::Counter {
    metrics::counter!("turnstone_pushes_total", "result" => result)
}

impl Sender {
    pub fn new(context: &Context, http: HttpClient) -> Self {
        // A rate needs to have seen its counter at zero.
        for result in ["sent", "gone", "failed", "dropped"] {
            pushes(result).increment(0);
        }
        Self {
            database: context.database.clone(),
            clock: context.clock.clone(),
            tasks: context.tasks.clone(),
            http,
            under_way: Arc::default(),
        }
    }

    /// A full sender refuses, so that the outbox asks again. What one player has too many of is dropped.
    pub fn start(
        &self,
        player: PlayerId,
        subscriptions: Vec<Subscription>,
        message: Message,
        key: Arc<ServerKey>,
    ) -> Result<()> {
        if lock(&self.under_way).values().sum::<usize>() >= MOST_UNDER_WAY {
            return Err(Error::overloaded());
        }
        for subscription in subscriptions {
            let Some(place) = self.enter(player) else {
                pushes("dropped").increment(1);
                continue;
            };
            let sending = self
                .clone()
                .send(subscription, message.clone(), key.clone());
            self.tasks.spawn(async move {
                let _place = place;
                let result = sending.await.unwrap_or_else(|error| {
                    tracing::debug!(%error, %player, "a push has failed");
                    "failed"
                });
                pushes(result).increment(1);
            });
        }
        Ok(())
    }

    fn enter(&self, player: PlayerId) -> Option<Place> {
        let mut under_way = lock(&self.under_way);
        let own = under_way.entry(player).or_default();
        (*own < MOST_FOR_A_PLAYER).then(|| {
            *own += 1;
            Place(self.under_way.clone(), player)
        })
    }

    /// Returns the label of its result.
    async fn send(
        self,
        to: Subscription,
        message: Message,
        key: Arc<ServerKey>,
    ) -> Result<&'static str> {
        let mut failure = String::new();
        for wait in WAITS_BEFORE_TRIES {
            tokio::time::sleep(wait).await;
            let now = self.clock.now();
            if message.expires_at <= now {
                return Ok("dropped");
            }
            let request = key.request(&to, &message, now)?;
            failure = match self.http.send(request).await.map(|reply| reply.status()) {
                Ok(status) if status.is_success() => return Ok("sent"),
                Ok(StatusCode::NOT_FOUND | StatusCode::GONE) => {
                    return store::delete_endpoint(&self.database, &to.endpoint)
                        .await
                        .map(|()| "gone");
                }
                Ok(status)
                    if status.is_server_error() || status == StatusCode::TOO_MANY_REQUESTS =>
                {
                    status.to_string()
                }
                Ok(status) => return Err(Error::unavailable(status)),
                Err(error) => error.to_string(),
            };
        }
        Err(Error::unavailable(failure))
    }
}
