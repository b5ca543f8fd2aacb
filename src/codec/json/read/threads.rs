//! The items of a long list in JSON, on several threads.

use super::Reader;
use crate::context::Context;
use crate::reflect::{AnyList, AnyMessage, Mut};

impl Reader<'_, '_> {
    /// Reads an array of objects that is a member of the outermost one. `None` leaves all as it was.
    #[inline]
    pub(super) fn list_on_threads(&mut self, list: &mut dyn AnyList) -> Option<()> {
        if self.cx.depth() != 2
            || list.len() > 0
            || self.cx.threads_for(self.scanner.len_left()) == 1
        {
            return None;
        }
        let (mut scanner, mut objects) = (self.scanner.clone(), Vec::new());
        let read = self.cx.attempt(|cx| {
            scanner.unchecked_objects(&mut |object| {
                objects.push(object);
                list.item_mut(objects.len() - 1, cx).ok().map(drop)
            })?;
            let parts = list.all_mut().into_iter().zip(&objects).map(|pair| match pair {
                (Mut::Message(message), object) => Some((message, *object)),
                _ => None,
            });
            cx.read_on_threads(&mut parts.collect::<Option<Vec<_>>>()?, read_item)
        });
        list.finish(read.map_or(0, |()| objects.len()));
        read.map(|()| self.scanner = scanner)
    }
}

#[inline]
fn read_item(item: &mut dyn AnyMessage, json: &[u8], cx: &mut Context) -> bool {
    let mut reader = Reader::new(json, cx);
    let read = reader.value(Mut::Message(item)).and_then(|()| reader.scanner.end());
    read.is_ok() && reader.findings.len() == 0
}
