use std::ops::Deref;

use futures_util::future::join_all;
use tonic::Status;
use turnstone_api::v1::{self, Color};
use turnstone_client::Client;

use super::eventually;

pub const PASSWORD: &str = "correct horse";

/// A logged-in client that knows who it is.
#[derive(Clone)]
pub struct Player {
    pub id: String,
    pub client: Client,
}

impl Deref for Player {
    type Target = Client;

    fn deref(&self) -> &Client {
        &self.client
    }
}

impl Player {
    pub async fn register(url: &str, name: &str) -> Self {
        let (client, player) = Client::new(url)
            .unwrap()
            .register(name, PASSWORD)
            .await
            .unwrap();
        Self {
            id: player.id,
            client,
        }
    }

    pub async fn register_all<const N: usize>(url: &str, names: [&str; N]) -> [Self; N] {
        join_all(names.map(|name| Self::register(url, name)))
            .await
            .try_into()
            .ok()
            .unwrap()
    }

    /// For after a skip, which may outlast a login.
    pub async fn log_in_again(&self, name: &str) -> Self {
        Self {
            id: self.id.clone(),
            client: self.login(name, PASSWORD).await.unwrap().0,
        }
    }

    /// The same login, through another address.
    pub fn through(&self, url: &str) -> Self {
        Self {
            id: self.id.clone(),
            client: Client::new(url).unwrap().with_token(self.token().unwrap()),
        }
    }

    pub async fn queue(&self, time_control: Option<v1::TimeControl>) -> v1::Ticket {
        self.create_ticket(v1::Variant::Breakthrough, time_control, true)
            .await
            .unwrap()
    }

    pub async fn ticket(&self, id: &str) -> v1::Ticket {
        let request = v1::GetTicketRequest {
            ticket_id: id.into(),
        };
        self.retry(|| async { self.matchmaking().get_ticket(request.clone()).await })
            .await
            .unwrap()
            .ticket
            .unwrap()
    }

    /// Both queue for a rated game, and get the same one.
    pub async fn meet(
        &self,
        other: &Self,
        variant: v1::Variant,
        time_control: Option<v1::TimeControl>,
    ) -> Table {
        let first = self
            .create_ticket(variant, time_control, true)
            .await
            .unwrap();
        let second = other
            .create_ticket(variant, time_control, true)
            .await
            .unwrap();
        let both =
            async { tokio::join!(self.await_ticket(&first.id), other.await_ticket(&second.id)) };
        let (first, second) = tokio::time::timeout(2 * super::TIMEOUT, both)
            .await
            .expect("they are matched");
        assert_eq!(first.as_ref().unwrap().game_id, second.unwrap().game_id);
        Table::of(&first.unwrap().game_id, [self, other]).await
    }

    /// A game of Breakthrough by challenge, with this player as Black.
    pub async fn host(
        &self,
        guest: &Self,
        time_control: Option<v1::TimeControl>,
        rated: bool,
    ) -> Table {
        let request = v1::CreateChallengeRequest {
            variant: v1::Variant::Breakthrough.into(),
            time_control,
            rated,
            ..Default::default()
        };
        self.host_on(guest, request).await
    }

    /// An unrated game from a position, with this player as Black.
    pub async fn host_from(&self, guest: &Self, variant: v1::Variant, position: &str) -> Table {
        let request = v1::CreateChallengeRequest {
            variant: variant.into(),
            start_position: position.into(),
            ..Default::default()
        };
        self.host_on(guest, request).await
    }

    pub async fn host_on(&self, guest: &Self, terms: v1::CreateChallengeRequest) -> Table {
        let request = v1::CreateChallengeRequest {
            opponent_id: guest.id.clone(),
            color: Color::Black.into(),
            ..terms
        };
        let challenge = self.create_challenge(request).await.unwrap();
        let accepted = guest.accept_challenge(&challenge.id).await.unwrap();
        Table::of(&accepted.game_id, [self, guest]).await
    }

    pub async fn status_of(&self, challenge: &v1::Challenge) -> v1::ChallengeStatus {
        call!(self.challenges().get_challenge(GetChallengeRequest {
            challenge_id: &challenge.id
        }))
        .await
        .unwrap()
        .challenge
        .unwrap()
        .status()
    }

    /// One attempt at a move, with no retry.
    pub async fn try_move(
        &self,
        game: &v1::Game,
        text: &str,
        ply: Option<i32>,
    ) -> Result<v1::Game, Status> {
        let request = v1::MakeMoveRequest {
            game_id: game.id.clone(),
            r#move: text.into(),
            ply,
            ..Default::default()
        };
        Ok(self
            .games()
            .make_move(request)
            .await?
            .into_inner()
            .game
            .unwrap())
    }

