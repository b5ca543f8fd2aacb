//! Writes messages as Go's JSON.

use crate::error::{Error, ErrorKind, Result, Segment, limits};
use crate::reflect::json_form::Shown;
use crate::reflect::{AnyList, AnyMap, AnyMessage, Ref, indexes, json_form};
use crate::schema::type_meta::{Naming, TypeName};
use crate::schema::{FieldInfo, Form, INLINE, KEY_WIDTH, MessageInfo};
use crate::syntax::json::base64;
use crate::syntax::json::scan::Scanner;
use crate::syntax::json::text::{
    not_finite, write_checked, write_float, write_int, write_str, write_string,
};
use crate::{IntOrString, Limits, RawJson};

/// What to do with a value that protobuf can hold and JSON cannot.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Unwritable {
    Refuse,
    /// Also refuses raw JSON past the depth limit, which protobuf brings in unchecked. Indentation
    /// grows with the square of the depth.
    RefuseToIndent,
    AsString,
}

/// Appends compact JSON, without a final newline.
pub(crate) struct Writer<'o> {
    pub(crate) out: &'o mut Vec<u8>,
    pub(crate) unwritable: Unwritable,
}

/// A whole object and a final newline. It refuses nothing.
#[inline]
pub(crate) fn to_vec(message: &dyn AnyMessage) -> Vec<u8> {
    let mut out = Vec::with_capacity(1024);
    let mut writer = Writer { out: &mut out, unwritable: Unwritable::AsString };
    let _nothing_is_refused = writer.message(message, message.info().type_name());
    out.push(b'\n');
    out
}

/// The JSON of one value, in which a message does not say what it is.
#[inline]
pub(crate) fn json_of(value: Ref<'_>) -> Result<Vec<u8>> {
    let mut out = Vec::new();
    Writer { out: &mut out, unwritable: Unwritable::Refuse }.value(value)?;
    Ok(out)
}

