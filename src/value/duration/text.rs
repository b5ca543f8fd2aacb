//! Go's text for a duration, both ways.

use super::{HOUR, MICROSECOND, MILLISECOND, MINUTE, SECOND};
use crate::Error;
use crate::error::quote;

/// The magnitude of the most negative duration.
const MAX_MAGNITUDE: u64 = i64::MIN.unsigned_abs();

const NO_NUMBER: &str = "expected a number and a unit, such as 30s or 1h30m";
const BAD_UNIT: &str = "each number needs one of the units ns, us, ms, s, m and h";
const TOO_LONG: &str = "beyond the limit of about 292 years";

pub(super) fn parse(text: &[u8]) -> Result<i64, Error> {
    read(text).map_err(|cause| {
        Error::invalid_value(format_args!("invalid duration {}: {cause}", quote(text)))
    })
}

fn read(text: &[u8]) -> Result<i64, &'static str> {
    let (negative, mut rest) = match text {
        [sign @ (b'+' | b'-'), rest @ ..] => (*sign == b'-', rest),
        _ => (false, text),
    };
    if rest == b"0" {
        return Ok(0);
    }
    let mut total = 0_u64;
    loop {
        // Two terms of 2^63 wrap round to zero in Go, which accepts them.
        total = within_limit(Some(total.wrapping_add(read_term(&mut rest)?)))?;
        if rest.is_empty() {
            break;
        }
    }
    if negative {
        Ok(0_i64.wrapping_sub_unsigned(total))
    } else {
        total.try_into().map_err(|_| TOO_LONG)
    }
}

/// Reads one number with its unit, as nanoseconds.
fn read_term(rest: &mut &[u8]) -> Result<u64, &'static str> {
    let whole = take_while(rest, |byte| byte.is_ascii_digit());
    let mut fraction: &[u8] = &[];
    if let [b'.', after_point @ ..] = *rest {
        *rest = after_point;
        fraction = take_while(rest, |byte| byte.is_ascii_digit());
    }
    if whole.is_empty() && fraction.is_empty() {
        return Err(NO_NUMBER);
    }
    let unit = match take_while(rest, |byte| byte != b'.' && !byte.is_ascii_digit()) {
        b"ns" => 1,
        // The micro sign and the Greek letter mu look alike.
        b"us" | b"\xc2\xb5s" | b"\xce\xbcs" => MICROSECOND,
        b"ms" => MILLISECOND,
        b"s" => SECOND,
        b"m" => MINUTE,
        b"h" => HOUR,
        _ => return Err(BAD_UNIT),
    } as u64;
    let nanos = whole
        .iter()
        .try_fold(0, append_digit)
        .and_then(|count| count.checked_mul(unit)?.checked_add(fraction_nanos(fraction, unit)));
    within_limit(nanos)
}

/// Uses floating point in the same order as Go, whose rounding shows in the last nanosecond.
fn fraction_nanos(digits: &[u8], unit: u64) -> u64 {
    let (mut numerator, mut denominator) = (0, 1.0);
    for digit in digits {
        let Some(longer) = append_digit(numerator, digit) else {
            break;
        };
        numerator = longer;
        denominator *= 10.0;
    }
    (numerator as f64 * (unit as f64 / denominator)) as u64
}

fn append_digit(number: u64, digit: &u8) -> Option<u64> {
    within_limit(number.checked_mul(10)?.checked_add((digit - b'0').into())).ok()
}

fn within_limit(number: Option<u64>) -> Result<u64, &'static str> {
    number.filter(|&number| number <= MAX_MAGNITUDE).ok_or(TOO_LONG)
}

fn take_while<'a>(rest: &mut &'a [u8], wanted: impl Fn(u8) -> bool) -> &'a [u8] {
    let (taken, after) = rest.split_at(rest.iter().take_while(|&&byte| wanted(byte)).count());
    *rest = after;
    taken
}

pub(super) fn write(nanos: i64, out: &mut Vec<u8>) {
    if nanos < 0 {
        out.push(b'-');
    }
    let magnitude = nanos.unsigned_abs();
    let [hour, minute] = [HOUR, MINUTE].map(i64::unsigned_abs);
    if magnitude >= hour {
        write_whole(magnitude / hour, out);
        out.push(b'h');
    }
    if magnitude >= minute {
        write_whole(magnitude % hour / minute, out);
        out.push(b'm');
    }
    let (unit, name) = match nanos.saturating_abs() {
        1..MICROSECOND => (1, "ns"),
        MICROSECOND..MILLISECOND => (MICROSECOND, "\u{b5}s"),
        MILLISECOND..SECOND => (MILLISECOND, "ms"),
        _ => (SECOND, "s"),
    };
    write_decimal(magnitude % minute, unit.unsigned_abs(), out);
    out.extend_from_slice(name.as_bytes());
}

/// Writes `nanos / unit` with as many digits of fraction as it needs. `unit` is a power of ten.
fn write_decimal(nanos: u64, mut unit: u64, out: &mut Vec<u8>) {
    write_whole(nanos / unit, out);
    let mut remainder = nanos % unit;
    if remainder != 0 {
        out.push(b'.');
    }
    while remainder != 0 {
        unit /= 10;
        out.push(b'0' + (remainder / unit) as u8);
        remainder %= unit;
    }
}

fn write_whole(number: u64, out: &mut Vec<u8>) {
    out.extend_from_slice(itoa::Buffer::new().format(number).as_bytes());
}
