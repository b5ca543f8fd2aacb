//! Bytes that wait in memory, or in a file once they are many.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Read, Seek, SeekFrom, Write};
use std::sync::{Arc, Mutex, PoisonError};

use kubewire::Limits;

use crate::failure::{Failure, Result};

const MOST_IN_MEMORY: usize = 1 << 20;
pub const TOO_LARGE: &str = "over the limit of 1 GiB for what must be read whole";

#[derive(Default)]
pub struct Spool {
    /// The first bytes, and their number.
    file: Option<(SharedFile, usize)>,
    /// The rest, which has at least the last two. Add to it, and then call [`Spool::spill`].
    pub buffer: Vec<u8>,
    /// Where they stand in a file of the user's, which then needs no copy.
    original: Option<SharedFile>,
}

impl Spool {
    pub fn of(buffer: Vec<u8>) -> Spool {
        Spool { buffer, ..Spool::default() }
    }

    /// For bytes that are likely to be those of `file` from `offset` on. If the first megabyte is,
    /// all must be.
    pub fn at(file: &SharedFile, offset: usize) -> Spool {
        Spool { original: Some(SharedFile { offset, ..file.clone() }), ..Spool::default() }
    }

    pub fn spill(&mut self) -> Result {
        if self.buffer.len() <= MOST_IN_MEMORY {
            return Ok(());
        }
        if self.file.is_none() {
            // It is not if it was gzipped, say.
            self.original.take_if(|file| !file.starts_with(&self.buffer));
            let new = || tempfile::tempfile().map(SharedFile::new).map_err(Failure::temporary_file);
            self.file = Some((self.original.clone().map_or_else(new, Ok)?, 0));
        }
        let (file, len) = self.file.as_mut().expect("it has just been made");
        let spilled = self.buffer.drain(..self.buffer.len() - 2);
        if self.original.is_none() {
            file.at(*len, |it| it.write_all(spilled.as_slice()))
                .map_err(Failure::temporary_file)?;
        }
        *len += spilled.len();
        Ok(())
    }

    pub fn len(&self) -> usize {
        self.file.as_ref().map_or(0, |(_, len)| *len) + self.buffer.len()
    }

    pub fn is_big(&self) -> bool {
        self.len() > MOST_IN_MEMORY
    }

    pub fn reader(&self) -> Box<dyn BufRead + Send> {
        let rest = Cursor::new(self.buffer.clone());
        match &self.file {
            Some((file, len)) => Box::new(
                BufReader::with_capacity(64 << 10, file.clone().take(*len as u64)).chain(rest),
            ),
            None => Box::new(rest),
        }
    }

    pub fn whole(&self) -> Result<Cow<'_, [u8]>> {
        if self.file.is_none() {
            return Ok(self.buffer.as_slice().into());
        } else if self.len() > Limits::new().input_size() {
            return Err(Failure::input(TOO_LARGE));
        }
        let mut bytes = Vec::new();
        bytes.try_reserve_exact(self.len()).map_err(io::Error::from).map_err(Failure::input)?;
        self.reader().read_to_end(&mut bytes).map_err(Failure::temporary_file)?;
        Ok(bytes.into())
    }
}

/// A file of which each clone has its own place.
#[derive(Clone)]
pub struct SharedFile {
    file: Arc<Mutex<File>>,
    offset: usize,
}

impl SharedFile {
    pub fn new(file: File) -> SharedFile {
        SharedFile { file: Arc::new(file.into()), offset: 0 }
    }

    fn starts_with(&self, bytes: &[u8]) -> bool {
        let (mut file, mut found) = (self.clone(), [0; 4096]);
        let is_next = |part: &[u8]| {
            file.read_exact(&mut found[..part.len()]).is_ok() && found.starts_with(part)
        };
        bytes.chunks(4096).all(is_next)
    }

    fn at<T>(&self, offset: usize, act: impl FnOnce(&mut File) -> io::Result<T>) -> io::Result<T> {
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        file.seek(SeekFrom::Start(offset as u64)).and_then(|_| act(&mut file))
    }
}

impl Read for SharedFile {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        self.at(self.offset, |file| file.read(out)).inspect(|len| self.offset += len)
    }
}
