//! Where a rule stands in an object, and how it says that it is broken.
#![allow(dead_code, reason = "what is used depends on the enabled groups")]

use std::any::Any;
use std::cell::RefCell;
use std::collections::HashSet;
use std::fmt::Display;
use std::hash::Hash;

use super::formats;
use crate::Str;
use crate::api::meta::v1::ObjectMeta;
use crate::error::{Path, Segment, quote};
use crate::reflect::AnyMessage;
use crate::rules::Problem;
use crate::rules::ProblemKind::{self, *};
use crate::schema::rules::TextFormat;

/// A place in an object. It lives on the stack, and becomes a path only for a problem.
#[derive(Clone, Copy)]
pub(super) struct At<'a> {
    found: &'a RefCell<Vec<Problem>>,
    /// The object, and not the list that it may be in.
    object: &'a dyn AnyMessage,
    step: Option<(&'a At<'a>, Step<'a>)>,
}

#[derive(Clone, Copy)]
enum Step<'a> {
    Field(&'static str),
    Index(usize),
    Key(&'a Str),
}

impl<'a> At<'a> {
    pub fn top(object: &'a dyn AnyMessage, found: &'a RefCell<Vec<Problem>>) -> At<'a> {
        At { found, object, step: None }
    }

    /// The same place, at which an item of a list starts.
    pub fn of(self, object: &'a dyn AnyMessage) -> At<'a> {
        At { object, ..self }
    }

    /// `name` may be several names with dots between them.
    pub fn field(&self, name: &'static str) -> At<'_> {
        At { step: Some((self, Step::Field(name))), ..*self }
    }

    pub fn index(&self, index: usize) -> At<'_> {
        At { step: Some((self, Step::Index(index))), ..*self }
    }

    pub fn key<'k>(&'k self, key: &'k Str) -> At<'k> {
        At { step: Some((self, Step::Key(key))), ..*self }
    }

    pub fn each<'i, T>(
        &self,
        name: &'static str,
        items: &'i [T],
        mut check: impl FnMut(&'i T, At<'_>),
    ) {
        let list = self.field(name);
        items.iter().enumerate().for_each(|(index, item)| check(item, list.index(index)));
    }

    pub fn object<T: Any>(&self) -> Option<&'a T> {
        (self.object as &dyn Any).downcast_ref()
    }

    /// Whether a server has made the object, and so may have set what a client may not.
    pub fn is_from_server(&self) -> bool {
        self.object.metadata().is_some_and(|metadata: &ObjectMeta| !metadata.uid.is_empty())
    }

    #[cold]
    pub fn report(&self, kind: ProblemKind, message: &dyn Display) {
        let (mut path, mut here) = (Path::default(), self);
        while let Some((parent, step)) = here.step {
            match step {
                Step::Field(names) => {
                    names.rsplit('.').for_each(|it| path.prepend(Segment::field(it)))
                }
                Step::Index(index) => path.prepend(Segment::Index(index)),
                Step::Key(key) => path.prepend(Segment::Key(key.clone())),
            }
            here = parent;
        }
        let problem = Problem { path: path.to_string(), kind, message: message.to_string() };
        self.found.borrow_mut().push(problem);
    }

    pub fn refuse_if(&self, is_wrong: bool, kind: ProblemKind, message: &str) {
        if is_wrong {
            self.report(kind, &message);
        }
    }

    pub fn conflict_if(&self, is_wrong: bool, message: &str) {
        self.refuse_if(is_wrong, Conflict, message);
    }

    pub fn require(&self, is_there: bool) {
        self.refuse_if(!is_there, Required, "a value is required");
    }

    pub fn require_for(&self, is_missing: bool, reason: &str) {
        if is_missing {
            self.report(Required, &format_args!("a value is required {reason}"));
        }
    }

    /// An empty text passes, here and in [`format`](Self::format).
    pub fn allow(&self, text: &str, allowed: &[&str]) {
        if text.is_empty() || allowed.contains(&text) {
            return;
        }
        let advice = match allowed.iter().find(|it| it.eq_ignore_ascii_case(text.trim())) {
            Some(meant) => format!("did you mean {meant:?}?"),
            None => format!("use {}", choice(allowed.iter().map(|it| format!("{it:?}")))),
        };
        self.report(NotAllowed, &format_args!("{} is not allowed; {advice}", shown(text)));
    }

    pub fn format(&self, text: &str, format: TextFormat) {
        if !text.is_empty() && !formats::holds(format, text) {
            self.malformed(text, formats::description(format));
        }
    }

    pub fn required_format(&self, text: &str, format: TextFormat) {
        self.require(!text.is_empty());
        self.format(text, format);
    }

    pub fn malformed(&self, text: &str, wanted: &str) {
        self.report(Malformed, &format_args!("{} is not {wanted}", shown(text)));
    }

    pub fn at_least(&self, number: i64, least: i64) {
        if number < least {
            self.report(OutOfRange, &format_args!("{number} is less than the minimum, {least}"));
        }
    }

    pub fn at_most(&self, number: i64, most: i64) {
        if number > most {
            self.report(OutOfRange, &format_args!("{number} is more than the maximum, {most}"));
        }
    }

    pub fn no_longer(&self, len: usize, most: usize, unit: &str) {
        if len > most {
            self.report(OutOfRange, &format_args!("it has {len} {unit}, and may have {most}"));
        }
    }

    pub fn not_found(&self, name: &str, what: &str) {
        self.report(NotFound, &format_args!("there is no {what} named {}", shown(name)));
    }

    pub fn repeated(&self, name: &str) {
        self.report(Duplicate, &format_args!("{} is there twice", shown(name)));
    }

    /// `seen` holds the keys of the earlier items.
    pub fn unique<K: Eq + Hash>(&self, seen: &mut HashSet<K>, key: K, what: &str) {
        if !seen.insert(key) {
            self.report(Duplicate, &format_args!("an earlier one has the same {what}"));
        }
    }
}

pub(super) fn shown(text: &str) -> impl Display {
    quote(text.as_bytes())
}

/// `a`, `a or b`, `a, b or c`.
pub(super) fn choice(words: impl Iterator<Item = String>) -> String {
    let mut words = Vec::from_iter(words);
    let last = words.pop().unwrap_or_default();
    if words.is_empty() { last } else { format!("{} or {last}", words.join(", ")) }
}
