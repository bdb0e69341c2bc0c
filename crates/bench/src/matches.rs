//! Auto-match, from a ticket to its stored game.

use std::{cell::RefCell, collections::HashSet, time::Instant};

use anyhow::ensure;
use futures_util::{StreamExt, stream::FuturesUnordered};
use tonic::{Code, Status};
use turnstone_client::v1;

use crate::{
    pace::Load,
    players::{self, Player},
    tally::Tally,
};

/// Below the running games that a new site allows a player.
const MOST_GAMES_EACH: usize = 1_000;

/// A script may pause this process between a request's headers and its body. The server then drops that request unread.
async fn despite_pauses<T, F: Future<Output = Result<T, Status>>>(
    call: impl Fn() -> F,
) -> Result<T, Status> {
    match call().await {
        Err(status) if status.code() == Code::DeadlineExceeded => call().await,
        result => result,
    }
}

/// Every player queues again and again. A match counts once, for the first of its two tickets to hear.
pub async fn queue(players: &[Player], load: Load, tally: &Tally) -> anyhow::Result<()> {
    let heard_once = RefCell::new(HashSet::new());
    let lane = async |Player { client, .. }: &Player| {
        for _ in 0..MOST_GAMES_EACH {
            let since = Instant::now();
            let time_control = Some(players::time_control(rand::random_range(0..load.pools)));
            let create = || client.create_ticket(v1::Variant::Breakthrough, time_control, false);
            let mut ticket = despite_pauses(create).await?;
            if ticket.status() == v1::TicketStatus::Waiting {
                ticket = despite_pauses(|| client.await_ticket(&ticket.id)).await?;
            }
            ensure!(!ticket.game_id.is_empty(), "a ticket ended without a game");
            let mut heard_once = heard_once.borrow_mut();
            if !heard_once.remove(&ticket.game_id) {
                heard_once.insert(ticket.game_id);
                tally.done(since);
            }
        }
        Ok(())
    };
    // A player may be left without a partner, so the lanes are stopped from outside.
    let mut lanes: FuturesUnordered<_> = players.iter().map(lane).collect();
    let end = load.started + load.length;
    let first = tokio::time::timeout_at(end.into(), lanes.next()).await;
    first.ok().flatten().unwrap_or(Ok(()))
}
