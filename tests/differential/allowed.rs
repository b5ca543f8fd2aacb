//! The deliberate differences from Go, which `docs/compatibility.md` lists. Nothing else may excuse
//! one, and each excuses only itself: whatever else both sides make of the input must still agree.
//! `fuzz/` shares this file.

use std::borrow::Cow;
use std::collections::BTreeMap;

use kubewire::{Error, Kind, Object, Quantity};

use crate::{removed, strict};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Allowed {
    Limit,
    UnknownKind,
    SharedKind,
    Removed,
    NilOrEmpty,
    MislabelledJson,
    FieldsV1NoObject,
    UnmarkedCbor,
    RevivedItem,
    AlmostZeroTime,
    QuantityRespelled,
    #[allow(dead_code, reason = "the fuzz targets do no arithmetic in Go")]
    ExactSum,
    LowestBinaryQuantity,
    /// One of those in `formats/allowed.rs`.
    #[allow(dead_code, reason = "YAML and CBOR are features")]
    InFormat(&'static str),
}

/// Go could take minutes over a Quantity with an exponent of five digits or more. So both sides get
/// an input of the same length, in which such an exponent has zeros but for its last two digits.
pub fn with_small_exponents(input: &[u8]) -> Cow<'_, [u8]> {
    let mut changed = Cow::Borrowed(input);
    for letter in memchr::memchr2_iter(b'e', b'E', input) {
        let start = letter + 1 + usize::from(matches!(input.get(letter + 1), Some(b'+' | b'-')));
        let digits = input[start..].iter().take_while(|byte| byte.is_ascii_digit()).count();
        if digits >= 5 {
            changed.to_mut()[start..][..digits - 2].fill(b'0');
        }
    }
    changed
}

/// Where valid JSON has items that a shorter array under the same key cuts off. Go keeps
/// such an item in its slice's spare room, and reads a third array over it. Bytes in base64 are
/// such items too, and their place is the whole string.
pub fn items_cut_off(json: &[u8]) -> Vec<std::ops::Range<usize>> {
    let mut cuts = Vec::new();
    // For each open object or array: its last key, and where its entries have ended so far.
    let mut open: Vec<(&[u8], Vec<usize>)> = Vec::new();
    let mut earlier_arrays = BTreeMap::<Vec<(&[u8], usize)>, Vec<Vec<usize>>>::new();
    let mut earlier_strings = BTreeMap::<Vec<(&[u8], usize)>, Vec<_>>::new();
    let (mut at, mut last_string) = (0, &json[..0]);
    while let Some(&byte) = json.get(at) {
        match (byte, open.last_mut()) {
            (b'"', _) => {
                let start = at;
                at += 1;
                while json[at] != b'"' {
                    at += if json[at] == b'\\' { 2 } else { 1 };
                }
                last_string = &json[start..at];
                if json[..start].trim_ascii_end().ends_with(b":") && at - start >= "null".len() {
                    let path = open.iter().map(|(key, ends)| (*key, ends.len())).collect();
                    earlier_strings.entry(path).or_default().push(start..at + 1);
                }
            }
            (b'{' | b'[', _) => open.push((b"", Vec::new())),
            (b':', Some((key, ends))) => (*key, *ends) = (last_string, Vec::new()),
            (b',', Some((_, ends))) => ends.push(at),
            (b'}', _) => drop(open.pop()),
            (b']', _) => {
                let ends = [open.pop().unwrap().1, vec![at]].concat();
                let path = open.iter().map(|(key, ends)| (*key, ends.len())).collect();
                cuts.extend(earlier_strings.remove(&path).into_iter().flatten());
                let earlier = earlier_arrays.entry(path).or_default();
                for longer in earlier.iter().filter(|other| other.len() > ends.len()) {
                    cuts.push(longer[ends.len() - 1]..longer[longer.len() - 1]);
                }
                earlier.push(ends);
            }
            _ => {}
        }
        at += 1;
    }
    cuts
}

/// The fault must lie in a field that Go has passed over, because it no longer has it.
pub fn only_we_refuse(input: &[u8], error: &Error, strict_errors: &[String]) -> Option<Allowed> {
    let is_in_protobuf = |offset| removed::fields_in(input).any(|field| field.contains(&offset));
    let is_in_json = |path: String| strict::is_in_removed_field(&path, strict_errors);
    let is_met = error.offset().is_some_and(is_in_protobuf) || error.path().is_some_and(is_in_json);
    is_met.then_some(Allowed::Removed)
}

