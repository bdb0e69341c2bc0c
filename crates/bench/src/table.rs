//! Two players who play random Breakthrough games, one after another, and remember what was acknowledged.

use std::hash::{DefaultHasher, Hash, Hasher};

use anyhow::{Context, ensure};
use futures_util::{StreamExt, TryStreamExt, stream};
use rand::seq::IndexedRandom;
use tonic::{Request, Response, Status, client::Grpc, codegen::http::uri::PathAndQuery};
use tonic_prost::ProstCodec;
use turnstone_client::{Client, v1};
use turnstone_rules_core::{Move, Position, Variant};

use crate::{
    pace::Pace,
    players::{self, Player},
    tally::Tally,
};

const UNTIMED_CALLS_AT_ONCE: usize = 32;

pub struct Table {
    /// Black, then White.
    players: [Player; 2],
    wants_whole_replies: bool,
    position: Position,
    /// A refused move may have been stored all the same, so it is the one to send again.
    unanswered: Option<Move>,
    acknowledged: Acknowledged,
    earlier: Vec<Acknowledged>,
    /// The ids of the games that are left to play, if all were started beforehand.
    ahead: Option<Vec<String>>,
}

/// One game's moves as a digest, since a long run makes millions.
#[derive(Default)]
struct Acknowledged {
    game_id: String,
    count: usize,
    digest: DefaultHasher,
}

impl Acknowledged {
    fn add(&mut self, text: &str) {
        self.count += 1;
        text.hash(&mut self.digest);
    }

    fn begins(&self, stored: &[String]) -> bool {
        let mut found = Self::default();
        stored.iter().take(self.count).for_each(|m| found.add(m));
        found.digest.finish() == self.digest.finish()
    }
}

impl Table {
    pub fn new(players: [Player; 2], wants_whole_replies: bool) -> Self {
        Self {
            players,
            wants_whole_replies,
            position: Position::start(Variant::Breakthrough),
            unanswered: None,
            acknowledged: Acknowledged::default(),
            earlier: Vec::new(),
            ahead: None,
        }
    }

    pub fn client(&self) -> &Client {
        &self.players[0].client
    }

    async fn start_game(&self) -> anyhow::Result<String> {
        let [black, white] = &self.players;
        let request = v1::CreateChallengeRequest {
            opponent_id: white.id.clone(),
            variant: v1::Variant::Breakthrough.into(),
            time_control: Some(players::time_control(0)),
            color: v1::Color::Black.into(),
            ..Default::default()
        };
        let challenge = black.client.create_challenge(request).await?;
        Ok(white.client.accept_challenge(&challenge.id).await?.game_id)
    }

    async fn deal(&mut self) -> anyhow::Result<()> {
        let game_id = match &mut self.ahead {
            Some(ids) => ids
                .pop()
                .context("the games ran out; give more --games-ahead, or fewer --seconds")?,
            None => self.start_game().await?,
        };
        self.position = Position::start(Variant::Breakthrough);
        let next = Acknowledged {
            game_id,
            ..Acknowledged::default()
        };
        let last = std::mem::replace(&mut self.acknowledged, next);
        self.earlier.extend((last.count > 0).then_some(last));
        Ok(())
    }

    /// False if the server refused the move.
    async fn make_move(&mut self, tally: &Tally) -> anyhow::Result<bool> {
        let at_random = || {
            self.position
                .legal_moves()
                .choose(&mut rand::rng())
                .copied()
        };
        let chosen = self.unanswered.take().or_else(at_random);
        let chosen = chosen.context("a running game has no legal move")?;
        let text = String::from(chosen);
        let ply = self.acknowledged.count;
        let request = v1::MakeMoveRequest {
            game_id: self.acknowledged.game_id.clone(),
            r#move: text.clone(),
            ply: Some(ply.try_into()?),
            takeback_count: None,
            omit_game: !self.wants_whole_replies,
            think_time: None,
        };
        let sent = send(&self.players[ply % 2].client, request);
        if tally.unless_refused(sent).await?.is_none() {
            self.unanswered = Some(chosen);
            return Ok(false);
        }
        self.acknowledged.add(&text);
        self.position.play(chosen)?;
        Ok(true)
    }

