//! What goes wrong, and how the user is told.

use std::fmt::{self, Display};
use std::io::{self, Write};
use std::path::Path;

use kubewire::ErrorKind;

pub type Result<T = ()> = std::result::Result<T, Failure>;

pub enum Failure {
    /// This input is bad. Others can still be read.
    Input(String),
    /// The same, and it is damaged, so where it seems to end may be wrong too.
    Malformed(String),
    /// The file of this name cannot be written.
    Output(String, io::Error),
    Usage(&'static str),
    /// Some input was bad, and the user has been told.
    Reported,
}

impl Failure {
    pub fn input(cause: impl Display) -> Failure {
        Failure::Input(cause.to_string())
    }

    /// Says which part of the input is bad.
    pub fn within(self, part: impl Display) -> Failure {
        self.reword(|cause| format!("{part}: {cause}"))
    }

    pub fn reword(self, words: impl FnOnce(String) -> String) -> Failure {
        match self {
            Failure::Input(cause) => Failure::Input(words(cause)),
            Failure::Malformed(cause) => Failure::Malformed(words(cause)),
            other => other,
        }
    }

    pub fn is_closed_pipe(&self) -> bool {
        matches!(self, Failure::Output(_, error) if error.kind() == io::ErrorKind::BrokenPipe)
    }

    pub fn temporary_file(error: io::Error) -> Failure {
        Failure::Output(format!("a temporary file in {}", name_of(&std::env::temp_dir())), error)
    }
}

impl From<kubewire::Error> for Failure {
    fn from(error: kubewire::Error) -> Failure {
        match error.kind() {
            ErrorKind::Syntax | ErrorKind::Truncated => Failure::Malformed(error.to_string()),
            _ => Failure::input(error),
        }
    }
}

impl Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Failure::Input(cause) | Failure::Malformed(cause) => f.write_str(cause),
            Failure::Output(name, error) => write!(f, "cannot write {name}: {error}"),
            Failure::Usage(advice) => f.write_str(advice),
            Failure::Reported => Ok(()),
        }
    }
}

/// Tells of bad input as it is met, and remembers that there was some.
#[derive(Default)]
pub struct Report {
    /// The input at hand.
    pub place: String,
    has_errors: bool,
    /// How many have been told.
    pub errors: usize,
}

impl Report {
    pub fn warn(&self, message: impl Display) {
        tell("warning", format_args!("{}: {message}", self.place));
    }

    /// Goes on after bad input, and passes any other failure up.
    pub fn survive(&mut self, result: Result) -> Result {
        match result {
            Err(Failure::Input(cause) | Failure::Malformed(cause)) => {
                self.errors += 1;
                tell("error", format_args!("{}: {cause}", self.place));
            }
            Err(Failure::Reported) => {}
            _ => return result,
        }
        self.has_errors = true;
        Ok(())
    }

    /// The outcome of a run that ended with `result`. A closed pipe does not hide bad input.
    pub fn outcome(&self, result: Result) -> Result {
        let is_quiet = result.as_ref().err().is_none_or(Failure::is_closed_pipe);
        if self.has_errors && is_quiet { Err(Failure::Reported) } else { result }
    }
}

pub fn tell(severity: &str, message: impl Display) {
    let line = format!("kubewire: {severity}: {message}\n");
    let _nowhere_else_to_tell = io::stderr().write_all(line.as_bytes());
}

/// A path as a terminal may show it.
pub fn name_of(path: &Path) -> String {
    let name = path.to_string_lossy();
    if name.contains(char::is_control) { format!("{name:?}") } else { name.into_owned() }
}
