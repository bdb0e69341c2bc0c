//! Auto-match.

use anyhow::ensure;
use turnstone_client::v1::{self, TicketStatus};

use super::{Online, convert, events};
use crate::{pace, terms::Terms};

/// One of the server's preset pools.
pub fn usual_pace() -> v1::TimeControl {
    pace::fischer(10, 5)
}

impl Online {
    pub(super) async fn search(&mut self, terms: Terms) -> anyhow::Result<()> {
        ensure!(terms.color.is_none(), "Auto-match chooses the colours.");
        ensure!(
            self.ticket.is_none(),
            "You are already looking for an opponent. Type cancel first."
        );
        let variant = v1::Variant::from(terms.variant.unwrap_or(self.usual_variant));
        let pace = Some(terms.time_control.unwrap_or_else(usual_pace));
        let rated = terms.rated.unwrap_or(true);
        let ticket = self.client.create_ticket(variant, pace, rated).await?;
        self.clear_table();
        self.events.push(events::ticket(&self.client, &ticket.id));
        self.ticket = Some(ticket);
        let terms = convert::terms(variant, pace, rated);
        Ok(self.console.say(format!(
            "Looking for an opponent ({terms}). Type cancel to stop."
        ))?)
    }

    pub(super) async fn hear_ticket(&mut self, ticket: v1::Ticket) -> anyhow::Result<()> {
        if ticket.status() == TicketStatus::Waiting {
            return Ok(());
        }
        let was_awaited = self.ticket.take_if(|own| own.id == ticket.id).is_some();
        if ticket.status() == TicketStatus::Matched {
            self.fetch_game(&ticket.game_id).await?;
        } else if was_awaited {
            self.console
                .say("The search for an opponent has stopped.")?;
        }
        Ok(())
    }

    /// Withdraws every ticket and challenge, including those left from earlier visits.
    pub(super) async fn cancel(&mut self) -> anyhow::Result<()> {
        let listed = call!(self.client, matchmaking.list_tickets(ListTicketsRequest {}));
        let mut tickets = listed.await?.tickets;
        tickets.retain(|ticket| ticket.status() == TicketStatus::Waiting);
        let mut challenges = self.pending_challenges().await?;
        challenges.retain(|challenge| self.is_challenger(challenge));
        ensure!(
            !tickets.is_empty() || !challenges.is_empty(),
            "There is nothing to cancel."
        );
        for ticket in tickets {
            let closed = self.client.cancel_ticket(&ticket.id).await?;
            self.ticket = Some(ticket);
            self.hear_ticket(closed).await?;
        }
        for challenge in challenges {
            let closed = self.withdraw(&challenge.id).await?;
            self.hear_challenge(closed).await?;
        }
        Ok(())
    }
}
