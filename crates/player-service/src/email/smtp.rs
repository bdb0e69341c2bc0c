//! The way to the mail server, which never carries a password in clear.

use anyhow::Context as _;
use lettre::{
    AsyncSmtpTransport, Tokio1Executor,
    transport::smtp::{
        client::{Tls, TlsParameters},
        extension::ClientId,
    },
};
use url::Url;

pub fn transport(text: &str, own_host: &str) -> anyhow::Result<AsyncSmtpTransport<Tokio1Executor>> {
    // The cause is left out, since it may quote the password.
    let (url, mut builder) = Url::parse(text)
        .ok()
        .zip(AsyncSmtpTransport::<Tokio1Executor>::from_url(text).ok())
        .context("--smtp-url must look like smtps://USER:PASSWORD@HOST, smtp://USER:PASSWORD@HOST:587 or smtp://HOST:25")?;
    let tls = TlsParameters::builder(url.host_str().unwrap_or_default().into());
    if url.scheme() == "smtp" && url.password().is_some() {
        builder = builder.tls(Tls::Required(tls.build()?));
    } else if url.scheme() == "smtp" && url.query_pairs().all(|(name, _)| name != "tls") {
        // As between mail servers. An impostor could just decline TLS, so checks would gain nothing.
        builder = builder.tls(Tls::Opportunistic(
            tls.dangerous_accept_invalid_certs(true).build()?,
        ));
    }
    let greeting = match own_host.parse() {
        Ok(address) => ClientId::Ipv4(address),
        Err(_) => ClientId::Domain(own_host.into()),
    };
    Ok(builder.hello_name(greeting).build())
}
