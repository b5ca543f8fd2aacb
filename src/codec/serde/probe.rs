//! Finds out whether a serde value is one of our structs, so that it can be read in place.
//!
//! Rust has no specialization. So the value is given a serializer whose type our structs know, as in
//! [`complete`](super::complete), and they leave a cast for their own type here.

use std::any::{Any, type_name};
use std::cell::Cell;
use std::io;

use serde::{Serialize, Serializer};

use crate::reflect::{AnyMessage, Ref, Value};

type Cast = fn(&dyn Any) -> Option<Ref<'_>>;

thread_local!(static CAST: Cell<Option<Cast>> = const { Cell::new(None) });

pub(crate) fn as_message<T: Serialize + Any>(value: &T) -> Option<&dyn AnyMessage> {
    let _fails_at_once = serde_json::to_writer(Probe, value);
    match CAST.take()?(value)? {
        Ref::Message(message) => Some(message),
        _ => None,
    }
}

/// Returns whether `S` only wants to know that it has met a `T`.
pub(super) fn answer<T: Value, S: Serializer>() -> bool {
    let is_asked = type_name::<S>() == type_name::<&mut serde_json::Serializer<Probe>>();
    if is_asked {
        CAST.set(Some(|value| value.downcast_ref().map(T::view)));
    }
    is_asked
}

struct Probe;

impl io::Write for Probe {
    #[inline]
    fn write(&mut self, _: &[u8]) -> io::Result<usize> {
        Err(io::ErrorKind::Other.into())
    }

    #[inline]
    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
