use turnstone_api::v1::ErrorReason;

use crate::{Error, Result};

/// A caller's name for one write, which makes it safe to repeat.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct RequestId(String);

impl RequestId {
    /// `None` for an empty field.
    pub fn from_request(text: &str) -> Result<Option<Self>> {
        if text.len() > 128 || !text.bytes().all(|byte| (b' '..=b'~').contains(&byte)) {
            return Err(Error::invalid_field(
                "A request id is at most 128 printable ASCII characters.",
            ));
        }
        Ok((!text.is_empty()).then(|| Self(text.to_owned())))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The answer to a request whose id has been seen: the first one's result, if it asked the same.
    pub fn repeat<T>(first: T, is_same: bool) -> Result<T> {
        is_same.then_some(first).ok_or_else(Self::reused)
    }

    pub fn reused() -> Error {
        let sentence = "This request id was used before, for a different request. Use a new one.";
        Error::new(ErrorReason::RequestIdReused, sentence)
    }
}

impl From<RequestId> for String {
    fn from(id: RequestId) -> Self {
        id.0
    }
}
