//! Which of a struct's fields `Serialize` writes.
//!
//! The choice belongs to the thread. A wrapping `Serializer` could not carry it through other
//! crates' impls: `#[serde(flatten)]` and tagged enums put one of their own in between.

use std::cell::Cell;

use crate::reflect::json_form::for_each_member;
use crate::reflect::{AnyMessage, Ref, Value, holds_anything, indexes};
use crate::schema::{FieldInfo, INLINE, Label, MessageInfo, OMIT_EMPTY, PAST};

/// Where one is chosen inside another, the later of this list holds.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Selection {
    /// Those that Go writes.
    LikeGo,
    /// Those that are set.
    Set,
    /// Also a required quantity of zero, for which k8s-openapi would make up an empty one.
    #[cfg_attr(not(feature = "k8s-openapi"), allow(dead_code))]
    SetOrRequiredQuantity,
    /// Every one, with `[]` and `{}` for an empty list and map.
    All,
}

thread_local! {
    static CURRENT: Cell<Selection> = const { Cell::new(Selection::LikeGo) };
}

impl Selection {
    pub(crate) fn current() -> Selection {
        CURRENT.get()
    }

    pub(crate) fn during<T>(self, serialize: impl FnOnce() -> T) -> T {
        struct Restore(Selection);
        impl Drop for Restore {
            fn drop(&mut self) {
                CURRENT.set(self.0);
            }
        }
        let outer = Restore(CURRENT.get());
        CURRENT.set(self.max(outer.0));
        serialize()
    }

    /// [`for_each_member`], of the selected members.
    pub(super) fn for_each_member<'a, E>(
        self,
        message: &'a dyn AnyMessage,
        known: &mut impl FnMut(&'static FieldInfo, Ref<'a>) -> Result<(), E>,
        unknown: &mut impl FnMut(&'a [u8]),
    ) -> Result<(), E> {
        match self {
            Selection::LikeGo => for_each_member(message, known, unknown),
            _ if self == Selection::All || is_always_set(message.info()) => {
                for_each_member(message, &mut |_, _| Ok(()), unknown)?;
                for_each_field(message, known)
            }
            _ => {
                let mut if_selected = |field, value| match self.takes(field, value) {
                    true => known(field, value),
                    false => Ok(()),
                };
                for_each_member(message, &mut if_selected, unknown)
            }
        }
    }

    fn takes(self, field: &FieldInfo, value: Ref<'_>) -> bool {
        let is_required_quantity = matches!(value, Ref::Quantity(_)) && !field.has(OMIT_EMPTY);
        is_set(field, value) || self == Selection::SetOrRequiredQuantity && is_required_quantity
    }
}

/// A Scale says nothing but its replicas, so none is a request like any other.
pub(crate) fn is_always_set(info: &MessageInfo) -> bool {
    info.name == "ScaleSpec"
}

fn for_each_field<'a, E>(
    message: &'a dyn AnyMessage,
    visit: &mut impl FnMut(&'static FieldInfo, Ref<'a>) -> Result<(), E>,
) -> Result<(), E> {
    let mut fields = message.info().fields.iter().enumerate();
    fields.try_for_each(|(index, field)| match message.field(index) {
        Ref::Message(inner) if field.has(INLINE) => for_each_field(inner, visit),
        Ref::Absent if field.has(PAST) => Ok(()),
        value => visit(field, value),
    })
}

fn is_set(field: &FieldInfo, value: Ref<'_>) -> bool {
    match value {
        Ref::Absent => false,
        _ if field.label == Label::Optional => true,
        Ref::Bool(value) => value,
        Ref::Int32(value) => value.is_set(),
        Ref::Int64(value) => value.is_set(),
        Ref::Double(value) => value.is_set(),
        Ref::String(value) => value.is_set(),
        Ref::Bytes(value) => value.is_set(),
        Ref::RawJson(value) => value.is_set(),
        Ref::Time(value) => value.is_set(),
        Ref::MicroTime(value) => value.is_set(),
        Ref::Duration(value) => value.is_set(),
        Ref::Quantity(value) => value.is_set(),
        Ref::IntOrString(value) => value.is_set(),
        Ref::List(list) => list.len() > 0,
        Ref::Map(map) => map.len() > 0,
        Ref::Message(message) => {
            is_always_set(message.info())
                || !message.unknown().is_empty()
                || indexes(message.set_fields()).any(|index| holds_anything(message, index))
        }
    }
}
