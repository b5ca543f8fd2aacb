//! Steps through the members of an object, the items of a list and the entries of a map.
//!
//! Each generic method is a thin shell, since it is compiled once for every type that is filled.

use std::{mem, vec};

use serde::de::value::BorrowedStrDeserializer;
use serde::de::{DeserializeSeed, MapAccess, SeqAccess};

use super::deserializer::NodeDeserializer;
use super::fault::Fault;
use super::index::{Cursor, Index, Occurrences, Parts};
use super::node::{Node, Reader, is_varint};
use crate::Str;
use crate::codec::protobuf::collections::split_entry;
use crate::error::{Error, Result, Segment};
use crate::schema::type_meta::Naming;
use crate::schema::{FieldInfo, INLINE, Label, MessageInfo, Type, field};
use crate::syntax::protobuf::wire;
use crate::syntax::protobuf::wire::{Field, LEN, VARINT};

/// A message, and how far its fields have been offered.
struct Frame<'de> {
    table: &'static MessageInfo,
    index: Index<'de>,
    position: usize,
}

impl<'de> Frame<'de> {
    #[inline]
    fn new(table: &'static MessageInfo, parts: Parts<'de>) -> Frame<'de> {
        Frame { table, index: Index::new(parts), position: 0 }
    }
}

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
    frame: Frame<'de>,
    /// The messages that `frame` is inline in. Few have more than one, so that one is kept apart.
    parent: Option<Frame<'de>>,
    ancestors: Vec<Frame<'de>>,
}

impl<'r, 'de, 'c> Members<'r, 'de, 'c> {
    /// [`Members::open`] must follow. They are apart so that the index is filled in place.
    #[inline]
    pub(super) fn new(
        reader: &'r mut Reader<'de, 'c>,
        table: &'static MessageInfo,
        parts: Parts<'de>,
        naming: Naming,
    ) -> Self {
        let type_fields = if table.type_name_by(naming).is_some() { &TYPE_FIELDS[..] } else { &[] };
        let (current, frame) = (&TYPE_FIELDS[0], Frame::new(table, parts));
        Members { reader, naming, type_fields, current, frame, parent: None, ancestors: Vec::new() }
    }

    pub(super) fn open(&mut self) -> Result<()> {
        self.reader.cx.enter()?;
        self.frame.index.scan(self.frame.table, &self.reader.spill, self.reader.cx)
    }

    #[inline]
    pub(super) fn close(&mut self) {
        self.reader.cx.leave();
    }

    /// Moves on to the next member that JSON shows, if there is one.
    pub(super) fn advance(&mut self) -> Result<bool> {
        if let [first, rest @ ..] = self.type_fields {
            (self.current, self.type_fields) = (first, rest);
            return Ok(true);
        }
        loop {
            match self.next_in_frame() {
                Some(field) if field.has(INLINE) => self.enter_inline(field)?,
                Some(field) => {
                    self.current = field;
                    return Ok(true);
                }
                None if self.parent.is_none() => return Ok(false),
                None => self.leave_inline(),
            }
        }
    }

