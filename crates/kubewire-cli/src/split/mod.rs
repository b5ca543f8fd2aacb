//! Cuts an input into its values.
//!
//! An input has one format, chosen from its start, and only a dump of etcd has one for each value.
//! After damage, reading goes on only from a boundary that the format itself gives, since a search
//! could find what was only an object's data. No decision rests on how many bytes have come so far.

mod binary;
mod dump;
mod replies;
mod text;

use std::fs::File;
use std::io;
use std::path::Path;

use kubewire::api::runtime::RawExtension;
use kubewire::stream::ListDecoder;
use kubewire::{Error, ErrorKind, Format, Limits, Place};

pub use self::replies::KeyValue;
use crate::failure::{Failure, Report, Result, name_of};
use crate::output::Output;
use crate::snapshot;
use crate::source::Source;
use crate::spool::{SharedFile, Spool, TOO_LARGE};

pub const MAGIC: &[u8] = b"k8s\0";
pub const ENCRYPTED: &[u8] = b"k8s:enc:";

/// An object, a list or a watch event, or what is left of one.
pub struct Value {
    pub format: Format,
    pub bytes: Spool,
    pub start: Place,
    /// Its key in etcd, by which the report names it.
    pub key: Option<String>,
}

impl Value {
    /// Whether it starts as a list, with an item that is within its own limit.
    fn has_items(&self) -> bool {
        let mut items = ListDecoder::<RawExtension>::new(self.format).read(self.bytes.reader());
        let is_of_item = |error: Error| error.item().is_some() && error.kind() != ErrorKind::Limit;
        items.next().is_some_and(|item| item.err().is_none_or(is_of_item))
    }
}

/// What takes the values of an input.
pub trait Values {
    fn report(&mut self) -> &mut Report;
    fn output(&mut self) -> &mut Output;
    fn value(&mut self, value: &Value) -> Result;
    /// Hears how many old revisions a snapshot has besides its values, and their bytes.
    fn history(&mut self, _count: usize, _bytes: usize) {}
}

#[derive(Clone, Copy)]
pub struct Options<'a> {
    pub from: Option<Format>,
    pub key_prefix: Option<&'a str>,
    /// Whether to take values of a damaged snapshot that may be out of date.
    pub is_lossy: bool,
}

struct Splitter<'a> {
    source: Source,
    values: &'a mut dyn Values,
    options: Options<'a>,
    /// What messages call the input.
    name: String,
    is_file: bool,
    /// The input again, so that a big value can be read from there a second time.
    original: Option<SharedFile>,
    has_offered: bool,
    has_bare_key: bool,
    json: text::Json,
    /// The first part of the last key of a plain dump.
    last_prefix: Option<Vec<u8>>,
    /// Whether its last value has surely ended, so that any line is the next key.
    is_key_due: bool,
}

/// Splits a file, or standard input for `-`, and reports what is bad in it.
pub fn file(path: &Path, options: Options<'_>, values: &mut dyn Values) -> Result {
    let name = if path == "-" { "standard input".to_owned() } else { name_of(path) };
    values.report().place.clone_from(&name);
    let source = match values.output().feeds(path) {
        true => {
            Err(io::Error::other("the input is also the output: use -o FILE to replace a file"))
        }
        false => Source::open(path),
    };
    let read = source.map_err(Failure::input).and_then(|source| {
        let (is_file, json) = (path != "-" && path.is_file(), text::Json::default());
        Splitter {
            source,
            values,
            options,
            name,
            is_file,
            original: is_file.then(|| File::open(path).ok().map(SharedFile::new)).flatten(),
            has_offered: false,
            has_bare_key: false,
            json,
            last_prefix: None,
            is_key_due: false,
        }
        .run(path)
    });
    values.report().survive(read)?;
    values.output().flush()
}

