//! Finding and discarding unknown fields at any depth.

use std::collections::BTreeSet;

use super::{AnyMessage, Mut, Ref, indexes};
use crate::context::Context;
use crate::error::{Path, Segment};
use crate::json::scan::members;
use crate::protobuf::wire::fields;
use crate::{Format, Str, UnknownFields};

/// A path can be far longer than the field that it names, so their number needs a bound.
pub(crate) const MOST_PATHS: usize = 100;

/// The paths of the unknown fields that `wanted` picks by the format they came in.
pub(crate) fn paths(message: &dyn AnyMessage, wanted: &dyn Fn(Format) -> bool) -> Vec<String> {
    let mut search = Search { wanted, trail: Vec::new(), found: Vec::new() };
    search.message(message);
    search.found
}

/// The paths of the unknown fields that `format` cannot carry.
pub(crate) fn lost_in(message: &dyn AnyMessage, format: Format) -> Vec<String> {
    paths(message, &|source| (source == Format::Protobuf) != (format == Format::Protobuf))
}

struct Search<'a> {
    wanted: &'a dyn Fn(Format) -> bool,
    trail: Vec<Step<'a>>,
    found: Vec<String>,
}

enum Step<'a> {
    Field(&'static str),
    Index(usize),
    Key(&'a Str),
}

impl<'a> Search<'a> {
    fn message(&mut self, message: &'a dyn AnyMessage) {
        if self.found.len() == MOST_PATHS {
            return;
        }
        let info = message.info();
        for index in indexes(message.set_fields()) {
            let field = &info.fields[index];
            if field.message().is_some() {
                let step = info.names_in_paths(field).then_some(Step::Field(field.json_name));
                self.value(step, message.field(index));
            }
        }
        if !message.unknown().is_empty() {
            self.own_fields(message.unknown());
        }
    }

    fn own_fields(&mut self, unknown: &UnknownFields) {
        let if_wanted = |format, bytes| if (self.wanted)(format) { bytes } else { &[][..] };
        let numbers = fields(if_wanted(Format::Protobuf, unknown.protobuf())).flatten();
        let keys = members(if_wanted(Format::Json, unknown.json()));
        let names = numbers
            .map(|field| Str::from(field.number.to_string()))
            .chain(keys.map(|(name, _)| Str::from_wire(&name)));
        let mut seen = BTreeSet::new();
        let room = MOST_PATHS - self.found.len();
        for name in names.filter(|name| seen.insert(name.clone())).take(room) {
            self.report(name);
        }
    }

    fn value(&mut self, step: Option<Step<'a>>, value: Ref<'a>) {
        let depth = self.trail.len();
        self.trail.extend(step);
        match value {
            Ref::Message(message) => self.message(message),
            Ref::List(list) => {
                for (index, item) in list.items().enumerate() {
                    self.value(Some(Step::Index(index)), item);
                }
            }
            Ref::Map(map) => map.for_each(|key, value| self.value(Some(Step::Key(key)), value)),
            _ => {}
        }
        self.trail.truncate(depth);
    }

    fn report(&mut self, name: Str) {
        let mut path = Path::default();
        path.prepend(Segment::Field(name));
        for step in self.trail.iter().rev() {
            path.prepend(match *step {
                Step::Field(name) => Segment::field(name),
                Step::Index(index) => Segment::Index(index),
                Step::Key(key) => Segment::Key(key.clone()),
            });
        }
        self.found.push(path.abridged());
    }
}

pub(crate) fn discard(value: Mut<'_>) {
    match value {
        Mut::Message(message) => {
            message.unknown_mut().clear();
            for index in indexes(message.set_fields()) {
                discard(message.field_mut(index));
            }
        }
        Mut::Optional(option) => option.get_mut().into_iter().for_each(discard),
        Mut::List(list) => {
            let mut unused = Context::default();
            for index in 0..list.len() {
                list.item_mut(index, &mut unused).into_iter().for_each(discard);
            }
        }
        Mut::Map(map) => map.for_each_mut(&mut discard),
        _ => {}
    }
}
