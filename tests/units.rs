//! The unit tests, which stand in the lowest layers of `src/`.
//!
//! Those layers need nothing above them, so they are compiled here without the generated API. The
//! library's own test build would read all of that a second time.
#![allow(dead_code, unused_imports, reason = "the layers above are what uses most of this")]

#[path = "../src/error/mod.rs"]
mod error;
#[path = "../src/string/mod.rs"]
mod string;
#[path = "../src/syntax/mod.rs"]
mod syntax;
#[path = "../src/value/mod.rs"]
mod value;

use error::limits::Limits;
use error::{Error, ErrorKind, FieldProblem, Place, Result};
use string::Str;
use syntax::format::Format;
use value::{Duration, IntOrString, Map, MicroTime, Quantity, QuantityFormat, RawJson, Time, map};
