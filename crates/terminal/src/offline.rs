//! A game against the computer, with no server and no clocks.

use std::{io, ops::ControlFlow, time::Duration};

use anyhow::{Context, bail, ensure};
use turnstone_engine::{Engine, Level, Limits};
use turnstone_rules_core::{
    Color, Diagram, Game, Move, Position, Square,
    record::{Ending, Reason, Record},
};

use crate::{
    Arguments, command::Command, console::Console, help, record_file, terms::Terms, wording,
};

const TABLE_MEGABYTES: usize = 32;
const HINT_TIME: Duration = Duration::from_secs(1);

struct Offline {
    console: Console,
    game: Game,
    level: Level,
    me: Color,
    viewer: Color,
    has_resigned: bool,
}

pub async fn run(console: Console, arguments: &Arguments) -> anyhow::Result<()> {
    let start = match &arguments.position {
        Some(text) => {
            Position::parse(arguments.variant, text).context("the position is not valid")?
        }
        None => Position::start(arguments.variant),
    };
    let me = arguments.color.unwrap_or(Color::Black);
    let mut offline = Offline {
        console,
        game: Game::new(start),
        level: arguments.level,
        me,
        viewer: me,
        has_resigned: false,
    };
    offline.begin().await?;
    loop {
        offline.console.prompt("> ")?;
        let Some(line) = offline.console.read_line().await? else {
            return Ok(());
        };
        match offline.obey(&line).await {
            Ok(ControlFlow::Continue(())) => {}
            Ok(ControlFlow::Break(())) => return Ok(()),
            Err(refusal) => offline.console.say(wording::failure(&refusal))?,
        }
    }
}

impl Offline {
    async fn obey(&mut self, line: &str) -> anyhow::Result<ControlFlow<()>> {
        let variant = self.game.start().variant();
        match Command::read(line, variant)? {
            Command::Play(attempt) => self.play(attempt).await?,
            Command::Board(None) => self.show()?,
            Command::Board(Some(square)) => {
                let reach = wording::reach(self.running()?, square)?;
                self.draw(Some(square))?;
                self.console.say(reach)?;
            }
            Command::Moves => {
                let moves = wording::legal_moves(self.running()?);
                self.console.say_lines(&moves)?;
            }
            Command::History => self.console.say_lines(&wording::history(&self.game))?,
            Command::Flip => {
                self.viewer = !self.viewer;
                self.show()?;
            }
            Command::Rules => self.explain()?,
            Command::Undo => self.undo()?,
            Command::Resign => {
                self.running()?;
                self.has_resigned = true;
                self.report()?;
            }
            Command::Save(path) => {
                let saved = record_file::save(&path, &self.record().to_string())?;
                self.console.say(saved)?;
            }
            Command::Hint => self.hint().await?,
            Command::Level(level) => {
                self.level = level;
                let name = self.name(!self.me);
                self.console.say(format!("You now play {name}."))?;
            }
            Command::New(terms) => self.start_again(terms).await?,
            Command::Help => self.console.say_lines(&help::offline(variant))?,
            Command::Quit => return Ok(ControlFlow::Break(())),
            _ => bail!("That needs a server: turnstone play --server URL"),
        }
        Ok(ControlFlow::Continue(()))
    }

    async fn begin(&mut self) -> anyhow::Result<()> {
        let variant = self.game.start().variant();
        let side = wording::side(self.me);
        self.console.say(format!(
            "{variant}. You are {side}. Type a move, such as {}, or help.",
            variant.description().example_move
        ))?;
        self.explain()?;
        self.reply().await
    }

    async fn start_again(&mut self, terms: Terms) -> anyhow::Result<()> {
        ensure!(
            terms.time_control.is_none() && terms.rated != Some(true),
            "Clocks and ratings need a server."
        );
        self.game = Game::new(terms.variant.map_or(*self.game.start(), Position::start));
        self.me = terms.color.unwrap_or(self.me);
        (self.viewer, self.has_resigned) = (self.me, false);
        self.begin().await
    }

