//! `kubewire inspect`.

use std::path::PathBuf;

use kubewire::protobuf::Entry;

use crate::failure::{Failure, Report, Result, tell};
use crate::output::Output;
use crate::split::{self, Piece, Pieces};

/// Show a protobuf object or watch as a tree of offsets, field numbers, names and values
#[derive(clap::Args)]
pub struct Options {
    /// Show credentials, and values that could hold one
    #[arg(long)]
    show_secrets: bool,

    /// The payload, or - for standard input
    #[arg(default_value = "-")]
    file: PathBuf,
}

struct Inspector {
    output: Output,
    report: Report,
    shows_secrets: bool,
    has_hidden: bool,
}

pub fn run(options: &Options) -> Result {
    let (output, report) = (Output::stdout(), Report::default());
    let mut inspector =
        Inspector { output, report, shows_secrets: options.show_secrets, has_hidden: false };
    let listed = split::file(&options.file, None, &mut inspector);
    if inspector.has_hidden && inspector.output.is_terminal {
        tell("note", "--show-secrets shows the hidden values");
    }
    inspector.report.outcome(listed)
}

impl Pieces for Inspector {
    fn report(&mut self) -> &mut Report {
        &mut self.report
    }

    fn output(&mut self) -> &mut Output {
        &mut self.output
    }

    fn whole(&mut self, piece: Piece<'_>) -> Result {
        let (base, mut listed) = (piece.start.offset, Ok(()));
        for entry in kubewire::protobuf::inspect(piece.bytes) {
            match entry {
                Ok(entry) => {
                    let is_hidden = entry.is_sensitive() && !self.shows_secrets;
                    self.has_hidden |= is_hidden;
                    self.output.buffer.extend(line(&entry, base, is_hidden).bytes());
                    self.output.flush_if_full()?;
                }
                Err(error) => {
                    let failure = piece.start.explain(&error, 0);
                    // Input that is no protobuf at all has no tree to mark.
                    let Some(offset @ 1..) = error.offset() else { return Err(failure) };
                    self.output
                        .buffer
                        .extend(format!("{:>8}  !! {failure}\n", base + offset).bytes());
                    self.output.flush()?;
                    self.report.survive(Err(failure))?;
                    listed = Err(Failure::Reported);
                }
            }
        }
        listed
    }
}

fn line(entry: &Entry<'_>, base: usize, is_hidden: bool) -> String {
    let (offset, indent) = (base + entry.offset(), 2 * entry.depth());
    let label = match (entry.number(), entry.name()) {
        (Some(number), Some(name)) => format!("{number} {name}: "),
        (Some(number), None) => format!("{number} (unknown): "),
        (None, _) => String::new(),
    };
    let value = match entry.value() {
        Some(_) if is_hidden => format!("<hidden>, {} bytes", entry.size()),
        Some(value) => value.to_string(),
        None => format!("{}, {} bytes", entry.message_type().unwrap_or_default(), entry.size()),
    };
    format!("{offset:>8}  {:indent$}{label}{value}\n", "")
}
