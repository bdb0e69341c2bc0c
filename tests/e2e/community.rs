//! Profiles, lists, messages, mail, membership, the site's pages and its admins.

mod closing;
mod export;
mod guests;
mod mail;
mod messages;
mod moderation;
mod profiles;
mod relations;
mod site;

use tonic::Status;
use turnstone_api::v1;

use crate::harness::*;

fn names(profiles: &[v1::Profile]) -> Vec<String> {
    profiles
        .iter()
        .map(|profile| profile.player.clone().unwrap().name)
        .collect()
}

async fn write_to(sender: &Player, recipient: &Player, text: &str) -> Result<v1::Message, Status> {
    Ok(call!(sender.messages().send_message(SendMessageRequest {
        player_id: &recipient.id,
        text: text
    }))
    .await?
    .message
    .unwrap())
}

async fn say(player: &Player, game: &v1::Game) -> Result<(), Status> {
    call!(player.chat().send_chat_message(SendChatMessageRequest {
        game_id: &game.id,
        text: "hello"
    }))
    .await
    .map(drop)
}

async fn challenge(player: &Player, opponent_id: &str) -> Result<v1::Challenge, Status> {
    player
        .create_challenge(v1::CreateChallengeRequest {
            opponent_id: opponent_id.into(),
            variant: 3,
            ..Default::default()
        })
        .await
}

async fn prefer(player: &Player, preferences: v1::Preferences) -> v1::Preferences {
    call!(
        player
            .profiles()
            .update_preferences(UpdatePreferencesRequest {
                preferences: preferences
            })
    )
    .await
    .unwrap()
    .preferences
    .unwrap()
}

async fn audit_log(admin: &Player) -> Vec<String> {
    let entries = call!(admin.admin().list_audit_entries(ListAuditEntriesRequest {}))
        .await
        .unwrap()
        .entries;
    entries
        .into_iter()
        .rev()
        .map(|entry| entry.action)
        .collect()
}

async fn await_status(reader: &Player, challenge: &v1::Challenge, status: v1::ChallengeStatus) {
    eventually("the challenge has its status", async || {
        (reader.status_of(challenge).await == status).then_some(())
    })
    .await;
}
