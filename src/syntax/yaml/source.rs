//! A file's text, cut into documents the way kubectl cuts it: by lines, before any parsing.

use super::fault::Fault;
use crate::{Error, ErrorKind, Place};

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
        let (line, column) = self.start;
        let end = Place { line, column, ..Place::default() }.after(before);
        (end.line, end.column)
    }

    /// The same for many offsets, in one pass.
    pub(super) fn positions(&self, offsets: &[usize]) -> Vec<(usize, usize)> {
        let mut order = Vec::from_iter(0..offsets.len());
        order.sort_by_key(|&index| offsets[index]);
        let (mut rest, mut passed, mut found) =
            (Chunk { ..*self }, 0, vec![self.start; offsets.len()]);
        for index in order {
            found[index] = rest.position(offsets[index] - passed);
            (passed, rest.start) = (offsets[index], found[index]);
            rest.text = self.text.get(passed..).unwrap_or_default();
        }
        found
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
