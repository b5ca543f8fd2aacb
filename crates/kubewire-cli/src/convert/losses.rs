//! What a conversion cannot keep.

use std::collections::HashSet;

use kubewire::{Format, Object};

use crate::failure::{Failure, Report, Result};

/// The most fields that are named for one file.
const MOST_NAMED: usize = 20;

pub struct Losses {
    to: Format,
    is_strict: bool,
    /// The fields that have been warned of, without their indexes.
    named: HashSet<String>,
    text: Text,
}

/// How far JSON has been checked for being UTF-8.
#[derive(Default)]
struct Text {
    checked_to: u64,
    /// The start of a character that the last chunk cut.
    cut: Vec<u8>,
    is_bad: bool,
}

impl Losses {
    pub fn new(to: Format, is_strict: bool) -> Losses {
        Losses { to, is_strict, named: HashSet::new(), text: Text::default() }
    }

    pub fn next_file(&mut self) {
        *self = Losses::new(self.to, self.is_strict);
    }

    pub fn check_object(&mut self, object: &Object, from: Format, report: &Report) -> Result {
        if (from == Format::Protobuf) == (self.to == Format::Protobuf) {
            return Ok(());
        }
        self.check(object.fields_lost_in(self.to), report)
    }

    /// Warns once of each of these unknown fields, or refuses them.
    pub fn check(&mut self, paths: Vec<String>, report: &Report) -> Result {
        let to = self.to;
        if self.is_strict && !paths.is_empty() {
            let more = if paths.len() > MOST_NAMED { ", ..." } else { "" };
            let paths = paths[..paths.len().min(MOST_NAMED)].join(", ");
            let message = format_args!("{to} would drop unknown fields: {paths}{more}");
            return Err(Failure::input(message));
        }
        for path in paths {
            if self.named.len() <= MOST_NAMED && self.named.insert(without_indexes(&path)) {
                match self.named.len() {
                    ..=MOST_NAMED => {
                        report.warn(format_args!("{to} drops the unknown field {path}"))
                    }
                    _ => report.warn(format_args!("{to} drops more unknown fields")),
                }
            }
        }
        Ok(())
    }

    /// JSON in another encoding reads, as it does in Go, but loses its characters beyond ASCII.
    pub fn check_text(
        &mut self,
        from: Format,
        chunk: &[u8],
        offset: u64,
        report: &Report,
    ) -> Result {
        let Some(offset) =
            (from == Format::Json).then(|| self.text.bad_byte(chunk, offset)).flatten()
        else {
            return Ok(());
        };
        let message = format!("the JSON is not UTF-8 (byte {offset}): save it as UTF-8");
        if self.is_strict {
            return Err(Failure::Input(message));
        }
        report.warn(format_args!("{message}, or such bytes become U+FFFD"));
        Ok(())
    }
}

impl Text {
    /// The offset of the first bad byte of the file, if it is in `chunk`, which starts at `offset`.
    fn bad_byte(&mut self, chunk: &[u8], offset: u64) -> Option<u64> {
        let seen = self.checked_to.saturating_sub(offset) as usize;
        let new = chunk.get(seen..).filter(|_| !self.is_bad)?;
        self.checked_to = offset + chunk.len() as u64;
        let mut joined = std::mem::take(&mut self.cut);
        let text = if joined.is_empty() {
            new
        } else {
            joined.extend_from_slice(new);
            &joined
        };
        let error = str::from_utf8(text).err()?;
        let rest = &text[error.valid_up_to()..];
        self.is_bad = error.error_len().is_some();
        self.cut = rest.to_vec();
        self.is_bad.then(|| self.checked_to - rest.len() as u64)
    }
}

fn without_indexes(path: &str) -> String {
    path.split('[').map(|part| part.trim_start_matches(char::is_numeric)).collect()
}
