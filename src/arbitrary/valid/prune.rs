//! Takes out of an object whatever validation still objects to.

use crate::codec::arbitrary::fill::unlimited;
use crate::error::Segment;
use crate::reflect::{AnyMessage, Mut, holds_anything, json_form};
use crate::rules::validation::problems;

/// Taking a value out can leave another without its partner, but not for long.
const MOST_ROUNDS: usize = 8;

/// Returns whether the object is valid now.
pub fn until_valid(object: &mut dyn AnyMessage) -> bool {
    for _ in 0..MOST_ROUNDS {
        let mut paths =
            Vec::from_iter(problems(object).iter().map(|it| Segment::all_of(it.path())));
        if paths.is_empty() {
            return true;
        }
        // From the last, so that the indexes of the others stay right.
        paths.sort_unstable();
        let mut gone: Option<&[Segment]> = None;
        for path in paths.iter().rev() {
            if gone.is_some_and(|gone| path.starts_with(gone) || gone.starts_with(path)) {
                continue;
            }
            let Some(left) = in_message(object, path) else { return false };
            gone = Some(&path[..path.len() - left]);
        }
    }
    false
}

/// Removes the value at `path`, or the nearest one around it if that is missing. Returns how many
/// steps short of the end that was.
fn remove(value: Mut<'_>, path: &[Segment]) -> Option<usize> {
    match (value, path) {
        (Mut::Message(message), _) => in_message(message, path),
        (Mut::Optional(option), _) => remove(option.get_mut()?, path).or_else(|| {
            option.clear();
            Some(path.len())
        }),
        (Mut::List(list), [Segment::Index(index), rest @ ..]) => {
            remove(list.item_mut(*index, &mut unlimited()).ok()?, rest).or_else(|| {
                list.remove(*index);
                Some(rest.len())
            })
        }
        (Mut::Map(map), [Segment::Key(key) | Segment::Field(key)]) => map.remove(key).then_some(0),
        _ => None,
    }
}

fn in_message(message: &mut dyn AnyMessage, path: &[Segment]) -> Option<usize> {
    let [Segment::Field(name), rest @ ..] = path else { return None };
    let index = message.info().index_of(name.as_bytes(), 0)?;
    let (owner, index, _) = json_form::owner_mut(message, index, name.as_bytes());
    if !rest.is_empty() {
        return remove(owner.field_mut(index), rest);
    }
    holds_anything(owner, index).then(|| clear(owner.field_mut(index))).map(|()| 0)
}

pub fn clear(value: Mut<'_>) {
    match value {
        Mut::Bool(it) => *it = false,
        Mut::Int32(it) => *it = 0,
        Mut::Int64(it) => *it = 0,
        Mut::Double(it) => *it = 0.0,
        Mut::String(it) => *it = Default::default(),
        Mut::Bytes(it) => *it = Default::default(),
        Mut::RawJson(it) => *it = Default::default(),
        Mut::Time(it) => *it = Default::default(),
        Mut::MicroTime(it) => *it = Default::default(),
        Mut::Duration(it) => *it = Default::default(),
        Mut::Quantity(it) => *it = Default::default(),
        Mut::IntOrString(it) => *it = Default::default(),
        Mut::Message(it) => it.reset(),
        Mut::Optional(it) => it.clear(),
        Mut::List(it) => it.finish(0),
        Mut::Map(it) => it.clear(),
    }
}
