//! `turnstone serve`: starts a server, and stops it on a signal.

use std::{io::Write, pin::pin};

use turnstone_domain::Clock;

use crate::{Server, Settings, logging};

pub async fn run(settings: Settings) -> anyhow::Result<()> {
    let _logging = logging::start(&settings)?;
    let mut stop = pin!(stop_signal()?);
    let server = tokio::select! {
        server = Server::start(settings, Clock::default()) => server?,
        () = &mut stop => return Ok(()),
    };
    // A closed stdout is no reason to stop serving.
    let _ = writeln!(std::io::stdout(), "listening on {}", server.url());
    stop.await;
    tracing::info!("stopping");
    server.stop().await;
    Ok(())
}

#[cfg(unix)]
fn stop_signal() -> std::io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let mut terminate = signal(SignalKind::terminate())?;
    let mut interrupt = signal(SignalKind::interrupt())?;
    Ok(async move {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        }
    })
}

#[cfg(not(unix))]
fn stop_signal() -> std::io::Result<impl Future<Output = ()>> {
    Ok(async { drop(tokio::signal::ctrl_c().await) })
}
