//! UTF-16 as UTF-8.

use std::io::{self, Cursor, Read};

use super::Source;

pub(super) type ByteOrder = fn([u8; 2]) -> u16;

pub(super) struct Utf16 {
    source: Source,
    unit: ByteOrder,
    text: Cursor<String>,
}

impl Utf16 {
    pub(super) fn new(source: Source, unit: ByteOrder) -> Utf16 {
        Utf16 { source, unit, text: Cursor::default() }
    }

    /// Takes the valid characters among the next `len` bytes or more, up to the first that is not.
    fn decode(&mut self, len: usize) -> io::Result<String> {
        let bytes =
            self.source.peek(len).map_err(|failure| io::Error::other(failure.to_string()))?;
        let units = bytes.as_chunks().0.iter().copied().map(self.unit);
        let text: String = char::decode_utf16(units).map_while(Result::ok).collect();
        self.source.consume(2 * text.encode_utf16().count());
        Ok(text)
    }
}

impl Read for Utf16 {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        if self.text.position() == self.text.get_ref().len() as u64 {
            // Waiting for a second unit that is not needed would hold back a live stream.
            let mut text = self.decode(2)?;
            if text.is_empty() {
                text = self.decode(4)?;
            }
            if text.is_empty() && !self.source.at_hand().is_empty() {
                let message = format!("bad or truncated UTF-16 (byte {})", self.source.offset());
                return Err(io::Error::other(message));
            }
            self.text = Cursor::new(text);
        }
        self.text.read(out)
    }
}
