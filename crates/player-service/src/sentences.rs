//! Sentences that name players, games and competitions, for the audit log and for notices.

use std::{
    collections::{HashMap, HashSet},
    time::Duration,
};

use futures_util::{StreamExt, stream};
use turnstone_api::v1::{self, phrase::Subject};
use turnstone_domain::{PlayerId, Timestamp, variant};
use turnstone_peers::Directory;
use turnstone_rpc::Mesh;

use crate::local_time::local_time;

const ASKED_AT_ONCE: usize = 8;
/// A sentence says "a game" rather than wait longer for its name.
const TIMEOUT: Duration = Duration::from_secs(2);

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Piece {
    Text(String),
    Player(PlayerId),
    Game(String),
    Tournament(String),
    Ladder(String),
    Page { slug: String, title: String },
    Time(Timestamp),
}

impl From<&str> for Piece {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

impl From<String> for Piece {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}

impl Piece {
    pub fn player(id: &str) -> Self {
        PlayerId::parse(id).map_or_else(|| "a player".into(), Self::Player)
    }
}

pub type Sentence = Vec<Piece>;

macro_rules! sentence {
    ($($piece:expr),* $(,)?) => { vec![$($crate::sentences::Piece::from($piece)),*] };
}
pub(crate) use sentence;

/// Ends a sentence, with someone's own words after `label` if there are any.
pub fn ended(mut sentence: Sentence, label: &str, words: &str) -> Sentence {
    sentence.push(match words {
        "" => ".".into(),
        _ => format!(". {label}: {words}").into(),
    });
    sentence
}

#[derive(Clone)]
pub struct Sentences {
    pub mesh: Mesh,
    pub directory: Directory,
}

impl Sentences {
    /// Looks the names up. Times are written in `zone`.
    pub async fn write(&self, sentences: Vec<Sentence>, zone: &str) -> Vec<Vec<v1::Phrase>> {
        let pieces: HashSet<_> = sentences.iter().flatten().cloned().collect();
        let players = pieces.iter().filter_map(|piece| match piece {
            Piece::Player(id) => Some(*id),
            _ => None,
        });
        let names = self.directory.names(players.collect::<Vec<_>>()).await;
        let look_ups =
            stream::iter(pieces).map(|piece| async move { (self.title(&piece).await, piece) });
        let found = look_ups
            .buffer_unordered(ASKED_AT_ONCE)
            .take_until(tokio::time::sleep(TIMEOUT));
        let titles: HashMap<_, _> = found.map(|(title, piece)| (piece, title)).collect().await;
        let phrase = |piece: Piece| {
            let title = titles.get(&piece).cloned().flatten();
            let or = |stand_in: &str| title.unwrap_or_else(|| stand_in.into());
            let (text, subject) = match piece {
                Piece::Text(text) => (text, None),
                Piece::Player(id) => (
                    names.player(id).name,
                    Some(Subject::Player(names.player(id))),
                ),
                Piece::Game(id) => (or("a game"), Some(Subject::GameId(id))),
                Piece::Tournament(id) => (or("a tournament"), Some(Subject::TournamentId(id))),
                Piece::Ladder(id) => (or("a ladder"), Some(Subject::LadderId(id))),
                Piece::Page { slug, title } => (title, Some(Subject::PageSlug(slug))),
                Piece::Time(time) => (local_time(time, zone), Some(Subject::Time(time.into()))),
            };
            v1::Phrase { text, subject }
        };
        sentences
            .into_iter()
            .map(|sentence| sentence.into_iter().map(phrase).collect())
            .collect()
    }

    /// Of what another service keeps.
    async fn title(&self, piece: &Piece) -> Option<String> {
        match piece.clone() {
            Piece::Game(game_id) => {
                let game = self
                    .mesh
                    .call(v1::GetGameRequest { game_id })
                    .await
                    .ok()?
                    .game?;
                let variant = variant::from_request(game.variant).ok()?;
                Some(format!(
                    "the {variant} game of {} and {}",
                    game.black?.name, game.white?.name
                ))
            }
            Piece::Tournament(tournament_id) => {
                let reply = self
                    .mesh
                    .call(v1::GetTournamentRequest {
                        tournament_id,
                        ..Default::default()
                    })
                    .await
                    .ok()?;
                Some(format!(
                    "the tournament “{}”",
                    reply.tournament?.settings?.name
                ))
            }
            Piece::Ladder(id) => {
                let ladders = self
                    .mesh
                    .call(v1::ListLaddersRequest {})
                    .await
                    .ok()?
                    .ladders;
                Some(format!(
                    "the ladder “{}”",
                    ladders.into_iter().find(|ladder| ladder.id == id)?.name
                ))
            }
            _ => None,
        }
    }
}
