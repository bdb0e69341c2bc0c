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
    for id in tournaments {
        enter_named(bot, id)
            .await
            .with_context(|| format!("cannot enter tournament {id:?}"))?;
    }
    for id in ladders {
        join_ladder(bot, id)
            .await
            .with_context(|| format!("cannot join ladder {id:?}"))?;
    }
    let mut refused = HashSet::new();
    loop {
        // What fails now is tried again at the next look.
        let _ = accept_invitations(bot, &mut refused).await;
        for id in ladders {
            let _ = climb(bot, id).await;
        }
        tokio::time::sleep(BETWEEN_LOOKS).await;
    }
}

async fn enter_named(bot: &Bot, id: &str) -> anyhow::Result<()> {
    let read = call!(bot.tournaments.get_tournament(v1::GetTournamentRequest {
        tournament_id: id.into()
    }));
    let tournament = read.map_err(refusal)?.tournament.unwrap_or_default();
    let settings = tournament.settings.clone().unwrap_or_default();
    ensure!(
        settings.variant().to_rules() == Some(bot.variant),
        "it is not of {}",
        bot.variant
    );
    match tournament.my_entry_status() {
        // The same command is run again after a restart.
        v1::EntryStatus::Withdrawn | v1::EntryStatus::Absent => {
            say(format_args!("No longer in {}.", settings.name))
        }
        _ => enter(bot, &tournament).await.map_err(refusal)?,
    }
    Ok(())
}

async fn enter(bot: &Bot, tournament: &v1::Tournament) -> Result<(), Status> {
    let request = v1::JoinTournamentRequest {
        tournament_id: tournament.id.clone(),
        ..Default::default()
    };
    call!(bot.tournaments.join_tournament(request))?;
    let name = tournament
        .settings
        .as_ref()
        .map_or("", |settings| &settings.name);
    say(format_args!("Entered {name}."));
    Ok(())
}

/// `refused` holds the open invitations whose refusal has been told.
async fn accept_invitations(bot: &Bot, refused: &mut HashSet<String>) -> Result<(), Status> {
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
        if let Err(failure) = enter(bot, &tournament).await
            && refused.insert(tournament.id.clone())
        {
            say(format_args!(
                "Cannot enter tournament {}. {}",
                tournament.id,
                failure.message()
            ));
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
