//! Tells game-service, four times a second, that players can reach the site. Clocks stop otherwise.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    time::Duration,
};

use tokio_util::sync::CancellationToken;
use turnstone_api::internal::v1::{CheckTokensRequest, ReportReachableRequest};
use turnstone_api::v1::Admission;
use turnstone_background::Tasks;
use turnstone_domain::{Error, Result};
use turnstone_rpc::{Mesh, catalog::Method};

use crate::probe::Probe;

const REPORT_EVERY: Duration = Duration::from_millis(250);
const TIMEOUT: Duration = Duration::from_secs(1);

/// Whether a move has been refused as overload since the last report. Its player could not move, so no
/// clock may run.
#[derive(Clone, Default)]
pub struct RefusedMoves(Arc<AtomicBool>);

impl RefusedMoves {
    pub fn note(&self, method: &Method, class: Admission) {
        if class == Admission::Play && method.has_side_effects {
            self.0.store(true, Relaxed);
        }
    }
}

/// Returns after the first report, so that the time while the server was down is on record before
/// any move is judged.
pub async fn start_reporting(
    mesh: Mesh,
    front: Option<Arc<Probe>>,
    refused_moves: RefusedMoves,
    tasks: &Tasks,
    closing: CancellationToken,
) {
    let mut is_broken = report(&mesh, front.as_deref(), true).await.is_err();
    let mut is_overloaded = false;
    tasks.spawn(async move {
        while closing
            .run_until_cancelled(tokio::time::sleep(REPORT_EVERY))
            .await
            .is_some()
        {
            let was_overloaded =
                std::mem::replace(&mut is_overloaded, refused_moves.0.swap(false, Relaxed));
            let result = match is_overloaded {
                true => Err(Error::unavailable(
                    "game-service has more moves than it can take",
                )),
                false => report(&mesh, front.as_deref(), is_broken).await,
            };
            match (&result, is_broken) {
                (Err(error), _) if !is_broken || is_overloaded && !was_overloaded => {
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
    mesh.call_within(
        TIMEOUT,
        CheckTokensRequest {
            token_hashes,
            address: String::new(),
        },
    )
    .await?;
    mesh.call_within(TIMEOUT, ReportReachableRequest { after_break })
        .await
}
