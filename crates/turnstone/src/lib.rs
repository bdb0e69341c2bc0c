//! The `turnstone` program: its command line, settings and wiring. The library exists for the
//! program's own tests, and is internal.

mod admin;
mod analyse;
mod data;
mod key;
mod logging;
mod outbox;
mod perft;
mod puzzles;
mod record_file;
mod replay;
mod secret_files;
mod selfplay;
mod serve;
mod server;
mod settings;
#[cfg(feature = "otel")]
mod traces;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
use tokio::runtime::Builder;

pub use server::Server;
pub use settings::Settings;

/// A thread that is never idle looks at its sockets this often, where tokio's default is 61. Under overload,
/// more refusals then share each read and write. At 512, they wait too long.
const TASKS_BETWEEN_POLLS: u32 = 200;

/// A server for turn-based board games. Without a command, it serves.
#[derive(Parser)]
#[command(name = "turnstone", version, args_conflicts_with_subcommands = true)]
struct CommandLine {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    settings: Settings,
}

#[derive(Subcommand)]
enum Command {
    /// Run the server, or some of its services
    Serve(Box<Settings>),
    /// Play in the terminal: against the computer, or on a server
    Play(turnstone_terminal::Arguments),
    /// Find the best move in a position, or the mistakes in a record
    Analyse(analyse::Arguments),
    /// Have the engine play itself, and report the score
    Selfplay(selfplay::Arguments),
    /// Find puzzles in the engine's games against itself
    Puzzles(puzzles::Arguments),
    /// Be an engine that speaks UGI on standard input and output
    Ugi(turnstone_ugi::engine::Arguments),
    /// Play two UGI or UCI engines against each other, and report the score
    Match(turnstone_ugi::matches::Arguments),
    /// Put a UGI or UCI engine on a server, as a bot
    Connect(turnstone_ugi::connect::Arguments),
    /// Load a server with real games, and report its speed
    Bench(turnstone_bench::Arguments),
    /// Count the move sequences of a given depth
    Perft(perft::Arguments),
    /// Read game records, check each move, and show the board and the result
    Replay(replay::Arguments),
    /// Make a player an admin, or no longer one. The server may be running
    Admin(admin::Arguments),
    /// Create, list or revoke the service keys of other products. The server may be running
    Key(key::Arguments),
    /// List or retry the messages that an outbox has given up on. The server may be running
    Outbox(outbox::Arguments),
    /// Copy an embedded site's records to a file, while it runs
    Backup(data::Backup),
    /// Move an embedded site's records to PostgreSQL
    MigrateData(data::MigrateData),
}

pub fn run() -> anyhow::Result<()> {
    let given = secret_files::apply(CommandLine::command())?.get_matches();
    let CommandLine { command, settings } =
        CommandLine::from_arg_matches(&given).unwrap_or_else(|error| error.exit());
    #[cfg(unix)]
    allow_many_connections();
    match command.unwrap_or_else(|| Command::Serve(Box::new(settings))) {
        Command::Serve(settings) => block_on(serve::run(*settings)),
        Command::Bench(arguments) => on_one_thread(turnstone_bench::run(arguments)),
        Command::Ugi(arguments) => turnstone_ugi::engine::run(&arguments),
        Command::Match(arguments) => {
            let mut openings = Vec::new();
            if let Some(file) = &arguments.openings {
                record_file::for_each(file, Some(arguments.variant), |_, record| {
                    openings.push(record.game.clone());
                    Ok(())
                })?;
            }
            on_one_thread(turnstone_ugi::matches::run(&arguments, openings))
        }
        Command::Connect(arguments) => on_one_thread(turnstone_ugi::connect::run(arguments)),
        Command::Perft(arguments) => perft::run(&arguments),
        Command::Replay(arguments) => replay::run(&arguments),
        Command::Admin(arguments) => block_on(admin::run(arguments)),
        Command::Key(arguments) => block_on(key::run(arguments)),
        Command::Outbox(arguments) => block_on(outbox::run(arguments)),
        Command::Play(arguments) => block_on(turnstone_terminal::run(arguments)),
        Command::Analyse(arguments) => analyse::run(&arguments),
        Command::Selfplay(arguments) => selfplay::run(&arguments),
        Command::Puzzles(arguments) => block_on(puzzles::run(arguments)),
        Command::Backup(backup) => backup.run(),
        Command::MigrateData(migration) => block_on(migration.run()),
    }
}

fn block_on(command: impl Future<Output = anyhow::Result<()>>) -> anyhow::Result<()> {
    let runtime = Builder::new_multi_thread()
        .event_interval(TASKS_BETWEEN_POLLS)
        .enable_all()
        .build()?;
    let result = runtime.block_on(command);
    // A name look-up that hangs must not hold up the exit.
    runtime.shutdown_timeout(std::time::Duration::from_millis(500));
    result
}

/// That leaves the other cores to the server or the engines that the command drives.
fn on_one_thread(command: impl Future<Output = anyhow::Result<()>>) -> anyhow::Result<()> {
    let runtime = Builder::new_current_thread().enable_all().build()?;
    runtime.block_on(command)
}

/// Most systems start a process with 1,024 open files, and leave it to ask for more.
#[cfg(unix)]
fn allow_many_connections() {
    use rustix::process::{Resource, getrlimit, setrlimit};

    let mut limit = getrlimit(Resource::Nofile);
    limit.current = limit.maximum;
    // A refusal leaves the limit as it was.
    let _ = setrlimit(Resource::Nofile, limit);
}
