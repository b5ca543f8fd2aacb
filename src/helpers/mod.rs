//! What programs do with the API's types besides reading and writing them.

mod conditions;
mod finalizers;
mod owners;

pub use conditions::Conditions;
pub(crate) use conditions::{AnyCondition, condition};
