//! Go's canonical spelling: a whole number, and the largest suffix of the format that allows one.

use std::fmt::Display;
use std::io::{Cursor, Write};

use super::syntax::Suffix;
use super::{
    Decimal, HIDDEN_BINARY, HIDDEN_EXPONENT, NANO_EXPONENT, NANOS_PER_UNIT, Quantity,
    QuantityFormat,
};
use crate::Str;

/// The largest multiple of three that is read back as an exponent.
const MAX_EXPONENT: i64 = i32::MAX as i64 / 3 * 3;

/// Spells an amount of billionths.
pub(super) fn nanos(nanos: i128, format: QuantityFormat) -> Quantity {
    if nanos == 0 {
        return assemble(0, Suffix::default(), format);
    }
    if format == QuantityFormat::BinarySi && nanos % NANOS_PER_UNIT == 0 {
        let units = nanos / NANOS_PER_UNIT;
        if units.abs() >= 1024 {
            let power = (units.trailing_zeros() / 10).min(Suffix::MAX_BINARY);
            return assemble(units >> (10 * power), Suffix::Binary(power), format);
        }
    }
    let (mut count, mut exponent) = (nanos, NANO_EXPONENT);
    while count % 1000 == 0 && exponent < max_exponent(format) {
        count /= 1000;
        exponent += 3;
    }
    assemble(count, power_of_ten(exponent, format), format)
}

/// Spells a multiple of a billionth, of any size.
pub(super) fn decimal(amount: Decimal, format: QuantityFormat) -> Quantity {
    if let Some(small) = amount.to_nanos() {
        return nanos(small, format);
    }
    if format == QuantityFormat::BinarySi && amount.last_place() >= 0 {
        let (mut count, mut power) = (amount, 0);
        while power < Suffix::MAX_BINARY
            && let Some(quotient) = count.whole_quotient_by_1024()
        {
            count = quotient;
            power += 1;
        }
        return assemble(count.count_of_place(0), Suffix::Binary(power), format);
    }
    let exponent = (amount.last_place().div_euclid(3) * 3).min(max_exponent(format));
    assemble(amount.count_of_place(exponent), power_of_ten(exponent, format), format)
}

/// Past this, Go loses the suffix or wraps the exponent. Here the number grows instead.
fn max_exponent(format: QuantityFormat) -> i64 {
    match format {
        QuantityFormat::DecimalExponent => MAX_EXPONENT,
        _ => Suffix::MAX_DECIMAL,
    }
}

fn power_of_ten(exponent: i64, format: QuantityFormat) -> Suffix {
    match format {
        QuantityFormat::DecimalExponent if exponent != 0 => Suffix::Exponent(exponent),
        _ => Suffix::Decimal(exponent),
    }
}

fn assemble(count: impl Display, suffix: Suffix, format: QuantityFormat) -> Quantity {
    let text = match (format, suffix) {
        (QuantityFormat::BinarySi, Suffix::Decimal(_) | Suffix::Binary(0)) => {
            to_str(format_args!("{count}{suffix}{HIDDEN_BINARY}"))
        }
        (QuantityFormat::DecimalExponent, Suffix::Decimal(_)) => {
            to_str(format_args!("{count}{suffix}{HIDDEN_EXPONENT}"))
        }
        _ => to_str(format_args!("{count}{suffix}")),
    };
    Quantity { text }
}

/// Formats short text without allocating.
fn to_str(text: std::fmt::Arguments<'_>) -> Str {
    let mut buffer = Cursor::new([0; 32]);
    match buffer.write_fmt(text) {
        Ok(()) => Str::from_wire(&buffer.get_ref()[..buffer.position() as usize]),
        Err(_) => text.to_string().into(),
    }
}
