//! One line of a listing.

use std::fmt::{self, Write};

use super::layout::Layout;
use crate::syntax::protobuf::wire::{self, FIXED32, FIXED64, Field, LEN, VARINT};

/// A field that [`inspect`](super::inspect) found, or an envelope or a frame around fields.
///
/// The fields of a message follow it, one level deeper. A map's entry is a message with a `key`
/// and a `value`, as it is on the wire.
#[derive(Clone)]
pub struct Entry<'a> {
    pub(super) offset: usize,
    pub(super) size: usize,
    pub(super) depth: usize,
    pub(super) number: Option<u32>,
    pub(super) name: Option<&'static str>,
    pub(super) is_unknown: bool,
    pub(super) is_sensitive: bool,
    pub(super) value: Value<'a>,
}

#[derive(Clone)]
pub(super) enum Value<'a> {
    /// The name of its type, and the layout and bytes of its fields, which follow it.
    Message(&'static str, Layout, &'a [u8]),
    Text(&'a [u8]),
    /// Already safe to show.
    Spelled(String),
}

impl Entry<'_> {
    /// Where it starts, in bytes from the start of the input.
    pub fn offset(&self) -> usize {
        self.offset
    }

    /// How many bytes of the input it takes, with its key and length.
    pub fn size(&self) -> usize {
        self.size
    }

    /// How many entries it is inside.
    pub fn depth(&self) -> usize {
        self.depth
    }

    /// The field number. The outermost entries, an envelope or frames, have none.
    pub fn number(&self) -> Option<u32> {
        self.number
    }

    /// The field's name in JSON, if it is a field and the schema has it.
    pub fn name(&self) -> Option<&'static str> {
        self.name
    }

    /// The name of the type, if this is a message. It is `message` for bytes of an unknown type
    /// that can be read as one.
    pub fn message_type(&self) -> Option<&'static str> {
        match self.value {
            Value::Message(name, ..) => Some(name),
            _ => None,
        }
    }

    /// The value, unless this is a message. Text and bytes are quoted, and escaped for a terminal.
    /// Check [`is_sensitive`](Entry::is_sensitive) before showing it.
    pub fn value(&self) -> Option<impl fmt::Display> {
        self.message_type().is_none().then_some(&self.value)
    }

    /// Whether it is a field that the schema does not have.
    pub fn is_unknown(&self) -> bool {
        self.is_unknown
    }

    /// Whether the value is a credential, or could hold one: raw JSON that may be a whole object,
    /// kubectl's copy of the last applied one, and bytes that the schema does not explain.
    pub fn is_sensitive(&self) -> bool {
        self.is_sensitive
    }
}

/// A sensitive value is hidden.
impl fmt::Debug for Entry<'_> {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let value: &dyn fmt::Display = if self.is_sensitive { &"<hidden>" } else { &self.value };
        f.debug_struct("Entry")
            .field("offset", &self.offset)
            .field("depth", &self.depth)
            .field("number", &self.number)
            .field("name", &self.name)
            .field("value", &format_args!("{value}"))
            .finish_non_exhaustive()
    }
}

impl<'a> Value<'a> {
    /// What can be said of a field from its wire type alone.
    #[inline]
    pub(super) fn on_wire(field: Field<'a>) -> Value<'a> {
        Value::Spelled(match field.wire_type {
            LEN => return Value::Text(field.payload().unwrap_or_default()),
            VARINT => (field.value as i64).to_string(),
            FIXED64 => format!("{:#018x}", field.value),
            FIXED32 => format!("{:#010x}", field.value),
            other => format!("<{}>", wire::wire_type_name(other)),
        })
    }
}

impl fmt::Display for Value<'_> {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Value::Message(name, ..) => f.write_str(name),
            Value::Spelled(text) => f.write_str(text),
            Value::Text(bytes) => {
                f.write_char('"')?;
                for chunk in bytes.utf8_chunks() {
                    for character in chunk.valid().chars() {
                        match character {
                            '\'' => f.write_char(character)?,
                            _ => write!(f, "{}", character.escape_debug())?,
                        }
                    }
                    write!(f, "{}", chunk.invalid().escape_ascii())?;
                }
                f.write_char('"')
            }
        }
    }
}
