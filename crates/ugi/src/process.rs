//! Someone else's engine, in a process of its own. After any [`Failure`] it must be dropped, which kills it.

use std::{fmt, io, process::Stdio, str::FromStr, time::Duration};

use tokio::{
    io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader},
    process::{Child, ChildStdin, ChildStdout, Command},
    time::timeout,
};
use turnstone_rules_core::{Game, Move, Position, Variant};

use crate::{LONGEST_LINE, quoted};

/// An engine that has not answered `ugi` by then is also sent `uci`.
const TIME_FOR_UGI: Duration = Duration::from_secs(2);
const TIME_TO_START: Duration = Duration::from_secs(30);
const MOST_OPTIONS: usize = 1000;

/// A program and its arguments, split as a shell would. No shell runs it.
#[derive(Clone)]
pub struct EngineCommand {
    program: String,
    arguments: Vec<String>,
}

impl FromStr for EngineCommand {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let mut words = shlex::split(text)
            .ok_or("a quote is never closed")?
            .into_iter();
        Ok(Self {
            program: words.next().ok_or("it names no program")?,
            arguments: words.collect(),
        })
    }
}

impl fmt::Display for EngineCommand {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.program)?;
        self.arguments
            .iter()
            .try_for_each(|argument| write!(f, " {argument}"))
    }
}

/// `NAME=VALUE`, for `setoption`.
#[derive(Clone)]
pub struct Setting {
    name: String,
    value: String,
}

impl FromStr for Setting {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parts = text
            .split_once('=')
            .filter(|_| !text.contains(char::is_control));
        let (name, value) = parts.ok_or("write NAME=VALUE")?;
        Ok(Self {
            name: name.trim().into(),
            value: value.trim().into(),
        })
    }
}

/// What an engine is told of its time.
#[derive(Clone, Copy)]
pub enum Allowance {
    Move(Duration),
    Nodes(u64),
    /// Black's and White's.
    Clocks {
        left: [Duration; 2],
        increment: Duration,
    },
}

/// It displays as what the engine did.
#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error("could not be started: {0}")]
    NotStarted(io::Error),
    #[error("answered neither ugi nor uci. Does it flush each line that it prints?")]
    NoProtocol,
    #[error("has no option {}", quoted(.0))]
    NoOption(String),
    #[error("does not list {} among its variants", .0.slug())]
    NoVariant(Variant),
    #[error("stopped ({0})")]
    Exited(String),
    #[error("gave no answer in {} ms", .0.as_millis())]
    Silent(Duration),
    #[error("played {}: {reason}", quoted(text))]
    BadMove { text: String, reason: String },
}

#[derive(Clone, Copy, PartialEq)]
pub enum Protocol {
    Ugi,
    Uci,
}

impl Protocol {
    fn name(self) -> &'static str {
        match self {
            Self::Ugi => "ugi",
            Self::Uci => "uci",
        }
    }
}

pub struct Process {
    child: Child,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
    pub protocol: Protocol,
    pub name: String,
    /// Each option's name, and the words after `type`.
    options: Vec<(String, String)>,
}

impl Process {
    pub async fn start(command: &EngineCommand) -> Result<Self, Failure> {
        let mut child = Command::new(&command.program)
            .args(&command.arguments)
            // The engine needs no way into the account.
            .env_remove("TURNSTONE_TOKEN")
            .env_remove("TURNSTONE_PASSWORD")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .kill_on_drop(true)
            .spawn()
            .map_err(Failure::NotStarted)?;
        let pipes = child.stdin.take().zip(child.stdout.take());
        let (input, output) =
            pipes.ok_or_else(|| Failure::NotStarted(io::ErrorKind::BrokenPipe.into()))?;
        let mut process = Self {
            child,
            input,
            output: BufReader::new(output),
            protocol: Protocol::Ugi,
            name: command.to_string(),
            options: Vec::new(),
        };
        timeout(TIME_TO_START, process.greet())
            .await
            .map_err(|_| Failure::NoProtocol)??;
        Ok(process)
    }

    async fn greet(&mut self) -> Result<(), Failure> {
        self.send("ugi").await?;
        let mut has_tried_uci = false;
        loop {
            // Filling the buffer can be given up without losing a part of a line.
            let is_silent =
                !has_tried_uci && timeout(TIME_FOR_UGI, self.output.fill_buf()).await.is_err();
            let line = if is_silent {
                String::new()
            } else {
                self.line().await?
            };
            if (is_silent || line.to_lowercase().contains("unknown command")) && !has_tried_uci {
                has_tried_uci = true;
                self.send("uci").await?;
            }
            match line.split_whitespace().collect::<Vec<_>>()[..] {
                ["ugiok"] => return Ok(()),
                ["uciok"] => {
                    self.protocol = Protocol::Uci;
                    return Ok(());
                }
                ["id", "name", ref name @ ..] => {
                    self.name = name.join(" ").replace(char::is_control, "")
                }
                ["option", "name", ref rest @ ..] if self.options.len() < MOST_OPTIONS => {
                    let rest = rest.join(" ");
                    self.options.extend(
                        rest.split_once(" type ")
                            .map(|(name, kind)| (name.into(), kind.into())),
                    );
                }
                _ => {}
            }
        }
    }

