//! An input, with room to look ahead.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::path::Path;

use flate2::read::MultiGzDecoder;
use kubewire::Place;

use crate::failure::{Failure, Result};

pub struct Source {
    reader: Box<dyn BufRead>,
    buffer: Vec<u8>,
    start: usize,
    pub place: Place,
    /// Why the input has ended early.
    pub failure: Option<io::Error>,
    pub is_gzip: bool,
}

impl Source {
    /// Opens a file, or standard input for `-`, and undoes what servers, shells and editors do to
    /// a payload on its way to a file.
    pub fn open(path: &Path) -> io::Result<Source> {
        let mut source = match path == "-" {
            true => Source::of(io::stdin()),
            false => Source::of(File::open(path)?),
        };
        let is_gzip = source.has(0, b"\x1f\x8b");
        if is_gzip {
            source = Source::of(MultiGzDecoder::new(source));
        }
        if source.has(0, b"\xff\xfek\08\0s\0") {
            return Err(io::Error::other(
                "protobuf that was saved as text, as PowerShell's `>` does, has lost bytes: \
                 save it again as binary",
            ));
        }
        Ok(Source { is_gzip, ..Source::of(kubewire::yaml::to_utf8(source)?) })
    }

    fn of(reader: impl Read + 'static) -> Source {
        let (reader, place) =
            (Box::new(BufReader::with_capacity(128 << 10, reader)), Place::default());
        Source { reader, buffer: Vec::new(), start: 0, place, failure: None, is_gzip: false }
    }

    /// What has been read and not yet consumed, once that is `len` bytes or all that is left.
    pub fn peek(&mut self, len: usize) -> &[u8] {
        while self.buffer.len() - self.start < len {
            self.buffer.drain(..std::mem::take(&mut self.start));
            let read = self.reader.fill_buf().unwrap_or_else(|error| {
                self.failure = Some(error);
                &[]
            });
            self.buffer.extend_from_slice(read);
            match read.len() {
                0 => {
                    self.reader = Box::new(io::empty());
                    break;
                }
                len => self.reader.consume(len),
            }
        }
        &self.buffer[self.start..]
    }

    pub fn byte(&mut self, at: usize) -> Option<u8> {
        self.peek(at + 1).get(at).copied()
    }

    /// Whether `expected` stands at `at`. It waits for no byte after the first that differs.
    pub fn has(&mut self, at: usize, expected: &[u8]) -> bool {
        (at..).zip(expected).all(|(at, &byte)| self.byte(at) == Some(byte))
    }

    /// The number of bytes from `at` on that `belongs` takes, up to a few thousand.
    pub fn span(&mut self, at: usize, belongs: impl Fn(u8) -> bool) -> usize {
        (at..at + 4096).take_while(|&at| self.byte(at).is_some_and(&belongs)).count()
    }

    /// The length of the line at hand, or of a few thousand bytes of it. A lone CR becomes an LF.
    pub fn line_len(&mut self) -> usize {
        let at_hand = &self.buffer[self.start..];
        let len = memchr::memchr2(b'\n', b'\r', &at_hand[..at_hand.len().min(4096)]);
        let len = len.or((at_hand.len() >= 4096).then_some(4096));
        let len = len.unwrap_or_else(|| self.span(0, |byte| byte != b'\n' && byte != b'\r'));
        match self.byte(len) {
            Some(b'\r') if self.has(len, b"\r\n") => len + 2,
            Some(b'\r' | b'\n') => {
                self.buffer[self.start + len] = b'\n';
                len + 1
            }
            _ => len,
        }
    }

    /// Consumes bytes that have been peeked at.
    pub fn skip(&mut self, len: usize) -> &[u8] {
        let bytes = &self.buffer[self.start..][..len];
        (self.place, self.start) = (self.place.after(bytes), self.start + len);
        bytes
    }

    /// Goes back to `place`, from where `bytes` were consumed.
    pub fn unread(&mut self, bytes: Box<dyn BufRead>, place: Place) {
        let at_hand = Cursor::new(self.buffer.split_off(self.start));
        let rest = std::mem::replace(&mut self.reader, Box::new(io::empty()));
        (self.reader, self.place) = (Box::new(bytes.chain(at_hand).chain(rest)), place);
    }

    /// Ends the input here, so that [`Source::check`] fails with `cause`.
    pub fn abandon(&mut self, cause: String) {
        let failure = Some(io::Error::other(cause));
        *self = Source { place: self.place, failure, ..Source::of(io::empty()) };
    }

    /// Fails if all that could be read has been, and the input was to go on.
    pub fn check(&mut self) -> Result {
        let is_spent = self.start == self.buffer.len();
        match self.failure.take_if(|_| is_spent) {
            None => Ok(()),
            Some(error) if self.is_gzip => {
                Err(Failure::input(format_args!("bad or truncated gzip: {error}")))
            }
            Some(error) => Err(Failure::input(error)),
        }
    }
}

impl Read for Source {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let len = self.peek(1).read(out)?;
        self.start += len;
        self.failure.take_if(|_| len == 0).map_or(Ok(len), Err)
    }
}
