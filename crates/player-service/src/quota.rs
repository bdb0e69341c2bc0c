//! Limits on how often someone does something. They are in the database, so they hold across replicas.

mod store;

use std::{fmt::Display, time::Duration};

use turnstone_api::v1::ErrorReason;
use turnstone_domain::{Error, Result, Timestamp};
use turnstone_storage::Transaction;

pub use store::tables;

pub const DAY: Duration = Duration::from_hours(24);

/// So many in a period, which starts with the first.
pub struct Quota {
    most: i64,
    /// Such as "messages a minute". It also keeps one quota's counts apart from another's.
    unit: &'static str,
    period: Duration,
}

impl Quota {
    pub const fn new(most: i64, unit: &'static str, period: Duration) -> Self {
        Self { most, unit, period }
    }

    pub async fn spend(&self, tx: &Transaction, who: impl Display, now: Timestamp) -> Result<()> {
        let id = format!("{}: {who}", self.unit);
        match store::count(tx, id, now, now + self.period).await? {
            Some((used, until)) if used > self.most => {
                let limit = format!("{} {}", self.most, self.unit);
                Err(Error::rate_limited(&limit, until.since(now)))
            }
            _ => Ok(()),
        }
    }

    /// For where a refusal must not show.
    pub async fn try_spend(
        &self,
        tx: &Transaction,
        who: impl Display,
        now: Timestamp,
    ) -> Result<bool> {
        match self.spend(tx, who, now).await {
            Err(error) if error.reason() == ErrorReason::RateLimited => Ok(false),
            spent => spent.map(|()| true),
        }
    }
}
