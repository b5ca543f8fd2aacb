//! Label selectors, as text and as the API's struct.

mod labels;
mod parse;
mod structured;

use std::fmt;
use std::str::FromStr;

use self::labels::Labels;
use super::names;
use crate::{Error, Result, Str};

/// A valid label selector, such as `app=web,tier in (cache,db),!canary`.
///
/// It holds any text that a list or a watch takes as its `labelSelector`. A
/// [`LabelSelector`](crate::api::meta::v1::LabelSelector) converts to it with `try_from`, which
/// checks it once for any number of matches. The default selects everything.
///
/// ```
/// use kubewire::{Map, Selector, Str};
///
/// let selector: Selector = "tier in (db, cache), generation > 3, !canary".parse()?;
/// assert_eq!(selector.to_string(), "!canary,generation>3,tier in (cache,db)");
///
/// let mut labels = Map::<Str>::new();
/// labels.insert("tier", "db");
/// labels.insert("generation", "4");
/// assert!(selector.matches(&labels));
/// # Ok::<(), kubewire::Error>(())
/// ```
///
/// Labels match if they meet every requirement between the commas:
///
/// | Requirement | The label |
/// |---|---|
/// | `key`, `!key` | Is there; is not there |
/// | `key=a`, `key==a`, `key in (a,b)` | Has one of these values |
/// | `key!=a`, `key notin (a,b)` | Has none of these values, or is not there |
/// | `key>1`, `key<1` | Is an integer that is greater; less |
///
/// Two selectors are equal if they print alike.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Selector {
    /// Sorted by key.
    requirements: Vec<Requirement>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Requirement {
    key: Str,
    operator: Operator,
    /// Sorted.
    values: Vec<Str>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Operator {
    Exists,
    DoesNotExist,
    Equals,
    DoubleEquals,
    NotEquals,
    In,
    NotIn,
    GreaterThan(i64),
    LessThan(i64),
}

impl Selector {
    #[inline]
    fn new(mut requirements: Vec<Requirement>) -> Selector {
        requirements.iter_mut().for_each(|requirement| requirement.values.sort_unstable());
        requirements.sort_by(|a, b| a.key.cmp(&b.key));
        Selector { requirements }
    }

    /// Returns whether an object with these labels is selected. They are a `Map<Str>`, or the view
    /// of one.
    pub fn matches<L: Labels + ?Sized>(&self, labels: &L) -> bool {
        let mut find = labels.finder();
        self.requirements.chunk_by(|a, b| a.key == b.key).all(|of_one_key| {
            let label = find(&of_one_key[0].key);
            let number = label.and_then(|label| str::from_utf8(label).ok()?.parse().ok());
            of_one_key.iter().all(|requirement| requirement.is_met(label, number))
        })
    }

    /// Each label that must have one of some values, with those values. An index can look them up.
    #[inline]
    pub fn required_values(&self) -> impl Iterator<Item = (&Str, &[Str])> {
        let is_listed = |it: &&Requirement| {
            matches!(it.operator, Operator::Equals | Operator::DoubleEquals | Operator::In)
        };
        self.requirements.iter().filter(is_listed).map(|it| (&it.key, &*it.values))
    }
}

impl Requirement {
    /// `number` is the label, if that is an integer.
    #[inline]
    fn is_met(&self, label: Option<&[u8]>, number: Option<i64>) -> bool {
        let search = |label| self.values.binary_search_by_key(&label, Str::wire_bytes);
        let is_listed = || label.is_some_and(|label| search(label).is_ok());
        match self.operator {
            Operator::Exists => label.is_some(),
            Operator::DoesNotExist => label.is_none(),
            Operator::Equals | Operator::DoubleEquals | Operator::In => is_listed(),
            Operator::NotEquals | Operator::NotIn => !is_listed(),
            Operator::GreaterThan(bound) => number.is_some_and(|number| number > bound),
            Operator::LessThan(bound) => number.is_some_and(|number| number < bound),
        }
    }

    #[inline]
    fn text(&self) -> String {
        let (key, values) = (&self.key, self.values.join(","));
        match self.operator {
            Operator::Exists => key.to_string(),
            Operator::DoesNotExist => format!("!{key}"),
            Operator::Equals => format!("{key}={values}"),
            Operator::DoubleEquals => format!("{key}=={values}"),
            Operator::NotEquals => format!("{key}!={values}"),
            Operator::In => format!("{key} in ({values})"),
            Operator::NotIn => format!("{key} notin ({values})"),
            Operator::GreaterThan(_) => format!("{key}>{values}"),
            Operator::LessThan(_) => format!("{key}<{values}"),
        }
    }
}

impl FromStr for Selector {
    type Err = Error;

    #[inline]
    fn from_str(text: &str) -> Result<Selector> {
        parse::requirements(text).map(Selector::new)
    }
}

impl fmt::Display for Selector {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let requirements: Vec<_> = self.requirements.iter().map(Requirement::text).collect();
        f.pad(&requirements.join(","))
    }
}

impl fmt::Debug for Selector {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Selector").field(&self.to_string()).finish()
    }
}
