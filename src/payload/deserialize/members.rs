//! Steps through the members of a message's object, in JSON's order.
//!
//! Each generic method is a thin shell, since it is compiled once for every type that is filled.

use std::mem;

use serde::de::value::BorrowedStrDeserializer;
use serde::de::{DeserializeSeed, MapAccess};

use super::deserializer::NodeDeserializer;
use super::fault::{Fault, Next};
use crate::codec::reader::{Index, Node, Reader};
use crate::error::{Result, Segment};
use crate::schema::type_meta::Naming;
use crate::schema::{FieldInfo, INLINE, Label, MessageInfo, Type, field};
use crate::syntax::protobuf::cursor::Parts;

/// The two members that come from the envelope. No field on the wire has their number.
static TYPE_FIELDS: [FieldInfo; 2] = [
    field(0, "kind", "kind", Label::Plain, Type::String, 0),
    field(0, "api_version", "apiVersion", Label::Plain, Type::String, 0),
];

pub(super) struct Members<'r, 'de, 'c> {
    reader: &'r mut Reader<'de, 'c>,
    naming: Naming,
    type_fields: &'static [FieldInfo],
    current: &'static FieldInfo,
    index: Index<'de>,
    /// How many fields of the table have been offered or passed over.
    position: usize,
    /// The same two for each message that this one is inline in.
    outer: Vec<(Index<'de>, usize)>,
}

impl<'r, 'de, 'c> Members<'r, 'de, 'c> {
    #[inline]
    pub(super) fn visit<T>(
        reader: &'r mut Reader<'de, 'c>,
        (table, parts, naming): (&'static MessageInfo, Parts<'de>, Naming),
        visit: impl FnOnce(&mut Self) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        let type_fields = if table.type_name_by(naming).is_some() { &TYPE_FIELDS[..] } else { &[] };
        let (current, index, outer) = (&TYPE_FIELDS[0], Index::new(table, parts), Vec::new());
        let mut members =
            Members { reader, naming, type_fields, current, index, position: 0, outer };
        members.reader.enter()?;
        members.index.scan(members.reader)?;
        let value = visit(&mut members);
        members.reader.cx.leave();
        value
    }

    /// Moves on to the next member that JSON shows, if there is one.
    #[inline]
    pub(super) fn advance(&mut self) -> Result<bool> {
        if let [first, rest @ ..] = self.type_fields {
            (self.current, self.type_fields) = (first, rest);
            return Ok(true);
        }
        loop {
            match self.next_in_table() {
                Some(field) if field.has(INLINE) => self.enter_inline(field)?,
                Some(field) => {
                    self.current = field;
                    return Ok(true);
                }
                None if let Some(outer) = self.outer.pop() => (self.index, self.position) = outer,
                None => return Ok(false),
            }
        }
    }

    #[inline(always)]
    fn next_in_table(&mut self) -> Option<&'static FieldInfo> {
        let (index, table, mut position) = (&self.index, self.index.table, self.position);
        let found = loop {
            let Some(field) = table.fields.get(position) else { break None };
            let is_always_shown = table.always_shown >> position & 1 != 0;
            position += 1;
            if is_always_shown || index.has(field.number) && self.reader.is_set(field, index) {
                break Some(field);
            }
        };
        self.position = position;
        found
    }

    #[inline(never)]
    fn enter_inline(&mut self, field: &FieldInfo) -> Result<()> {
        let Some(table) = field.message() else { return Ok(()) };
        let inner = Index::new(table, self.reader.parts(self.index.cursor(field.number))?);
        self.outer.push((mem::replace(&mut self.index, inner), mem::take(&mut self.position)));
        self.index.scan(self.reader)
    }

    #[inline(always)]
    fn node(&self) -> Node<'de> {
        let name = || self.index.table.type_name_by(self.naming).unwrap_or_default();
        match (self.current.number, self.type_fields) {
            (0, []) => Node::Text(self.reader.stated_version.unwrap_or(name().api_version)),
            (0, _) => Node::Text(name().kind),
            (number, _) => Node::Unread(self.current, self.index.cursor(number)),
        }
    }

    /// A visitor that checks the apiVersion or kind fails just after it has read that member.
    #[cold]
    #[inline]
    pub(super) fn name_type_field(&self, fault: Fault) -> Fault {
        let is_at_type_field = self.position == 0 && self.index.table.type_name().is_some();
        if is_at_type_field && fault.0.path().is_none() { self.place(fault) } else { fault }
    }

    #[cold]
    #[inline]
    fn place(&self, Fault(error): Fault) -> Fault {
        let (number, name) = (self.current.number, self.current.json_name);
        let error = error.within(Segment::field(name));
        let offset = self.reader.cx.offset_of(self.index.cursor(number).rest.first);
        Fault(if self.index.has(number) { error.at(offset) } else { error })
    }
}

impl<'de> MapAccess<'de> for Members<'_, 'de, '_> {
    type Error = Fault;

    #[inline]
    fn next_key_seed<K: DeserializeSeed<'de>>(&mut self, seed: K) -> Next<K::Value> {
        if !self.advance()? {
            return Ok(None);
        }
        seed.deserialize(BorrowedStrDeserializer::new(self.current.json_name)).map(Some)
    }

    #[inline]
    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Result<V::Value, Fault> {
        let node = self.node();
        seed.deserialize(NodeDeserializer { reader: self.reader, node }).map_err(|f| self.place(f))
    }
}
