//! Finds the bytes that were not UTF-8 by the characters that have replaced them.

use std::io::Read;

use kubewire::stream::{ListEncoder, ListHead};
use kubewire::{Encode, Encoder, Format};
use memchr::memmem;

use crate::failure::{Failure, Result};
use crate::split::Value;

/// What JSON and YAML have in place of a byte that is not UTF-8.
const REPLACEMENT: &str = "\u{fffd}";

/// Raw JSON keeps its bad bytes in JSON, for its next reader to replace.
pub(super) fn may_have_replaced(formats: [Format; 2], written: &[u8]) -> bool {
    matches!(formats, [Format::Protobuf | Format::Cbor, Format::Json | Format::Yaml])
        && !written.is_ascii()
        && String::from_utf8_lossy(written).contains(REPLACEMENT)
}

/// Whether the JSON has more replacement characters than the object has in the format `from`.
pub(super) fn has_bad_string(object: &impl Encode, from: Format) -> Result<bool> {
    let json = encoder(Format::Json).to_vec(object)?;
    Ok(count(String::from_utf8_lossy(&json).as_bytes()) > count(&encoder(from).to_vec(object)?))
}

/// CBOR that no schema describes loses its bad bytes as it is read, so its objects have more
/// replacement characters than the input. Both are counted as CBOR, where a number or binary data
/// that happens to have the same three bytes counts alike.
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
            self.in_objects += count(&encoder(Format::Cbor).to_vec(object)?);
        }
        Ok(())
    }

    pub(super) fn add_head(&mut self, head: &ListHead) -> Result {
        if self.in_input.is_some() {
            let mut list = ListEncoder::new(encoder(Format::Cbor), head.clone());
            let mut cbor = Vec::new();
            list.append_start(&mut cbor).and_then(|()| list.append_end(&mut cbor))?;
            self.in_objects += count(&cbor);
        }
        Ok(())
    }

    pub(super) fn show_a_loss(&self) -> bool {
        self.in_input.is_some_and(|found| self.in_objects > found)
    }
}

fn encoder(format: Format) -> Encoder {
    Encoder::new(format).lossy(true)
}

fn count(bytes: &[u8]) -> usize {
    memmem::find_iter(bytes, REPLACEMENT).count()
}
