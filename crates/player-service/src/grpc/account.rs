use futures_util::StreamExt;
use tonic::{Request, Response};
use turnstone_api::v1::{self, account_service_server::AccountService};
use turnstone_domain::{PlayerKind, text};
use turnstone_rpc::{Caller, Reply, ResponseStream};

use crate::{Players, membership, reports::Report};

#[tonic::async_trait]
impl AccountService for Players {
    async fn list_tiers(&self, _: Request<v1::ListTiersRequest>) -> Reply<v1::ListTiersResponse> {
        Ok(Response::new(v1::ListTiersResponse {
            tiers: membership::tiers(&self.context.database).await?,
        }))
    }

    async fn get_membership(
        &self,
        request: Request<v1::GetMembershipRequest>,
    ) -> Reply<v1::GetMembershipResponse> {
        let me = Caller::of(&request)?.player;

        Ok(Response::new(v1::GetMembershipResponse {
            membership: Some(self.membership(me).await?),
        }))
    }

    async fn request_membership(
        &self,
        request: Request<v1::RequestMembershipRequest>,
    ) -> Reply<v1::RequestMembershipResponse> {
        let me = Caller::of(&request)?.player;
        let fields = request.get_ref();
        membership::require_tier(&self.context.database, &fields.tier_id).await?;
        let text = text::paragraphs("The message", &fields.text, 0..=4000)?;
        let report = Report {
            kind: v1::ReportKind::Membership,
            author: Some(me),
            subject: None,
            detail: fields.tier_id.clone(),
            text,
        };
        self.file_report(report, None, &fields.request_id).await?;
        Ok(Response::new(v1::RequestMembershipResponse {
            membership: Some(self.membership(me).await?),
        }))
    }

    type ExportAccountStream = ResponseStream<v1::ExportAccountResponse>;

    async fn export_account(
        &self,
        request: Request<v1::ExportAccountRequest>,
    ) -> Reply<Self::ExportAccountStream> {
        let lines = self.clone().export(Caller::of(&request)?.player);
        Ok(Response::new(
            lines
                .map(|json| Ok(v1::ExportAccountResponse { json: json? }))
                .boxed(),
        ))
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
                self.confirm(me, fields.password.clone(), Caller::address_of(&request))
                    .await?
                    .password_hash
            }
        };
        self.close_account(me, password_hash).await?;
        Ok(Response::new(v1::CloseAccountResponse {}))
    }
}
