//! Tells other services how a game ended. Every ending passes through here.

use turnstone_api::{
    internal::v1::{
        GameResult, RateGameRequest, ReportAbortRequest, ReportLadderResultRequest,
        ReportTournamentResultRequest,
    },
    v1::{EndReason, ErrorReason, Origin},
};
use turnstone_domain::{GameId, OrRefuse, PlayerId, Result, variant};
use turnstone_peers::Outbox;
use turnstone_rules_core::Color;
use turnstone_storage::Transaction;

use crate::{Games, game::Game, store};

const RATE_GAME: &str = "/turnstone.internal.v1.RatingInternalService/RateGame";
const REPORT_ABORT: &str = "/turnstone.internal.v1.MatchmakingInternalService/ReportAbort";
const REPORT_TO_LADDER: &str = "/turnstone.internal.v1.LadderInternalService/ReportLadderResult";
const REPORT_TO_TOURNAMENT: &str =
    "/turnstone.internal.v1.TournamentInternalService/ReportTournamentResult";

pub async fn post(outbox: &Outbox, tx: &Transaction, game: &Game) -> Result<()> {
    if let Some(request) = rating(game) {
        outbox
            .post(tx, format!("rate {}", game.id), RATE_GAME, request)
            .await?;
    }
    if let Some(request) = abort(game) {
        outbox
            .post(tx, format!("abort {}", game.id), REPORT_ABORT, request)
            .await?;
    }
    let message = format!("report {}", game.id);
    match (result(game), game.terms.origin) {
        (None, _) => Ok(()),
        (result, Origin::Ladder) => {
            outbox
                .post(
                    tx,
                    message,
                    REPORT_TO_LADDER,
                    ReportLadderResultRequest { result },
                )
                .await
        }
        (result, _) => {
            outbox
                .post(
                    tx,
                    message,
                    REPORT_TO_TOURNAMENT,
                    ReportTournamentResultRequest { result },
                )
                .await
        }
    }
}

fn result(game: &Game) -> Option<GameResult> {
    let end = game
        .end
        .as_ref()
        .filter(|_| matches!(game.terms.origin, Origin::Ladder | Origin::Tournament))?;
    Some(GameResult {
        game_id: game.id.to_string(),
        winner: variant::color_to_proto(end.winner),
        timed_out: end.timed_out,
        plies: game.play.moves().len() as i32,
    })
}

fn rating(game: &Game) -> Option<RateGameRequest> {
    let end = game.end.as_ref().filter(|_| game.changes_ratings())?;
    let [black_id, white_id] = game.terms.players.map(|player| player.to_string());
    Some(RateGameRequest {
        game_id: game.id.to_string(),
        variant: variant::to_proto(game.play.position().variant()),
        speed: game.terms.time_control.speed().to_proto(),
        black_id,
        white_id,
        winner: variant::color_to_proto(end.winner),
        end_time: Some(end.at.into()),
        annul: false,
    })
}

fn abort(game: &Game) -> Option<ReportAbortRequest> {
    let end = game
        .end
        .as_ref()
        .filter(|end| end.reason == EndReason::Aborted && game.terms.origin == Origin::AutoMatch)?;
    let [black_id, white_id] = game.terms.players.map(|player| player.to_string());
    Some(ReportAbortRequest {
        game_id: game.id.to_string(),
        black_id,
        white_id,
        leaver_id: game.player(end.by?).to_string(),
        end_time: Some(end.at.into()),
    })
}

impl Games {
    /// A game that has ended stays as it was played.
    pub async fn mark_deciding(&self, id: GameId, draw_favors: Option<Color>) -> Result<()> {
        let games = self.clone();
        let mark = move |tx| async move {
            let game = store::locked_game(&tx, id).await?;
            if game.end.is_none() && game.terms.draw_favors != draw_favors {
                store::set_draw_favors(&tx, id, draw_favors).await?;
                let marked = store::locked_game(&tx, id).await?;
                tx.after_commit(games.watchers.announcement(&marked));
            }
            Ok(())
        };
        self.context.database.transaction(&[], mark).await
    }
    pub async fn annul(&self, admin: PlayerId, id: GameId, reason: String) -> Result<()> {
        let games = self.clone();
        let annul = move |tx| async move {
            let game = store::locked_game(&tx, id).await?;
            let rated = rating(&game)
                .or_refuse(ErrorReason::NotRated, "This game has changed no rating.")?;
            if game.is_annulled {
                return Ok(());
            }
            store::mark_annulled(&tx, id).await?;
            tx.after_commit(games.watchers.announcement(&game));
            games
                .outbox
                .post(
                    &tx,
                    format!("annul {id}"),
                    RATE_GAME,
                    RateGameRequest {
                        annul: true,
                        ..rated
                    },
                )
                .await?;
            games
                .outbox
                .audit(&tx, admin, "AnnulGame", id, &reason)
                .await
        };
        self.context.database.transaction(&[], annul).await
    }
}
