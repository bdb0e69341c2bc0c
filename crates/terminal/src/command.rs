use std::{path::PathBuf, str::FromStr};

use anyhow::{Context, anyhow, bail};
use turnstone_client::v1::OfferKind;
use turnstone_engine::Level;
use turnstone_rules_core::{Move, Square, Variant};

use crate::terms::Terms;

/// A line that the player typed.
#[derive(Debug, PartialEq)]
pub enum Command {
    Play(Move),
    /// With a square, also where its piece can go.
    Board(Option<Square>),
    Moves,
    History,
    Flip,
    Rules,
    Undo,
    Resign,
    Save(PathBuf),
    Help,
    Quit,
    Hint,
    Level(Level),
    New(Terms),
    Games,
    Open(usize),
    Match(Terms),
    Challenge(String, Terms),
    Challenges,
    Cancel,
    Draw,
    Accept(Proposal),
    Decline(Proposal),
    Wait,
}

/// Something to accept or decline. It is always named, so that an answer never meets a newer
/// proposal of another kind.
#[derive(Debug, PartialEq)]
pub enum Proposal {
    Offer(OfferKind),
    Challenge(usize),
}

impl Command {
    /// `variant` says what a move looks like.
    pub fn read(line: &str, variant: Variant) -> anyhow::Result<Self> {
        if let Ok(played) = variant.parse_move(&line.split_whitespace().collect::<String>()) {
            return Ok(Self::Play(played));
        }
        if let Ok(square) = line.parse() {
            return Ok(Self::Board(Some(square)));
        }
        let (word, rest) = first_word(line);
        Ok(match (&*word.to_lowercase(), rest) {
            ("" | "board", "") => Self::Board(None),
            ("moves", "") => Self::Moves,
            ("moves", _) => Self::Board(Some(rest.parse().context("Cannot read that")?)),
            ("history", "") => Self::History,
            ("flip", "") if variant.description().looks.has_fixed_orientation => {
                bail!("Both sides see the board of {variant} this way up.")
            }
            ("flip", "") => Self::Flip,
            ("rules", "") => Self::Rules,
            ("undo" | "takeback", "") => Self::Undo,
            ("resign", "") => Self::Resign,
            ("save", "") => bail!("Name a file, as in: save game.pgn"),
            ("save", _) => Self::Save(rest.into()),
            ("help" | "?", _) => Self::Help,
            ("quit" | "exit" | "q", "") => Self::Quit,
            ("hint", "") => Self::Hint,
            ("level", _) => Self::Level(
                rest.parse()
                    .map_err(|_| anyhow!("Give a level from 1 to 5, as in: level 3"))?,
            ),
            ("new", _) => Self::New(rest.parse()?),
            ("games", "") => Self::Games,
            ("open", _) => Self::Open(
                rest.parse()
                    .map_err(|_| anyhow!("Give a number from the list of games, as in: open 1"))?,
            ),
            ("match", _) => Self::Match(rest.parse()?),
            ("challenge", "") => bail!("Name a player, as in: challenge Computer-2"),
            ("challenge", _) => {
                let (name, terms) = first_word(rest);
                Self::Challenge(name.to_owned(), terms.parse()?)
            }
            ("challenges", "") => Self::Challenges,
            ("cancel", "") => Self::Cancel,
            ("draw", "") => Self::Draw,
            ("accept", _) => Self::Accept(rest.parse()?),
            ("decline", _) => Self::Decline(rest.parse()?),
            ("wait", "") => Self::Wait,
            _ => bail!(
                "That is neither a command nor a move such as {}. Type help.",
                variant.description().example_move
            ),
        })
    }
}

impl FromStr for Proposal {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> anyhow::Result<Self> {
        match &*text.to_lowercase() {
            "draw" => Ok(Self::Offer(OfferKind::Draw)),
            "takeback" | "undo" => Ok(Self::Offer(OfferKind::Takeback)),
            number => number
                .parse()
                .map(Self::Challenge)
                .map_err(|_| anyhow!("Say which: draw, takeback, or the number of a challenge.")),
        }
    }
}

fn first_word(text: &str) -> (&str, &str) {
    let text = text.trim();
    let (word, rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
    (word, rest.trim_start())
}

#[cfg(test)]
mod tests {
    use turnstone_rules_core::{Color, Variant};

    use super::*;
    use crate::pace;

    fn read(line: &str) -> Command {
        Command::read(line, Variant::Breakthrough).unwrap()
    }

    #[test]
    fn a_move_is_read_in_every_spelling() {
        for line in ["e2e3", " E2-E3 ", "e2xe3", "e2e3*", "e2 e3"] {
            assert_eq!(read(line), Command::Play("e2e3".parse().unwrap()));
        }
    }

    #[test]
    fn a_square_alone_is_a_move_where_pieces_are_placed() {
        let square = "f5".parse().unwrap();
        let read = |variant| Command::read("F5", variant).unwrap();
        assert_eq!(read(Variant::Reversi), Command::Play(Move::Place(square)));
        assert_eq!(read(Variant::Checkers), Command::Board(Some(square)));
    }

    #[test]
    fn commands_ignore_case_but_names_and_files_keep_it() {
        assert_eq!(read(" "), Command::Board(None));
        assert_eq!(read("Moves e2"), read("E2"));
        assert_eq!(read("SAVE My game"), Command::Save("My game".into()));
        assert_eq!(read("accept 2"), Command::Accept(Proposal::Challenge(2)));
        let terms = Terms {
            variant: Some(Variant::HasamiModern),
            time_control: Some(pace::fischer(3, 2)),
            color: Some(Color::White),
            rated: Some(true),
        };
        assert_eq!(
            read("challenge  Ada rated 3+2 White ht"),
            Command::Challenge("Ada".into(), terms)
        );
    }

    #[test]
    fn a_bad_line_is_told_what_would_do() {
        for (line, advice) in [
            ("e2e", "such as e2e3"),
            ("resign not", "Type help"),
            ("level 6", "1 to 5"),
            ("open -1", "open 1"),
            ("accept", "Say which"),
            ("match chess", "HS, HT, KB"),
            ("moves z0", "such as e2"),
        ] {
            let refusal = format!(
                "{:#}",
                Command::read(line, Variant::Breakthrough).unwrap_err()
            );
            assert!(refusal.contains(advice), "{line}: {refusal}");
        }
    }
}
