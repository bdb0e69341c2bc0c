use tonic::{Request, Response};
use turnstone_api::v1::{self, get_player_request::Key, player_service_server::PlayerService};
use turnstone_domain::{RequestId, TokenId};
use turnstone_rpc::{Caller, PageRequest, Reply};

use crate::passwords::{NewPassword, Passwords};
use crate::tokens::{Token, Tokens, Which};
use crate::{accounts::Accounts, players::Name, profiles::Profiles};

pub struct Handler {
    pub accounts: Accounts,
    pub passwords: Passwords,
    pub tokens: Tokens,
    pub profiles: Profiles,
}

fn api_token(token: Token) -> v1::ApiToken {
    v1::ApiToken {
        id: token.id.to_string(),
        name: token.api_name.unwrap_or_default(),
        create_time: Some(token.created_at.into()),
    }
}

#[tonic::async_trait]
impl PlayerService for Handler {
    async fn register(&self, request: Request<v1::RegisterRequest>) -> Reply<v1::RegisterResponse> {
        let address = Caller::address_of(&request);
        let request = request.into_inner();
        let (account, secret) = self.accounts.register(request, address).await?;
        Ok(Response::new(v1::RegisterResponse {
            player: Some(account.into()),
            token: secret.0,
        }))
    }

    async fn login(&self, request: Request<v1::LoginRequest>) -> Reply<v1::LoginResponse> {
        let address = Caller::address_of(&request);
        let request = request.into_inner();
        let (account, secret) = self
            .accounts
            .log_in(&request.name, request.password, address)
            .await?;
        Ok(Response::new(v1::LoginResponse {
            player: Some(account.into()),
            token: secret.0,
        }))
    }

    async fn logout(&self, request: Request<v1::LogoutRequest>) -> Reply<v1::LogoutResponse> {
        let caller = Caller::of(&request)?;
        self.tokens.revoke(Which::Calling(caller)).await?;
        Ok(Response::new(v1::LogoutResponse {}))
    }

    async fn change_password(
        &self,
        request: Request<v1::ChangePasswordRequest>,
    ) -> Reply<v1::ChangePasswordResponse> {
        let caller = Caller::of(&request)?;
        let address = Caller::address_of(&request);
        let request = request.into_inner();
        let new_password = NewPassword::parse(request.new_password)?;
        self.passwords
            .change(
                caller,
                request.current_password,
                new_password,
                request.keep_api_tokens,
                address,
            )
            .await?;
        Ok(Response::new(v1::ChangePasswordResponse {}))
    }

    async fn get_player(
        &self,
        request: Request<v1::GetPlayerRequest>,
    ) -> Reply<v1::GetPlayerResponse> {
        let profile = match &request.get_ref().key {
            Some(Key::Name(name)) => self.profiles.named(name).await?,
            Some(Key::PlayerId(id)) => self.profiles.get(Caller::or_named(&request, id)?).await?,
            None => self.profiles.get(Caller::or_named(&request, "")?).await?,
        };
        let player = profile.player;
        Ok(Response::new(v1::GetPlayerResponse { player }))
    }

    async fn create_guest(
        &self,
        _: Request<v1::CreateGuestRequest>,
    ) -> Reply<v1::CreateGuestResponse> {
        let (account, secret) = self.accounts.create_guest().await?;
        Ok(Response::new(v1::CreateGuestResponse {
            player: Some(account.into()),
            token: secret.0,
        }))
    }

    async fn keep_guest_account(
        &self,
        request: Request<v1::KeepGuestAccountRequest>,
    ) -> Reply<v1::KeepGuestAccountResponse> {
        let caller = Caller::of(&request)?;
        let request = request.into_inner();
        let name = Name::parse_new(&request.name)?;
        let password = NewPassword::parse(request.password)?;
        let account = self
            .accounts
            .keep_guest(caller.player, name, password, request.invitation_code)
            .await?;
        let player = Some(account.into());
        Ok(Response::new(v1::KeepGuestAccountResponse { player }))
    }

    async fn create_api_token(
        &self,
        request: Request<v1::CreateApiTokenRequest>,
    ) -> Reply<v1::CreateApiTokenResponse> {
        let caller = Caller::of(&request)?;
        let request = request.into_inner();
        let request_id = RequestId::from_request(&request.request_id)?;
        let (token, secret) = self
            .tokens
            .create_api_token(caller, &request.name, request_id)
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
        let player = Caller::of(&request)?.player;
        let request = request.into_inner();
        let list = format!("tokens {player}");
        let page = PageRequest::new(request.page_size, &request.page_token, list)?;
        let page = self.tokens.api_tokens(player, page).await?;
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
        let player = Caller::of(&request)?.player;
        if !self.tokens.revoke(Which::Api(player, token)).await? {
            return Err(TokenId::not_found().into());
        }
        Ok(Response::new(v1::RevokeApiTokenResponse {}))
    }
}