    /// The name of the option that chooses a game, and the words after its `type`.
    fn variant_option(&self) -> Option<&(String, String)> {
        let chooses = |name: &str| {
            ["UGI_Variant", "UCI_Variant"]
                .iter()
                .any(|own| own.eq_ignore_ascii_case(name))
        };
        self.options.iter().find(|(name, _)| chooses(name))
    }

    /// The games that its option lists after this word: `default`, or `var`.
    pub fn variants_after(&self, keyword: &str) -> Vec<Variant> {
        let words: Vec<_> = self
            .variant_option()
            .map_or("", |(_, kind)| kind)
            .split(' ')
            .collect();
        let values = words.windows(2).filter(|pair| pair[0] == keyword);
        values.filter_map(|pair| pair[1].parse().ok()).collect()
    }

    /// Chooses the game, if it has several, and sets its options.
    pub async fn configure(
        &mut self,
        variant: Variant,
        settings: &[Setting],
    ) -> Result<(), Failure> {
        let mut wanted = Vec::new();
        if let Some((name, _)) = self.variant_option()
            && !settings
                .iter()
                .any(|given| given.name.eq_ignore_ascii_case(name))
        {
            if !self.variants_after("var").contains(&variant) {
                return Err(Failure::NoVariant(variant));
            }
            wanted.push(Setting {
                name: name.clone(),
                value: variant.slug().into(),
            });
        }
        for Setting { name, value } in wanted.iter().chain(settings) {
            if !self
                .options
                .iter()
                .any(|(own, _)| own.eq_ignore_ascii_case(name))
            {
                return Err(Failure::NoOption(name.clone()));
            }
            self.send(&format!("setoption name {name} value {value}"))
                .await?;
        }
        self.new_game().await
    }

    pub async fn new_game(&mut self) -> Result<(), Failure> {
        let ready = async {
            self.send(&format!("{}newgame\nisready", self.protocol.name()))
                .await?;
            while self.line().await?.trim() != "readyok" {}
            Ok(())
        };
        timeout(TIME_TO_START, ready)
            .await
            .map_err(|_| Failure::Silent(TIME_TO_START))?
    }

    /// A legal move, within `longest`.
    pub async fn choose(
        &mut self,
        game: &Game,
        allowance: Allowance,
        longest: Duration,
    ) -> Result<Move, Failure> {
        let text = self.ask(game, allowance, longest).await?;
        let bad = |reason: String| Failure::BadMove {
            text: text.clone(),
            reason,
        };
        let chosen = game
            .start()
            .variant()
            .parse_move(&text)
            .map_err(|error| bad(error.to_string()))?;
        let mut trial = *game.position();
        trial.play(chosen).map_err(|error| bad(error.to_string()))?;
        Ok(chosen)
    }

    /// The word after `bestmove`.
    pub async fn ask(
        &mut self,
        game: &Game,
        allowance: Allowance,
        longest: Duration,
    ) -> Result<String, Failure> {
        let commands = format!("{}\n{}", position(game), self.go(allowance));
        let answer = async {
            self.send(&commands).await?;
            loop {
                let line = self.line().await?;
                let mut words = line.split_whitespace();
                if words.next() == Some("bestmove") {
                    return Ok(words.next().unwrap_or_default().to_owned());
                }
            }
        };
        timeout(longest, answer)
            .await
            .map_err(|_| Failure::Silent(longest))?
    }

    fn go(&self, allowance: Allowance) -> String {
        match allowance {
            Allowance::Move(time) => format!("go movetime {}", time.as_millis().max(1)),
            Allowance::Nodes(nodes) => format!("go nodes {nodes}"),
            Allowance::Clocks { left, increment } => {
                // In UCI the first mover is White.
                let [first, second] = match self.protocol {
                    Protocol::Ugi => ["p1", "p2"],
                    Protocol::Uci => ["w", "b"],
                };
                let [black, white] = left.map(|left| left.as_millis().max(1));
                let increment = increment.as_millis();
                format!(
                    "go {first}time {black} {second}time {white} {first}inc {increment} {second}inc {increment}"
                )
            }
        }
    }

    async fn send(&mut self, lines: &str) -> Result<(), Failure> {
        match self.input.write_all(format!("{lines}\n").as_bytes()).await {
            Ok(()) => Ok(()),
            Err(_) => Err(self.exit().await),
        }
    }

    async fn line(&mut self) -> Result<String, Failure> {
        let mut bytes = Vec::new();
        match (&mut self.output)
            .take(LONGEST_LINE)
            .read_until(b'\n', &mut bytes)
            .await
        {
            Ok(1..) => Ok(String::from_utf8_lossy(&bytes).into_owned()),
            Ok(0) | Err(_) => Err(self.exit().await),
        }
    }

    async fn exit(&mut self) -> Failure {
        Failure::Exited(
            match timeout(Duration::from_millis(200), self.child.wait()).await {
                Ok(Ok(status)) => status.to_string(),
                _ => "it closed its input or output".into(),
            },
        )
    }
}

fn position(game: &Game) -> String {
    let mut text = match *game.start() == Position::start(game.start().variant()) {
        true => "position startpos".to_owned(),
        false => format!("position fen {}", game.start()),
    };
    for (ply, played) in game.moves().iter().enumerate() {
        text += if ply == 0 { " moves " } else { " " };
        played.push_to(&mut text);
    }
    text
}
