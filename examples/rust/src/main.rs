//! A bot that plays at random. docs/clients.md shows how to run it.

use std::{env, time::Duration};

use anyhow::{Context, Result, ensure};
use futures_util::TryStreamExt;
use tonic::{Code, Status};
use turnstone_client::{Client, Updates, player_to_move, v1};

fn choose_move(game: &v1::Game) -> &str {
    &game.legal_moves[rand::random_range(0..game.legal_moves.len())]
}

#[tokio::main]
async fn main() -> Result<()> {
    let url = env::var("TURNSTONE_URL").unwrap_or_else(|_| "http://127.0.0.1:8080".into());
    let name = env::var("TURNSTONE_NAME").context("Set TURNSTONE_NAME.")?;
    let password = env::var("TURNSTONE_PASSWORD").context("Set TURNSTONE_PASSWORD.")?;
    // The client retries calls and resumes streams, here for as long as an outage lasts.
    let visitor = Client::new(&url)?.with_patience(Duration::MAX);
    let (client, me) = sign_in(&visitor, &name, &password).await?;
    println!("Signed in as {}", me.name);

    if env::args().any(|argument| argument == "--queue") {
        let game_id = find_game(&client).await?;
        play(&client, &me, client.watch_game(&game_id)).await?;
    } else {
        let games = play(&client, &me, client.watch_my_games());
        tokio::try_join!(games, accept_challenges(&client, &me))?;
    }
    Ok(())
}

async fn sign_in(visitor: &Client, name: &str, password: &str) -> Result<(Client, v1::Player)> {
    let request = v1::RegisterRequest {
        name: name.into(),
        password: password.into(),
        bot: true,
        ..Default::default()
    };
    let registered = visitor
        .retry(|| async { visitor.players().register(request.clone()).await })
        .await;
    match registered {
        Err(status) if status.code() != Code::AlreadyExists => Err(status.into()),
        _ => Ok(visitor.login(name, password).await?),
    }
}

async fn find_game(client: &Client) -> Result<String> {
    let seconds = |seconds| Some(prost_types::Duration { seconds, nanos: 0 });
    let fischer = v1::Fischer {
        initial: seconds(180),
        increment: seconds(2),
        cap: None,
    };
    let kind = Some(v1::time_control::Kind::Fischer(fischer));
    let time_control = Some(v1::TimeControl {
        kind,
        ..Default::default()
    });
    let ticket = client
        .create_ticket(v1::Variant::Breakthrough, time_control, false)
        .await?;
    let game_id = client.await_ticket(&ticket.id).await?.game_id;
    ensure!(!game_id.is_empty(), "The ticket closed unmatched.");
    Ok(game_id)
}

async fn accept_challenges(client: &Client, me: &v1::Player) -> Result<()> {
    let mut challenges = client.watch_challenges();
    while let Some(challenge) = challenges.try_next().await? {
        let is_for_me = challenge
            .opponent
            .as_ref()
            .is_some_and(|player| player.id == me.id);
        if is_for_me && challenge.status() == v1::ChallengeStatus::Pending {
            forgive_lateness(client.accept_challenge(&challenge.id).await)?;
        }
    }
    Ok(())
}

async fn play(client: &Client, me: &v1::Player, mut games: Updates<v1::Game>) -> Result<()> {
    while let Some(game) = games.try_next().await? {
        if let Some(outcome) = &game.outcome {
            println!("Game over: {}", outcome.reason().as_str_name());
        } else if player_to_move(&game).is_some_and(|player| player.id == me.id) {
            forgive_lateness(client.make_move(&game, choose_move(&game)).await)?;
        }
    }
    Ok(())
}

/// The game or the challenge may have moved on meanwhile. Its stream then brings the news.
fn forgive_lateness<T>(reply: Result<T, Status>) -> Result<()> {
    match reply {
        Err(status) if !matches!(status.code(), Code::Aborted | Code::FailedPrecondition) => {
            Err(status.into())
        }
        _ => Ok(()),
    }
}
