//! A big list, item by item.

use std::iter::from_fn;

use kubewire::api::runtime::RawExtension;
use kubewire::stream::{ListDecoder, ListHead};
use kubewire::{Decode, Format, Kind};

use super::{Reader, strict};
use crate::envelope::{message_end, object_len, other_value_follows};
use crate::failure::{Failure, Result};
use crate::source::Source;

impl<T> Reader<T> {
    /// Gives each item to `take`, with its index, and returns the whole head.
    pub fn items<I: Decode>(
        &mut self,
        source: &mut Source,
        from: Format,
        head: &ListHead,
        mut take: impl FnMut(&mut Self, usize, I) -> Result,
    ) -> Result<ListHead> {
        let mut decoder = ListDecoder::<I>::new(from).assume(&*head.api_version, &*head.kind);
        let mut count = 0;
        let mut take = |reader: &mut Self, item: I| {
            count += 1;
            take(reader, count - 1, item)
        };
        match from {
            Format::Protobuf => self.read_protobuf_items(source, &mut decoder, &mut take)?,
            _ => self.read_json_items(source, &mut decoder, &mut take)?,
        }
        Ok(head_of(&decoder)?)
    }

    fn read_protobuf_items<I: Decode>(
        &mut self,
        source: &mut Source,
        decoder: &mut ListDecoder<I>,
        take: &mut impl FnMut(&mut Self, I) -> Result,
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

    fn read_json_items<I: Decode>(
        &mut self,
        source: &mut Source,
        decoder: &mut ListDecoder<I>,
        take: &mut impl FnMut(&mut Self, I) -> Result,
    ) -> Result {
        // Reading a big list twice is too slow to do for a mere warning.
        let ListHead { api_version, kind, .. } = decoder.head().clone();
        let mut again = self.flaws.is_strict.then(|| {
            ListDecoder::<I>::new(Format::Json)
                .with_decoder(strict::decoder())
                .assume(api_version, kind)
        });
        while !source.peek(1)?.is_empty() {
            let mut rest = source.at_hand();
            let item = decoder.decode(&mut rest);
            let mut taken = source.up_to(rest);
            let len = taken.len();
            self.flaws.check_text(Format::Json, taken, source.offset(), &self.report)?;
            if let Some(again) = &mut again {
                let duplicates = strict::duplicates(from_fn(|| again.decode(&mut taken)));
                let place = |failure: Failure| {
                    failure.within(format_args!("before byte {}", source.offset() + len as u64))
                };
                self.flaws.check_keys(duplicates, &self.report).map_err(place)?;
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
fn head_of<I: Decode>(decoder: &ListDecoder<I>) -> kubewire::Result<ListHead> {
    if decoder.has_ended() { Ok(decoder.head().clone()) } else { decoder.finish() }
}

/// Reads a JSON list once for its own fields alone.
pub fn survey_head(source: &mut Source) -> Result<ListHead> {
    let (mut decoder, mut fatal) = (ListDecoder::<RawExtension>::new(Format::Json), None);
    source.survey(|mut chunk| {
        let errors = from_fn(|| decoder.decode(&mut chunk)).filter_map(|item| item.err());
        fatal = errors.filter(|error| error.item().is_none()).last();
        fatal.is_some() || decoder.has_ended()
    })?;
    head_of(&decoder).map_err(|error| fatal.unwrap_or(error).into())
}

pub fn has_whole_head(head: &ListHead) -> bool {
    !head.kind.is_empty() && !head.api_version.is_empty() && head.metadata != Default::default()
}

/// Whether the list names a kind, and one that the schema does not have.
pub fn is_custom(head: &ListHead) -> bool {
    !head.kind.is_empty()
        && !head.api_version.is_empty()
        && Kind::find(&head.api_version, &head.kind).is_none()
}
