//! Standard output, or a file that appears whole or not at all.

use std::fs::{self, File};
use std::io::{self, IsTerminal, Write};
use std::path::Path;

use atomic_write_file::AtomicWriteFile;
use kubewire::Format;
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
}

enum Sink {
    Stdout,
    Direct(File),
    Replacement(AtomicWriteFile),
}

impl Output {
    fn new(name: String, sink: Sink) -> Output {
        let is_terminal = match &sink {
            Sink::Stdout => io::stdout().is_terminal(),
            Sink::Direct(file) => file.is_terminal(),
            Sink::Replacement(_) => false,
        };
        Output { buffer: Vec::new(), is_terminal, name, sink }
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

    pub fn check_takes(&self, format: Format) -> Result {
        if self.is_terminal && matches!(format, Format::Protobuf | Format::Cbor) {
            return Err(Failure::Usage("not writing binary to a terminal: use -o FILE, or a pipe"));
        }
        Ok(())
    }

    /// Whether what is written would be read back from `input`.
    pub fn feeds(&self, input: &Path) -> bool {
        let is_same = || -> io::Result<bool> {
            let output = match &self.sink {
                Sink::Stdout => Handle::stdout()?,
                Sink::Direct(file) => Handle::from_file(file.try_clone()?)?,
                Sink::Replacement(_) => return Ok(false),
            };
            Ok(output.as_file().metadata()?.is_file()
                && match input == "-" {
                    true => output == Handle::stdin()?,
                    false => input.is_file() && output == Handle::from_path(input)?,
                })
        };
        is_same().unwrap_or(false)
    }

    pub fn flush(&mut self) -> Result {
        let writer: &mut dyn Write = match &mut self.sink {
            Sink::Stdout => &mut io::stdout(),
            Sink::Direct(file) => file,
            Sink::Replacement(file) => file,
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
        let Sink::Replacement(file) = self.sink else { return Ok(()) };
        file.commit().map_err(|error| Failure::Output(self.name, error))
    }
}

fn open(path: &Path) -> io::Result<Sink> {
    let mut options = AtomicWriteFile::options();
    if !path.exists() {
        if path.is_symlink() {
            return Err(io::Error::other("it is a link to a file that does not exist"));
        }
        return options.open(path).map(Sink::Replacement);
    }
    // Replacing a file must not get around its being read-only.
    let file = File::options().append(true).open(path)?;
    let metadata = file.metadata()?;
    if !metadata.is_file() || path.starts_with("/dev/fd") {
        return Ok(Sink::Direct(file));
    }
    #[cfg(unix)]
    {
        if std::os::unix::fs::MetadataExt::nlink(&metadata) > 1 {
            return Err(io::Error::other(
                "it has other hard links, which a new file would not: write to another name",
            ));
        }
        atomic_write_file::unix::OpenOptionsExt::preserve_owner(&mut options, true);
    }
    let replacement = options.open(fs::canonicalize(path)?);
    let refusal = |error| {
        io::Error::other(format!("no file with the same owner can be made beside it: {error}"))
    };
    replacement.map(Sink::Replacement).map_err(refusal)
}
