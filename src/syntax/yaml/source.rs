//! A file's text, cut into documents the way kubectl cuts it: by lines, before any parsing.

use std::borrow::Cow;
use std::io::{self, Read};

use super::encoding::{encoding_of, to_utf8};
use super::fault::Fault;
use crate::{Error, ErrorKind};

/// A whole file as [`to_utf8`] reads it.
pub(super) fn whole_text(input: &[u8]) -> Result<Cow<'_, [u8]>, Error> {
    if let Ok((encoding, mark_len)) = encoding_of(input)
        && encoding == encoding_rs::UTF_8
    {
        return Ok(Cow::Borrowed(&input[mark_len..]));
    }
    let mut text = Vec::new();
    let Err(error) = to_utf8(input).and_then(|mut reader| reader.read_to_end(&mut text)) else {
        return Ok(Cow::Owned(text));
    };
    let is_cut = error.kind() == io::ErrorKind::UnexpectedEof;
    let kind = if is_cut { ErrorKind::Truncated } else { ErrorKind::Syntax };
    Err(Chunk { text: &text, start: (1, 1) }.error(Fault::new(kind, error.to_string(), text.len())))
}

/// The lines of one document.
pub(super) struct Chunk<'a> {
    pub(super) text: &'a [u8],
    /// Its first line and column in the file.
    pub(super) start: (usize, usize),
}

impl Chunk<'_> {
    /// The line in the file and the column, in characters, both from 1.
    pub(super) fn position(&self, offset: usize) -> (usize, usize) {
        let before = self.text.get(..offset).unwrap_or(self.text);
        let lines = before.iter().filter(|&&byte| byte == b'\n').count();
        let in_line = before.iter().rev().take_while(|&&byte| byte != b'\n');
        let characters = in_line.filter(|&&byte| byte & 0xc0 != 0x80).count();
        (self.start.0 + lines, characters + if lines == 0 { self.start.1 } else { 1 })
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
        for end in memchr::memchr_iter(b'\n', rest).map(|at| at + 1).chain([rest.len()]) {
            let line = &rest[length..end];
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
        (length > 0).then(|| Ok(Chunk { text: &rest[..length], start: (first_line, 1) }))
    }
}
