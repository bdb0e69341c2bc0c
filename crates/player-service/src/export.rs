//! All that the site holds of a player, as lines of JSON: this service's records, and then the others'.

use futures_util::Stream;
use turnstone_api::internal::v1::{
    ExportCursor, ExportGameRecordsRequest, ExportLadderRecordsRequest,
    ExportMatchmakingRecordsRequest, ExportPage, ExportTournamentRecordsRequest,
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
        let mesh = &self.mesh;
        Ok(match role {
            Role::Gateway | Role::Bot | Role::Event => None,
            Role::Player => self.tables.export(cursor).await?,
            Role::Game => mesh.call(ExportGameRecordsRequest { cursor }).await?.page,
            Role::Ladder => mesh.call(ExportLadderRecordsRequest { cursor }).await?.page,
            Role::Matchmaking => {
                mesh.call(ExportMatchmakingRecordsRequest { cursor })
                    .await?
                    .page
            }
            Role::Tournament => {
                mesh.call(ExportTournamentRecordsRequest { cursor })
                    .await?
                    .page
            }
        })
    }
}
