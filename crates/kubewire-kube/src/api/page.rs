//! One page of a list.

use std::collections::VecDeque;

use bytes::Bytes;
use kubewire::stream::{ListDecoder, ListHead};
use kubewire::{Decode, Decoder, Format};

/// The bytes of a page, which become objects one at a time.
///
/// They are all received first. The server gives a list a minute, however slow its reader is.
pub(crate) struct Page<T> {
    chunks: VecDeque<Bytes>,
    decoder: ListDecoder<T>,
}

impl<T: Decode> Page<T> {
    pub(crate) fn new(format: Format, chunks: VecDeque<Bytes>, decoder: &Decoder) -> Page<T> {
        Page { chunks, decoder: ListDecoder::new(format).with_decoder(decoder.clone()) }
    }

    pub(crate) fn finish(&self) -> kubewire::Result<ListHead> {
        self.decoder.finish()
    }
}

impl<T: Decode> Iterator for Page<T> {
    type Item = kubewire::Result<T>;

    fn next(&mut self) -> Option<kubewire::Result<T>> {
        loop {
            if let Some(item) = self.decoder.decode(self.chunks.front_mut()?) {
                return Some(item);
            }
            self.chunks.pop_front();
        }
    }
}
