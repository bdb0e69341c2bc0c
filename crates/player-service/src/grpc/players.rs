use turnstone_api::v1::{self, get_player_request::Key};
use turnstone_domain::{Error, TokenId};
use turnstone_rpc::{PageRequest, services::player_service::*};

use crate::accounts::Accounts;
use crate::external_players::ExternalPlayers;
use crate::passwords::{NewPassword, Passwords};
use crate::players::Name;
use crate::profiles::Profiles;
use crate::second_factors::Proof;
use crate::tokens::{Token, TokenFilter, Tokens};

pub struct Handler {
    pub accounts: Accounts,
    pub passwords: Passwords,
    pub tokens: Tokens,
    pub profiles: Profiles,
    pub external: ExternalPlayers,
}

fn api_token(token: Token) -> v1::ApiToken {
    v1::ApiToken {
        id: token.id.to_string(),
        name: token.api_name.unwrap_or_default(),
        create_time: Some(token.created_at.into()),
        scopes: token.scopes.to_proto(),
        expire_time: token.expires_at.map(Into::into),
    }
}

impl PlayerService for Handler {
    async fn register(&self, request: Register) -> Reply<Register> {
        let device = (&request).into();
        let (account, secret) = self.accounts.register(request.into_inner(), device).await?;
        Ok(v1::RegisterResponse {
            player: Some(account.into()),
            token: secret.0,
        })
    }

    async fn login(&self, request: Login) -> Reply<Login> {
        let device = (&request).into();
        let request = request.into_inner();
        let proof = Proof::new(&request.second_factor_code, &request.request_id)?;
        let (account, secret) = self
            .accounts
            .log_in(&request.name, request.password, proof, device)
            .await?;
        Ok(v1::LoginResponse {
            player: Some(account.into()),
            token: secret.0,
        })
    }

    async fn logout(&self, request: Logout) -> Reply<Logout> {
        let caller = request.caller()?;
        self.tokens
            .revoke(TokenFilter::Calling(caller))
            .await
            .map(drop)
    }

    async fn change_password(&self, request: ChangePassword) -> Reply<ChangePassword> {
        let caller = request.caller()?;
        let address = request.client_address();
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
            .await
    }

    async fn get_player(&self, request: GetPlayer) -> Reply<GetPlayer> {
        let profile = match &request.key {
            Some(Key::Name(name)) => self.profiles.named(name).await?,
            Some(Key::PlayerId(id)) => self.profiles.get(request.named_player(id)?).await?,
            None => self.profiles.get(request.named_player("")?).await?,
        };
        let player = profile.player;
        Ok(v1::GetPlayerResponse { player })
    }

    async fn create_guest(&self, request: CreateGuest) -> Reply<CreateGuest> {
        let (account, secret) = self.accounts.create_guest((&request).into()).await?;
        Ok(v1::CreateGuestResponse {
            player: Some(account.into()),
            token: secret.0,
        })
    }

    async fn keep_guest_account(&self, request: KeepGuestAccount) -> Reply<KeepGuestAccount> {
        let caller = request.caller()?;
        let request = request.into_inner();
        let name = Name::parse_new(&request.name)?;
        let password = NewPassword::parse(request.password)?;
        let account = self
            .accounts
            .keep_guest(caller.player, name, password, request.invitation_code)
            .await?;
        let player = Some(account.into());
        Ok(v1::KeepGuestAccountResponse { player })
    }

    async fn create_api_token(&self, request: CreateApiToken) -> Reply<CreateApiToken> {
        let caller = request.caller()?;

        let (token, secret) = self.tokens.create_api_token(caller, &request).await?;
        Ok(v1::CreateApiTokenResponse {
            api_token: Some(api_token(token)),
            token: secret.0,
        })
    }

    async fn list_api_tokens(&self, request: ListApiTokens) -> Reply<ListApiTokens> {
        let player = request.player()?;
        let list = format!("tokens {player}");
        let page = PageRequest::new(request.page_size, &request.page_token, list)?;
        let page = self.tokens.api_tokens(player, page).await?;
        Ok(page.map(api_token).into())
    }

    async fn issue_player_token(&self, request: IssuePlayerToken) -> Reply<IssuePlayerToken> {
        let key = request.service_key()?;
        self.external.sign_in(key, request.into_inner()).await
    }

    async fn get_external_player(&self, request: GetExternalPlayer) -> Reply<GetExternalPlayer> {
        let look_up = request.key.as_ref();
        let look_up =
            look_up.ok_or_else(|| Error::invalid_field("Give an external id or a player's id."))?;
        let player = Some(self.external.get(request.service_key()?, look_up).await?);
        Ok(v1::GetExternalPlayerResponse { player })
    }

    async fn list_external_players(
        &self,
        request: ListExternalPlayers,
    ) -> Reply<ListExternalPlayers> {
        let key = request.service_key()?;
        let list = format!("players {}", key.integration);
        let page = PageRequest::new(request.page_size, &request.page_token, list)?;
        Ok(self.external.list(key, page).await?.into())
    }

    async fn close_external_player(
        &self,
        request: CloseExternalPlayer,
    ) -> Reply<CloseExternalPlayer> {
        self.external
            .close(request.service_key()?, &request.player_id)
            .await
    }

    async fn revoke_api_token(&self, request: RevokeApiToken) -> Reply<RevokeApiToken> {
        let token = TokenId::from_request(&request.api_token_id)?;
        let player = request.player()?;
        if !self.tokens.revoke(TokenFilter::Api(player, token)).await? {
            return Err(TokenId::not_found());
        }
        Ok(())
    }
}
