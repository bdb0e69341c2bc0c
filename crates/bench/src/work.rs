//! The kinds of work that are timed.

use futures_util::{TryStreamExt, stream::FuturesUnordered};
use turnstone_client::{Client, v1};

use crate::{
    matches,
    pace::{Load, Pace},
    players::Players,
    table::Table,
    tally::Tally,
};

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Work {
    EmptyCall,
    Move,
    Delivery,
    Match,
}

impl Work {
    pub fn title(self) -> &'static str {
        match self {
            Self::EmptyCall => "Empty call",
            Self::Move => "Move",
            Self::Delivery => "Move to a stream",
            Self::Match => "Auto-match",
        }
    }

    /// Its name in JSON.
    pub fn key(self) -> &'static str {
        match self {
            Self::EmptyCall => "empty_call",
            Self::Move => "move",
            Self::Delivery => "delivery",
            Self::Match => "match",
        }
    }

    pub async fn perform(
        self,
        load: Load,
        tables: &mut [Table],
        players: &Players,
        tally: &Tally,
    ) -> anyhow::Result<()> {
        match self {
            Self::EmptyCall => at_each(tables, load, |t, pace| ping(t.client(), pace, tally)).await,
            Self::Move => at_each(tables, load, |t, pace| t.play(pace, tally)).await,
            Self::Delivery => at_each(tables, load, |t, pace| t.play_watched(pace, tally)).await,
            Self::Match => matches::queue(&players.all, load, tally).await,
        }
    }
}

async fn at_each<'a, F: Future<Output = anyhow::Result<()>>>(
    tables: &'a mut [Table],
    load: Load,
    lane: impl Fn(&'a mut Table, Pace) -> F,
) -> anyhow::Result<()> {
    let count = tables.len();
    let lanes = tables.iter_mut().enumerate();
    let lanes = lanes.map(|(number, table)| lane(table, load.pace(number, count)));
    lanes.collect::<FuturesUnordered<_>>().try_collect().await
}

async fn ping(client: &Client, mut pace: Pace, tally: &Tally) -> anyhow::Result<()> {
    while let Some(since) = pace.turn().await {
        let mut rules = client.rules();
        if tally
            .unless_refused(rules.ping(v1::PingRequest {}))
            .await?
            .is_some()
        {
            tally.done(since);
        }
    }
    Ok(())
}
