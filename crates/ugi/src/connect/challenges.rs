use futures_util::TryStreamExt;
use turnstone_client::v1;
use turnstone_rules_core::Position;

use super::{Bot, refusal, say};
use crate::process::Protocol;

/// Accepts each challenge that the engine can play, and declines the others.
pub async fn answer_all(bot: &Bot) -> anyhow::Result<()> {
    let mut challenges = bot.client.watch_challenges();
    while let Some(challenge) = challenges.try_next().await.map_err(refusal)? {
        if challenge.status() != v1::ChallengeStatus::Pending
            || !bot.is(challenge.opponent.as_ref())
        {
            continue;
        }
        let start = &challenge.start_position;
        let is_usual = start.is_empty() || *start == Position::start(bot.variant).to_string();
        let obstacle = if challenge.variant().to_rules() != Some(bot.variant) {
            "It is for another game.".to_owned()
        } else if !is_usual && bot.protocol == Protocol::Uci {
            "A UCI engine cannot be given its position.".to_owned()
        } else {
            match bot.client.accept_challenge(&challenge.id).await {
                Ok(_) => continue,
                Err(failure) => failure.message().to_owned(),
            }
        };
        let challenger = challenge.challenger.unwrap_or_default().name;
        say(format_args!(
            "Declined a challenge from {challenger}. {obstacle}"
        ));
        let request = v1::DeclineChallengeRequest {
            challenge_id: challenge.id,
        };
        // It may have closed meanwhile.
        let _ = bot
            .client
            .retry(|| async {
                bot.client
                    .challenges()
                    .decline_challenge(request.clone())
                    .await
            })
            .await;
    }
    Ok(())
}
