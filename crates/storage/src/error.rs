use tokio_postgres::error::SqlState;

/// A failure of a store, sorted by what the caller can do about it.
#[derive(Debug, Clone, thiserror::Error)]
pub enum Error {
    /// A later try may work. A write may have happened.
    #[error("the database is unavailable: {0}")]
    Unavailable(String),
    /// Nothing happened, because too much work is already waiting.
    #[error("too much work is waiting for the database")]
    Overloaded,
    /// The operator has to act. The text says how.
    #[error("{0}")]
    Setup(String),
    /// A bug, or damaged data.
    #[error("{0}")]
    Fault(String),
}

impl Error {
    pub(crate) fn stopped() -> Self {
        Self::Unavailable("it is shutting down".into())
    }
}

impl From<Error> for turnstone_domain::Error {
    fn from(error: Error) -> Self {
        match error {
            Error::Overloaded => Self::overloaded(),
            Error::Unavailable(_) | Error::Setup(_) => Self::unavailable(error),
            Error::Fault(_) => Self::fault(error),
        }
    }
}

impl From<rusqlite::Error> for Error {
    fn from(error: rusqlite::Error) -> Self {
        use rusqlite::ErrorCode::*;
        match error.sqlite_error_code() {
            Some(DatabaseBusy | DiskFull | SystemIoFailure | CannotOpen | ReadOnly) => {
                // The extended code tells a failed write from a failed read or sync.
                let code = error
                    .sqlite_error()
                    .map_or(0, |cause| cause.extended_code.get());
                Self::Unavailable(format!("{error} (SQLite's code {code})"))
            }
            _ => Self::Fault(format!("SQLite: {error}")),
        }
    }
}

impl From<tokio_postgres::Error> for Error {
    fn from(error: tokio_postgres::Error) -> Self {
        let cause = std::error::Error::source(&error);
        let text = cause.map_or_else(|| error.to_string(), |cause| format!("{error}: {cause}"));
        let lost = [
            SqlState::INVALID_SQL_STATEMENT_NAME,
            SqlState::DUPLICATE_PSTATEMENT,
        ];
        if error.code().is_some_and(|code| lost.contains(code)) {
            return Self::Setup(format!(
                "the pooler at --database-url loses prepared statements ({text}). In transaction mode, PgBouncer \
                 must be 1.21 or later, with max_prepared_statements above 0. Otherwise use session mode, or the \
                 database's own address"
            ));
        }
        // SQLSTATE classes: connection, transaction state (a read-only standby), rollback,
        // resources, lock time-out, operator intervention, system error.
        const PASSING: [&str; 7] = ["08", "25", "40", "53", "55", "57", "58"];
        let is_passing = match error.code() {
            Some(code) => PASSING.iter().any(|class| code.code().starts_with(class)),
            None => !cause.is_some_and(|cause| cause.is::<tokio_postgres::types::WrongType>()),
        };
        if is_passing {
            Self::Unavailable(text)
        } else {
            Self::Fault(format!("PostgreSQL: {text}"))
        }
    }
}

impl From<deadpool_postgres::PoolError> for Error {
    fn from(error: deadpool_postgres::PoolError) -> Self {
        use deadpool_postgres::{HookError, PoolError, TimeoutType};
        match error {
            PoolError::Timeout(TimeoutType::Wait) => Self::Overloaded,
            PoolError::Backend(error) => match Self::from(error) {
                Self::Fault(text) => Self::Setup(format!(
                    "{text}. Check the user, the password and the database in --database-url"
                )),
                passing => passing,
            },
            PoolError::PostCreateHook(HookError::Message(cause)) => Self::Setup(cause.into()),
            other => Self::Unavailable(other.to_string()),
        }
    }
}
