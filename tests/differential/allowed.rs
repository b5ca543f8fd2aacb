//! The deliberate differences from Go, which `docs/compatibility.md` lists. Nothing else may excuse
//! one. `fuzz/` shares this file.

use kubewire::{Encoder, Error, ErrorKind, Format, Kind, Object, Quantity};
use serde_json::Value;

use crate::removed::{has_removed_field, is_removed};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Allowed {
    /// Go is not asked, since it could take minutes over such a Quantity.
    HugeExponent,
    Limit,
    UnknownKind,
    SharedKind,
    Removed,
    NilOrEmpty,
    AlmostZeroTime,
    QuantityRespelled,
    #[allow(dead_code, reason = "the fuzz targets do no arithmetic in Go")]
    ExactSum,
    LowestBinaryQuantity,
    /// One of those in `formats/allowed.rs`.
    #[allow(dead_code, reason = "YAML and CBOR are features")]
    InFormat(&'static str),
}

/// Looks for an exponent of five digits or more that is not in the middle of a hexadecimal ID.
pub fn before_asking(input: &[u8]) -> Option<Allowed> {
    let is_huge_exponent = |at: usize| {
        let (before, after) = (&input[..at], &input[at + 1..]);
        let unsigned = after.strip_prefix(b"-").or(after.strip_prefix(b"+")).unwrap_or(after);
        let is_in_number = |byte: &&u8| matches!(byte, b'0'..=b'9' | b'.' | b'+' | b'-');
        unsigned.first_chunk::<5>().is_some_and(|digits| digits.iter().all(u8::is_ascii_digit))
            && !matches!(before.iter().rfind(|byte| !is_in_number(byte)), Some(b'a'..=b'f'))
    };
    memchr::memchr2_iter(b'e', b'E', input).any(is_huge_exponent).then_some(Allowed::HugeExponent)
}

/// Go no longer knows the kind, or a field that is in `input` or that we read from it.
pub fn removed(input: &[u8], ours: Option<&Object>) -> Option<Allowed> {
    let kind = ours.and_then(|ours| Kind::find(ours.api_version(), ours.kind()));
    let written = ours.and_then(|ours| Encoder::new(Format::Protobuf).to_vec(ours).ok());
    let is_met = kind.is_some_and(|kind| is_removed(&kind))
        || has_removed_field(input)
        || written.is_some_and(|written| has_removed_field(&written));
    is_met.then_some(Allowed::Removed)
}

pub fn only_we_refuse(error: &Error) -> Option<Allowed> {
    (error.kind() == ErrorKind::Limit).then_some(Allowed::Limit)
}

/// Go registers each kind of meta/v1 in its own set of groups, some in none. We read them in all.
pub fn only_go_refuses(ours: &Object, reason: &str) -> Option<Allowed> {
    let is_unregistered = reason.contains("is registered for version");
    let is_shared =
        Kind::find("meta.k8s.io/v1", ours.kind()).is_some_and(|it| it.group().is_empty());
    if !ours.is_known() {
        only_go_knows(ours).or(is_unregistered.then_some(Allowed::UnknownKind))
    } else {
        let names_another_group = reason.ends_with(&format!(" {}}}", ours.kind()));
        (is_shared && (is_unregistered || names_another_group)).then_some(Allowed::SharedKind)
    }
}

/// Go reads five kinds under any apiVersion at all, where we see a custom resource. A Table has no
/// protobuf, so it has no struct here.
pub fn only_go_knows(ours: &Object) -> Option<Allowed> {
    match ours.kind() {
        "Status" | "APIVersions" | "APIGroup" | "APIGroupList" | "APIResourceList" => {
            Some(Allowed::SharedKind)
        }
        "Table" => Some(Allowed::UnknownKind),
        _ => None,
    }
}

/// For outputs that differ. `normalized` is the oracle's reply once it has given up what our types
/// do not hold, and `is_equal` says whether an object's outputs are those of that reply.
pub fn outputs_differ(
    ours: &Object,
    normalized: &Value,
    is_equal: impl Fn(&Object) -> bool,
) -> Option<Allowed> {
    let names = normalized["normalized"].as_array()?;
    let met = |name: &str| names.iter().any(|met| met == name);
    if met("quantityRespelled") {
        let reread = kubewire::from_slice(&Encoder::new(Format::Protobuf).to_vec(ours).ok()?);
        is_equal(&reread.ok()?).then_some(Allowed::QuantityRespelled)
    } else if met("almostZeroTime") {
        is_equal(ours).then_some(Allowed::AlmostZeroTime)
    } else {
        is_equal(ours).then_some(Allowed::NilOrEmpty)
    }
}

/// For a result of arithmetic, whose value both sides agree on.
#[allow(dead_code, reason = "the fuzz targets do no arithmetic in Go")]
pub fn spelled_differently(ours: &Quantity, theirs: &str) -> Option<Allowed> {
    let is_lowest = ours.as_str() == "-8Ei" && theirs == "-9223372036854775808";
    is_lowest.then_some(Allowed::LowestBinaryQuantity)
}
