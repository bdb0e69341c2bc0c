use tonic::{Request, Response};
use turnstone_api::v1::{
    self, matchmaking_service_server::MatchmakingService, watch_ticket_response::Event,
};
use turnstone_domain::{PlayerKind, RequestId, TicketId, TimeControl, variant};
use turnstone_rpc::{Caller, PageRequest, Reply, ResponseStream, with_heartbeats};

use super::AutoMatch;
use crate::{pool::Pool, ticket::TicketKind};

#[tonic::async_trait]
impl MatchmakingService for AutoMatch {
    async fn create_ticket(
        &self,
        request: Request<v1::CreateTicketRequest>,
    ) -> Reply<v1::CreateTicketResponse> {
        let caller = Caller::of(&request)?;
        let request = request.into_inner();
        let pool = Pool {
            variant: variant::from_request(request.variant)?,
            time_control: TimeControl::from_request(request.time_control)?,
            rated: request.rated && caller.kind != PlayerKind::Guest,
        };
        let ticket_kind = match (caller.kind, request.allow_bots) {
            (PlayerKind::Bot, _) => TicketKind::Bot,
            (_, true) => TicketKind::HumanOpenToBots,
            (_, false) => TicketKind::Human,
        };
        let request_id = RequestId::from_request(&request.request_id)?;
        let ticket = self
            .create(caller.player, ticket_kind, pool, request_id)
            .await?;
        Ok(Response::new(v1::CreateTicketResponse {
            ticket: Some(self.present(&ticket).await?),
        }))
    }

    async fn get_ticket(
        &self,
        request: Request<v1::GetTicketRequest>,
    ) -> Reply<v1::GetTicketResponse> {
        let id = TicketId::from_request(&request.get_ref().ticket_id)?;
        let player = Caller::of(&request)?.player;
        let ticket = self.tickets.read_and_keep_alive(player, id).await?;
        Ok(Response::new(v1::GetTicketResponse {
            ticket: Some(self.present(&ticket).await?),
        }))
    }

    async fn list_tickets(
        &self,
        request: Request<v1::ListTicketsRequest>,
    ) -> Reply<v1::ListTicketsResponse> {
        let player = Caller::of(&request)?.player;
        let request = request.into_inner();
        let scope = format!("tickets {player}");
        let page = PageRequest::new(request.page_size, &request.page_token, scope)?;
        let page = self.tickets.list(player, page).await?;
        let mut tickets = Vec::new();
        for ticket in &page.items {
            tickets.push(self.present(ticket).await?);
        }
        Ok(Response::new(v1::ListTicketsResponse {
            tickets,
            next_page_token: page.next_page_token,
        }))
    }

    type WatchTicketStream = ResponseStream<v1::WatchTicketResponse>;

    async fn watch_ticket(
        &self,
        request: Request<v1::WatchTicketRequest>,
    ) -> Reply<Self::WatchTicketStream> {
        let id = TicketId::from_request(&request.get_ref().ticket_id)?;
        let player = Caller::of(&request)?.player;
        let events = self.clone().ticket_events(player, id).await?;
        let heartbeat = Event::Heartbeat(v1::Heartbeat {});
        Ok(Response::new(with_heartbeats(events, heartbeat, |e| {
            v1::WatchTicketResponse { event: Some(e) }
        })))
    }

    async fn cancel_ticket(
        &self,
        request: Request<v1::CancelTicketRequest>,
    ) -> Reply<v1::CancelTicketResponse> {
        let id = TicketId::from_request(&request.get_ref().ticket_id)?;
        let player = Caller::of(&request)?.player;
        let ticket = self.tickets.cancel(player, id).await?;
        // "Waiting" would be no answer to a cancel, so a game that cannot start yet fails the call.
        let status = self.confirmed_status(&ticket).await?;
        Ok(Response::new(v1::CancelTicketResponse {
            ticket: Some(self.present_as(&ticket, status).await?),
        }))
    }

    async fn list_pools(
        &self,
        request: Request<v1::ListPoolsRequest>,
    ) -> Reply<v1::ListPoolsResponse> {
        let wanted = variant::from_filter(request.get_ref().variant)?;
        let pools = self.pools(Caller::of(&request).ok(), wanted).await?;
        Ok(Response::new(v1::ListPoolsResponse { pools }))
    }

    async fn list_pools_wanting_bots(
        &self,
        _: Request<v1::ListPoolsWantingBotsRequest>,
    ) -> Reply<v1::ListPoolsWantingBotsResponse> {
        let pools = self.pools_wanting_bots().await?;
        Ok(Response::new(v1::ListPoolsWantingBotsResponse { pools }))
    }
}
