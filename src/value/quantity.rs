//! Amounts of a resource, such as `100m` or `128Mi`.

mod arithmetic;
mod decimal;
mod parse;
mod spell;
mod syntax;
#[cfg(test)]
mod tests;

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::str::FromStr;

use self::decimal::Decimal;
use self::syntax::Parts;
use crate::{Error, Str};

/// The power of ten of the smallest step between two quantities.
const NANO_EXPONENT: i64 = -9;
const NANOS_PER_UNIT: i128 = 1_000_000_000;
const NANOS_PER_MILLI: i128 = 1_000_000;

// Letters that occur in no quantity. One follows the text when that does not show the format.
const HIDDEN_BINARY: char = 'b';
const HIDDEN_DECIMAL: char = 's';
const HIDDEN_EXPONENT: char = 'x';
// One of these ends a text that goes on, after a space, with what it was read from.
const SPELLED_AS_STRING: u8 = b'"';
const SPELLED_AS_NUMBER: u8 = b'#';

/// The JSON that a quantity was read from, where Go would write another.
#[derive(Clone, Copy)]
pub(crate) enum Spelling<'a> {
    String(&'a [u8]),
    Number(&'a [u8]),
}

/// An exact amount of a resource, such as `100m` of CPU or `128Mi` of memory.
///
/// It is read, rounded and spelled as Kubernetes' `resource.Quantity` is. Equality, order and
/// hash go by value, whatever the spelling.
///
/// ```
/// use kubewire::Quantity;
///
/// let memory: Quantity = "1.5Gi".parse()?;
/// assert_eq!(memory.as_str(), "1536Mi");
/// assert_eq!((&memory * 2).as_str(), "3Gi");
/// assert_eq!(memory.to_i64(), Some(1_610_612_736));
///
/// let cpu: Quantity = [Quantity::from_milli(250), "0.75".parse()?].iter().sum();
/// assert_eq!(cpu, Quantity::from(1));
/// # Ok::<(), kubewire::Error>(())
/// ```
///
/// # Text
///
/// A signed decimal number is followed by nothing, by a power of 1000 (`n`, `u`, `m`, `k`, `M`,
/// `G`, `T`, `P`, `E`), by a power of 1024 (`Ki`, `Mi`, `Gi`, `Ti`, `Pi`, `Ei`), or by an exponent
/// (`e3`, `E-6`). Reading rounds away from zero to a multiple of `1n` and to 29 significant digits,
/// and caps a number with a binary suffix at 2<sup>63</sup> − 1 each way. Past the last suffix, a
/// number is written with an exponent: `1000E` is `1e21`.
///
/// One that was read from JSON, YAML, CBOR or serde remembers its spelling, and `Serialize` writes
/// that, since a custom resource would take `1` in place of `1000m` for a change.
///
/// # Arithmetic
///
/// Results are exact and do not overflow. They have the [format](Self::format) of the left
/// operand, or of the right one if the left is zero.
///
/// # Limits
///
/// Any number of digits is handled in linear time. There are two limits:
///
/// - Text whose exponent does not fit an `i32` is refused.
/// - When the leading digits of two operands are more than 1,000 places apart, as in
///   `1e2000000000 + 1`, their exact sum is not worked out. [`checked_add`](Self::checked_add) and
///   [`checked_sub`](Self::checked_sub) return `None`; the operators leave out the smaller operand.
#[derive(Clone)]
pub struct Quantity {
    /// What Go would write, so that encoding is a copy; then perhaps a hidden format, and then
    /// perhaps a [`Spelling`].
    text: Str,
}

/// The family of suffixes that a [`Quantity`] is written with.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum QuantityFormat {
    /// Powers of 1000, as in `12M` and `100m`, or no suffix.
    #[default]
    DecimalSi,
    /// Powers of 1024, as in `12Mi`. Fractions, and amounts below 1024, are written as decimal.
    BinarySi,
    /// Powers of ten, as in `12e6`.
    DecimalExponent,
}

impl Quantity {
    /// Nothing, written `0`.
    pub const ZERO: Self = Self { text: Str::inline("0") };

    /// Makes a quantity of so many thousandths: 1500 is `1500m`, and 2000 is `2`.
    pub fn from_milli(milli: i64) -> Self {
        spell::nanos(i128::from(milli) * NANOS_PER_MILLI, QuantityFormat::DecimalSi)
    }

    /// Makes a quantity that is written with powers of 1024: 2048 is `2Ki`.
    pub fn binary(units: i64) -> Self {
        spell::nanos(i128::from(units) * NANOS_PER_UNIT, QuantityFormat::BinarySi)
    }

    /// Returns the text that Kubernetes writes for this quantity.
    #[inline]
    pub fn as_str(&self) -> &str {
        &self.text[..self.wire_bytes().len()]
    }

    /// Equal exactly when two quantities have the same spelling and format.
    pub(crate) fn stored_bytes(&self) -> &[u8] {
        self.text.wire_bytes()
    }

    /// Returns the family of suffixes that results of arithmetic on this quantity are written with.
    ///
    /// The text does not always show it: `0.5Ki` is written `512`, but twice that is `1Ki`.
    pub fn format(&self) -> QuantityFormat {
        match self.unspelled().last().copied().map(char::from) {
            Some(HIDDEN_BINARY) => QuantityFormat::BinarySi,
            Some(HIDDEN_DECIMAL) => QuantityFormat::DecimalSi,
            Some(HIDDEN_EXPONENT) => QuantityFormat::DecimalExponent,
            _ => self.parts().suffix.format(),
        }
    }

    /// Returns whether the amount is zero.
    #[inline]
    pub fn is_zero(&self) -> bool {
        // Go respells every other way of writing zero.
        self.wire_bytes() == b"0"
    }

