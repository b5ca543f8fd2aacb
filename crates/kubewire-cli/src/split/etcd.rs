//! What `etcdctl get` and `etcdctl watch` print around values.

use std::collections::BTreeMap;

use base64::prelude::{BASE64_STANDARD, Engine};
use kubewire::api::runtime::RawExtension;
use kubewire::{Decoder, Format};
use memchr::memmem;
use serde::de::IgnoredAny;

use super::{Items, Splitter};
use crate::failure::{Failure, Result};
use crate::source::Source;

const LONGEST_KEY: usize = 4096;

/// The apiserver's one key outside its prefix. It holds a number or nothing.
const COMPACTION_KEY: &[u8] = b"compact_rev_key";

/// The members that stand in front of the values in `etcdctl`'s JSON.
const REPLY_MEMBERS: [&str; 6] = ["header", "count", "more", "kvs", "Header", "Events"];

/// A key and its value in `etcdctl`'s JSON, or an event that has them.
#[derive(Default, serde::Deserialize)]
#[serde(default)]
struct Pair {
    key: String,
    value: String,
    kv: Option<Box<Pair>>,
}

impl Splitter<'_> {
    /// The length of the line at `at` if it is a key: a path, or a word in front of a value.
    pub(super) fn key_len(&mut self, at: usize) -> Option<usize> {
        let source = &mut self.source;
        source.byte(at).filter(|first| *first == b'/' || first.is_ascii_alphanumeric())?;
        let mut places = at..at + LONGEST_KEY;
        let end = places.find(|&at| source.byte(at).is_none_or(|byte| byte.is_ascii_control()))?;
        let next = end + [&b"\n"[..], b"\r\n"].iter().find(|ending| source.has(end, ending))?.len();
        let key = str::from_utf8(&source.at_hand()[at..end]).ok()?.to_owned();
        let is_word = !key.contains(' ') && !key.ends_with(':');
        let is_key = match key.as_bytes() {
            [b'/', b'/' | b'*', ..] | [b'k', b'8', b's', b':', ..] => false,
            [b'/', ..] => {
                // Among JSON lines, a path is more likely to be a stray line of a log.
                let is_likely = self.last != Some(Format::Json) || key.starts_with("/registry/");
                is_word && is_likely || self.is_dump || self.has_signature(next)
            }
            COMPACTION_KEY => true,
            b"PUT" | b"DELETE" if self.is_dump || source.has(next, b"/") => true,
            _ => {
                is_word && (self.has_signature(next) || self.is_dump && self.source.has(next, b"{"))
            }
        };
        is_key.then_some(next - at)
    }

    /// Passes over a key, if one is at hand, and says whether a value is.
    pub(super) fn etcd_key(&mut self) -> Result<bool> {
        let Some(len) = self.key_len(0) else { return Ok(true) };
        let key = self.source.at_hand()[..len].trim_ascii_end().to_vec();
        self.source.consume(len);
        self.is_dump = true;
        if key == COMPACTION_KEY {
            let len = self.source.line_end(0, LONGEST_KEY);
            self.source.consume(len);
        }
        if let COMPACTION_KEY | b"PUT" | b"DELETE" = &*key {
            return Ok(false);
        }
        self.name_by(&key);
        match self.source.byte(0) {
            Some(b'\n' | b'\r') => self.pieces.report().warn("the key has no value"),
            Some(_) => return Ok(true),
            None => self.settle(Err(Failure::input("truncated: the input ends after the key")))?,
        }
        Ok(false)
    }

    fn name_by(&mut self, key: &[u8]) {
        self.pieces.report().place =
            format!("{}, key {:?}", self.name, String::from_utf8_lossy(key));
        self.has_key = true;
    }

    /// Reads the JSON at hand, of which `len` bytes are known, if `etcdctl -w json` wrote it.
    pub(super) fn etcd_reply(&mut self, len: usize) -> Result<bool> {
        let start = &self.source.at_hand()[..len.min(1024)];
        if memmem::find(start, b"eader\"").is_none() {
            return Ok(false);
        }
        let values = ["\"kvs\"", "\"Events\""]
            .iter()
            .find_map(|name| Some(memmem::find(start, name.as_bytes())? + name.len()));
        let outline = values.map_or(start.to_vec(), |end| [&start[..end], b":0}"].concat());
        let members = serde_json::from_slice::<BTreeMap<&str, IgnoredAny>>(&outline);
        if !members.is_ok_and(|members| members.keys().all(|name| REPLY_MEMBERS.contains(name))) {
            return Ok(false);
        }
        self.last = Some(Format::Json);
        self.source.consume(values.unwrap_or(len));
        if values.is_some() {
            // Under another name for its values, the reply is a list.
            let mut items = Items::new(&self.source, Format::Json, Decoder::new(), None, false);
            items.insert(&self.source, br#"{"items""#);
            while let Some(item) = items.next(&mut self.source) {
                let is_fatal = item.as_ref().is_err_and(|error| error.item().is_none());
                let read = item.map_err(|error| items.explain(&error));
                let read = read.and_then(|item| self.pair(&item));
                self.settle(read)?;
                self.pieces.report().place.clone_from(&self.name);
                if is_fatal {
                    self.skip_text();
                }
            }
        }
        Ok(true)
    }

    fn pair(&mut self, item: &RawExtension) -> Result {
        let pair: Pair = serde_json::from_slice(item.raw.as_bytes())
            .map_err(|_| Failure::input("expected a key and a value of etcd, as strings"))?;
        let pair = pair.kv.as_deref().unwrap_or(&pair);
        let decode = |text: &str, noun: &str| {
            let decoded = BASE64_STANDARD.decode(text);
            decoded.map_err(|_| Failure::input(format_args!("a {noun} of etcd is not base64")))
        };
        let key = decode(&pair.key, "key")?;
        self.name_by(&key);
        let value = decode(&pair.value, "value")?;
        if key == COMPACTION_KEY {
            return Ok(());
        }
        if value.is_empty() {
            self.pieces.report().warn("the key has no value");
            return Ok(());
        }
        // This refuses an encrypted value, in which there is then nothing to search for.
        Format::detect(&value)?;
        Splitter::new(Source::of(value), None, self.pieces).run()
    }
}
