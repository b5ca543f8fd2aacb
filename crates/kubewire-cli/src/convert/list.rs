//! A big list, which is converted item by item.

use std::fs::File;
use std::io::{Read, Seek, Write};

use kubewire::api::runtime::RawExtension;
use kubewire::stream::{ListEncoder, ListHead};
use kubewire::{Decode, Encode, Format, Object};

use super::Converter;
use crate::failure::{Failure, Result};
use crate::output::BATCH_SIZE;
use crate::read::{has_whole_head, is_custom, is_known_list, survey_head};
use crate::source::Source;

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
    pub(super) fn write_list(
        &mut self,
        source: &mut Source,
        from: Format,
        mut head: ListHead,
    ) -> Result {
        // YAML's sorted keys can put any of the list's fields in front of the items.
        if from == Format::Json && (!has_whole_head(&head) || self.task.format == Format::Yaml) {
            head = survey_head(source)?;
        }
        let is_custom = is_custom(&head);
        if is_custom && self.task.format == Format::Protobuf {
            let (kind, api_version) = (&head.kind, &head.api_version);
            return Err(Failure::input(format_args!(
                "no schema for {kind:?} of {api_version:?}, and protobuf needs its field numbers"
            )));
        }
        let encoder = ListEncoder::new(self.encoder(), head.clone()).keep_spelling(is_custom);
        if is_custom || head.kind == "List" {
            self.write_items::<RawExtension>(source, from, &head, encoder)
        } else if is_known_list(&head) {
            self.write_items::<Object>(source, from, &head, encoder)
        } else {
            self.documents(source, from)
        }
    }

    fn write_items<T: Item>(
        &mut self,
        source: &mut Source,
        from: Format,
        head: &ListHead,
        mut encoder: ListEncoder,
    ) -> Result {
        let mut spool = encoder.start_needs_items().then(Spool::new).transpose()?;
        if spool.is_none() {
            self.start_list(&mut encoder)?;
        }
        let last = self.items(source, from, head, |converter, index, mut item: T| {
            let place = |failure: Failure| failure.within(format_args!("item {index}"));
            item.prepare(converter, from).map_err(place)?;
            match &mut spool {
                Some(spool) => {
                    encoder.append_item(&mut spool.buffer, &item)?;
                    spool.flush_if_full()
                }
                None => {
                    let start = converter.output.buffer.len();
                    encoder.append_item(&mut converter.output.buffer, &item)?;
                    converter.check_written(&item, from, start).map_err(place)?;
                    converter.output.flush_if_full()
                }
            }
        })?;

        let lost = last.fields_lost_in(self.task.format);
        encoder.set_head(last)?;
        self.check_lost(lost)?;
        if let Some(spool) = spool {
            self.start_list(&mut encoder)?;
            spool.copy_to(self)?;
        }
        Ok(encoder.append_end(&mut self.output.buffer)?)
    }

    fn start_list(&mut self, encoder: &mut ListEncoder) -> Result {
        self.output.buffer.extend_from_slice(self.separator());
        self.end_document();
        Ok(encoder.append_start(&mut self.output.buffer)?)
    }
}

/// Items that wait in a temporary file for the start of their list.
struct Spool {
    buffer: Vec<u8>,
    file: File,
}

impl Spool {
    fn new() -> Result<Spool> {
        let file = tempfile::tempfile().map_err(Failure::temporary_file)?;
        Ok(Spool { buffer: Vec::new(), file })
    }

    fn flush_if_full(&mut self) -> Result {
        if self.buffer.len() >= BATCH_SIZE {
            self.file.write_all(&self.buffer).map_err(Failure::temporary_file)?;
            self.buffer.clear();
        }
        Ok(())
    }

    fn copy_to(mut self, converter: &mut Converter) -> Result {
        self.file.rewind().map_err(Failure::temporary_file)?;
        let mut items = self.file.chain(&self.buffer[..]);
        loop {
            let read =
                (&mut items).take(BATCH_SIZE as u64).read_to_end(&mut converter.output.buffer);
            if read.map_err(Failure::temporary_file)? == 0 {
                return Ok(());
            }
            converter.output.flush()?;
        }
    }
}
