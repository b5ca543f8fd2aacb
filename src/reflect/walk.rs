//! A walk through the fields that are set, at any depth, which knows the path to each.

use super::{AnyMessage, Mut, Ref, indexes};
use crate::context::Context;
use crate::error::{Path, Segment};
use crate::{Str, UnknownFields};

pub(crate) trait Visitor {
    /// Sees a field that is set, and says whether to look inside it. `trail` leads to `message`.
    fn enters(&mut self, trail: &Trail<'_>, message: &dyn AnyMessage, index: usize) -> bool;
    /// Sees a message's unknown fields, if it has any, after its others.
    fn unknown(&mut self, trail: &Trail<'_>, unknown: &UnknownFields);
}

pub(crate) fn walk(message: &dyn AnyMessage, visitor: &mut impl Visitor) {
    Trail(Vec::new()).message(message, visitor);
}

/// Visits each message at any depth, before those in it.
#[inline]
pub(crate) fn for_each_message_mut(value: Mut<'_>, visit: &mut dyn FnMut(&mut dyn AnyMessage)) {
    match value {
        Mut::Message(message) => {
            visit(message);
            for index in indexes(message.set_fields()) {
                for_each_message_mut(message.field_mut(index), visit);
            }
        }
        Mut::Optional(option) => {
            option.get_mut().into_iter().for_each(|value| for_each_message_mut(value, visit));
        }
        Mut::List(list) => {
            let mut unused = Context::default();
            for index in 0..list.len() {
                if let Ok(item) = list.item_mut(index, &mut unused) {
                    for_each_message_mut(item, visit);
                }
            }
        }
        Mut::Map(map) => map.for_each_mut(&mut |value| for_each_message_mut(value, visit)),
        _ => {}
    }
}

/// The way from the outermost message to the one at hand.
pub(crate) struct Trail<'a>(Vec<Step<'a>>);

enum Step<'a> {
    Field(&'static str),
    Index(usize),
    Key(&'a Str),
}

impl<'a> Trail<'a> {
    /// The path of a field of the message at hand.
    #[inline]
    pub(crate) fn path_to(&self, name: Str) -> String {
        let mut path = Path::default();
        path.prepend(Segment::Field(name));
        for step in self.0.iter().rev() {
            path.prepend(match *step {
                Step::Field(name) => Segment::field(name),
                Step::Index(index) => Segment::Index(index),
                Step::Key(key) => Segment::Key(key.clone()),
            });
        }
        path.abridged()
    }

    fn message(&mut self, message: &'a dyn AnyMessage, visitor: &mut impl Visitor) {
        let info = message.info();
        for index in indexes(message.set_fields()) {
            let field = &info.fields[index];
            if visitor.enters(self, message, index) && field.message().is_some() {
                let step = info.names_in_paths(field).then_some(Step::Field(field.json_name));
                self.value(step, message.field(index), visitor);
            }
        }
        if !message.unknown().is_empty() {
            visitor.unknown(self, message.unknown());
        }
    }

    fn value(&mut self, step: Option<Step<'a>>, value: Ref<'a>, visitor: &mut impl Visitor) {
        let depth = self.0.len();
        self.0.extend(step);
        match value {
            Ref::Message(message) => self.message(message, visitor),
            Ref::List(list) => {
                for (index, item) in list.items().enumerate() {
                    self.value(Some(Step::Index(index)), item, visitor);
                }
            }
            Ref::Map(map) => {
                map.for_each(|key, value| self.value(Some(Step::Key(key)), value, visitor));
            }
            _ => {}
        }
        self.0.truncate(depth);
    }
}
