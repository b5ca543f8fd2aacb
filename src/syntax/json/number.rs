//! The value of a number whose spelling the scanner has checked.

use crate::error::{Error, Result, quote};

#[inline]
pub(crate) fn integer<T: TryFrom<i64>>(number: &[u8]) -> Result<T> {
    let (sign, digits) = match number {
        [b'-', digits @ ..] => (-1, digits),
        digits => (1, digits),
    };
    let value = digits.iter().try_fold(0_i64, |value, &digit| {
        let digit = char::from(digit).to_digit(10)?;
        value.checked_mul(10)?.checked_add(sign * i64::from(digit))
    });
    value.and_then(|value| value.try_into().ok()).ok_or_else(|| {
        let (number, bits) = (quote(number), 8 * size_of::<T>());
        Error::invalid_value(format_args!("{number} is not an integer of {bits} bits"))
    })
}

/// The error does not quote the number, since it may be part of a secret.
pub(crate) fn unsigned_byte(number: &[u8]) -> Result<u8> {
    let byte = integer(number).ok().filter(|_| !number.starts_with(b"-"));
    byte.ok_or_else(|| Error::invalid_value("a byte is an integer from 0 to 255"))
}

pub(crate) fn double(number: &[u8]) -> Result<f64> {
    let value = String::from_utf8_lossy(number).parse().ok();
    value.filter(|value: &f64| value.is_finite()).ok_or_else(|| {
        Error::invalid_value(format_args!("{} is too large for a double", quote(number)))
    })
}
