use turnstone_api::v1;
use turnstone_rpc::services::email_service::*;

use super::Email;
use crate::{passwords::NewPassword, second_factors::Proof};

fn notice(sentence: &str) -> Option<v1::Document> {
    Some(v1::Document {
        content_type: "text/plain; charset=utf-8".into(),
        text: sentence.into(),
        ..Default::default()
    })
}

impl EmailService for Email {
    async fn get_email_settings(&self, request: GetEmailSettings) -> Reply<GetEmailSettings> {
        let me = request.player()?;
        let settings = Some(self.settings(&self.database, me).await?);
        Ok(v1::GetEmailSettingsResponse { settings })
    }

    async fn update_email_settings(
        &self,
        request: UpdateEmailSettings,
    ) -> Reply<UpdateEmailSettings> {
        let me = request.player()?;
        if request.address.is_some() {
            let password = request.password.clone();
            let address = request.client_address();
            self.passwords
                .confirm_owner(request.caller()?, password, address)
                .await?;
        }
        let settings = Some(self.update_settings(me, request.clone()).await?);
        Ok(v1::UpdateEmailSettingsResponse { settings })
    }

    async fn verify_email(&self, request: VerifyEmail) -> Reply<VerifyEmail> {
        self.verify(request.code.clone()).await?;
        let document = notice("Your address is verified.");
        Ok(v1::VerifyEmailResponse { document })
    }

    async fn unsubscribe(&self, request: Unsubscribe) -> Reply<Unsubscribe> {
        self.unsubscribe(&request.code).await?;
        let sentence =
            "You will get no more reminders. You can turn them on again in your settings.";
        let document = notice(sentence);
        Ok(v1::UnsubscribeResponse { document })
    }

    async fn request_password_reset(
        &self,
        request: RequestPasswordReset,
    ) -> Reply<RequestPasswordReset> {
        self.request_password_reset(&request.name).await
    }

    async fn reset_password(&self, request: ResetPassword) -> Reply<ResetPassword> {
        let password = NewPassword::parse(request.new_password.clone())?;
        let proof = Proof::new(&request.second_factor_code, "")?;
        let (account, secret) = self
            .reset_password(request.code.clone(), password, proof, (&request).into())
            .await?;
        Ok(v1::ResetPasswordResponse {
            player: Some(account.into()),
            token: secret.0,
        })
    }
}
