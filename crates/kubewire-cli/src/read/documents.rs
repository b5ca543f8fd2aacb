//! Objects that are read whole.

use std::iter::from_fn;

use kubewire::stream::DocumentDecoder;
use kubewire::{Decoder, Format, Limits, Object};

use super::{Consumer, Reader, strict};
use crate::envelope::{MAGIC, object_len, other_value_follows};
use crate::failure::Result;
use crate::source::{MOST_HELD, Source};

impl<T> Reader<T>
where
    Self: Consumer,
{
    pub(super) fn protobuf_object(&mut self, source: &mut Source) -> Result {
        let len = object_len(source, MAGIC.len())?;
        let consumed = match kubewire::protobuf::from_slice(&source.at_hand()[..len]) {
            Ok(object) => self.object(object, Format::Protobuf),
            Err(error) => Err(error.into()),
        };
        source.consume(len);
        self.report.survive(consumed)
    }

    /// Reads JSON or CBOR objects, up to an etcd key or a value in another format.
    pub fn documents(&mut self, source: &mut Source, format: Format) -> Result {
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
            self.flaws.check_text(format, taken, source.offset(), &self.report)?;
            let duplicates = match format {
                Format::Json => strict::duplicates(from_fn(|| again.decode(&mut taken))),
                _ => Vec::new(),
            };
            source.consume(len);
            match object {
                None => {}
                // A stray bracket can end an object early, and then it must not be used.
                Some(Ok(_)) if format == Format::Json && stray_text_follows(source)? => {}
                Some(Ok(object)) => {
                    let checked = self.flaws.check_keys(duplicates, &self.report);
                    let consumed = checked.and_then(|()| self.object(object, format));
                    self.report.survive(consumed)?;
                }
                Some(Err(error)) => self.stumble(error)?,
            }
        }
        Ok(objects.finish()?)
    }
}

fn stray_text_follows(source: &mut Source) -> Result<bool> {
    let is_json = matches!(source.at_hand().trim_ascii_start(), [] | [b'{', ..]);
    Ok(!is_json && !other_value_follows(source, Format::Json)?)
}
