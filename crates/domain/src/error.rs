use std::{borrow::Cow, fmt, time::Duration};

use turnstone_api::{
    internal::v1::SanctionFacts,
    v1::{ErrorReason, Failure},
};

use crate::Timestamp;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A failure as the caller will see it: a reason and a sentence.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Error {
    pub(crate) reason: ErrorReason,
    pub(crate) sentence: Cow<'static, str>,
    /// How long the caller should wait before another try.
    pub(crate) wait: Option<Duration>,
    /// For a program to read, in the order of the keys.
    pub(crate) metadata: Option<Box<[(String, String)]>>,
    /// For logs. It is never sent.
    pub(crate) cause: Option<Box<str>>,
}

impl Error {
    pub(crate) const OVERLOADED: Self = Self {
        reason: ErrorReason::Overloaded,
        sentence: Cow::Borrowed("The server is too busy. Try again in a moment."),
        wait: Some(Duration::from_millis(500)),
        metadata: None,
        cause: None,
    };
    pub fn new(reason: ErrorReason, sentence: impl Into<String>) -> Self {
        Self {
            reason,
            sentence: sentence.into().into(),
            wait: None,
            metadata: None,
            cause: None,
        }
    }

    #[must_use]
    pub fn with_metadata(
        mut self,
        entries: impl IntoIterator<Item = (impl Into<String>, String)>,
    ) -> Self {
        let mut entries: Vec<_> = entries
            .into_iter()
            .map(|(key, value)| (key.into(), value))
            .collect();
        entries.sort_unstable();
        self.metadata = (!entries.is_empty()).then(|| entries.into());
        self
    }

    /// The refusal of a player who is suspended or muted.
    pub fn sanctioned(reason: ErrorReason, sanction: SanctionFacts) -> Self {
        let end = Timestamp::from(sanction.end_time.unwrap_or_default());
        Self::new(reason, sanction.sentence)
            .with_metadata([("end_time", end.to_rfc3339()), ("reason", sanction.reason)])
    }

    pub fn invalid_field(sentence: impl Into<String>) -> Self {
        Self::new(ErrorReason::InvalidField, sentence)
    }

    pub fn rate_limited(limit: &str, wait: Duration) -> Self {
        let seconds = wait.as_millis().div_ceil(1000).max(1);
        let sentence =
            format!("Too many requests: the limit is {limit}. Try again in {seconds} s.");
        Self::with_wait(ErrorReason::RateLimited, sentence, wait)
    }

    pub fn with_wait(reason: ErrorReason, sentence: impl Into<String>, wait: Duration) -> Self {
        Self {
            wait: Some(wait),
            ..Self::new(reason, sentence)
        }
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
        Self::OVERLOADED
    }

    pub fn unavailable(cause: impl fmt::Display) -> Self {
        tracing::debug!(%cause, "unavailable");
        let sentence = "A part of the server is unavailable. Try again in a moment.";
        Self {
            cause: Some(cause.to_string().into()),
            ..Self::new(ErrorReason::ServiceUnavailable, sentence)
        }
    }

    /// Logs a bug or damaged data, and tells the caller only that there was one.
    pub fn fault(cause: impl fmt::Display) -> Self {
        tracing::error!(%cause, "fault");
        Self::new(
            ErrorReason::ServerFault,
            "Something went wrong in the server.",
        )
    }

    pub fn reason(&self) -> ErrorReason {
        self.reason
    }

    /// Whether the same call may work later, as after an outage.
    pub fn is_passing(&self) -> bool {
        use ErrorReason::{DeadlinePassed, Overloaded, ServiceUnavailable};
        matches!(
            self.reason,
            ServiceUnavailable | Overloaded | DeadlinePassed
        )
    }

    /// How long to wait, if nothing is wrong and the call has only come too early.
    pub fn postponement(&self) -> Option<Duration> {
        self.wait
            .filter(|_| self.reason == ErrorReason::GameRunning)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.cause.as_deref().unwrap_or(&self.sentence))
    }
}

impl std::error::Error for Error {}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self {
            reason: error.reason.name().into(),
            message: error.sentence.into(),
        }
    }
}

pub trait Refuse {
    fn refuse<T>(self, sentence: impl Into<String>) -> Result<T>;
}

impl Refuse for ErrorReason {
    fn refuse<T>(self, sentence: impl Into<String>) -> Result<T> {
        Err(Error::new(self, sentence))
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
