use tonic::{Request, Response};
use turnstone_api::{
    internal::v1::{self as internal, player_internal_service_server::PlayerInternalService},
    v1::{self, get_player_request::Key, player_service_server::PlayerService},
};
use turnstone_service_kit::{Caller, PageRequest, PlayerId, PlayerKind, Reply, RequestId, TokenId};

use crate::{
    Players,
    name::Name,
    password::NewPassword,
    store::{self, Account, ApiToken, Tokens},
};

fn player(account: Account) -> v1::Player {
    v1::Player {
        id: account.id.to_string(),
        name: account.name,
        kind: account.kind.to_proto(),
    }
}

fn api_token(token: ApiToken) -> v1::ApiToken {
    v1::ApiToken {
        id: token.id.to_string(),
        name: token.name,
        create_time: Some(token.created_at.into()),
    }
}

#[tonic::async_trait]
impl PlayerService for Players {
    async fn register(&self, request: Request<v1::RegisterRequest>) -> Reply<v1::RegisterResponse> {
        let (address, request) = (Caller::address_of(&request), request.into_inner());
        let (name, request_id) = (
            Name::parse_new(&request.name)?,
            RequestId::from_request(&request.request_id)?,
        );
        let (account, secret) = self
            .register(
                name,
                if request.bot {
                    PlayerKind::Bot
                } else {
                    PlayerKind::Human
                },
                request.password,
                request_id,
                address,
            )
            .await?;
        Ok(Response::new(v1::RegisterResponse {
            player: Some(player(account)),
            token: secret.0,
        }))
    }

    async fn login(&self, request: Request<v1::LoginRequest>) -> Reply<v1::LoginResponse> {
        let (address, request) = (Caller::address_of(&request), request.into_inner());
        let (account, secret) = self
            .log_in(&request.name, request.password, address)
            .await?;
        Ok(Response::new(v1::LoginResponse {
            player: Some(player(account)),
            token: secret.0,
        }))
    }

    async fn logout(&self, request: Request<v1::LogoutRequest>) -> Reply<v1::LogoutResponse> {
        self.revoke(Tokens::Calling(Caller::of(&request)?)).await?;
        Ok(Response::new(v1::LogoutResponse {}))
    }

    async fn change_password(
        &self,
        request: Request<v1::ChangePasswordRequest>,
    ) -> Reply<v1::ChangePasswordResponse> {
        let (caller, address) = (Caller::of(&request)?, Caller::address_of(&request));
        let request = request.into_inner();
        let new_password = NewPassword::parse(request.new_password)?;
        self.change_password(caller, request.current_password, new_password, address)
            .await?;
        Ok(Response::new(v1::ChangePasswordResponse {}))
    }

    async fn get_player(
        &self,
        request: Request<v1::GetPlayerRequest>,
    ) -> Reply<v1::GetPlayerResponse> {
        let database = &self.context.database;
        let account = match &request.get_ref().key {
            Some(Key::Name(name)) => {
                let name = Name::parse(name).map_err(|_| PlayerId::not_found())?;
                store::account_named(database, &name)
                    .await?
                    .ok_or_else(PlayerId::not_found)?
            }
            Some(Key::PlayerId(id)) => {
                store::account(database, Caller::or_named(&request, id)?).await?
            }
            None => store::account(database, Caller::or_named(&request, "")?).await?,
        };
        Ok(Response::new(v1::GetPlayerResponse {
            player: Some(player(account)),
        }))
    }

    async fn create_api_token(
        &self,
        request: Request<v1::CreateApiTokenRequest>,
    ) -> Reply<v1::CreateApiTokenResponse> {
        let (caller, request) = (Caller::of(&request)?, request.into_inner());
        let request_id = RequestId::from_request(&request.request_id)?;
        let (token, secret) = self
            .create_api_token(caller.player, &request.name, request_id)
            .await?;
        Ok(Response::new(v1::CreateApiTokenResponse {
            api_token: Some(api_token(token)),
            token: secret.0,
        }))
    }

    async fn list_api_tokens(
        &self,
        request: Request<v1::ListApiTokensRequest>,
    ) -> Reply<v1::ListApiTokensResponse> {
        let (player, request) = (Caller::of(&request)?.player, request.into_inner());
        let page = PageRequest::new(
            request.page_size,
            &request.page_token,
            format!("tokens {player}"),
        )?;
        let page = self.list_api_tokens(player, page).await?;
        Ok(Response::new(v1::ListApiTokensResponse {
            api_tokens: page.items.into_iter().map(api_token).collect(),
            next_page_token: page.next_page_token,
        }))
    }

    async fn revoke_api_token(
        &self,
        request: Request<v1::RevokeApiTokenRequest>,
    ) -> Reply<v1::RevokeApiTokenResponse> {
        let token = TokenId::from_request(&request.get_ref().api_token_id)?;
        if !self
            .revoke(Tokens::Api(Caller::of(&request)?.player, token))
            .await?
        {
            return Err(TokenId::not_found().into());
        }
        Ok(Response::new(v1::RevokeApiTokenResponse {}))
    }
}

#[tonic::async_trait]
impl PlayerInternalService for Players {
    async fn check_tokens(
        &self,
        request: Request<internal::CheckTokensRequest>,
    ) -> Reply<internal::CheckTokensResponse> {
        let tokens =
            store::live_tokens(&self.context.database, request.into_inner().token_hashes).await?;
        Ok(Response::new(internal::CheckTokensResponse { tokens }))
    }

    async fn ensure_bot(
        &self,
        request: Request<internal::EnsureBotRequest>,
    ) -> Reply<internal::EnsureBotResponse> {
        let id = self
            .ensure_bot(Name::parse(&request.get_ref().name)?)
            .await?;
        Ok(Response::new(internal::EnsureBotResponse {
            player_id: id.to_string(),
        }))
    }

    async fn get_players(
        &self,
        request: Request<internal::GetPlayersRequest>,
    ) -> Reply<internal::GetPlayersResponse> {
        let ids = request
            .get_ref()
            .player_ids
            .iter()
            .filter_map(|id| PlayerId::parse(id))
            .collect();
        let accounts = store::accounts(&self.context.database, ids).await?;
        Ok(Response::new(internal::GetPlayersResponse {
            players: accounts.into_iter().map(player).collect(),
        }))
    }
}
