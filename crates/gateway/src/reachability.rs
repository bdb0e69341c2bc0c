//! Tells game-service, four times a second, that players can reach the site. Clocks stop otherwise.

use std::time::Duration;

use tokio_util::sync::CancellationToken;
use tonic::transport::{Channel, ClientTlsConfig, Endpoint};
use tonic_health::pb::{HealthCheckRequest, health_client::HealthClient};
use turnstone_api::internal::v1::{
    CheckTokensRequest, ReportReachableRequest,
    game_internal_service_client::GameInternalServiceClient,
    player_internal_service_client::PlayerInternalServiceClient,
};
use turnstone_background::Tasks;
use turnstone_domain::{Error, Result};
use turnstone_rpc::{Mesh, mesh::within};

const REPORT_EVERY: Duration = Duration::from_millis(250);
const TIMEOUT: Duration = Duration::from_secs(1);

/// Reads the site's address as players use it.
pub fn parse_probe_url(text: &str) -> Result<Endpoint, String> {
    let malformed = || "the URL must look like https://turnstone.example.org".to_owned();
    let endpoint = Endpoint::from_shared(text.trim().to_owned())
        .map_err(|_| malformed())?
        .connect_timeout(TIMEOUT)
        .timeout(TIMEOUT)
        .http2_keep_alive_interval(TIMEOUT)
        .keep_alive_timeout(2 * TIMEOUT);
    match endpoint.uri().scheme_str() {
        Some("http") => Ok(endpoint),
        Some("https") => endpoint
            .tls_config(ClientTlsConfig::new().with_native_roots().timeout(TIMEOUT))
            .map_err(|error| error.to_string()),
        _ => Err(malformed()),
    }
}

/// Returns after the first report, so that the time while the server was down is on record before
/// any move is judged.
pub async fn start_reporting(
    mesh: Mesh,
    front: Option<Endpoint>,
    tasks: &Tasks,
    closing: CancellationToken,
) {
    let front = front.map(|endpoint| endpoint.connect_lazy());
    let mut is_broken = report(&mesh, front.as_ref(), true).await.is_err();
    tasks.spawn(async move {
        while closing
            .run_until_cancelled(tokio::time::sleep(REPORT_EVERY))
            .await
            .is_some()
        {
            let result = report(&mesh, front.as_ref(), is_broken).await;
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
async fn report(mesh: &Mesh, front: Option<&Channel>, after_break: bool) -> Result<()> {
    if let Some(front) = front {
        let liveness = HealthCheckRequest {
            service: "liveness".into(),
        };
        let answer = HealthClient::new(front.clone()).check(liveness).await;
        answer.map_err(|status| {
            Error::unavailable(format_args!("--probe-url: {}", status.message()))
        })?;
    }
    let check = within(
        TIMEOUT,
        CheckTokensRequest {
            token_hashes: vec![vec![0; 32]],
        },
    );
    PlayerInternalServiceClient::new(mesh.clone())
        .check_tokens(check)
        .await?;
    let report = within(TIMEOUT, ReportReachableRequest { after_break });
    GameInternalServiceClient::new(mesh.clone())
        .report_reachable(report)
        .await?;
    Ok(())
}
