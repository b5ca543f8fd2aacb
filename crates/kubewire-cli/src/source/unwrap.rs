//! Undoes what servers, shells and editors do to a payload on its way to a file.

use std::io::{self, Read};

use flate2::read::MultiGzDecoder;

use super::Source;
use super::utf16::{ByteOrder, Utf16};
use crate::envelope::MAGIC;
use crate::failure::{Failure, Result};

/// Enough to tell UTF-16 from the length in front of a watch event.
const SIGNATURE_LEN: usize = 5;

pub(super) fn unwrap(mut source: Source) -> Result<Source> {
    if source.peek(SIGNATURE_LEN)?.starts_with(b"\x1f\x8b") {
        source = Source::new(Gzip(MultiGzDecoder::new(source)));
    }
    let (mark_len, unit): (_, Option<ByteOrder>) = match source.peek(SIGNATURE_LEN)? {
        [0xff, 0xfe, 0, 0, ..] | [0, 0, 0xfe, 0xff, 0, ..] => {
            return Err(Failure::input("the text is in UTF-32: save it as UTF-8"));
        }
        [0xef, 0xbb, 0xbf, ..] => (3, None),
        [0xff, 0xfe, ..] => (2, Some(u16::from_le_bytes)),
        [0xfe, 0xff, ..] => (2, Some(u16::from_be_bytes)),
        [b'\t'..0x80, 0, 1..=0xff, 0, ..] => (0, Some(u16::from_le_bytes)),
        [0, b'\t'..0x80, 0, 1..=0xff, 0, ..] => (0, Some(u16::from_be_bytes)),
        _ => return Ok(source),
    };
    source.consume(mark_len);
    let mut text = match unit {
        Some(unit) => Source::new(Utf16::new(source, unit)),
        None => Source::new(source),
    };
    let start = text.peek(MAGIC.len())?;
    if start.starts_with(MAGIC) || start.starts_with(b"\0") {
        let message = "protobuf that was saved as text, as PowerShell's `>` does, has lost bytes: \
                       save it again as binary";
        return Err(Failure::input(message));
    }
    Ok(text)
}

/// Says in its errors that they are about gzip.
struct Gzip(MultiGzDecoder<Source>);

impl Read for Gzip {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        self.0.read(out).map_err(|error| match error.kind() {
            io::ErrorKind::UnexpectedEof => io::Error::other("truncated: the gzip ends too early"),
            kind => io::Error::new(kind, format!("bad gzip: {error}")),
        })
    }
}
