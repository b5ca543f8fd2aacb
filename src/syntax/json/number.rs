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

/// The number that these bytes spell, if they are all digits. Sizes in bytes mostly have so many.
#[inline(always)]
pub(super) fn eight_digits(text: [u8; 8]) -> Option<i64> {
    const ONES: u64 = u64::from_ne_bytes([1; 8]);
    let digits = u64::from_le_bytes(text) ^ (ONES * u64::from(b'0'));
    if (digits | digits.wrapping_add(ONES * 6)) & (ONES * 0xf0) != 0 {
        return None;
    }
    let pairs = (digits * 10 + (digits >> 8)) & 0x00ff_00ff_00ff_00ff;
    let fours = (pairs * 100 + (pairs >> 16)) & 0x0000_ffff_0000_ffff;
    Some(i64::from((fours * 10_000 + (fours >> 32)) as u32))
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn eight_digits_are_read_as_they_are_one_by_one() {
        for start in [*b"00000000", *b"99999999", *b"31415926"] {
            for (at, byte) in (0..8).flat_map(|at| (0..=255).map(move |byte| (at, byte))) {
                let mut text = start;
                text[at] = byte;
                let expected = integer(&text).ok().filter(|_| byte != b'-');
                assert_eq!(eight_digits(text), expected, "{text:?}");
            }
        }
    }
}