    #[inline(always)]
    fn next_in_frame(&mut self) -> Option<&'static FieldInfo> {
        let Frame { table, ref index, mut position } = self.frame;
        let found = loop {
            let Some(field) = table.fields.get(position) else { break None };
            let is_always_shown = table.always_shown >> position & 1 != 0;
            position += 1;
            if is_always_shown || index.has(field.number) && self.reader.is_set(field, index) {
                break Some(field);
            }
        };
        self.frame.position = position;
        found
    }

    #[inline(never)]
    fn enter_inline(&mut self, field: &FieldInfo) -> Result<()> {
        let Some(table) = field.message() else { return Ok(()) };
        let parts = self.reader.parts(self.frame.index.cursor(field.number))?;
        let outer = mem::replace(&mut self.frame, Frame::new(table, parts));
        self.ancestors.extend(self.parent.replace(outer));
        self.frame.index.scan(table, &self.reader.spill, self.reader.cx)
    }

    #[inline(never)]
    fn leave_inline(&mut self) {
        if let Some(parent) = mem::replace(&mut self.parent, self.ancestors.pop()) {
            self.frame = parent;
        }
    }

    #[inline(always)]
    fn node(&self) -> Node<'de> {
        match self.current.number {
            0 => self.type_node(),
            number => Node::Unread(self.current, self.frame.index.cursor(number)),
        }
    }

    #[inline]
    fn type_node(&self) -> Node<'de> {
        match self.frame.table.type_name_by(self.naming) {
            Some(name) if self.type_fields.is_empty() => {
                Node::Text(self.reader.stated_version.unwrap_or(name.api_version))
            }
            Some(name) => Node::Text(name.kind),
            None => Node::Null,
        }
    }

    /// A visitor that checks the apiVersion or kind fails just after it has read that member.
    #[cold]
    pub(super) fn name_type_field(&self, fault: Fault) -> Fault {
        let error = Error::from(fault);
        let is_at_type_field = self.frame.position == 0 && self.frame.table.type_name().is_some();
        match error.path() {
            None if is_at_type_field => error.within(Segment::field(self.current.json_name)).into(),
            _ => error.into(),
        }
    }

    #[cold]
    fn place(&self, fault: Fault) -> Fault {
        let cursor = self.frame.index.cursor(self.current.number);
        let mut error = Error::from(fault).within(Segment::field(self.current.json_name));
        if !cursor.is_absent() {
            error = error.at(self.reader.cx.offset_of(cursor.place()));
        }
        error.into()
    }
}

impl<'de> MapAccess<'de> for Members<'_, 'de, '_> {
    type Error = Fault;

    #[inline]
    fn next_key_seed<K: DeserializeSeed<'de>>(
        &mut self,
        seed: K,
    ) -> Result<Option<K::Value>, Fault> {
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

pub(super) struct Items<'r, 'de, 'c> {
    reader: &'r mut Reader<'de, 'c>,
    field: &'static FieldInfo,
    cursor: Cursor<'de>,
    /// What is left of a packed field, which is the first `value` bytes of its `tail`.
    packed: Option<Field<'de>>,
    count: usize,
}

impl<'r, 'de, 'c> Items<'r, 'de, 'c> {
    #[inline]
    pub(super) fn new(
        reader: &'r mut Reader<'de, 'c>,
        field: &'static FieldInfo,
        cursor: Cursor<'de>,
    ) -> Self {
        Items { reader, field, cursor, packed: None, count: 0 }
    }

    /// The next item, which takes `size` bytes in what is being filled.
    pub(super) fn advance(&mut self, size: usize) -> Result<Option<Node<'de>>> {
        let Some(item) = self.next_field()? else { return Ok(None) };
        self.reader.cx.charge(size)?;
        self.reader.value(self.field.type_, Some(item), self.field.item_naming()).map(Some)
    }

    #[inline(always)]
    fn next_field(&mut self) -> Result<Option<Field<'de>>> {
        loop {
            if let Some(packed) = self.packed.as_mut().filter(|packed| packed.value > 0) {
                let (value, tail) = wire::varint(packed.tail)?;
                packed.value -= (packed.tail.len() - tail.len()) as u64;
                packed.tail = tail;
                return Ok(Some(Field { wire_type: VARINT, value, ..*packed }));
            }
            match self.cursor.next(&self.reader.spill) {
                Some(next) if next.wire_type == LEN && is_varint(self.field.type_) => {
                    self.packed = Some(next);
                }
                next => return Ok(next),
            }
        }
    }

    fn run_length(&self) -> usize {
        let mut ahead = self.cursor;
        ahead.next(&self.reader.spill).map_or(0, Field::run_length)
    }

    #[cold]
    fn place(&self, fault: Fault) -> Fault {
        Error::from(fault).within(Segment::Index(self.count)).into()
    }
}

