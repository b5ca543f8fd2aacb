//! A file's text, cut into documents the way kubectl cuts it: by lines, before any parsing.

use std::borrow::Cow;

use super::fault::Fault;
use crate::{Error, ErrorKind};

/// Removes a byte order mark, and turns the UTF-16 that one announces into UTF-8.
pub(super) fn to_utf8(input: &[u8]) -> Result<Cow<'_, [u8]>, Error> {
    match input {
        [0xef, 0xbb, 0xbf, rest @ ..] => Ok(Cow::Borrowed(rest)),
        [0xff, 0xfe, rest @ ..] => from_utf16(rest, u16::from_le_bytes).map(Cow::Owned),
        [0xfe, 0xff, rest @ ..] => from_utf16(rest, u16::from_be_bytes).map(Cow::Owned),
        _ => Ok(Cow::Borrowed(input)),
    }
}

fn from_utf16(input: &[u8], unit: fn([u8; 2]) -> u16) -> Result<Vec<u8>, Error> {
    let pairs = input.chunks_exact(2);
    let is_cut = !pairs.remainder().is_empty();
    let mut text = String::with_capacity(pairs.len());
    let fail = |text: &str, kind, message| {
        let chunk = Chunk { text: text.as_bytes(), first_line: 1 };
        chunk.error(Fault::new(kind, message, text.len()))
    };
    for decoded in char::decode_utf16(pairs.map(|pair| unit([pair[0], pair[1]]))) {
        text.push(decoded.map_err(|_| fail(&text, ErrorKind::Syntax, "invalid UTF-16"))?);
    }
    if is_cut {
        return Err(fail(&text, ErrorKind::Truncated, "UTF-16 text ends inside a character"));
    }
    Ok(text.into_bytes())
}

/// The lines of one document.
pub(super) struct Chunk<'a> {
    pub(super) text: &'a [u8],
    first_line: usize,
}

impl Chunk<'_> {
    /// The line in the file and the column, in characters, both from 1.
    pub(super) fn position(&self, offset: usize) -> (usize, usize) {
        let before = self.text.get(..offset).unwrap_or(self.text);
        let lines = before.iter().filter(|&&byte| byte == b'\n').count();
        let in_line = before.iter().rev().take_while(|&&byte| byte != b'\n');
        let characters = in_line.filter(|&&byte| byte & 0xc0 != 0x80).count();
        (self.first_line + lines, characters + 1)
    }

    pub(super) fn error(&self, fault: Fault) -> Error {
        let (line, column) = self.position(fault.offset);
        Error::new(fault.kind, fault.message).at_line(line, column)
    }
}

/// How far a file has been read.
#[derive(Clone, Default)]
pub(super) struct Splitter {
    offset: usize,
    lines_read: usize,
}

impl Splitter {
    /// The next document of `file`. A bad separator is the last thing returned.
    pub(super) fn next<'a>(&mut self, file: &'a [u8]) -> Option<Result<Chunk<'a>, Error>> {
        let rest = file.get(self.offset..)?;
        let first_line = self.lines_read + 1;
        let mut length = 0;
        for line in rest.split_inclusive(|&byte| byte == b'\n') {
            self.offset += line.len();
            self.lines_read += 1;
            if let Some(after) = line.strip_prefix(b"---") {
                let after = String::from_utf8_lossy(after);
                if !matches!(after.trim_start().chars().next(), None | Some('#')) {
                    self.offset = file.len();
                    let message = "only a comment may follow the document separator `---`";
                    let error = Error::new(ErrorKind::Syntax, message);
                    return Some(Err(error.at_line(self.lines_read, 4)));
                }
                if length > 0 {
                    break;
                }
            }
            length += line.len();
        }
        (length > 0).then(|| Ok(Chunk { text: &rest[..length], first_line }))
    }
}
