//! `kubewire convert`.

mod documents;
mod list;
mod losses;
mod replacements;

use std::path::PathBuf;

use kubewire::{Encoder, Format};

use crate::failure::{Failure, Result, tell};
use crate::format::FormatName;
use crate::output::Output;
use crate::read::{Inputs, Reader};

/// Convert objects, lists and watches from any format to another
///
/// The format and the shape of the input are found out from its bytes. It may be gzipped, have a
/// byte order mark, be UTF-16, be a snapshot of etcd, or come from `etcdctl`.
#[derive(clap::Args)]
pub struct Options {
    /// The format to write
    #[arg(short, long, value_name = "FORMAT", ignore_case = true)]
    to: FormatName,

    /// Indent JSON
    #[arg(long)]
    pretty: bool,

    /// Only warn of dropped unknown fields, duplicate keys, and text that is not UTF-8
    #[arg(long, overrides_with_all = ["strict", "lossy"])]
    lossy: bool,

    /// Fail on those, which is the default. The later of the two flags holds
    #[arg(long, overrides_with_all = ["strict", "lossy"])]
    strict: bool,

    /// Write to this file, which changes only if everything converts
    #[arg(short, long, value_name = "FILE", default_value = "-", hide_default_value = true)]
    output: PathBuf,

    #[command(flatten)]
    inputs: Inputs,
}

type Converter = Reader<Conversion>;

struct Conversion {
    format: Format,
    pretty: bool,
    /// How many objects and lists have been written.
    documents: usize,
    /// Indented JSON has no final newline.
    is_inside_line: bool,
}

pub fn run(options: &Options) -> Result {
    let format = Format::from(options.to);
    if options.pretty && format != Format::Json {
        return Err(Failure::Usage("--pretty goes only with --to json"));
    }
    let output = Output::create(&options.output)?;
    output.check_takes(format)?;
    let task = Conversion { format, pretty: options.pretty, documents: 0, is_inside_line: false };
    let mut converter = Converter::new(task, output, !options.lossy);
    let read = converter
        .files(&options.inputs, options.lossy)
        .and_then(|()| converter.end_line_on_terminal());
    converter.report.outcome(read)?;
    converter.finish()
}

impl Converter {
    /// It is lossy because `losses` has named each field, or refused the object.
    fn encoder(&self) -> Encoder {
        Encoder::new(self.task.format).pretty(self.task.pretty).lossy(true)
    }

    /// What must stand between the output so far and another object or list.
    fn separator(&self) -> &'static [u8] {
        match self.task.format {
            Format::Yaml if self.task.documents > 0 => b"---\n",
            _ if self.task.is_inside_line => b"\n",
            _ => b"",
        }
    }

    fn end_document(&mut self) {
        self.task.documents += 1;
        self.task.is_inside_line = self.task.pretty;
    }

    fn end_line_on_terminal(&mut self) -> Result {
        if self.task.is_inside_line && self.output.is_terminal {
            self.output.buffer.push(b'\n');
        }
        self.output.flush()
    }

    fn finish(self) -> Result {
        if self.task.format == Format::Protobuf && self.task.documents > 1 {
            let message = "protobuf has no form for several objects: these stand one after \
                           another, which kubewire can read and an apiserver cannot";
            tell("warning", message);
        }
        self.output.commit()
    }
}
