//! The types that fields are made of.

mod duration;
mod int_or_string;
pub mod map;
mod quantity;
mod raw_json;
mod time;

pub use duration::Duration;
pub use int_or_string::IntOrString;
pub use map::Map;
pub use quantity::{Quantity, QuantityFormat};
pub use raw_json::RawJson;
pub use time::{MicroTime, Time};
