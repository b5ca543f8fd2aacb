//! Between a selector and the API's struct for one.

use std::fmt;
use std::str::FromStr;

use super::{Labels, Operator, Requirement, Selector, names};
use crate::api::meta::v1::{LabelSelector, LabelSelectorOperator, LabelSelectorRequirement};
use crate::error::{Error, Result, Segment, at_index, quote, within};

impl LabelSelector {
    /// Returns whether an object with these labels is selected. An empty selector selects every
    /// object. Where a selector is an `Option`, `None` commonly selects none.
    ///
    /// ```
    /// use kubewire::api::meta::v1::{LabelSelector, ObjectMeta};
    ///
    /// let selector: LabelSelector = "app=web, tier!=cache".parse()?;
    /// assert_eq!(selector.match_labels["app"], "web");
    /// assert_eq!(selector.to_string(), "app=web,tier notin (cache)");
    ///
    /// let mut metadata = ObjectMeta::default();
    /// metadata.labels.insert("app", "web");
    /// assert!(selector.matches(&metadata.labels)?);
    /// # Ok::<(), kubewire::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// It is an error if the selector is not valid, whatever the labels. To check that once for
    /// many objects, convert it to a [`Selector`].
    pub fn matches<L: Labels + ?Sized>(&self, labels: &L) -> Result<bool> {
        Ok(Selector::try_from(self)?.matches(labels))
    }
}

/// Fails on a key, value or operator that a server would refuse.
impl TryFrom<&LabelSelector> for Selector {
    type Error = Error;

    #[inline]
    fn try_from(selector: &LabelSelector) -> Result<Selector> {
        let labels = selector.match_labels.iter().map(|(key, value)| {
            let place = |error: Error| error.within(Segment::Key(key.clone()));
            equality(key, value).map_err(place).map_err(within("matchLabels"))
        });
        let expressions = selector.match_expressions.iter().enumerate().map(|(index, item)| {
            expression(item).map_err(at_index(index)).map_err(within("matchExpressions"))
        });
        labels.chain(expressions).collect::<Result<_>>().map(Selector::new)
    }
}

#[inline]
fn equality(key: &str, value: &str) -> Result<Requirement> {
    let (key, values) = (names::key(key)?, vec![names::value(value)?]);
    Ok(Requirement { key, operator: Operator::Equals, values })
}

#[inline]
fn expression(item: &LabelSelectorRequirement) -> Result<Requirement> {
    let key = names::key(&item.key).map_err(within("key"))?;
    let (operator, takes_values) = match item.operator.as_str() {
        LabelSelectorOperator::IN => (Operator::In, true),
        LabelSelectorOperator::NOT_IN => (Operator::NotIn, true),
        LabelSelectorOperator::EXISTS => (Operator::Exists, false),
        LabelSelectorOperator::DOES_NOT_EXIST => (Operator::DoesNotExist, false),
        _ => {
            let found = quote(item.operator.wire_bytes());
            let message = format_args!("expected In, NotIn, Exists or DoesNotExist, found {found}");
            return Err(within("operator")(Error::invalid_value(message)));
        }
    };
    let values = if item.values.is_empty() == takes_values {
        let rule = if takes_values { "needs at least one value" } else { "takes no values" };
        Err(Error::invalid_value(format_args!("the operator {} {rule}", item.operator)))
    } else {
        let values = item.values.iter().enumerate();
        values.map(|(index, value)| names::value(value).map_err(at_index(index))).collect()
    };
    Ok(Requirement { key, operator, values: values.map_err(within("values"))? })
}

/// Reads the text of a [`Selector`], but for `>` and `<`, which this struct has no way to say.
impl FromStr for LabelSelector {
    type Err = Error;

    #[inline]
    fn from_str(text: &str) -> Result<LabelSelector> {
        let mut selector = LabelSelector::default();
        for Requirement { key, operator, values } in text.parse::<Selector>()?.requirements {
            let operator = match operator {
                Operator::Equals | Operator::DoubleEquals => {
                    // The map has room for one value, and a second must hold too.
                    let first = selector.match_labels.entry(&key).or_insert(values[0].clone());
                    if *first == values[0] {
                        continue;
                    }
                    LabelSelectorOperator::IN
                }
                Operator::In => LabelSelectorOperator::IN,
                Operator::NotEquals | Operator::NotIn => LabelSelectorOperator::NOT_IN,
                Operator::Exists => LabelSelectorOperator::EXISTS,
                Operator::DoesNotExist => LabelSelectorOperator::DOES_NOT_EXIST,
                Operator::GreaterThan(_) | Operator::LessThan(_) => {
                    return Err(Error::invalid_value(format_args!(
                        "a LabelSelector cannot compare {key:?} with `>` or `<`; a Selector can"
                    )));
                }
            };
            let operator = operator.into();
            let item = LabelSelectorRequirement { key, operator, values, ..Default::default() };
            selector.match_expressions.push(item);
        }
        Ok(selector)
    }
}

/// Writes the text for the `labelSelector` of a list or a watch.
///
/// A selector that is not valid is written as `<error>`, which a server refuses, so no key or value
/// can pass for more requirements. [`Selector::try_from`] gives the cause.
impl fmt::Display for LabelSelector {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match Selector::try_from(self) {
            Ok(selector) => selector.fmt(f),
            Err(_) => f.pad("<error>"),
        }
    }
}
