//! `kubewire inspect`.

mod usage;

use std::path::PathBuf;

use kubewire::protobuf::Entry;
use kubewire::{Format, Place};

use self::usage::Usage;
use crate::failure::{Failure, Report, Result, tell};
use crate::output::Output;
use crate::split::{self, MAGIC, Value, Values};

/// Show protobuf field by field, or what fills a snapshot or a dump of etcd
#[derive(clap::Args)]
pub struct Options {
    /// Show credentials, and values that could hold one
    #[arg(long)]
    show_secrets: bool,

    /// Read only the keys of etcd that start with this. A single key is shown field by field too
    #[arg(long, value_name = "PREFIX")]
    key: Option<String>,

    /// The payload, or - for standard input
    #[arg(default_value = "-")]
    file: PathBuf,
}

struct Inspector {
    output: Output,
    report: Report,
    shows_secrets: bool,
    has_hidden: bool,
    has_tree: bool,
    /// How many values without a key were JSON or CBOR, as custom resources are.
    passed_over: usize,
    usage: Usage,
    /// The protobuf of the one key so far.
    only_value: Option<Vec<u8>>,
}

pub fn run(options: &Options) -> Result {
    let mut inspector = Inspector {
        output: Output::stdout(),
        report: Report::default(),
        shows_secrets: options.show_secrets,
        has_hidden: false,
        has_tree: false,
        passed_over: 0,
        usage: Usage::default(),
        only_value: None,
    };
    let reading =
        split::Options { from: None, key_prefix: options.key.as_deref(), is_lossy: false };
    let listed =
        split::file(&options.file, reading, &mut inspector).and_then(|()| inspector.finish());
    if inspector.has_hidden && inspector.output.is_terminal {
        tell("note", "--show-secrets shows the hidden values");
    }
    inspector.report.outcome(listed)
}

impl Values for Inspector {
    fn report(&mut self) -> &mut Report {
        &mut self.report
    }

    fn output(&mut self) -> &mut Output {
        &mut self.output
    }

    fn value(&mut self, value: &Value) -> Result {
        let bytes = value.bytes.whole()?;
        let Some(key) = &value.key else {
            if value.format == Format::Protobuf || value.format == Format::Yaml {
                self.has_tree = true;
                return self.tree(&bytes, value.start);
            }
            self.passed_over += 1;
            return Ok(());
        };
        self.only_value =
            (self.usage.is_empty() && bytes.starts_with(MAGIC)).then(|| bytes.to_vec());
        self.usage.add(key, &bytes);
        Ok(())
    }

    fn history(&mut self, count: usize, bytes: usize) {
        self.usage.history = Some((count, bytes));
    }
}

impl Inspector {
    fn finish(&mut self) -> Result {
        match self.passed_over {
            0 => {}
            count if self.has_tree => {
                tell("note", format!("values in JSON or CBOR, not shown: {count}"))
            }
            _ => self.report.survive(Err(Failure::input(
                "not Kubernetes protobuf: `convert` shows JSON and CBOR",
            )))?,
        }
        self.output.buffer.extend(self.usage.to_string().bytes());
        if let Some(bytes) = self.only_value.take() {
            self.output.buffer.push(b'\n');
            let listed = self.tree(&bytes, Place::default());
            self.report.survive(listed)?;
        }
        self.output.flush()
    }

    /// The last damage is left to the caller, who decides whether anything can follow it.
    fn tree(&mut self, bytes: &[u8], start: Place) -> Result {
        let mut listed = Ok(());
        for entry in kubewire::protobuf::inspect(bytes).starting_at(start) {
            let line = match entry {
                Ok(entry) => {
                    let is_hidden = entry.is_sensitive() && !self.shows_secrets;
                    self.has_hidden |= is_hidden;
                    line(&entry, is_hidden)
                }
                // Input that is no protobuf at all has no tree to mark.
                Err(error) if error.offset() <= Some(start.offset) => {
                    return Err(Failure::input(error));
                }
                Err(error) => {
                    let line = format!("{:>8}  !! {error}\n", error.offset().unwrap_or(0));
                    self.report.survive(std::mem::replace(&mut listed, Err(error.into())))?;
                    line
                }
            };
            self.output.buffer.extend(line.bytes());
            self.output.flush_if_full()?;
        }
        listed
    }
}

fn line(entry: &Entry<'_>, is_hidden: bool) -> String {
    let (offset, indent) = (entry.offset(), 2 * entry.depth());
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
