//! `kubewire inspect`.

use std::path::PathBuf;

use kubewire::protobuf::Entry;

use crate::envelope::{MAGIC, object_len, skip_to_value};
use crate::failure::{Failure, Report, Result, tell};
use crate::output::Output;
use crate::source::{Source, input_name};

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

pub fn run(options: &Options) -> Result {
    let (mut output, mut report) = (Output::stdout(), Report::default());
    report.place = input_name(&options.file);
    let listed = list(options, &mut output, &mut report);
    report.survive(listed)?;
    output.commit()?;
    report.outcome()
}

fn list(options: &Options, output: &mut Output, report: &mut Report) -> Result {
    let mut source = Source::open(&options.file)?;
    if !skip_to_value(&mut source)? {
        return Err(Failure::input("the input is empty"));
    }
    let mut has_hidden = false;
    while skip_to_value(&mut source)? {
        let len = match source.peek(MAGIC.len())?.starts_with(MAGIC) {
            true => object_len(&mut source, MAGIC.len())?,
            false => source.peek(usize::MAX)?.len(),
        };
        let base = source.offset();
        if base > 0 {
            report.place = format!("{}, from byte {base}", input_name(&options.file));
        }
        for entry in kubewire::protobuf::inspect(&source.at_hand()[..len]) {
            match entry {
                Ok(entry) => {
                    let is_hidden = entry.is_sensitive() && !options.show_secrets;
                    has_hidden |= is_hidden;
                    output.buffer.extend(line(&entry, base, is_hidden).bytes());
                    output.flush_if_full()?;
                }
                Err(error) => {
                    // Input that is no protobuf at all has no tree to mark.
                    if let Some(offset) = error.offset().filter(|offset| *offset > 0) {
                        output
                            .buffer
                            .extend(format!("{:>8}  !! {error}\n", base + offset as u64).bytes());
                    }
                    output.flush()?;
                    report.survive(Err(error.into()))?;
                }
            }
        }
        source.consume(len);
    }
    output.flush()?;
    if has_hidden && output.is_terminal {
        tell("note", "--show-secrets shows the hidden values");
    }
    Ok(())
}

fn line(entry: &Entry<'_>, base: u64, is_hidden: bool) -> String {
    let (offset, indent) = (base + entry.offset() as u64, 2 * entry.depth());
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
