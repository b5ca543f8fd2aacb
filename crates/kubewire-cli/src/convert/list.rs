//! A big list, item by item.

use std::fs::File;
use std::io::{Read, Seek, Write};
use std::iter::from_fn;

use kubewire::api::runtime::RawExtension;
use kubewire::stream::{ListDecoder, ListEncoder, ListHead};
use kubewire::{Decode, Encode, Format, Kind, Object};

use super::shape::is_known_list;
use super::{Converter, strict};
use crate::envelope::{message_end, object_len, other_value_follows};
use crate::failure::{Failure, Result};
use crate::output::BATCH_SIZE;
use crate::source::Source;

/// An item, and what is to be done before it is written.
trait Item: Decode + Encode {
    fn prepare(&mut self, converter: &mut Converter, from: Format) -> Result;
}

impl Item for Object {
    fn prepare(&mut self, converter: &mut Converter, from: Format) -> Result {
        converter.losses.check_object(self, from, &converter.report)
    }
}

impl Item for RawExtension {
    fn prepare(&mut self, converter: &mut Converter, _: Format) -> Result {
        converter.open_mixed_item(self)
    }
}

impl Converter {
    pub(super) fn list(&mut self, source: &mut Source, from: Format, mut head: ListHead) -> Result {
        let has_whole_head = !head.kind.is_empty()
            && !head.api_version.is_empty()
            && head.metadata != Default::default();
        // YAML's sorted keys can put any of the list's fields in front of the items.
        if from == Format::Json && (!has_whole_head || self.format == Format::Yaml) {
            head = survey_head(source)?;
        }
        let is_custom = !head.kind.is_empty()
            && !head.api_version.is_empty()
            && Kind::find(&head.api_version, &head.kind).is_none();
        if is_custom && self.format == Format::Protobuf {
            let (kind, api_version) = (&head.kind, &head.api_version);
            return Err(Failure::input(format_args!(
                "no schema for {kind:?} of {api_version:?}, and protobuf needs its field numbers"
            )));
        }
        let encoder = ListEncoder::new(self.encoder(), head.clone()).keep_spelling(is_custom);
        if is_custom || head.kind == "List" {
            self.items::<RawExtension>(source, from, &head, encoder)
        } else if is_known_list(&head) {
            self.items::<Object>(source, from, &head, encoder)
        } else {
            self.documents(source, from)
        }
    }

    fn items<T: Item>(
        &mut self,
        source: &mut Source,
        from: Format,
        head: &ListHead,
        mut encoder: ListEncoder,
    ) -> Result {
        let mut decoder = ListDecoder::<T>::new(from).assume(&*head.api_version, &*head.kind);
        let mut spool = encoder.start_needs_items().then(Spool::new).transpose()?;
        if spool.is_none() {
            self.start_list(&mut encoder)?;
        }
        let mut count = 0;
        let mut take = |converter: &mut Converter, mut item: T| {
            let index = count;
            let place = |failure: Failure| failure.within(format_args!("item {index}"));
            item.prepare(converter, from).map_err(place)?;
            count += 1;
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
        };
        match from {
            Format::Protobuf => self.read_protobuf_items(source, &mut decoder, &mut take)?,
            _ => self.read_json_items(source, &mut decoder, &mut take)?,
        }

        let last = head_of(&decoder)?;
        let lost = last.fields_lost_in(self.format);
        encoder.set_head(last)?;
        self.losses.check(lost, &self.report)?;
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

    fn read_protobuf_items<T: Item>(
        &mut self,
        source: &mut Source,
        decoder: &mut ListDecoder<T>,
        take: &mut impl FnMut(&mut Converter, T) -> Result,
    ) -> Result {
        let mut read = |source: &mut Source, len: usize| -> Result {
            let mut chunk = &source.at_hand()[..len];
            while let Some(item) = decoder.decode(&mut chunk) {
                take(self, item?)?;
            }
            source.consume(len);
            Ok(())
        };
        let mut left = message_end(source.at_hand()).unwrap_or(usize::MAX);
        while let len @ 1.. = source.peek(1)?.len().min(left) {
            read(source, len)?;
            left -= len;
        }
        let rest_of_envelope = object_len(source, 0)?;
        read(source, rest_of_envelope)
    }

    fn read_json_items<T: Item>(
        &mut self,
        source: &mut Source,
        decoder: &mut ListDecoder<T>,
        take: &mut impl FnMut(&mut Converter, T) -> Result,
    ) -> Result {
        // Reading a big list twice is too slow to do for a mere warning.
        let ListHead { api_version, kind, .. } = decoder.head().clone();
        let mut again = self.losses.is_strict.then(|| {
            ListDecoder::<T>::new(Format::Json)
                .with_decoder(strict::decoder())
                .assume(api_version, kind)
        });
        while !source.peek(1)?.is_empty() {
            let mut rest = source.at_hand();
            let item = decoder.decode(&mut rest);
            let mut taken = source.up_to(rest);
            let len = taken.len();
            self.losses.check_text(Format::Json, taken, source.offset(), &self.report)?;
            if let Some(again) = &mut again {
                let duplicates = strict::duplicates(from_fn(|| again.decode(&mut taken)));
                let place = |failure: Failure| {
                    failure.within(format_args!("before byte {}", source.offset() + len as u64))
                };
                self.losses.check_keys(duplicates, &self.report).map_err(place)?;
            }
            source.consume(len);
            match item {
                None => {}
                Some(Err(_)) if decoder.has_ended() && document_follows(source)? => break,
                Some(item) => take(self, item?)?,
            }
        }
        Ok(())
    }
}

fn document_follows(source: &mut Source) -> Result<bool> {
    Ok(source.at_hand().starts_with(b"{") || other_value_follows(source, Format::Json)?)
}

/// As `finish`, but another document may follow the list.
fn head_of<T: Decode>(decoder: &ListDecoder<T>) -> kubewire::Result<ListHead> {
    if decoder.has_ended() { Ok(decoder.head().clone()) } else { decoder.finish() }
}

/// Reads a JSON list once for its own fields alone.
fn survey_head(source: &mut Source) -> Result<ListHead> {
    let (mut decoder, mut fatal) = (ListDecoder::<RawExtension>::new(Format::Json), None);
    source.survey(|mut chunk| {
        let errors = from_fn(|| decoder.decode(&mut chunk)).filter_map(|item| item.err());
        fatal = errors.filter(|error| error.item().is_none()).last();
        fatal.is_some() || decoder.has_ended()
    })?;
    head_of(&decoder).map_err(|error| fatal.unwrap_or(error).into())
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
