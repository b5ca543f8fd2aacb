//! Validation: one walker applies the rules of the field tables, and at each message those that
//! relate its fields, which the other modules hold.
//!
//! The rules hold of an object before it gets its defaults, so nothing is copied.

#[cfg(any(feature = "authorization", feature = "rbac"))]
mod access;
#[cfg(feature = "apps")]
mod apps;
#[cfg(feature = "autoscaling")]
mod autoscaling;
#[cfg(feature = "batch")]
mod batch;
#[cfg(feature = "batch")]
mod cron;
#[cfg(feature = "core")]
mod data;
#[cfg(feature = "resource")]
mod devices;
mod formats;
mod metadata;
#[cfg(feature = "networking")]
mod networking;
mod place;
#[cfg(feature = "core")]
mod pod;
#[cfg(feature = "core")]
mod service;

use std::any::Any;
use std::cell::RefCell;
use std::collections::HashSet;

use self::place::{At, choice};
#[cfg(feature = "core")]
use super::by_type;
use super::{Problem, ProblemKind};
use crate::api::meta::v1::ObjectMeta;
use crate::reflect::{AnyList, AnyMessage, Ref, indexes};
use crate::schema::rules::{FieldRules, TextFormat};
use crate::schema::{INLINE, Label, MessageInfo, SENSITIVE};

pub(super) fn covers(kind: &MessageInfo) -> bool {
    item_table(kind).unwrap_or(kind).rules.is_covered_kind
}

pub(crate) fn item_table(kind: &MessageInfo) -> Option<&'static MessageInfo> {
    let items = kind.fields.iter().find(|field| field.json_name == "items");
    items?.message().filter(|item| item.kind.is_some())
}

pub(crate) fn problems(top: &dyn AnyMessage) -> Vec<Problem> {
    let found = RefCell::default();
    let at = At::top(top, &found);
    match item_table(top.info()).and(top.info().index_of(b"items", 0)).map(|it| top.field(it)) {
        Some(Ref::List(items)) => {
            for (index, item) in items.items().enumerate() {
                if let Ref::Message(item) = item {
                    object(item, at.field("items").index(index).of(item));
                }
            }
        }
        _ => object(top, at),
    }
    found.into_inner()
}

pub(super) fn problems_of_metadata(it: &ObjectMeta) -> Vec<Problem> {
    let found = RefCell::default();
    metadata::labels_and_annotations(it, At::top(it, &found).field("metadata"));
    found.into_inner()
}

fn object(it: &dyn AnyMessage, at: At<'_>) {
    if let (Some(kind), Some(metadata)) = (&it.info().kind, it.metadata()) {
        metadata::check(metadata, kind, it.info().rules.is_covered_kind, at.field("metadata"));
    }
    if it.info().rules.is_covered_kind {
        message(it, at);
    }
}

pub(crate) fn is_one_value(table: &MessageInfo) -> bool {
    matches!(table.fields, [only] if only.message().is_none())
}

/// Whether some server drops the message, or does not look at it, because of a field that is set.
#[allow(unused_variables, reason = "only some groups have such a message")]
fn is_passed_over(it: &dyn Any) -> bool {
    #[cfg(feature = "core")]
    by_type!(it.downcast_ref():
        crate::api::core::v1::Volume => |it| return it.volume_source.image.is_some(),
        crate::api::core::v1::TypedObjectReference => |it| return it.namespace.is_some(),
    );
    #[cfg(feature = "apps")]
    by_type!(it.downcast_ref(): crate::api::apps::v1::DaemonSetUpdateStrategy => |it| return it.type_ == "OnDelete",);
    false
}

fn message(it: &dyn AnyMessage, at: At<'_>) {
    if is_passed_over(it) {
        return;
    }
    let (info, set) = (it.info(), it.set_fields());
    for index in indexes(info.rules.required | info.rules.checked & set) {
        let (field, value) = (&info.fields[index], it.field(index));
        match value {
            // A struct of one value has its rules at each place that embeds it.
            Ref::Message(inner) if field.has(INLINE) && is_one_value(inner.info()) => {
                let at = at.field(inner.info().fields[0].json_name);
                at.require(inner.set_fields() != 0 || !field.rules.is_required);
                self::value(inner.field(0), field.rules, at);
            }
            Ref::Message(inner) if field.has(INLINE) => message(inner, at),
            // A typing slip can make a secret part of a key, so these have a rule of their own.
            _ if field.has(SENSITIVE) => {}
            _ if set >> index & 1 == 0 => at.field(field.json_name).require(false),
            _ => self::value(value, field.rules, at.field(field.json_name)),
        }
    }
    if info.rules.one_of != 0 {
        one_of(it, set, at);
    }
    relations(it, at);
}

