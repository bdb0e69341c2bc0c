//! Games as the API shows them, in real time and with names.

use std::sync::Arc;

use turnstone_api::v1::{self, EndReason};
use turnstone_domain::{Result, Timestamp, proto_duration, variant};
use turnstone_peers::{Directory, Names};
use turnstone_rpc::Page;
use turnstone_rules_core::{self as rules, Color};

use crate::{
    game::{Game, Unreplayed},
    game_time::{GameTimeSource, Now},
};

pub struct Presenter {
    pub directory: Directory,
    pub time: Arc<GameTimeSource>,
}

impl Presenter {
    pub async fn at(&self, game: &Game, now: Now) -> v1::Game {
        message(game, &self.directory.names(game.terms.players).await, now)
    }

    pub async fn one(&self, game: &Game) -> Result<v1::Game> {
        Ok(self.at(game, self.time.now().await?).await)
    }

    pub async fn page(&self, page: Page<Game<Unreplayed>>) -> Result<Page<v1::Game>> {
        Ok(Page {
            items: self.all(page.items).await?.collect::<Result<_>>()?,
            next_page_token: page.next_page_token,
        })
    }

    /// Each is replayed only when its message is asked for.
    pub async fn all(
        &self,
        games: Vec<Game<Unreplayed>>,
    ) -> Result<impl Iterator<Item = Result<v1::Game>> + use<>> {
        let names = names_in(&self.directory, &games).await;
        let now = self.time.now().await?;
        Ok(games
            .into_iter()
            .map(move |game| Ok(message(&game.replayed()?, &names, now))))
    }
}

pub async fn names_in(directory: &Directory, games: &[Game<Unreplayed>]) -> Names {
    let players: Vec<_> = games.iter().flat_map(|game| game.terms.players).collect();
    directory.names(players).await
}

fn message(game: &Game, names: &Names, now: Now) -> v1::Game {
    let Game {
        terms, play, end, ..
    } = game;
    let away_until = game
        .away_until
        .map(|until| until.filter(|&until| until > now.game));
    let [black_vacation_end_time, white_vacation_end_time] =
        away_until.map(|until| Some(now.real_time_of(until?).into()));
    let weekend = game
        .calendar
        .filter(|_| end.is_none())
        .map(|calendar| calendar.weekend(now.game));
    let is_weekend = weekend.is_some_and(|[start, _]| start <= now.game);
    // The two scales drift apart by a millisecond or so, which must not turn Monday into Sunday.
    let to_the_second = |time| Timestamp((now.real_time_of(time).0 + 500) / 1000 * 1000).into();
    v1::Game {
        id: game.id.to_string(),
        variant: variant::to_proto(play.position().variant()),
        black: Some(names.player(game.player(Color::Black))),
        white: Some(names.player(game.player(Color::White))),
        rated: terms.rated,
        time_control: Some(terms.time_control.into()),
        speed: terms.time_control.speed().to_proto(),
        origin: terms.origin.into(),
        origin_id: game.origin_id.clone(),
        reference: game.reference.clone(),
        annulled: game.is_annulled,
        abortable: terms.abortable,
        draw_favors: variant::color_to_proto(terms.draw_favors),
        version: game.version,
        start_position: play.start().to_string(),
        moves: play.moves().iter().map(|&played| played.into()).collect(),
        move_times: game.move_times.iter().map(proto_duration).collect(),
        position: play.position().to_string(),
        turn: variant::color_to_proto(game.turn()),
        legal_moves: if end.is_none() {
            legal_moves(play)
        } else {
            Vec::new()
        },
        capture_required: end.is_none() && capture_required(play),
        captured_squares: texts(play.last_captured().iter()),
        clocks: Some(v1::Clocks {
            black_remaining: Some(proto_duration(game.remaining(Color::Black, now.game))),
            white_remaining: Some(proto_duration(game.remaining(Color::White, now.game))),
            as_of: Some(now.real.into()),
            paused: game.turn().is_some_and(|turn| {
                now.is_paused || is_weekend || away_until[turn.index()].is_some()
            }),
            black_vacation_end_time,
            white_vacation_end_time,
            weekend_start_time: weekend.map(|[start, _]| to_the_second(start)),
            weekend_end_time: weekend.map(|[_, end]| to_the_second(end)),
            deadline: game
                .deadline()
                .map(|deadline| now.real_time_of(deadline).into()),
        }),
        outcome: outcome_of(game),
        claim_time: game
            .offers
            .claim_due()
            .map(|time| now.real_time_of(time).into()),
        offers: game.offers.to_proto(),
        takeback_count: game.offers.takeback_count(),
        create_time: Some(game.created_at.into()),
        end_time: end.as_ref().map(|end| end.at.into()),
    }
}

pub fn outcome_of(game: &Game) -> Option<v1::Outcome> {
    let end = game.end.as_ref()?;
    let mut shown = outcome(&game.play, end.reason, end.winner);
    // Any other abort is some player's doing.
    if shown.aborted && end.by.is_none() {
        shown.set_reason(EndReason::Adjudication);
    }
    Some(shown)
}

pub fn outcome(play: &rules::Game, reason: EndReason, winner: Option<Color>) -> v1::Outcome {
    v1::Outcome {
        winner: variant::color_to_proto(winner),
        reason: reason.into(),
        aborted: reason == EndReason::Aborted,
        winning_line: texts(play.position().winning_line().iter()),
    }
}

/// In alphabetical order, so that the order never depends on how they were generated.
pub fn legal_moves(play: &rules::Game) -> Vec<String> {
    let mut moves: Vec<String> = play
        .legal_moves()
        .iter()
        .map(|&legal| legal.into())
        .collect();
    moves.sort_unstable();
    moves
}

/// Makes a legal move in `position`, and shows what it led to.
pub fn step(position: &mut rules::Position, legal: rules::Move) -> Result<v1::Step> {
    let captured = position
        .play(legal)
        .map_err(turnstone_domain::Error::fault)?;
    Ok(v1::Step {
        r#move: legal.into(),
        position: position.to_string(),
        captured_squares: texts(captured.iter()),
    })
}

pub fn capture_required(play: &rules::Game) -> bool {
    play.outcome().is_none() && play.position().must_capture()
}

pub fn texts(items: impl IntoIterator<Item = impl ToString>) -> Vec<String> {
    items.into_iter().map(|item| item.to_string()).collect()
}
