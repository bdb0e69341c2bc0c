//! Sending mail. It has an outbox of its own, so a dead mail server loses none and holds up nothing.

use std::{
    sync::atomic::{AtomicBool, Ordering::Relaxed},
    time::Duration,
};

use anyhow::Context as _;
use lettre::{
    Address, AsyncSmtpTransport, AsyncTransport, Message, Tokio1Executor,
    message::{
        Mailbox,
        header::{ContentType, HeaderName, HeaderValue},
    },
};
use turnstone_api::internal::v1::SendMailRequest;
use turnstone_domain::{Error, Result};
use turnstone_peers::{Context, Outbox};

use super::smtp;
use crate::settings::Settings;

/// Longer than a call may take, so that a slow server gets no second copy.
const BACK_OFF_STEP: Duration = Duration::from_secs(15);

pub struct Mailer {
    transport: AsyncSmtpTransport<Tokio1Executor>,
    sender: Mailbox,
    pub outbox: Outbox,
    /// An outage is logged once, however many mails it holds up.
    is_failing: AtomicBool,
}

/// A bare address, of the plain kind that every mail server takes.
pub fn parse_address(text: &str) -> Result<Address> {
    let is_plain = |text: &&str| {
        text.len() <= 254
            && text
                .bytes()
                .all(|byte| byte.is_ascii_graphic() && !br#""<>()[],;\"#.contains(&byte))
    };
    let address = Some(text.trim())
        .filter(is_plain)
        .and_then(|text| text.parse().ok());
    address.ok_or_else(|| Error::invalid_field("An e-mail address looks like ada@example.org."))
}

fn default_sender(public_url: Option<&str>) -> String {
    let host = public_url
        .and_then(|url| url.split(['/', ':']).nth(3))
        .filter(|host| !host.starts_with('['))
        .unwrap_or("localhost");
    format!("Turnstone <turnstone@{host}>")
}

impl Mailer {
    pub fn start(context: &Context, settings: &Settings) -> anyhow::Result<Option<Self>> {
        let Some(url) = &settings.smtp_url else {
            return Ok(None);
        };
        let transport = smtp::transport(url)?;
        let sender = settings
            .mail_from
            .clone()
            .unwrap_or_else(|| default_sender(settings.public_url.as_deref()));
        let sender = sender
            .parse()
            .context("--mail-from must look like `Our club <games@example.org>`")?;
        Ok(Some(Self {
            transport,
            sender,
            outbox: Outbox::with_back_off(context, "mail_outbox", BACK_OFF_STEP),
            is_failing: AtomicBool::new(false),
        }))
    }

    /// Each subject is fixed text, which keeps whatever a player wrote out of the headers.
    pub async fn send(&self, mail: SendMailRequest) -> Result<()> {
        let id = format!("<{}@{}>", mail.message_id, self.sender.email.domain());
        let mut message = Message::builder()
            .from(self.sender.clone())
            .to(parse_address(&mail.address)?.into())
            .subject(mail.subject)
            .message_id(Some(id))
            .header(ContentType::TEXT_PLAIN);
        let mut headers = vec![("Auto-Submitted", "auto-generated".to_owned())];
        if !mail.unsubscribe_url.is_empty() {
            headers.extend([
                ("List-Unsubscribe", format!("<{}>", mail.unsubscribe_url)),
                ("List-Unsubscribe-Post", "List-Unsubscribe=One-Click".into()),
            ]);
        }
        for (name, value) in headers {
            let name = HeaderName::new_from_ascii_str(name);
            message = message.raw_header(HeaderValue::new(name, value));
        }
        let message = message.body(mail.body).map_err(Error::fault)?;
        match self.transport.send(message).await {
            // 550 to 553 refuse this recipient for good. Any other failure may be the operator's to mend.
            Err(error)
                if error
                    .status()
                    .is_some_and(|code| (550..=553).contains(&u16::from(code))) =>
            {
                tracing::warn!(
                    player = mail.player_id,
                    "the mail server refused a mail for good"
                );
                Ok(())
            }
            Err(error) => {
                if !self.is_failing.swap(true, Relaxed) {
                    tracing::warn!(%error, "the mail server takes no mail; it waits in the outbox");
                }
                Err(Error::unavailable(error))
            }
            Ok(_) => {
                self.is_failing.store(false, Relaxed);
                Ok(())
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_public_url_gives_a_sender() {
        for (url, domain) in [
            (Some("https://games.example.org:8443/"), "games.example.org"),
            (Some("http://192.0.2.1"), "192.0.2.1"),
            (Some("http://[2001:db8::1]:8080"), "localhost"),
            (None, "localhost"),
        ] {
            let sender: Mailbox = default_sender(url).parse().unwrap();
            assert_eq!(sender.email.domain(), domain);
        }
    }
}
