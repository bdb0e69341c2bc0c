//! All reading and writing. Text goes out only through [`printable`].

use std::{
    env,
    io::{self, BufRead, IsTerminal, Read, Write},
};

use tokio::task::{JoinHandle, spawn_blocking};
use turnstone_rules_core::{Color, Diagram};

use crate::board::{self, Look};

const LONGEST_LINE: u64 = 4096;
const SCREEN_WIDTH: usize = 80;

pub struct Console {
    look: Look,
    is_interactive: bool,
    can_move_cursor: bool,
    /// The prompt that the cursor stands behind.
    prompt: Option<String>,
    /// A read cannot be called off, so an interrupted one is kept for the next caller.
    reading: Option<JoinHandle<io::Result<Option<String>>>>,
}

impl Console {
    pub fn new() -> Self {
        let is_terminal = io::stdout().is_terminal();
        let can_move_cursor = is_terminal && env::var_os("TERM").is_none_or(|term| term != "dumb");
        let wants_color = env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
        Self {
            look: match can_move_cursor && wants_color {
                true => Look::Colored,
                false => Look::Plain,
            },
            is_interactive: is_terminal && io::stdin().is_terminal(),
            can_move_cursor,
            prompt: None,
            reading: None,
        }
    }

    pub fn is_interactive(&self) -> bool {
        self.is_interactive
    }

    /// Writes one line, which a terminal gets folded between words.
    pub fn say(&mut self, line: impl AsRef<str>) -> io::Result<()> {
        self.leave_prompt()?;
        let line = printable(line.as_ref());
        match self.is_interactive {
            true => writeln!(io::stdout(), "{}", folded(&line)),
            false => writeln!(io::stdout(), "{line}"),
        }
    }

    /// Only for our own text, since whoever wrote it can start a line.
    pub fn say_lines(&mut self, text: &str) -> io::Result<()> {
        text.lines().try_for_each(|line| self.say(line))
    }

    /// Draws a board between the captions of its two sides.
    pub fn draw(&mut self, diagram: &Diagram, caption: impl Fn(Color) -> String) -> io::Result<()> {
        let look = self.look;
        let line = |side| format!("    {} {}", look.swatch(side), printable(&caption(side)));
        let top = line(!diagram.viewer);
        let bottom = line(diagram.viewer);
        self.leave_prompt()?;
        let board = board::draw(diagram, look);
        writeln!(io::stdout(), "\n{top}\n{board}{bottom}\n")
    }

    /// Shows a prompt, or changes the standing one in place, which spares what is typed behind it.
    pub fn prompt(&mut self, text: &str) -> io::Result<()> {
        if !self.is_interactive {
            return Ok(());
        }
        let text = printable(text);
        let mut out = io::stdout();
        match &self.prompt {
            None => write!(out, "{text}")?,
            Some(old) if self.can_move_cursor && *old != text && old.len() == text.len() => {
                write!(out, "\x1b7\r{text}\x1b8")?;
            }
            Some(_) => return Ok(()),
        }
        self.prompt = Some(text);
        out.flush()
    }

    /// Goes below the prompt. Erasing it would hide a half-typed line that still counts.
    pub fn leave_prompt(&mut self) -> io::Result<()> {
        match self.prompt.take() {
            Some(_) => writeln!(io::stdout()),
            None => Ok(()),
        }
    }

    /// `None` at the end of the input. It is safe to cancel.
    pub async fn read_line(&mut self) -> io::Result<Option<String>> {
        let reading = self
            .reading
            .get_or_insert_with(|| spawn_blocking(|| next_line(&mut io::stdin().lock())));
        let line = reading.await;
        self.reading = None;
        let line = line??;
        match line {
            Some(_) => self.prompt = None,
            None => self.leave_prompt()?,
        }
        Ok(line)
    }

    pub async fn read_password(&mut self, prompt: &'static str) -> io::Result<Option<String>> {
        if !io::stdin().is_terminal() {
            return self.read_line().await;
        }
        spawn_blocking(move || rpassword::prompt_password(prompt).map(Some)).await?
    }
}

fn next_line(input: &mut impl BufRead) -> io::Result<Option<String>> {
    let mut bytes = Vec::new();
    let length = input.take(LONGEST_LINE).read_until(b'\n', &mut bytes)?;
    if length as u64 == LONGEST_LINE && !bytes.ends_with(b"\n") {
        input.skip_until(b'\n')?;
    }
    let line = String::from_utf8_lossy(&bytes);
    Ok((length > 0).then(|| line.trim_end_matches(['\r', '\n']).to_owned()))
}

/// Breaks after a sentence if it can, so that a command to type stays in one piece.
fn folded(mut rest: &str) -> String {
    let mut text = String::new();
    while let Some((limit, _)) = rest.char_indices().nth(SCREEN_WIDTH) {
        let fitting = &rest[..limit];
        let after_sentence = fitting.rfind(". ").map(|stop| stop + 1);
        let Some(space) = after_sentence.or_else(|| fitting.rfind(' ')) else {
            break;
        };
        text.extend([&rest[..space], "\n"]);
        rest = &rest[space + 1..];
    }
    text + rest
}

/// Text that cannot move the cursor, start a line or reorder the text around it.
pub fn printable(text: &str) -> String {
    let is_harmful =
        |c: char| c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    text.replace(is_harmful, "\u{fffd}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn control_characters_never_get_through() {
        let shown = printable("é\x1b[2J\r\n\x07\u{9b}\u{202e}z");
        assert_eq!(shown.replace('\u{fffd}', "?"), "é?[2J?????z");
    }

    #[test]
    fn a_long_line_is_folded_after_a_sentence() {
        let news = "é".repeat(70);
        let line = format!("{news}. Type accept 1.");
        assert_eq!(folded(&line), format!("{news}.\nType accept 1."));
        assert_eq!(folded(&news.repeat(2)), news.repeat(2));
    }

    #[test]
    fn an_endless_or_broken_line_is_one_line() {
        let bytes = [&[b'a'; 10_000][..], b"\n\xff\r\nquit"].concat();
        let mut input = &bytes[..];
        let lines: Vec<_> = std::iter::from_fn(|| next_line(&mut input).unwrap()).collect();
        assert_eq!(lines, [&"a".repeat(4096), "\u{fffd}", "quit"]);
    }
}
