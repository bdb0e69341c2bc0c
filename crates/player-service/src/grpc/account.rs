use futures_util::StreamExt;
use turnstone_api::v1;
use turnstone_domain::PlayerKind;
use turnstone_rpc::{Principal, services::account_service::*};

use crate::account_status::AccountStatus;
use crate::export::Exporter;
use crate::external_players::ExternalPlayers;
use crate::membership::Memberships;
use crate::passwords::Passwords;
use crate::reports::{Report, Reports};

pub struct Handler {
    pub memberships: Memberships,
    pub reports: Reports,
    pub passwords: Passwords,
    pub status: AccountStatus,
    pub exporter: Exporter,
    pub external: ExternalPlayers,
}

impl AccountService for Handler {
    async fn list_tiers(&self, _: ListTiers) -> Reply<ListTiers> {
        let tiers = self.memberships.tiers().await?;
        Ok(v1::ListTiersResponse { tiers })
    }

    async fn get_membership(&self, request: GetMembership) -> Reply<GetMembership> {
        let me = request.player()?;
        let membership = Some(self.memberships.of(me).await?);
        Ok(v1::GetMembershipResponse { membership })
    }

    async fn request_membership(&self, request: RequestMembership) -> Reply<RequestMembership> {
        let me = request.player()?;
        self.memberships.require_tier(&request.tier_id).await?;
        let mut report = Report::new(v1::ReportKind::Membership, Some(me), &request.text)?;
        report.detail = request.tier_id.clone();
        self.reports.file(report, None, &request.request_id).await?;
        let membership = Some(self.memberships.of(me).await?);
        Ok(v1::RequestMembershipResponse { membership })
    }

    async fn export_account(&self, request: ExportAccount) -> Reply<ExportAccount> {
        let player = match request.principal()? {
            Principal::Key(key) => self.external.own(key, &request.player_id).await?,
            player => {
                self.external
                    .directory
                    .acting_player(player, &request.player_id)
                    .await?
                    .0
            }
        };
        let lines = self.exporter.clone().lines(player);
        let responses = lines.map(|json| Ok(v1::ExportAccountResponse { json: json? }));
        Ok(responses.boxed())
    }

    async fn close_account(&self, request: CloseAccount) -> Reply<CloseAccount> {
        let me = request.player()?;
        let password_hash = match request.caller()?.kind {
            PlayerKind::Guest => String::new(),
            _ => {
                let password = request.password.clone();
                let address = request.client_address();
                let account = self
                    .passwords
                    .confirm_owner(request.caller()?, password, address)
                    .await?;
                account.password_hash
            }
        };
        self.status.close(me, password_hash, None).await
    }
}
