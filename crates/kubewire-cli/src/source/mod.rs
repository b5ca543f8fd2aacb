//! An input, with room to look ahead.

mod unwrap;
mod utf16;

use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};

use kubewire::Limits;

use self::unwrap::unwrap;
use crate::failure::{Failure, Result, name_of};

const READ_SIZE: usize = 128 << 10;

/// The most that is held of an input that cannot be read piece by piece.
pub const MOST_HELD: usize = Limits::new().input_size();

pub struct Source {
    reader: Box<dyn Read>,
    /// The path, if the input can be read from there a second time.
    regular_file: Option<PathBuf>,
    buffer: Vec<u8>,
    start: usize,
    end: usize,
    has_ended: bool,
    offset: u64,
}

/// What messages call the input at `path`.
pub fn input_name(path: &Path) -> String {
    if path == "-" { "standard input".to_owned() } else { name_of(path) }
}

impl Source {
    /// Opens a file, or standard input for `-`.
    pub fn open(path: &Path) -> Result<Source> {
        if path == "-" {
            return unwrap(Source::new(io::stdin()));
        }
        let file = File::open(path).map_err(Failure::input)?;
        let is_regular = file.metadata().is_ok_and(|metadata| metadata.is_file());
        let source = unwrap(Source::new(file))?;
        Ok(Source { regular_file: is_regular.then(|| path.to_owned()), ..source })
    }

    pub fn new(reader: impl Read + 'static) -> Source {
        let (reader, buffer) = (Box::new(reader), Vec::new());
        Source { reader, regular_file: None, buffer, start: 0, end: 0, has_ended: false, offset: 0 }
    }

    /// What has been read and not yet consumed.
    pub fn at_hand(&self) -> &[u8] {
        &self.buffer[self.start..self.end]
    }

    /// What is at hand in front of `rest`, which is the end of it.
    pub fn up_to(&self, rest: &[u8]) -> &[u8] {
        &self.buffer[self.start..self.end - rest.len()]
    }

    /// How much has been consumed.
    pub fn offset(&self) -> u64 {
        self.offset
    }

    pub fn consume(&mut self, len: usize) {
        self.start += len;
        self.offset += len as u64;
    }

    /// What is at hand, once that is `len` bytes or all that is left.
    pub fn peek(&mut self, len: usize) -> Result<&[u8]> {
        while self.at_hand().len() < len && !self.has_ended {
            if self.at_hand().len() > MOST_HELD {
                let message = "over the limit of 1 GiB for input that must be read whole";
                return Err(Failure::input(message));
            }
            if self.start > 0 {
                self.buffer.copy_within(self.start..self.end, 0);
                (self.start, self.end) = (0, self.end - self.start);
            }
            self.buffer.resize(self.buffer.len().max(self.end + READ_SIZE), 0);
            match self.reader.read(&mut self.buffer[self.end..][..READ_SIZE]) {
                Ok(0) => self.has_ended = true,
                Ok(read) => self.end += read,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return Err(Failure::input(error)),
            }
        }
        Ok(self.at_hand())
    }

    /// Shows the chunks ahead to `look` until it says that it has seen enough, and comes back.
    pub fn survey(&mut self, mut look: impl FnMut(&[u8]) -> bool) -> Result {
        if let Some(path) = &self.regular_file {
            let mut again = Source::open(path)?;
            io::copy(&mut (&mut again).take(self.offset), &mut io::sink())
                .map_err(Failure::input)?;
            while !again.peek(1)?.is_empty() && !look(again.at_hand()) {
                again.consume(again.at_hand().len());
            }
            return Ok(());
        }
        let mut copy = tempfile::tempfile().map_err(Failure::temporary_file)?;
        let mut has_seen_enough = false;
        while !has_seen_enough && !self.peek(1)?.is_empty() {
            has_seen_enough = look(self.at_hand());
            copy.write_all(self.at_hand()).map_err(Failure::temporary_file)?;
            self.start = self.end;
        }
        copy.rewind().map_err(Failure::temporary_file)?;
        let rest = std::mem::replace(&mut self.reader, Box::new(io::empty()));
        (self.reader, self.has_ended) = (Box::new(copy.chain(rest)), false);
        Ok(())
    }
}

impl Read for Source {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        if self.at_hand().is_empty() && !self.has_ended {
            return self.reader.read(out);
        }
        self.at_hand().read(out).inspect(|&len| self.consume(len))
    }
}
