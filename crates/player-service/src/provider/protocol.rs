//! The code flow with PKCE. The state and the nonce follow from the browser's verifier, so the server keeps
//! nothing between the two steps, and any replica can take either.

use std::{
    sync::Mutex,
    time::{Duration, Instant},
};

use anyhow::{Context, ensure};
use futures_util::future::BoxFuture;
use openidconnect::{
    AsyncHttpClient, AuthorizationCode, ClientId, ClientSecret, CsrfToken, EndpointMaybeSet,
    EndpointNotSet, EndpointSet, HttpRequest, HttpResponse, IssuerUrl, Nonce, PkceCodeChallenge,
    PkceCodeVerifier, RedirectUrl, RequestTokenError, Scope, TokenResponse,
    core::{CoreAuthenticationFlow, CoreClient, CoreProviderMetadata},
};
use turnstone_api::v1::{ErrorReason, FinishProviderLoginRequest, StartProviderLoginResponse};
use turnstone_domain::{Error, Result, TokenHash, text};
use turnstone_http_client::{Failure, HttpClient, Networks};
use turnstone_storage::lock;

use crate::{identities::Identity, settings::ProviderSettings};

/// Only for starting a login. Its end reads the provider's keys afresh, since they change.
const METADATA_KEPT_FOR: Duration = Duration::from_mins(5);

type Discovered = CoreClient<
    EndpointSet,
    EndpointNotSet,
    EndpointNotSet,
    EndpointNotSet,
    EndpointMaybeSet,
    EndpointMaybeSet,
>;

pub struct Client {
    pub name: String,
    issuer: IssuerUrl,
    id: ClientId,
    secret: Option<ClientSecret>,
    callback: RedirectUrl,
    http: Http,
    discovered: Mutex<Option<(Instant, Discovered)>>,
}

struct Http(HttpClient);

impl<'c> AsyncHttpClient<'c> for Http {
    type Error = Failure;
    type Future = BoxFuture<'c, Result<HttpResponse, Failure>>;

    fn call(&'c self, request: HttpRequest) -> Self::Future {
        Box::pin(self.0.send(request))
    }
}

fn derived(purpose: &str, verifier: &str) -> String {
    format!(
        "{:032x}",
        TokenHash::of(format!("{purpose} {verifier}").as_bytes()).key()
    )
}

/// With its causes, which the library's own sentence leaves out.
fn explain(error: impl std::error::Error + Send + Sync + 'static) -> String {
    format!("{:#}", anyhow::Error::new(error))
}

fn unreachable(cause: String) -> Error {
    tracing::warn!(cause, "cannot use the provider; check --oidc-issuer");
    let sentence = "The provider cannot be reached. Try again later.";
    Error::new(ErrorReason::ServiceUnavailable, sentence)
}

fn refused(cause: &str) -> Error {
    tracing::warn!(cause, "a login through the provider has failed");
    let sentence = "The provider did not confirm this login. Start it again.";
    Error::new(ErrorReason::ProviderRefused, sentence)
}

impl Client {
    pub fn new(settings: ProviderSettings, public_url: &str) -> anyhow::Result<Self> {
        let issuer =
            IssuerUrl::new(settings.issuer.trim().into()).context("--oidc-issuer is no URL")?;
        let host = issuer.url().host_str().unwrap_or_default();
        ensure!(
            issuer.url().scheme() == "https" || ["localhost", "127.0.0.1", "[::1]"].contains(&host),
            "--oidc-issuer must start with https://, unless it is on this machine"
        );
        Ok(Self {
            name: settings.name.unwrap_or_else(|| host.into()),
            issuer,
            id: ClientId::new(settings.client_id),
            secret: settings.client_secret.map(ClientSecret::new),
            callback: RedirectUrl::new(format!("{public_url}/login/callback"))?,
            http: Http(HttpClient::new(Networks::All)),
            discovered: Mutex::default(),
        })
    }

    async fn discover(&self) -> Result<Discovered> {
        let metadata = CoreProviderMetadata::discover_async(self.issuer.clone(), &self.http).await;
        let metadata = metadata.map_err(explain).map_err(unreachable)?;
        let client =
            CoreClient::from_provider_metadata(metadata, self.id.clone(), self.secret.clone())
                .set_redirect_uri(self.callback.clone());
        *lock(&self.discovered) = Some((Instant::now(), client.clone()));
        Ok(client)
    }

    pub async fn start(&self) -> Result<StartProviderLoginResponse> {
        let known = lock(&self.discovered).clone();
        let client = match known {
            Some((time, client)) if time.elapsed() < METADATA_KEPT_FOR => client,
            _ => self.discover().await?,
        };
        let (challenge, verifier) = PkceCodeChallenge::new_random_sha256();
        let verifier = verifier.into_secret();
        let state = CsrfToken::new(derived("state", &verifier));
        let nonce = Nonce::new(derived("nonce", &verifier));
        let (url, ..) = client
            .authorize_url(
                CoreAuthenticationFlow::AuthorizationCode,
                || state,
                || nonce,
            )
            .add_scope(Scope::new("profile".into()))
            .set_pkce_challenge(challenge)
            .url();
        Ok(StartProviderLoginResponse {
            url: url.into(),
            verifier,
        })
    }

    /// Who has logged in, and the name that the provider suggests for them.
    pub async fn finish(&self, request: FinishProviderLoginRequest) -> Result<(Identity, String)> {
        if request.state != derived("state", &request.verifier) {
            let sentence = "This login was not started in this browser. Start it again.";
            return Err(Error::new(ErrorReason::ProviderRefused, sentence));
        }
        let nonce = Nonce::new(derived("nonce", &request.verifier));
        let client = self.discover().await?;
        let exchange = client.exchange_code(AuthorizationCode::new(request.code));
        let exchange = exchange.map_err(explain).map_err(unreachable)?;
        let exchange = exchange.set_pkce_verifier(PkceCodeVerifier::new(request.verifier));
        let reply = exchange
            .request_async(&self.http)
            .await
            .map_err(|error| match error {
                RequestTokenError::Request(failure) => unreachable(failure.to_string()),
                error => refused(&explain(error)),
            })?;
        let token = reply
            .id_token()
            .ok_or_else(|| refused("it sent no ID token"))?;
        let claims = token.claims(&client.id_token_verifier(), &nonce);
        let claims = claims.map_err(|error| refused(&explain(error)))?;
        let identity = Identity {
            issuer: self.issuer.to_string(),
            subject: text::foreign_id("The provider's subject", claims.subject(), 1..=255)?,
        };
        let name = claims.preferred_username().map(|name| name.to_string());
        Ok((identity, name.unwrap_or_default()))
    }
}
