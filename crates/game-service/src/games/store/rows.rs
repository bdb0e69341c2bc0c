//! A game's row, in the groups of columns that are written together.

use std::time::Duration;

use prost::Message;
use turnstone_api::v1::{EndReason, Origin};
use turnstone_domain::{
    Error, GameId, PlayerId, RequestId, Result, TimeControl, Timestamp, variant,
};
use turnstone_rules_core::{Color, Variant};
use turnstone_storage::{FromRow, Row, row};

use crate::{
    game::{Calendar, End, Game, MoveTimes, Offers, Plan, Progress, Terms, Unreplayed},
    game_time::GameTime,
};

row! {
    /// What a swap does not take from the game.
    pub struct Setup from "games" {
        id: GameId,
        variant: Variant,
        start_position: Option<String>,
        black_id: PlayerId,
        white_id: PlayerId,
        time_control: TimeControl,
        rated: bool,
        origin: Origin,
        abortable: bool,
        limits_first_moves: bool,
        draw_favors: Option<Color>,
        origin_id: String,
        reference: String,
        created_at: Timestamp,
        revision: i32,
        is_annulled: bool,
    }
}

row! {
    /// What every swap sets.
    pub struct Clocks from "games" {
        version: i32,
        black_clock: Duration,
        white_clock: Duration,
        turn_began_at: GameTime,
        calendar_offset: i64,
        black_away_until: Option<GameTime>,
        white_away_until: Option<GameTime>,
        move_times: Option<Vec<u8>>,
    }
}

row! {
    /// What every swap but a vacation's sets.
    pub struct State from "games" {
        moves: String,
        offers: Vec<u8>,
        plan: Vec<u8>,
    }
}

row! {
    /// All NULL while the game runs.
    pub struct Ending from "games" {
        ended_at: Option<Timestamp>,
        end_reason: Option<EndReason>,
        winner: Option<Color>,
        ended_by: Option<Color>,
        timed_out: Option<bool>,
        end_request_id: Option<RequestId>,
    }
}

impl Setup {
    pub fn of(game: &Game) -> Self {
        Self {
            id: game.id,
            variant: game.play.start().variant(),
            start_position: variant::unusual_start(game.play.start()),
            black_id: game.player(Color::Black),
            white_id: game.player(Color::White),
            time_control: game.terms.time_control,
            rated: game.terms.rated,
            origin: game.terms.origin,
            abortable: game.terms.abortable,
            limits_first_moves: game.terms.limits_first_moves,
            draw_favors: game.terms.draw_favors,
            origin_id: game.origin_id.clone(),
            reference: game.reference.clone(),
            created_at: game.created_at,
            revision: game.revision,
            is_annulled: game.is_annulled,
        }
    }
}

impl Clocks {
    pub fn of<P>(game: &Game<P>) -> Self {
        Self {
            version: game.version,
            black_clock: game.clocks[0],
            white_clock: game.clocks[1],
            turn_began_at: game.turn_began_at,
            calendar_offset: game.calendar.unwrap_or_default().offset,
            black_away_until: game.away_until[0],
            white_away_until: game.away_until[1],
            move_times: Some(game.move_times.encode_to_vec()),
        }
    }
}

impl State {
    pub fn of(game: &Game) -> Self {
        let mut moves = String::with_capacity(5 * game.play.moves().len());
        for played in game.play.moves() {
            played.push_to(&mut moves);
            moves.push(' ');
        }
        moves.pop();
        Self {
            moves,
            offers: game.offers.encode_to_vec(),
            plan: game.plan.encode_to_vec(),
        }
    }
}

impl Ending {
    pub fn of(end: &End) -> Self {
        Self {
            ended_at: Some(end.at),
            end_reason: Some(end.reason),
            winner: end.winner,
            ended_by: end.by,
            timed_out: Some(end.timed_out),
            end_request_id: end.request_id.clone(),
        }
    }

    /// `None` if a column is missing.
    fn into_end(self, at: Timestamp) -> Option<End> {
        Some(End {
            at,
            reason: self.end_reason?,
            winner: self.winner,
            by: self.ended_by,
            timed_out: self.timed_out?,
            is_imposed: false,
            request_id: self.end_request_id,
        })
    }
}

impl FromRow for Game {
    fn read(row: &mut Row) -> Result<Self> {
        Game::<Unreplayed>::read(row)?.replayed()
    }
}

impl FromRow for Game<Unreplayed> {
    fn read(row: &mut Row) -> Result<Self> {
        let setup = Setup::read(row)?;
        let clocks = Clocks::read(row)?;
        let state = State::read(row)?;
        let ending = Ending::read(row)?;
        let id = setup.id;
        let damaged = |part: &str| Error::fault(format_args!("game {id} has a damaged {part}"));
        let start = setup.start_position.unwrap_or_default();
        let start = variant::position_from_request(setup.variant, &start).map_err(Error::fault)?;
        let end = ending.ended_at.map(|at| ending.into_end(at));
        let play = Unreplayed::new(start, state.moves);
        Ok(Game {
            id,
            move_times: MoveTimes::from_stored(
                &clocks.move_times.unwrap_or_default(),
                play.plies(),
            ),
            play,
            terms: Terms {
                players: [setup.black_id, setup.white_id],
                time_control: setup.time_control,
                rated: setup.rated,
                origin: setup.origin,
                abortable: setup.abortable,
                limits_first_moves: setup.limits_first_moves,
                draw_favors: setup.draw_favors,
            },
            origin_id: setup.origin_id,
            reference: setup.reference,
            created_at: setup.created_at,
            revision: setup.revision,
            version: clocks.version,
            clocks: [clocks.black_clock, clocks.white_clock],
            turn_began_at: clocks.turn_began_at,
            calendar: setup.time_control.pauses_on_weekends.then_some(Calendar {
                offset: clocks.calendar_offset,
            }),
            away_until: [clocks.black_away_until, clocks.white_away_until],
            offers: Offers::decode(&*state.offers).map_err(|_| damaged("offer"))?,
            plan: Plan::decode(&*state.plan).map_err(|_| damaged("plan"))?,
            is_annulled: setup.is_annulled,
            end: end
                .map(|end| end.ok_or_else(|| damaged("end")))
                .transpose()?,
        })
    }
}
