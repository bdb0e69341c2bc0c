use tonic::{Request, Response};
use turnstone_api::v1::{self, email_service_server::EmailService};
use turnstone_rpc::{Caller, Reply};

use super::Email;
use crate::passwords::NewPassword;

fn notice(sentence: &str) -> Option<v1::Document> {
    Some(v1::Document {
        content_type: "text/plain; charset=utf-8".into(),
        text: sentence.into(),
    })
}

#[tonic::async_trait]
impl EmailService for Email {
    async fn get_email_settings(
        &self,
        request: Request<v1::GetEmailSettingsRequest>,
    ) -> Reply<v1::GetEmailSettingsResponse> {
        let me = Caller::of(&request)?.player;
        let settings = Some(self.settings(&self.database, me).await?);
        Ok(Response::new(v1::GetEmailSettingsResponse { settings }))
    }

    async fn update_email_settings(
        &self,
        request: Request<v1::UpdateEmailSettingsRequest>,
    ) -> Reply<v1::UpdateEmailSettingsResponse> {
        let me = Caller::of(&request)?.player;
        let fields = request.get_ref();
        if fields.address.is_some() {
            let password = fields.password.clone();
            let address = Caller::address_of(&request);
            self.passwords.confirm(me, password, address).await?;
        }
        let settings = Some(self.update_settings(me, fields.clone()).await?);
        Ok(Response::new(v1::UpdateEmailSettingsResponse { settings }))
    }

    async fn verify_email(
        &self,
        request: Request<v1::VerifyEmailRequest>,
    ) -> Reply<v1::VerifyEmailResponse> {
        let fields = request.get_ref();
        self.verify(fields.code.clone()).await?;
        let document = notice("Your address is verified.");
        Ok(Response::new(v1::VerifyEmailResponse { document }))
    }

    async fn unsubscribe(
        &self,
        request: Request<v1::UnsubscribeRequest>,
    ) -> Reply<v1::UnsubscribeResponse> {
        let fields = request.get_ref();
        self.unsubscribe(&fields.code).await?;
        let sentence =
            "You will get no more reminders. You can turn them on again in your settings.";
        let document = notice(sentence);
        Ok(Response::new(v1::UnsubscribeResponse { document }))
    }

    async fn request_password_reset(
        &self,
        request: Request<v1::RequestPasswordResetRequest>,
    ) -> Reply<v1::RequestPasswordResetResponse> {
        let fields = request.get_ref();
        self.request_password_reset(&fields.name).await?;
        Ok(Response::new(v1::RequestPasswordResetResponse {}))
    }

    async fn reset_password(
        &self,
        request: Request<v1::ResetPasswordRequest>,
    ) -> Reply<v1::ResetPasswordResponse> {
        let fields = request.get_ref();
        let password = NewPassword::parse(fields.new_password.clone())?;
        let (account, secret) = self.reset_password(fields.code.clone(), password).await?;
        Ok(Response::new(v1::ResetPasswordResponse {
            player: Some(account.into()),
            token: secret.0,
        }))
    }
}
