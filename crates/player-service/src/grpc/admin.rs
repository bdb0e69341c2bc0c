use turnstone_api::v1;
use turnstone_domain::{KeyId, PlayerId, ReportId, Timestamp, text};
use turnstone_rpc::{PageRequest, services::admin_service::*};

use crate::audit::AuditLog;
use crate::keys::Keys;
use crate::membership::Memberships;
use crate::moderation::Moderation;
use crate::pages::Pages;
use crate::players::{Name, Sanction};
use crate::reports::{Filter, Reports};
use crate::{overviews::Overviews, renaming::Renaming, second_factors::SecondFactors, site::Site};

pub struct Handler {
    pub moderation: Moderation,
    pub memberships: Memberships,
    pub pages: Pages,
    pub reports: Reports,
    pub audit_log: AuditLog,
    pub keys: Keys,
    pub overviews: Overviews,
    pub renaming: Renaming,
    pub second_factors: SecondFactors,
    pub site: Site,
}

impl AdminService for Handler {
    async fn update_site_settings(&self, request: UpdateSiteSettings) -> Reply<UpdateSiteSettings> {
        let me = request.principal()?.actor();
        let has_second_factor = self.second_factors.status(request.player()?).await?.enabled;
        let settings = Some(
            self.site
                .update(me, has_second_factor, request.into_inner())
                .await?,
        );
        Ok(v1::UpdateSiteSettingsResponse { settings })
    }

    async fn set_site_logo(&self, request: SetSiteLogo) -> Reply<SetSiteLogo> {
        let me = request.principal()?.actor();
        let settings = Some(self.site.set_logo(me, request.into_inner().image).await?);
        Ok(v1::SetSiteLogoResponse { settings })
    }

    async fn get_player_overview(&self, request: GetPlayerOverview) -> Reply<GetPlayerOverview> {
        let overview = Some(
            self.overviews
                .of(PlayerId::from_request(&request.player_id)?)
                .await?,
        );
        Ok(v1::GetPlayerOverviewResponse { overview })
    }

    async fn list_player_overviews(
        &self,
        request: ListPlayerOverviews,
    ) -> Reply<ListPlayerOverviews> {
        let list = request.list();
        let page = PageRequest::new(
            request.page_size,
            &request.page_token,
            format!("players {list:?}"),
        )?;
        Ok(self.overviews.list(list, page).await?.into())
    }

    async fn clear_profile(&self, request: ClearProfile) -> Reply<ClearProfile> {
        let me = request.principal()?.actor();
        let player = PlayerId::from_request(&request.player_id)?;
        self.moderation
            .clear_profile(me, player, text::reason(&request.reason)?)
            .await
    }

    async fn rename_player(&self, request: RenamePlayer) -> Reply<RenamePlayer> {
        let player = PlayerId::from_request(&request.player_id)?;
        let name = Name::parse_new(&request.name)?;
        let renamed = self.renaming.rename(
            request.player()?,
            player,
            name,
            text::reason(&request.reason)?,
        );
        Ok(v1::RenamePlayerResponse {
            player: Some(renamed.await?),
        })
    }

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
        let reset = self.moderation.void_password(
            me,
            player,
            &request.reason,
            request.remove_second_factor,
        );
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
        let subject = PlayerId::from_optional(&request.subject_id)?;
        let author = PlayerId::from_optional(&request.author_id)?;
        let status = match request.status() {
            v1::ReportStatus::Unspecified if subject.or(author).is_some() => None,
            status => Some(status.max(v1::ReportStatus::Open)),
        };
        let filter = Filter {
            status,
            subject,
            author,
        };
        let page = PageRequest::new(
            request.page_size,
            &request.page_token,
            format!("reports {filter:?}"),
        )?;
        Ok(self.reports.list(filter, page).await?.into())
    }

    async fn get_report_evidence(&self, request: GetReportEvidence) -> Reply<GetReportEvidence> {
        let evidence = Some(
            self.reports
                .evidence(ReportId::from_request(&request.report_id)?)
                .await?,
        );
        Ok(v1::GetReportEvidenceResponse { evidence })
    }

    async fn resolve_report(&self, request: ResolveReport) -> Reply<ResolveReport> {
        let me = request.principal()?.actor();
        let id = ReportId::from_request(&request.report_id)?;
        self.reports
            .resolve(me, id, request.status(), &request.answer)
            .await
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
        let subject = text::foreign_id("The subject", &request.subject, 0..=100)?;
        let page = PageRequest::new(
            request.page_size,
            &request.page_token,
            format!("audit{subject}"),
        )?;
        Ok(self.audit_log.list(&subject, page).await?.into())
    }
}
