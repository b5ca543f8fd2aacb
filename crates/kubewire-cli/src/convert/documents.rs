//! Objects that are converted whole.

use std::iter::from_fn;

use kubewire::api::core::v1::List;
use kubewire::api::runtime::RawExtension;
use kubewire::stream::DocumentDecoder;
use kubewire::{Decoder, Encoder, Format, Limits, Object, RawJson};

use super::{Converter, strict};
use crate::envelope::{MAGIC, object_len, other_value_follows};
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

    /// Converts JSON or CBOR objects, up to an etcd key or a value in another format.
    pub(super) fn documents(&mut self, source: &mut Source, format: Format) -> Result {
        let limits = Limits::new().with_frame_size(MOST_HELD);
        let [mut objects, mut again] = [Decoder::new(), strict::decoder()].map(|decoder| {
            DocumentDecoder::<Object>::new(format).with_decoder(decoder.with_limits(limits))
        });
        let mut is_between = false;
        while self.wait_for_input(source)? {
            if is_between && other_value_follows(source, format)? {
                break;
            }
            if is_between && format == Format::Cbor && source.at_hand()[0].is_ascii_whitespace() {
                source.consume(1);
                continue;
            }
            let mut rest = source.at_hand();
            let object = objects.decode(&mut rest);
            let mut taken = source.up_to(rest);
            let len = taken.len();
            is_between = object.is_some() || is_between && taken.trim_ascii().is_empty();
            self.losses.check_text(format, taken, source.offset(), &self.report)?;
            let duplicates = match format {
                Format::Json => strict::duplicates(from_fn(|| again.decode(&mut taken))),
                _ => Vec::new(),
            };
            source.consume(len);
            match object {
                None => {}
                // A stray bracket can end an object early, and then it must not be written.
                Some(Ok(_)) if format == Format::Json && stray_text_follows(source)? => {}
                Some(Ok(object)) => {
                    let checked = self.losses.check_keys(duplicates, &self.report);
                    let converted = checked.and_then(|()| self.object(object, format));
                    self.report.survive(converted)?;
                }
                Some(Err(error)) => self.stumble(error)?,
            }
        }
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
        self.check_written(&object, from, start)?;
        self.end_document();
        self.output.flush_if_full()
    }

    /// An item of a `v1` List can be protobuf, which no other format can hold as it is.
    pub(super) fn open_mixed_item(&mut self, item: &mut RawExtension) -> Result {
        if self.format != Format::Protobuf && item.raw.as_bytes().starts_with(MAGIC) {
            let object: Object = kubewire::protobuf::from_slice(item.raw.as_bytes())
                .map_err(|error| Failure::input(format_args!("in an item of the List: {error}")))?;
            self.losses.check_object(&object, Format::Protobuf, &self.report)?;
            let json = Encoder::new(Format::Json).to_vec(&object)?;
            self.losses.check_strings(&object, Format::Json, &json, &self.report)?;
            item.raw = RawJson::from_wire(&json);
        }
        Ok(())
    }
}

fn stray_text_follows(source: &mut Source) -> Result<bool> {
    let is_json = matches!(source.at_hand().trim_ascii_start(), [] | [b'{', ..]);
    Ok(!is_json && !other_value_follows(source, Format::Json)?)
}
