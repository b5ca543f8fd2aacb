//! Writes only the fields that are set, and those that are asked for.

use crate::api::meta::v1::info::MANAGED_FIELDS_ENTRY;
use crate::error::{Error, Result, Segment, quote};
use crate::json::text::{write_str, write_string};
use crate::json::write::{Unwritable, Writer};
use crate::reflect::{AnyMessage, Ref};
use crate::schema::{Form, INLINE, Label};
use crate::{RawJson, Str};

pub(super) fn write(message: &dyn AnyMessage, explicit: &[&str]) -> Result<RawJson> {
    let mut body = Body { out: Vec::new(), reached: vec![false; explicit.len()] };
    let wanted: Vec<Wanted<'_>> = explicit.iter().copied().enumerate().collect();
    match message.info().type_name() {
        Some(name) if message.info().form == Form::Object => {
            body.out.extend_from_slice(br#"{"kind":"#);
            write_string(&mut body.out, name.kind.as_bytes());
            body.out.extend_from_slice(br#","apiVersion":"#);
            write_string(&mut body.out, name.api_version.as_bytes());
            body.members(message, &wanted)?;
            body.out.push(b'}');
        }
        _ => body.value(Ref::Message(message), &wanted)?,
    }
    match body.reached.iter().position(|reached| !reached) {
        Some(missed) => Err(Error::invalid_value(format_args!(
            "the JSON Pointer {} does not lead to a value of this {}",
            quote(explicit[missed].as_bytes()),
            message.info().name,
        ))),
        None => Ok(RawJson::from_checked(&body.out)),
    }
}

/// The position of an explicit pointer among the caller's, and what is left of it.
type Wanted<'p> = (usize, &'p str);

/// The pointers that go on through the member or item `name`.
fn through<'p>(wanted: &[Wanted<'p>], name: impl Fn(&str) -> bool) -> Vec<Wanted<'p>> {
    let step = |&(position, pointer): &Wanted<'p>| {
        let pointer = pointer.strip_prefix('/')?;
        let (token, rest) = pointer.split_at(pointer.find('/').unwrap_or(pointer.len()));
        name(&token.replace("~1", "/").replace("~0", "~")).then_some((position, rest))
    };
    wanted.iter().filter_map(step).collect()
}

struct Body {
    out: Vec<u8>,
    reached: Vec<bool>,
}

impl Body {
    fn value(&mut self, value: Ref<'_>, wanted: &[Wanted<'_>]) -> Result<()> {
        for &(position, rest) in wanted {
            self.reached[position] |= rest.is_empty();
        }
        let start = self.out.len();
        let brackets = match value {
            Ref::Message(message) if message.info().form == Form::Object => {
                self.members(message, wanted)?;
                b"{}"
            }
            Ref::List(list) => {
                for (index, item) in list.items().enumerate() {
                    self.out.push(b',');
                    let wanted = through(wanted, |token| token == index.to_string());
                    self.value(item, &wanted)
                        .map_err(|error| error.within(Segment::Index(index)))?;
                }
                b"[]"
            }
            Ref::Map(map) => {
                map.try_for_each(&mut |key, value| self.entry(key, value, wanted))?;
                b"{}"
            }
            _ => return Writer { out: &mut self.out, unwritable: Unwritable::Refuse }.value(value),
        };
        // Everything was written after a comma, and the first comma becomes the bracket.
        match self.out.get_mut(start) {
            Some(comma) => *comma = brackets[0],
            None => self.out.push(brackets[0]),
        }
        self.out.push(brackets[1]);
        Ok(())
    }

    fn entry(&mut self, key: &Str, value: Ref<'_>, wanted: &[Wanted<'_>]) -> Result<()> {
        self.out.push(b',');
        write_str(&mut self.out, key);
        self.out.push(b':');
        let written = self.value(value, &through(wanted, |token| token == key.as_str()));
        written.map_err(|error| error.within(Segment::Key(key.clone())))
    }

    fn members(&mut self, message: &dyn AnyMessage, wanted: &[Wanted<'_>]) -> Result<()> {
        let set_fields = message.set_fields();
        for (index, field) in message.info().fields.iter().enumerate() {
            let value = message.field(index);
            if let (Ref::Message(inner), true) = (value, field.has(INLINE)) {
                self.members(inner, wanted)?;
                continue;
            }
            let wanted = through(wanted, |token| token == field.json_name);
            let is_managed =
                field.message().is_some_and(|m| std::ptr::eq(m, &MANAGED_FIELDS_ENTRY));
            if wanted.is_empty() && (set_fields >> index & 1 == 0 || is_managed) {
                continue;
            }
            let start = self.out.len();
            self.out.push(b',');
            write_string(&mut self.out, field.json_name.as_bytes());
            self.out.push(b':');
            let value_start = self.out.len();
            let written = self.value(value, &wanted);
            written.map_err(|error| error.within(Segment::field(field.json_name)))?;

            // A message that is not behind an `Option` is set only if something in it is.
            let is_unset = match (field.label, field.message(), &self.out[value_start..]) {
                (Label::Plain, Some(inner), b"{}") => inner.form == Form::Object,
                (Label::Plain, Some(_), b"null" | b"[]" | b"\"\"") => {
                    !crate::reflect::holds_anything(message, index)
                }
                _ => false,
            };
            if is_unset && wanted.is_empty() {
                self.out.truncate(start);
            }
        }
        self.out.extend_from_slice(message.unknown().json());
        Ok(())
    }
}
