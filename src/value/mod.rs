//! The types that fields are made of.

/// Implements `Display`, `Debug` and `FromStr` by way of a type's `write_text` and `parse`.
macro_rules! text_traits {
    ($name:ident) => {
        impl std::fmt::Display for $name {
            #[inline]
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                let mut text = Vec::with_capacity(32);
                self.write_text(&mut text);
                f.pad(&String::from_utf8_lossy(&text))
            }
        }

        impl std::fmt::Debug for $name {
            #[inline]
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                std::fmt::Display::fmt(self, f)
            }
        }

        impl std::str::FromStr for $name {
            type Err = crate::Error;

            fn from_str(text: &str) -> crate::Result<Self> {
                Self::parse(text.as_bytes())
            }
        }
    };
}

mod duration;
mod int_or_string;
pub mod map;
mod quantity;
mod raw_json;
mod time;

pub use duration::Duration;
pub use int_or_string::IntOrString;
pub use map::Map;
pub(crate) use quantity::Spelling;
pub use quantity::{Quantity, QuantityFormat};
pub use raw_json::RawJson;
pub use time::{MicroTime, Time};
