//! The items of a long list in protobuf, for several threads.

use super::{Body, Fields, loss};
use crate::Format;
use crate::context::Context;
use crate::reflect::AnyMessage;
use crate::syntax::protobuf::wire::{self, LEN};

/// A list or an item behind a pointer, so that the threads' code is compiled once for all kinds.
pub trait Part: AnyMessage {
    fn read(&mut self, message: &[u8], cx: &mut Context) -> bool;
    fn loses_fields_in(&self, format: Format) -> bool;
}

impl<M: Fields> Part for M {
    fn read(&mut self, message: &[u8], cx: &mut Context) -> bool {
        self.merge_body(message, cx).is_ok()
    }

    fn loses_fields_in(&self, format: Format) -> bool {
        loss::loses_fields(self, format)
    }
}

/// Reads the items at the start of `input` into an empty list, and gives what follows them. `None`
/// leaves all as it was.
pub(super) fn merge_leading<'a, T: Fields>(
    list: &mut Vec<T>,
    number: u32,
    input: &'a [u8],
    cx: &mut Context,
) -> Option<&'a [u8]> {
    if cx.threads_for(input.len()) == 1 || list.capacity() > 0 {
        return None;
    }
    cx.attempt(|cx| {
        let (mut items, mut messages, mut rest) = (Vec::<T>::new(), Vec::new(), input);
        while let Some((field, after)) = wire::leading_field(number, LEN, rest) {
            let wanted = if items.len() == items.capacity() { field.run_length() } else { 1 };
            cx.push(&mut items, wanted).ok()?;
            messages.push(field.payload().ok()?);
            rest = after;
        }
        let parts = items.iter_mut().map(|item| item as &mut dyn Part).zip(messages);
        let mut parts = Some(Vec::from_iter(parts)).filter(|it| !it.is_empty())?;
        cx.read_on_threads(&mut parts, Part::read)?;
        *list = items;
        Some(rest)
    })
}
