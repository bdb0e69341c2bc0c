//! Limits on how often someone does something. They are in the database, so they hold across replicas.

use std::{fmt::Display, time::Duration};

use turnstone_domain::{Error, Result, Timestamp};
use turnstone_storage::{Read, Row, Transaction, params};

pub const DAY: Duration = Duration::from_hours(24);

/// So many in a period, which starts with the first.
pub struct Quota {
    pub most: i64,
    pub period: Duration,
    /// Such as "messages a minute". It also keeps one quota's counts apart from another's.
    pub unit: &'static str,
}

impl Quota {
    pub async fn spend(&self, tx: &Transaction, who: impl Display, now: Timestamp) -> Result<()> {
        let sql = "INSERT INTO player_quotas AS old (id, used, expires_at) VALUES ($1, 1, $3)
                   ON CONFLICT (id) DO UPDATE SET used = CASE WHEN old.expires_at > $2 THEN old.used + 1 ELSE 1 END,
                       expires_at = CASE WHEN old.expires_at > $2 THEN old.expires_at ELSE $3 END
                   RETURNING used, expires_at";
        let read = |row: &mut Row| Ok::<(i64, Timestamp), Error>((row.take()?, row.take()?));
        match tx
            .first(
                sql,
                params![format!("{}: {who}", self.unit), now, now + self.period],
                read,
            )
            .await?
        {
            Some((used, until)) if used > self.most => Err(Error::rate_limited(
                &format!("{} {}", self.most, self.unit),
                until.since(now),
            )),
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
            Err(error) if error.reason() == turnstone_api::v1::ErrorReason::RateLimited => {
                Ok(false)
            }
            spent => spent.map(|()| true),
        }
    }
}
