//! Finds where an item ends in a stream, which has nothing between its items.

use super::head;
use super::head::{Head, stray_break};
use crate::error::{ErrorKind, Result, limits};

/// How far the search for the end of one item has come.
#[derive(Default)]
pub(crate) struct Boundary {
    position: usize,
    /// For each unfinished container, the items that it still lacks, or `None` up to a break.
    open: Vec<Option<u64>>,
}

/// Go's limit. An item that nests less, but past the decoder's limit, fails alone.
const DEPTH_LIMIT: usize = crate::syntax::json::scan::GO_DEPTH_LIMIT;

impl Boundary {
    /// The length of the item at the start of `input`, or `None` if more input is needed.
    ///
    /// After `None`, call it with the same bytes and more: it goes on where it stopped. After a
    /// length, it starts afresh. After an error, the stream cannot be read any further.
    pub(crate) fn find(&mut self, input: &[u8]) -> Result<Option<usize>> {
        loop {
            let start = self.position;
            let head = match head::read(input, &mut self.position) {
                Err(error) if error.kind() == ErrorKind::Truncated => return Ok(None),
                head => head?,
            };
            let lacks = match head {
                Head::Tag(_) => continue,
                Head::Array(len) => len,
                Head::Map(len) => len.map(|len| len.saturating_mul(2)),
                Head::BytesInChunks | Head::TextInChunks => None,
                Head::Break if self.open.pop() != Some(None) => return Err(stray_break().at(start)),
                _ => Some(0),
            };
            if lacks != Some(0) {
                if self.open.len() == DEPTH_LIMIT {
                    return Err(limits::too_deep(DEPTH_LIMIT).at(start));
                }
                self.open.push(lacks);
            } else if self.finish_item() {
                return Ok(Some(std::mem::take(&mut self.position)));
            }
        }
    }

    /// Counts an item in its container, and says whether that ends the outermost one.
    fn finish_item(&mut self) -> bool {
        while self.open.pop_if(|lacks| *lacks == Some(1)).is_some() {}
        if let Some(Some(lacks)) = self.open.last_mut() {
            *lacks -= 1;
        }
        self.open.is_empty()
    }
}