impl Splitter<'_> {
    fn run(mut self, path: &Path) -> Result {
        let read = if snapshot::starts(&mut self.source) {
            self.snapshot(path)
        } else if self.starts_protobuf_reply() {
            self.protobuf_replies()
        } else if self.skip_blanks().is_none() {
            Err(Failure::input("the input is empty"))
        } else if self.starts_json_reply() {
            self.json_replies()
        } else if self.is_file && self.source.has(257, b"ustar") {
            Err(Failure::input("this is a tar archive: unpack it first"))
        } else {
            self.sequence()
        };
        self.source.check().and(read)?;
        match self.options.key_prefix {
            _ if self.has_offered => Ok(()),
            _ if self.has_bare_key => Err(Failure::input("no key has a value")),
            Some(prefix) => Err(Failure::input(format_args!("no key starts with {prefix:?}"))),
            None => Ok(()),
        }
    }

    /// Values that stand one after another, with or without what `etcdctl` prints around them.
    fn sequence(&mut self) -> Result {
        let is_known = self.signature(0).or_else(|| self.weak_signature()).is_some();
        let mut format = (!is_known && self.starts_inside_json_line()).then_some(Format::Json);
        let mut is_dump = false;
        while let Some(line_ends) = self.skip_blanks() {
            // etcdctl puts a line end after each value, beyond the one that JSON has of its own.
            let may_change = format.is_none() || is_dump || line_ends > 0;
            let found = self.signature(0).or_else(|| self.weak_signature());
            if may_change && self.skip_remark() {
                is_dump = true;
            } else if let Some(len) = format.is_none().then(|| self.key_len(0)).flatten() {
                self.plain_record(len)?;
            } else if self.last_prefix.is_some() {
                return self.stop(self.source.place, Failure::input("expected a key of etcd"));
            } else {
                format = found.filter(|_| may_change).or(format);
                match (format, self.options.from) {
                    (None | Some(Format::Json), Some(Format::Yaml)) | (None, None) => {
                        return self.yaml();
                    }
                    (None, Some(Format::Json))
                    | (Some(Format::Json), None | Some(Format::Json)) => self.json()?,
                    (Some(format), from)
                        if found == Some(format) && from.is_none_or(|it| it == format) =>
                    {
                        is_dump |= self.source.has(0, ENCRYPTED);
                        self.binary(format)?;
                    }
                    (format, from) => {
                        let expected = from.or(format).unwrap_or(Format::Json);
                        return self.stop(
                            self.source.place,
                            Failure::input(format_args!("expected {expected}")),
                        );
                    }
                }
            }
        }
        Ok(())
    }

    /// An empty value that starts here.
    fn begin(&self, format: Format) -> Value {
        Value { format, bytes: Spool::default(), start: self.source.place, key: None }
    }

    /// The same, for one whose bytes are taken unchanged, as those of lines are not.
    fn begin_verbatim(&self, format: Format) -> Value {
        let in_file = |file| Spool::at(file, self.source.place.offset);
        Value {
            bytes: self.original.as_ref().map(in_file).unwrap_or_default(),
            ..self.begin(format)
        }
    }

    fn take(&mut self, value: &mut Value, len: usize) -> Result {
        let (before, limit) = (value.bytes.len(), Limits::new().input_size());
        value.bytes.buffer.extend_from_slice(self.source.skip(len));
        // Only a list can be longer, so there is no use in unpacking the rest.
        if before <= limit && before + len > limit && !value.has_items() {
            let from = value.start.offset;
            self.source
                .abandon(format!("{TOO_LARGE}: the bytes from byte {from} on were not read"));
        }
        value.bytes.spill()
    }

    /// Hands a value on. The inner result is its own, and has yet to be [settled](Self::settle).
    fn offer(&mut self, value: &Value) -> Result<Result> {
        // What is left of a YAML document can look whole.
        self.source.check()?;
        if self.options.key_prefix.is_some() && value.key.is_none() {
            return Err(Failure::input("--key needs a snapshot or a dump of etcd with its keys"));
        }
        self.has_offered = true;
        Ok(self.values.value(value))
    }

    /// Counts a value, and reports it if it is bad.
    fn settle(&mut self, read: Result) -> Result {
        self.source.place.index += 1;
        // The next value of a pipe may be long in coming.
        if read.is_err() || !self.is_file {
            self.values.output().flush()?;
        }
        self.values.report().survive(read)
    }

    /// Reports damage after which nothing says where the next value starts.
    fn stop(&mut self, start: Place, damage: Failure) -> Result {
        self.source.check()?;
        self.settle(Err(damage))?;
        self.values.report().place.clone_from(&self.name);
        let rest = io::copy(&mut self.source, &mut io::sink()).map_err(Failure::input)?;
        let (from, len) = (start.offset, self.source.place.offset - start.offset + rest as usize);
        Err(Failure::input(format_args!(
            "stopped: the {len} bytes from byte {from} on were not read"
        )))
    }
}
