use std::time::Duration;

use backon::{BackoffBuilder, ExponentialBackoff, ExponentialBuilder};
use tonic::{Code, Response, Status};
use tonic_types::StatusExt;
use turnstone_api::v1::ErrorReason;

use crate::Client;

/// The server answers or gives up within 10 seconds.
const LONGEST_ATTEMPT: Duration = Duration::from_secs(15);

/// The waits between the attempts of one call.
pub(crate) struct Retries {
    back_off: ExponentialBackoff,
    time_left: Duration,
}

impl Retries {
    pub(crate) fn new(retry_time: Duration) -> Self {
        let back_off = ExponentialBuilder::new()
            .with_min_delay(Duration::from_millis(25))
            .with_max_delay(Duration::from_millis(500))
            .without_max_times()
            .with_jitter();
        Self {
            back_off: back_off.build(),
            time_left: retry_time,
        }
    }

    /// Waits until it is time for the next attempt, or hands `failure` back if there is to be none.
    pub(crate) async fn after(&mut self, failure: Status) -> Result<(), Status> {
        let asked = failure
            .get_details_retry_info()
            .and_then(|info| info.retry_delay);
        let wait = self.back_off.next().unwrap_or_default() + asked.unwrap_or_default();
        let left = self
            .time_left
            .checked_sub(wait)
            .filter(|_| will_pass(&failure));
        self.time_left = left.ok_or(failure)?;
        tokio::time::sleep(wait).await;
        Ok(())
    }
}

/// Whether a later try may succeed: after an outage, an overload or a rate limit.
pub fn will_pass(failure: &Status) -> bool {
    match ErrorReason::of(failure) {
        Some(reason) => reason == ErrorReason::RateLimited || failure.code() == Code::Unavailable,
        // tonic gives a broken connection any of these, depending on when it broke.
        None => matches!(
            failure.code(),
            Code::Unavailable | Code::Unknown | Code::Internal | Code::Cancelled
        ),
    }
}

/// A silent server counts as an unavailable one.
pub(crate) async fn within<T>(
    limit: Duration,
    call: impl Future<Output = Result<T, Status>>,
) -> Result<T, Status> {
    let silent = |_| Err(Status::unavailable("The server does not answer."));
    tokio::time::timeout(limit, call)
        .await
        .unwrap_or_else(silent)
}

impl Client {
    /// Repeats `call` until it gets a lasting answer or the client's time for retries runs out. The call
    /// must be safe to repeat: a read, or a write with a request id or a ply.
    pub async fn retry<T, F>(&self, mut call: impl FnMut() -> F) -> Result<T, Status>
    where
        F: Future<Output = Result<Response<T>, Status>>,
    {
        let mut retries = Retries::new(self.retry_time);
        loop {
            match within(LONGEST_ATTEMPT, call()).await {
                Ok(response) => return Ok(response.into_inner()),
                Err(failure) => retries.after(failure).await?,
            }
        }
    }
}
