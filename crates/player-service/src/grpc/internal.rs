use tonic::{Request, Response};
use turnstone_api::internal::v1::{
    self as internal, player_internal_service_server::PlayerInternalService,
};
use turnstone_domain::PlayerId;
use turnstone_rpc::Reply;

use crate::{accounts::Accounts, audit::AuditLog, email::Email, facts::Facts};
use crate::{messages::Messages, players::Name, relations::Relations, tokens::Tokens};

pub struct Handler {
    pub tokens: Tokens,
    pub facts: Facts,
    pub accounts: Accounts,
    pub relations: Relations,
    pub audit_log: AuditLog,
    pub email: Email,
    pub messages: Messages,
}

fn known(ids: &[String]) -> Vec<PlayerId> {
    ids.iter().filter_map(|id| PlayerId::parse(id)).collect()
}

#[tonic::async_trait]
impl PlayerInternalService for Handler {
    async fn check_tokens(
        &self,
        request: Request<internal::CheckTokensRequest>,
    ) -> Reply<internal::CheckTokensResponse> {
        let tokens = self.tokens.check(request.into_inner().token_hashes).await?;
        Ok(Response::new(internal::CheckTokensResponse { tokens }))
    }

    async fn get_players(
        &self,
        request: Request<internal::GetPlayersRequest>,
    ) -> Reply<internal::GetPlayersResponse> {
        let fields = request.get_ref();
        let players = self.facts.of(known(&fields.player_ids)).await?;
        Ok(Response::new(internal::GetPlayersResponse { players }))
    }

    async fn ensure_bot(
        &self,
        request: Request<internal::EnsureBotRequest>,
    ) -> Reply<internal::EnsureBotResponse> {
        let name = Name::parse(&request.get_ref().name)?;
        let id = self.accounts.ensure_bot(name).await?;
        let player_id = id.to_string();
        Ok(Response::new(internal::EnsureBotResponse { player_id }))
    }

    async fn check_contact(
        &self,
        request: Request<internal::CheckContactRequest>,
    ) -> Reply<internal::CheckContactResponse> {
        let fields = request.get_ref();

        let sender = PlayerId::from_request(&fields.sender_id)?;
        let recipient = PlayerId::from_request(&fields.recipient_id)?;
        self.relations
            .check_contact(sender, recipient, fields.in_words)
            .await?;
        Ok(Response::new(internal::CheckContactResponse {}))
    }

    async fn list_estranged(
        &self,
        request: Request<internal::ListEstrangedRequest>,
    ) -> Reply<internal::ListEstrangedResponse> {
        let fields = request.get_ref();
        let players = known(&fields.player_ids);
        let others = (!fields.with_anyone).then(|| known(&fields.other_ids));
        let found = self.relations.ignore_pairs(players, others).await?;
        let estrangements = found.iter().map(|each| internal::Estrangement {
            player_id: each.player.to_string(),
            other_id: each.other.to_string(),
        });
        let estrangements = estrangements.collect();
        Ok(Response::new(internal::ListEstrangedResponse {
            estrangements,
        }))
    }

    async fn record_audit(
        &self,
        request: Request<internal::RecordAuditRequest>,
    ) -> Reply<internal::RecordAuditResponse> {
        self.audit_log.record(request.into_inner()).await?;
        Ok(Response::new(internal::RecordAuditResponse {}))
    }

    async fn remind_player(
        &self,
        request: Request<internal::RemindPlayerRequest>,
    ) -> Reply<internal::RemindPlayerResponse> {
        self.email.remind(request.into_inner()).await?;
        Ok(Response::new(internal::RemindPlayerResponse {}))
    }

    async fn send_mail(
        &self,
        request: Request<internal::SendMailRequest>,
    ) -> Reply<internal::SendMailResponse> {
        self.email.deliver(request.into_inner()).await?;
        Ok(Response::new(internal::SendMailResponse {}))
    }

    async fn send_code(
        &self,
        request: Request<internal::SendCodeRequest>,
    ) -> Reply<internal::SendCodeResponse> {
        self.email.deliver_code(request.into_inner()).await?;
        Ok(Response::new(internal::SendCodeResponse {}))
    }

    async fn erase_messages(
        &self,
        request: Request<internal::EraseMessagesRequest>,
    ) -> Reply<internal::EraseMessagesResponse> {
        let player = PlayerId::from_request(&request.get_ref().player_id)?;
        self.messages.erase(player).await?;
        Ok(Response::new(internal::EraseMessagesResponse {}))
    }
}
