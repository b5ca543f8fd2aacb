//! What a conversion cannot keep.

use std::collections::HashSet;

use kubewire::{Encode, Encoder, FieldProblem, Format, Object};
use memchr::memmem;

use crate::failure::{Failure, Report, Result};

/// The most fields that are named for one file.
const MOST_NAMED: usize = 20;

const BAD_BYTE_IN_JSON: &str = r"\ufffd";

pub struct Losses {
    to: Format,
    pub is_strict: bool,
    /// The warnings about fields so far, without their indexes.
    named: HashSet<String>,
    text: Text,
    has_bad_string: bool,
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
        Losses {
            to,
            is_strict,
            named: HashSet::new(),
            text: Text::default(),
            has_bad_string: false,
        }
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
            self.warn_once(format!("{to} drops the unknown field {path}"), report);
        }
        Ok(())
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

    fn warn_once(&mut self, message: String, report: &Report) {
        if self.named.len() <= MOST_NAMED && self.named.insert(without_indexes(&message)) {
            match self.named.len() {
                ..=MOST_NAMED => report.warn(message),
                _ => report.warn("more fields are dropped"),
            }
        }
    }

    /// A string in protobuf may be any bytes. `written` is `object` in the format `to`.
    pub fn check_strings(
        &mut self,
        object: &impl Encode,
        to: Format,
        written: &[u8],
        report: &Report,
    ) -> Result {
        let replacement = match to {
            Format::Json => BAD_BYTE_IN_JSON,
            Format::Yaml => "\u{fffd}",
            _ => return Ok(()),
        };
        if self.has_bad_string
            || memmem::find(written, replacement.as_bytes()).is_none()
            || !has_bad_string(object)?
        {
            return Ok(());
        }
        let message = "a string is not UTF-8";
        if self.is_strict {
            return Err(Failure::input(format_args!("{message}, which {to} cannot hold")));
        }
        self.has_bad_string = true;
        report.warn(format_args!("{message}: in {to} its bad bytes become U+FFFD"));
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

/// Whether the JSON has more escapes for bad bytes than the object itself spells out.
fn has_bad_string(object: &impl Encode) -> Result<bool> {
    let escapes = |format| -> Result<usize> {
        Ok(memmem::find_iter(&Encoder::new(format).to_vec(object)?, BAD_BYTE_IN_JSON).count())
    };
    Ok(escapes(Format::Json)? > escapes(Format::Protobuf)?)
}

fn without_indexes(path: &str) -> String {
    path.split('[').map(|part| part.trim_start_matches(char::is_numeric)).collect()
}