    /// Times each move until its reply.
    pub async fn play(&mut self, mut pace: Pace, tally: &Tally) -> anyhow::Result<()> {
        while let Some(since) = pace.turn().await {
            if self.make_move(tally).await? {
                tally.done(since);
            }
            if self.position.outcome().is_some() {
                self.deal().await?;
                pace.resume();
            }
        }
        Ok(())
    }

    /// Times each move until a stream of the game has it.
    pub async fn play_watched(&mut self, mut pace: Pace, tally: &Tally) -> anyhow::Result<()> {
        loop {
            let mut states = self.players[1]
                .client
                .watch_game(&self.acknowledged.game_id);
            states.try_next().await?;
            pace.resume();
            while self.position.outcome().is_none() {
                let Some(since) = pace.turn().await else {
                    return Ok(());
                };
                let ply = self.acknowledged.count;
                let delivered = async {
                    while let Some(game) = states.try_next().await? {
                        if game.moves.len() > ply {
                            tally.done(since);
                            return Ok(());
                        }
                    }
                    anyhow::bail!("a stream ended without the last move")
                };
                let moved = async {
                    while !self.make_move(tally).await? {}
                    Ok(())
                };
                tokio::try_join!(moved, delivered)?;
            }
            self.deal().await?;
        }
    }
}

/// `MakeMove`, whose reply is received but not decoded. That would take CPU from a server on this machine.
async fn send(client: &Client, request: v1::MakeMoveRequest) -> Result<(), Status> {
    let path = PathAndQuery::from_static("/turnstone.v1.GameService/MakeMove");
    let mut grpc = Grpc::new(client.transport());
    grpc.ready()
        .await
        .map_err(|error| Status::from_error(error.into()))?;
    let reply = grpc.unary(Request::new(request), path, ProstCodec::default());
    reply.await.map(Response::into_inner)
}

/// Starts a game at each table, and returns their ids. With `ahead`, it also starts all that are to follow.
pub async fn deal_all(tables: &mut [Table], ahead: Option<u8>) -> anyhow::Result<Vec<String>> {
    let deal = async |table: &mut Table| {
        table.deal().await?;
        if let Some(count) = ahead {
            let ids = stream::iter(0..count).then(|_| table.start_game());
            table.ahead = Some(ids.try_collect().await?);
        }
        anyhow::Ok(table.acknowledged.game_id.clone())
    };
    let ids = stream::iter(tables).map(deal);
    let ids = ids.buffer_unordered(UNTIMED_CALLS_AT_ONCE).try_collect();
    ids.await.context("cannot start the games")
}

/// Reads every game back, and returns how many acknowledged moves they hold. One missing is an error.
pub async fn check_all(tables: &[Table]) -> anyhow::Result<usize> {
    let games = tables.iter().flat_map(|table| {
        let games = table.earlier.iter().chain([&table.acknowledged]);
        games.map(|game| (table.client(), game))
    });
    let check = async |(client, game): (&Client, &Acknowledged)| {
        let stored = client.get_game(&game.game_id).await?;
        ensure!(
            game.begins(&stored.moves),
            "game {} does not hold its {} acknowledged moves",
            game.game_id,
            game.count
        );
        Ok(game.count)
    };
    stream::iter(games)
        .map(check)
        .buffer_unordered(UNTIMED_CALLS_AT_ONCE)
        .try_fold(0, async |sum, count| Ok(sum + count))
        .await
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_check_notices_a_lost_or_changed_move() {
        let mut game = Acknowledged::default();
        game.add("e2e3");
        game.add("d7d6");
        let begins =
            |text: &str| game.begins(&text.split(' ').map(String::from).collect::<Vec<_>>());
        assert!(begins("e2e3 d7d6") && begins("e2e3 d7d6 a2a3"));
        assert!(!begins("e2e3") && !begins("e2e3 d7d5") && !begins("d7d6 e2e3"));
    }
}
