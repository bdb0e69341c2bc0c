use turnstone_api::v1::{self, end_login_request::Which};
use turnstone_domain::{Error, TokenId};
use turnstone_rpc::{PageRequest, services::login_service::*};

use crate::passwords::Passwords;
use crate::second_factors::{Proof, SecondFactors};
use crate::tokens::{TokenFilter, Tokens};

pub struct Handler {
    pub tokens: Tokens,
    pub passwords: Passwords,
    pub second_factors: SecondFactors,
}

impl LoginService for Handler {
    async fn list_logins(&self, request: ListLogins) -> Reply<ListLogins> {
        let caller = request.caller()?;
        let page = PageRequest::new(
            request.page_size,
            &request.page_token,
            format!("logins {}", caller.player),
        )?;
        let logins = self
            .tokens
            .logins(caller.player, page)
            .await?
            .map(|token| v1::Login {
                id: token.id.to_string(),
                create_time: Some(token.created_at.into()),
                last_use_time: Some(token.used_at.max(token.created_at).into()),
                user_agent: token.user_agent,
                current: token.id == caller.token,
            });
        Ok(logins.into())
    }

    async fn end_login(&self, request: EndLogin) -> Reply<EndLogin> {
        let caller = request.caller()?;
        let which = match &request.which {
            Some(Which::LoginId(id)) => match TokenId::parse(id) {
                Some(id) => TokenFilter::Login(caller.player, id),
                None => {
                    return Err(Error::invalid_field(
                        "This is not the id of a login. ListLogins gives those.",
                    ));
                }
            },
            Some(Which::AllOthers(true)) => TokenFilter::OtherLogins(caller),
            _ => return Err(Error::invalid_field("Name a login, or set all_others.")),
        };
        self.tokens.revoke(which).await.map(drop)
    }

    async fn get_second_factor(&self, request: GetSecondFactor) -> Reply<GetSecondFactor> {
        self.second_factors.status(request.player()?).await
    }

    async fn start_second_factor(&self, request: StartSecondFactor) -> Reply<StartSecondFactor> {
        let owner = self.passwords.confirm_owner(
            request.caller()?,
            request.password.clone(),
            request.client_address(),
        );
        self.second_factors.start(owner.await?).await
    }

    async fn confirm_second_factor(
        &self,
        request: ConfirmSecondFactor,
    ) -> Reply<ConfirmSecondFactor> {
        let proof = Proof::new(&request.code, &request.request_id)?;
        let recovery_codes = self
            .second_factors
            .confirm(request.caller()?, proof)
            .await?;
        Ok(v1::ConfirmSecondFactorResponse { recovery_codes })
    }

    async fn replace_recovery_codes(
        &self,
        request: ReplaceRecoveryCodes,
    ) -> Reply<ReplaceRecoveryCodes> {
        let proof = Proof::new(&request.code, &request.request_id)?;
        let recovery_codes = self
            .second_factors
            .replace_recovery_codes(request.player()?, proof)
            .await?;
        Ok(v1::ReplaceRecoveryCodesResponse { recovery_codes })
    }

    async fn remove_second_factor(&self, request: RemoveSecondFactor) -> Reply<RemoveSecondFactor> {
        self.second_factors
            .remove(request.player()?, Proof::new(&request.code, "")?)
            .await
    }
}