impl Writer<'_> {
    /// `name` is written in front, for an object that says what it is.
    #[cfg_attr(not(debug_assertions), inline(always))]
    #[cfg_attr(debug_assertions, inline)]
    pub(crate) fn message(
        &mut self,
        message: &dyn AnyMessage,
        name: Option<TypeName<'_>>,
    ) -> Result<()> {
        let info = message.info();
        if info.form != Form::Object {
            return self.other_form(message);
        }
        // Every member is written after a comma, and the first comma becomes the brace.
        let start = self.out.len();
        if let Some(name) = name {
            self.type_name(name);
        }
        self.members(message, info)?;
        self.close(start, b'{', b'}');
        Ok(())
    }

    #[inline(never)]
    fn other_form(&mut self, message: &dyn AnyMessage) -> Result<()> {
        match json_form::shown(message) {
            Shown::Object => self.message(message, None),
            Shown::Field(field, value) => self.field(field, value),
            Shown::Text(text) => self.value(Ref::String(&text)),
        }
    }

    pub(crate) fn type_name(&mut self, name: TypeName<'_>) {
        self.out.extend_from_slice(br#","kind":"#);
        write_string(self.out, name.kind.as_bytes());
        self.out.extend_from_slice(br#","apiVersion":"#);
        write_string(self.out, name.api_version.as_bytes());
    }

    #[inline(always)]
    pub(crate) fn close(&mut self, start: usize, open: u8, close: u8) {
        match self.out.get_mut(start) {
            Some(comma) => *comma = open,
            None => self.out.push(open),
        }
        self.out.push(close);
    }

    #[inline]
    fn members(&mut self, message: &dyn AnyMessage, info: &MessageInfo) -> Result<()> {
        for index in indexes(message.set_fields() | info.always_shown) {
            let field = &info.fields[index];
            match message.field(index) {
                Ref::Message(inner) if field.has(INLINE) => self.members(inner, inner.info())?,
                value => {
                    self.key(field.json_name, info.json_key(index));
                    let written = self.field(field, value);
                    written.map_err(|error| error.within(Segment::field(field.json_name)))?;
                }
            }
        }
        let unknown = message.unknown();
        if !unknown.is_empty() {
            self.out.extend_from_slice(unknown.json());
        }
        Ok(())
    }

    #[inline(always)]
    fn key(&mut self, name: &str, padded: Option<&[u8; KEY_WIDTH]>) {
        let Some(padded) = padded else { return self.long_key(name) };
        let end = self.out.len() + name.len() + br#","":"#.len();
        self.out.push(b',');
        self.out.extend_from_slice(padded);
        self.out.truncate(end);
    }

    #[inline(never)]
    fn long_key(&mut self, name: &str) {
        for part in [",\"", name, "\":"] {
            self.out.extend_from_slice(part.as_bytes());
        }
    }

    #[inline(always)]
    fn field(&mut self, field: &FieldInfo, value: Ref<'_>) -> Result<()> {
        match value {
            Ref::String(text) => write_str(self.out, text),
            Ref::Message(message) => self.message(message, None)?,
            Ref::Int64(value) => write_int(self.out, value),
            _ if json_form::is_null(field, value) => self.null(),
            Ref::List(list) => self.list(list, field.item_naming())?,
            _ => self.value(value)?,
        }
        Ok(())
    }

    #[inline]
    pub(crate) fn value(&mut self, value: Ref<'_>) -> Result<()> {
        match value {
            Ref::Absent => self.null(),
            Ref::Bool(true) => self.out.extend_from_slice(b"true"),
            Ref::Bool(false) => self.out.extend_from_slice(b"false"),
            Ref::Int32(value) => write_int(self.out, value.into()),
            Ref::Int64(value) => write_int(self.out, value),
            Ref::Double(value) => self.double(value)?,
            Ref::String(text) => write_str(self.out, text),
            Ref::Bytes(bytes) => self.quoted(|out| base64::write(out, bytes)),
            Ref::RawJson(json) => self.raw(json)?,
            Ref::Time(time) if time.is_zero() => self.null(),
            Ref::Time(time) => self.quoted(|out| time.write_text(out)),
            Ref::MicroTime(time) if time.is_zero() => self.null(),
            Ref::MicroTime(time) => self.quoted(|out| time.write_text(out)),
            Ref::Duration(duration) => self.quoted(|out| duration.write_text(out)),
            Ref::Quantity(amount) => self.quoted(|out| out.extend(amount.wire_bytes())),
            Ref::IntOrString(value) => self.int_or_string(value)?,
            Ref::Message(message) => self.message(message, None)?,
            Ref::List(list) => self.list(list, Naming::Unnamed)?,
            Ref::Map(map) => self.map(map)?,
        }
        Ok(())
    }

    fn null(&mut self) {
        self.out.extend_from_slice(b"null");
    }

    #[inline]
    fn quoted(&mut self, write: impl FnOnce(&mut Vec<u8>)) {
        self.out.push(b'"');
        write(self.out);
        self.out.push(b'"');
    }

    #[inline]
    fn list(&mut self, list: &dyn AnyList, naming: Naming) -> Result<()> {
        let start = self.out.len();
        // An iterator would copy each item, and wait for the stores that have just made it.
        for index in 0..list.len() {
            self.out.push(b',');
            let written = match list.item(index) {
                Ref::Message(item) if naming != Naming::Unnamed => {
                    self.message(item, item.info().type_name_by(naming))
                }
                Ref::Message(item) => self.message(item, None),
                Ref::String(text) => {
                    write_str(self.out, text);
                    Ok(())
                }
                item => self.value(item),
            };
            written.map_err(|error| error.within(Segment::Index(index)))?;
        }
        self.close(start, b'[', b']');
        Ok(())
    }

    #[inline]
    fn map(&mut self, map: &dyn AnyMap) -> Result<()> {
        let start = self.out.len();
        map.try_for_each(&mut |key, value| {
            self.out.push(b',');
            write_str(self.out, key);
            self.out.push(b':');
            let written = match value {
                Ref::Message(message) => self.message(message, None),
                _ => self.value(value),
            };
            written.map_err(|error| error.within(Segment::Key(key.clone())))
        })?;
        self.close(start, b'{', b'}');
        Ok(())
    }

    fn double(&mut self, value: f64) -> Result<()> {
        if !value.is_finite() {
            return self.unwritable(not_finite(value), value.to_string().as_bytes());
        }
        write_float(self.out, value);
        Ok(())
    }

    #[inline]
    fn int_or_string(&mut self, value: &IntOrString) -> Result<()> {
        match (value.as_int(), value.as_text()) {
            (Some(int), _) => write_int(self.out, int.into()),
            (_, Some(text)) => write_str(self.out, text),
            _ => self.unwritable(neither_int_nor_string(), format!("{value:?}").as_bytes())?,
        }
        Ok(())
    }

    #[inline(never)]
    fn raw(&mut self, json: &RawJson) -> Result<()> {
        if json.is_empty() {
            self.null();
        } else if self.unwritable == Unwritable::RefuseToIndent && is_too_deep(json) {
            return Err(limits::too_deep(Limits::new().depth()));
        } else if let Err(cause) = json.text().and_then(|text| write_checked(self.out, &text)) {
            self.unwritable(not_json(&cause), base64::encode(json.as_bytes()).as_bytes())?;
        }
        Ok(())
    }

    #[cold]
    fn unwritable(&mut self, error: Error, stand_in: &[u8]) -> Result<()> {
        if self.unwritable != Unwritable::AsString {
            return Err(error);
        }
        write_string(self.out, stand_in);
        Ok(())
    }
}

#[inline]
fn is_too_deep(json: &RawJson) -> bool {
    let depth = Limits::new().depth();
    json.as_bytes().len() > depth
        && json.text().is_ok_and(|text| {
            Scanner::new(&text).value_within(depth).is_err_and(|it| it.kind() == ErrorKind::Limit)
        })
}

#[cold]
pub(crate) fn neither_int_nor_string() -> Error {
    Error::invalid_value("an IntOrString of an unknown type has no JSON form")
}

#[cold]
pub(crate) fn not_json(cause: &Error) -> Error {
    Error::invalid_value(format_args!("the raw bytes are not JSON: {cause}"))
}
