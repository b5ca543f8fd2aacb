//! Finds the unknown fields that a format cannot carry, before it is written.

use super::Body;
use crate::Format;
use crate::syntax::protobuf::sink::Sink;

/// Whether `message` has any such field. Every write asks, so this goes through the generated code,
/// and leaves the tables and the paths to the few objects that have one.
pub(crate) fn loses_fields(message: &impl Body, format: Format) -> bool {
    let found = message.put_body(Search { has_protobuf: false, has_json: false });
    if format == Format::Protobuf { found.has_json } else { found.has_protobuf }
}

/// Writes nothing, so that the compiler leaves only the way from one message to the next.
struct Search {
    has_protobuf: bool,
    has_json: bool,
}

impl Sink for Search {
    #[inline(always)]
    fn position(&self) -> usize {
        usize::MAX
    }

    #[inline(always)]
    fn bytes(self, _: &[u8]) -> Search {
        self
    }

    #[inline(always)]
    fn varint(self, _: u64) -> Search {
        self
    }

    #[inline]
    fn unknown(self, protobuf: &[u8], json: &[u8]) -> Search {
        Search {
            has_protobuf: self.has_protobuf || !protobuf.is_empty(),
            has_json: self.has_json || !json.is_empty(),
        }
    }
}
