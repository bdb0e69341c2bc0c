use tonic::{Request, Response};
use turnstone_api::v1::{self, admin_service_server::AdminService};
use turnstone_domain::{PlayerId, ReportId, Timestamp};
use turnstone_rpc::{Caller, PageRequest, Reply};

use crate::{Players, moderation::Sanction};

#[tonic::async_trait]
impl AdminService for Players {
    async fn suspend_player(
        &self,
        request: Request<v1::SuspendPlayerRequest>,
    ) -> Reply<v1::SuspendPlayerResponse> {
        let me = Caller::of(&request)?.player;
        let fields = request.get_ref();
        self.sanction(
            me,
            PlayerId::from_request(&fields.player_id)?,
            Sanction::Suspend,
            fields.end_time.map(Timestamp::from),
            &fields.reason,
        )
        .await?;
        Ok(Response::new(v1::SuspendPlayerResponse {}))
    }

    async fn mute_player(
        &self,
        request: Request<v1::MutePlayerRequest>,
    ) -> Reply<v1::MutePlayerResponse> {
        let me = Caller::of(&request)?.player;
        let fields = request.get_ref();
        self.sanction(
            me,
            PlayerId::from_request(&fields.player_id)?,
            Sanction::Mute,
            fields.end_time.map(Timestamp::from),
            &fields.reason,
        )
        .await?;
        Ok(Response::new(v1::MutePlayerResponse {}))
    }

    async fn reset_player_password(
        &self,
        request: Request<v1::ResetPlayerPasswordRequest>,
    ) -> Reply<v1::ResetPlayerPasswordResponse> {
        let me = Caller::of(&request)?.player;
        let fields = request.get_ref();
        let code = self
            .void_password(
                me,
                PlayerId::from_request(&fields.player_id)?,
                &fields.reason,
            )
            .await?;
        Ok(Response::new(v1::ResetPlayerPasswordResponse {
            url: self.reset_url(&code),
            code,
        }))
    }

    async fn grant_membership(
        &self,
        request: Request<v1::GrantMembershipRequest>,
    ) -> Reply<v1::GrantMembershipResponse> {
        let me = Caller::of(&request)?.player;
        let fields = request.get_ref();
        let player = PlayerId::from_request(&fields.player_id)?;
        self.grant_membership(
            me,
            player,
            fields.tier_id.clone(),
            fields.end_time.map(Timestamp::from),
        )
        .await?;
        Ok(Response::new(v1::GrantMembershipResponse {
            membership: Some(self.membership(player).await?),
        }))
    }

    async fn set_tier(&self, request: Request<v1::SetTierRequest>) -> Reply<v1::SetTierResponse> {
        let me = Caller::of(&request)?.player;
        let fields = request.get_ref();

        Ok(Response::new(v1::SetTierResponse {
            tier: Some(
                self.set_tier(
                    me,
                    fields.tier.clone().unwrap_or_default(),
                    fields.create_only,
                )
                .await?,
            ),
        }))
    }

    async fn set_page(&self, request: Request<v1::SetPageRequest>) -> Reply<v1::SetPageResponse> {
        let me = Caller::of(&request)?.player;
        let fields = request.get_ref();

        Ok(Response::new(v1::SetPageResponse {
            page: Some(
                self.set_page(
                    me,
                    fields.page.clone().unwrap_or_default(),
                    fields.create_only,
                )
                .await?,
            ),
        }))
    }

    async fn delete_page(
        &self,
        request: Request<v1::DeletePageRequest>,
    ) -> Reply<v1::DeletePageResponse> {
        let me = Caller::of(&request)?.player;
        let fields = request.get_ref();
        self.delete_page(me, &fields.slug).await?;
        Ok(Response::new(v1::DeletePageResponse {}))
    }

    async fn list_reports(
        &self,
        request: Request<v1::ListReportsRequest>,
    ) -> Reply<v1::ListReportsResponse> {
        let fields = request.get_ref();
        let status = fields.status().max(v1::ReportStatus::Open);
        let page = PageRequest::new(
            fields.page_size,
            &fields.page_token,
            format!("reports {status:?}"),
        )?;
        let page = self.reports(status, page).await?;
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
        self.resolve_report(
            me,
            ReportId::from_request(&fields.report_id)?,
            fields.status(),
        )
        .await?;
        Ok(Response::new(v1::ResolveReportResponse {}))
    }

    async fn list_audit_entries(
        &self,
        request: Request<v1::ListAuditEntriesRequest>,
    ) -> Reply<v1::ListAuditEntriesResponse> {
        let fields = request.get_ref();
        let page = PageRequest::new(fields.page_size, &fields.page_token, "audit")?;
        let page = self.audit_log(page).await?;
        Ok(Response::new(v1::ListAuditEntriesResponse {
            entries: page.items,
            next_page_token: page.next_page_token,
        }))
    }
}