    async fn play(&mut self, attempt: Move) -> anyhow::Result<()> {
        self.running()?;
        let played = self.game.play(attempt);
        played.map_err(|cause| wording::refusal(attempt, cause))?;
        self.reply().await
    }

    /// Lets the computer move for as long as it is to, and shows the board.
    async fn reply(&mut self) -> anyhow::Result<()> {
        self.game.pass_if_forced();
        while self.ending().is_none() && self.game.position().turn() != self.me {
            if !self.game.moves().is_empty() {
                self.show()?;
            }
            let level = self.level;
            let chosen = self.think(move |engine, game| {
                engine.choose(game, level, level.thinking_time(), rand::random())
            });
            self.game.play(chosen.await?)?;
            self.game.pass_if_forced();
        }
        Ok(self.show()?)
    }

    async fn hint(&mut self) -> anyhow::Result<()> {
        self.running()?;
        let best = self
            .think(|engine, game| Some(engine.analyse(game, Limits::time(HINT_TIME))?.best))
            .await?;
        Ok(self.console.say(format!("Try {best}."))?)
    }

    /// Each search has a new engine, so that a weak level learns nothing from a hint.
    async fn think(
        &self,
        search: impl FnOnce(&mut Engine, &Game) -> Option<Move> + Send + 'static,
    ) -> anyhow::Result<Move> {
        let game = self.game.clone();
        tokio::task::spawn_blocking(move || search(&mut Engine::new(TABLE_MEGABYTES), &game))
            .await?
            .context("The computer found no move.")
    }

    fn undo(&mut self) -> anyhow::Result<()> {
        if !std::mem::take(&mut self.has_resigned) {
            let kept = self.game.ply_of_last_choice(self.me);
            let kept = kept.context("You have no move to take back.")?;
            self.game = self.game.up_to(kept);
        }
        Ok(self.show()?)
    }

    fn running(&self) -> anyhow::Result<&Game> {
        ensure!(
            self.ending().is_none(),
            "The game is over. Type new for another."
        );
        Ok(&self.game)
    }

    fn ending(&self) -> Option<Ending> {
        let resignation = self.has_resigned.then_some(Ending {
            winner: Some(!self.me),
            reason: Reason::Resignation,
        });
        resignation.or(self.game.outcome().map(Ending::from))
    }

    fn name(&self, side: Color) -> String {
        match side == self.me {
            true => "You".to_owned(),
            false => format!("Computer, level {} ({})", self.level, self.level.name()),
        }
    }

    fn record(&self) -> Record {
        Record {
            black: self.name(Color::Black),
            white: self.name(Color::White),
            tags: Vec::new(),
            game: self.game.clone(),
            ending: self.ending(),
        }
    }

    fn explain(&mut self) -> io::Result<()> {
        let rules = self.game.start().variant().description().guide.brief;
        self.console.say_lines(rules)
    }

    fn show(&mut self) -> io::Result<()> {
        self.draw(None)?;
        if let Some(last_move) = wording::last_move(&self.game) {
            self.console.say(last_move)?;
        }
        self.report()
    }

    fn draw(&mut self, chosen: Option<Square>) -> io::Result<()> {
        let names = Color::ALL.map(|side| self.name(side));
        let diagram = Diagram::of_game(&self.game, self.viewer, chosen);
        self.console
            .draw(&diagram, |side| names[side.index()].clone())
    }

    fn report(&mut self) -> io::Result<()> {
        match self.ending() {
            Some(ending) => {
                let result = wording::ending(ending, self.me);
                self.console
                    .say(result + " Type new, undo, save FILE or quit.")
            }
            None if self.game.position().turn() == self.me => self.console.say("Your move."),
            None => self.console.say("The computer is thinking."),
        }
    }
}
