//! The server's news, as streams that outlast any outage. An error is final.

use std::time::Duration;

use futures_util::{
    StreamExt, TryStreamExt,
    stream::{SelectAll, select_all},
};

use turnstone_client::{Client, Updates, v1, will_pass};

/// A shorter break is not worth a word.
const UNMENTIONED_BREAK: Duration = Duration::from_secs(2);

pub enum Event {
    Game(Box<v1::Game>),
    Challenge(Box<v1::Challenge>),
    Ticket(Box<v1::Ticket>),
    Lost,
    Back,
}

pub fn watch(client: &Client) -> SelectAll<Updates<Event>> {
    let challenges = tireless(client).watch_challenges();
    let challenges = challenges.map_ok(|challenge| Event::Challenge(challenge.into()));
    select_all([games(client.clone()), challenges.boxed()])
}

pub fn ticket(client: &Client, id: &str) -> Updates<Event> {
    let states = tireless(client).watch_ticket(id);
    states.map_ok(|ticket| Event::Ticket(ticket.into())).boxed()
}

fn games(client: Client) -> Updates<Event> {
    let events = async_stream::try_stream! {
        loop {
            let mut games = client.clone().with_patience(UNMENTIONED_BREAK).watch_my_games();
            while let Some(update) = games.next().await {
                match update {
                    Err(failure) if will_pass(&failure) => break,
                    update => yield Event::Game(update?.into()),
                }
            }
            yield Event::Lost;
            let client = tireless(&client);
            call!(client, games.list_games(ListGamesRequest { page_size: 1 })).await?;
            yield Event::Back;
        }
    };
    events.boxed()
}

fn tireless(client: &Client) -> Client {
    client.clone().with_patience(Duration::MAX)
}
