//! What any reader loses of well-formed JSON, whatever its schema: the first of two values with
//! one key, and text that is not Unicode.

use std::collections::HashSet;
use std::fmt::Write;
use std::io::{BufRead, Read};

use crate::failure::{Failure, Result};

enum Open {
    Array(usize),
    /// Its keys so far, and the last of them unless another is due.
    Object(HashSet<Vec<u8>>, Option<Vec<u8>>),
}

/// No decoder reads deeper.
const MOST_LEVELS: usize = 10_000;
/// How much is read at once between two strings.
const STRIDE: usize = 4096;

/// `offset` is that of `json` in its file. It stops in an item over `item_size`, which is refused
/// anyway, so that its memory is bounded.
pub fn find_losses(
    mut json: impl BufRead,
    mut offset: usize,
    item_size: usize,
    lose: &mut dyn FnMut(String) -> Result,
) -> Result {
    let (mut open, mut text, mut item_len) = (Vec::new(), Vec::new(), 0);
    let mut read = |text: &mut Vec<u8>, most: usize| {
        let room = most.saturating_sub(text.len()) as u64;
        json.by_ref().take(room).read_until(b'"', text).map_err(Failure::temporary_file)
    };
    while item_len / 2 <= item_size && open.len() <= MOST_LEVELS {
        text.clear();
        offset += read(&mut text, STRIDE)?;
        for byte in &text {
            item_len = match &open[..] {
                [_, Open::Array(_)] => 0,
                _ => item_len + usize::from(!byte.is_ascii_whitespace()),
            };
            match (byte, open.last_mut()) {
                (b'[', _) => open.push(Open::Array(0)),
                (b'{', _) => open.push(Open::Object(HashSet::new(), None)),
                (b']' | b'}', _) => drop(open.pop()),
                (b',', Some(Open::Array(index))) => *index += 1,
                (b',', Some(Open::Object(_, key))) => *key = None,
                _ => {}
            }
        }
        match text.last() {
            None => break,
            Some(b'"') => {}
            Some(_) => continue,
        }
        text.splice(.., *b"\"");
        let backslashes =
            |text: &[u8]| text.iter().rev().skip(1).take_while(|&&it| it == b'\\').count();
        while read(&mut text, item_size)? > 0 && backslashes(&text) % 2 == 1 {}
        if text.len() >= item_size {
            break;
        }
        item_len += text.len() - 1;
        let mut unescaped = None;
        if let Err(error) = str::from_utf8(&text) {
            let at = offset + error.valid_up_to() - 1;
            lose(format!(
                "the JSON is not UTF-8 (byte {at}): save it as UTF-8, or such bytes become U+FFFD"
            ))?;
        } else if text.contains(&b'\\') {
            unescaped = serde_json::from_slice::<String>(&text).ok();
            if unescaped.is_none() {
                lose(format!("half of a surrogate pair becomes U+FFFD (byte {offset})"))?;
            }
        }
        offset += text.len() - 1;
        if let Some(Open::Object(keys, last @ None)) = open.last_mut() {
            let key = unescaped.map_or_else(|| text[1..text.len().max(2) - 1].to_vec(), Vec::from);
            if !keys.insert(last.insert(key).clone()) {
                lose(format!("duplicate field {}: a value is lost", path(&open)))?;
            }
        }
    }
    Ok(())
}

fn path(open: &[Open]) -> String {
    let mut path = String::new();
    for level in open {
        let _never_fails = match level {
            Open::Array(index) => write!(path, "[{index}]"),
            Open::Object(_, key) => {
                let key = key.as_deref().unwrap_or_default();
                write!(
                    path,
                    ".{}",
                    String::from_utf8_lossy(&key[..key.len().min(320)]).escape_debug()
                )
            }
        };
    }
    path.strip_prefix('.').unwrap_or(&path).to_owned()
}
