//! Tickets as the API shows them, once or as a stream.

use std::time::Duration;

use futures_util::{Stream, future::join_all};
use turnstone_api::v1::{self, TicketStatus, watch_ticket_response::Event};
use turnstone_domain::{PlayerId, Result, TicketId, variant};

use super::AutoMatch;
use crate::{
    ticket::{Status, Ticket, TicketKind},
    tickets::store::pools::Waiting,
    window::Window,
};

/// The window and the pool's count change without a hint.
const REFRESH_EVERY: Duration = Duration::from_secs(2);

impl AutoMatch {
    /// The ticket itself, and those that it could be paired with.
    async fn waiting_count(&self, &Ticket { entry, pool, .. }: &Ticket) -> Result<i32> {
        let holders = match self.waiting.call(pool).await? {
            Waiting::Few(holders) => holders,
            Waiting::Many(count) => return Ok(count.max(1)),
        };
        let suited = holders.iter().filter(|other| {
            other.player_id != entry.player
                && other.held_until.is_none()
                && other.company.suits(entry.ticket_kind)
        });
        let ignoring =
            suited.map(|other| self.lookups.either_ignores(entry.player, other.player_id));
        // The ticket is worth showing while player-service is down.
        let opponents = join_all(ignoring)
            .await
            .into_iter()
            .filter(|is_ignoring| !matches!(is_ignoring, Ok(true)));
        Ok(1 + opponents.count() as i32)
    }

    /// The ticket's status, once it is safe to show: a game's id waits until the game exists.
    pub async fn confirmed_status(&self, ticket: &Ticket) -> Result<Status> {
        if let Status::Matched(game) = ticket.status {
            self.outbox.ensure_started(&[game]).await?;
        }
        Ok(ticket.status)
    }

    /// A matched ticket whose game cannot be started yet shows as waiting.
    pub async fn present(&self, ticket: &Ticket) -> Result<v1::Ticket> {
        let status = self.confirmed_status(ticket).await;
        self.present_as(ticket, status.unwrap_or(Status::Waiting))
            .await
    }

    pub async fn present_as(&self, ticket: &Ticket, status: Status) -> Result<v1::Ticket> {
        let Ticket { entry, pool, .. } = *ticket;
        let mut message = v1::Ticket {
            id: entry.id.to_string(),
            variant: variant::to_proto(pool.variant),
            time_control: Some(pool.time_control.into()),
            speed: pool.speed().to_proto(),
            rated: pool.rated,
            rating: entry.rating,
            allow_bots: entry.ticket_kind != TicketKind::Human,
            create_time: Some(entry.created_at.into()),
            ..Default::default()
        };
        match status {
            Status::Cancelled => message.set_status(TicketStatus::Cancelled),
            Status::Expired => message.set_status(TicketStatus::Expired),
            Status::Matched(game) => {
                message.set_status(TicketStatus::Matched);
                message.game_id = game.to_string();
            }
            Status::Waiting => {
                let width =
                    Window::of(pool.speed()).width(self.clock.now().since(entry.created_at));
                message.set_status(TicketStatus::Waiting);
                message.window = Some(v1::RatingWindow {
                    max_difference: width.unwrap_or(0).cast_signed(),
                    anyone: width.is_none(),
                });
                message.waiting_count = self.waiting_count(ticket).await?;
                message.expire_time = Some(ticket.expires_at.into());
            }
        }
        Ok(message)
    }

    /// Fails at once, rather than in the stream, for a ticket that is unknown or someone else's.
    pub async fn ticket_events(
        self,
        player: PlayerId,
        id: TicketId,
    ) -> Result<impl Stream<Item = Result<Event>>> {
        let mut subscription = self.tickets.watchers.subscribe(id);
        let mut ticket = self.tickets.read_and_keep_alive(player, id).await?;
        Ok(async_stream::try_stream! {
            let mut sent = None;
            loop {
                let message = self.present(&ticket).await?;
                // The expiry moves only because of this stream, which is no news.
                let news = Some((message.status, message.window, message.waiting_count));
                let is_final = message.status() != TicketStatus::Waiting;
                if std::mem::replace(&mut sent, news) != news {
                    yield Event::Ticket(message);
                }
                if is_final {
                    break;
                }
                let _ = tokio::time::timeout(REFRESH_EVERY, subscription.changes()).await;
                ticket = self.tickets.read_and_keep_alive(player, id).await?;
            }
        })
    }
}
