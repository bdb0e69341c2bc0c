//! The calls that playing takes, each retried safely.

use tonic::Status;
use turnstone_api::v1;

use crate::Client;

/// An id that makes one write safe to repeat, as [`Client::retry`] does.
pub fn new_request_id() -> String {
    uuid::Uuid::now_v7().to_string()
}

fn required<T>(field: Option<T>) -> Result<T, Status> {
    field.ok_or_else(|| Status::data_loss("The server's reply lacks a field."))
}

impl Client {
    /// Makes an account, and returns a client that is logged in to it.
    pub async fn register(&self, name: &str, password: &str) -> Result<(Self, v1::Player), Status> {
        self.register_as(name, password, false).await
    }

    /// Makes an account that is marked as a program's, and returns a client that is logged in to it.
    pub async fn register_bot(
        &self,
        name: &str,
        password: &str,
    ) -> Result<(Self, v1::Player), Status> {
        self.register_as(name, password, true).await
    }

    async fn register_as(
        &self,
        name: &str,
        password: &str,
        bot: bool,
    ) -> Result<(Self, v1::Player), Status> {
        let request = v1::RegisterRequest {
            name: name.into(),
            password: password.into(),
            request_id: new_request_id(),
            bot,
            invitation_code: String::new(),
        };
        let reply = self
            .retry(|| async { self.players().register(request.clone()).await })
            .await?;
        Ok((self.with_token(reply.token), required(reply.player)?))
    }

    /// Returns a client that is logged in.
    pub async fn login(&self, name: &str, password: &str) -> Result<(Self, v1::Player), Status> {
        self.login_with_code(name, password, "").await
    }

    /// As [`Client::login`], after `SECOND_FACTOR_REQUIRED`: with the app's code, or a recovery code.
    pub async fn login_with_code(
        &self,
        name: &str,
        password: &str,
        code: &str,
    ) -> Result<(Self, v1::Player), Status> {
        let request = v1::LoginRequest {
            name: name.into(),
            password: password.into(),
            second_factor_code: code.into(),
            request_id: new_request_id(),
        };
        let reply = self
            .retry(|| async { self.players().login(request.clone()).await })
            .await?;
        Ok((self.with_token(reply.token), required(reply.player)?))
    }

    /// Asks for a game. Without a time control it is 3 days a move.
    pub async fn create_ticket(
        &self,
        variant: v1::Variant,
        time_control: Option<v1::TimeControl>,
        rated: bool,
    ) -> Result<v1::Ticket, Status> {
        let request = v1::CreateTicketRequest {
            variant: variant.into(),
            time_control,
            rated,
            request_id: new_request_id(),
            allow_bots: false,
        };
        required(
            self.retry(|| async { self.matchmaking().create_ticket(request.clone()).await })
                .await?
                .ticket,
        )
    }

    /// Stops waiting. The ticket comes back matched if a match came first.
    pub async fn cancel_ticket(&self, ticket_id: &str) -> Result<v1::Ticket, Status> {
        let request = v1::CancelTicketRequest {
            ticket_id: ticket_id.into(),
        };
        required(
            self.retry(|| async { self.matchmaking().cancel_ticket(request.clone()).await })
                .await?
                .ticket,
        )
    }

    /// Makes a challenge. A request without a `request_id` gets one.
    pub async fn create_challenge(
        &self,
        mut request: v1::CreateChallengeRequest,
    ) -> Result<v1::Challenge, Status> {
        if request.request_id.is_empty() {
            request.request_id = new_request_id();
        }
        required(
            self.retry(|| async { self.challenges().create_challenge(request.clone()).await })
                .await?
                .challenge,
        )
    }

    /// Accepts a challenge, which then holds the id of its game.
    pub async fn accept_challenge(&self, challenge_id: &str) -> Result<v1::Challenge, Status> {
        let request = v1::AcceptChallengeRequest {
            challenge_id: challenge_id.into(),
        };
        required(
            self.retry(|| async { self.challenges().accept_challenge(request.clone()).await })
                .await?
                .challenge,
        )
    }

    /// Reads a game.
    pub async fn get_game(&self, game_id: &str) -> Result<v1::Game, Status> {
        let request = v1::GetGameRequest {
            game_id: game_id.into(),
        };
        required(
            self.retry(|| async { self.games().get_game(request.clone()).await })
                .await?
                .game,
        )
    }

    /// Plays a move in the position that `game` shows, exactly once, and returns the game after it.
    pub async fn make_move(&self, game: &v1::Game, text: &str) -> Result<v1::Game, Status> {
        let request = v1::MakeMoveRequest {
            game_id: game.id.clone(),
            r#move: text.into(),
            ply: game.moves.len().try_into().ok(),
            takeback_count: Some(game.takeback_count),
            omit_game: false,
            think_time: None,
        };
        required(
            self.retry(|| async { self.games().make_move(request.clone()).await })
                .await?
                .game,
        )
    }

    /// Gives a game up.
    pub async fn resign(&self, game_id: &str) -> Result<v1::Game, Status> {
        let request = v1::ResignRequest {
            game_id: game_id.into(),
            request_id: new_request_id(),
        };
        required(
            self.retry(|| async { self.games().resign(request.clone()).await })
                .await?
                .game,
        )
    }

    /// Reads a player's ratings.
    pub async fn list_ratings(&self, player_id: &str) -> Result<Vec<v1::Rating>, Status> {
        let request = v1::ListRatingsRequest {
            player_id: player_id.into(),
            ..Default::default()
        };
        Ok(self
            .retry(|| async { self.ratings().list_ratings(request.clone()).await })
            .await?
            .ratings)
    }
}
