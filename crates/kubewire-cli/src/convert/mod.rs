//! `kubewire convert`.

mod documents;
mod list;
mod losses;
mod shape;
mod strict;
mod watch;
mod yaml;

use std::path::{Path, PathBuf};

use kubewire::{Encode, Encoder, Format};

use self::losses::Losses;
use self::shape::Shape;
use crate::envelope::skip_to_value;
use crate::failure::{Failure, Report, Result, tell};
use crate::output::Output;
use crate::source::{Source, input_name};

/// Convert objects, lists and watches from any format to another
///
/// The format and the shape of the input are found out from its bytes. It may be gzipped, have a
/// byte order mark, be UTF-16, or come from `etcdctl get`.
#[derive(clap::Args)]
pub struct Options {
    /// The format to write
    #[arg(short, long, value_name = "FORMAT", ignore_case = true)]
    to: Target,

    /// Indent JSON
    #[arg(long)]
    pretty: bool,

    /// Fail on unknown fields that would be dropped, duplicate keys, and text that is not UTF-8
    #[arg(long)]
    strict: bool,

    /// Write to this file, which changes only if everything converts
    #[arg(short, long, value_name = "FILE", default_value = "-", hide_default_value = true)]
    output: PathBuf,

    /// The inputs; - is standard input
    #[arg(value_name = "FILE", default_value = "-")]
    files: Vec<PathBuf>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Target {
    Json,
    #[value(alias = "yml")]
    Yaml,
    #[value(alias = "pb", alias = "proto")]
    Protobuf,
    Cbor,
}

struct Converter {
    format: Format,
    pretty: bool,
    output: Output,
    report: Report,
    losses: Losses,
    /// How many objects and lists have been written.
    documents: usize,
    /// Indented JSON has no final newline.
    is_inside_line: bool,
}

pub fn run(options: &Options) -> Result {
    let format = match options.to {
        Target::Json => Format::Json,
        Target::Yaml => Format::Yaml,
        Target::Protobuf => Format::Protobuf,
        Target::Cbor => Format::Cbor,
    };
    if options.pretty && format != Format::Json {
        return Err(Failure::Usage("--pretty goes only with --to json"));
    }
    let output = Output::create(&options.output)?;
    if output.is_terminal && matches!(format, Format::Protobuf | Format::Cbor) {
        return Err(Failure::Usage("not writing binary to a terminal: use -o FILE, or a pipe"));
    }
    let mut converter = Converter {
        format,
        pretty: options.pretty,
        output,
        report: Report::default(),
        losses: Losses::new(format, options.strict),
        documents: 0,
        is_inside_line: false,
    };
    for path in &options.files {
        let converted = converter.file(path);
        converter.report.survive(converted)?;
        converter.output.flush()?;
    }
    converter.finish()
}

impl Converter {
    fn file(&mut self, path: &Path) -> Result {
        self.report.place = input_name(path);
        self.losses.next_file();
        let mut source = Source::open(path)?;
        if !skip_to_value(&mut source)? {
            return Err(Failure::input("the input is empty"));
        }
        while skip_to_value(&mut source)? {
            if source.offset() > 0 {
                self.report.place = format!("{}, from byte {}", input_name(path), source.offset());
            }
            match Shape::of(&mut source)? {
                Shape::ProtobufObject => self.protobuf_object(&mut source)?,
                Shape::Documents(Format::Yaml) => self.yaml(&mut source)?,
                Shape::Documents(format) => self.documents(&mut source, format)?,
                Shape::Watch(format) => self.watch(&mut source, format)?,
                Shape::BigList(format, head) => self.list(&mut source, format, *head)?,
            }
        }
        Ok(())
    }

    fn encoder(&self) -> Encoder {
        Encoder::new(self.format).pretty(self.pretty)
    }

    /// Says whether input is left. What has been converted is written before waiting for more.
    fn wait_for_input(&mut self, source: &mut Source) -> Result<bool> {
        if source.at_hand().is_empty() {
            self.output.flush()?;
        }
        Ok(!source.peek(1)?.is_empty())
    }

    /// Checks the strings of `object`, which is the output from `start` on, and takes that back if
    /// they are refused.
    fn check_written(&mut self, object: &impl Encode, from: Format, start: usize) -> Result {
        if from != Format::Protobuf {
            return Ok(());
        }
        let buffer = &mut self.output.buffer;
        let checked =
            self.losses.check_strings(object, self.format, &buffer[start..], &self.report);
        checked.inspect_err(|_| buffer.truncate(start))
    }

    /// Reports an error that a stream goes on after, and passes any other up.
    fn stumble(&mut self, error: kubewire::Error) -> Result {
        match error.item() {
            Some(_) => self.report.survive(Err(error.into())),
            None => Err(error.into()),
        }
    }

    /// What must stand between the output so far and another object or list.
    fn separator(&self) -> &'static [u8] {
        match self.format {
            Format::Yaml if self.documents > 0 => b"---\n",
            _ if self.is_inside_line => b"\n",
            _ => b"",
        }
    }

    fn end_document(&mut self) {
        self.documents += 1;
        self.is_inside_line = self.pretty;
    }

    fn finish(mut self) -> Result {
        if self.is_inside_line && self.output.is_terminal {
            self.output.buffer.push(b'\n');
            self.output.flush()?;
        }
        self.report.outcome()?;
        if self.format == Format::Protobuf && self.documents > 1 {
            let message = "protobuf has no form for several objects: these stand one after \
                           another, which kubewire can read and an apiserver cannot";
            tell("warning", message);
        }
        self.output.commit()
    }
}
