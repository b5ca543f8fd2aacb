//! `Hash` for every message, and `PartialEq` for those that hold a double.
//!
//! Doubles compare by their bits, which makes `Eq` lawful.

use std::hash::{Hash, Hasher};

use super::{AnyMessage, Ref, indexes};

#[inline]
pub(crate) fn hash(message: &dyn AnyMessage, mut state: &mut dyn Hasher) {
    for index in 0..message.info().fields.len() {
        hash_value(message.field(index), state);
    }
    message.unknown().hash(&mut state);
}

#[inline]
fn hash_value(value: Ref<'_>, mut state: &mut dyn Hasher) {
    let hasher = &mut state;
    match value {
        Ref::Absent => u8::MAX.hash(hasher),
        Ref::Bool(value) => value.hash(hasher),
        Ref::Int32(value) => value.hash(hasher),
        Ref::Int64(value) => value.hash(hasher),
        Ref::Double(value) => value.to_bits().hash(hasher),
        Ref::String(value) => value.hash(hasher),
        Ref::Bytes(value) => value.hash(hasher),
        Ref::RawJson(value) => value.hash(hasher),
        Ref::Time(value) => value.hash(hasher),
        Ref::MicroTime(value) => value.hash(hasher),
        Ref::Duration(value) => value.hash(hasher),
        Ref::Quantity(value) => value.hash(hasher),
        Ref::IntOrString(value) => value.hash(hasher),
        Ref::Message(message) => hash(message, state),
        Ref::List(list) => {
            list.len().hash(hasher);
            list.items().for_each(|item| hash_value(item, state));
        }
        Ref::Map(map) => {
            map.len().hash(hasher);
            map.for_each(|key, value| {
                key.hash(&mut state);
                hash_value(value, state);
            });
        }
    }
}

/// Both messages must be of one type.
#[inline]
pub(crate) fn equal(ours: &dyn AnyMessage, theirs: &dyn AnyMessage) -> bool {
    ours.unknown() == theirs.unknown()
        && indexes(ours.set_fields() | theirs.set_fields())
            .all(|index| equal_values(ours.field(index), theirs.field(index)))
}

#[inline]
pub(crate) fn equal_values(ours: Ref<'_>, theirs: Ref<'_>) -> bool {
    match (ours, theirs) {
        (Ref::Absent, Ref::Absent) => true,
        (Ref::Bool(a), Ref::Bool(b)) => a == b,
        (Ref::Int32(a), Ref::Int32(b)) => a == b,
        (Ref::Int64(a), Ref::Int64(b)) => a == b,
        (Ref::Double(a), Ref::Double(b)) => a.to_bits() == b.to_bits(),
        (Ref::String(a), Ref::String(b)) => a == b,
        (Ref::Bytes(a), Ref::Bytes(b)) => a == b,
        (Ref::RawJson(a), Ref::RawJson(b)) => a == b,
        (Ref::Time(a), Ref::Time(b)) => a == b,
        (Ref::MicroTime(a), Ref::MicroTime(b)) => a == b,
        (Ref::Duration(a), Ref::Duration(b)) => a == b,
        (Ref::Quantity(a), Ref::Quantity(b)) => a == b,
        (Ref::IntOrString(a), Ref::IntOrString(b)) => a == b,
        (Ref::Message(a), Ref::Message(b)) => equal(a, b),
        (Ref::List(a), Ref::List(b)) => {
            a.len() == b.len() && a.items().zip(b.items()).all(|(a, b)| equal_values(a, b))
        }
        (Ref::Map(a), Ref::Map(b)) => {
            let mut pairs = a.entries().into_iter().zip(b.entries());
            a.len() == b.len() && pairs.all(|(a, b)| a.0 == b.0 && equal_values(a.1, b.1))
        }
        _ => false,
    }
}

/// Whether the text of each quantity and duration is all there is to it. `==` does not see one's
/// format or spelling.
#[cfg(feature = "packed")]
pub(crate) fn quantities_show_all(value: Ref<'_>) -> bool {
    match value {
        Ref::Quantity(quantity) => quantity.stored_bytes() == quantity.wire_bytes(),
        Ref::Duration(duration) => duration.spelling().is_none(),
        Ref::Message(message) => {
            (0..message.info().fields.len()).all(|index| quantities_show_all(message.field(index)))
        }
        Ref::List(list) => list.items().all(quantities_show_all),
        Ref::Map(map) => map.entries().into_iter().all(|(_, value)| quantities_show_all(value)),
        _ => true,
    }
}
