//! A big list, which is converted item by item.

use std::fs::File;
use std::io::{Read, Seek, Write};

use kubewire::api::runtime::RawExtension;
use kubewire::stream::ListEncoder;
use kubewire::{Decode, Encode, Format, Object};

use super::Converter;
use crate::failure::{Failure, Result};
use crate::output::BATCH_SIZE;
use crate::read::List;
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
    pub(super) fn write_list(&mut self, source: &mut Source, list: &List) -> Result {
        let (before, start) = (self.task, self.output.len());
        let written = match list.is_custom() || list.head.kind == "List" {
            true => self.write_items::<RawExtension>(source, list),
            false => self.write_items::<Object>(source, list),
        };
        if written.is_err() {
            match self.output.take_back(start) {
                true => self.task = before,
                false => self.task.is_inside_line = self.task.format == Format::Json,
            }
        }
        written
    }

    fn write_items<T: Item>(&mut self, source: &mut Source, list: &List) -> Result {
        let (from, head) = (list.format, &list.head);
        if list.is_custom() && self.task.format == Format::Protobuf {
            let (kind, api_version) = (&head.kind, &head.api_version);
            self.items(source, list, |_, _, _: RawExtension| Ok(()))?;
            return Err(Failure::input(format_args!(
                "no schema for {kind:?} of {api_version:?}, and protobuf needs its field numbers"
            )));
        }
        let mut encoder =
            ListEncoder::new(self.encoder(), head.clone()).keep_spelling(list.is_custom());
        let mut spool = encoder.start_needs_items().then(Spool::new).transpose()?;
        if spool.is_none() {
            self.start_list(&mut encoder)?;
        }
        let mut written = 0;
        let last = self.items(source, list, |converter, index, mut item: T| {
            // After a bad item the rest is read only to find its faults and its end.
            if index > written {
                return Ok(());
            }
            let place = |failure: Failure| failure.within(format_args!("item {index}"));
            item.prepare(converter, from).map_err(place)?;
            match &mut spool {
                Some(spool) => {
                    encoder.append_item(&mut spool.buffer, &item)?;
                    spool.flush_if_full()?;
                }
                None => {
                    let start = converter.output.buffer.len();
                    encoder.append_item(&mut converter.output.buffer, &item)?;
                    converter.check_written(&item, from, start).map_err(place)?;
                    converter.output.flush_if_full()?;
                }
            }
            written += 1;
            Ok(())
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
