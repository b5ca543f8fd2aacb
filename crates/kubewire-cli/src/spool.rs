//! Bytes that wait in memory, or in a temporary file once they are many.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Read, Seek, SeekFrom, Write};
use std::sync::{Arc, Mutex, PoisonError};

use kubewire::Limits;

use crate::failure::{Failure, Result};

const MOST_IN_MEMORY: usize = 1 << 20;

#[derive(Default)]
pub struct Spool {
    /// The first bytes, and their number.
    file: Option<(SharedFile, usize)>,
    /// The rest, which has at least the last two. Add to it, and then call [`Spool::spill`].
    pub buffer: Vec<u8>,
}

impl Spool {
    pub fn of(buffer: Vec<u8>) -> Spool {
        Spool { file: None, buffer }
    }

    pub fn spill(&mut self) -> Result {
        if self.buffer.len() > MOST_IN_MEMORY {
            let new = || {
                tempfile::tempfile()
                    .map(|it| (SharedFile { file: Arc::new(it.into()), offset: 0 }, 0))
            };
            let file = self.file.take().map_or_else(new, Ok);
            let (file, len) = self.file.insert(file.map_err(Failure::temporary_file)?);
            let spilled = self.buffer.drain(..self.buffer.len() - 2);
            file.at(*len, |it| it.write_all(spilled.as_slice()))
                .map_err(Failure::temporary_file)?;
            *len += spilled.len();
        }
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
            Some((file, _)) => {
                Box::new(BufReader::with_capacity(64 << 10, file.clone()).chain(rest))
            }
            None => Box::new(rest),
        }
    }

    pub fn whole(&self) -> Result<Cow<'_, [u8]>> {
        if self.file.is_none() {
            return Ok(self.buffer.as_slice().into());
        } else if self.len() > Limits::new().input_size() {
            return Err(Failure::input("over the limit of 1 GiB for what must be read whole"));
        }
        let mut bytes = Vec::new();
        bytes.try_reserve_exact(self.len()).map_err(io::Error::from).map_err(Failure::input)?;
        self.reader().read_to_end(&mut bytes).map_err(Failure::temporary_file)?;
        Ok(bytes.into())
    }
}

/// A file of which each clone has its own place.
#[derive(Clone)]
struct SharedFile {
    file: Arc<Mutex<File>>,
    offset: usize,
}

impl SharedFile {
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
