//! Steps through the items of a list and the entries of a map.

use serde::de::{DeserializeSeed, MapAccess, SeqAccess};

use super::deserializer::NodeDeserializer;
use super::fault::{Fault, Next};
use crate::Str;
use crate::codec::protobuf::collections::split_entry;
use crate::codec::reader::{Node, Reader};
use crate::error::{Result, Segment};
use crate::schema::{FieldInfo, Label};
use crate::syntax::protobuf::cursor::{Cursor, Occurrences};
use crate::syntax::protobuf::wire::{self, Field, LEN, VARINT};

/// The key of a map entry, and its value if it has one. An item of a list is such a value.
type Entry<'de> = (&'de [u8], Option<Field<'de>>);

pub(super) struct Items<'r, 'de, 'c> {
    reader: &'r mut Reader<'de, 'c>,
    field: &'static FieldInfo,
    cursor: Cursor<'de>,
    /// What is left of a packed field.
    packed: &'de [u8],
    /// The entries by falling key, where the input does not have them in order and each key once.
    sorted: Vec<Entry<'de>>,
    current: Entry<'de>,
    count: usize,
}

impl<'r, 'de, 'c> Items<'r, 'de, 'c> {
    #[inline]
    pub(super) fn new(
        reader: &'r mut Reader<'de, 'c>,
        field: &'static FieldInfo,
        cursor: Cursor<'de>,
    ) -> Self {
        let (packed, sorted, current) = (&[][..], Vec::new(), (&[][..], None));
        Items { reader, field, cursor, packed, sorted, current, count: 0 }
    }

    #[inline(always)]
    fn next_item(&mut self) -> Result<Option<Field<'de>>> {
        while self.packed.is_empty() {
            match self.cursor.next(&self.reader.spill) {
                Some(next) if next.wire_type == LEN && self.field.is_packable() => {
                    self.packed = next.payload()?;
                }
                Some(next) if self.skips_others() && !self.reader.keeps(next) => {}
                next => return Ok(next),
            }
        }
        let (value, rest) = wire::varint(self.packed)?;
        self.packed = rest;
        Ok(Some(Field { number: self.field.number, wire_type: VARINT, value, tail: &[] }))
    }

    #[inline(always)]
    fn skips_others(&self) -> bool {
        let cx = &self.reader.cx;
        cx.kept_manager().is_some() && self.field.message().is_some_and(|item| cx.skips(item))
    }

    #[inline]
    fn next_pair(&mut self) -> Result<Option<Entry<'de>>> {
        let Some(entry) = self.cursor.next(&self.reader.spill) else {
            return Ok(self.sorted.pop());
        };
        split_entry(entry.tail, entry.payload()?.len(), &mut |_| Ok(())).map(Some)
    }

    /// Makes the entries of a map come in order.
    #[inline]
    pub(super) fn sort(&mut self) -> Result<&mut Self> {
        let (start, mut previous, mut is_sorted) = (self.cursor, None, true);
        while is_sorted && let Some((key, _)) = self.next_pair()? {
            is_sorted = previous.replace(key) < Some(key);
        }
        self.cursor = start;
        if !is_sorted {
            let mut entries = Vec::new();
            while let Some(entry) = self.next_pair()? {
                self.reader.cx.charge(2 * size_of::<Entry<'_>>())?;
                entries.push(entry);
            }
            // The last entry of a key wins.
            entries.sort_by_key(|entry| entry.0);
            entries.reverse();
            entries.dedup_by_key(|entry| entry.0);
            self.sorted = entries;
        }
        Ok(self)
    }

    /// The current value, which takes `size` bytes in what is being filled.
    #[inline]
    fn value(&mut self, size: usize) -> Result<Node<'de>> {
        self.reader.cx.charge(size)?;
        self.reader.value(self.field.type_, self.current.1, self.field.item_naming())
    }

    /// Moves on to the next item or entry, and says whether there is one.
    #[inline]
    pub(super) fn advance(&mut self) -> Result<bool> {
        let next = match self.field.label {
            Label::Mapped => self.next_pair()?,
            _ => self.next_item()?.map(|item| (&[][..], Some(item))),
        };
        Ok(next.map(|next| self.current = next).is_some())
    }

    #[inline]
    fn run_length(&self) -> usize {
        { self.cursor }.next(&self.reader.spill).map_or(0, Field::run_length)
    }

    #[cold]
    fn place(&self, Fault(error): Fault) -> Fault {
        Fault(error.within(match self.field.label {
            Label::Mapped => Segment::Key(Str::from_wire(self.current.0)),
            _ => Segment::Index(self.count),
        }))
    }
}

impl<'de> SeqAccess<'de> for Items<'_, 'de, '_> {
    type Error = Fault;

    #[inline]
    fn next_element_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Next<T::Value> {
        if !self.advance().map_err(|error| self.place(error.into()))? {
            return Ok(None);
        }
        let item = self.next_value_seed(seed)?;
        self.count += 1;
        Ok(Some(item))
    }

    /// Only at the start, since counting takes a pass over the list.
    #[inline]
    fn size_hint(&self) -> Option<usize> {
        (self.count == 0 && !self.field.is_packable() && !self.skips_others())
            .then(|| self.run_length())
    }
}

impl<'de> MapAccess<'de> for Items<'_, 'de, '_> {
    type Error = Fault;

    #[inline]
    fn next_key_seed<K: DeserializeSeed<'de>>(&mut self, seed: K) -> Next<K::Value> {
        if !self.advance()? {
            return Ok(None);
        }
        self.reader.cx.charge(size_of::<K::Value>())?;
        let node = self.reader.text(self.current.0);
        let key = seed.deserialize(NodeDeserializer { reader: self.reader, node });
        key.map(Some).map_err(|fault| self.place(fault))
    }

    #[inline]
    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Result<V::Value, Fault> {
        let node = self.value(size_of::<V::Value>()).map_err(|error| self.place(error.into()))?;
        seed.deserialize(NodeDeserializer { reader: self.reader, node }).map_err(|f| self.place(f))
    }
}