fn relations(it: &dyn Any, at: At<'_>) {
    metadata::check_selector(it, at);
    #[cfg(any(feature = "authorization", feature = "rbac"))]
    access::check(it, at);
    #[cfg(feature = "apps")]
    apps::check(it, at);
    #[cfg(feature = "autoscaling")]
    autoscaling::check(it, at);
    #[cfg(feature = "batch")]
    batch::check(it, at);
    #[cfg(feature = "core")]
    [data::check, pod::check, service::check].iter().for_each(|check| check(it, at));
    #[cfg(feature = "resource")]
    devices::check(it, at);
    #[cfg(feature = "networking")]
    networking::check(it, at);
}

fn one_of(it: &dyn AnyMessage, set: u64, at: At<'_>) {
    let (fields, rules) = (it.info().fields, it.info().rules);
    let mut given = indexes(set & rules.one_of).map(|index| fields[index].json_name);
    match given.next() {
        Some(first) => given.for_each(|other| {
            at.field(other)
                .report(ProblemKind::Conflict, &format_args!("it cannot be set beside {first}"));
        }),
        // A newer or an older server may have another member.
        None if rules.is_one_required && *it.unknown() == Default::default() => {
            let members =
                choice(indexes(rules.one_of).map(|index| fields[index].json_name.to_owned()));
            at.report(ProblemKind::Required, &format_args!("one of {members} is required"));
        }
        None => {}
    }
}

fn value(it: Ref<'_>, rules: &FieldRules, at: At<'_>) {
    match it {
        Ref::String(text) if text.is_empty() => at.require(!rules.is_never_empty),
        Ref::String(text) => {
            if !rules.allowed.is_empty() {
                at.allow(text, rules.allowed);
            }
            rules.format.into_iter().for_each(|format| at.format(text, format));
            at.no_longer(text.wire_bytes().len(), rules.max_length, "bytes");
        }
        Ref::Int32(number) => value(Ref::Int64(number.into()), rules, at),
        Ref::Int64(number) => {
            at.at_least(number, rules.minimum);
            at.at_most(number, rules.maximum);
        }
        Ref::Quantity(amount) => {
            at.refuse_if(
                rules.minimum == 0 && amount.signum() < 0,
                ProblemKind::OutOfRange,
                "it cannot be negative",
            );
        }
        Ref::IntOrString(either) => {
            rules.format.into_iter().for_each(|it| int_or_string(either, it, at))
        }
        Ref::Message(inner) if rules.is_entered => message(inner, at),
        Ref::List(list) => {
            at.no_longer(list.len(), rules.max_items, "items");
            list.items().enumerate().for_each(|(index, item)| value(item, rules, at.index(index)));
            rules
                .unique
                .filter(|_| list.len() > 1)
                .into_iter()
                .for_each(|key| unique(list, key, at));
        }
        Ref::Map(map) => map.for_each(|key, item| {
            rules
                .key_format
                .into_iter()
                .for_each(|format| at.key(key).required_format(key, format));
            value(item, rules, at.key(key));
        }),
        _ => {}
    }
}

fn int_or_string(it: &crate::IntOrString, format: TextFormat, at: At<'_>) {
    match (it.as_int(), format) {
        (Some(port), TextFormat::Port) => {
            at.at_least(port.into(), 1);
            at.at_most(port.into(), u16::MAX.into());
        }
        (Some(count), _) => at.at_least(count.into(), 0),
        (None, _) => at.format(it.as_str().unwrap_or_default(), format),
    }
}

/// `key` is the JSON name of a text in each item, or `.` for the item itself.
fn unique(list: &dyn AnyList, key: &'static str, at: At<'_>) {
    let mut seen = HashSet::with_capacity(list.len());
    for (index, mut item) in list.items().enumerate() {
        while let Ref::Message(message) = item {
            let index = message.info().index_of(key.as_bytes(), 0);
            item = index
                .filter(|&it| message.info().fields[it].label != Label::Repeated)
                .map_or(Ref::Absent, |it| message.field(it));
        }
        if let Ref::String(text) = item
            && !text.is_empty()
            && !seen.insert(text)
        {
            let at = at.index(index);
            if key == "." { at.repeated(text) } else { at.field(key).repeated(text) }
        }
    }
}
