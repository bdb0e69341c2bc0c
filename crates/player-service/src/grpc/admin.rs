use tonic::{Request, Response};
use turnstone_api::v1::{self, admin_service_server::AdminService};
use turnstone_domain::{PlayerId, ReportId, Timestamp};
use turnstone_rpc::{Caller, PageRequest, Reply};

use crate::{audit::AuditLog, membership::Memberships, moderation::Moderation};
use crate::{pages::Pages, players::Sanction, reports::Reports};

pub struct Handler {
    pub moderation: Moderation,
    pub memberships: Memberships,
    pub pages: Pages,
    pub reports: Reports,
    pub audit_log: AuditLog,
}

#[tonic::async_trait]
impl AdminService for Handler {
    async fn suspend_player(
        &self,
        request: Request<v1::SuspendPlayerRequest>,
    ) -> Reply<v1::SuspendPlayerResponse> {
        let me = Caller::of(&request)?.player;
        let fields = request.get_ref();
        let player = PlayerId::from_request(&fields.player_id)?;
        let until = fields.end_time.map(Timestamp::from);
        self.moderation
            .sanction(me, player, Sanction::Suspend, until, &fields.reason)
            .await?;
        Ok(Response::new(v1::SuspendPlayerResponse {}))
    }

    async fn mute_player(
        &self,
        request: Request<v1::MutePlayerRequest>,
    ) -> Reply<v1::MutePlayerResponse> {
        let me = Caller::of(&request)?.player;
        let fields = request.get_ref();
        let player = PlayerId::from_request(&fields.player_id)?;
        let until = fields.end_time.map(Timestamp::from);
        self.moderation
            .sanction(me, player, Sanction::Mute, until, &fields.reason)
            .await?;
        Ok(Response::new(v1::MutePlayerResponse {}))
    }

    async fn reset_player_password(
        &self,
        request: Request<v1::ResetPlayerPasswordRequest>,
    ) -> Reply<v1::ResetPlayerPasswordResponse> {
        let me = Caller::of(&request)?.player;
        let fields = request.get_ref();
        let player = PlayerId::from_request(&fields.player_id)?;
        let reset = self.moderation.void_password(me, player, &fields.reason);
        Ok(Response::new(reset.await?))
    }

    async fn grant_membership(
        &self,
        request: Request<v1::GrantMembershipRequest>,
    ) -> Reply<v1::GrantMembershipResponse> {
        let me = Caller::of(&request)?.player;
        let fields = request.get_ref();
        let player = PlayerId::from_request(&fields.player_id)?;
        let until = fields.end_time.map(Timestamp::from);
        let tier = fields.tier_id.clone();
        self.memberships.grant(me, player, tier, until).await?;
        let membership = Some(self.memberships.of(player).await?);
        Ok(Response::new(v1::GrantMembershipResponse { membership }))
    }

    async fn set_tier(&self, request: Request<v1::SetTierRequest>) -> Reply<v1::SetTierResponse> {
        let me = Caller::of(&request)?.player;
        let fields = request.get_ref();
        let tier = fields.tier.clone().unwrap_or_default();
        let set = self.memberships.set_tier(me, tier, fields.create_only);
        let tier = Some(set.await?);
        Ok(Response::new(v1::SetTierResponse { tier }))
    }

    async fn set_page(&self, request: Request<v1::SetPageRequest>) -> Reply<v1::SetPageResponse> {
        let me = Caller::of(&request)?.player;
        let fields = request.get_ref();
        let page = fields.page.clone().unwrap_or_default();
        let set = self.pages.set(me, page, fields.create_only);
        let page = Some(set.await?);
        Ok(Response::new(v1::SetPageResponse { page }))
    }

    async fn delete_page(
        &self,
        request: Request<v1::DeletePageRequest>,
    ) -> Reply<v1::DeletePageResponse> {
        let me = Caller::of(&request)?.player;
        let fields = request.get_ref();
        self.pages.delete(me, &fields.slug).await?;
        Ok(Response::new(v1::DeletePageResponse {}))
    }

    async fn list_reports(
        &self,
        request: Request<v1::ListReportsRequest>,
    ) -> Reply<v1::ListReportsResponse> {
        let fields = request.get_ref();
        let status = fields.status().max(v1::ReportStatus::Open);
        let list = format!("reports {status:?}");
        let page = PageRequest::new(fields.page_size, &fields.page_token, list)?;
        let page = self.reports.list(status, page).await?;
        Ok(Response::new(v1::ListReportsResponse {
            reports: page.items,
            next_page_token: page.next_page_token,
        }))
    }

    async fn resolve_report(
        &self,
        request: Request<v1::ResolveReportRequest>,
    ) -> Reply<v1::ResolveReportResponse> {
        let me = Caller::of(&request)?.player;
        let fields = request.get_ref();
        let id = ReportId::from_request(&fields.report_id)?;
        self.reports.resolve(me, id, fields.status()).await?;
        Ok(Response::new(v1::ResolveReportResponse {}))
    }

    async fn list_audit_entries(
        &self,
        request: Request<v1::ListAuditEntriesRequest>,
    ) -> Reply<v1::ListAuditEntriesResponse> {
        let fields = request.get_ref();
        let page = PageRequest::new(fields.page_size, &fields.page_token, "audit")?;
        let page = self.audit_log.list(page).await?;
        Ok(Response::new(v1::ListAuditEntriesResponse {
            entries: page.items,
            next_page_token: page.next_page_token,
        }))
    }
}
