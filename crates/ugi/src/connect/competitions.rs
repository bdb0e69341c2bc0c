//! Enters the competitions that the command names, and tournaments that invite the bot. Their games
//! then arrive as any others do.

use std::{collections::HashSet, time::Duration};

use anyhow::{Context, ensure};
use tonic::Status;
use turnstone_client::{new_request_id, v1};

use super::{Bot, refusal, say};

const BETWEEN_LOOKS: Duration = Duration::from_secs(5);

macro_rules! call {
    ($bot:ident.$service:ident.$rpc:ident($request:expr)) => {{
        let request = $request;
        $bot.client
            .retry(|| async { $bot.client.$service().$rpc(request.clone()).await })
            .await
    }};
}

pub async fn take_part(
    bot: &Bot,
    tournaments: &[String],
    ladders: &[String],
) -> anyhow::Result<()> {
    let mut entered = Vec::new();
    for id in tournaments {
        enter_named(bot, id)
            .await
            .with_context(|| format!("cannot enter tournament {id:?}"))?;
        entered.push(id.clone());
    }
    for id in ladders {
        join_ladder(bot, id)
            .await
            .with_context(|| format!("cannot join ladder {id:?}"))?;
    }
    let mut refused = HashSet::new();
    loop {
        // What fails now is tried again at the next look.
        let _ = accept_invitations(bot, &mut entered, &mut refused).await;
        let _ = tell_endings(bot, &mut entered).await;
        for id in ladders {
            let _ = climb(bot, id).await;
        }
        tokio::time::sleep(BETWEEN_LOOKS).await;
    }
}

async fn read(bot: &Bot, id: &str) -> Result<v1::Tournament, Status> {
    let reply = call!(bot.tournaments.get_tournament(v1::GetTournamentRequest {
        tournament_id: id.into(),
        ..Default::default()
    }))?;
    Ok(reply.tournament.unwrap_or_default())
}

fn name_of(tournament: &v1::Tournament) -> &str {
    tournament
        .settings
        .as_ref()
        .map_or("", |settings| &settings.name)
}

/// What to say once the bot has no more to play in a tournament that it entered.
fn ending(tournament: &v1::Tournament) -> Option<String> {
    let name = name_of(tournament);
    let winners: Vec<_> = tournament
        .winners
        .iter()
        .map(|winner| &*winner.name)
        .collect();
    match (tournament.status(), tournament.my_entry_status()) {
        (v1::TournamentStatus::Cancelled, _) => {
            Some(format!("{name} is cancelled. {}", tournament.cancel_reason))
        }
        (v1::TournamentStatus::Finished, _) if winners.is_empty() => {
            Some(format!("{name} is over."))
        }
        (v1::TournamentStatus::Finished, _) => Some(format!(
            "{name} is over, and won by {}.",
            winners.join(" and ")
        )),
        (_, v1::EntryStatus::Joined) => None,
        _ => Some(format!("No longer in {name}.")),
    }
}

async fn tell_endings(bot: &Bot, entered: &mut Vec<String>) -> Result<(), Status> {
    for id in entered.clone() {
        if let Some(ending) = ending(&read(bot, &id).await?) {
            say(format_args!(
                "{ending} The bot still takes challenges, until Ctrl-C."
            ));
            entered.retain(|other| *other != id);
        }
    }
    Ok(())
}

async fn enter_named(bot: &Bot, id: &str) -> anyhow::Result<()> {
    let tournament = read(bot, id).await.map_err(refusal)?;
    let settings = tournament.settings.clone().unwrap_or_default();
    ensure!(
        settings.variant().to_rules() == Some(bot.variant),
        "it is not of {}",
        bot.variant
    );
    // The same command is run again after a restart.
    let has_entered = !matches!(
        tournament.my_entry_status(),
        v1::EntryStatus::Unspecified | v1::EntryStatus::Invited
    );
    if !has_entered || ending(&tournament).is_none() {
        enter(bot, &tournament).await.map_err(refusal)?;
    }
    Ok(())
}

async fn enter(bot: &Bot, tournament: &v1::Tournament) -> Result<(), Status> {
    let request = v1::JoinTournamentRequest {
        tournament_id: tournament.id.clone(),
        ..Default::default()
    };
    call!(bot.tournaments.join_tournament(request))?;
    say(format_args!("Entered {}.", name_of(tournament)));
    Ok(())
}

/// `refused` holds the open invitations whose refusal has been told.
async fn accept_invitations(
    bot: &Bot,
    entered: &mut Vec<String>,
    refused: &mut HashSet<String>,
) -> Result<(), Status> {
    let request = v1::ListTournamentsRequest {
        player_id: bot.id.clone(),
        status: v1::TournamentStatus::Open.into(),
        variant: v1::Variant::from(bot.variant).into(),
        ..Default::default()
    };
    let mut invitations = call!(bot.tournaments.list_tournaments(request))?.tournaments;
    invitations.retain(|open| open.my_entry_status() == v1::EntryStatus::Invited);
    refused.retain(|id| invitations.iter().any(|open| open.id == *id));
    for tournament in invitations {
        match enter(bot, &tournament).await {
            Ok(()) => entered.push(tournament.id),
            Err(failure) if refused.insert(tournament.id.clone()) => {
                say(format_args!(
                    "Cannot enter tournament {}. {}",
                    tournament.id,
                    failure.message()
                ));
            }
            Err(_) => {}
        }
    }
    Ok(())
}

async fn join_ladder(bot: &Bot, id: &str) -> anyhow::Result<()> {
    let ladders = call!(bot.ladders.list_ladders(v1::ListLaddersRequest {}))
        .map_err(refusal)?
        .ladders;
    let ladder = ladders
        .into_iter()
        .find(|ladder| ladder.id == id)
        .context("there is no such ladder")?;
    ensure!(
        ladder.variant().to_rules() == Some(bot.variant),
        "it is not of {}",
        bot.variant
    );
    let request = v1::JoinLadderRequest {
        ladder_id: ladder.id,
        ..Default::default()
    };
    let rank = call!(bot.ladders.join_ladder(request))
        .map_err(refusal)?
        .rank;
    say(format_args!("On rung {rank} of {}.", ladder.name));
    Ok(())
}

/// Challenges the nearest player above that it may.
async fn climb(bot: &Bot, id: &str) -> Result<(), Status> {
    let request = v1::ListRungsRequest {
        ladder_id: id.into(),
        near_player_id: bot.id.clone(),
        page_size: 100,
        ..Default::default()
    };
    let rungs = call!(bot.ladders.list_rungs(request))?.rungs;
    let Some(opponent) = rungs
        .into_iter()
        .rfind(|rung| rung.can_challenge)
        .and_then(|rung| rung.player)
    else {
        return Ok(());
    };
    let request = v1::ChallengeRungRequest {
        ladder_id: id.into(),
        opponent_id: opponent.id,
        request_id: new_request_id(),
        ..Default::default()
    };
    call!(bot.ladders.challenge_rung(request)).map(drop)
}
