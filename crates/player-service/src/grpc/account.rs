use futures_util::StreamExt;
use tonic::{Request, Response};
use turnstone_api::v1::{self, account_service_server::AccountService};
use turnstone_domain::{PlayerKind, text};
use turnstone_rpc::{Caller, Reply, ResponseStream};

use crate::reports::{Report, Reports};
use crate::{account_status::AccountStatus, export::Exporter};
use crate::{membership::Memberships, passwords::Passwords};

pub struct Handler {
    pub memberships: Memberships,
    pub reports: Reports,
    pub passwords: Passwords,
    pub status: AccountStatus,
    pub exporter: Exporter,
}

#[tonic::async_trait]
impl AccountService for Handler {
    async fn list_tiers(&self, _: Request<v1::ListTiersRequest>) -> Reply<v1::ListTiersResponse> {
        let tiers = self.memberships.tiers().await?;
        Ok(Response::new(v1::ListTiersResponse { tiers }))
    }

    async fn get_membership(
        &self,
        request: Request<v1::GetMembershipRequest>,
    ) -> Reply<v1::GetMembershipResponse> {
        let me = Caller::of(&request)?.player;
        let membership = Some(self.memberships.of(me).await?);
        Ok(Response::new(v1::GetMembershipResponse { membership }))
    }

    async fn request_membership(
        &self,
        request: Request<v1::RequestMembershipRequest>,
    ) -> Reply<v1::RequestMembershipResponse> {
        let me = Caller::of(&request)?.player;
        let fields = request.get_ref();
        self.memberships.require_tier(&fields.tier_id).await?;
        let text = text::paragraphs("The message", &fields.text, 0..=4000)?;
        let report = Report {
            kind: v1::ReportKind::Membership,
            author: Some(me),
            subject: None,
            detail: fields.tier_id.clone(),
            text,
        };
        self.reports.file(report, None, &fields.request_id).await?;
        let membership = Some(self.memberships.of(me).await?);
        Ok(Response::new(v1::RequestMembershipResponse { membership }))
    }

    type ExportAccountStream = ResponseStream<v1::ExportAccountResponse>;

    async fn export_account(
        &self,
        request: Request<v1::ExportAccountRequest>,
    ) -> Reply<Self::ExportAccountStream> {
        let lines = self.exporter.clone().lines(Caller::of(&request)?.player);
        let responses = lines.map(|json| Ok(v1::ExportAccountResponse { json: json? }));
        Ok(Response::new(responses.boxed()))
    }

    async fn close_account(
        &self,
        request: Request<v1::CloseAccountRequest>,
    ) -> Reply<v1::CloseAccountResponse> {
        let me = Caller::of(&request)?.player;
        let fields = request.get_ref();
        let password_hash = match Caller::of(&request)?.kind {
            PlayerKind::Guest => String::new(),
            _ => {
                let password = fields.password.clone();
                let address = Caller::address_of(&request);
                let account = self.passwords.confirm(me, password, address).await?;
                account.password_hash
            }
        };
        self.status.close(me, password_hash).await?;
        Ok(Response::new(v1::CloseAccountResponse {}))
    }
}