    /// Returns -1, 0 or 1 for an amount below, at or above zero.
    pub fn signum(&self) -> i32 {
        if self.wire_bytes().starts_with(b"-") { -1 } else { i32::from(!self.is_zero()) }
    }

    /// Returns the amount rounded away from zero, like Go's `Value`, or `None` on overflow.
    #[inline]
    pub fn to_i64(&self) -> Option<i64> {
        Self::units_in(self.wire_bytes())
    }

    /// Returns the thousandths rounded away from zero, like Go's `MilliValue`, or `None` on overflow.
    #[inline]
    pub fn to_milli(&self) -> Option<i64> {
        Self::millis_in(self.wire_bytes())
    }

    /// Returns the nearest `f64`, which is infinite for an amount beyond its range.
    pub fn to_f64(&self) -> f64 {
        self.parts().decimal().to_f64()
    }

    /// Reads text as Go's `ParseQuantity` does, which does not trim it.
    #[inline]
    pub(crate) fn parse(text: &[u8]) -> Result<Self, Error> {
        if parse::is_plainly_canonical(text) {
            Ok(Self { text: Str::from_wire(text) })
        } else {
            parse::any_spelling(text)
        }
    }

    /// Returns the bytes of the text. They are ASCII, and need no escaping in JSON.
    #[inline]
    pub(crate) fn wire_bytes(&self) -> &[u8] {
        let is_hidden = |last: &u8| {
            matches!(char::from(*last), HIDDEN_BINARY | HIDDEN_DECIMAL | HIDDEN_EXPONENT)
        };
        match self.unspelled() {
            [shown @ .., last] if is_hidden(last) => shown,
            text => text,
        }
    }

    #[inline]
    fn unspelled(&self) -> &[u8] {
        #[cold]
        fn first_word(text: &[u8]) -> &[u8] {
            text.split(|&byte| byte == b' ').next().unwrap_or(text)
        }
        match self.text.wire_bytes() {
            text @ [.., SPELLED_AS_STRING | SPELLED_AS_NUMBER] => first_word(text),
            text => text,
        }
    }

    /// The same amount, which remembers what it was read from.
    pub(crate) fn spelled(&self, spelling: Spelling<'_>) -> Self {
        let (text, end) = match spelling {
            Spelling::String(text) => (text, SPELLED_AS_STRING),
            Spelling::Number(text) => (text, SPELLED_AS_NUMBER),
        };
        Self { text: Str::from_wire(&[self.unspelled(), b" ", text, &[end]].concat()) }
    }

    pub(crate) fn spelling(&self) -> Spelling<'_> {
        match &self.text.wire_bytes()[self.unspelled().len()..] {
            [b' ', text @ .., SPELLED_AS_NUMBER] => Spelling::Number(text),
            [b' ', text @ .., _] => Spelling::String(text),
            _ => Spelling::String(self.wire_bytes()),
        }
    }

    fn parts(&self) -> Parts<'_> {
        // The text is well formed, so the default is never used.
        Parts::split(self.wire_bytes()).unwrap_or_default()
    }

    /// Returns the amount in billionths. That fits up to about 1e29, whatever the spelling.
    fn nanos(&self) -> Option<i128> {
        self.parts().nanos()
    }

    fn decimal(&self) -> Decimal {
        self.parts().decimal()
    }

    /// Whether `text` is a quantity, and the very text that Go would write for it.
    #[cfg(feature = "view")]
    #[inline]
    pub(crate) fn is_spelled_as(text: &[u8]) -> bool {
        parse::is_plainly_canonical(text)
            || parse::any_spelling(text).is_ok_and(|amount| amount.wire_bytes() == text)
    }

    #[inline]
    pub(crate) fn units_in(text: &[u8]) -> Option<i64> {
        Self::count_in(text, NANOS_PER_UNIT)
    }

    #[inline]
    pub(crate) fn millis_in(text: &[u8]) -> Option<i64> {
        Self::count_in(text, NANOS_PER_MILLI)
    }

    #[inline]
    fn count_in(text: &[u8], nanos_per_step: i128) -> Option<i64> {
        let nanos = Parts::split(text).ok()?.nanos()?;
        let steps = nanos / nanos_per_step + (nanos % nanos_per_step).signum();
        steps.try_into().ok()
    }
}

impl Default for Quantity {
    #[inline]
    fn default() -> Self {
        Self::ZERO
    }
}

impl PartialEq for Quantity {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text || self.cmp(other).is_eq()
    }
}

impl Eq for Quantity {}

impl PartialOrd for Quantity {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Quantity {
    fn cmp(&self, other: &Self) -> Ordering {
        match (self.nanos(), other.nanos()) {
            (Some(left), Some(right)) => left.cmp(&right),
            _ => self.decimal().cmp(&other.decimal()),
        }
    }
}

impl Hash for Quantity {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self.nanos() {
            Some(nanos) => nanos.hash(state),
            None => self.decimal().hash(state),
        }
    }
}

impl fmt::Display for Quantity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl fmt::Debug for Quantity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl FromStr for Quantity {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        Self::parse(text.as_bytes())
    }
}

impl TryFrom<&str> for Quantity {
    type Error = Error;

    fn try_from(text: &str) -> Result<Self, Error> {
        text.parse()
    }
}

macro_rules! from_integers {
    ($($integer:ty),*) => {$(
        impl From<$integer> for Quantity {
            /// Makes a quantity that is written with powers of 1000: 2000 is `2k`.
            fn from(units: $integer) -> Self {
                spell::nanos(i128::from(units) * NANOS_PER_UNIT, QuantityFormat::DecimalSi)
            }
        }
    )*};
}

from_integers!(i32, i64, u32, u64);
