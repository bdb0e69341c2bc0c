//! `with-postgres [--fsync] COMMAND…` runs a command beside one PostgreSQL server, on which each test
//! makes a database of its own.

use std::{
    env, io,
    process::{Command, ExitCode},
};

use turnstone_test_stores::{PostgresServer, SHARED_SERVER};

fn main() -> io::Result<ExitCode> {
    let mut arguments = env::args_os().skip(1).peekable();
    // Only a benchmark can tell. The tests that crash PostgreSQL have servers of their own.
    let fsync = arguments.next_if(|first| first == "--fsync").is_some();
    let program = arguments
        .next()
        .ok_or_else(|| io::Error::other("name a command"))?;
    let server = PostgresServer::start_with(&format!("fsync = {fsync}\nmax_connections = 1000"));
    let status = Command::new(program)
        .args(arguments)
        .env(SHARED_SERVER, server.url())
        .status()?;
    Ok(if status.success() {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    })
}
