//! Objects that are converted whole.

use kubewire::api::core::v1::List;
use kubewire::api::runtime::RawExtension;
use kubewire::stream::DocumentDecoder;
use kubewire::{Decoder, Encoder, Format, Limits, Object, RawJson};

use super::Converter;
use crate::envelope::{MAGIC, object_len};
use crate::failure::{Failure, Result};
use crate::source::{MOST_HELD, Source};

impl Converter {
    pub(super) fn protobuf_object(&mut self, source: &mut Source) -> Result {
        let len = object_len(source, MAGIC.len())?;
        let converted = match kubewire::protobuf::from_slice(&source.at_hand()[..len]) {
            Ok(object) => self.object(object, Format::Protobuf),
            Err(error) => Err(error.into()),
        };
        source.consume(len);
        self.report.survive(converted)
    }

    /// Converts the JSON or CBOR objects in the rest of `source`.
    pub(super) fn documents(&mut self, source: &mut Source, format: Format) -> Result {
        let decoder = Decoder::new().limits(Limits::new().with_frame_size(MOST_HELD));
        let mut objects = DocumentDecoder::<Object>::with_decoder(format, decoder);
        self.feed(source, format, |converter, chunk| {
            let Some(object) = objects.decode(chunk) else { return Ok(false) };
            // A stray bracket can end an object early, and then it must not be written.
            let has_stray_text = !matches!(chunk.trim_ascii_start(), [] | [b'{', ..]);
            match object {
                Ok(_) if format == Format::Json && has_stray_text => {}
                Ok(object) => {
                    let converted = converter.object(object, format);
                    converter.report.survive(converted)?;
                }
                Err(error) => converter.stumble(error)?,
            }
            Ok(true)
        })?;
        Ok(objects.finish()?)
    }

    pub(super) fn object(&mut self, mut object: Object, from: Format) -> Result {
        if let Some(list) = object.downcast_mut::<List>() {
            list.items.iter_mut().try_for_each(|item| self.open_mixed_item(item))?;
        }
        self.losses.check_object(&object, from, &self.report)?;
        let (encoder, separator, start) =
            (self.encoder(), self.separator(), self.output.buffer.len());
        let buffer = &mut self.output.buffer;
        buffer.extend_from_slice(separator);
        encoder.append(buffer, &object).inspect_err(|_| buffer.truncate(start))?;
        self.end_document();
        self.output.flush_if_full()
    }

    /// An item of a `v1` List can be protobuf, which no other format can hold as it is.
    pub(super) fn open_mixed_item(&mut self, item: &mut RawExtension) -> Result {
        if self.format != Format::Protobuf && item.raw.as_bytes().starts_with(MAGIC) {
            let object: Object = kubewire::protobuf::from_slice(item.raw.as_bytes())
                .map_err(|error| Failure::input(format_args!("in an item of the List: {error}")))?;
            self.losses.check_object(&object, Format::Protobuf, &self.report)?;
            item.raw = RawJson::from_wire(&Encoder::new(Format::Json).to_vec(&object)?);
        }
        Ok(())
    }
}
