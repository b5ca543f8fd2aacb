//! An input, with room to look ahead.
//!
//! Nothing but [`Source::at_hand`] and [`Source::peek`] shows how the input was cut into reads.

use std::fs::File;
use std::io::{self, BufWriter, Cursor, Read, Seek, Write};
use std::path::{Path, PathBuf};

use flate2::read::MultiGzDecoder;
use kubewire::Limits;

use crate::failure::{Failure, Result};
use crate::place::Place;

const READ_SIZE: usize = 128 << 10;

/// The most that is held of a value that cannot be read item by item.
const MOST_HELD: usize = Limits::new().input_size();

pub struct Source {
    /// What is still to be read, from the last to the first.
    readers: Vec<Box<dyn Read>>,
    buffer: Vec<u8>,
    start: usize,
    end: usize,
    pub place: Place,
    /// Why the input has ended early.
    pub failure: Option<io::Error>,
    /// The path, if the input can be read from there a second time.
    pub regular_file: Option<PathBuf>,
    /// That second reading.
    scout: Option<Box<Source>>,
    /// Gets what is consumed, where there can be no second reading.
    copy: Option<io::Result<BufWriter<File>>>,
}

impl Source {
    /// Opens a file, or standard input for `-`.
    pub fn open(path: &Path) -> Result<Source> {
        let (reader, is_regular): (Box<dyn Read>, _) = if path == "-" {
            (Box::new(io::stdin()), false)
        } else {
            (Box::new(File::open(path).map_err(Failure::input)?), path.is_file())
        };
        let readers = vec![unpack(reader).map_err(Failure::input)?];
        let regular_file = is_regular.then(|| path.to_owned());
        Ok(Source { readers, regular_file, ..Source::of(Vec::new()) })
    }

    pub fn of(buffer: Vec<u8>) -> Source {
        Source {
            readers: Vec::new(),
            start: 0,
            end: buffer.len(),
            buffer,
            place: Place::START,
            failure: None,
            regular_file: None,
            scout: None,
            copy: None,
        }
    }

    /// What has been read and not yet consumed.
    pub fn at_hand(&self) -> &[u8] {
        &self.buffer[self.start..self.end]
    }

    pub fn consume(&mut self, len: usize) {
        let bytes = &self.buffer[self.start..][..len];
        if let Some(Ok(copy)) = &mut self.copy
            && let Err(error) = copy.write_all(bytes)
        {
            self.copy = Some(Err(error));
        }
        self.place = self.place.after(bytes);
        self.start += len;
    }

    /// What is at hand, once that is `len` bytes or all that is left.
    pub fn peek(&mut self, len: usize) -> &[u8] {
        while self.end - self.start < len && !self.readers.is_empty() {
            match self.read() {
                Ok(0) => drop(self.readers.pop()),
                Ok(read) => self.end += read,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => (self.failure, self.readers) = (Some(error), Vec::new()),
            }
        }
        self.at_hand()
    }

    fn read(&mut self) -> io::Result<usize> {
        if self.start > 0 {
            self.buffer.copy_within(self.start..self.end, 0);
            (self.start, self.end) = (0, self.end - self.start);
        }
        if self.end > MOST_HELD {
            return Err(io::Error::other("over the limit of 1 GiB for what must be read whole"));
        }
        let missing = (self.end + READ_SIZE).saturating_sub(self.buffer.len());
        self.buffer.try_reserve(missing)?;
        self.buffer.resize(self.buffer.len() + missing, 0);
        let room = &mut self.buffer[self.end..][..READ_SIZE];
        self.readers.last_mut().map_or(Ok(0), |reader| reader.read(room))
    }

    pub fn byte(&mut self, at: usize) -> Option<u8> {
        self.peek(at + 1).get(at).copied()
    }

