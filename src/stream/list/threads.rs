//! Cuts a list on the calling thread, and reads its items on several.

use std::io::Read;

use super::cut::Cut;
use super::{List, ListDecoder, Reading};
use crate::stream::Reader;
use crate::stream::input::Piece;
use crate::threads::{JOB_BYTES, in_order};
use crate::{Decode, ErrorKind, Format, Result};

/// Small items may be large once they are decoded.
const MOST_ITEMS_OF_A_JOB: usize = 64;

impl<T: Decode, R: Read> Reader<ListDecoder<T>, R> {
    /// Decodes the remaining items and runs `work` on each, with its index, on the
    /// [threads of the decoder](crate::Decoder::threads). `take` gets the results and the errors on
    /// the calling thread, as the iterator would give them. Needs the feature `threads`.
    ///
    /// ```
    /// use kubewire::{Decoder, Format, api::meta::v1::PartialObjectMetadata, stream::ListDecoder};
    ///
    /// let body = br#"{"items": [{"metadata": {"name": "a"}}, {"metadata": {"name": "b"}}]}"#;
    /// let list = ListDecoder::<PartialObjectMetadata>::new(Format::Json);
    /// let mut names = Vec::new();
    /// list.with_decoder(Decoder::new().threads(0)).read(&body[..]).for_each_in_order(
    ///     |_index, object| object.metadata.name.to_uppercase(),
    ///     |name| name.map(|name| names.push(name)),
    /// )?;
    /// assert_eq!(names, ["A", "B"]);
    /// # Ok::<(), kubewire::Error>(())
    /// ```
    ///
    /// It reads ahead by about 256 KiB for each thread, and by at most 16 MiB and one item.
    ///
    /// # Errors
    ///
    /// Gives the first error of `take`, which ends the list.
    pub fn for_each_in_order<U: Send, E>(
        &mut self,
        work: impl Fn(usize, T) -> U + Sync,
        mut take: impl FnMut(Result<U>) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut ended_by = None;
        let mut take = |result: Result<U>| {
            let fatal = result.as_ref().err().filter(|it| it.item().is_none()).map(|it| it.kind());
            let taken = take(result).map_err(Some);
            ended_by = fatal.or(taken.is_err().then_some(ErrorKind::Io));
            taken.and(fatal.map_or(Ok(()), |_| Err(None)))
        };
        let outcome = self.in_order(&work, &mut take);
        self.has_ended = true;
        // The reader knows of an end that it has met itself.
        if ended_by.is_some() && self.decoder.finish().err().map(|it| it.kind()) != ended_by {
            self.decoder.fuse.ended_by = ended_by;
        }
        outcome.err().flatten().map_or(Ok(()), Err)
    }

    fn in_order<U: Send, E>(
        &mut self,
        work: &(impl Fn(usize, T) -> U + Sync),
        take: &mut dyn FnMut(Result<U>) -> Result<(), E>,
    ) -> Result<(), E> {
        while self.decoder.list.threads() == 1 {
            let Some(item) = self.next() else { return Ok(()) };
            let List { reading, waiting, .. } = &self.decoder.list;
            take(item.map(|item| work(reading.count - waiting.len() - 1, item)))?;
        }
        let (list, start) = (&self.decoder.list, self.decoder.fuse.start);
        let (format, threads, mut own) = (list.format, list.threads(), list.reading.clone());
        own.decoder.cx.helpers = 0;
        let mut jobs = std::iter::from_fn(|| {
            let (mut cuts, mut len) = (Vec::new(), 0);
            while len < JOB_BYTES
                && cuts.len() < MOST_ITEMS_OF_A_JOB
                && let Some(cut) = self.next_cut()
            {
                len += cut.as_ref().map_or(0, |cut| cut.bytes.len());
                cuts.push(cut);
            }
            (!cuts.is_empty()).then_some((cuts, len))
        });
        let read = |reading: &mut Reading, cuts: Vec<Result<Cut>>| {
            Vec::from_iter(cuts.into_iter().map(|cut| {
                let (index, item) = cut.map(|cut| (cut.index, reading.cut_item(format, cut)))?;
                item.map(|item| work(index, item)).map_err(|error| error.counted_from(start))
            }))
        };
        in_order(threads, &mut own, &mut jobs, &read, &mut |all| {
            all.into_iter().try_for_each(&mut *take)
        })
    }
}

impl List {
    /// One, until it is settled what the items are.
    #[inline]
    fn threads(&self) -> usize {
        let is_settled =
            self.reading.count > 0 && self.waiting.is_empty() && !self.reading.lacks_kind();
        if is_settled { self.reading.decoder.cx.threads_for(usize::MAX) } else { 1 }
    }
}

impl Reading {
    fn cut_item<T: Decode>(&mut self, format: Format, cut: Cut) -> Result<T> {
        let piece = Piece { bytes: &cut.bytes, start: cut.start, exceeded: None };
        let item = self.item(format, piece, cut.index);
        #[cfg(feature = "yaml")]
        if let Some(yaml) = cut.yaml {
            return self.judge_yaml(item, yaml, cut.index);
        }
        item
    }
}
