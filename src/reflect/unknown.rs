//! Finding and discarding unknown fields at any depth.

use std::collections::BTreeSet;

use super::walk::{Trail, Visitor, for_each_message_mut, walk};
use super::{AnyMessage, Mut};
use crate::syntax::json::scan::members;
use crate::syntax::protobuf::wire::fields;
use crate::{Format, Str, UnknownFields};

/// A path can be far longer than the field that it names, so their number needs a bound.
pub(crate) const MOST_PATHS: usize = 100;

/// The paths of the unknown fields that `wanted` picks by the format they came in.
#[inline]
pub(crate) fn paths(message: &dyn AnyMessage, wanted: &dyn Fn(Format) -> bool) -> Vec<String> {
    let mut search = Search { wanted, found: Vec::new() };
    walk(message, &mut search);
    search.found
}

/// The paths of the unknown fields that `format` cannot carry.
#[inline]
pub(crate) fn lost_in(message: &dyn AnyMessage, format: Format) -> Vec<String> {
    paths(message, &|source| (source == Format::Protobuf) != (format == Format::Protobuf))
}

/// The names or numbers of one message's unknown fields, each once.
#[inline]
pub(crate) fn names<'a>(
    unknown: &'a UnknownFields,
    wanted: &dyn Fn(Format) -> bool,
) -> impl Iterator<Item = Str> + use<'a> {
    let if_wanted = |format, bytes| if wanted(format) { bytes } else { &[][..] };
    let numbers = fields(if_wanted(Format::Protobuf, unknown.protobuf())).flatten();
    let keys = members(if_wanted(Format::Json, unknown.json()));
    let mut seen = BTreeSet::new();
    numbers
        .map(|field| Str::from(field.number.to_string()))
        .chain(keys.map(|(name, _)| Str::from_wire(&name)))
        .filter(move |name| seen.insert(name.clone()))
}

struct Search<'a> {
    wanted: &'a dyn Fn(Format) -> bool,
    found: Vec<String>,
}

impl Visitor for Search<'_> {
    fn enters(&mut self, _: &Trail<'_>, _: &dyn AnyMessage, _: usize) -> bool {
        self.found.len() < MOST_PATHS
    }

    #[inline]
    fn unknown(&mut self, trail: &Trail<'_>, unknown: &UnknownFields) {
        let names = names(unknown, self.wanted).take(MOST_PATHS - self.found.len());
        self.found.extend(names.map(|name| trail.path_to(name)));
    }
}

#[inline]
pub(crate) fn discard(value: Mut<'_>) {
    for_each_message_mut(value, &mut |message| message.unknown_mut().discard());
}
