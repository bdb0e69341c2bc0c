//! The prost codec, except that a body that does not decode is the sender's fault: tonic calls it
//! INTERNAL.

use std::marker::PhantomData;

use prost::Message;
use tonic::{
    Status,
    codec::{BufferSettings, DecodeBuf},
};
use tonic_prost::ProstEncoder;

use crate::v1::ErrorReason;

/// Every call allocates these, and a stream keeps its own. tonic's 8 KiB are more than most need.
fn buffers() -> BufferSettings {
    BufferSettings::new(1 << 10, 32 << 10)
}

pub(crate) struct Codec<Out, In>(PhantomData<(Out, In)>);

impl<Out, In> Default for Codec<Out, In> {
    fn default() -> Self {
        Self(PhantomData)
    }
}

impl<Out: Message + 'static, In: Message + Default + 'static> tonic::codec::Codec
    for Codec<Out, In>
{
    type Encode = Out;
    type Decode = In;
    type Encoder = ProstEncoder<Out>;
    type Decoder = Decoder<In>;

    fn encoder(&mut self) -> Self::Encoder {
        ProstEncoder::new(buffers())
    }

    fn decoder(&mut self) -> Self::Decoder {
        Decoder(PhantomData)
    }
}

pub(crate) struct Decoder<In>(PhantomData<In>);

impl<In: Message + Default> tonic::codec::Decoder for Decoder<In> {
    type Item = In;
    type Error = Status;

    fn buffer_settings(&self) -> BufferSettings {
        buffers()
    }

    fn decode(&mut self, buffer: &mut DecodeBuf<'_>) -> Result<Option<In>, Status> {
        In::decode(buffer).map(Some).map_err(|error| {
            ErrorReason::MalformedRequest.status(format!("The message is malformed: {error}."))
        })
    }
}
