//! What a conversion cannot keep.

use kubewire::{Encode, Format, Object};

use super::Converter;
use super::replacements::{Replacements, has_bad_string, may_have_replaced};
use crate::failure::{Failure, Result};
use crate::flaws::MOST_NAMED;
use crate::split::Value;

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

    /// A string in protobuf or CBOR may be any bytes. `written` is `object` in the format `to`.
    pub(super) fn check_strings(
        &mut self,
        object: &impl Encode,
        [from, to]: [Format; 2],
        written: &[u8],
    ) -> Result {
        if !may_have_replaced([from, to], written) || !has_bad_string(object, from)? {
            return Ok(());
        }
        self.lose_bad_bytes(to)
    }

    pub(super) fn check_replacements(&mut self, replacements: Replacements) -> Result {
        if replacements.show_a_loss() { self.lose_bad_bytes(self.task.format) } else { Ok(()) }
    }

    fn lose_bad_bytes(&mut self, to: Format) -> Result {
        let loss = format!("a string is not UTF-8: in {to} its bad bytes become U+FFFD");
        self.flaws.lose(loss, &self.report)
    }

    /// Checks the strings of `object`, which is the output from `start` on, and takes that back if
    /// they are refused.
    pub(super) fn check_written(
        &mut self,
        object: &impl Encode,
        input: &Value,
        start: usize,
    ) -> Result {
        let mut buffer = std::mem::take(&mut self.output.buffer);
        let checked = Replacements::of(input).and_then(|mut replacements| {
            self.check_strings(object, [input.format, self.task.format], &buffer[start..])?;
            replacements.add(object, &buffer[start..])?;
            self.check_replacements(replacements)
        });
        if checked.is_err() {
            buffer.truncate(start);
        }
        self.output.buffer = buffer;
        checked
    }
}
