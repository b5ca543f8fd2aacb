//! The keys and values of etcd, and the lines that `etcdctl` prints around them.

use std::path::Path;

use kubewire::{Format, Place};

use super::{ENCRYPTED, KeyValue, Splitter, Value};
use crate::failure::{Failure, Result};
use crate::snapshot::Snapshot;
use crate::spool::Spool;

/// The apiserver's one key outside its prefix. It holds a number or nothing.
const COMPACTION_KEY: &[u8] = b"compact_rev_key";

impl Splitter<'_> {
    /// The line at `at`, if it is short and is text, and its length with its end.
    fn line_at(&mut self, at: usize) -> Option<(String, usize)> {
        let len = self.source.span(at, |byte| !byte.is_ascii_control());
        let end = [&b"\n"[..], b"\r\n"].into_iter().find(|end| self.source.has(at + len, end))?;
        let line = str::from_utf8(&self.source.peek(0)[at..at + len]).ok()?;
        Some((line.to_owned(), len + end.len()))
    }

    /// The length of a line that holds no value: the type of an event, a count or a revision.
    fn remark_len(&mut self) -> Option<usize> {
        self.source.byte(0).filter(u8::is_ascii_alphanumeric)?;
        let (line, len) = self.line_at(0)?;
        let number = line.strip_prefix("progress notify: ").unwrap_or(&line);
        let is_word = matches!(line.as_bytes(), b"PUT" | b"DELETE" | COMPACTION_KEY);
        (is_word || number.parse::<u64>().is_ok()).then_some(len)
    }

    pub(super) fn skip_remark(&mut self) -> bool {
        self.remark_len().map(|len| self.source.skip(len)).is_some()
    }

    /// The length of the line at `at`, if it is a key. A line of base64 can start with `/` too, so
    /// what follows it decides, unless it starts as other keys do.
    pub(super) fn key_len(&mut self, at: usize) -> Option<usize> {
        self.source.byte(at).filter(|first| *first == b'/' || first.is_ascii_alphanumeric())?;
        let (line, len) = self.line_at(at)?;
        let prefix = self.last_prefix.as_deref().unwrap_or(b"/registry/");
        let is_path = line.starts_with('/') && !line.starts_with("//") && !line.starts_with("/*");
        let is_key = self.is_key_due
            || line.as_bytes().starts_with(prefix)
            || (is_path || !line.contains([' ', ':'])) && self.signature(at + len).is_some()
            || is_path && (self.source.has(at + len, b"{") || self.source.has(at + len, b"\n"));
        is_key.then_some(len)
    }

    /// Reads a key whose line has `len` bytes, and its value.
    pub(super) fn plain_record(&mut self, len: usize) -> Result {
        let start = self.source.place;
        let key = self.source.skip(len).trim_ascii_end().to_vec();
        let first_part =
            key.iter().skip(1).position(|&byte| byte == b'/').map_or(key.len(), |at| at + 2);
        (self.last_prefix, self.is_key_due) = (Some(key[..first_part].to_vec()), false);
        let is_text =
            self.line_at(0).is_some() || self.source.span(0, |it| !it.is_ascii_control()) > 64;
        let format =
            self.signature(0).unwrap_or(if is_text { Format::Yaml } else { Format::Protobuf });
        let value = match self.source.byte(0) {
            None => Err(Failure::Malformed("truncated: the input ends after the key".to_owned())),
            Some(b'\n' | b'\r') => Ok(self.begin(format)),
            _ if self.source.has(0, b"{\"") => self.cut_lines(Format::Json, |_| true),
            _ if format == Format::Yaml => self.cut_lines(format, Self::ends_text_value),
            _ => self.cut_binary(format).and_then(|(value, has_end)| match has_end {
                true => Ok(value),
                false => {
                    Err(Failure::Malformed("truncated: the input ends inside the value".to_owned()))
                }
            }),
        };
        match value {
            Err(damage @ Failure::Malformed(_)) => self.stop(
                start,
                damage.within(format_args!("key {:?}", String::from_utf8_lossy(&key))),
            ),
            value => self.record(&key, value?),
        }
    }

    /// A line that is not text ends it too, so that no search goes through a damaged payload.
    fn ends_text_value(&mut self) -> bool {
        let len = self.source.line_len();
        let is_binary = self.source.peek(len)[..len]
            .iter()
            .any(|it| it.is_ascii_control() && !it.is_ascii_whitespace());
        is_binary || self.key_len(0).is_some() || self.remark_len().is_some()
    }

    /// Reads a value whose length etcd has given.
    pub(super) fn pair(&mut self, KeyValue { key, value }: KeyValue) -> Result {
        let format = Format::detect(&value).unwrap_or(Format::Protobuf);
        self.record(
            &key,
            Value { format, bytes: Spool::of(value), start: Place::default(), key: None },
        )
    }

    fn record(&mut self, key: &[u8], mut value: Value) -> Result {
        if key == COMPACTION_KEY
            || !key.starts_with(self.options.key_prefix.unwrap_or("").as_bytes())
        {
            return Ok(());
        }
        let key = value.key.insert(String::from_utf8_lossy(key).into_owned());
        self.values.report().place = format!("{}, key {key:?}", self.name);
        let is_other = |from: &Format| {
            *from != value.format && (*from, value.format) != (Format::Yaml, Format::Json)
        };
        let read = match self.options.from.filter(is_other) {
            _ if value.bytes.len() == 0 => {
                self.values.report().warn("the key has no value");
                self.has_bare_key = true;
                Ok(())
            }
            Some(from) if !value.bytes.buffer.starts_with(ENCRYPTED) => {
                Err(Failure::input(format_args!("expected {from}")))
            }
            _ => self.offer(&value)?,
        };
        self.has_offered |= value.bytes.len() > 0;
        self.is_key_due = value.bytes.len() > 0
            && value.format != Format::Yaml
            && !matches!(read, Err(Failure::Malformed(_)));
        self.settle(read)?;
        self.values.report().place.clone_from(&self.name);
        Ok(())
    }

    pub(super) fn snapshot(&mut self, path: &Path) -> Result {
        let in_place = (self.is_file && !self.source.is_gzip).then_some(path);
        let mut snapshot = Snapshot::open(in_place, &mut self.source, self.values.report())?;
        let index = snapshot.index(self.options.is_lossy, self.values.report())?;
        self.values.history(index.old_count, index.old_bytes);
        for (key, extent) in index.live {
            if key.starts_with(self.options.key_prefix.unwrap_or("").as_bytes()) {
                let pair = snapshot.read(extent, self.options.is_lossy, self.values.report())?;
                pair.map(|pair| self.pair(pair)).transpose()?;
            }
        }
        Ok(())
    }
}
