//! `turnstone ugi`: reads commands on this thread, and searches on another.

mod command;
mod search;

use std::io::{self, BufRead, Read, Write};

use anyhow::{Context, bail};
use turnstone_engine::Level;
use turnstone_rules_core::{Color, Game, Outcome, Position, Variant};

use self::search::{Searcher, Settings};
use crate::{LONGEST_LINE, quoted};

#[derive(clap::Args)]
pub struct Arguments {
    #[arg(long, default_value = Variant::DEFAULT.slug(), help = Variant::choices())]
    variant: Variant,
    /// Play as this level of the computer does, from 1 to 5, and not at full strength
    #[arg(long)]
    level: Option<Level>,
}

struct Session {
    variant: Variant,
    /// `None` after a position that could not be read, so that no move is given for an older one.
    game: Option<Game>,
    settings: Settings,
    searcher: Searcher,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<()> {
    let mut session = Session {
        variant: arguments.variant,
        game: Some(Game::new(Position::start(arguments.variant))),
        settings: Settings::new(arguments.level),
        searcher: Searcher::default(),
    };
    let mut input = io::stdin().lock();
    loop {
        let mut bytes = Vec::new();
        if (&mut input)
            .take(LONGEST_LINE)
            .read_until(b'\n', &mut bytes)?
            == 0
        {
            session.searcher.finish();
            return Ok(());
        }
        let line = String::from_utf8_lossy(&bytes);
        let words: Vec<_> = line
            .trim_start_matches('\u{feff}')
            .split_whitespace()
            .collect();
        if words == ["quit"] {
            session.searcher.stop();
            return Ok(());
        }
        if let Err(error) = session.obey(&words) {
            say(&format!("info string error: {error:#}"));
        }
    }
}

/// A reader that has gone closes our input too, which ends the program.
fn say(lines: &str) {
    let _ = writeln!(io::stdout(), "{lines}");
}

impl Session {
    fn obey(&mut self, words: &[&str]) -> anyhow::Result<()> {
        match *words {
            [] | ["debug", ..] => {}
            ["ugi"] => self.introduce(),
            ["isready"] => say("readyok"),
            ["uginewgame"] => self.begin(self.variant),
            ["setoption", ref rest @ ..] => self.set_option(rest)?,
            ["position", ref rest @ ..] => {
                self.game = None;
                self.game = Some(command::position(self.variant, rest)?);
            }
            ["go", ref rest @ ..] => {
                self.searcher.finish();
                let started = self
                    .game()
                    .and_then(|game| Ok((game.clone(), command::go(game, rest)?)));
                match started {
                    Ok((game, limits)) => self.searcher.start(game, limits, self.settings),
                    // Whoever waits for a move must get an answer.
                    Err(error) => say(&format!(
                        "info string error: {error:#}\nbestmove {}",
                        search::NO_MOVE
                    )),
                }
            }
            ["stop"] => self.searcher.stop(),
            ["query", question] => {
                let answer = self.game().and_then(|game| answer(game, question));
                say(&format!("response {}", answer.as_deref().unwrap_or("none")));
                answer?;
            }
            _ => bail!("{} is not a command of UGI", quoted(&words.join(" "))),
        }
        Ok(())
    }

    fn game(&self) -> anyhow::Result<&Game> {
        self.game
            .as_ref()
            .context("the last position was not valid")
    }

    fn begin(&mut self, variant: Variant) {
        self.variant = variant;
        self.game = Some(Game::new(Position::start(variant)));
    }

    fn introduce(&self) {
        let variants: String = Variant::ALL
            .iter()
            .map(|each| format!(" var {}", each.slug()))
            .collect();
        let level = self
            .settings
            .level
            .map_or(String::new(), |level| format!(" level {level}"));
        say(&format!(
            "id name Turnstone {}{level}\n\
             id author the Turnstone project\n\
             option name UGI_Variant type combo default {}{variants}\n\
             {}\n\
             ugiok",
            env!("CARGO_PKG_VERSION"),
            self.variant.slug(),
            self.settings.options(),
        ));
    }

    fn set_option(&mut self, words: &[&str]) -> anyhow::Result<()> {
        let ["name", name, "value", value] = *words else {
            bail!("write setoption name NAME value VALUE");
        };
        if name.eq_ignore_ascii_case("UGI_Variant") {
            self.begin(value.parse()?);
            return Ok(());
        }
        self.settings.set(name, value)
    }
}

fn answer(game: &Game, question: &str) -> anyhow::Result<String> {
    Ok(match question {
        "p1turn" => (game.position().turn() == Color::Black).to_string(),
        "gameover" => game.outcome().is_some().to_string(),
        "result" => String::from(match game.outcome() {
            Some(Outcome::Won(Color::Black, _)) => "p1win",
            Some(Outcome::Won(Color::White, _)) => "p2win",
            Some(Outcome::Drawn(_)) => "draw",
            None => "none",
        }),
        _ => bail!("the queries are p1turn, gameover and result"),
    })
}
