use std::fmt;

/// The fields of one message that this version of the schema does not know.
///
/// They are written back in the format they came in, so a read-modify-write does not erase what a
/// newer server sent. They cannot cross between protobuf, which has only their numbers, and JSON,
/// YAML or CBOR, which have only their names. [`Message::unknown_field_paths`] finds them at any
/// depth, and [`Message::discard_unknown_fields`] removes them.
///
/// `Debug` shows their sizes only, since nothing says whether they are secret.
///
/// [`Message::unknown_field_paths`]: crate::Message::unknown_field_paths
/// [`Message::discard_unknown_fields`]: crate::Message::discard_unknown_fields
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct UnknownFields(Option<Box<Stored>>);

#[derive(Clone, Default, PartialEq, Eq, Hash)]
struct Stored {
    /// Whole fields, with their keys, as they came.
    protobuf: Vec<u8>,
    /// Object members in Go's compact spelling, each after a comma: `,"a":1,"b":[]`.
    json: Vec<u8>,
}

impl UnknownFields {
    /// Whether there are none.
    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    /// Removes them all.
    pub fn clear(&mut self) {
        self.0 = None;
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
        2 * len + if self.is_empty() { size_of::<Stored>() + 8 } else { 0 }
    }

    pub(crate) fn push_protobuf(&mut self, field: &[u8]) {
        self.0.get_or_insert_default().protobuf.extend_from_slice(field);
    }

    /// `value` must be valid JSON.
    pub(crate) fn push_json(&mut self, name: &[u8], value: &[u8]) {
        crate::json::text::write_member(&mut self.0.get_or_insert_default().json, name, value);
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
