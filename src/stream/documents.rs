use std::fmt;
use std::marker::PhantomData;

use bytes::Buf;

use super::FailedItem;
use super::input::{Fuse, Input};
use crate::{Decode, Decoder, Format, Result};

/// Turns JSON or CBOR objects that stand one after another, as in an audit log or the output of
/// `kubectl get --watch -o json`, into `T`s. It does no I/O.
///
/// ```
/// use kubewire::{Format, api::meta::v1::Status, stream::DocumentDecoder};
///
/// let log = br#"{"code": 404} {"code": 410}"#;
/// let statuses = DocumentDecoder::<Status>::new(Format::Json).read(&log[..]);
/// let codes: Vec<i32> = statuses.map(|status| status.unwrap().code).collect();
/// assert_eq!(codes, [404, 410]);
/// ```
pub struct DocumentDecoder<T> {
    format: Format,
    decoder: Decoder,
    input: Input,
    count: usize,
    fuse: Fuse,
    object: PhantomData<fn() -> T>,
}

impl<T: Decode> DocumentDecoder<T> {
    /// A decoder for objects in `format`.
    pub fn new(format: Format) -> DocumentDecoder<T> {
        let (decoder, input, fuse) = (Decoder::new(), Input::new(format), Fuse::default());
        DocumentDecoder { format, decoder, input, count: 0, fuse, object: PhantomData }
    }

    /// Reads each object with the options and limits of `decoder`.
    #[must_use]
    pub fn with_decoder(mut self, mut decoder: Decoder) -> DocumentDecoder<T> {
        self.count += self.fuse.take_start(&mut decoder);
        self.input.set_limits(decoder.limits());
        DocumentDecoder { decoder, ..self }
    }

    /// Takes bytes from the front of `input` until it has an object, as
    /// [`WatchDecoder::decode`](super::WatchDecoder::decode) does.
    pub fn decode(&mut self, input: &mut impl Buf) -> Option<Result<T>> {
        self.fuse.drive(input, |chunk| {
            let Some(piece) = self.input.document(self.format, chunk)? else { return Ok(None) };
            self.count += 1;
            self.decoder.decode_as(self.format, piece.bytes).map(Some).map_err(|error| {
                let failed = FailedItem::read(self.count - 1, self.format, piece.bytes);
                piece.blame(error, piece.bytes, failed)
            })
        })
    }

    /// Says that the input has ended.
    ///
    /// # Errors
    ///
    /// It is an error if that is inside an object.
    pub fn finish(&self) -> Result<()> {
        self.fuse.finish(|| self.input.check_between_pieces("object", self.count))
    }

    /// Gives the [`Decoder`] back.
    pub fn into_decoder(self) -> Decoder {
        self.decoder
    }
}

impl<T> fmt::Debug for DocumentDecoder<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.input.debug("DocumentDecoder", f)
    }
}