    /// The player's one rating, once `games` have counted.
    pub async fn rating_after(&self, games: i32) -> v1::Rating {
        eventually("the games are rated", async || {
            self.list_ratings(&self.id)
                .await
                .unwrap()
                .into_iter()
                .find(|rating| rating.games >= games)
        })
        .await
    }

    /// Oldest first, once there are `count`.
    pub async fn notices(&self, count: usize) -> Vec<String> {
        eventually("the notices come", async || {
            let notices = call!(self.messages().list_notices(ListNoticesRequest {}))
                .await
                .unwrap()
                .notices;
            let sentences = notices
                .iter()
                .rev()
                .map(|notice| super::sentence(&notice.sentence));
            (notices.len() >= count).then(|| sentences.collect())
        })
        .await
    }

    /// Of an admin: the audit log, oldest first, once it has `count` entries.
    pub async fn audit_log(&self, count: usize) -> Vec<String> {
        eventually("the log is written", async || {
            let entries = call!(self.admin().list_audit_entries(ListAuditEntriesRequest {}))
                .await
                .unwrap()
                .entries;
            let sentences = entries
                .iter()
                .rev()
                .map(|entry| super::sentence(&entry.sentence));
            (entries.len() >= count).then(|| sentences.collect())
        })
        .await
    }

    /// Of an admin: the open reports, newest first.
    pub async fn reports(&self) -> Vec<v1::Report> {
        call!(self.admin().list_reports(ListReportsRequest {}))
            .await
            .unwrap()
            .reports
    }

    /// Of an admin.
    pub async fn set_site(
        &self,
        settings: v1::SiteSettings,
        fields: &[&str],
    ) -> Result<v1::SiteSettings, Status> {
        let paths = fields.iter().map(ToString::to_string).collect();
        let update = call!(
            self.admin()
                .update_site_settings(UpdateSiteSettingsRequest {
                    settings: settings,
                    update_mask: prost_types::FieldMask { paths }
                })
        );
        Ok(update.await?.settings.unwrap())
    }

    pub async fn rating_changes(&self) -> Vec<v1::RatingChange> {
        let mut request = v1::ListRatingChangesRequest {
            page_size: 7,
            ..Default::default()
        };
        let mut changes = Vec::new();
        loop {
            let page = self
                .retry(|| async { self.ratings().list_rating_changes(request.clone()).await })
                .await
                .unwrap();
            changes.extend(page.changes);
            request.page_token = page.next_page_token;
            if request.page_token.is_empty() {
                return changes;
            }
        }
    }

    pub async fn list_games(&self, filter: v1::GameFilter, page_size: i32) -> Vec<v1::Game> {
        let mut request = v1::ListGamesRequest {
            page_size,
            filter: filter.into(),
            ..Default::default()
        };
        let mut games = Vec::new();
        loop {
            let page = self
                .retry(|| async { self.games().list_games(request.clone()).await })
                .await
                .unwrap();
            assert!(page.games.len() <= page_size as usize);
            games.extend(page.games);
            request.page_token = page.next_page_token;
            if request.page_token.is_empty() {
                return games;
            }
        }
    }
}

/// A game as last seen, with both its players.
pub struct Table {
    pub game: v1::Game,
    pub black: Player,
    pub white: Player,
}

impl Table {
    pub async fn of(game_id: &str, players: [&Player; 2]) -> Self {
        let game = players[0].get_game(game_id).await.unwrap();
        let [black, white] = [&game.black, &game.white].map(|side| {
            (*players
                .iter()
                .find(|player| player.id == side.as_ref().unwrap().id)
                .unwrap())
            .clone()
        });
        Self { game, black, white }
    }

    pub fn mover(&self) -> &Player {
        if self.game.turn() == Color::Black {
            &self.black
        } else {
            &self.white
        }
    }

    /// Plays moves that are split by spaces.
    pub async fn play(&mut self, moves: &str) {
        for text in moves.split(' ') {
            self.game = self.mover().make_move(&self.game, text).await.unwrap();
        }
    }

    /// Plays two moves of Breakthrough, so that the game counts, and has `loser` resign.
    pub async fn lose(&mut self, loser: &Player) {
        self.play("a2a3 a7a6").await;
        self.game = loser.resign(&self.game.id).await.unwrap();
    }

    /// As [`Table::lose`], after enough moves that it does not look like cheating.
    pub async fn lose_in_earnest(&mut self, loser: &Player) {
        self.play("a2a3 a7a6 b2b3 b7b6 c2c3 c7c6 d2d3 d7d6 e2e3 e7e6 f2f3 f7f6")
            .await;
        self.game = loser.resign(&self.game.id).await.unwrap();
    }

    pub async fn reload(&mut self) -> &v1::Game {
        self.game = self.black.get_game(&self.game.id).await.unwrap();
        &self.game
    }

    pub async fn await_end(&mut self) -> &v1::Game {
        eventually("the game ends", async || {
            self.reload().await.outcome.clone()
        })
        .await;
        &self.game
    }
}
