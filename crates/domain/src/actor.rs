use crate::{KeyId, PlayerId};

/// Who did something that goes into the audit log.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Actor {
    CommandLine,
    Admin(PlayerId),
    Key(KeyId),
}
