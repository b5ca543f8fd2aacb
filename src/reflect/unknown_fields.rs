use std::fmt;
use std::hash::{Hash, Hasher};

use super::removed::RemovedFields;
use super::word::Word;
use crate::Str;

/// The fields of one message that this version of the schema does not know.
///
/// They are written back in the format they came in, so a read-modify-write does not erase what a
/// newer server sent. They cannot cross between protobuf, which has only their numbers, and JSON,
/// YAML or CBOR, which have only their names. [`Message::unknown_field_paths`] finds them at any
/// depth, and [`Message::discard_unknown_fields`] removes them.
///
/// A message's [removed fields](crate::api#releases) are stored here too, but are not unknown: only
/// [`clear`](UnknownFields::clear) and `==` count them. So is the record of which fields were
/// [given](crate::api#given-fields), which neither of those touches.
///
/// `Debug` shows their sizes only, since nothing says whether they are secret.
///
/// [`Message::unknown_field_paths`]: crate::Message::unknown_field_paths
/// [`Message::discard_unknown_fields`]: crate::Message::discard_unknown_fields
#[derive(Clone, Default)]
pub struct UnknownFields(Word<Stored>);

/// What few messages have. Without it, the word itself holds `given`.
#[derive(Clone, Default)]
struct Stored {
    /// Whole fields, with their keys, as they came.
    protobuf: Vec<u8>,
    /// Object members in Go's compact spelling, each after a comma: `,"a":1,"b":[]`.
    json: Vec<u8>,
    removed: RemovedFields,
    given: u64,
    /// The texts of times that Go would spell another way. A `Time` has no room for its own.
    spellings: Vec<(&'static str, Str)>,
}

impl UnknownFields {
    /// Whether there are none.
    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.stored().is_none_or(|stored| stored.protobuf.is_empty() && stored.json.is_empty())
    }

    /// Removes them all, and the message's removed fields.
    #[inline]
    pub fn clear(&mut self) {
        if let Some(stored) = self.0.boxed_mut() {
            stored.removed = RemovedFields::default();
        }
        self.discard();
    }

    /// Replaces them, and the removed fields, with those of `other`. Unlike an assignment, it leaves
    /// the record of which fields were given.
    #[inline]
    pub fn copy_from(&mut self, other: &UnknownFields) {
        let given = self.given();
        self.0 = other
            .stored()
            .map_or_else(Word::default, |it| Word::boxed(Stored { given: 0, ..it.clone() }));
        self.give(given);
    }

    /// Removes them all, and leaves the removed fields.
    #[inline]
    pub(crate) fn discard(&mut self) {
        let Some(stored) = self.0.boxed_mut() else { return };
        (stored.protobuf, stored.json) = Default::default();
        if stored.removed.is_empty() && stored.spellings.is_empty() {
            let given = stored.given;
            self.0 = Word::default();
            self.give(given);
        }
    }

    #[inline(always)]
    fn stored(&self) -> Option<&Stored> {
        self.0.get().err()
    }

    #[cold]
    fn stored_mut(&mut self) -> &mut Stored {
        if let Ok(given) = self.0.get() {
            self.0 = Word::boxed(Stored { given, ..Stored::default() });
        }
        self.0.boxed_mut().expect("it has just been made")
    }

    /// A bit for the index of each field that was [given](super::given).
    #[inline]
    pub(crate) fn given(&self) -> u64 {
        self.0.get().unwrap_or_else(|stored| stored.given)
    }

    #[inline(always)]
    pub(crate) fn give(&mut self, fields: u64) {
        if !self.0.try_add(fields) {
            self.stored_mut().given |= fields;
        }
    }

    /// Whether reading the message has left no trace here.
    #[inline(always)]
    pub(crate) fn is_blank(&self) -> bool {
        self.0.is_blank()
    }

    /// The text that the time with this JSON name was read from, if that was unusual.
    #[inline]
    pub(crate) fn spelling(&self, json_name: &str) -> Option<&Str> {
        let mut spellings = self.stored()?.spellings.iter();
        spellings.find_map(|(name, text)| (*name == json_name).then_some(text))
    }

    #[inline]
    pub(crate) fn keep_spelling(&mut self, json_name: &'static str, text: Str) {
        let spellings = &mut self.stored_mut().spellings;
        spellings.retain(|(name, _)| *name != json_name);
        spellings.push((json_name, text));
    }

    #[inline(always)]
    pub(crate) fn removed(&self) -> Option<&RemovedFields> {
        Some(&self.stored()?.removed)
    }

    pub(crate) fn removed_mut(&mut self) -> &mut RemovedFields {
        &mut self.stored_mut().removed
    }

    #[inline(always)]
    pub(crate) fn protobuf(&self) -> &[u8] {
        self.stored().map_or(&[], |stored| &stored.protobuf)
    }

    #[inline(always)]
    pub(crate) fn json(&self) -> &[u8] {
        self.stored().map_or(&[], |stored| &stored.json)
    }

    /// An upper bound on the memory that `len` more bytes take.
    pub(crate) fn cost_of(&self, len: usize) -> usize {
        2 * len + if self.stored().is_none() { size_of::<Stored>() + 8 } else { 0 }
    }

    pub(crate) fn push_protobuf(&mut self, field: &[u8]) {
        self.stored_mut().protobuf.extend_from_slice(field);
    }

    /// `value` must be valid JSON.
    pub(crate) fn push_json(&mut self, name: &[u8], value: &[u8]) {
        crate::syntax::json::text::write_member(&mut self.stored_mut().json, name, value);
    }

    #[cold]
    #[inline]
    fn holds_the_same_as(&self, other: &UnknownFields) -> bool {
        let none = RemovedFields::default();
        (self.protobuf(), self.json()) == (other.protobuf(), other.json())
            && self.removed().unwrap_or(&none) == other.removed().unwrap_or(&none)
    }
}

impl PartialEq for UnknownFields {
    #[inline]
    fn eq(&self, other: &UnknownFields) -> bool {
        self.stored().is_none() && other.stored().is_none() || self.holds_the_same_as(other)
    }
}

impl Eq for UnknownFields {}

impl Hash for UnknownFields {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.protobuf(), self.json()).hash(state);
    }
}

impl fmt::Debug for UnknownFields {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("UnknownFields")
            .field("protobuf_bytes", &self.protobuf().len())
            .field("json_bytes", &self.json().len())
            .finish()
    }
}
