//! What is wrong with an input that can still be read.

use std::collections::HashSet;

use kubewire::{FieldProblem, Format};

use crate::failure::{Failure, Report, Result};

/// The most fields that are named for one file.
pub const MOST_NAMED: usize = 20;

/// What has been said of one file.
#[derive(Default)]
pub struct Flaws {
    pub is_strict: bool,
    pub has_bad_string: bool,
    /// The warnings about fields so far, without their indexes.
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

impl Flaws {
    pub fn new(is_strict: bool) -> Flaws {
        Flaws { is_strict, ..Flaws::default() }
    }

    /// Warns once of each of these keys, whose values no format gets, or refuses them.
    pub fn check_keys(&mut self, problems: Vec<FieldProblem>, report: &Report) -> Result {
        for problem in problems {
            if self.is_strict {
                return Err(Failure::input(format_args!("{problem}: a value would be lost")));
            }
            self.warn_once(format!("{problem}: a value is lost"), report);
        }
        Ok(())
    }

    pub fn warn_once(&mut self, message: String, report: &Report) {
        if self.named.len() <= MOST_NAMED && self.named.insert(without_indexes(&message)) {
            match self.named.len() {
                ..=MOST_NAMED => report.warn(message),
                _ => report.warn("more fields are dropped"),
            }
        }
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
