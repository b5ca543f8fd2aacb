//! Finds the bad bytes that CBOR loses as it is read, where no schema describes it.
//!
//! They have become U+FFFD by then, so the objects have more of those than the input. Both are counted
//! as CBOR, where a number or binary data that happens to have the same three bytes counts alike.

use std::io::Read;

use kubewire::stream::{ListEncoder, ListHead};
use kubewire::{Encode, Encoder, Format};
use memchr::memmem;

use super::losses::REPLACEMENT;
use crate::failure::{Failure, Result};
use crate::split::Value;

#[derive(Clone, Copy, Default)]
pub(super) struct Replacements {
    /// `None` for any other format.
    in_input: Option<usize>,
    in_objects: usize,
}

impl Replacements {
    pub(super) fn of(input: &Value) -> Result<Replacements> {
        if input.format != Format::Cbor {
            return Ok(Replacements::default());
        }
        let (mut reader, mut window, mut found) = (input.bytes.reader(), Vec::new(), 0);
        let mut read = |window: &mut Vec<u8>| (&mut reader).take(64 << 10).read_to_end(window);
        while read(&mut window).map_err(Failure::temporary_file)? > 0 {
            found += count(&window);
            window.drain(..window.len().saturating_sub(REPLACEMENT.len() - 1));
        }
        Ok(Replacements { in_input: Some(found), in_objects: 0 })
    }

    /// Whether the object that was `written` has to be counted.
    pub(super) fn concern(&self, written: &[u8]) -> bool {
        self.in_input.is_some_and(|found| found > 0 || count(written) > 0)
    }

    pub(super) fn add(&mut self, object: &impl Encode, written: &[u8]) -> Result {
        if self.concern(written) {
            self.in_objects += count(&Encoder::new(Format::Cbor).lossy(true).to_vec(object)?);
        }
        Ok(())
    }

    pub(super) fn add_head(&mut self, head: &ListHead) -> Result {
        if self.in_input.is_some() {
            let encoder = Encoder::new(Format::Cbor).lossy(true);
            let (mut list, mut cbor) = (ListEncoder::new(encoder, head.clone()), Vec::new());
            list.append_start(&mut cbor).and_then(|()| list.append_end(&mut cbor))?;
            self.in_objects += count(&cbor);
        }
        Ok(())
    }

    pub(super) fn show_a_loss(&self) -> bool {
        self.in_input.is_some_and(|found| self.in_objects > found)
    }
}

fn count(bytes: &[u8]) -> usize {
    memmem::find_iter(bytes, REPLACEMENT).count()
}
