//! What Go makes of the text of a quantity: it keeps some spellings, and rounds and respells the rest.

use super::syntax::{Parts, Suffix, split_digits};
use super::{Decimal, NANO_EXPONENT, Quantity, QuantityFormat, spell};
use crate::error::quote;
use crate::{Error, Str};

/// The most digits that always fit an `i64`.
const MAX_SHORT_DIGITS: usize = 18;
/// Go rounds a longer decimal number away from zero.
const MAX_SIGNIFICANT_DIGITS: i64 = 29;
/// Amounts with a binary suffix are capped at this.
const MAX_BINARY_AMOUNT: u64 = i64::MAX as u64;

/// Recognises the usual canonical spellings, which need no work. It may miss others.
#[inline]
pub(super) fn is_plainly_canonical(text: &[u8]) -> bool {
    let (digits, suffix) = split_digits(text);
    if !matches!(digits, [b'1'..=b'9', ..]) || digits.len() > MAX_SHORT_DIGITS {
        return text == b"0";
    }
    match Suffix::from_letters(suffix) {
        Some(Suffix::Binary(power)) => {
            let count = short_number(digits);
            !count.is_multiple_of(1024) && count <= MAX_BINARY_AMOUNT >> (10 * power)
        }
        Some(_) => !digits.ends_with(b"000"),
        None => false,
    }
}

pub(super) fn any_spelling(text: &[u8]) -> Result<Quantity, Error> {
    let parts = Parts::split(text).map_err(|cause| invalid(text, cause))?;
    let leading_zeros = parts.whole.iter().take_while(|&&digit| digit == b'0').count();
    let whole = &parts.whole[leading_zeros..];

    if is_short(whole, &parts) {
        if keeps_its_spelling(whole, &parts) {
            return Ok(Quantity { text: Str::from_wire(text) });
        }
        if let Some(nanos) = parts.nanos() {
            return Ok(spell::nanos(nanos, parts.suffix.format()));
        }
    } else if parts.digits().next().is_none() {
        // Only Go's reader of short numbers takes no digits for zero: `Ki` passes and `Pi` fails.
        return Err(invalid(text, "expected a number before the suffix"));
    }

    let mut amount = parts.decimal().rounded_up_to(NANO_EXPONENT);
    let mut format = parts.suffix.format();
    if format == QuantityFormat::BinarySi && !amount.is_zero() {
        amount = amount.capped_at(Decimal::from(MAX_BINARY_AMOUNT));
        if amount.leading_place() < 0 {
            format = QuantityFormat::DecimalSi;
        }
    } else if !amount.is_zero() {
        let last_kept = amount.leading_place() + 1 - MAX_SIGNIFICANT_DIGITS;
        amount = amount.rounded_up_to(last_kept);
    }
    Ok(spell::decimal(amount, format))
}

/// Returns whether Go reads the number into an `i64`. `whole` has no leading zeros.
fn is_short(whole: &[u8], parts: &Parts<'_>) -> bool {
    let digits = whole.len().max(1) + parts.fraction.len();
    match parts.suffix {
        // Go counts three digits for each power of 1024, and allows 14 in all.
        Suffix::Binary(power) => parts.fraction.is_empty() && digits + 3 * power as usize <= 14,
        _ => digits <= MAX_SHORT_DIGITS && parts.last_place() >= NANO_EXPONENT,
    }
}

/// Returns whether Go takes a short number for canonical, as it wrongly does `+1` and `1.500`.
fn keeps_its_spelling(whole: &[u8], parts: &Parts<'_>) -> bool {
    match parts.suffix {
        Suffix::Binary(_) => !short_number(whole).is_multiple_of(8),
        _ => {
            let trailing_zeros = parts.digits().rev().take_while(|&&digit| digit == b'0').count();
            !whole.is_empty() && parts.last_place() % 3 == 0 && trailing_zeros < 3
        }
    }
}

#[inline]
fn short_number(digits: &[u8]) -> u64 {
    digits.iter().fold(0, |number, digit| number * 10 + u64::from(digit - b'0'))
}

#[cold]
fn invalid(text: &[u8], cause: &str) -> Error {
    Error::invalid_value(format_args!("invalid quantity {}: {cause}", quote(text)))
}
