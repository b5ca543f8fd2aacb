//! tokio-util's codec traits.

use bytes::BytesMut;
use tokio_util::codec;

use super::{DocumentDecoder, Event, ListDecoder, WatchDecoder, WatchEncoder};
use crate::{Decode, Encode, Error, Result};

macro_rules! codec {
    ($($decoder:ident => $item:ty, $end_input:expr);*) => {$(
        /// `FramedRead` stops at an error, so one that the stream survives is inside the `Item`.
        impl<T: Decode> codec::Decoder for $decoder<T> {
            type Item = Result<$item>;
            type Error = Error;

            fn decode(&mut self, input: &mut BytesMut) -> Result<Option<Self::Item>> {
                match $decoder::decode(self, input) {
                    Some(Err(error)) if error.item().is_none() => Err(error),
                    result => Ok(result),
                }
            }

            fn decode_eof(&mut self, input: &mut BytesMut) -> Result<Option<Self::Item>> {
                if let Some(item) = codec::Decoder::decode(self, input)? {
                    return Ok(Some(item));
                }
                $end_input(&mut *self);
                match codec::Decoder::decode(self, input)? {
                    None => self.finish().map(|_| None),
                    item => Ok(item),
                }
            }
        }
    )*};
}

codec!(
    WatchDecoder => Event<T>, |_| ();
    ListDecoder => T, ListDecoder::end_input;
    DocumentDecoder => T, |_| ()
);

impl<T: Encode> codec::Encoder<Event<T>> for WatchEncoder {
    type Error = Error;

    fn encode(&mut self, event: Event<T>, out: &mut BytesMut) -> Result<()> {
        out.extend_from_slice(&self.to_vec(&event)?);
        Ok(())
    }
}
