//! `Debug` for every message: the fields that are set, with credentials hidden.

use std::fmt::{self, Debug, Formatter};

use super::{AnyMessage, Ref, holds_anything, indexes};
use crate::schema::SENSITIVE;

/// `kubectl apply` keeps a copy of the whole object here, a Secret's data included.
pub(crate) const LAST_APPLIED: &str = "kubectl.kubernetes.io/last-applied-configuration";

#[inline]
pub(crate) fn fmt(message: &dyn AnyMessage, f: &mut Formatter<'_>) -> fmt::Result {
    let info = message.info();
    let mut fields = f.debug_struct(info.name);
    let mut shown = 0;
    for index in indexes(message.set_fields()).filter(|&index| holds_anything(message, index)) {
        let field = &info.fields[index];
        let hidden = field.has(SENSITIVE);
        fields.field(field.rust_name, &Shown { value: message.field(index), hidden });
        shown += 1;
    }
    if !message.unknown().is_empty() {
        fields.field("unknown_fields", message.unknown());
    }
    if shown < info.fields.len() { fields.finish_non_exhaustive() } else { fields.finish() }
}

pub(crate) struct Shown<'a> {
    pub value: Ref<'a>,
    pub hidden: bool,
}

impl Debug for Shown<'_> {
    #[inline]
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self.value {
            Ref::Map(map) => {
                let mut entries = f.debug_map();
                map.for_each(|key, value| {
                    let hidden = self.hidden || key == LAST_APPLIED;
                    entries.entry(key, &Shown { value, hidden });
                });
                entries.finish()
            }
            _ if self.hidden => f.write_str("<hidden>"),
            Ref::List(list) => {
                let items = list.items().map(|value| Shown { value, hidden: false });
                f.debug_list().entries(items).finish()
            }
            Ref::Message(message) => fmt(message, f),
            Ref::Absent => f.write_str("None"),
            Ref::Bool(value) => value.fmt(f),
            Ref::Int32(value) => value.fmt(f),
            Ref::Int64(value) => value.fmt(f),
            Ref::Double(value) => value.fmt(f),
            Ref::String(value) => value.fmt(f),
            Ref::Bytes(value) => value.fmt(f),
            Ref::RawJson(value) => value.fmt(f),
            Ref::Time(value) => value.fmt(f),
            Ref::MicroTime(value) => value.fmt(f),
            Ref::Duration(value) => value.fmt(f),
            Ref::Quantity(value) => value.fmt(f),
            Ref::IntOrString(value) => value.fmt(f),
        }
    }
}
