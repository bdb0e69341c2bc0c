use tonic::{Request, Response};
use turnstone_api::internal::v1::{
    self as internal, player_internal_service_server::PlayerInternalService,
};
use turnstone_domain::{PlayerId, PlayerKind};
use turnstone_rpc::Reply;

use crate::{Players, moderation, name::Name, relations, store};

fn known(ids: &[String]) -> Vec<PlayerId> {
    ids.iter().filter_map(|id| PlayerId::parse(id)).collect()
}

#[tonic::async_trait]
impl PlayerInternalService for Players {
    async fn check_tokens(
        &self,
        request: Request<internal::CheckTokensRequest>,
    ) -> Reply<internal::CheckTokensResponse> {
        let now = self.context.clock.now();
        let mut tokens = Vec::new();
        for (token, name) in store::live_tokens(
            &self.context.database,
            request.into_inner().token_hashes,
            now,
        )
        .await?
        {
            if PlayerKind::from_proto(token.kind) != PlayerKind::Guest {
                self.presence.note(name, now);
            }
            tokens.push(token);
        }
        Ok(Response::new(internal::CheckTokensResponse { tokens }))
    }

    async fn get_players(
        &self,
        request: Request<internal::GetPlayersRequest>,
    ) -> Reply<internal::GetPlayersResponse> {
        let fields = request.get_ref();

        Ok(Response::new(internal::GetPlayersResponse {
            players: self.facts(known(&fields.player_ids)).await?,
        }))
    }

    async fn ensure_bot(
        &self,
        request: Request<internal::EnsureBotRequest>,
    ) -> Reply<internal::EnsureBotResponse> {
        let fields = request.get_ref();
        let id = self.ensure_bot(Name::parse(&fields.name)?).await?;
        Ok(Response::new(internal::EnsureBotResponse {
            player_id: id.to_string(),
        }))
    }

    async fn check_contact(
        &self,
        request: Request<internal::CheckContactRequest>,
    ) -> Reply<internal::CheckContactResponse> {
        let fields = request.get_ref();
        let database = &self.context.database;
        let now = self.context.clock.now();
        let sender = PlayerId::from_request(&fields.sender_id)?;
        let recipient = PlayerId::from_request(&fields.recipient_id)?;
        if fields.in_words {
            moderation::refuse_muted(database, sender, now).await?;
            relations::require_reader(database, recipient).await?;
        }
        relations::check_contact(database, sender, recipient, now).await?;
        Ok(Response::new(internal::CheckContactResponse {}))
    }

    async fn list_estranged(
        &self,
        request: Request<internal::ListEstrangedRequest>,
    ) -> Reply<internal::ListEstrangedResponse> {
        let fields = request.get_ref();
        let players = known(&fields.player_ids);
        let others = known(&fields.other_ids);
        let found = match fields.with_anyone {
            true => relations::all_ignore_pairs(&self.context.database, players).await?,
            false => relations::ignore_pairs(&self.context.database, players, others).await?,
        };
        let estrangements = found.iter().map(|each| internal::Estrangement {
            player_id: each.player.to_string(),
            other_id: each.other.to_string(),
        });
        Ok(Response::new(internal::ListEstrangedResponse {
            estrangements: estrangements.collect(),
        }))
    }

    async fn record_audit(
        &self,
        request: Request<internal::RecordAuditRequest>,
    ) -> Reply<internal::RecordAuditResponse> {
        self.record_audit(request.into_inner()).await?;
        Ok(Response::new(internal::RecordAuditResponse {}))
    }

    async fn remind_player(
        &self,
        request: Request<internal::RemindPlayerRequest>,
    ) -> Reply<internal::RemindPlayerResponse> {
        self.remind(request.into_inner()).await?;
        Ok(Response::new(internal::RemindPlayerResponse {}))
    }

    async fn send_mail(
        &self,
        request: Request<internal::SendMailRequest>,
    ) -> Reply<internal::SendMailResponse> {
        self.deliver_mail(request.into_inner()).await?;
        Ok(Response::new(internal::SendMailResponse {}))
    }

    async fn send_code(
        &self,
        request: Request<internal::SendCodeRequest>,
    ) -> Reply<internal::SendCodeResponse> {
        self.deliver_code(request.into_inner()).await?;
        Ok(Response::new(internal::SendCodeResponse {}))
    }

    async fn erase_messages(
        &self,
        request: Request<internal::EraseMessagesRequest>,
    ) -> Reply<internal::EraseMessagesResponse> {
        let fields = request.get_ref();
        self.erase_messages(PlayerId::from_request(&fields.player_id)?)
            .await?;
        Ok(Response::new(internal::EraseMessagesResponse {}))
    }
}
