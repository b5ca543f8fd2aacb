//! Text as editors and shells save it, as UTF-8.

use std::borrow::Cow;
use std::io::{self, Cursor, Read};

use encoding_rs::{Encoding, UTF_8};

use crate::{Error, ErrorKind, Limits, Place};

/// A whole file as UTF-8 without a byte order mark. Only that mark says that it is anything else.
pub(super) fn whole_text(input: &[u8]) -> Result<Cow<'_, [u8]>, Error> {
    let (encoding, mark_len) = Encoding::for_bom(input).unwrap_or((UTF_8, 0));
    if encoding == UTF_8 {
        return Ok(input[mark_len..].into());
    }
    let (text, is_malformed) = encoding.decode_with_bom_removal(input);
    if !is_malformed {
        return Ok(text.into_owned().into_bytes().into());
    }
    let sound = text.split(char::REPLACEMENT_CHARACTER).next().unwrap_or_default();
    let Place { line, column, .. } = Place::default().after(sound.as_bytes());
    let kind = if input.len() % 2 == 1 { ErrorKind::Truncated } else { ErrorKind::Syntax };
    Err(Error::new(kind, "bad or truncated UTF-16").at_line(line, column))
}

/// Reads a file as UTF-8 without a byte order mark, as this module's own readers do.
///
/// A file with the byte order mark of UTF-16 is read whole, and converted. Any other bytes pass
/// unchanged, so this also suits a file that may be JSON, protobuf or CBOR.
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
/// Fails if reading does, or for UTF-16 that is malformed or over the default [`Limits`].
pub fn to_utf8<R: Read>(mut input: R) -> io::Result<impl Read> {
    let (mut start, limits) = (Vec::new(), Limits::new());
    // A terminal would wait for more after its end.
    let mut has_ended = input.by_ref().take(3).read_to_end(&mut start)? < 3;
    if Encoding::for_bom(&start).is_some_and(|(encoding, _)| encoding != UTF_8) && !has_ended {
        input.by_ref().take(limits.input_size() as u64).read_to_end(&mut start)?;
        limits.check_input_size(start.len())?;
        has_ended = true;
    }
    let start = Cursor::new(whole_text(&start)?.into_owned());
    Ok(start.chain(input.take(if has_ended { 0 } else { u64::MAX })))
}
