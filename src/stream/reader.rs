//! Iterators over a blocking reader.

use std::io::{self, BufRead, BufReader, Read};
use std::iter::FusedIterator;

use super::{Event, ListDecoder, ListHead, WatchDecoder};
use crate::{Decode, Decoder, Result};

/// The events of a watch, from [`WatchDecoder::read`].
///
/// It goes on after an error that has an [`item`](crate::Error::item), and ends after any other.
#[derive(Debug)]
pub struct WatchReader<T, R> {
    decoder: WatchDecoder<T>,
    source: Source<R>,
}

/// The items of a list, from [`ListDecoder::read`].
///
/// It goes on after an error that has an [`item`](crate::Error::item), and ends after any other.
#[derive(Debug)]
pub struct ListReader<T, R> {
    decoder: ListDecoder<T>,
    source: Source<R>,
}

impl<T: Decode> WatchDecoder<T> {
    /// Iterates over the events in `reader`, which needs no buffer of its own.
    ///
    /// ```
    /// use kubewire::stream::{Event, WatchDecoder};
    /// use kubewire::{Format, api::meta::v1::PartialObjectMetadata};
    ///
    /// let body = br#"{"type":"ERROR","object":{"kind":"Status","code":410}}"#;
    /// for event in WatchDecoder::<PartialObjectMetadata>::new(Format::Json).read(&body[..]) {
    ///     assert!(matches!(event?, Event::Error(status) if status.code == 410));
    /// }
    /// # Ok::<(), kubewire::Error>(())
    /// ```
    pub fn read<R: Read>(self, reader: R) -> WatchReader<T, R> {
        WatchReader { decoder: self, source: Source::new(reader) }
    }
}

impl<T: Decode> ListDecoder<T> {
    /// Iterates over the items in `reader`, which needs no buffer of its own.
    ///
    /// ```
    /// use kubewire::{Format, api::meta::v1::PartialObjectMetadata, stream::ListDecoder};
    ///
    /// let body = br#"{"items":[{},{}],"metadata":{"resourceVersion":"7"}}"#;
    /// let mut items = ListDecoder::<PartialObjectMetadata>::new(Format::Json).read(&body[..]);
    /// assert_eq!(items.by_ref().collect::<Result<Vec<_>, _>>()?.len(), 2);
    /// assert_eq!(items.head().metadata.resource_version, "7");
    /// # Ok::<(), kubewire::Error>(())
    /// ```
    pub fn read<R: Read>(self, reader: R) -> ListReader<T, R> {
        ListReader { decoder: self, source: Source::new(reader) }
    }
}

impl<T: Decode, R> WatchReader<T, R> {
    /// Gives the [`Decoder`] back.
    pub fn into_decoder(self) -> Decoder {
        self.decoder.into_decoder()
    }
}

impl<T: Decode, R> ListReader<T, R> {
    /// What has come of the list's own fields: all of them, once the items have ended.
    pub fn head(&self) -> &ListHead {
        self.decoder.head()
    }

    /// Gives the [`Decoder`] back.
    pub fn into_decoder(self) -> Decoder {
        self.decoder.into_decoder()
    }
}

impl<T: Decode, R: Read> Iterator for WatchReader<T, R> {
    type Item = Result<Event<T>>;

    fn next(&mut self) -> Option<Self::Item> {
        self.source.next(|chunk| match chunk {
            Some(chunk) => self.decoder.decode(chunk),
            None => self.decoder.finish().err().map(Err),
        })
    }
}

impl<T: Decode, R: Read> Iterator for ListReader<T, R> {
    type Item = Result<T>;

    fn next(&mut self) -> Option<Self::Item> {
        self.source.next(|chunk| match chunk {
            Some(chunk) => self.decoder.decode(chunk),
            None => self.decoder.finish().err().map(Err),
        })
    }
}

impl<T: Decode, R: Read> FusedIterator for WatchReader<T, R> {}

impl<T: Decode, R: Read> FusedIterator for ListReader<T, R> {}

#[derive(Debug)]
struct Source<R> {
    reader: BufReader<R>,
    has_ended: bool,
}

impl<R: Read> Source<R> {
    fn new(reader: R) -> Source<R> {
        Source { reader: BufReader::with_capacity(64 << 10, reader), has_ended: false }
    }

    /// Gives chunks to `decode`, and then `None`, until it has a result.
    fn next<T>(
        &mut self,
        mut decode: impl FnMut(Option<&mut &[u8]>) -> Option<Result<T>>,
    ) -> Option<Result<T>> {
        while !self.has_ended {
            let mut chunk = self.reader.buffer();
            let result = decode(Some(&mut chunk));
            self.reader.consume(self.reader.buffer().len() - chunk.len());
            if let Some(result) = result {
                self.has_ended = result.as_ref().is_err_and(|error| error.item().is_none());
                return Some(result);
            }
            let last = match self.reader.fill_buf() {
                Ok([]) => decode(None),
                Err(error) if error.kind() != io::ErrorKind::Interrupted => Some(Err(error.into())),
                _ => continue,
            };
            self.has_ended = true;
            return last;
        }
        None
    }
}
