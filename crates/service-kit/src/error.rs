use std::{fmt, sync::LazyLock, time::Duration};

use tonic::Status;
use turnstone_api::v1::ErrorReason;
use turnstone_storage as storage;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A failure as the caller will see it: a reason, its code, and a sentence.
#[derive(Debug, Clone)]
pub struct Error(Status);

impl Error {
    pub fn new(reason: ErrorReason, sentence: impl Into<String>) -> Self {
        Self(reason.status(sentence))
    }

    pub fn invalid_field(sentence: impl Into<String>) -> Self {
        Self::new(ErrorReason::InvalidField, sentence)
    }

    pub fn rate_limited(limit: &str, wait: Duration) -> Self {
        let seconds = wait.as_millis().div_ceil(1000).max(1);
        let sentence =
            format!("Too many requests: the limit is {limit}. Try again in {seconds} s.");
        Self(ErrorReason::RateLimited.status_with_wait(sentence, wait))
    }

    pub fn with_wait(reason: ErrorReason, sentence: impl Into<String>, wait: Duration) -> Self {
        Self(reason.status_with_wait(sentence, wait))
    }

    pub fn deadline_passed() -> Self {
        Self::new(ErrorReason::DeadlinePassed, "The call's deadline passed.")
    }

    /// One answer for a player who is closed, suspended or ignores the caller, so that it tells nothing.
    pub fn player_unavailable() -> Self {
        Self::new(
            ErrorReason::PlayerUnavailable,
            "This player cannot be reached.",
        )
    }

    pub fn overloaded() -> Self {
        metrics::counter!("turnstone_shed_total").increment(1);
        // Made once, since it is needed when time is shortest.
        static REFUSAL: LazyLock<Status> = LazyLock::new(|| {
            let sentence = "The server is too busy. Try again in a moment.";
            ErrorReason::Overloaded.status_with_wait(sentence, Duration::from_millis(500))
        });
        Self(REFUSAL.clone())
    }

    /// The cause stays on this side of the wire, for logs.
    pub fn unavailable(cause: impl fmt::Display) -> Self {
        tracing::debug!(%cause, "unavailable");
        let sentence = "A part of the server is unavailable. Try again in a moment.";
        let mut status = ErrorReason::ServiceUnavailable.status(sentence);
        status.set_source(std::sync::Arc::new(std::io::Error::other(
            cause.to_string(),
        )));
        Self(status)
    }

    /// Logs a bug or damaged data, and tells the caller only that there was one.
    pub fn fault(cause: impl fmt::Display) -> Self {
        tracing::error!(%cause, "fault");
        Self::new(
            ErrorReason::ServerFault,
            "Something went wrong in the server.",
        )
    }

    pub fn reason(&self) -> Option<ErrorReason> {
        ErrorReason::of(&self.0)
    }

    pub fn status(&self) -> &Status {
        &self.0
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match std::error::Error::source(&self.0) {
            Some(cause) => write!(f, "{cause}"),
            None => f.write_str(self.0.message()),
        }
    }
}

impl std::error::Error for Error {}

impl From<storage::Error> for Error {
    fn from(error: storage::Error) -> Self {
        match error {
            storage::Error::Overloaded => Self::overloaded(),
            storage::Error::Unavailable(_) | storage::Error::Setup(_) => Self::unavailable(error),
            storage::Error::Fault(_) => Self::fault(error),
        }
    }
}

impl From<Status> for Error {
    fn from(status: Status) -> Self {
        Self(status)
    }
}

impl From<Error> for Status {
    fn from(error: Error) -> Self {
        error.0
    }
}

/// Turns a missing value into a refusal.
pub trait OrRefuse<T> {
    fn or_refuse(self, reason: ErrorReason, sentence: &str) -> Result<T>;
}

impl<T> OrRefuse<T> for Option<T> {
    fn or_refuse(self, reason: ErrorReason, sentence: &str) -> Result<T> {
        self.ok_or_else(|| Error::new(reason, sentence))
    }
}
