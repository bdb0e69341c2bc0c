use std::{num::NonZero, ops::RangeInclusive, sync::Arc, thread};

use argon2::{Argon2, PasswordHasher, PasswordVerifier, password_hash::phc::PasswordHash};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use turnstone_api::v1::ErrorReason;
use turnstone_domain::{Error, Refuse, Result};
use unicode_normalization::UnicodeNormalization;

const LENGTH: RangeInclusive<usize> = 8..=256;

/// Each hash takes 19 MB and a core.
const MOST_AT_ONCE: usize = 4;
/// At some 30 ms a hash, the last in line waits about 4 seconds.
const WAITING_PER_HASHER: usize = 128;

/// A password that is good enough to be set, in the form NFKC, which is the same from every keyboard.
/// It has no `Debug`, which keeps it out of logs.
pub struct NewPassword(String);

impl NewPassword {
    pub fn parse(text: String) -> Result<Self> {
        if !LENGTH.contains(&text.nfc().count()) {
            return ErrorReason::InvalidPassword.refuse("A password is 8 to 256 characters.");
        }
        Ok(Self(text.nfkc().collect()))
    }
}

/// What a stored hash of this password may be of. Format 1 hashed it as it was sent.
fn forms(password: String) -> Vec<String> {
    let mut forms = Vec::new();
    for form in [
        password.nfkc().collect(),
        password.nfc().collect(),
        password.nfd().collect(),
        password,
    ] {
        if !forms.contains(&form) {
            forms.push(form);
        }
    }
    forms
}

/// Bounds how many Argon2id hashes run, and how many wait.
pub struct HashPool {
    running: Arc<Semaphore>,
    waiting: Semaphore,
}

/// The right to run one hash, off the async threads.
pub struct Hasher(OwnedSemaphorePermit);

impl HashPool {
    pub fn new() -> Self {
        // One core is left for the games.
        let cores = thread::available_parallelism().map_or(1, NonZero::get);
        let count = (cores - 1).clamp(1, MOST_AT_ONCE);
        Self {
            running: Arc::new(Semaphore::new(count)),
            waiting: Semaphore::new(count * WAITING_PER_HASHER),
        }
    }

    pub async fn acquire(&self) -> Result<Hasher> {
        let _place = self
            .waiting
            .try_acquire()
            .map_err(|_| Error::overloaded())?;
        self.running
            .clone()
            .acquire_owned()
            .await
            .map(Hasher)
            .map_err(Error::fault)
    }
}

impl Hasher {
    pub async fn hash(self, password: NewPassword) -> Result<String> {
        let hash = self
            .run(move |argon2| argon2.hash_password(password.0.as_bytes()))
            .await?;
        Ok(hash.map_err(Error::fault)?.to_string())
    }

    pub async fn verify(self, password: String, hash: &str) -> Result<bool> {
        let hash = PasswordHash::new(hash).map_err(Error::fault)?;
        self.run(move |argon2| {
            forms(password)
                .iter()
                .any(|form| argon2.verify_password(form.as_bytes(), &hash).is_ok())
        })
        .await
    }

    async fn run<T: Send + 'static>(
        self,
        work: impl FnOnce(Argon2) -> T + Send + 'static,
    ) -> Result<T> {
        // The permit goes with the work, which runs on even if the caller leaves.
        let task = turnstone_scheduler::spawn_blocking(move || {
            let _permit = self.0;
            work(Argon2::default())
        });
        task.await.map_err(Error::unavailable)
    }
}
