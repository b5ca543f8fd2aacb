//! Defaults: the constant ones from the field tables, and then those that depend on other fields.

#[cfg(feature = "core")]
mod core;
mod groups;
#[cfg(any(feature = "apps", feature = "batch"))]
mod workloads;

use std::any::Any;

use crate::Quantity;
use crate::codec::json::read::read_value;
use crate::context::Context;
use crate::reflect::walk::for_each_message_mut;
use crate::reflect::{AnyMessage, Mut, indexes};

pub(super) fn fill(object: &mut dyn AnyMessage) {
    let mut cx = Context::default();
    for_each_message_mut(Mut::Message(object), &mut |message| {
        from_table(message, &mut cx);
        let message: &mut dyn Any = message;
        #[cfg(feature = "core")]
        self::core::fill(message);
        #[cfg(any(feature = "apps", feature = "batch"))]
        workloads::fill(message);
        groups::fill(message);
    });
}

fn from_table(message: &mut dyn AnyMessage, cx: &mut Context) {
    let (info, set) = (message.info(), message.set_fields());
    for index in indexes(info.rules.defaulted) {
        let (rules, is_set) = (info.fields[index].rules, set >> index & 1 != 0);
        match (rules.default, message.field_mut(index)) {
            (Some(json), target) if !is_set => {
                let json = json.as_bytes();
                let _always_valid = cx.begin(json).and_then(|()| read_value(json, target, cx));
            }
            (_, Mut::Map(amounts)) if rules.is_in_thousandths => amounts.for_each_mut(&mut |it| {
                if let Mut::Quantity(amount) = it {
                    round_up(amount);
                }
            }),
            _ => {}
        }
    }
}

fn round_up(amount: &mut Quantity) {
    if let Some(rounded) = amount.to_milli().map(Quantity::from_milli).filter(|it| it != amount) {
        *amount = rounded;
    }
}

/// Gives a text that is empty this value.
#[allow(dead_code, reason = "only some groups have such a default")]
fn or(text: &mut crate::Str, default: &str) {
    if text.is_empty() {
        *text = default.into();
    }
}
