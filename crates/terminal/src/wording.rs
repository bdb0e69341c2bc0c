//! Sentences that games with and without a server share.

use std::error::Error;

use anyhow::{Context, anyhow, ensure};
use tonic::Status;
use turnstone_client::v1;
use turnstone_rules_core::{
    Color, Game, IllegalMove, Move, Square,
    record::{Ending, Reason},
};

const MOVES_ON_A_LINE: usize = 12;

/// Every player of a server is shown through this.
pub fn player(player: Option<&v1::Player>) -> String {
    match player {
        Some(player) if player.kind() == v1::PlayerKind::Bot => {
            format!("{} (bot)", player.shown_name())
        }
        Some(player) if !player.name.is_empty() => player.shown_name().into(),
        _ => "unknown".to_owned(),
    }
}

pub fn side(color: Color) -> &'static str {
    match color {
        Color::Black => "Black",
        Color::White => "White",
    }
}

pub fn failure(error: &anyhow::Error) -> String {
    match error.downcast_ref::<Status>() {
        // Only a failure of the transport has a source.
        Some(status) if status.source().is_some() => {
            format!("Cannot reach the server: {}.", error.root_cause())
        }
        Some(status) if status.message().is_empty() => status.code().to_string(),
        Some(status) => status.message().to_owned(),
        None => format!("{error:#}"),
    }
}

pub fn refusal(attempt: Move, cause: IllegalMove) -> anyhow::Error {
    anyhow!("Cannot play {attempt}: {cause}.")
}

pub fn last_move(game: &Game) -> Option<String> {
    let moved = game.before_pass();
    let mut sentences = Vec::new();
    if let Some(played) = moved.moves().last() {
        let mover = side(!moved.position().turn());
        let captured: Vec<_> = moved
            .last_captured()
            .iter()
            .map(|s| s.to_string())
            .collect();
        let verb = game.start().variant().description().capture_verb;
        sentences.push(match captured.is_empty() {
            true => format!("{mover} played {played}."),
            false => format!("{mover} played {played}, {verb} {}.", captured.join(", ")),
        });
    }
    if game.moves().last() == Some(&Move::Pass) {
        sentences.push(format!("{} passed.", side(!game.position().turn())));
    }
    if game.outcome().is_none() && game.position().must_capture() {
        sentences.push(format!("{} must capture.", side(game.position().turn())));
    }
    (!sentences.is_empty()).then(|| sentences.join(" "))
}

pub fn ending(Ending { winner, reason }: Ending, me: Color) -> String {
    let result = match winner {
        Some(winner) if winner == me => "You won",
        Some(_) => "You lost",
        None if reason == Reason::Aborted => "The game was aborted",
        None => "Drawn",
    };
    let cause = match reason {
        Reason::FiveInARow => " by five in a row",
        Reason::Captures => " by captures",
        Reason::FarRow => ": a piece reached the far rank",
        Reason::NoMoves => ": no legal move was left",
        Reason::PieceCount => " on the count of pieces",
        Reason::NoProgress => " for want of progress",
        Reason::Resignation => " by resignation",
        Reason::Timeout => " on time",
        Reason::Forfeit => " by forfeit",
        Reason::Agreement => " by agreement",
        Reason::Repetition => " by repetition",
        Reason::MoveLimit => " by the move limit",
        Reason::Aborted | Reason::Unknown => "",
    };
    format!("{result}{cause}.")
}

/// Where the piece on `from` can go, or why it can go nowhere.
pub fn reach(game: &Game, from: Square) -> anyhow::Result<String> {
    ensure!(
        game.start().variant().has_square(from),
        "{from} is not on this board."
    );
    let owner = game.position().piece_at(from);
    let owner = owner.with_context(|| format!("There is no piece on {from}."))?;
    let moves = sorted_moves(game).into_iter();
    let squares: Vec<_> = moves
        .filter(|legal| legal.from() == Some(from))
        .map(|legal| {
            let landings: Vec<_> = legal.squares()[1..].iter().map(Square::to_string).collect();
            landings.join("-")
        })
        .collect();
    match squares.is_empty() {
        true => Err(anyhow!("The {owner} piece on {from} cannot move now.")),
        false => Ok(format!("{from} can go to {}.", squares.join(" "))),
    }
}

pub fn legal_moves(game: &Game) -> String {
    let moves: Vec<_> = sorted_moves(game).iter().map(Move::to_string).collect();
    let lines: Vec<_> = moves.chunks(MOVES_ON_A_LINE).map(|l| l.join(" ")).collect();
    lines.join("\n")
}

pub fn history(game: &Game) -> String {
    if game.moves().is_empty() {
        return "No move has been played.".to_owned();
    }
    let skipped = (game.start().turn() == Color::White).then(|| "... ".to_owned());
    let played = game.moves().iter().map(Move::to_string);
    let plies: Vec<_> = skipped.into_iter().chain(played).collect();
    let pairs: Vec<_> = (1..)
        .zip(plies.chunks(2))
        .map(|(number, pair)| format!("{number:>3}. {}", pair.join(" ")))
        .collect();
    let lines: Vec<_> = pairs.chunks(5).map(|line| line.join(" ")).collect();
    lines.join("\n")
}

fn sorted_moves(game: &Game) -> Vec<Move> {
    let mut moves = game.legal_moves().to_vec();
    moves.sort_unstable();
    moves
}
