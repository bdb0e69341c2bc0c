use std::{pin::pin, time::Duration};

use futures_util::{Stream, StreamExt, stream::BoxStream};
use tonic::Status;
use turnstone_domain::Result;

const HEARTBEAT_AFTER: Duration = Duration::from_secs(15);

/// What a streaming RPC returns.
pub type ResponseStream<T> = BoxStream<'static, Result<T, Status>>;

/// Wraps each event in its response message, and fills silences with `heartbeat`.
pub fn with_heartbeats<E: Clone + Send + 'static, T: Send + 'static>(
    events: impl Stream<Item = Result<E>> + Send + 'static,
    heartbeat: E,
    wrap: fn(E) -> T,
) -> ResponseStream<T> {
    Box::pin(async_stream::stream! {
        let mut events = pin!(events);
        loop {
            match tokio::time::timeout(HEARTBEAT_AFTER, events.next()).await {
                Ok(Some(event)) => yield event.map(wrap).map_err(Status::from),
                Ok(None) => break,
                Err(_) => yield Ok(wrap(heartbeat.clone())),
            }
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test(start_paused = true)]
    async fn an_idle_stream_beats_every_fifteen_seconds() {
        let late = futures_util::stream::once(async {
            tokio::time::sleep(Duration::from_secs(31)).await;
            Ok("event")
        });
        let sent: Vec<_> = with_heartbeats(late, "beat", |e| e)
            .map(Result::unwrap)
            .collect()
            .await;
        assert_eq!(sent, ["beat", "beat", "event"]);
    }
}
