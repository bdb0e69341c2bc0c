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

use futures_util::future::LocalBoxFuture;

pub use arguments::Arguments;
pub use console::printable;

/// Boxed, so that it is compiled here and not in the program's crate, for which every build waits.
pub fn run(arguments: Arguments) -> LocalBoxFuture<'static, anyhow::Result<()>> {
    Box::pin(play(arguments))
}

async fn play(arguments: Arguments) -> anyhow::Result<()> {
    let console = console::Console::new();
    let result = match &arguments.server {
        Some(url) => online::run(console, url, &arguments).await,
        None => offline::run(console, &arguments).await,
    };
    // The caller prints the error, which may quote the server.
    result.map_err(|error| anyhow::anyhow!(console::printable(&wording::failure(&error))))
}
