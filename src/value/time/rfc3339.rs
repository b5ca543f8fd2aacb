//! RFC 3339 text, with the liberties that Go's `time.Parse` takes.

use super::MicroTime;
use super::calendar::DateTime;
use crate::Error;
use crate::error::quote;

#[derive(Clone, Copy)]
pub(super) enum Precision {
    /// Any fraction is read and dropped, and none is written.
    Seconds,
    /// The fraction is six characters long.
    Micros,
}

enum Fault {
    Syntax,
    OutOfRange(&'static str),
}

pub(super) fn parse(text: &[u8], precision: Precision) -> Result<MicroTime, Error> {
    read(text, precision).map_err(|fault| describe(fault, text, precision))
}

#[inline]
fn read(text: &[u8], precision: Precision) -> Result<MicroTime, Fault> {
    let (date_time, rest) = read_date_time(text)?;
    let (micros, rest) = match precision {
        Precision::Seconds => (0, skip_fraction(rest)),
        Precision::Micros => read_micros(rest)?,
    };
    let seconds = date_time.unix_seconds() - read_offset(rest)?;
    Ok(MicroTime { seconds, micros })
}

#[inline]
fn read_date_time(text: &[u8]) -> Result<(DateTime, &[u8]), Fault> {
    let (date, rest) = text.split_first_chunk().ok_or(Fault::Syntax)?;
    let [y0, y1, y2, y3, b'-', m0, m1, b'-', d0, d1, b'T'] = *date else {
        return Err(Fault::Syntax);
    };
    let (hour, minute, second, rest) = match *rest {
        [h0, h1, b':', m0, m1, b':', s0, s1, ref rest @ ..] => ([h0, h1], [m0, m1], [s0, s1], rest),
        [h, b':', m0, m1, b':', s0, s1, ref rest @ ..] => ([b'0', h], [m0, m1], [s0, s1], rest),
        _ => return Err(Fault::Syntax),
    };
    let read = DateTime {
        year: number([y0, y1, y2, y3])?.into(),
        month: number([m0, m1])?,
        day: number([d0, d1])?,
        hour: number(hour)?,
        minute: number(minute)?,
        second: number(second)?,
    };
    in_range((1..=12).contains(&read.month), "month")?;
    in_range((1..=read.days_in_month()).contains(&read.day), "day")?;
    in_range(read.hour < 24, "hour")?;
    in_range(read.minute < 60, "minute")?;
    in_range(read.second < 60, "second")?;
    Ok((read, rest))
}

#[inline]
fn skip_fraction(text: &[u8]) -> &[u8] {
    match text {
        [b'.' | b',', b'0'..=b'9', rest @ ..] => {
            &rest[rest.iter().take_while(|byte| byte.is_ascii_digit()).count()..]
        }
        _ => text,
    }
}

#[inline]
fn read_micros(text: &[u8]) -> Result<(u32, &[u8]), Fault> {
    let Some((&[b'.' | b',', ref digits @ ..], rest)) = text.split_first_chunk::<7>() else {
        return Err(Fault::Syntax);
    };
    // Go reads the six characters as a signed number, and refuses only one below zero.
    let micros = match *digits {
        [b'+', unsigned @ ..] => number(unsigned)?,
        [b'-', b'0', b'0', b'0', b'0', b'0'] => 0,
        digits => number(digits)?,
    };
    Ok((micros, rest))
}

/// Returns the seconds east of UTC.
#[inline]
fn read_offset(text: &[u8]) -> Result<i64, Fault> {
    match *text {
        [b'Z'] => Ok(0),
        [sign @ (b'+' | b'-'), h0, h1, b':', m0, m1] => {
            let (hours, minutes) = (number([h0, h1])?, number([m0, m1])?);
            // Go allows one more of each than a clock shows.
            in_range(hours <= 24 && minutes <= 60, "offset")?;
            let seconds = i64::from(hours * 3600 + minutes * 60);
            Ok(if sign == b'-' { -seconds } else { seconds })
        }
        _ => Err(Fault::Syntax),
    }
}

#[inline]
fn number<const N: usize>(digits: [u8; N]) -> Result<u32, Fault> {
    digits.iter().try_fold(0, |number, digit| match digit {
        b'0'..=b'9' => Ok(number * 10 + u32::from(digit - b'0')),
        _ => Err(Fault::Syntax),
    })
}

#[inline]
fn in_range(holds: bool, field: &'static str) -> Result<(), Fault> {
    holds.then_some(()).ok_or(Fault::OutOfRange(field))
}

#[cold]
fn describe(fault: Fault, text: &[u8], precision: Precision) -> Error {
    let text = quote(text);
    match (fault, precision) {
        (Fault::OutOfRange(field), _) => {
            Error::invalid_value(format_args!("invalid time {text}: the {field} is out of range"))
        }
        (Fault::Syntax, Precision::Seconds) => Error::invalid_value(format_args!(
            "invalid time {text}: expected RFC 3339, such as 2024-05-01T10:00:00Z"
        )),
        (Fault::Syntax, Precision::Micros) => Error::invalid_value(format_args!(
            "invalid time {text}: expected RFC 3339 with six digits of fraction, \
             such as 2024-05-01T10:00:00.000000Z"
        )),
    }
}

#[inline]
pub(super) fn write(time: MicroTime, precision: Precision, out: &mut Vec<u8>) {
    let date_time = DateTime::from_unix_seconds(time.seconds);
    if !(0..=9999).contains(&date_time.year) {
        write_year_prefix(date_time.year, out);
    }
    let year = (date_time.year.unsigned_abs() % 10_000) as u32;
    let mut text = *b"0000-00-00T00:00:00";
    text[0..2].copy_from_slice(&two_digits(year / 100));
    text[2..4].copy_from_slice(&two_digits(year % 100));
    text[5..7].copy_from_slice(&two_digits(date_time.month));
    text[8..10].copy_from_slice(&two_digits(date_time.day));
    text[11..13].copy_from_slice(&two_digits(date_time.hour));
    text[14..16].copy_from_slice(&two_digits(date_time.minute));
    text[17..19].copy_from_slice(&two_digits(date_time.second));
    out.extend_from_slice(&text);

    if let Precision::Micros = precision {
        let [a, b] = two_digits(time.micros / 10_000);
        let [c, d] = two_digits(time.micros / 100 % 100);
        let [e, f] = two_digits(time.micros % 100);
        out.extend_from_slice(&[b'.', a, b, c, d, e, f]);
    }
    out.push(b'Z');
}

/// Writes what comes before the last four digits of a year that RFC 3339 cannot express.
#[cold]
#[inline]
fn write_year_prefix(year: i64, out: &mut Vec<u8>) {
    match year / 10_000 {
        0 => out.push(b'-'),
        leading => out.extend_from_slice(leading.to_string().as_bytes()),
    }
}

#[inline]
fn two_digits(number: u32) -> [u8; 2] {
    [b'0' + (number / 10) as u8, b'0' + (number % 10) as u8]
}
