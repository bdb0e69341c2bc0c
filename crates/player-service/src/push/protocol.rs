//! The request to a push service: RFC 8030, signed by RFC 8292.

use std::time::Duration;

use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD as BASE64};
use http::{Request, header};
use ring::{
    rand::SystemRandom,
    signature::{ECDSA_P256_SHA256_FIXED_SIGNING as ES256, EcdsaKeyPair, KeyPair},
};
use serde_json::json;
use turnstone_domain::{Error, Result, Timestamp};
use url::Url;

use super::{encryption::encrypt, store::Subscription};

/// Half of what a push service accepts, which allows for a wrong clock.
const SIGNATURE_LIFETIME: Duration = Duration::from_hours(12);
/// The most that the browsers' push services take.
const LONGEST_TTL: Duration = Duration::from_hours(28 * 24);

#[derive(Clone)]
pub struct Message {
    pub payload: String,
    /// A later message with this topic replaces one that still waits.
    pub topic: String,
    pub is_urgent: bool,
    pub expires_at: Timestamp,
}

pub struct ServerKey {
    signing: EcdsaKeyPair,
    pub public: String,
    /// Where a push service can find the operator, or empty.
    contact: String,
}

/// A browser's public key and its secret.
pub fn read_keys(p256dh: &str, auth: &str) -> Result<(Vec<u8>, Vec<u8>)> {
    let decode = |text: &str| BASE64.decode(text.trim_end_matches('=')).ok();
    let key = decode(p256dh).filter(|key| encrypt("", key, &[]).is_ok());
    let key = key.ok_or_else(|| {
        Error::invalid_field("The p256dh must be a P-256 public key, in base64url.")
    })?;
    let secret = decode(auth).filter(|secret| secret.len() == 16);
    Ok((
        key,
        secret.ok_or_else(|| Error::invalid_field("The auth must be 16 bytes, in base64url."))?,
    ))
}

impl ServerKey {
    /// A new secret for [`ServerKey::new`], in PKCS #8.
    pub fn generate() -> Result<Vec<u8>> {
        let secret = EcdsaKeyPair::generate_pkcs8(&ES256, &SystemRandom::new());
        Ok(secret.map_err(Error::fault)?.as_ref().into())
    }

    pub fn new(secret: &[u8], public_url: &str) -> Result<Self> {
        let signing =
            EcdsaKeyPair::from_pkcs8(&ES256, secret, &SystemRandom::new()).map_err(Error::fault)?;
        Ok(Self {
            public: BASE64.encode(signing.public_key()),
            signing,
            contact: public_url.into(),
        })
    }

    fn authorization(&self, endpoint: &str, now: Timestamp) -> Result<String> {
        let mut claims = json!({
            "aud": Url::parse(endpoint).map_err(Error::fault)?.origin().ascii_serialization(),
            "exp": (now + SIGNATURE_LIFETIME).since(Timestamp(0)).as_secs(),
        });
        if !self.contact.is_empty() {
            claims["sub"] = self.contact.as_str().into();
        }
        let [head, claims] = [json!({"typ": "JWT", "alg": "ES256"}), claims]
            .map(|part| BASE64.encode(part.to_string()));
        let signature = self
            .signing
            .sign(&SystemRandom::new(), format!("{head}.{claims}").as_bytes());
        Ok(format!(
            "vapid t={head}.{claims}.{}, k={}",
            BASE64.encode(signature.map_err(Error::fault)?),
            self.public
        ))
    }

    pub fn request(
        &self,
        to: &Subscription,
        message: &Message,
        now: Timestamp,
    ) -> Result<Request<Vec<u8>>> {
        let body =
            encrypt(&message.payload, &to.public_key, &to.auth_secret).map_err(Error::fault)?;
        Request::post(&to.endpoint)
            .header(
                header::AUTHORIZATION,
                self.authorization(&to.endpoint, now)?,
            )
            .header(header::CONTENT_ENCODING, "aes128gcm")
            .header(header::CONTENT_TYPE, "application/octet-stream")
            .header(
                "ttl",
                message.expires_at.since(now).min(LONGEST_TTL).as_secs(),
            )
            .header("urgency", if message.is_urgent { "high" } else { "normal" })
            .header("topic", &message.topic)
            .body(body)
            .map_err(Error::fault)
    }
}
