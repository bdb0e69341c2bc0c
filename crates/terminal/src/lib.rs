//! `turnstone play`: a game against the computer, or games on a server, one line at a time. It is
//! internal to Turnstone.

mod arguments;
mod board;
mod command;
mod console;
mod help;
mod offline;
mod online;
mod pace;
mod record_file;
mod terms;
mod wording;

pub use arguments::Arguments;
pub use console::printable;

pub async fn run(arguments: Arguments) -> anyhow::Result<()> {
    let console = console::Console::new();
    let result = match &arguments.server {
        Some(url) => online::run(console, url, &arguments).await,
        None => offline::run(console, &arguments).await,
    };
    // The caller prints the error, which may quote the server.
    result.map_err(|error| anyhow::anyhow!(console::printable(&wording::failure(&error))))
}
