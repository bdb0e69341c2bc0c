use turnstone_api::internal::v1::{self as internal};
use turnstone_domain::PlayerId;
use turnstone_rpc::services::player_internal_service::*;

use crate::accounts::Accounts;
use crate::audit::AuditLog;
use crate::email::Email;
use crate::facts::Facts;
use crate::fair_play::FairPlay;
use crate::keys::Keys;
use crate::messages::Messages;
use crate::players::Name;
use crate::push::Push;
use crate::relations::Relations;
use crate::tokens::Tokens;

pub struct Handler {
    pub tokens: Tokens,
    pub keys: Keys,
    pub facts: Facts,
    pub accounts: Accounts,
    pub relations: Relations,
    pub audit_log: AuditLog,
    pub email: Email,
    pub messages: Messages,
    pub fair_play: FairPlay,
    pub push: Push,
}

fn known(ids: &[String]) -> Vec<PlayerId> {
    ids.iter().filter_map(|id| PlayerId::parse(id)).collect()
}

impl PlayerInternalService for Handler {
    async fn check_tokens(&self, request: CheckTokens) -> Reply<CheckTokens> {
        let address = request.address.parse().ok();
        let hashes = request.into_inner().token_hashes;
        let (tokens, suspended) = self.tokens.check(hashes.clone(), address).await?;
        let keys = match tokens.len() < hashes.len() {
            true => self.keys.check(hashes).await?,
            false => Vec::new(),
        };
        Ok(internal::CheckTokensResponse {
            tokens,
            keys,
            suspended,
        })
    }

    async fn list_live_keys(&self, _: ListLiveKeys) -> Reply<ListLiveKeys> {
        self.keys.all_live().await
    }

    async fn get_players(&self, request: GetPlayers) -> Reply<GetPlayers> {
        let players = self.facts.of(known(&request.player_ids)).await?;
        Ok(internal::GetPlayersResponse { players })
    }

    async fn ensure_bot(&self, request: EnsureBot) -> Reply<EnsureBot> {
        let name = Name::parse(&request.name)?;
        let id = self.accounts.ensure_bot(name).await?;
        let player_id = id.to_string();
        Ok(internal::EnsureBotResponse { player_id })
    }

    async fn check_contact(&self, request: CheckContact) -> Reply<CheckContact> {
        let sender = PlayerId::from_request(&request.sender_id)?;
        let recipient = PlayerId::from_request(&request.recipient_id)?;
        self.relations
            .check_contact(sender, recipient, request.in_words)
            .await
    }

    async fn list_estranged(&self, request: ListEstranged) -> Reply<ListEstranged> {
        let players = known(&request.player_ids);
        let others = (!request.with_anyone).then(|| known(&request.other_ids));
        let found = self.relations.ignore_pairs(players, others).await?;
        let estrangements = found.iter().map(|each| internal::Estrangement {
            player_id: each.player.to_string(),
            other_id: each.other.to_string(),
        });
        let estrangements = estrangements.collect();
        Ok(internal::ListEstrangedResponse { estrangements })
    }

    async fn record_audit(&self, request: RecordAudit) -> Reply<RecordAudit> {
        self.audit_log.record(request.into_inner()).await
    }

    async fn notify(&self, request: Notify) -> Reply<Notify> {
        self.messages.notices.notify(request.into_inner()).await
    }

    async fn screen_result(&self, request: ScreenResult) -> Reply<ScreenResult> {
        self.fair_play.screen(request.into_inner()).await
    }

    async fn remind_player(&self, request: RemindPlayer) -> Reply<RemindPlayer> {
        self.email.remind(request.into_inner()).await
    }

    async fn push_to_player(&self, request: PushToPlayer) -> Reply<PushToPlayer> {
        self.push.tell(request.into_inner()).await
    }

    async fn send_mail(&self, request: SendMail) -> Reply<SendMail> {
        self.email.deliver(request.into_inner()).await
    }

    async fn send_code(&self, request: SendCode) -> Reply<SendCode> {
        self.email.deliver_code(request.into_inner()).await
    }

    async fn erase_messages(&self, request: EraseMessages) -> Reply<EraseMessages> {
        let player = PlayerId::from_request(&request.player_id)?;
        self.messages.erase(player).await
    }
}
