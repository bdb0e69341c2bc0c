//! Plays a draft's moves as one variant.

use super::{
    Cause,
    draft::{Draft, Ply},
    error::excerpt,
    pdn::{self, is_numbered},
    reader::{Reader, Unread},
    word,
};
use crate::{
    Color, Draw, Game, IllegalMove, Move, MoveKind, Outcome, Position, PositionError, Variant,
};

/// A [`RecordError`](super::RecordError) that does not yet know which game it is in.
pub(super) struct Fault {
    pub ply: Option<usize>,
    pub line: usize,
    pub cause: Cause,
    /// How many words were read before it, and how many pairs of moves in the word at fault.
    reached: Option<(usize, usize)>,
    suggests_another_game: bool,
}

impl Fault {
    /// When no variant fits, the one that came nearest explains best.
    pub(super) fn progress(&self) -> impl Ord + use<> {
        (self.reached, !self.suggests_another_game)
    }
}

impl From<(usize, Cause)> for Fault {
    fn from((line, cause): (usize, Cause)) -> Self {
        let suggests_another_game = matches!(
            cause,
            Cause::StartPosition(PositionError::RankCount { .. } | PositionError::NoSideToMove)
        );
        Self {
            ply: None,
            line,
            cause,
            reached: None,
            suggests_another_game,
        }
    }
}

/// `may_be_mirrored` says that the source is not known to number its ranks as we do.
pub(super) fn replay(
    draft: &Draft,
    variant: Variant,
    may_be_mirrored: bool,
) -> Result<Game, Fault> {
    let start = match draft.start_tag() {
        Some(tag) if is_numbered(variant) && tag.value.contains(':') => {
            Some((tag, pdn::read_fen(variant, &tag.value)))
        }
        Some(tag) => Some((
            tag,
            Position::parse(variant, &tag.value).map_err(Cause::StartPosition),
        )),
        None => None,
    };
    let reader = match draft.plies.first() {
        Some(first) if may_be_mirrored && start.is_none() => {
            Reader::opening_with(variant, first.text)
        }
        _ => Reader::upright(variant),
    };
    let mut game = Game::new(match start {
        Some((tag, read)) => read.map_err(|cause| (tag.line, cause))?,
        None => Position::start(variant),
    });
    game.pass_if_forced();
    let mut written = 0;
    let first_number = (1, game.start().turn() == Color::White);
    // The last number that was written, and how many moves came before it.
    let mut numbered = (first_number, 0);
    for (index, ply) in draft.plies.iter().enumerate() {
        numbered = ply.number.map_or(numbered, |number| (number, written));
        for (within, part) in reader.parts(ply.text).enumerate() {
            if let Err(unread) = play(&mut game, reader, ply, part) {
                let ((number, is_reply), before) = numbered;
                let number = number + (written - before + usize::from(is_reply)) / 2;
                return Err(Fault {
                    ply: Some(game.moves().len() + 1),
                    line: ply.line,
                    reached: Some((index, within / 2)),
                    suggests_another_game: suggests_another_game(&unread, variant, ply, part),
                    cause: cause(unread, number, excerpt(part), variant),
                });
            }
            written += 1;
        }
    }
    Ok(game)
}

fn play(game: &mut Game, reader: Reader, ply: &Ply, part: &str) -> Result<(), Unread> {
    if !ply.is_readable {
        return Err(Unread::NotAMove);
    }
    let read = reader.read(part, game.position())?;
    // A forced pass has been played already, and some programs end a game with two.
    if read == Move::Pass && (game.moves().last() == Some(&read) || game.outcome().is_some()) {
        return Ok(());
    }
    game.play(read).map_err(|refusal| {
        Unread::Illegal(match game.outcome() {
            Some(Outcome::Drawn(Draw::Repetition | Draw::NoProgress)) => IllegalMove::Rule(
                "the game is over, since a draw by repetition or for want of progress needs no claim here",
            ),
            _ => reader.orientation.as_written(refusal),
        })
    })?;
    game.pass_if_forced();
    Ok(())
}

fn suggests_another_game(unread: &Unread, variant: Variant, ply: &Ply, part: &str) -> bool {
    let is_half_a_step = part != ply.text && !ply.is_run() && variant.has(MoveKind::Place);
    match unread {
        Unread::Illegal(IllegalMove::NoPiece(_) | IllegalMove::OffBoard(_)) => {
            word::numbers(part).is_none()
        }
        Unread::Illegal(_) => is_half_a_step,
        Unread::NotAMove => !is_numbered(variant) || word::numbers(part).is_none(),
    }
}

fn cause(unread: Unread, number: usize, text: String, variant: Variant) -> Cause {
    match unread {
        Unread::Illegal(refusal) => Cause::IllegalMove {
            number,
            text,
            variant,
            refusal,
        },
        Unread::NotAMove => Cause::NotAMove {
            number,
            text,
            variant,
        },
    }
}
