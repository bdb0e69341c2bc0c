use turnstone_api::v1;
use turnstone_domain::{PlayerKind, RequestId, TicketId, TimeControl, variant};
use turnstone_rpc::{PageRequest, services::matchmaking_service::*, with_heartbeats};

use super::{AutoMatch, TicketRequest};
use crate::{pool::Pool, ticket::TicketKind};

impl MatchmakingService for AutoMatch {
    async fn create_ticket(&self, request: CreateTicket) -> Reply<CreateTicket> {
        let caller = request.caller()?;
        let pool = Pool {
            variant: variant::from_request(request.variant)?,
            time_control: TimeControl::in_tenths(request.time_control)?
                .for_players(caller.kind == PlayerKind::Bot)?,
            rated: request.rated && caller.kind != PlayerKind::Guest,
        };
        self.site.require_offered(pool.variant).await?;
        let ticket_kind = match (caller.kind, request.allow_bots) {
            (PlayerKind::Bot, _) => TicketKind::Bot,
            (_, true) => TicketKind::HumanOpenToBots,
            (_, false) => TicketKind::Human,
        };
        let wanted = TicketRequest {
            player: caller.player,
            ticket_kind,
            pool,
            request_id: RequestId::from_request(&request.request_id)?,
            asked_at: self.clock.now() - request.delay(),
        };
        let ticket = self.create(wanted).await?;
        Ok(v1::CreateTicketResponse {
            ticket: Some(self.present(&ticket).await?),
        })
    }

    async fn get_ticket(&self, request: GetTicket) -> Reply<GetTicket> {
        let id = TicketId::from_request(&request.ticket_id)?;
        let player = request.player()?;
        let ticket = self.tickets.read_and_keep_alive(player, id).await?;
        Ok(v1::GetTicketResponse {
            ticket: Some(self.present(&ticket).await?),
        })
    }

    async fn list_tickets(&self, request: ListTickets) -> Reply<ListTickets> {
        let player = request.player()?;
        let scope = format!("tickets {player}");
        let page = PageRequest::new(request.page_size, &request.page_token, scope)?;
        let page = self.tickets.list(player, page).await?;
        let mut tickets = Vec::new();
        for ticket in &page.items {
            tickets.push(self.present(ticket).await?);
        }
        Ok(v1::ListTicketsResponse {
            tickets,
            next_page_token: page.next_page_token,
        })
    }

    async fn watch_ticket(&self, request: WatchTicket) -> Reply<WatchTicket> {
        let id = TicketId::from_request(&request.ticket_id)?;
        let player = request.player()?;
        let events = self.clone().ticket_events(player, id).await?;
        Ok(with_heartbeats(events))
    }

    async fn cancel_ticket(&self, request: CancelTicket) -> Reply<CancelTicket> {
        let id = TicketId::from_request(&request.ticket_id)?;
        let player = request.player()?;
        let ticket = self.tickets.cancel(player, id).await?;
        // "Waiting" would be no answer to a cancel, so a game that cannot start yet fails the call.
        let status = self.confirmed_status(&ticket).await?;
        Ok(v1::CancelTicketResponse {
            ticket: Some(self.present_as(&ticket, status).await?),
        })
    }

    async fn list_pools(&self, request: ListPools) -> Reply<ListPools> {
        let wanted = variant::from_filter(request.variant)?;
        let pools = self.pools(request.caller().ok(), wanted).await?;
        Ok(v1::ListPoolsResponse { pools })
    }

    async fn list_pools_wanting_bots(
        &self,
        _: ListPoolsWantingBots,
    ) -> Reply<ListPoolsWantingBots> {
        let pools = self.pools_wanting_bots().await?;
        Ok(v1::ListPoolsWantingBotsResponse { pools })
    }
}
