use super::{Layout, ListEncoder, ListHead};
use crate::context::Context;
use crate::encoder::Encodable;
use crate::error::Result;
use crate::protobuf::envelope::{Envelope, Enveloped};
use crate::protobuf::sink::{Encoded, Payload, Sink};
use crate::type_meta::TypeName;

/// An envelope's empty contentEncoding and contentType.
const ENVELOPE_TRAILER_LEN: usize = 4;

impl ListEncoder {
    pub(super) fn write_protobuf_item(
        &self,
        out: &mut Vec<u8>,
        item: &dyn Encodable,
        scratch: &mut Vec<u8>,
    ) -> Result<()> {
        let number = self.layout.items_number();
        match (self.layout, item.as_extension()) {
            (Layout::Mixed, Some(extension)) => Nested(number, extension).append_to(out),
            (Layout::Mixed, None) => {
                // Go keeps these items as JSON, even in protobuf.
                item.write_json(scratch).or_else(|error| {
                    scratch.clear();
                    item.write_protobuf(scratch).or(Err(error))
                })?;
                Nested(number, &Nested(1, &Encoded(scratch))).append_to(out);
            }
            _ => {
                item.write_protobuf(scratch)?;
                let mut cx = Context::default();
                cx.begin(scratch)?;
                let envelope = Envelope::open(scratch, &|_| None, &mut cx)?;
                self.check_item(&envelope.type_meta)?;
                Nested(number, &Encoded(envelope.message)).append_to(out);
            }
        }
        Ok(())
    }

    /// The bytes before and after the items.
    pub(super) fn around_protobuf_items(&self) -> (Vec<u8>, Vec<u8>) {
        let ListHead { api_version, kind, metadata, unknown_fields, .. } = &self.head;
        let metadata = Nested(self.layout.metadata_number(), metadata).to_vec();
        let (first, last) = metadata.split_at(match self.layout.metadata_number() {
            1 => metadata.len(),
            _ => 0,
        });
        let last = [last, unknown_fields.protobuf()].concat();

        let mut before = Enveloped(TypeName { api_version, kind }, &Encoded(&[])).to_vec();
        let trailer = before.split_off(before.len() - ENVELOPE_TRAILER_LEN);
        // The last byte is the length of the empty message.
        before.pop();
        let len = first.len() + self.items_len + last.len();
        prost::encoding::encode_varint(len as u64, &mut before);
        ([&before, first].concat(), [last, trailer].concat())
    }
}

/// A length-delimited field with this number.
struct Nested<'a, P>(u32, &'a P);

impl<P: Payload> Payload for Nested<'_, P> {
    fn put_into<S: Sink>(&self, out: S) -> S {
        out.nested(self.0, |out| self.1.put_into(out))
    }
}