    /// Whether `expected` stands at `at`. It waits for no byte after the first that differs.
    pub fn has(&mut self, at: usize, expected: &[u8]) -> bool {
        (at..).zip(expected).all(|(at, &byte)| self.byte(at) == Some(byte))
    }

    /// The end of the line that has `at` in it, or `most` if that comes first. A lone CR ends a
    /// line too, and becomes an LF.
    pub fn line_end(&mut self, mut at: usize, most: usize) -> usize {
        while at < most && self.byte(at).is_some() {
            let rest = &self.at_hand()[at..most.min(self.at_hand().len())];
            let Some(len) = memchr::memchr2(b'\n', b'\r', rest) else {
                at += rest.len();
                continue;
            };
            if self.has(at + len, b"\r\n") {
                return at + len + 2;
            }
            self.buffer[self.start + at + len] = b'\n';
            return at + len + 1;
        }
        at
    }

    /// Lets `look` consume what it likes, and comes back.
    pub fn survey<T>(&mut self, look: impl FnOnce(&mut Source) -> T) -> Result<T> {
        let place = self.place;
        // To start again for each of many lists would take quadratic time.
        self.scout.take_if(|scout| scout.place.offset > place.offset && place.offset < READ_SIZE);
        let is_past = self.scout.as_ref().is_some_and(|scout| scout.place.offset > place.offset);
        if let (Some(path), false) = (&self.regular_file, is_past) {
            let mut scout =
                self.scout.take().map_or_else(|| Source::open(path).map(Box::new), Ok)?;
            while let missing @ 1.. = place.offset - scout.place.offset
                && let len @ 1.. = scout.peek(1).len()
            {
                scout.consume(len.min(missing));
            }
            scout.place = place;
            return Ok(look(self.scout.insert(scout)));
        }
        self.copy =
            Some(Ok(BufWriter::new(tempfile::tempfile().map_err(Failure::temporary_file)?)));
        let seen = look(self);
        self.consume(self.at_hand().len());
        if let Some(copy) = self.copy.take() {
            let copy =
                copy.and_then(|mut copy| copy.rewind().and_then(|()| Ok(copy.into_inner()?)));
            self.readers.push(Box::new(copy.map_err(Failure::temporary_file)?));
        }
        self.place = place;
        Ok(seen)
    }
}

/// Undoes what servers, shells and editors do to a payload on its way to a file.
fn unpack(mut input: Box<dyn Read>) -> io::Result<Box<dyn Read>> {
    if first_bytes(&mut input)?.starts_with(b"\x1f\x8b") {
        input = Box::new(Gzip(MultiGzDecoder::new(input)));
    }
    let as_saved = first_bytes(&mut input)?;
    input = Box::new(kubewire::yaml::to_utf8(input)?);
    match &*first_bytes(&mut input)? {
        first @ (b"k8s\0" | [0, ..]) if *first != as_saved => Err(io::Error::other(
            "protobuf that was saved as text, as PowerShell's `>` does, has lost bytes: \
             save it again as binary",
        )),
        _ => Ok(input),
    }
}

/// The first four bytes, which stay to be read.
fn first_bytes(input: &mut Box<dyn Read>) -> io::Result<Vec<u8>> {
    let mut first = Vec::new();
    input.take(4).read_to_end(&mut first)?;
    let rest = std::mem::replace(input, Box::new(io::empty()));
    // A terminal would wait for more after its end.
    let len = if first.len() < 4 { 0 } else { u64::MAX };
    *input = Box::new(Cursor::new(first.clone()).chain(rest.take(len)));
    Ok(first)
}

/// Says in its errors that they are about gzip.
struct Gzip(MultiGzDecoder<Box<dyn Read>>);

impl Read for Gzip {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        self.0.read(out).map_err(|error| match error.kind() {
            io::ErrorKind::UnexpectedEof => io::Error::other("truncated: the gzip ends too early"),
            kind => io::Error::new(kind, format!("bad gzip: {error}")),
        })
    }
}
