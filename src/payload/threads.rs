//! Writes a long list on several threads. If anything fails, one thread writes it again.

use std::ops::Range;

use super::envelope::{END, Start};
use crate::codec::json::write::{Unwritable, Writer};
use crate::codec::protobuf::LongList;
use crate::schema::type_meta::TypeName;
use crate::syntax::protobuf::sink::Payload;
use crate::threads::in_order;
use crate::{Encoder, Format};

const ITEMS_OF_A_JOB: usize = 16;

type WriteItem<'a> = &'a (dyn Fn(&mut Vec<u8>, usize) -> Option<()> + Sync);

impl Encoder {
    #[inline]
    pub(super) fn write_long_list(
        &self,
        out: &mut Vec<u8>,
        list: &dyn LongList,
        name: TypeName<'_>,
    ) -> bool {
        let start = out.len();
        let is_written = self.try_long_list(out, list, name).is_some();
        if !is_written {
            out.truncate(start);
        }
        is_written
    }

    #[inline]
    fn try_long_list(
        &self,
        out: &mut Vec<u8>,
        list: &dyn LongList,
        name: TypeName<'_>,
    ) -> Option<()> {
        let outline = list.without_items();
        if !outline.unknown().is_empty() || outline.loses_fields_in(self.format) {
            return None;
        }
        match self.format {
            Format::Protobuf => {
                let write = |out: &mut Vec<u8>, index| {
                    list.append_items(out, index..index + 1);
                    Some(())
                };
                let mut written = None;
                Start(name).append_to(out);
                list.append_around(out, &mut |out| written = self.items(out, list, &write));
                out.extend_from_slice(END);
                written
            }
            Format::Json if !self.pretty => {
                let unwritable = Unwritable::Refuse;
                Writer { out, unwritable }.message(&*outline, Some(name)).ok()?;
                let start = out.strip_suffix(b"[]}").or(out.strip_suffix(b"null}"))?.len();
                let naming = outline.info().fields[1].item_naming();
                out.truncate(start);
                self.items(out, list, &|out, index| {
                    let item = list.item(index);
                    out.push(if index == 0 { b'[' } else { b',' });
                    Writer { out, unwritable }.message(item, item.info().type_name_by(naming)).ok()
                })?;
                out.extend_from_slice(b"]}\n");
                Some(())
            }
            _ => None,
        }
    }

    /// Each item is checked just before it is written, so that it is fetched from memory once.
    #[inline]
    fn items(&self, out: &mut Vec<u8>, list: &dyn LongList, write: WriteItem<'_>) -> Option<()> {
        let count = list.item_count();
        let starts = (0..count).step_by(ITEMS_OF_A_JOB);
        let threads = self.threads.min(starts.len().div_ceil(2));
        let mut jobs = starts.map(|start| (start..count.min(start + ITEMS_OF_A_JOB), 0));
        let work = |last_len: &mut usize, indexes: Range<usize>| {
            let mut part = Vec::with_capacity(*last_len + *last_len / 4);
            for index in indexes {
                (self.lossy || !list.item(index).loses_fields_in(self.format)).then_some(())?;
                write(&mut part, index)?;
            }
            *last_len = part.len();
            Some(part)
        };
        let mut take = |part: Option<Vec<u8>>| part.map(|it| out.extend_from_slice(&it)).ok_or(());
        in_order(threads, &mut 0, &mut jobs, &work, &mut take).ok()
    }
}
