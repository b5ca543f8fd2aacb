//! Finds where an item ends in a stream, which has nothing between its items.

use super::head::{no_such_item, stray_break};
use crate::error::{Result, limits};

/// How far the search for the end of one item has come. Each byte is looked at once, or not at all.
#[derive(Default)]
pub(crate) struct Boundary {
    /// The length of the earlier chunks.
    seen: usize,
    /// The first byte of the head at hand, where that is, and its argument so far.
    head: Option<(u8, usize, u64)>,
    /// The bytes still to come of that argument or, without a head, of a string.
    missing: u64,
    /// For each unfinished container, the items that it still lacks, or `None` up to a break.
    open: Vec<Option<u64>>,
}

/// Go's limit. An item that nests less, but past the decoder's limit, fails alone.
const DEPTH_LIMIT: usize = crate::syntax::json::scan::GO_DEPTH_LIMIT;

pub(crate) const BREAK: u8 = 0xff;

impl Boundary {
    /// How much of `chunk` belongs to the item, if it ends there. The search then starts afresh.
    ///
    /// An error's offset counts from the start of the item, and nothing can be read after it.
    pub(crate) fn find(&mut self, chunk: &[u8]) -> Result<Option<usize>> {
        let mut at = 0;
        while let Some(&byte) = chunk.get(at) {
            // Short byte strings are most of what Kubernetes writes.
            if let (0x40..0x58, None, 0) = (byte, self.head, self.missing)
                && let end = at + 1 + usize::from(byte - 0x40)
                && end <= chunk.len()
                && let Some(Some(lacks @ 2..)) = self.open.last_mut()
            {
                (at, *lacks) = (end, *lacks - 1);
                continue;
            }
            let mut len = 1;
            match &mut self.head {
                Some((_, _, argument)) => {
                    *argument = *argument << 8 | u64::from(byte);
                    self.missing -= 1;
                }
                None if self.missing > 0 => {
                    len = self.missing.min((chunk.len() - at) as u64) as usize;
                    self.missing -= len as u64;
                }
                None => {
                    let (argument, missing) = match byte & 0x1f {
                        size @ 24..28 => (0, 1 << (size - 24)),
                        small => (small.into(), 0),
                    };
                    (self.head, self.missing) = (Some((byte, self.seen + at, argument)), missing);
                }
            }
            at += len;
            if self.missing == 0 && self.end_head()? && self.finish_item() {
                self.seen = 0;
                return Ok(Some(at));
            }
        }
        self.seen = self.seen.saturating_add(at);
        Ok(None)
    }

    /// Acts on a whole head, if there is one, and says whether an item ends here.
    #[inline]
    fn end_head(&mut self) -> Result<bool> {
        let Some((first, start, argument)) = self.head.take() else { return Ok(true) };
        let lacks = match (first >> 5, first & 0x1f) {
            _ if first == BREAK => {
                return self
                    .open
                    .pop()
                    .filter(Option::is_none)
                    .map(|_| true)
                    .ok_or_else(|| stray_break().at(start));
            }
            (2..=5, 31) => None,
            (_, 28..) => return Err(no_such_item().at(start)),
            (2 | 3, _) => {
                self.missing = argument;
                return Ok(argument == 0);
            }
            (4, _) => Some(argument),
            (5, _) => Some(argument.saturating_mul(2)),
            (6, _) => return Ok(false),
            _ => Some(0),
        };
        if lacks != Some(0) {
            if self.open.len() == DEPTH_LIMIT {
                return Err(limits::too_deep(DEPTH_LIMIT).at(start));
            }
            self.open.push(lacks);
        }
        Ok(lacks == Some(0))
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