/// The input with an unknown field in place of the removed one in which `error` lies. `None` if
/// its key has escapes.
pub fn without_refused_field(input: &[u8], error: &Error) -> Option<Vec<u8>> {
    let (mut repaired, offset) = (input.to_vec(), error.offset()?);
    if let Some(field) = removed::fields_in(input).find(|field| field.contains(&offset)) {
        match &mut repaired[field] {
            // Two bytes have no room for an unknown number, and only their wire type can be wrong.
            [key, value] => (*key, *value) = (*key & !7 | if *key & 7 == 2 { 0 } else { 2 }, 0),
            // Field 2047 as a varint, as often as it fits. The first is padded to fill the room.
            field => {
                let (first, others) = field.split_at_mut(3 + field.len() % 3);
                first.copy_from_slice(&[&b"\xf8\x7f\x80\x80"[..first.len() - 1], &[0]].concat());
                others.as_chunks_mut().0.fill(*b"\xf8\x7f\0");
            }
        }
    } else {
        let path = error.path()?;
        let name = path.split(['.', '[']).rfind(|name| removed::is_field_name(name))?;
        let key = memchr::memmem::rfind(&input[..offset], format!("\"{name}\"").as_bytes())?;
        repaired[key + 1..][..name.len()].make_ascii_uppercase();
    }
    (repaired != input).then_some(repaired)
}

/// Go registers each kind of meta/v1 in its own set of groups, some in none. We read them in all.
pub fn only_go_refuses(ours: &Object, reason: &str) -> Option<Allowed> {
    let is_unregistered = reason.contains("is registered for version");
    if !ours.is_known() {
        return only_go_knows(ours).or(is_unregistered.then_some(Allowed::UnknownKind));
    }
    if Kind::find("meta.k8s.io/v1", ours.kind()).is_some_and(|it| it.group().is_empty()) {
        let names_another_group = reason.ends_with(&format!(" {}}}", ours.kind()));
        return (is_unregistered || names_another_group).then_some(Allowed::SharedKind);
    }
    let kind = Kind::find(ours.api_version(), ours.kind())?;
    (is_unregistered && removed::is_removed(&kind)).then_some(Allowed::Removed)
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

/// Go goes by the content type of an audit event's embedded object, and we by its bytes. It also
/// converts the CBOR in a FieldsV1 only if that is a map, and that in a RawExtension only if it
/// starts with the tag that says so, and none in a CRD's JSON.
pub fn only_we_write_json(reason: &str) -> Option<Allowed> {
    if reason.contains("FieldsV1 cbor invalid: cbor: cannot unmarshal") {
        let is_no_map = reason.ends_with("into Go value of type map[string]interface {}");
        return is_no_map.then_some(Allowed::FieldsV1NoObject);
    }
    let first_byte = reason.split_once(".JSON: invalid character '").map(|(_, rest)| rest);
    if reason.ends_with("RawExtension with unrecognized content type to unstructured")
        || first_byte.is_some_and(|it| it.starts_with(r"\x") || !it.is_ascii())
    {
        return Some(Allowed::UnmarkedCbor);
    }
    reason.ends_with("MarshalJSON on non-json data").then_some(Allowed::MislabelledJson)
}

/// What the oracle's `normalized` stands for.
pub fn normalized(names: &[String]) -> Option<Allowed> {
    let allowed = |name: &String| match name.as_str() {
        "nilOrEmpty" => Allowed::NilOrEmpty,
        "almostZeroTime" => Allowed::AlmostZeroTime,
        "quantityRespelled" => Allowed::QuantityRespelled,
        _ => panic!("the oracle has given up {name}, which is no deliberate difference"),
    };
    names.iter().map(allowed).max()
}

/// For a result of arithmetic, whose value both sides agree on.
#[allow(dead_code, reason = "the fuzz targets do no arithmetic in Go")]
pub fn spelled_differently(ours: &Quantity, theirs: &str) -> Option<Allowed> {
    let is_lowest = ours.as_str() == "-8Ei" && theirs == "-9223372036854775808";
    is_lowest.then_some(Allowed::LowestBinaryQuantity)
}
