//! Standard output, or a file that appears whole or not at all.

use std::fs::{self, File};
use std::io::{self, IsTerminal, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use same_file::Handle;

use crate::failure::{Failure, Result, name_of};

/// How much is gathered for one write.
pub const BATCH_SIZE: usize = 128 << 10;

pub struct Output {
    /// What is still to be written.
    pub buffer: Vec<u8>,
    pub is_terminal: bool,
    name: String,
    sink: Sink,
    flushed: usize,
}

enum Sink {
    Stdout,
    Direct(File),
    /// A file without a name, of which nothing is left if the program is stopped, and the target.
    Staged(File, PathBuf),
}

impl Output {
    fn new(name: String, sink: Sink) -> Output {
        let is_terminal = match &sink {
            Sink::Stdout => io::stdout().is_terminal(),
            Sink::Direct(file) | Sink::Staged(file, _) => file.is_terminal(),
        };
        Output { buffer: Vec::new(), is_terminal, name, sink, flushed: 0 }
    }

    pub fn stdout() -> Output {
        Output::new("standard output".to_owned(), Sink::Stdout)
    }

    pub fn create(path: &Path) -> Result<Output> {
        if path == "-" || path == "/dev/stdout" {
            return Ok(Output::stdout());
        }
        let sink = open(path).map_err(|error| Failure::Output(name_of(path), error))?;
        Ok(Output::new(name_of(path), sink))
    }

    /// Whether what is written would be read back from `input`.
    pub fn feeds(&self, input: &Path) -> bool {
        let is_same = || -> io::Result<bool> {
            let output = match &self.sink {
                Sink::Stdout => Handle::stdout()?,
                Sink::Direct(file) | Sink::Staged(file, _) => Handle::from_file(file.try_clone()?)?,
            };
            Ok(output.as_file().metadata()?.is_file()
                && match input == "-" {
                    true => output == Handle::stdin()?,
                    false => input.is_file() && output == Handle::from_path(input)?,
                })
        };
        is_same().unwrap_or(false)
    }

    /// How much output there has been.
    pub fn len(&self) -> usize {
        self.flushed + self.buffer.len()
    }

    /// Goes back to an earlier [`Output::len`], and says so, unless more has been written.
    pub fn take_back(&mut self, len: usize) -> bool {
        len.checked_sub(self.flushed).map(|kept| self.buffer.truncate(kept)).is_some()
    }

    pub fn flush(&mut self) -> Result {
        let writer: &mut dyn Write = match &mut self.sink {
            Sink::Stdout => &mut io::stdout(),
            Sink::Direct(file) | Sink::Staged(file, _) => file,
        };
        let written = writer.write_all(&self.buffer).and_then(|()| writer.flush());
        self.flushed += self.buffer.len();
        self.buffer.clear();
        written.map_err(|error| Failure::Output(self.name.clone(), error))
    }

    pub fn flush_if_full(&mut self) -> Result {
        if self.buffer.len() < BATCH_SIZE { Ok(()) } else { self.flush() }
    }

    /// Ends the output. Without this, a file stays as it was.
    pub fn commit(mut self) -> Result {
        self.flush()?;
        let Sink::Staged(staged, target) = self.sink else { return Ok(()) };
        replace(&target, staged).map_err(|error| Failure::Output(self.name, error))
    }
}

fn open(path: &Path) -> io::Result<Sink> {
    if path.exists() {
        // Replacing a file must not get around its being read-only.
        let file = File::options().append(true).open(path)?;
        if !file.metadata()?.is_file() || path.starts_with("/dev/fd") {
            return Ok(Sink::Direct(file));
        }
    }
    let target = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    // The error would name the temporary file, which means nothing to the user.
    let staged = tempfile::tempfile_in(folder_of(&target)).map_err(|error| error.kind())?;
    Ok(Sink::Staged(staged, target))
}

fn folder_of(file: &Path) -> &Path {
    file.parent().unwrap_or(file)
}

/// Gives `target` the contents of `staged`: in one step, unless a new file cannot stand in for it.
fn replace(target: &Path, mut staged: File) -> io::Result<()> {
    // The program ends after this, and to stop now would leave the copy behind.
    let hangup = [
        #[cfg(unix)]
        signal_hook::consts::SIGHUP,
    ];
    for &signal in signal_hook::consts::TERM_SIGNALS.iter().chain(&hangup) {
        signal_hook::flag::register(signal, Arc::default())?;
    }
    let old = fs::metadata(target).ok();
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    if old.is_none() {
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    }
    let mut new = builder.prefix(".kubewire-").tempfile_in(folder_of(target))?;
    staged.rewind()?;
    #[cfg(unix)]
    if let Some(old) = &old {
        use std::os::unix::fs::{MetadataExt, fchown};
        if old.nlink() > 1 || fchown(&new, Some(old.uid()), Some(old.gid())).is_err() {
            return io::copy(&mut staged, &mut File::create(target)?).map(drop);
        }
    }
    io::copy(&mut staged, new.as_file_mut())?;
    old.map_or(Ok(()), |old| new.as_file().set_permissions(old.permissions()))?;
    new.as_file().sync_all()?;
    Ok(new.persist(target).map(drop)?)
}
