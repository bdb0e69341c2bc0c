//! Sending mail. It has an outbox of its own, so a dead mail server loses none and holds up nothing.

use std::{
    sync::atomic::{AtomicBool, Ordering::Relaxed},
    time::Duration,
};

use anyhow::Context as _;
use lettre::{
    Address, AsyncSmtpTransport, AsyncTransport, Message, Tokio1Executor,
    message::{
        Mailbox, MultiPart,
        header::{ContentType, HeaderName, HeaderValue, MIME_VERSION_1_0},
    },
};
use turnstone_api::{internal::v1::SendMailRequest, v1::ErrorReason};
use turnstone_domain::{Error, Result, SiteSettings};
use turnstone_peers::{Context, Outbox, Timing};

use super::{branding, smtp};
use crate::settings::Settings;

const TIMING: Timing = Timing {
    back_off_step: Duration::from_secs(15),
    // RFC 5321, 4.5.3.2.6: a server may take this long over a mail that it will deliver.
    longest_delivery: Duration::from_mins(10),
    // A daily quota has been renewed by then, and an operator has had time to act.
    given_up_after: Duration::from_hours(3 * 24),
};
/// The codes of RFC 3463 and 7505 for a recipient who does not exist. A bare 550 may be about the sender.
const NO_SUCH_RECIPIENT: [&str; 5] = ["5.1.1", "5.1.2", "5.1.3", "5.1.6", "5.1.10"];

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
    format!("turnstone@{host}")
}

impl Mailer {
    pub fn start(context: &Context, settings: &Settings) -> anyhow::Result<Option<Self>> {
        let Some(url) = &settings.smtp_url else {
            return Ok(None);
        };

        let sender = settings
            .mail_from
            .clone()
            .unwrap_or_else(|| default_sender(settings.public_url.as_deref()));
        let sender: Mailbox = sender
            .parse()
            .context("--mail-from must look like `Our club <games@example.org>`")?;
        Ok(Some(Self {
            transport: smtp::transport(url, sender.email.domain())?,
            sender,
            outbox: Outbox::with_timing(context, "mail_outbox", TIMING),
            is_failing: AtomicBool::new(false),
        }))
    }

    /// Each subject is fixed text, which keeps whatever a player wrote out of the headers.
    pub async fn send(
        &self,
        mail: SendMailRequest,
        site: &SiteSettings,
        public_url: &str,
    ) -> Result<()> {
        let mut sender = self.sender.clone();
        sender.name.get_or_insert_with(|| site.name.clone());
        let id = format!("<{}@{}>", mail.message_id, self.sender.email.domain());
        let mut message = Message::builder()
            .from(sender)
            .to(parse_address(&mail.address)?.into())
            .subject(mail.subject)
            .message_id(Some(id))
            .header(MIME_VERSION_1_0);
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
        let plain = branding::signed(&mail.body, site);
        let message = match branding::html(&mail.body, site, public_url) {
            Some(html) => message.multipart(MultiPart::alternative_plain_html(plain, html)),
            None => message.header(ContentType::TEXT_PLAIN).body(plain),
        };
        let message = message.map_err(Error::fault)?;
        let Err(error) = self.transport.send(message).await else {
            self.is_failing.store(false, Relaxed);
            return Ok(());
        };
        let reply = error.to_string();
        if error.is_permanent()
            && reply
                .split(' ')
                .any(|word| NO_SUCH_RECIPIENT.contains(&word))
        {
            tracing::warn!(
                player = mail.player_id,
                reply,
                "a mail is dropped, since its address does not exist"
            );
            return Ok(());
        }
        if !self.is_failing.swap(true, Relaxed) {
            tracing::warn!(
                reply,
                "the mail server takes no mail; it waits in the outbox"
            );
        }
        Err(match error.is_permanent() {
            true => Error::new(ErrorReason::PlayerUnavailable, format!("{reply:?}")),
            false => Error::unavailable(format_args!("{reply:?}")),
        })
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
