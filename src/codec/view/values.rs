//! What an accessor gives for each type that is no generated message.

use std::fmt;

use bytes::Bytes;

use super::check::{FIELD_COST, Level};
use super::{Check, View, Viewable, payload, plain};
use crate::syntax::protobuf::wire::Field;
use crate::{Duration, IntOrString, MicroTime, Quantity, RawJson, Str, Time};

macro_rules! viewable {
    ($($type:ty => $ref:ty, $cost:expr, |$field:ident| $read:expr;)*) => {$(
        impl Viewable for $type {
            type Ref<'a> = $ref;

            #[inline]
            fn cost_if_regular(payload: &[u8], level: Level<'_>) -> Option<u64> {
                $cost(payload, level)
            }

            #[inline]
            fn borrow_from($field: Field<'_>) -> Self::Ref<'_> {
                $read
            }
        }
    )*};
}

viewable! {
    bool => bool, number, |field| field.value != 0;
    i32 => i32, number, |field| field.value as i32;
    i64 => i64, number, |field| field.value as i64;
    f64 => f64, number, |field| f64::from_bits(field.value);
    Str => &'a View<Str>, text, |field| View::unchecked(payload(field));
    Bytes => &'a [u8], text, |field| payload(field);
    RawJson => &'a [u8], raw_json, |field| payload(field);
    Time => Time, timestamp, |field| time_of(payload(field), Time::from_wire);
    MicroTime => MicroTime, timestamp, |field| time_of(payload(field), MicroTime::from_wire);
    Duration => Duration, duration, |field| Duration::from_nanos(plain::<i64>(payload(field), 1));
    Quantity => &'a View<Quantity>, quantity, |field| View::unchecked(payload(field));
    IntOrString => &'a View<IntOrString>, int_or_string, |field| View::unchecked(payload(field));
}

/// A number has no payload.
fn number(_: &[u8], _: Level<'_>) -> Option<u64> {
    None
}

#[inline]
fn text(payload: &[u8], _: Level<'_>) -> Option<u64> {
    Some(if payload.is_empty() { 0 } else { FIELD_COST })
}

/// A decode charges for raw JSON even if it is empty.
#[inline]
fn raw_json(_: &[u8], _: Level<'_>) -> Option<u64> {
    Some(FIELD_COST)
}

// The check leaves an unknown field in any of these messages to the decoder, which drops it.

#[inline]
fn timestamp(payload: &[u8], level: Level<'_>) -> Option<u64> {
    Check::run(payload, level, |check| check.plain::<i64>(1).and_then(|()| check.plain::<i32>(2)))
}

#[inline]
fn duration(payload: &[u8], level: Level<'_>) -> Option<u64> {
    Check::run(payload, level, |check| check.plain::<i64>(1))
}

#[inline]
fn quantity(payload: &[u8], level: Level<'_>) -> Option<u64> {
    let spelled =
        |check: &mut Check<'_>| Quantity::is_spelled_as(check.bytes_or(1, b"0")?).then_some(());
    Check::run(payload, level, spelled).map(|_| FIELD_COST)
}

#[inline]
fn int_or_string(payload: &[u8], level: Level<'_>) -> Option<u64> {
    Check::run(payload, level, |check| {
        check.plain::<i64>(1)?;
        check.plain::<i32>(2)?;
        check.plain::<Str>(3)
    })
}

#[inline]
fn time_of<T: Default>(message: &[u8], from_wire: fn(i64, i32) -> T) -> T {
    match message {
        [] => T::default(),
        _ => from_wire(plain::<i64>(message, 1), plain::<i32>(message, 2)),
    }
}

impl View<Quantity> {
    /// Returns the text that Kubernetes writes for this quantity.
    pub fn as_str(&self) -> &str {
        let text = str::from_utf8(plain::<Bytes>(&self.bytes, 1));
        text.ok().filter(|text| !text.is_empty()).unwrap_or("0")
    }

    /// As [`Quantity::to_i64`].
    pub fn to_i64(&self) -> Option<i64> {
        Quantity::units_in(self.as_str().as_bytes())
    }

    /// As [`Quantity::to_milli`].
    pub fn to_milli(&self) -> Option<i64> {
        Quantity::millis_in(self.as_str().as_bytes())
    }
}

impl fmt::Display for View<Quantity> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl View<IntOrString> {
    /// The number, if it is one.
    pub fn as_int(&self) -> Option<i32> {
        (plain::<i64>(&self.bytes, 1) == 0).then(|| plain::<i32>(&self.bytes, 2))
    }

    /// The string, if it is one.
    pub fn as_str(&self) -> Option<&View<Str>> {
        (plain::<i64>(&self.bytes, 1) == 1).then(|| plain::<Str>(&self.bytes, 3))
    }
}

impl fmt::Display for View<IntOrString> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.as_str() {
            Some(text) => text.fmt(f),
            None => plain::<i32>(&self.bytes, 2).fmt(f),
        }
    }
}
