//! Numbers as Go's YAML library reads and spells them.

use std::fmt::LowerExp;
use std::str::FromStr;

use crate::syntax::json::text::shortest_scientific;

#[derive(Clone, Copy)]
pub(super) enum Number {
    Signed(i64),
    /// Above `i64::MAX`.
    Unsigned(u64),
    Float(f64),
}

/// The number that an unquoted scalar stands for, if any.
pub(super) fn parse(text: &str) -> Option<Number> {
    match text {
        ".nan" | ".NaN" | ".NAN" => return Some(Number::Float(f64::NAN)),
        "-.inf" | "-.Inf" | "-.INF" => return Some(Number::Float(f64::NEG_INFINITY)),
        ".inf" | ".Inf" | ".INF" | "+.inf" | "+.Inf" | "+.INF" => {
            return Some(Number::Float(f64::INFINITY));
        }
        _ => {}
    }
    match text.as_bytes().first()? {
        b'.' if underscores_part_digits(text) => parse_float(&text.replace('_', "")),
        b'0'..=b'9' | b'+' | b'-' => {
            let bare = text.replace('_', "");
            parse_integer(&bare).or_else(|| parse_float(&bare))
        }
        _ => None,
    }
}

fn underscores_part_digits(text: &str) -> bool {
    let is_digit = |offset: usize| text.as_bytes().get(offset).is_some_and(u8::is_ascii_digit);
    text.match_indices('_')
        .all(|(offset, _)| is_digit(offset.wrapping_sub(1)) && is_digit(offset + 1))
}

fn parse_integer(text: &str) -> Option<Number> {
    // Go lets the sign of a binary number follow the prefix as well.
    if let Some(digits) = text.strip_prefix("0b").filter(|rest| rest.starts_with(['+', '-'])) {
        return i64::from_str_radix(digits, 2).ok().map(Number::Signed);
    }
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let (radix, digits) = match unsigned.as_bytes() {
        [b'0', b'x' | b'X', ..] => (16, &unsigned[2..]),
        [b'0', b'o' | b'O', ..] => (8, &unsigned[2..]),
        [b'0', b'b' | b'B', ..] => (2, &unsigned[2..]),
        [b'0', ..] => (8, unsigned),
        _ => (10, unsigned),
    };
    if digits.starts_with('+') {
        return None;
    }
    let magnitude = u64::from_str_radix(digits, radix).ok()?;
    if text.starts_with('-') {
        return 0_i64.checked_sub_unsigned(magnitude).map(Number::Signed);
    }
    match i64::try_from(magnitude) {
        Ok(value) => Some(Number::Signed(value)),
        Err(_) => (!text.starts_with('+')).then_some(Number::Unsigned(magnitude)),
    }
}

fn parse_float(text: &str) -> Option<Number> {
    // Rust's grammar is Go's, but for `inf` and `nan`. Those, and overflow, stay text.
    text.parse().ok().filter(|value: &f64| value.is_finite()).map(Number::Float)
}

/// Go's shortest `%g`, for `f32` or `f64`, with YAML's names for what is not finite.
pub(super) fn spell_float<F: Copy + FromStr + Into<f64> + LowerExp + PartialEq>(
    value: F,
) -> String {
    let scientific = shortest_scientific(value);
    let Some((mantissa, exponent)) = scientific.split_once('e') else {
        return scientific.to_lowercase().replace("inf", ".inf").replace("nan", ".nan");
    };
    let exponent: i32 = exponent.parse().unwrap_or_default();
    if !(-4..6).contains(&exponent) {
        return format!("{mantissa}e{exponent:+03}");
    }
    let digits = mantissa.bytes().filter(u8::is_ascii_digit).count();
    let decimals = (digits as i32 - 1 - exponent).max(0) as usize;
    format!("{:.decimals$}", value.into())
}
