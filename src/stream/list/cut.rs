//! Items that are cut out of their list, and read on another thread or not at all.

use std::io::Read;

use super::{List, ListDecoder, ListHead};
use crate::stream::Reader;
use crate::stream::input::Position;
use crate::{Decode, Result};

#[cfg_attr(not(feature = "threads"), expect(dead_code, reason = "only threads read one"))]
pub(super) struct Cut {
    pub(super) index: usize,
    pub(super) start: Position,
    pub(super) bytes: Box<[u8]>,
    #[cfg(feature = "yaml")]
    pub(super) yaml: Option<crate::syntax::yaml::list::Item>,
}

impl List {
    #[inline]
    fn cut(&mut self, chunk: &mut &[u8]) -> Result<Option<Cut>> {
        while !self.needs_input(chunk)? {
            let reading = &mut self.reading;
            if let Some(piece) = self.place.step(&mut self.input, chunk, reading)? {
                let (index, piece) = (reading.count, reading.count_item(self.format, piece)?);
                return Ok(Some(Cut {
                    index,
                    start: piece.start,
                    bytes: piece.bytes.into(),
                    #[cfg(feature = "yaml")]
                    yaml: self.place.yaml_item(),
                }));
            }
        }
        Ok(None)
    }
}

impl<T: Decode, R: Read> Reader<ListDecoder<T>, R> {
    /// Passes over the remaining items without decoding them, and gives the list's own fields.
    ///
    /// # Errors
    ///
    /// Fails after an error that ends the list.
    pub fn skip_items(&mut self) -> Result<ListHead> {
        self.decoder.list.waiting.clear();
        match std::iter::from_fn(|| self.next_cut())
            .filter_map(Result::err)
            .find(|it| it.item().is_none())
        {
            Some(error) => Err(error),
            None => self.decoder.finish(),
        }
    }

    pub(super) fn next_cut(&mut self) -> Option<Result<Cut>> {
        let cut = |it: &mut ListDecoder<T>, chunk: &mut &[u8]| it.drive(chunk, List::cut);
        self.next_with(cut, ListDecoder::end_input, |it| it.finish().map(drop))
    }
}
