//! Single values. Each mixes everyday ones, listed corners, and the whole range.

use ::arbitrary::{Arbitrary, Result, Unstructured};
use bytes::Bytes;

use super::fill::unusable;
use crate::{Duration, IntOrString, MicroTime, Quantity, Str, Time};

/// The ends of RFC 3339: the first second of the year 0, and the last of 9999.
const FIRST_SECOND: i64 = -62_167_219_200;
const LAST_SECOND: i64 = 253_402_300_799;

#[rustfmt::skip]
const TEXTS: &[&str] = &[
    "", " ", "default", "app.kubernetes.io/name", "0", "-1", "1e3", "25%", "true", "null", "no", "~",
    "a\nb\n", "\t\r\u{8}\u{c}", "\0", "\"\\/", "<a href='b'>&", "\u{2028}\u{2029}", "\u{fffd}",
    "größe", "名前", "🦀", "2024-05-01T10:00:00Z", "a: b # c",
];

/// The length of a list or a map.
pub(super) fn length(u: &mut Unstructured<'_>) -> Result<usize> {
    u.choose(&[0, 1, 1, 1, 2, 2, 3, 5]).copied()
}

pub(super) fn int32(u: &mut Unstructured<'_>) -> Result<i32> {
    match u.int_in_range(0..=3)? {
        0 => u.choose(&[0, 1, -1, 127, 128, 16_383, 16_384, i32::MAX, i32::MIN]).copied(),
        1 | 2 => u.int_in_range(0..=100),
        _ => u.arbitrary(),
    }
}

pub(super) fn int64(u: &mut Unstructured<'_>) -> Result<i64> {
    match u.int_in_range(0..=3)? {
        0 | 1 => int32(u).map(i64::from),
        2 => u.choose(&[1 << 31, 1 << 32, (1 << 53) + 1, i64::MAX, i64::MIN]).copied(),
        _ => Ok(u.arbitrary::<i64>()? >> u.int_in_range(0..=32)?),
    }
}

pub(super) fn double(u: &mut Unstructured<'_>) -> Result<f64> {
    Ok(match u.int_in_range(0..=2)? {
        0 => f64::from(int32(u)?) / u.choose(&[1.0, 4.0, 1000.0])?,
        1 => *u.choose(&[-0.0, 1e-6, 1e-7, 1e20, 1e21, 5e-324, f64::MAX, f64::MIN])?,
        _ => Some(u.arbitrary::<f64>()?).filter(|value| value.is_finite()).unwrap_or_default(),
    })
}

pub(super) fn bytes(u: &mut Unstructured<'_>) -> Result<Bytes> {
    let len = u.int_in_range(0..=12)?.min(u.len());
    u.bytes(len).map(Bytes::copy_from_slice)
}

/// Always UTF-8, since JSON carries nothing else.
impl<'a> Arbitrary<'a> for Str {
    fn arbitrary(u: &mut Unstructured<'a>) -> Result<Str> {
        let mut text = String::new();
        match u.int_in_range(0..=7)? {
            0..=2 => return Ok(Str::from(*u.choose(TEXTS)?)),
            3..=5 => {
                for _ in 0..u.int_in_range(1..=6)? {
                    text.push(char::from(*u.choose(b"abcdefghijklmnopqrstuvwxyzAZ019-./")?));
                }
            }
            6 => {
                // Around where a string leaves its inline form, and its length takes two bytes.
                let len = u.choose(&[14, 15, 16, 17, 31, 63, 127, 128, 300])?;
                text.extend(('a'..='z').cycle().take(*len));
                text.push_str(u.choose(TEXTS)?);
            }
            _ => {
                for _ in 0..u.int_in_range(1..=4)? {
                    let last = u.choose(&[0x7f, 0x7ff, 0xffff, 0x10_ffff])?;
                    text.extend(char::from_u32(u.int_in_range(0..=*last)?));
                }
            }
        }
        Ok(text.into())
    }
}

/// In the years 0 to 9999.
impl<'a> Arbitrary<'a> for Time {
    fn arbitrary(u: &mut Unstructured<'a>) -> Result<Time> {
        let zero = Time::ZERO.unix_seconds();
        Ok(Time::from_unix_seconds(match u.int_in_range(0..=3)? {
            0 => *u.choose(&[zero, zero + 1, -1, 0, 1 << 31, FIRST_SECOND, LAST_SECOND])?,
            1 | 2 => u.int_in_range(1_400_000_000..=2_000_000_000)?,
            _ => u.int_in_range(FIRST_SECOND..=LAST_SECOND)?,
        }))
    }
}

/// In the years 0 to 9999.
impl<'a> Arbitrary<'a> for MicroTime {
    fn arbitrary(u: &mut Unstructured<'a>) -> Result<MicroTime> {
        let seconds = Time::arbitrary(u)?.unix_seconds();
        let micros = match u.arbitrary()? {
            false => *u.choose(&[0, 1, 250_000, 999_999])?,
            true => u.int_in_range(0..=999_999)?,
        };
        Ok(MicroTime::from_unix_micros(seconds * 1_000_000 + micros))
    }
}

impl<'a> Arbitrary<'a> for Duration {
    fn arbitrary(u: &mut Unstructured<'a>) -> Result<Duration> {
        let unit = u.choose(&[1, 1_000, 1_000_000, 1_000_000_000, 60_000_000_000])?;
        Ok(Duration::from_nanos(int64(u)?.saturating_mul(*unit)))
    }
}

/// In any format, and below `1000E`, past which Go loses the value.
impl<'a> Arbitrary<'a> for Quantity {
    fn arbitrary(u: &mut Unstructured<'a>) -> Result<Quantity> {
        const SMALL: &[&str] = &["", "m", "Ki", "u", "n", "e0", "e-3", "E-9", "e+2"];
        const LARGE: &[&str] = &["Mi", "Gi", "k", "M", "G", "T", "P", "E", "Ti", "Pi", "Ei", "e18"];
        let sign = u.choose(&["", "", "", "", "", "-", "-", "+"])?;
        let (whole, suffix) = match u.int_in_range(0..=3)? {
            0 => (u.int_in_range(0..=2048)?, u.choose(SMALL)?),
            1 | 2 => (u.int_in_range(0..=999)?, u.choose(LARGE)?),
            _ => (int64(u)?.unsigned_abs(), u.choose(SMALL)?),
        };
        let fraction = u.choose(&["", "", "", "", ".5", ".500", ".001", ".0000000001"])?;
        let parse = |text: &str| text.parse::<Quantity>().map_err(unusable);
        // A few spellings settle only when read twice: `62.5Ki` is `64000`, and that is `64k`.
        parse(parse(&format!("{sign}{whole}{fraction}{suffix}"))?.as_str())
    }
}

/// Never [`Irregular`](IntOrString::Irregular), which JSON cannot carry.
impl<'a> Arbitrary<'a> for IntOrString {
    fn arbitrary(u: &mut Unstructured<'a>) -> Result<IntOrString> {
        match u.arbitrary()? {
            false => int32(u).map(IntOrString::Int),
            true => u.arbitrary().map(IntOrString::String),
        }
    }
}
