//! A big list, which is converted item by item.

use std::io::Read;

use kubewire::api::runtime::RawExtension;
use kubewire::stream::{ListEncoder, ListHead};
use kubewire::{Decode, Encode, Format, Object};

use super::Converter;
use crate::failure::{Failure, Result};
use crate::output::BATCH_SIZE;
use crate::read::is_custom;
use crate::split::Value;
use crate::spool::Spool;

/// An item, and what is to be done before it is written.
trait Item: Decode + Encode {
    fn prepare(&mut self, converter: &mut Converter, from: Format) -> Result;
}

impl Item for Object {
    fn prepare(&mut self, converter: &mut Converter, from: Format) -> Result {
        converter.check_object(self, from)
    }
}

impl Item for RawExtension {
    fn prepare(&mut self, converter: &mut Converter, _: Format) -> Result {
        converter.open_mixed_item(self)
    }
}

impl Converter {
    pub(super) fn write_list(&mut self, list: &Value, head: &ListHead) -> Result {
        match is_custom(head) || head.kind == "List" {
            true => self.write_items::<RawExtension>(list, head),
            false => self.write_items::<Object>(list, head),
        }
    }

    /// The items wait until all have converted, since a part of a list would look like all of it.
    fn write_items<T: Item>(&mut self, list: &Value, head: &ListHead) -> Result {
        let (from, to) = (list.format, self.task.format);
        if is_custom(head) && to == Format::Protobuf {
            let (kind, api_version) = (&head.kind, &head.api_version);
            return Err(Failure::input(format_args!(
                "no schema for {kind:?} of {api_version:?}, and protobuf needs its field numbers"
            )));
        }
        let mut encoder =
            ListEncoder::new(self.encoder(), head.clone()).keep_spelling(is_custom(head));
        let (mut spool, mut written) = (Spool::default(), 0);
        let last = self.items(list, head, |converter, index, mut item: T| {
            // After a bad item the rest is read only to find its faults.
            if index > written {
                return Ok(());
            }
            let place = |failure: Failure| failure.within(format_args!("item {index}"));
            item.prepare(converter, from).map_err(place)?;
            let start = spool.buffer.len();
            encoder.append_item(&mut spool.buffer, &item)?;
            if from == Format::Protobuf {
                converter.check_strings(&item, to, &spool.buffer[start..]).map_err(place)?;
            }
            written += 1;
            spool.spill()
        })?;
        self.check_lost(last.fields_lost_in(to))?;
        encoder.set_head(last)?;

        let mut start = self.separator().to_vec();
        encoder.append_start(&mut start)?;
        self.end_document();
        let mut items = start.chain(spool.reader()?);
        let mut batch =
            |buffer: &mut Vec<u8>| (&mut items).take(BATCH_SIZE as u64).read_to_end(buffer);
        while batch(&mut self.output.buffer).map_err(Failure::temporary_file)? > 0 {
            self.output.flush()?;
        }
        Ok(encoder.append_end(&mut self.output.buffer)?)
    }
}
