//! Tells game-service, four times a second, that players can reach the site. Clocks stop otherwise.

use std::time::Duration;

use tokio_util::sync::CancellationToken;
use turnstone_api::internal::v1::{
    CheckTokensRequest, ReportReachableRequest,
    game_internal_service_client::GameInternalServiceClient,
    player_internal_service_client::PlayerInternalServiceClient,
};
use turnstone_service_kit::{Mesh, Result, Tasks, mesh::within};

const REPORT_EVERY: Duration = Duration::from_millis(250);
const PATIENCE: Duration = Duration::from_secs(1);

/// Returns after the first report, so that the time while the server was down is on record before
/// any move is judged.
pub async fn start_reporting(mesh: Mesh, tasks: &Tasks, closing: CancellationToken) {
    let mut is_broken = report(&mesh, true).await.is_err();
    tasks.spawn(async move {
        while closing
            .run_until_cancelled(tokio::time::sleep(REPORT_EVERY))
            .await
            .is_some()
        {
            let result = report(&mesh, is_broken).await;
            match (&result, is_broken) {
                (Err(error), false) => {
                    tracing::warn!(%error, "moves cannot get through this gateway")
                }
                (Ok(()), true) => tracing::info!("moves get through this gateway"),
                _ => {}
            }
            is_broken = result.is_err();
            metrics::gauge!("turnstone_move_path_up").set(u8::from(!is_broken));
        }
    });
}

/// A move needs its token checked and its game stored, so a report takes the same path.
async fn report(mesh: &Mesh, after_break: bool) -> Result<()> {
    let check = within(
        PATIENCE,
        CheckTokensRequest {
            token_hashes: vec![vec![0; 32]],
        },
    );
    PlayerInternalServiceClient::new(mesh.clone())
        .check_tokens(check)
        .await?;
    let report = within(PATIENCE, ReportReachableRequest { after_break });
    GameInternalServiceClient::new(mesh.clone())
        .report_reachable(report)
        .await?;
    Ok(())
}
