//! A status that a cluster could have reported for the spec.

mod groups;
#[cfg(feature = "core")]
mod pod;
#[cfg(any(feature = "apps", feature = "batch"))]
mod workloads;

use std::any::Any;

use super::dice::Dice;
use super::fields::EPOCH;
use crate::Time;

pub fn fill(object: &mut dyn Any, mut dice: Dice<'_>) {
    // The others are as a client would send them.
    if !dice.chance(75) {
        return;
    }
    #[cfg(feature = "core")]
    object.downcast_mut().into_iter().for_each(|it| pod::fill(it, dice));
    #[cfg(any(feature = "apps", feature = "batch"))]
    workloads::fill(object, dice);
    groups::fill(object, dice);
}

/// So long after the object has started.
fn after(seconds: i64) -> Time {
    Time::from_unix_seconds(EPOCH + seconds)
}

/// All, some or none of `total`.
fn part_of(total: i32, dice: &mut Dice<'_>) -> i32 {
    *dice.pick(&[total, total, total / 2, (total - 1).max(0), 0])
}

/// A condition of any of the structs that have these fields.
#[allow(unused_macros, reason = "only some groups have conditions")]
macro_rules! condition {
    ($struct:ident, $type:expr, $holds:expr, $reason:expr) => {
        $struct {
            type_: $type.into(),
            status: if $holds { "True" } else { "False" }.into(),
            reason: $reason.into(),
            last_transition_time: super::after(60),
            ..Default::default()
        }
    };
}
use condition;
