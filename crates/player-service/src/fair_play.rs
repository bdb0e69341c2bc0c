//! Looks at each rated result for boosting and sandbagging, and reports what it finds to the admins.

mod patterns;
#[cfg(test)]
mod simulation;
mod store;

use std::time::Duration;

use turnstone_api::{internal::v1::ScreenResultRequest, v1};
use turnstone_domain::{BUILT_IN_BOT_PREFIX, Clock, GameId, PlayerId, Result, Speed, Timestamp};
use turnstone_peers::Names;
use turnstone_storage::{Database, Lockable, Transaction};

use crate::{addresses::Addresses, players::Players, reports};
use patterns::{GameResult, Played};

pub use store::tables;

const NEW_FOR: Duration = Duration::from_hours(3 * 24);

#[derive(Clone)]
pub struct FairPlay {
    pub database: Database,
    pub clock: Clock,
    pub players: Players,
    pub addresses: Addresses,
}

pub fn reports_made() -> metrics::Counter {
    metrics::counter!("turnstone_fair_play_reports_total")
}

impl FairPlay {
    pub async fn screen(&self, request: ScreenResultRequest) -> Result<()> {
        let mut game = GameResult {
            id: GameId::from_request(&request.game_id)?,
            players: [
                PlayerId::from_request(&request.black_id)?,
                PlayerId::from_request(&request.white_id)?,
            ],
            are_new: [false; 2],
            winner: request.winner().to_rules(),
            reason: request.reason(),
            variant: turnstone_domain::variant::from_request(request.variant)?,
            speed: Speed::from_request(request.speed)?,
            plies: request.plies,
            at: Timestamp::from(request.end_time.unwrap_or_default()),
        };
        let this = self.clone();
        let screen = move |tx| async move {
            let [black, white] = game.players;
            // Statements that are sent together cost PostgreSQL one round trip.
            let (black_account, white_account, black_history, white_history) = tokio::try_join!(
                store::account(&tx, black),
                store::account(&tx, white),
                store::history(&tx, black, &game),
                store::history(&tx, white, &game)
            )?;
            let accounts = [black_account, white_account];
            game.are_new = accounts
                .each_ref()
                .map(|account| game.at.since(account.created_at) < NEW_FOR);
            let played = game.played([&black_history, &white_history]);
            if !store::insert(&tx, played).await? {
                return Ok(());
            }
            for ((account, mut history), latest) in accounts
                .into_iter()
                .zip([black_history, white_history])
                .zip(played)
            {
                if account.closed_at.is_none() && !account.name.starts_with(BUILT_IN_BOT_PREFIX) {
                    patterns::add(&mut history, latest);
                    this.report_if_suspect(&tx, latest.player_id, history)
                        .await?;
                }
            }
            Ok(())
        };
        self.database
            .transaction(&game.players.map(PlayerId::lock_key), screen)
            .await
    }

    async fn report_if_suspect(
        &self,
        tx: &Transaction,
        player: PlayerId,
        mut history: Vec<Played>,
    ) -> Result<()> {
        let opponents = patterns::opponents_of_note(&history);
        if opponents.is_empty() {
            return Ok(());
        }
        // What an admin has judged is not brought up again.
        let judged_at = reports::fair_play_judged_at(tx, player).await?;
        history.retain(|played| played.ended_at > judged_at);
        let sharing = self.addresses.sharing(tx, player, &opponents).await?;
        let findings = patterns::find(&history, &sharing);
        if findings.is_empty() {
            return Ok(());
        }
        let is_cited = |played: &&Played| {
            findings
                .iter()
                .any(|finding| finding.games.contains(&played.game_id))
        };
        let games = history
            .iter()
            .filter(is_cited)
            .map(|played| v1::SuspectGame {
                game_id: played.game_id.to_string(),
                opponent: Some(Names::default().player(played.opponent_id)),
                won: played.score > 0,
                plies: played.plies,
                end_time: Some(played.ended_at.into()),
                opponent_is_new: played.opponent_is_new,
                shares_address: sharing.contains(&played.opponent_id),
            });
        let evidence = v1::ReportEvidence {
            games: games.collect(),
            ..Default::default()
        };
        let heading = history
            .first()
            .map(|played| format!("In {} games of {}:", played.speed.name(), played.variant));
        let text: Vec<_> = heading
            .into_iter()
            .chain(findings.iter().map(|finding| finding.sentence.clone()))
            .collect();
        if reports::report_fair_play(tx, player, text.join("\n"), evidence, self.clock.now())
            .await?
        {
            tx.after_commit(|| reports_made().increment(1));
            self.players.update_listing(tx, player).await?;
        }
        Ok(())
    }
}
