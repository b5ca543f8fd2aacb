use super::{Layout, ListEncoder, ListHead};
use crate::Format;
use crate::context::Context;
use crate::error::Result;
use crate::payload::encoder::Encodable;
use crate::payload::envelope::{END, Envelope, Start};
use crate::schema::type_meta::TypeName;
use crate::syntax::protobuf::sink::{Encoded, Length, Nested, Payload};

impl ListEncoder {
    #[inline]
    pub(super) fn write_protobuf_item(
        &self,
        out: &mut Vec<u8>,
        item: &dyn Encodable,
        scratch: &mut Vec<u8>,
    ) -> Result<()> {
        let number = self.layout.items_number();
        match (self.layout, item.as_extension()) {
            (Layout::Mixed, Some(extension)) => {
                self.check_loss(item, Format::Protobuf)?;
                Nested(number, extension).append_to(out);
            }
            (Layout::Mixed, None) => {
                // Go keeps these items as JSON, even in protobuf.
                let as_json = self.check_loss(item, Format::Json);
                as_json.and_then(|()| item.write_json(scratch)).or_else(|error| {
                    scratch.clear();
                    let as_protobuf = self.check_loss(item, Format::Protobuf);
                    as_protobuf.and_then(|()| item.write_protobuf(scratch)).or(Err(error))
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
    #[inline]
    pub(super) fn around_protobuf_items(&self) -> (Vec<u8>, Vec<u8>) {
        let ListHead { api_version, kind, metadata, unknown_fields, .. } = &self.head;
        let metadata = Nested(self.layout.metadata_number(), metadata).to_vec();
        let (first, last) = metadata.split_at(match self.layout.metadata_number() {
            1 => metadata.len(),
            _ => 0,
        });
        let last = [last, unknown_fields.protobuf()].concat();

        let mut before = Start(TypeName { api_version, kind }).to_vec();
        Length(first.len() + self.items_len + last.len()).append_to(&mut before);
        ([&before, first].concat(), [&last, END].concat())
    }
}
