//! Text as editors and shells save it, as UTF-8.

use std::io::{self, BufRead, BufReader, Cursor, Read};

use encoding_rs::{DecoderResult, Encoding, UTF_8, UTF_16BE, UTF_16LE};

/// Enough to tell UTF-16 from the length in front of a protobuf watch event.
const SIGNATURE_LEN: u64 = 5;

/// The encoding that YAML's rules give a text, and the length of its byte order mark.
pub(super) fn encoding_of(start: &[u8]) -> io::Result<(&'static Encoding, usize)> {
    match start {
        [0xff, 0xfe, 0, 0, ..] | [0, 0, 0xfe, 0xff, 0, ..] => Err(io::Error::new(
            io::ErrorKind::InvalidData,
            "the text is in UTF-32: save it as UTF-8",
        )),
        [b'\t'..0x80, 0, 1..=0xff, 0, ..] => Ok((UTF_16LE, 0)),
        [0, b'\t'..0x80, 0, 1..=0xff, 0, ..] => Ok((UTF_16BE, 0)),
        _ => Ok(Encoding::for_bom(start).unwrap_or((UTF_8, 0))),
    }
}

/// Reads a file as UTF-8 without a byte order mark, as this module's own readers do.
///
/// UTF-16 is converted, and a fault in it is an error. Any other bytes pass unchanged, so this
/// also suits a file that may be JSON, protobuf or CBOR.
///
/// ```
/// let from_powershell = b"\xff\xfea\0:\0 \0\xe9\0";
/// let text = std::io::read_to_string(kubewire::yaml::to_utf8(&from_powershell[..])?)?;
/// assert_eq!(text, "a: é");
/// # Ok::<(), std::io::Error>(())
/// ```
///
/// # Errors
///
/// Fails if reading the first bytes does, or if they are those of UTF-32.
pub fn to_utf8<R: Read>(mut input: R) -> io::Result<impl Read> {
    let mut start = Vec::new();
    let len = input.by_ref().take(SIGNATURE_LEN).read_to_end(&mut start)?;
    let (encoding, offset) = encoding_of(&start)?;
    // A terminal would wait for more after its end.
    let rest = input.take(if len < SIGNATURE_LEN as usize { 0 } else { u64::MAX });
    let input = BufReader::new(Cursor::new(start.split_off(offset)).chain(rest));
    let decoder = (encoding != UTF_8).then(|| encoding.new_decoder_without_bom_handling());
    Ok(Utf8 { input, decoder, offset, text: Cursor::default(), end: None })
}

struct Utf8<R> {
    input: R,
    decoder: Option<encoding_rs::Decoder>,
    offset: usize,
    text: Cursor<String>,
    /// What follows `text`, if that is the last.
    end: Option<Result<(), io::ErrorKind>>,
}

impl<R: BufRead> Read for Utf8<R> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let Some(decoder) = &mut self.decoder else { return self.input.read(out) };
        while self.text.fill_buf()?.is_empty() {
            if let Some(end) = self.end {
                let message = format!("bad or truncated UTF-16 (byte {})", self.offset);
                return end.map(|()| 0).map_err(|kind| io::Error::new(kind, message));
            }
            let bytes = self.input.fill_buf()?;
            let (mut text, is_last) =
                (String::with_capacity(2 * bytes.len() + 8), bytes.is_empty());
            let (result, len) =
                decoder.decode_to_string_without_replacement(bytes, &mut text, is_last);
            self.input.consume(len);
            (self.text, self.offset) = (Cursor::new(text), self.offset + len);
            self.end = is_last.then_some(Ok(()));
            if let DecoderResult::Malformed(bad, after) = result {
                self.offset -= usize::from(bad + after);
                let kind =
                    if is_last { io::ErrorKind::UnexpectedEof } else { io::ErrorKind::InvalidData };
                self.end = Some(Err(kind));
            }
        }
        self.text.read(out)
    }
}
