//! All that the site holds of a player, as lines of JSON: this service's records, and then the others'.

use futures_util::Stream;
use turnstone_api::internal::v1::{
    self as internal, ExportCursor, ExportPage,
    game_internal_service_client::GameInternalServiceClient,
    ladder_internal_service_client::LadderInternalServiceClient,
    matchmaking_internal_service_client::MatchmakingInternalServiceClient,
    tournament_internal_service_client::TournamentInternalServiceClient,
};
use turnstone_domain::{PlayerId, Result};
use turnstone_peers::export::{
    self,
    Field::{Flag, Plain, Time},
    Key, Part,
};
use turnstone_rpc::Role;

use crate::Players;

fn parts() -> [Part; 6] {
    [
        Part::new(
            "account",
            "players WHERE id = $1",
            &[Key::Text("id")],
            &[
                Plain("id", "id"),
                Plain("name", "name"),
                Plain("kind", "kind"),
                Time("create_time", "created_at"),
                Plain("about", "about"),
                Plain("country", "country"),
                Plain("time_zone", "time_zone"),
                Plain("board_theme", "board_theme"),
                Plain("piece_set", "piece_set"),
                Flag("show_coordinates", "shows_coordinates"),
                Flag("confirm_moves", "confirms_moves"),
                Flag("hide_ratings", "hides_ratings"),
                Flag("hide_presence", "hides_presence"),
                Plain("address", "email"),
                Flag("verified", "is_email_verified"),
                Plain("pending_address", "pending_email"),
                Flag("digests", "wants_digests"),
                Flag("warnings", "wants_warnings"),
                Plain("tier_id", "tier_id"),
                Time("tier_end_time", "tier_until"),
                Time("suspension_end_time", "suspended_until"),
                Time("mute_end_time", "muted_until"),
                Flag("admin", "is_admin"),
            ],
        ),
        Part::new(
            "token",
            "player_tokens WHERE player_id = $1",
            &[Key::Text("id")],
            &[Plain("name", "api_name"), Time("create_time", "created_at")],
        ),
        Part::new(
            "relation",
            "player_relations JOIN players ON id = other_id WHERE owner_id = $1",
            &[Key::Text("other_id")],
            &[
                Plain("relation", "relation"),
                Plain("player_id", "other_id"),
                Plain("name", "name"),
            ],
        ),
        Part::new(
            "message",
            "player_messages WHERE owner_id = $1",
            &[Key::Text("other_id"), Key::Number("number")],
            &[
                Plain("player_id", "other_id"),
                Plain("number", "number"),
                Plain("sender_id", "sender_id"),
                Plain("text", "text"),
                Time("create_time", "created_at"),
                Flag("unread", "is_unread"),
            ],
        ),
        Part::new(
            "invitation",
            "player_invitations WHERE inviter_id = $1",
            &[Key::Text("id")],
            &[
                Plain("code", "id"),
                Plain("variant", "variant"),
                Plain("uses_left", "uses_left"),
                Time("expire_time", "expires_at"),
            ],
        ),
        Part::new(
            "report",
            "site_reports WHERE author_id = $1",
            &[Key::Text("id")],
            &[
                Plain("kind", "kind"),
                Plain("status", "status"),
                Plain("subject_id", "subject_id"),
                Plain("detail", "detail"),
                Plain("text", "text"),
                Time("create_time", "created_at"),
            ],
        ),
    ]
}

impl Players {
    pub fn export(self, player: PlayerId) -> impl Stream<Item = Result<String>> {
        async_stream::try_stream! {
            for role in Role::ALL {
                let mut cursor = Some(ExportCursor { player_id: player.to_string(), ..Default::default() });
                while cursor.is_some() {
                    let page = self.export_page(role, cursor).await?.unwrap_or_default();
                    for line in page.lines {
                        yield line;
                    }
                    cursor = page.next;
                }
            }
        }
    }

    async fn export_page(
        &self,
        role: Role,
        cursor: Option<ExportCursor>,
    ) -> Result<Option<ExportPage>> {
        let mesh = self.context.mesh.clone();
        Ok(match role {
            Role::Gateway | Role::Bot => None,
            Role::Player => export::page(&self.context.database, &crate::tables(), cursor).await?,
            Role::Game => {
                let request = internal::ExportGameRecordsRequest { cursor };
                let reply = GameInternalServiceClient::new(mesh)
                    .export_game_records(request)
                    .await?;
                reply.into_inner().page
            }
            Role::Ladder => {
                let request = internal::ExportLadderRecordsRequest { cursor };
                let reply = LadderInternalServiceClient::new(mesh)
                    .export_ladder_records(request)
                    .await?;
                reply.into_inner().page
            }
            Role::Matchmaking => {
                let request = internal::ExportMatchmakingRecordsRequest { cursor };
                let reply = MatchmakingInternalServiceClient::new(mesh)
                    .export_matchmaking_records(request)
                    .await?;
                reply.into_inner().page
            }
            Role::Tournament => {
                let request = internal::ExportTournamentRecordsRequest { cursor };
                let reply = TournamentInternalServiceClient::new(mesh)
                    .export_tournament_records(request)
                    .await?;
                reply.into_inner().page
            }
        })
    }
}

pub fn tables() -> Vec<turnstone_peers::personal_data::Table> {
    use turnstone_peers::personal_data::*;
    vec![Table::personal(
        "TODO",
        Export::Parts(parts().into_iter().collect()),
        OnClosing::Kept("TODO"),
    )]
}
