//! Streams that resume by themselves. They carry whole states, so resuming is calling again.

use std::{future::ready, time::Duration};

use futures_util::{StreamExt, TryStreamExt, stream::BoxStream};
use tonic::{Response, Status, Streaming};
use turnstone_api::v1::{
    self, watch_challenges_response, watch_game_response, watch_my_games_response,
    watch_ticket_response,
};

use crate::{
    Client,
    retry::{Retries, within},
};

/// More than two missed heartbeats.
const LONGEST_SILENCE: Duration = Duration::from_secs(35);

/// States of something, newest last. An error is final.
pub type Updates<T> = BoxStream<'static, Result<T, Status>>;

impl Client {
    /// The game at once and after each change, with rising versions, until it has ended.
    pub fn watch_game(&self, game_id: &str) -> Updates<v1::Game> {
        let request = v1::WatchGameRequest {
            game_id: game_id.into(),
        };
        let mut seen = 0;
        let pick = move |response: v1::WatchGameResponse| match response.event {
            Some(watch_game_response::Event::Game(game)) if game.version > seen => {
                seen = game.version;
                Some(game)
            }
            _ => None,
        };
        self.resumed(
            request,
            |client, request| async move { client.games().watch_game(request).await },
            pick,
            |game| game.outcome.is_some(),
        )
    }

    /// Each of the caller's games as it starts or changes, for ever. After a break it sends the
    /// running and the recently ended games again, so a version can come twice.
    pub fn watch_my_games(&self) -> Updates<v1::Game> {
        let pick = |response: v1::WatchMyGamesResponse| match response.event {
            Some(watch_my_games_response::Event::Game(game)) => Some(game),
            _ => None,
        };
        self.resumed(
            v1::WatchMyGamesRequest {},
            |client, request| async move { client.games().watch_my_games(request).await },
            pick,
            |_| false,
        )
    }

    /// Each challenge from or to the caller as it is made or closes, for ever. After a break it sends
    /// the pending and the recently closed ones again.
    pub fn watch_challenges(&self) -> Updates<v1::Challenge> {
        let pick = |response: v1::WatchChallengesResponse| match response.event {
            Some(watch_challenges_response::Event::Challenge(challenge)) => Some(challenge),
            _ => None,
        };
        self.resumed(
            v1::WatchChallengesRequest {},
            |client, request| async move { client.challenges().watch_challenges(request).await },
            pick,
            |_| false,
        )
    }

    /// The ticket at once and after each change, until it no longer waits.
    pub fn watch_ticket(&self, ticket_id: &str) -> Updates<v1::Ticket> {
        let request = v1::WatchTicketRequest {
            ticket_id: ticket_id.into(),
        };
        let pick = |response: v1::WatchTicketResponse| match response.event {
            Some(watch_ticket_response::Event::Ticket(ticket)) => Some(ticket),
            _ => None,
        };
        let is_last = |ticket: &v1::Ticket| ticket.status() != v1::TicketStatus::Waiting;
        self.resumed(
            request,
            |client, request| async move { client.matchmaking().watch_ticket(request).await },
            pick,
            is_last,
        )
    }

    /// Keeps a ticket alive until it is matched, cancelled or expired, and returns it.
    pub async fn await_ticket(&self, ticket_id: &str) -> Result<v1::Ticket, Status> {
        let last = self
            .watch_ticket(ticket_id)
            .try_fold(None, |_, ticket| ready(Ok(Some(ticket))))
            .await?;
        last.ok_or_else(|| Status::data_loss("The server sent no ticket."))
    }

    /// Only an item for which `is_last` holds ends the stream, since a connection that is cut can
    /// look like a stream that has finished.
    fn resumed<R, M, T, F>(
        &self,
        request: R,
        open: fn(Client, R) -> F,
        mut pick: impl FnMut(M) -> Option<T> + Send + 'static,
        is_last: fn(&T) -> bool,
    ) -> Updates<T>
    where
        R: Clone + Send + Sync + 'static,
        M: Send + 'static,
        T: Send + 'static,
        F: Future<Output = Result<Response<Streaming<M>>, Status>> + Send + 'static,
    {
        let client = self.clone();
        let updates = async_stream::try_stream! {
            let mut retries = Retries::new(client.retry_time);
            'calls: loop {
                let failure = match within(LONGEST_SILENCE, open(client.clone(), request.clone())).await {
                    Err(failure) => failure,
                    Ok(mut response) => loop {
                        let message = match within(LONGEST_SILENCE, response.get_mut().message()).await {
                            Ok(Some(message)) => message,
                            Ok(None) => break Status::unavailable("The stream ended early."),
                            Err(failure) => break failure,
                        };
                        retries = Retries::new(client.retry_time);
                        if let Some(item) = pick(message) {
                            let has_ended = is_last(&item);
                            yield item;
                            if has_ended {
                                break 'calls;
                            }
                        }
                    },
                };
                retries.after(failure).await?;
            }
        };
        updates.boxed()
    }
}
