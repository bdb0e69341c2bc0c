use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};
use turnstone_background::{Hint, Hints, Topic};
use turnstone_domain::TokenHash;
use turnstone_storage::Transaction;

/// A token as its owner holds it. It has no `Debug`, which keeps it out of logs.
pub struct Secret(pub String);

impl Secret {
    pub fn generate() -> Self {
        // The prefix lets a scanner for leaked secrets recognise one.
        Self(format!(
            "tst_{}",
            BASE64_URL_SAFE_NO_PAD.encode(rand::random::<[u8; 32]>())
        ))
    }

    pub fn hash(&self) -> TokenHash {
        TokenHash::of(self.0.as_bytes())
    }
}

/// Once `tx` commits, tells the gateways to stop trusting `revoked`, and to end their streams.
pub fn announce_revoked(tx: &Transaction, hints: Hints, revoked: Vec<TokenHash>) {
    announce(tx, hints, Topic::RevokedToken, revoked);
}

/// Once `tx` commits, tells the gateways to ask again whose `changed` are.
pub fn announce_changed(tx: &Transaction, hints: Hints, changed: Vec<TokenHash>) {
    announce(tx, hints, Topic::ChangedToken, changed);
}

fn announce(tx: &Transaction, hints: Hints, topic: Topic, tokens: Vec<TokenHash>) {
    tx.after_commit(move || {
        for key in tokens.into_iter().map(TokenHash::key) {
            hints.publish(topic, Hint { key, item: key });
        }
    });
}
