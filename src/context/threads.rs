//! Reads the items of a long list on several threads.
//!
//! The threads report nothing. If anything fails, the caller reads the list again on its own, so
//! errors and limits have one home.

use super::Context;
use crate::Limits;
use crate::threads::{JOB_BYTES, in_order};

impl Context {
    /// How many threads may read `len` bytes of items.
    #[inline]
    pub(crate) fn threads_for(&self, len: usize) -> usize {
        // Only the caller is known to have the stack for a higher limit.
        let fits_stack = self.limits.depth() <= Limits::new().depth();
        if fits_stack { 1 + self.helpers.min(len / (2 * JOB_BYTES)) } else { 1 }
    }

    /// The levels that have been entered.
    #[inline]
    pub(crate) fn depth(&self) -> usize {
        self.limits.depth() - self.depth_left
    }

    /// Fills each item from its bytes, or gives `None`, with nothing charged.
    pub(crate) fn read_on_threads<Item: Send + ?Sized>(
        &mut self,
        mut items: &mut [(&mut Item, &[u8])],
        read: fn(&mut Item, &[u8], &mut Context) -> bool,
    ) -> Option<()> {
        let total: usize = items.iter().map(|(_, bytes)| bytes.len() + 1).sum();
        // JSON makes room by guesses, which differ from thread to thread. So a list that comes near
        // the limit is left to one.
        let for_a_byte = self.memory_left / 2 / total.max(1);
        let mut jobs = std::iter::from_fn(|| {
            let mut len = 0;
            let has_room = |(_, bytes): &&(&mut Item, &[u8])| {
                let has_room = len < JOB_BYTES;
                len += if has_room { bytes.len() + 1 } else { 0 };
                has_room
            };
            let count = items.iter().take_while(has_room).count();
            Some(((items.split_off_mut(..count).filter(|_| count > 0)?, len * for_a_byte), 0))
        });
        let (threads, mut own) = (self.threads_for(total), Context { helpers: 0, ..self.clone() });
        let (mut used, mut has_kept_unknown) = (0, false);
        let work = |cx: &mut Context, (items, share): (&mut [(&mut Item, &[u8])], usize)| {
            cx.memory_left = share;
            let is_read = items.iter_mut().all(|(item, bytes)| read(item, bytes, cx));
            is_read.then_some((share - cx.memory_left, cx.has_kept_unknown_protobuf))
        };
        let mut take = |done: Option<(usize, bool)>| {
            let (cost, has_kept) = done.ok_or(())?;
            (used, has_kept_unknown) = (used + cost, has_kept_unknown || has_kept);
            Ok::<(), ()>(())
        };
        in_order(threads, &mut own, &mut jobs, &work, &mut take).ok()?;
        self.memory_left -= used;
        self.has_kept_unknown_protobuf |= has_kept_unknown;
        self.sharing = own.sharing;
        Some(())
    }
}
