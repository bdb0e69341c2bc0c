//! The server's memory for watchers, each on its own connection.

use anyhow::Context;
use futures_util::{StreamExt, TryStreamExt, stream};
use turnstone_client::Client;

use crate::processes::Processes;

const CONNECTING_AT_ONCE: usize = 32;

/// They all leave again before this returns.
pub async fn bytes_for_each(
    url: &str,
    count: usize,
    game_ids: &[String],
    processes: &Processes,
) -> anyhow::Result<Option<u64>> {
    if count == 0 {
        return Ok(None);
    }
    let resident = || {
        let bytes = processes.resident_bytes();
        bytes.context("--watchers needs Linux, and --pid with --server")
    };
    let before = resident()?;
    let watch = async |game_id: &String| {
        let mut states = Client::new(url)?.watch_game(game_id);
        states.try_next().await?;
        anyhow::Ok(states)
    };
    let _watchers: Vec<_> = stream::iter(game_ids.iter().cycle().take(count))
        .map(watch)
        .buffer_unordered(CONNECTING_AT_ONCE)
        .try_collect()
        .await
        .context("cannot connect the watchers")?;
    Ok(Some(resident()?.saturating_sub(before) / count as u64))
}
