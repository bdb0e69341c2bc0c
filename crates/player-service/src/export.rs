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
use turnstone_peers::Tables;
use turnstone_rpc::{Mesh, Role};

#[derive(Clone)]
pub struct Exporter {
    pub mesh: Mesh,
    pub tables: Tables,
}

impl Exporter {
    pub fn lines(self, player: PlayerId) -> impl Stream<Item = Result<String>> {
        async_stream::try_stream! {
            for role in Role::ALL {
                let mut cursor = Some(ExportCursor { player_id: player.to_string(), ..Default::default() });
                while cursor.is_some() {
                    let page = self.page(role, cursor).await?.unwrap_or_default();
                    for line in page.lines {
                        yield line;
                    }
                    cursor = page.next;
                }
            }
        }
    }

    async fn page(&self, role: Role, cursor: Option<ExportCursor>) -> Result<Option<ExportPage>> {
        let mesh = self.mesh.clone();
        Ok(match role {
            Role::Gateway | Role::Bot => None,
            Role::Player => self.tables.export(cursor).await?,
            Role::Game => {
                let mut client = GameInternalServiceClient::new(mesh);
                let request = internal::ExportGameRecordsRequest { cursor };
                client.export_game_records(request).await?.into_inner().page
            }
            Role::Ladder => {
                let mut client = LadderInternalServiceClient::new(mesh);
                let reply =
                    client.export_ladder_records(internal::ExportLadderRecordsRequest { cursor });
                reply.await?.into_inner().page
            }
            Role::Matchmaking => {
                let mut client = MatchmakingInternalServiceClient::new(mesh);
                let request = internal::ExportMatchmakingRecordsRequest { cursor };
                let reply = client.export_matchmaking_records(request).await?;
                reply.into_inner().page
            }
            Role::Tournament => {
                let mut client = TournamentInternalServiceClient::new(mesh);
                let request = internal::ExportTournamentRecordsRequest { cursor };
                let reply = client.export_tournament_records(request).await?;
                reply.into_inner().page
            }
        })
    }
}
