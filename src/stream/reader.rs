//! Iterators over a blocking reader.

use std::io::{self, BufRead, BufReader, Read};
use std::iter::FusedIterator;

use super::{DocumentDecoder, Event, ListDecoder, WatchDecoder};
use crate::{Decode, Result};

/// An iterator over what the decoder `D` finds in the reader `R`, which needs no buffer of its own.
///
/// It goes on after an error that has an [`item`](crate::Error::item), and ends after any other.
///
/// ```
/// use kubewire::{Format, api::meta::v1::PartialObjectMetadata, stream::ListDecoder};
///
/// let body = br#"{"items":[{},{}],"metadata":{"resourceVersion":"7"}}"#;
/// let mut items = ListDecoder::<PartialObjectMetadata>::new(Format::Json).read(&body[..]);
/// assert_eq!(items.by_ref().collect::<Result<Vec<_>, _>>()?.len(), 2);
/// assert_eq!(items.decoder().finish()?.metadata.resource_version, "7");
/// # Ok::<(), kubewire::Error>(())
/// ```
#[derive(Debug)]
pub struct Reader<D, R> {
    pub(super) decoder: D,
    reader: BufReader<R>,
    is_at_end_of_input: bool,
    pub(super) has_ended: bool,
}

impl<D, R: Read> Reader<D, R> {
    /// The decoder, which has a list's own fields once the items have been read.
    pub fn decoder(&self) -> &D {
        &self.decoder
    }

    /// Gives back the decoder, and the reader with the bytes that the decoder has not yet taken.
    pub fn into_parts(self) -> (D, BufReader<R>) {
        (self.decoder, self.reader)
    }

    pub(super) fn next_with<T>(
        &mut self,
        decode: impl Fn(&mut D, &mut &[u8]) -> Option<Result<T>>,
        end_input: impl Fn(&mut D),
        finish: impl Fn(&D) -> Result<()>,
    ) -> Option<Result<T>> {
        while !self.has_ended {
            let mut chunk = self.reader.buffer();
            let result = decode(&mut self.decoder, &mut chunk);
            self.reader.consume(self.reader.buffer().len() - chunk.len());
            if let Some(result) = result {
                self.has_ended = result.as_ref().is_err_and(|error| error.item().is_none());
                return Some(result);
            }
            let last = match (!self.is_at_end_of_input).then(|| self.reader.fill_buf()) {
                None => finish(&self.decoder).err(),
                Some(Ok([])) => {
                    self.is_at_end_of_input = true;
                    end_input(&mut self.decoder);
                    continue;
                }
                Some(Err(error)) if error.kind() != io::ErrorKind::Interrupted => {
                    Some(error.into())
                }
                _ => continue,
            };
            self.has_ended = true;
            return last.map(Err);
        }
        None
    }
}

macro_rules! readable {
    ($($decoder:ident => $item:ty, $end_input:expr);*) => {$(
        impl<T: Decode> $decoder<T> {
            /// Iterates over what `reader` holds.
            pub fn read<R: Read>(self, reader: R) -> Reader<Self, R> {
                let reader = BufReader::with_capacity(64 << 10, reader);
                Reader { decoder: self, reader, is_at_end_of_input: false, has_ended: false }
            }
        }

        impl<T: Decode, R: Read> Iterator for Reader<$decoder<T>, R> {
            type Item = Result<$item>;

            fn next(&mut self) -> Option<Self::Item> {
                self.next_with(|it, chunk| it.decode(chunk), $end_input, |it| it.finish().map(drop))
            }
        }

        impl<T: Decode, R: Read> FusedIterator for Reader<$decoder<T>, R> {}
    )*};
}

readable!(
    WatchDecoder => Event<T>, |_| ();
    ListDecoder => T, ListDecoder::end_input;
    DocumentDecoder => T, |_| ()
);
