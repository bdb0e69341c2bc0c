use anyhow::Context;
use turnstone_client::v1::{self, ChallengeStatus, get_player_request::Key};

use super::{Online, convert, search::usual_pace};
use crate::{terms::Terms, wording};

const NO_CHALLENGE: &str = "The server sent no challenge.";
const OPEN_CHALLENGES_LISTED: i32 = 20;

impl Online {
    pub(super) async fn challenge(&mut self, name: String, terms: Terms) -> anyhow::Result<()> {
        let key = Some(Key::Name(name));
        let found = call!(
            self.client,
            players.get_player(GetPlayerRequest { key: key })
        );
        let opponent = found.await?.player.context("The server named no player.")?;
        let request = v1::CreateChallengeRequest {
            opponent_id: opponent.id,
            variant: v1::Variant::from(terms.variant.unwrap_or(self.usual_variant)).into(),
            time_control: Some(terms.time_control.unwrap_or_else(usual_pace)),
            rated: terms.rated.unwrap_or(false),
            color: terms
                .color
                .or(self.usual_color)
                .map(v1::Color::from)
                .unwrap_or_default()
                .into(),
            ..Default::default()
        };
        let challenge = self.client.create_challenge(request).await?;
        self.clear_table();
        self.invitations.push(challenge.id.clone());
        self.hear_challenge(challenge).await
    }

    pub(super) async fn list_challenges(&mut self) -> anyhow::Result<()> {
        let mut challenges = self.pending_challenges().await?;
        let open = call!(
            self.client,
            challenges.list_open_challenges(ListOpenChallengesRequest {
                acceptable_only: true,
                page_size: OPEN_CHALLENGES_LISTED,
            })
        );
        challenges.extend(open.await?.challenges);
        if challenges.is_empty() {
            self.console.say("There are no challenges.")?;
        }
        challenges.into_iter().try_for_each(|c| self.announce(c))
    }

    pub(super) async fn accept(&mut self, number: usize) -> anyhow::Result<()> {
        let id = self.challenge_id(number)?;
        let accepted = self.client.accept_challenge(&id).await?;
        let game = self.client.get_game(&accepted.game_id).await?;
        self.challenges.put(accepted);
        self.open(game)
    }

    pub(super) async fn decline(&mut self, number: usize) -> anyhow::Result<()> {
        let reply = call!(
            self.client,
            challenges.decline_challenge(DeclineChallengeRequest {
                challenge_id: self.challenge_id(number)?,
            })
        );
        let closed = reply.await?.challenge.context(NO_CHALLENGE)?;
        self.announce(closed)
    }

    pub(super) async fn withdraw(&self, id: &str) -> anyhow::Result<v1::Challenge> {
        let reply = call!(
            self.client,
            challenges.cancel_challenge(CancelChallengeRequest {
                challenge_id: id.to_owned(),
            })
        );
        reply.await?.challenge.context(NO_CHALLENGE)
    }

    pub(super) async fn pending_challenges(&self) -> anyhow::Result<Vec<v1::Challenge>> {
        let reply = call!(
            self.client,
            challenges.list_challenges(ListChallengesRequest { page_size: 200 })
        );
        let mut challenges = reply.await?.challenges;
        challenges.retain(is_pending);
        Ok(challenges)
    }

    pub(super) async fn hear_challenge(&mut self, challenge: v1::Challenge) -> anyhow::Result<()> {
        let is_news = match self.challenges.find(&challenge.id) {
            Some(known) => is_pending(known) && !is_pending(&challenge),
            None => is_pending(&challenge) || self.invitations.contains(&challenge.id),
        };
        if !is_news {
            return Ok(());
        }
        if !is_pending(&challenge) {
            self.invitations.retain(|id| *id != challenge.id);
        }
        if challenge.status() != ChallengeStatus::Accepted {
            return self.announce(challenge);
        }
        let game_id = challenge.game_id.clone();
        self.challenges.put(challenge);
        // The stream of games may have been first. No other news is heard while a call waits for the server.
        match self
            .table
            .as_ref()
            .is_some_and(|table| table.game.id == game_id)
        {
            true => Ok(()),
            false => self.fetch_game(&game_id).await,
        }
    }

    pub(super) fn is_challenger(&self, challenge: &v1::Challenge) -> bool {
        let challenger = challenge.challenger.as_ref();
        challenger.is_some_and(|player| player.id == self.me.id)
    }

    fn announce(&mut self, challenge: v1::Challenge) -> anyhow::Result<()> {
        let number = self.challenges.put(challenge.clone());
        let is_mine = self.is_challenger(&challenge);
        let party = match (is_mine, challenge.open) {
            (true, true) => "to anyone".to_owned(),
            (true, false) => format!("to {}", wording::player(challenge.opponent.as_ref())),
            (false, _) => format!("from {}", wording::player(challenge.challenger.as_ref())),
        };
        let state = match challenge.status() {
            ChallengeStatus::Pending => {
                let advice = match (is_mine, challenge.open) {
                    (true, _) => "Waiting for an answer.".to_owned(),
                    (false, true) => format!("Open to anyone: type accept {number}."),
                    (false, false) => format!("Type accept {number} or decline {number}."),
                };
                format!("({}). {advice}", terms(&challenge, is_mine))
            }
            ChallengeStatus::Accepted => "was accepted.".to_owned(),
            ChallengeStatus::Declined => "was declined.".to_owned(),
            ChallengeStatus::Expired => "has expired.".to_owned(),
            _ => "was withdrawn.".to_owned(),
        };
        Ok(self
            .console
            .say(format!("Challenge {number} {party} {state}"))?)
    }

    fn challenge_id(&self, number: usize) -> anyhow::Result<String> {
        let id = self.challenges.get(number).map(|known| known.id.clone());
        id.with_context(|| format!("There is no challenge {number}. Type challenges."))
    }
}

fn is_pending(challenge: &v1::Challenge) -> bool {
    challenge.status() == ChallengeStatus::Pending
}

fn terms(challenge: &v1::Challenge, is_mine: bool) -> String {
    let mut terms = convert::terms(challenge.variant(), challenge.time_control, challenge.rated);
    if let Some(color) = challenge.color().to_rules() {
        let mine = if is_mine { color } else { !color };
        terms += &format!(", you as {}", wording::side(mine));
    }
    if !challenge.start_position.is_empty() {
        terms += &format!(", from {}", challenge.start_position);
    }
    terms
}
