//! What a conversion cannot keep.

use kubewire::{Encode, Encoder, Format, Object};
use memchr::memmem;

use super::Converter;
use crate::failure::{Failure, Result};
use crate::flaws::MOST_NAMED;

/// What JSON and YAML have in place of a byte that is not UTF-8.
const REPLACEMENT: &str = "\u{fffd}";

impl Converter {
    pub(super) fn check_object(&mut self, object: &Object, from: Format) -> Result {
        if (from == Format::Protobuf) == (self.task.format == Format::Protobuf) {
            return Ok(());
        }
        self.check_lost(object.fields_lost_in(self.task.format))
    }

    /// Warns once of each of these unknown fields, or refuses them.
    pub(super) fn check_lost(&mut self, paths: Vec<String>) -> Result {
        let to = self.task.format;
        if self.flaws.is_strict && !paths.is_empty() {
            let more = if paths.len() > MOST_NAMED { ", ..." } else { "" };
            let paths = paths[..paths.len().min(MOST_NAMED)].join(", ");
            let message =
                format_args!("{to} would drop unknown fields: {paths}{more}; --lossy allows that");
            return Err(Failure::input(message));
        }
        let loss = |path| format!("{to} drops the unknown field {path}");
        paths.into_iter().try_for_each(|path| self.flaws.lose(loss(path), &self.report))
    }

    /// A string in protobuf may be any bytes. `written` is `object` in the format `to`.
    pub(super) fn check_strings(
        &mut self,
        object: &impl Encode,
        to: Format,
        written: &[u8],
    ) -> Result {
        if !may_have_replaced(to, written) || !has_bad_string(object)? {
            return Ok(());
        }
        self.flaws.lose(
            format!("a string is not UTF-8: in {to} its bad bytes become U+FFFD"),
            &self.report,
        )
    }

    /// Checks the strings of `object`, which is the output from `start` on, and takes that back if
    /// they are refused.
    pub(super) fn check_written(
        &mut self,
        object: &impl Encode,
        from: Format,
        start: usize,
    ) -> Result {
        if from != Format::Protobuf {
            return Ok(());
        }
        let mut buffer = std::mem::take(&mut self.output.buffer);
        let checked = self.check_strings(object, self.task.format, &buffer[start..]);
        if checked.is_err() {
            buffer.truncate(start);
        }
        self.output.buffer = buffer;
        checked
    }
}

pub(super) fn may_have_replaced(to: Format, written: &[u8]) -> bool {
    matches!(to, Format::Json | Format::Yaml)
        && memmem::find(written, REPLACEMENT.as_bytes()).is_some()
}

/// Whether the JSON has more replacement characters than the object itself holds.
fn has_bad_string(object: &impl Encode) -> Result<bool> {
    let count = |format| -> Result<usize> {
        Ok(memmem::find_iter(&Encoder::new(format).lossy(true).to_vec(object)?, REPLACEMENT)
            .count())
    };
    Ok(count(Format::Json)? > count(Format::Protobuf)?)
}
