//! Recognises what Go's YAML library takes for a time. Such text is quoted when written.

use std::ops::RangeInclusive;

pub(super) fn is_timestamp(text: &str) -> bool {
    let Some(rest) = skip_date(text) else {
        return false;
    };
    if let Some(clock) = rest.strip_prefix(['T', 't']) {
        skip_clock(clock).and_then(skip_zone) == Some("")
    } else if rest.starts_with(' ') {
        skip_clock(rest.trim_start_matches(' ')) == Some("")
    } else {
        rest.is_empty()
    }
}

fn skip_date(text: &str) -> Option<&str> {
    let (year, rest) = field(text, 4..=4, 0..=9999)?;
    let (month, rest) = field(rest.strip_prefix('-')?, 1..=2, 1..=12)?;
    let (day, rest) = field(rest.strip_prefix('-')?, 1..=2, 1..=31)?;
    (day <= crate::syntax::date::days_in_month(year.into(), month)).then_some(rest)
}

fn skip_clock(text: &str) -> Option<&str> {
    let (_, rest) = field(text, 1..=2, 0..=23)?;
    let (_, rest) = field(rest.strip_prefix(':')?, 1..=2, 0..=59)?;
    let (_, rest) = field(rest.strip_prefix(':')?, 1..=2, 0..=59)?;
    let is_digit = |character: char| character.is_ascii_digit();
    match rest.strip_prefix(['.', ',']) {
        Some(fraction) if fraction.starts_with(is_digit) => {
            Some(fraction.trim_start_matches(is_digit))
        }
        _ => Some(rest),
    }
}

fn skip_zone(text: &str) -> Option<&str> {
    text.strip_prefix('Z').or_else(|| {
        let (_, rest) = field(text.strip_prefix(['+', '-'])?, 2..=2, 0..=24)?;
        Some(field(rest.strip_prefix(':')?, 2..=2, 0..=60)?.1)
    })
}

fn field(
    text: &str,
    widths: RangeInclusive<usize>,
    values: RangeInclusive<u32>,
) -> Option<(u32, &str)> {
    let width = text.bytes().take_while(u8::is_ascii_digit).count();
    let (digits, rest) = text.split_at(width);
    let value = digits.parse().ok()?;
    (widths.contains(&width) && values.contains(&value)).then_some((value, rest))
}
