//! What any reader loses of well-formed JSON, whatever its schema: the first of two values with
//! one key, and text that is not Unicode.

use std::collections::HashSet;
use std::io::Read;

use crate::failure::{Failure, Result};

/// No decoder reads deeper.
const MOST_LEVELS: usize = 10_000;
const READ_SIZE: usize = 64 << 10;
/// Up to this many keys of an object are compared in turn, and the others are hashed.
const FEW_KEYS: usize = 32;

/// `offset` is that of `json` in its file. It stops in an item far over `item_size`, which is refused
/// anyway, so that its memory is bounded.
pub fn find_losses(
    mut json: impl Read,
    offset: usize,
    item_size: usize,
    lose: &mut dyn FnMut(String) -> Result,
) -> Result {
    let (keys, open, text) = (Keys::default(), Vec::new(), &mut Vec::new());
    let mut search = Search { open, keys, offset, item_len: 0, lose };
    while search.item_len.max(text.len()) / 2 <= item_size && search.open.len() <= MOST_LEVELS {
        // A long string is searched for its end again each time, so what is read must double.
        let mut more = json.by_ref().take(READ_SIZE.max(text.len()) as u64);
        if more.read_to_end(text).map_err(Failure::temporary_file)? == 0 {
            break;
        }
        let len = search.take(text)?;
        text.drain(..len);
        search.offset += len;
    }
    Ok(())
}

enum Open {
    Array(usize),
    Object {
        /// Its first among the [`Keys`].
        first: usize,
        is_key_due: bool,
        /// Its keys past the first few, of which only the last stays among the others too.
        further: Option<HashSet<Vec<u8>>>,
    },
}

/// Those of the open objects.
#[derive(Default)]
struct Keys {
    bytes: Vec<u8>,
    spans: Vec<(usize, usize)>,
}

impl Keys {
    fn from(&self, first: usize) -> impl Iterator<Item = &[u8]> {
        self.spans[first..].iter().map(|&(start, end)| &self.bytes[start..end])
    }

    fn push(&mut self, key: &[u8]) {
        self.spans.push((self.bytes.len(), self.bytes.len() + key.len()));
        self.bytes.extend_from_slice(key);
    }

    fn truncate(&mut self, count: usize) {
        self.spans.truncate(count);
        self.bytes.truncate(self.spans.last().map_or(0, |&(_, end)| end));
    }
}

struct Search<'a> {
    open: Vec<Open>,
    keys: Keys,
    offset: usize,
    /// The bytes since an item of a list began, without those between tokens.
    item_len: usize,
    lose: &'a mut dyn FnMut(String) -> Result,
}

impl Search<'_> {
    /// Gives how much of `text` it has taken: all but a string that is cut.
    fn take(&mut self, text: &[u8]) -> Result<usize> {
        let (mut at, is_ascii) = (0, text.is_ascii());
        while let Some(&byte) = text.get(at) {
            let mut len = 1;
            match (byte, &mut self.open[..]) {
                (b' ', _) => len = text[at..].iter().take_while(|&&it| it == b' ').count(),
                (b'"', _) => {
                    let Some((string, has_escapes)) = string_of(&text[at..]) else { break };
                    self.string(string, at, is_ascii, has_escapes)?;
                    len = string.len();
                    self.item_len += len;
                }
                (b'[', _) => self.open.push(Open::Array(0)),
                (b'{', _) => {
                    let first = self.keys.spans.len();
                    self.open.push(Open::Object { first, is_key_due: true, further: None });
                }
                (b']' | b'}', _) => {
                    if let Some(Open::Object { first, .. }) = self.open.pop() {
                        self.keys.truncate(first);
                    }
                }
                (b',', [_, Open::Array(index)]) => (*index, self.item_len) = (*index + 1, 0),
                (b',', [.., Open::Array(index)]) => *index += 1,
                (b',', [.., Open::Object { is_key_due, .. }]) => *is_key_due = true,
                _ => {}
            }
            at += len;
        }
        Ok(at)
    }

    /// `string` has its quotes, and starts at `at`.
    fn string(&mut self, string: &[u8], at: usize, is_ascii: bool, has_escapes: bool) -> Result {
        let (start, mut unescaped) = (self.offset + at, None);
        if !is_ascii && let Err(error) = str::from_utf8(string) {
            let at = start + error.valid_up_to();
            (self.lose)(format!(
                "the JSON is not UTF-8 (byte {at}): save it as UTF-8, or such bytes become U+FFFD"
            ))?;
        } else if has_escapes {
            unescaped = serde_json::from_slice::<String>(string).ok();
            if unescaped.is_none() {
                (self.lose)(format!(
                    "half of a surrogate pair becomes U+FFFD (byte {})",
                    start + 1
                ))?;
            }
        }
        let Some(Open::Object { first, is_key_due: is_key_due @ true, further }) =
            self.open.last_mut()
        else {
            return Ok(());
        };
        let key = unescaped.as_ref().map_or(&string[1..string.len() - 1], String::as_bytes);
        let mut is_repeat = self.keys.from(*first).take(FEW_KEYS).any(|other| other == key);
        if self.keys.spans.len() >= *first + FEW_KEYS {
            is_repeat |= !further.get_or_insert_default().insert(key.to_vec());
            self.keys.truncate(*first + FEW_KEYS);
        }
        self.keys.push(key);
        *is_key_due = false;
        if is_repeat {
            let path = self.path();
            (self.lose)(format!("duplicate field {path}: a value is lost"))?;
        }
        Ok(())
    }

    fn path(&self) -> String {
        let (mut steps, mut end) = (Vec::new(), self.keys.spans.len());
        for level in self.open.iter().rev() {
            steps.push(match *level {
                Open::Array(index) => format!("[{index}]"),
                Open::Object { first, .. } => {
                    let key = self.keys.from(first).take(end - first).last().unwrap_or_default();
                    end = first;
                    format!(
                        ".{}",
                        String::from_utf8_lossy(&key[..key.len().min(320)]).escape_debug()
                    )
                }
            });
        }
        let path = String::from_iter(steps.into_iter().rev());
        path.strip_prefix('.').unwrap_or(&path).to_owned()
    }
}

/// The string that starts `text`, if it ends there, and whether it has escapes.
fn string_of(text: &[u8]) -> Option<(&[u8], bool)> {
    let (mut at, mut has_escapes) = (1, false);
    loop {
        at += memchr::memchr2(b'"', b'\\', text.get(at..)?)?;
        if text[at] == b'"' {
            return Some((&text[..=at], has_escapes));
        }
        (at, has_escapes) = (at + 2, true);
    }
}
