//! Tells game-service, four times a second, that players can reach the site. Clocks stop otherwise.

use std::{sync::Arc, time::Duration};

use tokio_util::sync::CancellationToken;
use turnstone_api::internal::v1::{CheckTokensRequest, ReportReachableRequest};
use turnstone_background::Tasks;
use turnstone_domain::Result;
use turnstone_rpc::Mesh;

use crate::probe::Probe;

const REPORT_EVERY: Duration = Duration::from_millis(250);
const TIMEOUT: Duration = Duration::from_secs(1);

/// Returns after the first report, so that the time while the server was down is on record before
/// any move is judged.
pub async fn start_reporting(
    mesh: Mesh,
    front: Option<Arc<Probe>>,
    tasks: &Tasks,
    closing: CancellationToken,
) {
    let mut is_broken = report(&mesh, front.as_deref(), true).await.is_err();
    tasks.spawn(async move {
        while closing
            .run_until_cancelled(tokio::time::sleep(REPORT_EVERY))
            .await
            .is_some()
        {
            let result = report(&mesh, front.as_deref(), is_broken).await;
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

/// A move must get in at the `front`, have its token checked and be stored, so a report does the same.
async fn report(mesh: &Mesh, front: Option<&Probe>, after_break: bool) -> Result<()> {
    if let Some(front) = front {
        front.check().await?;
    }
    let token_hashes = vec![vec![0; 32]];
    mesh.call_within(TIMEOUT, CheckTokensRequest { token_hashes })
        .await?;
    mesh.call_within(TIMEOUT, ReportReachableRequest { after_break })
        .await
}
