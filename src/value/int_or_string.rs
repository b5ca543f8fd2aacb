use std::fmt;

use crate::Str;

/// A number or a string, such as a port (`8080`, `"http"`) or a budget (`1`, `"25%"`).
///
/// [`as_int`](IntOrString::as_int) and [`as_str`](IntOrString::as_str) cover every case, so prefer
/// them to a `match`. Protobuf can set both fields at once, which is neither variant, and they then
/// give the one that Go would use. Both give `None` only if it names a type that Go does not know.
///
/// ```
/// use kubewire::IntOrString;
///
/// assert_eq!(IntOrString::from(8080).as_int(), Some(8080));
/// assert_eq!(IntOrString::from("8080").as_int(), None);
/// assert_eq!(IntOrString::from("http").to_string(), "http");
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum IntOrString {
    /// A number.
    Int(i32),
    /// A string, even if it is made of digits.
    String(Str),
    /// Protobuf that holds both a number and a string, or names an unknown type. An apiserver
    /// writes neither, but accepts them.
    #[doc(hidden)]
    Irregular(Box<IrregularIntOrString>),
}

/// The protobuf fields of an [`IntOrString::Irregular`], kept so that they are written back.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[doc(hidden)]
pub struct IrregularIntOrString {
    type_: i64,
    int: i32,
    string: Str,
}

const INT: i64 = 0;
const STRING: i64 = 1;

impl IntOrString {
    /// The number, if it is one.
    pub fn as_int(&self) -> Option<i32> {
        let (type_, int, _) = self.to_wire();
        (type_ == INT).then_some(int)
    }

    /// The string, if it is one.
    pub fn as_str(&self) -> Option<&str> {
        self.as_text().map(Str::as_str)
    }

    pub(crate) fn as_text(&self) -> Option<&Str> {
        let (type_, _, string) = self.to_wire();
        (type_ == STRING).then_some(string)
    }

    /// As Go's JSON decoder does it, which leaves the other field as it was.
    pub(crate) fn set_int(&mut self, int: i32) {
        *self = IntOrString::from_wire(INT, int, self.to_wire().2.clone());
    }

    pub(crate) fn set_string(&mut self, string: Str) {
        *self = IntOrString::from_wire(STRING, self.to_wire().1, string);
    }

    #[inline]
    pub(crate) fn from_wire(type_: i64, int: i32, string: Str) -> IntOrString {
        match type_ {
            INT if string.is_empty() => IntOrString::Int(int),
            STRING if int == 0 => IntOrString::String(string),
            _ => IntOrString::Irregular(Box::new(IrregularIntOrString { type_, int, string })),
        }
    }

    #[inline]
    pub(crate) fn to_wire(&self) -> (i64, i32, &Str) {
        static EMPTY: Str = Str::new();
        match self {
            IntOrString::Int(int) => (INT, *int, &EMPTY),
            IntOrString::String(string) => (STRING, 0, string),
            IntOrString::Irregular(both) => (both.type_, both.int, &both.string),
        }
    }
}

impl Default for IntOrString {
    #[inline]
    fn default() -> IntOrString {
        IntOrString::Int(0)
    }
}

impl fmt::Display for IntOrString {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.to_wire() {
            (STRING, _, string) => string.fmt(f),
            (_, int, _) => int.fmt(f),
        }
    }
}

impl From<i32> for IntOrString {
    fn from(int: i32) -> IntOrString {
        IntOrString::Int(int)
    }
}

impl From<Str> for IntOrString {
    fn from(string: Str) -> IntOrString {
        IntOrString::String(string)
    }
}

impl From<&str> for IntOrString {
    fn from(string: &str) -> IntOrString {
        IntOrString::String(string.into())
    }
}

impl From<String> for IntOrString {
    fn from(string: String) -> IntOrString {
        IntOrString::String(string.into())
    }
}
