//! Recognises protobuf that is as Go writes it, and that a decode would accept.
//!
//! The check gives no verdict of its own. Whatever it is unsure of is left to the decoder, so the
//! rules for odd bytes, and the words of every error, stay in one place.

use super::{Ruled, Viewable, find, payload};
use crate::context::Context;
use crate::reflect::past::ROOM;
use crate::syntax::protobuf::wire::{self, LEN};
use crate::{Quantity, Str};

/// The most that a decode charges for a string, be it bad UTF-8, or for an unknown field: so much
/// for the field, and so much for each of its bytes.
const FIELD_COST: usize = 96;
const BYTE_COST: usize = 4;

/// The number of `ObjectMeta`'s field. Rules have no names, so any list of messages there counts.
const MANAGED_FIELDS: u32 = 17;

/// What a message expects of one field number.
#[derive(Clone, Copy)]
pub struct Rule {
    content: Content,
    wire_type: u8,
    /// The least by which the next field's number is higher: 0 if this one may be repeated.
    step: u8,
    /// The most that a decode charges for a place to put one value.
    cost: u32,
}

type Rules = fn() -> &'static [Rule];

#[derive(Clone, Copy)]
enum Content {
    /// A number, or any bytes.
    Opaque,
    Unknown,
    QuantityText,
    Message(Rules),
    MapEntry(Rules),
}

impl Rule {
    pub(crate) const UNKNOWN: Rule = Rule::new(Content::Unknown, u8::MAX).repeated(FIELD_COST);
    pub(super) const QUANTITY_TEXT: Rule = Rule::new(Content::QuantityText, LEN);

    const fn new(content: Content, wire_type: u8) -> Rule {
        Rule { content, wire_type, step: 1, cost: 0 }
    }

    pub(super) const fn opaque(wire_type: u8) -> Rule {
        Rule::new(Content::Opaque, wire_type)
    }

    pub(super) const fn message(rules: Rules) -> Rule {
        Rule::new(Content::Message(rules), LEN)
    }

    pub(super) const fn costing(self, bytes: usize) -> Rule {
        Rule { cost: self.cost + bytes as u32, ..self }
    }

    const fn repeated(self, cost: usize) -> Rule {
        Rule { step: 0, ..self.costing(cost) }
    }

    pub(crate) const fn plain<T: Viewable>() -> Rule {
        T::RULE
    }

    pub(crate) const fn optional<T: Viewable>() -> Rule {
        T::RULE.costing(size_of::<T>())
    }

    /// A list may grow by doubling.
    pub(crate) const fn list<T: Viewable>() -> Rule {
        T::RULE.repeated(2 * size_of::<T>())
    }

    /// A map may be copied once, into twice the room.
    pub(crate) const fn map<V: Viewable>() -> Rule {
        let entry: Rules = || const { &[Rule::UNKNOWN, Str::RULE, V::RULE] };
        Rule::new(Content::MapEntry(entry), LEN).repeated(3 * size_of::<(Str, V)>())
    }

    pub(crate) const fn past(self) -> Rule {
        self.costing(ROOM)
    }
}

/// Whether a decode of `message` would succeed within what is left of the limits, and the bytes
/// are regular at every depth: numbers in order, a single field once, no packed list, a map's keys
/// in order and each once, and each quantity as Go spells it. Nor do they hold managedFields
/// that `cx` would skip.
///
/// `false` says nothing, since depth and memory are overestimated.
pub(crate) fn is_regular<M: Ruled>(message: &[u8], cx: &Context) -> bool {
    let skipped = if cx.skip_managed_fields { MANAGED_FIELDS } else { 0 };
    let cost = cost_if_regular(M::rules(), message, cx.depth_left(), skipped);
    cost.is_some_and(|cost| {
        cost + BYTE_COST as u64 * message.len() as u64 <= cx.memory_left() as u64
    })
}

fn cost_if_regular(
    rules: &[Rule],
    mut input: &[u8],
    depth_left: usize,
    skipped: u32,
) -> Option<u64> {
    // The second level is that of an empty message, which is not entered.
    if depth_left < 2 {
        return None;
    }
    let (mut cost, mut lowest, mut last_entry) = (0, 1, (0, &[][..]));
    while !input.is_empty() {
        let (field, rest) = wire::next_field(input).ok()?;
        let rule = rules.get(field.number as usize).unwrap_or(&Rule::UNKNOWN);
        if field.number < lowest {
            return None;
        }
        (input, lowest) = (rest, field.number + u32::from(rule.step));
        cost += u64::from(rule.cost);
        if field.wire_type != rule.wire_type {
            if matches!(rule.content, Content::Unknown) && field.number as i32 > 0 {
                continue;
            }
            return None;
        }
        if let Content::Opaque = rule.content {
            cost += if field.value == 0 { 0 } else { FIELD_COST as u64 };
            continue;
        }
        let payload = payload(field);
        cost += match rule.content {
            Content::Message(_) if field.number == skipped && rule.step == 0 => return None,
            Content::Message(_) if payload.is_empty() => 0,
            Content::Message(rules) => cost_if_regular(rules(), payload, depth_left - 1, skipped)?,
            Content::MapEntry(rules) => {
                let cost = cost_if_regular(rules(), payload, depth_left - 1, skipped)?;
                let entry = (field.number, find(payload, 1).map_or(&[][..], super::payload));
                (std::mem::replace(&mut last_entry, entry) < entry).then_some(cost)?
            }
            _ => Quantity::is_spelled_as(payload).then_some(FIELD_COST as u64)?,
        };
    }
    Some(cost)
}
