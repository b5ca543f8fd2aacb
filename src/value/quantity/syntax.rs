//! The grammar of a quantity, and the value that its text spells.

use std::fmt;

use super::{Decimal, NANO_EXPONENT, QuantityFormat};

/// From 1000^-3 up.
const DECIMAL_SUFFIXES: [&str; 10] = ["n", "u", "m", "", "k", "M", "G", "T", "P", "E"];
/// From 1024^0 up.
const BINARY_SUFFIXES: [&str; 7] = ["", "Ki", "Mi", "Gi", "Ti", "Pi", "Ei"];

const BAD_SYNTAX: &str = "expected a number and an optional suffix: \
    n, u, m, k, M, G, T, P, E, Ki, Mi, Gi, Ti, Pi, Ei, or an exponent such as e3";
const EXPONENT_LIMIT: &str = "the exponent is beyond the limit of a signed 32-bit integer";

#[derive(Clone, Copy)]
pub(super) enum Suffix {
    /// A power of ten that has a letter, or is 0.
    Decimal(i64),
    /// A power of 1024.
    Binary(u32),
    /// A power of ten, written out.
    Exponent(i64),
}

impl Suffix {
    pub(super) const MAX_DECIMAL: i64 = 18;
    pub(super) const MAX_BINARY: u32 = 6;

    /// Reads a suffix other than an exponent.
    #[inline]
    pub(super) fn from_letters(text: &[u8]) -> Option<Self> {
        Some(match text {
            b"" => Self::Decimal(0),
            b"n" => Self::Decimal(-9),
            b"u" => Self::Decimal(-6),
            b"m" => Self::Decimal(-3),
            b"k" => Self::Decimal(3),
            b"M" => Self::Decimal(6),
            b"G" => Self::Decimal(9),
            b"T" => Self::Decimal(12),
            b"P" => Self::Decimal(15),
            b"E" => Self::Decimal(18),
            b"Ki" => Self::Binary(1),
            b"Mi" => Self::Binary(2),
            b"Gi" => Self::Binary(3),
            b"Ti" => Self::Binary(4),
            b"Pi" => Self::Binary(5),
            b"Ei" => Self::Binary(6),
            _ => return None,
        })
    }

    fn from_exponent(text: &[u8]) -> Result<Self, &'static str> {
        let [b'e' | b'E', signed @ ..] = text else {
            return Err(BAD_SYNTAX);
        };
        let (negative, unsigned) = split_sign(signed);
        let (digits @ [_, ..], []) = split_digits(unsigned) else {
            return Err(BAD_SYNTAX);
        };
        let magnitude = number(digits).ok_or(EXPONENT_LIMIT)?;
        let exponent = if negative { -magnitude } else { magnitude };
        let exponent = i32::try_from(exponent).map_err(|_| EXPONENT_LIMIT)?;
        Ok(Self::Exponent(exponent.into()))
    }

    pub(super) fn format(self) -> QuantityFormat {
        match self {
            Self::Decimal(_) => QuantityFormat::DecimalSi,
            Self::Binary(_) => QuantityFormat::BinarySi,
            Self::Exponent(_) => QuantityFormat::DecimalExponent,
        }
    }

    /// Returns what the suffix multiplies by: a power of ten, and a factor.
    #[inline]
    pub(super) fn multiplier(self) -> (i64, u64) {
        match self {
            Self::Decimal(exponent) | Self::Exponent(exponent) => (exponent, 1),
            Self::Binary(power) => (0, 1 << (10 * power)),
        }
    }
}

impl Default for Suffix {
    fn default() -> Self {
        Self::Decimal(0)
    }
}

impl fmt::Display for Suffix {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Decimal(exponent) => {
                f.write_str(DECIMAL_SUFFIXES[((exponent - NANO_EXPONENT) / 3) as usize])
            }
            Self::Binary(power) => f.write_str(BINARY_SUFFIXES[power as usize]),
            Self::Exponent(exponent) => write!(f, "e{exponent}"),
        }
    }
}

/// The text of a quantity, taken apart. Both runs of digits may be empty.
#[derive(Default)]
pub(super) struct Parts<'a> {
    negative: bool,
    pub(super) whole: &'a [u8],
    pub(super) fraction: &'a [u8],
    pub(super) suffix: Suffix,
}

impl<'a> Parts<'a> {
    /// Takes `text` apart, or says why it cannot.
    pub(super) fn split(text: &'a [u8]) -> Result<Self, &'static str> {
        if text.is_empty() {
            return Err(BAD_SYNTAX);
        }
        let (negative, rest) = split_sign(text);
        let (whole, rest) = split_digits(rest);
        let (fraction, rest) = match rest {
            [b'.', rest @ ..] => split_digits(rest),
            _ => (&[][..], rest),
        };
        let suffix = match Suffix::from_letters(rest) {
            Some(suffix) => suffix,
            None => Suffix::from_exponent(rest)?,
        };
        Ok(Self { negative, whole, fraction, suffix })
    }

    /// Returns the power of ten of the last digit.
    pub(super) fn last_place(&self) -> i64 {
        self.suffix.multiplier().0 - self.fraction.len() as i64
    }

    pub(super) fn digits(&self) -> impl DoubleEndedIterator<Item = &'a u8> + use<'a> {
        self.whole.iter().chain(self.fraction)
    }

    /// Returns the value in billionths, unless that overflows or a digit is finer.
    pub(super) fn nanos(&self) -> Option<i128> {
        let zeros = u32::try_from(self.last_place() - NANO_EXPONENT).ok()?;
        let magnitude = number(self.digits())?
            .checked_mul(10_i128.checked_pow(zeros)?)?
            .checked_mul(self.suffix.multiplier().1.into())?;
        Some(if self.negative { -magnitude } else { magnitude })
    }

    /// Returns the exact value.
    pub(super) fn decimal(&self) -> Decimal {
        let digits = self.digits().rev().map(|digit| digit - b'0').collect();
        Decimal::new(self.negative, digits, self.last_place()).times(self.suffix.multiplier().1)
    }
}

fn split_sign(text: &[u8]) -> (bool, &[u8]) {
    match text {
        [sign @ (b'+' | b'-'), rest @ ..] => (*sign == b'-', rest),
        _ => (false, text),
    }
}

#[inline]
pub(super) fn split_digits(text: &[u8]) -> (&[u8], &[u8]) {
    text.split_at(text.iter().take_while(|byte| byte.is_ascii_digit()).count())
}

fn number<'a>(digits: impl IntoIterator<Item = &'a u8>) -> Option<i128> {
    digits.into_iter().try_fold(0_i128, |number, digit| {
        number.checked_mul(10)?.checked_add((digit - b'0').into())
    })
}
