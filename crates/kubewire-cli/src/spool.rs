//! Bytes that wait in memory, or in a temporary file once they are many.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Read, Seek, Write};

use kubewire::Limits;

use crate::failure::{Failure, Result};

const MOST_IN_MEMORY: usize = 1 << 20;

#[derive(Default)]
pub struct Spool {
    /// The first bytes, and their number.
    file: Option<(File, usize)>,
    /// The rest, which has at least the last two. Add to it, and then call [`Spool::spill`].
    pub buffer: Vec<u8>,
}

impl Spool {
    pub fn of(buffer: Vec<u8>) -> Spool {
        Spool { file: None, buffer }
    }

    pub fn spill(&mut self) -> Result {
        if self.buffer.len() > MOST_IN_MEMORY {
            let file = self.file.take().map_or_else(|| tempfile::tempfile().map(|it| (it, 0)), Ok);
            let (file, len) = self.file.insert(file.map_err(Failure::temporary_file)?);
            let spilled = self.buffer.drain(..self.buffer.len() - 2);
            file.write_all(spilled.as_slice()).map_err(Failure::temporary_file)?;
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

    /// Reads from the start. It spoils any earlier reader.
    pub fn reader(&self) -> Result<Box<dyn BufRead>> {
        let rest = Cursor::new(self.buffer.clone());
        let Some((file, _)) = &self.file else { return Ok(Box::new(rest)) };
        let file = file.try_clone().and_then(|mut file| file.rewind().map(|()| file));
        Ok(Box::new(BufReader::new(file.map_err(Failure::temporary_file)?).chain(rest)))
    }

    pub fn whole(&self) -> Result<Cow<'_, [u8]>> {
        if self.file.is_none() {
            return Ok(self.buffer.as_slice().into());
        } else if self.len() > Limits::new().input_size() {
            return Err(Failure::input("over the limit of 1 GiB for what must be read whole"));
        }
        let mut bytes = Vec::new();
        bytes.try_reserve_exact(self.len()).map_err(io::Error::from).map_err(Failure::input)?;
        self.reader()?.read_to_end(&mut bytes).map_err(Failure::temporary_file)?;
        Ok(bytes.into())
    }
}
