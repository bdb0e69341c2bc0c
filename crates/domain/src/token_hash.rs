use sha2::{Digest, Sha256};

/// All that the server keeps of a token. Tokens are long and random, so a fast hash is enough.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct TokenHash(pub [u8; 32]);

impl TokenHash {
    pub fn of(token: &[u8]) -> Self {
        Self(Sha256::digest(token).into())
    }

    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        bytes.try_into().ok().map(Self)
    }

    /// The first half, which names the token in hints and caches.
    pub fn key(self) -> u128 {
        self.0
            .iter()
            .take(16)
            .fold(0, |key, &byte| key << 8 | u128::from(byte))
    }
}
