//! The error that visitors make.

use std::fmt;

use serde::de::{self, Expected, Unexpected};

use crate::error::{Error, ErrorKind};

/// An [`Error`] whose messages, unlike serde's own, never quote a value.
#[derive(Debug)]
pub(super) struct Fault(pub(super) Error);

pub(super) type Next<T> = Result<Option<T>, Fault>;

impl From<Error> for Fault {
    #[inline]
    fn from(error: Error) -> Fault {
        Fault(error)
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl std::error::Error for Fault {}

impl de::Error for Fault {
    #[cold]
    fn custom<T: fmt::Display>(message: T) -> Fault {
        Fault(Error::invalid_value(message))
    }

    #[cold]
    fn invalid_type(found: Unexpected<'_>, expected: &dyn Expected) -> Fault {
        let found = match found {
            Unexpected::Unit => "null",
            Unexpected::Bool(_) => "a boolean",
            Unexpected::Unsigned(_) | Unexpected::Signed(_) | Unexpected::Float(_) => "a number",
            Unexpected::Char(_) | Unexpected::Str(_) | Unexpected::Bytes(_) => "a string",
            Unexpected::Seq => "an array",
            Unexpected::Map => "an object",
            Unexpected::Other(what) => what,
            _ => "something else",
        };
        Fault(Error::new(ErrorKind::WrongType, format_args!("expected {expected}, found {found}")))
    }

    #[cold]
    fn invalid_value(_: Unexpected<'_>, expected: &dyn Expected) -> Fault {
        Fault::custom(format_args!("invalid value, expected {expected}"))
    }

    #[cold]
    #[inline]
    fn unknown_variant(_: &str, expected: &'static [&'static str]) -> Fault {
        Fault::custom(format_args!("unknown variant, expected one of {expected:?}"))
    }

    #[cold]
    fn unknown_field(name: &str, _: &'static [&'static str]) -> Fault {
        Fault::custom(format_args!("unknown field {}", crate::error::quote(name.as_bytes())))
    }
}
