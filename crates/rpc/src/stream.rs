use std::{pin::pin, time::Duration};

use futures_util::{Stream, StreamExt, stream::BoxStream};
use turnstone_domain::Result;

pub const HEARTBEAT_AFTER: Duration = Duration::from_secs(15);

/// What a streaming RPC returns.
pub type ResponseStream<T> = BoxStream<'static, Result<T>>;

/// The `event` of a stream's response.
pub trait Event: Send + 'static {
    type Response: Send;
    const HEARTBEAT: Self;
    fn into_response(self) -> Self::Response;
}

/// Wraps each event in its response message, and fills silences with heartbeats.
pub fn with_heartbeats<E: Event>(
    events: impl Stream<Item = Result<E>> + Send + 'static,
) -> ResponseStream<E::Response> {
    Box::pin(async_stream::stream! {
        let mut events = pin!(events);
        loop {
            match tokio::time::timeout(HEARTBEAT_AFTER, events.next()).await {
                Ok(Some(event)) => yield event.map(E::into_response),
                Ok(None) => break,
                Err(_) => yield Ok(E::HEARTBEAT.into_response()),
            }
        }
    })
}

#[cfg(test)]
mod tests {
    use turnstone_api::v1::watch_chat_response::Event::{self, LatestNumber};

    use super::{Event as _, *};

    #[tokio::test(start_paused = true)]
    async fn an_idle_stream_beats_every_fifteen_seconds() {
        let late = futures_util::stream::once(async {
            tokio::time::sleep(Duration::from_secs(31)).await;
            Ok(LatestNumber(1))
        });
        let sent: Vec<_> = with_heartbeats(late)
            .map(|response| response.unwrap().event.unwrap())
            .collect()
            .await;
        assert_eq!(sent, [Event::HEARTBEAT, Event::HEARTBEAT, LatestNumber(1)]);
    }
}
