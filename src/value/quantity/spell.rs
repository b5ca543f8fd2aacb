//! Go's canonical spelling: a whole number, and the largest suffix of the format that allows one.

use std::fmt::Display;
use std::io::{Cursor, Write};

use super::syntax::Suffix;
use super::{
    Decimal, HIDDEN_BINARY, HIDDEN_DECIMAL, HIDDEN_EXPONENT, NANO_EXPONENT, NANOS_PER_UNIT,
    Quantity, QuantityFormat,
};
use crate::Str;

/// The largest multiple of three that is read back as an exponent.
const MAX_EXPONENT: i64 = i32::MAX as i64 / 3 * 3;

/// Spells an amount of billionths.
pub(super) fn nanos(nanos: i128, format: QuantityFormat) -> Quantity {
    if nanos == 0 {
        return assemble(0, Suffix::default(), format);
    }
    let mut notation = format;
    if format == QuantityFormat::BinarySi && nanos % NANOS_PER_UNIT == 0 {
        let units = nanos / NANOS_PER_UNIT;
        let power = units.trailing_zeros() / 10;
        if power > Suffix::MAX_BINARY {
            notation = QuantityFormat::DecimalExponent;
        } else if units.abs() >= 1024 {
            return assemble(units >> (10 * power), Suffix::Binary(power), format);
        }
    }
    let (mut count, mut exponent) = (nanos, NANO_EXPONENT);
    while count % 1000 == 0 {
        count /= 1000;
        exponent += 3;
    }
    assemble(count, power_of_ten(exponent, notation), format)
}

/// Spells a multiple of a billionth, of any size.
pub(super) fn decimal(amount: Decimal, format: QuantityFormat) -> Quantity {
    if let Some(small) = amount.to_nanos() {
        return nanos(small, format);
    }
    let mut notation = format;
    if format == QuantityFormat::BinarySi && amount.last_place() >= 0 {
        let (mut count, mut power) = (amount.clone(), 0);
        while power <= Suffix::MAX_BINARY
            && let Some(quotient) = count.whole_quotient_by_1024()
        {
            count = quotient;
            power += 1;
        }
        if power <= Suffix::MAX_BINARY {
            return assemble(count.count_of_place(0), Suffix::Binary(power), format);
        }
        notation = QuantityFormat::DecimalExponent;
    }
    let exponent = (amount.last_place().div_euclid(3) * 3).min(MAX_EXPONENT);
    assemble(amount.count_of_place(exponent), power_of_ten(exponent, notation), format)
}

/// Past the last suffix of a format, Go writes an exponent.
fn power_of_ten(exponent: i64, notation: QuantityFormat) -> Suffix {
    match notation {
        QuantityFormat::DecimalExponent if exponent != 0 => Suffix::Exponent(exponent),
        _ if exponent > Suffix::MAX_DECIMAL => Suffix::Exponent(exponent),
        _ => Suffix::Decimal(exponent),
    }
}

fn assemble(count: impl Display, suffix: Suffix, format: QuantityFormat) -> Quantity {
    let hidden = match (format, suffix) {
        (
            QuantityFormat::BinarySi,
            Suffix::Decimal(_) | Suffix::Exponent(_) | Suffix::Binary(0),
        ) => HIDDEN_BINARY,
        (QuantityFormat::DecimalSi, Suffix::Exponent(_)) => HIDDEN_DECIMAL,
        (QuantityFormat::DecimalExponent, Suffix::Decimal(_)) => HIDDEN_EXPONENT,
        _ => return Quantity { text: to_str(format_args!("{count}{suffix}")) },
    };
    Quantity { text: to_str(format_args!("{count}{suffix}{hidden}")) }
}

/// Formats short text without allocating.
fn to_str(text: std::fmt::Arguments<'_>) -> Str {
    let mut buffer = Cursor::new([0; 32]);
    match buffer.write_fmt(text) {
        Ok(()) => Str::from_wire(&buffer.get_ref()[..buffer.position() as usize]),
        Err(_) => text.to_string().into(),
    }
}
