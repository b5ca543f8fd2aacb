//! Standard output, or a file that appears whole or not at all.

use std::fs::{self, File};
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::failure::{Failure, Result, name_of};

/// How much is gathered for one write.
pub const BATCH_SIZE: usize = 128 << 10;

pub struct Output {
    /// What is still to be written.
    pub buffer: Vec<u8>,
    pub is_terminal: bool,
    name: String,
    sink: Sink,
}

enum Sink {
    Direct(Box<dyn Write>),
    /// A file beside the target, which it replaces at the end.
    Staged(NamedTempFile, PathBuf),
}

impl Output {
    pub fn stdout() -> Output {
        let (name, is_terminal) = ("standard output".to_owned(), io::stdout().is_terminal());
        Output { buffer: Vec::new(), is_terminal, name, sink: Sink::Direct(Box::new(io::stdout())) }
    }

    pub fn create(path: &Path) -> Result<Output> {
        if path == "-" || path == "/dev/stdout" {
            return Ok(Output::stdout());
        }
        let name = name_of(path);
        match open(path) {
            Ok((sink, is_terminal)) => Ok(Output { buffer: Vec::new(), is_terminal, name, sink }),
            Err(error) => Err(Failure::Output(name, error)),
        }
    }

    pub fn flush(&mut self) -> Result {
        let writer: &mut dyn Write = match &mut self.sink {
            Sink::Direct(writer) => writer,
            Sink::Staged(file, _) => file.as_file_mut(),
        };
        let written = writer.write_all(&self.buffer).and_then(|()| writer.flush());
        self.buffer.clear();
        written.map_err(|error| Failure::Output(self.name.clone(), error))
    }

    pub fn flush_if_full(&mut self) -> Result {
        if self.buffer.len() < BATCH_SIZE { Ok(()) } else { self.flush() }
    }

    /// Ends the output. Without this, a file stays as it was.
    pub fn commit(mut self) -> Result {
        self.flush()?;
        let Sink::Staged(file, target) = self.sink else { return Ok(()) };
        let replaced = file.as_file().sync_all().and_then(|()| Ok(file.persist(target)?));
        replaced.map(drop).map_err(|error| Failure::Output(self.name, error))
    }
}

/// The sink for `path`, and whether it is a terminal.
fn open(path: &Path) -> io::Result<(Sink, bool)> {
    let existing = fs::metadata(path).ok();
    if existing.is_some() {
        // Replacing a file must not get around its being read-only.
        let file = File::options().append(true).open(path)?;
        if !file.metadata()?.is_file() || path.starts_with("/dev/fd") {
            let is_terminal = file.is_terminal();
            return Ok((Sink::Direct(Box::new(file)), is_terminal));
        }
    }
    let target = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    if existing.is_none() {
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    }
    let file = builder.prefix(".kubewire-").tempfile_in(target.parent().unwrap_or(&target));
    // The error would name the temporary file, which means nothing to the user.
    let file = file.map_err(|error| io::Error::from(error.kind()))?;
    if let Some(existing) = existing {
        file.as_file().set_permissions(existing.permissions())?;
    }
    Ok((Sink::Staged(file, target), false))
}
