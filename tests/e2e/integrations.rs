//! What another product does with a service key.

mod competitions;
mod display_names;
mod feed;
mod games;
mod keys;
mod players;
mod webhooks;

use futures_util::future::join_all;
use tonic::{Code, Status};
use turnstone_api::v1::{self, Color, EndReason, ErrorReason, event_data::Kind};
use turnstone_client::Client;

use crate::harness::*;

pub const EVERY_SCOPE: &str = "players,games,competitions,events,moderation";

async fn issue(
    key: &Client,
    external_id: &str,
    display_name: &str,
) -> Result<v1::IssuePlayerTokenResponse, Status> {
    call!(key.players().issue_player_token(IssuePlayerTokenRequest {
        external_id: external_id,
        display_name: (!display_name.is_empty()).then(|| display_name.to_owned())
    }))
    .await
}

pub async fn sign_in_all<const N: usize>(key: &Client, external_ids: [&str; N]) -> [Player; N] {
    let issued = join_all(external_ids.map(|id| issue(key, id, "")))
        .await
        .into_iter()
        .map(Result::unwrap);
    let players = issued.map(|issued| Player {
        id: issued.player.unwrap().id,
        client: key.with_token(issued.token),
    });
    Vec::from_iter(players).try_into().ok().unwrap()
}

/// The one player of a new integration.
pub async fn sign_in_as(site: &Site, display_name: &str) -> Player {
    let key = site.key("studio", "players");
    let issued = issue(&key, "1", display_name).await.unwrap();
    Player {
        id: issued.player.unwrap().id,
        client: key.with_token(issued.token),
    }
}

fn game_request(black: &Player, white: &Player) -> v1::CreateGameRequest {
    v1::CreateGameRequest {
        variant: v1::Variant::Breakthrough.into(),
        black_id: black.id.clone(),
        white_id: white.id.clone(),
        rated: true,
        ..Default::default()
    }
}

async fn create(key: &Client, request: v1::CreateGameRequest) -> Result<v1::Game, Status> {
    Ok(key
        .games()
        .create_game(request)
        .await?
        .into_inner()
        .game
        .unwrap())
}

async fn start(key: &Client, black: &Player, white: &Player) -> Table {
    let game = create(key, game_request(black, white)).await.unwrap();
    Table {
        game,
        black: black.clone(),
        white: white.clone(),
    }
}

async fn whoami(client: &Client) -> Result<v1::Player, Status> {
    Ok(call!(client.players().get_player(GetPlayerRequest {}))
        .await?
        .player
        .unwrap())
}

/// Waits for an entry of the audit log, and gives it.
async fn audited(admin: &Player, action: &str, subject: &str) -> v1::AuditEntry {
    eventually(action, async || {
        let log = call!(
            admin
                .admin()
                .list_audit_entries(ListAuditEntriesRequest { page_size: 200 })
        )
        .await
        .unwrap();
        log.entries
            .into_iter()
            .find(|entry| entry.action == action && entry.subject == subject)
    })
    .await
}

/// Reads on from `cursor`, in small pages, until it has caught up.
async fn read_on(key: &Client, cursor: &mut String, types: &[&str]) -> Vec<v1::Event> {
    let mut events = Vec::new();
    loop {
        let request = v1::ListEventsRequest {
            cursor: cursor.clone(),
            types: types.iter().map(ToString::to_string).collect(),
            page_size: 7,
        };
        let page = key
            .retry(|| async { key.events().list_events(request.clone()).await })
            .await
            .unwrap();
        *cursor = page.cursor;
        events.extend(page.events);
        if !page.has_more {
            return events;
        }
    }
}

/// All that are kept, once there are at least `count`.
async fn await_events(key: &Client, types: &[&str], count: usize) -> Vec<v1::Event> {
    eventually("the events are in the feed", async || {
        Some(read_on(key, &mut String::new(), types).await).filter(|events| events.len() >= count)
    })
    .await
}

fn data(event: &v1::Event) -> &Kind {
    event.data.as_ref().unwrap().kind.as_ref().unwrap()
}
