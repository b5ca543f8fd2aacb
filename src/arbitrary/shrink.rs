//! Proposes ever smaller objects, by editing the JSON of the smallest that has failed.
//!
//! It first drops members, from the top down, and then simplifies the values that are left. It
//! starts again until nothing changes, since a mount must go before its volume can.

use serde_json::Value;

use super::subject::Subject;
use crate::rules::validation::problems;

pub(super) struct Shrinker<T> {
    best: (T, Value),
    candidate: Option<(T, Value)>,
    must_be_valid: bool,
    pass: Pass,
    /// The value at hand, counted in the order of the text, and how many edits of it were tried.
    position: usize,
    tried: usize,
    has_shrunk: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Pass {
    Drop,
    Simplify,
    Done,
}

impl<T: Subject> Shrinker<T> {
    pub fn new(object: T, must_be_valid: bool) -> Shrinker<T> {
        let json = serde_json::to_value(&object).unwrap_or_default();
        let must_be_valid = must_be_valid && is_valid(&object);
        Shrinker {
            best: (object, json),
            candidate: None,
            must_be_valid,
            pass: Pass::Drop,
            position: 0,
            tried: 0,
            has_shrunk: false,
        }
    }

    pub fn current(&self) -> &T {
        &self.candidate.as_ref().unwrap_or(&self.best).0
    }

    #[cfg(feature = "proptest")]
    pub fn is_trying(&self) -> bool {
        self.candidate.is_some()
    }

    /// Notes that the last proposal fails too.
    pub fn accept(&mut self) {
        if let Some(candidate) = self.candidate.take() {
            (self.best, self.tried, self.has_shrunk) = (candidate, 0, true);
        }
    }

    pub fn propose(&mut self) -> Option<&T> {
        self.candidate = None;
        while self.candidate.is_none() {
            let json = self.next_edit()?;
            let object =
                T::deserialize(&json).ok().filter(|it| !self.must_be_valid || is_valid(it));
            self.candidate = object.map(|object| (object, json));
        }
        Some(self.current())
    }

    fn next_edit(&mut self) -> Option<Value> {
        while self.pass != Pass::Done {
            let mut json = self.best.1.clone();
            let Some((parent, index)) = member(&mut json, &mut self.position.clone(), true) else {
                self.position = 0;
                self.pass = match self.pass {
                    Pass::Drop => Pass::Simplify,
                    _ if std::mem::take(&mut self.has_shrunk) => Pass::Drop,
                    _ => Pass::Done,
                };
                continue;
            };
            self.tried += 1;
            let value = children(parent).nth(index).expect("it has just been found");
            match (self.pass, self.tried) {
                (Pass::Drop, 1) => remove(parent, index),
                (Pass::Simplify, tried)
                    if let Some(simpler) = simpler(value).into_iter().nth(tried - 1) =>
                {
                    // A name changes wherever it stands, so that what refers to it still does.
                    match std::mem::replace(value, simpler.clone()) {
                        name @ Value::String(_) if tried % 2 == 1 => {
                            rename(&mut json, &name, &simpler)
                        }
                        _ => {}
                    }
                }
                _ => {
                    (self.position, self.tried) = (self.position + 1, 0);
                    continue;
                }
            }
            return Some(json);
        }
        None
    }
}

fn is_valid(object: &impl Subject) -> bool {
    object.as_message().is_some_and(|it| problems(it).is_empty())
}

fn children(value: &mut Value) -> Box<dyn Iterator<Item = &mut Value> + '_> {
    match value {
        Value::Array(items) => Box::new(items.iter_mut()),
        Value::Object(members) => Box::new(members.values_mut()),
        _ => Box::new(std::iter::empty()),
    }
}

/// The holder of the value at `position`, and its index there.
fn member<'a>(
    value: &'a mut Value,
    position: &mut usize,
    is_top: bool,
) -> Option<(&'a mut Value, usize)> {
    let is_type = |value: &Value, index: usize| {
        let key = value.as_object().and_then(|it| it.keys().nth(index));
        let is_kind = value.get("apiVersion").is_some() && value.get("kind").is_some();
        is_top && is_kind && key.is_some_and(|key| key == "apiVersion" || key == "kind")
    };
    for index in 0..children(value).count() {
        if is_type(value, index) {
            continue;
        }
        let size = size(children(value).nth(index)?);
        match *position {
            0 => return Some((value, index)),
            within if within < size => {
                *position -= 1;
                return member(children(value).nth(index)?, position, false);
            }
            _ => *position -= size,
        }
    }
    None
}

fn size(value: &mut Value) -> usize {
    1 + children(value).map(size).sum::<usize>()
}

fn remove(parent: &mut Value, index: usize) {
    let mut indexes = 0..;
    match parent {
        Value::Array(items) => drop(items.remove(index)),
        Value::Object(members) => members.retain(|_, _| indexes.next() != Some(index)),
        _ => {}
    }
}

fn rename(value: &mut Value, old: &Value, new: &Value) {
    if value == old {
        *value = new.clone();
    }
    children(value).for_each(|child| rename(child, old, new));
}

/// Values that come before this one, the simplest first. A text keeps its look, and so a constant
/// stays as it is. Each text comes twice: for every place that has it, and for this one alone.
fn simpler(value: &Value) -> Vec<Value> {
    if let Some(number) = value.as_i64() {
        let closer = (1..64)
            .map(|shift| number - number / (1_i64 << shift.min(62)))
            .take_while(|&it| it != number);
        let ends = [0, 1].into_iter().filter(|it: &i64| it.unsigned_abs() < number.unsigned_abs());
        return ends.chain(closer).map(Value::from).collect();
    }
    let text = value.as_str().unwrap_or_default();
    let plain: &[&str] = match text.chars().next() {
        None | Some('A'..='Z') => &[],
        Some('0'..='9') => &["1", "2"],
        Some('/') => &["/", "/a", "/b"],
        _ => &["a", "b", "c"],
    };
    let earlier = plain.iter().filter(|it| (it.len(), **it) < (text.len(), text));
    earlier.flat_map(|&it| [it, it]).map(Value::from).collect()
}