impl<'de> SeqAccess<'de> for Items<'_, 'de, '_> {
    type Error = Fault;

    #[inline]
    fn next_element_seed<T: DeserializeSeed<'de>>(
        &mut self,
        seed: T,
    ) -> Result<Option<T::Value>, Fault> {
        let node = match self.advance(size_of::<T::Value>()) {
            Ok(Some(node)) => node,
            Ok(None) => return Ok(None),
            Err(error) => return Err(self.place(error.into())),
        };
        match seed.deserialize(NodeDeserializer { reader: self.reader, node }) {
            Ok(item) => {
                self.count += 1;
                Ok(Some(item))
            }
            Err(fault) => Err(self.place(fault)),
        }
    }

    /// Only at the start, since counting takes a pass over the list.
    #[inline]
    fn size_hint(&self) -> Option<usize> {
        (self.count == 0 && !is_varint(self.field.type_)).then(|| self.run_length())
    }
}

/// The key of a map entry, and its value if it has one.
type Entry<'de> = (&'de [u8], Option<Field<'de>>);

pub(super) struct Entries<'r, 'de, 'c> {
    reader: &'r mut Reader<'de, 'c>,
    type_: Type,
    cursor: Cursor<'de>,
    /// The entries, where the input does not have them in order and each key once.
    sorted: Option<vec::IntoIter<Entry<'de>>>,
    current: Entry<'de>,
}

impl<'r, 'de, 'c> Entries<'r, 'de, 'c> {
    pub(super) fn new(
        reader: &'r mut Reader<'de, 'c>,
        field: &FieldInfo,
        cursor: Cursor<'de>,
    ) -> Result<Self> {
        let mut entries =
            Entries { reader, type_: field.type_, cursor, sorted: None, current: (&[], None) };
        let mut previous = None;
        while let Some((key, _)) = entries.next_on_wire()? {
            if previous.replace(key) >= Some(key) {
                entries.cursor = cursor;
                entries.sort()?;
                break;
            }
        }
        entries.cursor = cursor;
        Ok(entries)
    }

    #[inline]
    fn next_on_wire(&mut self) -> Result<Option<Entry<'de>>> {
        let Some(entry) = self.cursor.next(&self.reader.spill) else { return Ok(None) };
        split_entry(entry.tail, entry.payload()?.len(), &mut |_| Ok(())).map(Some)
    }

    #[cold]
    fn sort(&mut self) -> Result<()> {
        let mut entries = Vec::new();
        while let Some(entry) = self.next_on_wire()? {
            self.reader.cx.charge(2 * size_of::<Entry<'_>>())?;
            entries.push(entry);
        }
        // The last entry of a key wins.
        entries.reverse();
        entries.sort_by_key(|entry| entry.0);
        entries.dedup_by_key(|entry| entry.0);
        self.sorted = Some(entries.into_iter());
        Ok(())
    }

    /// Moves on to the next entry, and gives its key.
    pub(super) fn advance(&mut self, size: usize) -> Result<Option<Node<'de>>> {
        let next = match &mut self.sorted {
            Some(sorted) => sorted.next(),
            None => self.next_on_wire()?,
        };
        let Some(entry) = next else { return Ok(None) };
        self.reader.cx.charge(size)?;
        self.current = entry;
        Ok(Some(self.reader.text(entry.0)))
    }

    fn node(&mut self, size: usize) -> Result<Node<'de>> {
        self.reader.cx.charge(size)?;
        self.reader.value(self.type_, self.current.1, Naming::Unnamed)
    }

    #[cold]
    fn place(&self, fault: Fault) -> Fault {
        Error::from(fault).within(Segment::Key(Str::from_wire(self.current.0))).into()
    }
}

impl<'de> MapAccess<'de> for Entries<'_, 'de, '_> {
    type Error = Fault;

    #[inline]
    fn next_key_seed<K: DeserializeSeed<'de>>(
        &mut self,
        seed: K,
    ) -> Result<Option<K::Value>, Fault> {
        let Some(node) = self.advance(size_of::<K::Value>())? else { return Ok(None) };
        let key = seed.deserialize(NodeDeserializer { reader: self.reader, node });
        key.map(Some).map_err(|fault| self.place(fault))
    }

    #[inline]
    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Result<V::Value, Fault> {
        let node = self.node(size_of::<V::Value>()).map_err(|error| self.place(error.into()))?;
        seed.deserialize(NodeDeserializer { reader: self.reader, node }).map_err(|f| self.place(f))
    }
}
