//! What programs do with the API's types besides reading and writing them.

mod conditions;
mod finalizers;
pub(crate) mod names;
mod owners;
#[cfg(feature = "core")]
pub(crate) mod pod_resources;
#[cfg(feature = "apps")]
mod rollout;
mod selector;
#[cfg(feature = "core")]
mod tolerations;

pub use conditions::Conditions;
pub(crate) use conditions::{AnyCondition, condition};
#[cfg(feature = "apps")]
pub use rollout::Rollout;
pub use selector::Selector;
