use std::fmt;
use std::hash::{Hash, Hasher};

use super::past::PastFields;

/// The fields of one message that this version of the schema does not know.
///
/// They are written back in the format they came in, so a read-modify-write does not erase what a
/// newer server sent. They cannot cross between protobuf, which has only their numbers, and JSON,
/// YAML or CBOR, which have only their names. [`Message::unknown_field_paths`] finds them at any
/// depth, and [`Message::discard_unknown_fields`] removes them.
///
/// A message's [past fields](crate::api#releases) are stored here too, but are not unknown: only
/// [`clear`](UnknownFields::clear) and `==` count them.
///
/// `Debug` shows their sizes only, since nothing says whether they are secret.
///
/// [`Message::unknown_field_paths`]: crate::Message::unknown_field_paths
/// [`Message::discard_unknown_fields`]: crate::Message::discard_unknown_fields
#[derive(Clone, Default, Eq)]
pub struct UnknownFields(Option<Box<Stored>>);

#[derive(Clone, Default, PartialEq, Eq)]
struct Stored {
    /// Whole fields, with their keys, as they came.
    protobuf: Vec<u8>,
    /// Object members in Go's compact spelling, each after a comma: `,"a":1,"b":[]`.
    json: Vec<u8>,
    past: PastFields,
}

impl UnknownFields {
    /// Whether there are none.
    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.0.as_ref().is_none_or(|stored| stored.protobuf.is_empty() && stored.json.is_empty())
    }

    /// Removes them all, and the message's past fields.
    pub fn clear(&mut self) {
        self.0 = None;
    }

    /// Removes them all, and leaves the past fields.
    pub(crate) fn discard(&mut self) {
        let past = self.0.take().map(|stored| stored.past).filter(|past| !past.is_empty());
        self.0 = past.map(|past| Box::new(Stored { past, ..Stored::default() }));
    }

    #[inline(always)]
    pub(crate) fn past(&self) -> Option<&PastFields> {
        Some(&self.0.as_ref()?.past)
    }

    pub(crate) fn past_mut(&mut self) -> &mut PastFields {
        &mut self.0.get_or_insert_default().past
    }

    #[inline(always)]
    pub(crate) fn protobuf(&self) -> &[u8] {
        self.0.as_ref().map_or(&[], |stored| &stored.protobuf)
    }

    #[inline(always)]
    pub(crate) fn json(&self) -> &[u8] {
        self.0.as_ref().map_or(&[], |stored| &stored.json)
    }

    /// An upper bound on the memory that `len` more bytes take.
    pub(crate) fn cost_of(&self, len: usize) -> usize {
        2 * len + if self.0.is_none() { size_of::<Stored>() + 8 } else { 0 }
    }

    pub(crate) fn push_protobuf(&mut self, field: &[u8]) {
        self.0.get_or_insert_default().protobuf.extend_from_slice(field);
    }

    /// `value` must be valid JSON.
    pub(crate) fn push_json(&mut self, name: &[u8], value: &[u8]) {
        crate::syntax::json::text::write_member(
            &mut self.0.get_or_insert_default().json,
            name,
            value,
        );
    }
}

/// Every struct has one, and nearly all are empty: so that test is in line, and the rest is not.
impl Drop for UnknownFields {
    #[inline(always)]
    fn drop(&mut self) {
        #[cold]
        fn free(stored: Box<Stored>) {
            drop(stored);
        }
        if let Some(stored) = self.0.take() {
            free(stored);
        }
    }
}

impl PartialEq for UnknownFields {
    #[inline]
    fn eq(&self, other: &UnknownFields) -> bool {
        match (&self.0, &other.0) {
            (None, None) => true,
            (Some(ours), Some(theirs)) => ours == theirs,
            // JSON can name a past field and give it nothing.
            (Some(stored), None) | (None, Some(stored)) => **stored == Stored::default(),
        }
    }
}

impl Hash for UnknownFields {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.protobuf(), self.json()).hash(state);
    }
}

impl fmt::Debug for UnknownFields {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("UnknownFields")
            .field("protobuf_bytes", &self.protobuf().len())
            .field("json_bytes", &self.json().len())
            .finish()
    }
}
