//! Writes only the fields that are set, and those that are asked for.

use super::pointers::{Place, Pointers};
use crate::codec::json::write::{Unwritable, Writer};
use crate::codec::serde::selection::is_always_set;
use crate::error::{Result, Segment, at_index, within};
use crate::reflect::json_form::{Shown, shown};
use crate::reflect::{AnyMessage, Ref};
use crate::schema::{Form, INLINE, Label};
use crate::syntax::json::printable::printable;
use crate::syntax::json::text::{write_str, write_string};
use crate::{RawJson, Str};

pub(super) fn write(message: &dyn AnyMessage, explicit: &Pointers<'_>) -> Result<RawJson> {
    let mut out = Vec::new();
    let mut body = Body { json: Writer { out: &mut out, unwritable: Unwritable::Refuse } };
    let wanted = Some(explicit.root());
    match message.info().type_name() {
        Some(name) if message.info().form == Form::Object => {
            body.json.type_name(name);
            body.members(message, wanted)?;
            body.json.close(0, b'{', b'}');
        }
        _ => body.value(Ref::Message(message), wanted)?,
    }
    explicit.check_reached(message.info().name)?;
    Ok(RawJson::from_checked(printable(&out).as_bytes()))
}

/// Where a value is among the explicit pointers, if any leads to it.
type Wanted<'p> = Option<Place<'p>>;

struct Body<'o> {
    json: Writer<'o>,
}

impl Body<'_> {
    fn value(&mut self, value: Ref<'_>, wanted: Wanted<'_>) -> Result<()> {
        // The unions of a CRD's schema stand for the schemas that they hold.
        if let Ref::Message(union) = value
            && matches!(union.info().form, Form::SchemaOrBool | Form::SchemaOrList)
            && let Shown::Field(_, held) = shown(union)
        {
            return self.value(held, wanted);
        }
        let start = self.json.out.len();
        let brackets = match value {
            Ref::Message(message) if message.info().form == Form::Object => {
                self.members(message, wanted)?;
                b"{}"
            }
            Ref::List(list) => {
                for (index, item) in list.items().enumerate() {
                    self.json.out.push(b',');
                    let wanted = wanted.and_then(|place| place.item(index));
                    self.value(item, wanted).map_err(at_index(index))?;
                }
                b"[]"
            }
            Ref::Map(map) => {
                map.try_for_each(&mut |key, value| self.entry(key, value, wanted))?;
                b"{}"
            }
            _ => return self.json.value(value),
        };
        // Everything was written after a comma, and the first comma becomes the bracket.
        self.json.close(start, brackets[0], brackets[1]);
        Ok(())
    }

    fn entry(&mut self, key: &Str, value: Ref<'_>, wanted: Wanted<'_>) -> Result<()> {
        self.json.out.push(b',');
        write_str(self.json.out, key);
        self.json.out.push(b':');
        let written = self.value(value, wanted.and_then(|place| place.member(key)));
        written.map_err(|error| error.within(Segment::Key(key.clone())))
    }

    fn members(&mut self, message: &dyn AnyMessage, wanted: Wanted<'_>) -> Result<()> {
        let set_fields = if is_always_set(message.info()) { !0 } else { message.set_fields() };
        for (index, field) in message.info().fields.iter().enumerate() {
            let value = message.field(index);
            if let (Ref::Message(inner), true) = (value, field.has(INLINE)) {
                self.members(inner, wanted)?;
                continue;
            }
            let wanted = wanted.and_then(|place| place.member(field.json_name));
            let is_managed = field.message().is_some_and(|item| item.is_managed_fields_entry());
            if wanted.is_none() && (set_fields >> index & 1 == 0 || is_managed) {
                continue;
            }
            let start = self.json.out.len();
            self.json.out.push(b',');
            write_string(self.json.out, field.json_name.as_bytes());
            self.json.out.push(b':');
            let value_start = self.json.out.len();
            self.value(value, wanted).map_err(within(field.json_name))?;

            // A message that is not behind an `Option` is set only if something in it is.
            let is_unset = match (field.label, field.message(), &self.json.out[value_start..]) {
                (Label::Plain, Some(inner), b"{}") => inner.form == Form::Object,
                (Label::Plain, Some(_), b"null" | b"[]" | b"\"\"") => {
                    !crate::reflect::holds_anything(message, index)
                }
                _ => false,
            };
            if is_unset && wanted.is_none() {
                self.json.out.truncate(start);
            }
        }
        self.json.out.extend_from_slice(message.unknown().json());
        Ok(())
    }
}
