//! Where two objects differ.

use std::fmt::{self, Debug, Display, Formatter};

use crate::Encode;
use crate::error::{Path, Segment};
use crate::payload::encoder::Encodable;
use crate::reflect::debug::{LAST_APPLIED, Shown};
use crate::reflect::equality::equal_values;
use crate::reflect::{AnyMessage, Ref};
use crate::schema::SENSITIVE;

/// One place at which two objects differ. It prints as `spec.replicas: 1 != 2`.
#[derive(Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Difference {
    /// The path, which is empty for the whole object.
    pub path: String,
    /// The first object's value as `Debug` shows it, or `None` where it has none.
    pub left: String,
    /// The second object's.
    pub right: String,
}

impl Display for Difference {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let colon = if self.path.is_empty() { "" } else { ": " };
        write!(f, "{}{colon}{} != {}", self.path, self.left, self.right)
    }
}

impl Debug for Difference {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        Display::fmt(self, f)
    }
}

/// The places at which two objects differ, of which there are none exactly if they are equal.
/// It hides what `Debug` hides, such as a Secret's data.
///
/// ```
/// use kubewire::{api::meta::v1::ObjectMeta, arbitrary::diff};
///
/// let (mut left, mut right) = (ObjectMeta::default(), ObjectMeta::default());
/// left.labels.insert("app", "web");
/// right.labels.insert("app", "db");
/// assert_eq!(diff(&left, &right)[0].to_string(), r#"labels["app"]: "web" != "db""#);
/// ```
pub fn diff<L: Compared>(left: &L, right: &impl Compared<Object = L::Object>) -> Vec<Difference> {
    let (left, right) = (left.object(), right.object());
    let (mut walk, messages) = (Walk::default(), left.as_message().zip(right.as_message()));
    if let Some((left, right)) = messages.filter(|(a, b)| std::ptr::eq(a.info(), b.info())) {
        walk.message(left, right, false);
    }
    if walk.found.is_empty() && left != right {
        walk.note(left, right);
    }
    walk.found
}

/// An object, or a generated case of one.
pub trait Compared {
    type Object: Encode + Debug + PartialEq;

    fn object(&self) -> &Self::Object;
}

impl<T: Encode + Debug + PartialEq> Compared for T {
    type Object = T;

    fn object(&self) -> &T {
        self
    }
}

#[derive(Default)]
struct Walk {
    trail: Vec<Segment>,
    found: Vec<Difference>,
}

impl Walk {
    fn note(&mut self, left: &dyn Debug, right: &dyn Debug) {
        let mut path = Path::default();
        self.trail.iter().rev().for_each(|step| path.prepend(step.clone()));
        self.found.push(Difference {
            path: path.to_string(),
            left: format!("{left:?}"),
            right: format!("{right:?}"),
        });
    }

    fn message(&mut self, left: &dyn AnyMessage, right: &dyn AnyMessage, hidden: bool) {
        let info = left.info();
        for (index, field) in info.fields.iter().enumerate() {
            let step = info.names_in_paths(field).then(|| Segment::field(field.json_name));
            self.value(step, left.field(index), right.field(index), hidden || field.has(SENSITIVE));
        }
        if left.unknown() != right.unknown() {
            self.note(left.unknown(), right.unknown());
        }
    }

    fn value(&mut self, step: Option<Segment>, left: Ref<'_>, right: Ref<'_>, hidden: bool) {
        let depth = self.trail.len();
        self.trail.extend(step);
        match (left, right) {
            (Ref::Message(left), Ref::Message(right)) => self.message(left, right, hidden),
            (Ref::List(left), Ref::List(right)) => {
                for index in 0..left.len().max(right.len()) {
                    let [left, right] = [left, right]
                        .map(|it| if index < it.len() { it.item(index) } else { Ref::Absent });
                    self.value(Some(Segment::Index(index)), left, right, hidden);
                }
            }
            (Ref::Map(left), Ref::Map(right)) => {
                let mut pairs = std::collections::BTreeMap::new();
                for (side, map) in [left, right].into_iter().enumerate() {
                    map.for_each(|key, value| {
                        pairs.entry(key).or_insert([Ref::Absent; 2])[side] = value
                    });
                }
                for (key, [left, right]) in pairs {
                    self.value(
                        Some(Segment::Key(key.clone())),
                        left,
                        right,
                        hidden || key == LAST_APPLIED,
                    );
                }
            }
            _ if equal_values(left, right) => {}
            _ => {
                let [left, right] = [left, right]
                    .map(|value| Shown { value, hidden: hidden && !matches!(value, Ref::Absent) });
                self.note(&left, &right);
            }
        }
        self.trail.truncate(depth);
    }
}
