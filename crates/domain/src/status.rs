//! The edge: an [`Error`] becomes a gRPC status as it leaves a service, and another service's status
//! becomes an [`Error`] as it arrives.

use std::sync::{Arc, LazyLock};

use tonic::Status;
use tonic_types::StatusExt;
use turnstone_api::v1::ErrorReason;

use crate::Error;

fn encode(error: &Error) -> Status {
    let mut status = match error.wait {
        Some(wait) => error.reason.status_with_wait(&*error.sentence, wait),
        None => {
            let metadata = error.metadata.iter().flatten().cloned().collect();
            error
                .reason
                .status_with_metadata(&*error.sentence, metadata)
        }
    };
    if let Some(cause) = &error.cause {
        status.set_source(Arc::new(std::io::Error::other(cause.to_string())));
    }
    status
}

impl From<Error> for Status {
    fn from(error: Error) -> Self {
        // Made once, since it is needed when time is shortest.
        static OVERLOADED: LazyLock<Status> = LazyLock::new(|| encode(&Error::OVERLOADED));
        match error.reason {
            ErrorReason::Overloaded => OVERLOADED.clone(),
            _ => encode(&error),
        }
    }
}

/// A status with no reason that this release knows is a failure to reach the service.
impl From<Status> for Error {
    fn from(status: Status) -> Self {
        let Some(reason) = ErrorReason::of(&status) else {
            return Self::unavailable(status);
        };
        let retry = status.get_details_retry_info();
        let metadata = status.get_details_error_info().map(|info| info.metadata);
        let error = Self {
            reason,
            sentence: status.message().to_owned().into(),
            wait: retry.and_then(|retry| retry.retry_delay),
            metadata: None,
            cause: std::error::Error::source(&status).map(|cause| cause.to_string().into()),
        };
        error.with_metadata(metadata.unwrap_or_default())
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn an_error_is_the_same_after_it_has_been_a_status() {
        for error in [
            Error::invalid_field("The name is missing."),
            Error::rate_limited("one a second", Duration::from_millis(1500)),
            Error::unavailable("the disk is full"),
            Error::sanctioned(ErrorReason::Muted, Default::default()),
            Error::OVERLOADED,
        ] {
            assert_eq!(Error::from(Status::from(error.clone())), error);
        }
    }

    #[test]
    fn the_cause_of_an_outage_is_not_sent() {
        let status = Status::from(Error::unavailable("10.0.0.7 refuses"));
        let sent = format!("{:?}", status.into_http::<()>().headers());
        assert!(
            sent.contains("unavailable") && !sent.contains("10.0.0.7"),
            "{sent}"
        );
    }

    #[test]
    fn a_status_without_a_reason_is_an_outage() {
        let error = Error::from(Status::cancelled("the connection closed"));
        assert_eq!(error.reason(), ErrorReason::ServiceUnavailable);
    }
}
