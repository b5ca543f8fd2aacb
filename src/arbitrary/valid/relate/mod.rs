//! Makes the fields of a message agree, where taking one of them out would not do.

mod groups;
#[cfg(feature = "core")]
mod pod;
#[cfg(any(feature = "apps", feature = "batch"))]
mod workloads;

use std::any::Any;

use super::dice::Dice;
use crate::Str;
use crate::api::meta::v1::{FieldSelectorRequirement, LabelSelectorRequirement};
use crate::rules::by_type;

/// Sees each message once its fields are filled.
pub fn fields(message: &mut dyn Any, dice: Dice<'_>) {
    by_type!(message.downcast_mut():
        LabelSelectorRequirement => |it| operands(&it.operator, &mut it.values),
        FieldSelectorRequirement => |it| operands(&it.operator, &mut it.values),
    );
    #[cfg(feature = "core")]
    pod::fields(message, dice);
    #[cfg(any(feature = "apps", feature = "batch"))]
    workloads::fields(message, dice);
    groups::fields(message, dice);
}

fn operands(operator: &str, values: &mut Vec<Str>) {
    match operator {
        "Exists" | "DoesNotExist" => values.clear(),
        "Gt" | "Lt" => *values = vec!["1".into()],
        _ if values.is_empty() => values.push("a".into()),
        _ => {}
    }
}

/// Keeps the first of the items that have the same key.
fn distinct<T, K: PartialEq>(items: &mut Vec<T>, key: impl Fn(&T) -> K) {
    for index in (1..items.len()).rev() {
        if items[..index].iter().any(|earlier| key(earlier) == key(&items[index])) {
            items.remove(index);
        }
    }
}
