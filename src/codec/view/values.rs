//! What an accessor gives for each type that is no generated message.

use std::fmt;

use bytes::Bytes;

use super::{Rule, View, Viewable, payload, plain};
use crate::syntax::protobuf::wire::{FIXED64, Field, LEN, VARINT};
use crate::{Duration, IntOrString, MicroTime, Quantity, RawJson, Str, Time};

macro_rules! viewable {
    ($($type:ty => $ref:ty, $rule:expr, |$field:ident| $read:expr;)*) => {$(
        impl Viewable for $type {
            type Ref<'a> = $ref;
            type Owned = Self;

            const RULE: Rule = $rule;

            #[inline]
            fn borrow_from($field: Field<'_>) -> Self::Ref<'_> {
                $read
            }

            #[inline]
            fn into_owned(self) -> Self {
                self
            }
        }
    )*};
}

const NUMBER: Rule = Rule::opaque(VARINT);
const TEXT: Rule = Rule::opaque(LEN);
/// A decode charges for raw JSON even if it is empty.
const RAW_JSON: Rule = TEXT.costing(16);
const TIMESTAMP: Rule = Rule::message(|| &[Rule::UNKNOWN, NUMBER, NUMBER]);
const DURATION: Rule = Rule::message(|| &[Rule::UNKNOWN, NUMBER]);
const QUANTITY: Rule = Rule::message(|| &[Rule::UNKNOWN, Rule::QUANTITY_TEXT]);
const INT_OR_STRING: Rule = Rule::message(|| &[Rule::UNKNOWN, NUMBER, NUMBER, TEXT]);

viewable! {
    bool => bool, NUMBER, |field| field.value != 0;
    i32 => i32, NUMBER, |field| field.value as i32;
    i64 => i64, NUMBER, |field| field.value as i64;
    f64 => f64, Rule::opaque(FIXED64), |field| f64::from_bits(field.value);
    Str => &'a View<Str>, TEXT, |field| View::unchecked(payload(field));
    Bytes => &'a [u8], TEXT, |field| payload(field);
    RawJson => &'a [u8], RAW_JSON, |field| payload(field);
    Time => Time, TIMESTAMP, |field| timestamp(payload(field), Time::from_wire);
    MicroTime => MicroTime, TIMESTAMP, |field| timestamp(payload(field), MicroTime::from_wire);
    Duration => Duration, DURATION, |field| Duration::from_nanos(plain::<i64>(payload(field), 1));
    Quantity => &'a View<Quantity>, QUANTITY, |field| View::unchecked(payload(field));
    IntOrString => &'a View<IntOrString>, INT_OR_STRING, |field| View::unchecked(payload(field));
}

#[inline]
fn timestamp<T: Default>(message: &[u8], from_wire: fn(i64, i32) -> T) -> T {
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
