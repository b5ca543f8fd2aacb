//! One page of a list.

use std::collections::VecDeque;

use bytes::Bytes;
use kubewire::stream::{ListDecoder, ListHead};
use kubewire::{Decode, Decoder, Format};

use super::expected::{Expected, check_is_api_object};
use crate::reply::{malformed, unreadable};

/// The bytes of a page, which become objects one at a time.
///
/// They are all received first. The server gives a list a minute, however slow its reader is.
pub(crate) struct Page<T> {
    format: Format,
    chunks: VecDeque<Bytes>,
    /// What was read without coming to an item, in case it is no list.
    itemless: Option<Vec<Bytes>>,
    decoder: ListDecoder<T>,
    expected: Expected,
}

impl<T: Decode> Page<T> {
    pub(crate) fn new(
        format: Format,
        chunks: VecDeque<Bytes>,
        decoder: Decoder,
        expected: Expected,
    ) -> Page<T> {
        let decoder = ListDecoder::new(format).with_decoder(decoder);
        Page { format, itemless: Some(chunks.clone().into()), chunks, decoder, expected }
    }

    /// The next item, or why it is unreadable. The outer error ends the list.
    pub(crate) fn next(&mut self) -> kube::Result<Option<kubewire::Result<T>>> {
        while let Some(chunk) = self.chunks.front_mut() {
            match self.decoder.decode(chunk) {
                None => drop(self.chunks.pop_front()),
                Some(Err(error)) if error.item().is_none() => return Err(unreadable(error)),
                Some(item) => {
                    if self.itemless.take().is_some() {
                        self.expected.check_list(self.decoder.head())?;
                    }
                    return Ok(Some(item));
                }
            }
        }
        Ok(None)
    }

    /// The list's own fields, once [`next`](Page::next) has given `None`.
    pub(crate) fn finish(&self) -> kube::Result<ListHead> {
        let head = self.decoder.finish().map_err(unreadable)?;
        if let Some(chunks) = &self.itemless {
            let body = chunks.concat();
            check_is_api_object(self.format, &body)?;
            if body.trim_ascii() == b"{}" {
                return Err(malformed("the reply is not a list: {}"));
            }
        }
        self.expected.check_list(&head).map(|()| head)
    }

    pub(crate) fn into_decoder(self) -> Decoder {
        self.decoder.into_decoder()
    }
}
