//! A big list, which is converted item by item.

use std::io::Read;

use kubewire::api::runtime::RawExtension;
use kubewire::stream::{EncodedItem, ListEncoder, ListHead};
use kubewire::{Decode, Encode, Format, Object};

use super::Converter;
use super::documents::TypeMeta;
use super::replacements::{Replacements, may_have_replaced};
use crate::failure::{Failure, Result};
use crate::output::BATCH_SIZE;
use crate::read::is_custom;
use crate::split::{MAGIC, Value};
use crate::spool::Spool;

/// An item, and what is to be done before it is written.
trait Item: Decode + Encode + Send {
    fn prepare(&mut self, converter: &mut Converter, from: Format) -> Result;
    /// Whether [`Item::prepare`] would do no more than check the kind.
    fn is_ready(&self, to: Format) -> bool;
    fn kind_to_check(&self) -> Option<TypeMeta>;
}

impl Item for Object {
    fn prepare(&mut self, converter: &mut Converter, from: Format) -> Result {
        converter.check_object(self, from)
    }

    fn is_ready(&self, to: Format) -> bool {
        self.fields_lost_in(to).is_empty()
    }

    fn kind_to_check(&self) -> Option<TypeMeta> {
        None
    }
}

impl Item for RawExtension {
    fn prepare(&mut self, converter: &mut Converter, _: Format) -> Result {
        converter.open_mixed_item(self)
    }

    fn is_ready(&self, _: Format) -> bool {
        !self.raw.as_bytes().starts_with(MAGIC)
    }

    fn kind_to_check(&self) -> Option<TypeMeta> {
        TypeMeta::of(self)
    }
}

/// What a thread has made of an item.
enum Outcome<T> {
    Encoded(EncodedItem, Option<TypeMeta>),
    /// There may be something to say of it, which only the main thread does.
    Left(T),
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
        let [mut encoder, shared] = [(); 2].map(|()| {
            ListEncoder::new(self.encoder(), head.clone()).keep_spelling(is_custom(head))
        });
        let mut replacements = Replacements::of(list)?;
        let is_whole = move |item: &EncodedItem| {
            !may_have_replaced([from, to], item.as_ref()) && !replacements.concern(item.as_ref())
        };
        let encode = |_, item: T| match item.is_ready(to).then(|| shared.encode_item(&item)) {
            Some(Ok(encoded)) if is_whole(&encoded) => {
                Outcome::Encoded(encoded, item.kind_to_check())
            }
            _ => Outcome::Left(item),
        };
        let (mut spool, mut written) = (Spool::default(), 0);
        let last = self.items(list, head, encode, |converter, index, outcome| {
            let place = |failure: Failure| failure.within(format_args!("item {index}"));
            match outcome {
                // After a bad item the rest is read only to find its faults.
                _ if index > written => return Ok(()),
                Outcome::Encoded(item, kind) => {
                    converter.check_kind(kind);
                    encoder.append_encoded(&mut spool.buffer, &item)?;
                }
                Outcome::Left(mut item) => {
                    item.prepare(converter, from).map_err(place)?;
                    let start = spool.buffer.len();
                    encoder.append_item(&mut spool.buffer, &item)?;
                    let written = &spool.buffer[start..];
                    converter.check_strings(&item, [from, to], written).map_err(place)?;
                    replacements.add(&item, written).map_err(place)?;
                }
            }
            written += 1;
            spool.spill()
        })?;
        self.check_lost(last.fields_lost_in(to))?;
        replacements.add_head(&last)?;
        self.check_replacements(replacements)?;
        encoder.set_head(last)?;

        let mut start = self.separator().to_vec();
        encoder.append_start(&mut start)?;
        self.end_document();
        let mut items = start.chain(spool.reader());
        let mut batch =
            |buffer: &mut Vec<u8>| (&mut items).take(BATCH_SIZE as u64).read_to_end(buffer);
        while batch(&mut self.output.buffer).map_err(Failure::temporary_file)? > 0 {
            self.output.flush()?;
        }
        Ok(encoder.append_end(&mut self.output.buffer)?)
    }
}
