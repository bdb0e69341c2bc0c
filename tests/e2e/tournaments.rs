mod club;
mod entry;
mod formats;
mod live;

use futures_util::future::join_all;
use tonic::{Code, Status};
use turnstone_api::v1::{
    self, EntryStatus, ErrorReason, PairingResult, TournamentFormat::*, TournamentStatus::*,
    watch_tournament_response::Event,
};

use crate::harness::*;

pub fn settings(format: v1::TournamentFormat, size: i32) -> v1::TournamentSettings {
    v1::TournamentSettings {
        name: "Cup".into(),
        format: format.into(),
        variant: v1::Variant::Breakthrough.into(),
        max_players: size,
        ..Default::default()
    }
}

pub async fn create(
    organiser: &Player,
    settings: v1::TournamentSettings,
) -> Result<v1::Tournament, Status> {
    Ok(call!(
        organiser
            .tournaments()
            .create_tournament(CreateTournamentRequest { settings: settings })
    )
    .await?
    .tournament
    .unwrap())
}

pub async fn join(player: &Player, id: &str) -> Result<v1::Tournament, Status> {
    Ok(call!(
        player
            .tournaments()
            .join_tournament(JoinTournamentRequest { tournament_id: id })
    )
    .await?
    .tournament
    .unwrap())
}

pub async fn open_ones(viewer: &Player) -> Vec<v1::Tournament> {
    call!(
        viewer
            .tournaments()
            .list_tournaments(ListTournamentsRequest { status: Open })
    )
    .await
    .unwrap()
    .tournaments
}

/// A tournament that has started. Its players are seeded in the order of `players`.
struct Cup {
    id: String,
    players: Vec<Player>,
}

impl Cup {
    async fn start(site: &Site, settings: v1::TournamentSettings) -> Self {
        let mut players = Vec::new();
        for number in 0..settings.max_players {
            players.push(Player::register(&site.url, &format!("player{number}")).await);
        }
        let id = create(&players[0], settings).await.unwrap().id;
        for reply in join_all(players.iter().map(|player| join(player, &id))).await {
            reply.unwrap();
        }
        Self { id, players }
    }

    fn seed(&self, player: &Option<v1::Player>) -> usize {
        self.players
            .iter()
            .position(|own| own.id == player.as_ref().unwrap().id)
            .unwrap()
    }

    async fn read(&self) -> v1::Tournament {
        let viewer = &self.players[0];
        call!(viewer.tournaments().get_tournament(GetTournamentRequest {
            tournament_id: &self.id
        }))
        .await
        .unwrap()
        .tournament
        .unwrap()
    }

    async fn pairings(&self, round: i32) -> Vec<v1::Pairing> {
        let viewer = &self.players[0];
        call!(viewer.tournaments().list_pairings(ListPairingsRequest {
            tournament_id: &self.id,
            round: round,
            page_size: 200
        }))
        .await
        .unwrap()
        .pairings
    }

    async fn standings(&self) -> Vec<v1::Standing> {
        let viewer = &self.players[0];
        call!(viewer.tournaments().list_standings(ListStandingsRequest {
            tournament_id: &self.id
        }))
        .await
        .unwrap()
        .standings
    }

    /// Plays every game as it appears. `loser` picks one from Black's and White's seeds.
    async fn play(&self, loser: fn(usize, usize) -> usize) -> v1::Tournament {
        let finished = eventually("it is finished", async || {
            let tournament = self.read().await;
            let pairings = self.pairings(0).await;
            let running = pairings
                .iter()
                .filter(|pairing| pairing.result() == PairingResult::Unspecified);
            join_all(running.map(async |pairing| {
                let seeds = [&pairing.black, &pairing.white].map(|side| self.seed(side));
                let mut table =
                    Table::of(&pairing.game_id, seeds.map(|seed| &self.players[seed])).await;
                assert_eq!(
                    (
                        tournament.status(),
                        &table.game.origin_id,
                        table.game.abortable
                    ),
                    (Running, &self.id, false)
                );
                if table.game.outcome.is_none() {
                    table.lose(&self.players[loser(seeds[0], seeds[1])]).await;
                }
            }))
            .await;
            (tournament.status() == Finished).then_some(tournament)
        });
        let finished = finished.await;
        for player in &self.players {
            assert!(
                player
                    .list_games(v1::GameFilter::Running, 50)
                    .await
                    .is_empty()
            );
        }
        finished
    }

    fn winners(&self, tournament: &v1::Tournament) -> Vec<usize> {
        tournament
            .winners
            .iter()
            .map(|winner| self.seed(&Some(winner.clone())))
            .collect()
    }
}
