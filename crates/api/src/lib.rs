//! Messages, clients and servers generated from Turnstone's protos.
//!
//! [`v1`] is the public API. Its clients take any tonic transport.
//!
//! ```
//! use turnstone_api::v1::ErrorReason;
//!
//! let status = ErrorReason::NotYourTurn.status("It is your opponent's turn.");
//! assert_eq!(status.code(), tonic::Code::FailedPrecondition);
//! assert_eq!(ErrorReason::of(&status), Some(ErrorReason::NotYourTurn));
//! ```

mod codec;
mod error_reason;
#[cfg(feature = "rules")]
mod rules;

/// The package `turnstone.v1`.
#[allow(clippy::large_enum_variant, reason = "generated")]
pub mod v1 {
    tonic::include_proto!("turnstone.v1");
}

impl v1::Player {
    /// The display name if there is one, and otherwise the name.
    pub fn shown_name(&self) -> &str {
        match &*self.display_name {
            "" => &self.name,
            display_name => display_name,
        }
    }
}

/// Calls between Turnstone's own services. No promise of stability covers them.
#[doc(hidden)]
pub mod internal {
    pub mod v1 {
        tonic::include_proto!("turnstone.internal.v1");
    }
}

/// An encoded `FileDescriptorSet` of every proto and its imports, with comments and options.
pub const FILE_DESCRIPTOR_SET: &[u8] = tonic::include_file_descriptor_set!("descriptors");
