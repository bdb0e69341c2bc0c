//! The form that a stream's messages take on their way to a client.

use bytes::Bytes;
use turnstone_domain::Result;
use turnstone_rpc::catalog::Method;

use crate::{compression::Coding, connect::Encoding};

/// gRPC, gRPC-Web and Connect frame a protobuf message alike.
#[derive(Clone, Copy)]
pub struct Framing {
    pub encoding: Encoding,
    pub coding: Coding,
}

impl Framing {
    pub const COUNT: usize = 4;

    pub fn protobuf(coding: Coding) -> Self {
        Self {
            encoding: Encoding::Protobuf,
            coding,
        }
    }

    /// Below [`Framing::COUNT`].
    pub fn index(self) -> usize {
        2 * usize::from(self.encoding == Encoding::Json) + usize::from(self.coding == Coding::Gzip)
    }

    pub fn frame(self, method: &Method, message: Bytes) -> Result<Bytes> {
        Ok(self.coding.frame(&self.encoding.write(method, message)?))
    }
}
