use turnstone_api::v1;
use turnstone_domain::{KeyId, PlayerId, ReportId, Timestamp};
use turnstone_rpc::{PageRequest, services::admin_service::*};

use crate::audit::AuditLog;
use crate::keys::Keys;
use crate::membership::Memberships;
use crate::moderation::Moderation;
use crate::pages::Pages;
use crate::players::Sanction;
use crate::reports::Reports;

pub struct Handler {
    pub moderation: Moderation,
    pub memberships: Memberships,
    pub pages: Pages,
    pub reports: Reports,
    pub audit_log: AuditLog,
    pub keys: Keys,
}

impl AdminService for Handler {
    async fn suspend_player(&self, request: SuspendPlayer) -> Reply<SuspendPlayer> {
        let me = request.principal()?.actor();
        let player = PlayerId::from_request(&request.player_id)?;
        let until = request.end_time.map(Timestamp::from);
        self.moderation
            .sanction(me, player, Sanction::Suspend, until, &request.reason)
            .await
    }

    async fn mute_player(&self, request: MutePlayer) -> Reply<MutePlayer> {
        let me = request.principal()?.actor();
        let player = PlayerId::from_request(&request.player_id)?;
        let until = request.end_time.map(Timestamp::from);
        self.moderation
            .sanction(me, player, Sanction::Mute, until, &request.reason)
            .await
    }

    async fn reset_player_password(
        &self,
        request: ResetPlayerPassword,
    ) -> Reply<ResetPlayerPassword> {
        let me = request.player()?;
        let player = PlayerId::from_request(&request.player_id)?;
        let reset = self.moderation.void_password(me, player, &request.reason);
        reset.await
    }

    async fn grant_membership(&self, request: GrantMembership) -> Reply<GrantMembership> {
        let me = request.player()?;
        let player = PlayerId::from_request(&request.player_id)?;
        let until = request.end_time.map(Timestamp::from);
        let tier = request.tier_id.clone();
        self.memberships.grant(me, player, tier, until).await?;
        let membership = Some(self.memberships.of(player).await?);
        Ok(v1::GrantMembershipResponse { membership })
    }

    async fn set_tier(&self, request: SetTier) -> Reply<SetTier> {
        let me = request.player()?;
        let tier = request.tier.clone().unwrap_or_default();
        let set = self.memberships.set_tier(me, tier, request.create_only);
        let tier = Some(set.await?);
        Ok(v1::SetTierResponse { tier })
    }

    async fn set_page(&self, request: SetPage) -> Reply<SetPage> {
        let me = request.player()?;
        let page = request.page.clone().unwrap_or_default();
        let set = self.pages.set(me, page, request.create_only);
        let page = Some(set.await?);
        Ok(v1::SetPageResponse { page })
    }

    async fn delete_page(&self, request: DeletePage) -> Reply<DeletePage> {
        let me = request.player()?;
        self.pages.delete(me, &request.slug).await
    }

    async fn list_reports(&self, request: ListReports) -> Reply<ListReports> {
        let status = request.status().max(v1::ReportStatus::Open);
        let list = format!("reports {status:?}");
        let page = PageRequest::new(request.page_size, &request.page_token, list)?;
        Ok(self.reports.list(status, page).await?.into())
    }

    async fn resolve_report(&self, request: ResolveReport) -> Reply<ResolveReport> {
        let me = request.principal()?.actor();
        let id = ReportId::from_request(&request.report_id)?;
        self.reports.resolve(me, id, request.status()).await
    }

    async fn create_key(&self, request: CreateKey) -> Reply<CreateKey> {
        let me = request.principal()?.actor();
        self.keys.create(me, request.into_inner()).await
    }

    async fn list_keys(&self, _: ListKeys) -> Reply<ListKeys> {
        let keys = self.keys.list().await?;
        Ok(v1::ListKeysResponse { keys })
    }

    async fn revoke_key(&self, request: RevokeKey) -> Reply<RevokeKey> {
        let id = KeyId::from_request(&request.key_id)?;
        self.keys.revoke(request.principal()?.actor(), id).await
    }

    async fn list_audit_entries(&self, request: ListAuditEntries) -> Reply<ListAuditEntries> {
        let page = PageRequest::new(request.page_size, &request.page_token, "audit")?;
        Ok(self.audit_log.list(page).await?.into())
    }
}
