//! The deliberate differences in YAML and CBOR, which `docs/compatibility.md` lists.

use kubewire::{Decoder, Error, ErrorKind, Format, Object};
use memchr::memmem;
use serde_json::{Map, Value};

use crate::allowed::Allowed;
use crate::compare::Agreement;

/// The first of `rules` that is met.
fn first_of<const N: usize>(rules: [(&'static str, bool); N]) -> Option<Agreement> {
    let (name, _) = rules.into_iter().find(|(_, is_met)| *is_met)?;
    Some(Agreement::Allowed(Allowed::InFormat(name)))
}

fn has(text: &[u8], part: &[u8]) -> bool {
    memmem::find(text, part).is_some()
}

fn lines(text: &[u8]) -> Vec<&[u8]> {
    text.split(|&byte| byte == b'\n').collect()
}

/// `json` without what Go cannot write as YAML, if it has any. The rest must still be written alike.
pub fn without_what_go_spoils(json: &[u8]) -> Option<(Agreement, String)> {
    let json = std::str::from_utf8(json).unwrap();
    let is_spoiled = |character| matches!(character, '\u{7f}'..='\u{9f}' | '\u{fffe}' | '\u{ffff}');
    let changed = json
        .replace(is_spoiled, "spoiled")
        .replace(r#""\u003c\u003c":"#, r#""merge":"#)
        .replace(r#"\u2028""#, r#"\u2028.""#)
        .replace(r#"\u2029""#, r#"\u2029.""#);
    first_of([("text that Go spoils", changed != json)]).zip(Some(changed))
}

pub fn yaml_order(ours: &[u8], theirs: &[u8]) -> Option<Agreement> {
    first_of([("the order of odd keys", has_odd_keys_moved(ours, theirs))])
}

/// The same lines in another order, from a key with a digit or beyond ASCII.
fn has_odd_keys_moved(ours: &[u8], theirs: &[u8]) -> bool {
    // The dash of an item stays on its first line, whichever key that now has.
    let without_dashes = |line: &[u8]| {
        let indent = line.iter().take_while(|byte| b" -".contains(byte)).count();
        [&vec![b' '; indent], &line[indent..]].concat()
    };
    let [mut ours, mut theirs]: [Vec<Vec<u8>>; 2] =
        [ours, theirs].map(|text| lines(text).into_iter().map(without_dashes).collect());
    let is_odd = |line: &[u8]| {
        let key = &line[..memmem::find(line, b": ").unwrap_or(line.len())];
        key.iter().any(|byte| !byte.is_ascii() || byte.is_ascii_digit())
    };
    let first = ours.iter().zip(&theirs).find(|(a, b)| a != b);
    let starts_at_odd_key = first.is_some_and(|(a, b)| is_odd(a) || is_odd(b));
    ours.sort_unstable();
    theirs.sort_unstable();
    starts_at_odd_key && ours == theirs
}

/// `go_reads_alike` says whether Go makes of another input what it makes of this one.
pub fn yaml_refused(
    input: &[u8],
    error: &Error,
    go_reads_alike: impl FnOnce(&[u8]) -> bool,
) -> Option<Agreement> {
    let (number, _) = error.line_and_column().filter(|_| error.kind() == ErrorKind::Syntax)?;
    let mut lines = lines(input);
    let line = std::mem::replace(lines.get_mut(number - 1)?, b"other: text");
    let is_bad_character = ["invalid UTF-8", "control character"]
        .iter()
        .any(|cause| error.to_string().contains(cause));
    let is_odd_tag = |word: &[u8]| word.contains(&b'!') && word.iter().any(|b| b",[]".contains(b));
    first_of([
        ("a tag with a flow indicator", line.split(|&byte| byte == b' ').any(is_odd_tag)),
        ("a bad character after the end", is_bad_character && go_reads_alike(&lines.join(&b'\n'))),
        ("objects without a separator", error.to_string().contains("`---` between objects")),
        ("more after an empty root", line.starts_with(b"[]") || line.starts_with(b"{}")),
    ])
}

/// Go looks for a byte order mark at the start of its buffer, wherever in the text that is.
/// `agrees` says whether both sides read another input alike.
pub fn yaml_mark(input: &[u8], agrees: impl FnOnce(&[u8]) -> bool) -> Option<Agreement> {
    let mut unmarked = input.to_vec();
    memmem::find_iter(input, "\u{feff}").for_each(|at| unmarked[at + 2] -= 1);
    first_of([("U+FEFF inside a document", unmarked != input && agrees(&unmarked))])
}

/// Go takes the bytes of a FieldsV1 that is no object for those of the other format.
pub fn odd_fields_v1(json: &[u8]) -> Option<Agreement> {
    const KEY: &[u8] = br#""fieldsV1":"#;
    let is_odd = |at: usize| !matches!(json[at + KEY.len()], b'{' | b'n');
    first_of([("a FieldsV1 that is no object", memmem::find_iter(json, KEY).any(is_odd))])
}

/// For CBOR that we read as `json`, which Go reads as we do.
pub fn cbor_as_json(input: &[u8], json: &[u8], difference: &str) -> Option<Agreement> {
    let go_says =
        |reason: &str| difference.starts_with("only Go refuses") && difference.contains(reason);
    let go_minds_type = |cbor_type: &str, go_type: &str| {
        go_says(&format!("cannot unmarshal {cbor_type} into"))
            && go_says(&format!(" type {go_type}"))
    };
    let is_type_key_in_other_case = |key: &String| {
        ["kind", "apiVersion"].iter().any(|name| key != name && key.eq_ignore_ascii_case(name))
    };
    let root: Map<String, Value> = serde_json::from_slice(json).unwrap_or_default();
    let is_number_for_text = ["positive integer", "negative integer", "primitives"]
        .iter()
        .any(|number| go_minds_type(number, "string"));
    let is_other_base = input.windows(2).any(|pair| matches!(pair, [0xd5 | 0xd7, 0x40..=0x5f]));
    let is_tagged_null = [&b"\xd6\xf6"[..], b"\xd8\x64\xf6", b"\xd9\xd9\xf7\xf6"]
        .iter()
        .any(|null| has(input, null));
    first_of([
        ("a tag on a field name", go_says("map key is of type tag")),
        ("a whole float for an integer", go_minds_type("primitives", "int")),
        ("a text string for bytes", go_minds_type("UTF-8 text string", "[]uint8")),
        ("a number for a Quantity", is_number_for_text),
        (
            "bytes with tag 21 or 23",
            is_other_base && difference.contains("not padded standard base64"),
        ),
        (
            "an unknown field in a schema's union",
            go_says("found unknown field") && has_unknown_field_in_union(json),
        ),
        ("a tag on null", is_tagged_null),
        ("null in a map", difference.contains("differs") && has_null_in_map(json)),
        ("null for an IntOrString", difference.contains("differs") && has_null_int_or_string(json)),
        ("kind or apiVersion in another case", root.keys().any(is_type_key_in_other_case)),
    ])
    .or_else(|| odd_fields_v1(json))
    .or_else(|| cbor_untyped(input, difference))
}

/// The parts of a CRD's schema that take either of two shapes are always strict in Go's CBOR.
fn has_unknown_field_in_union(json: &[u8]) -> bool {
    const UNIONS: [&str; 4] =
        [".items", ".additionalItems", ".additionalProperties", ".dependencies"];
    let paths = kubewire::from_slice(json).map(|object: Object| object.unknown_field_paths());
    paths.unwrap_or_default().iter().any(|path| {
        let in_schema = path.split_once(".openAPIV3Schema").map_or("", |(_, rest)| rest);
        UNIONS.iter().any(|union| in_schema.contains(union))
    })
}

/// Go gives such an entry the value of the one before. Only in a map is any key a known one.
fn has_null_in_map(json: &[u8]) -> bool {
    memmem::find_iter(json, b"\":null").any(|end_of_key| {
        let renamed = [&json[..end_of_key], b"?", &json[end_of_key..]].concat();
        let object = Decoder::new().strict(true).decode::<Object>(&renamed);
        // Raw JSON takes any key too, and keeps its text in protobuf.
        object.is_ok_and(|object| !has(&super::encode(Format::Protobuf, &object), b"?\":null"))
    })
}

/// Go reads it as the empty string. No other field takes a number and any string, but no boolean.
fn has_null_int_or_string(json: &[u8]) -> bool {
    memmem::find_iter(json, b":null").any(|colon| {
        let takes = |value: &[u8]| {
            let changed = [&json[..=colon], value, &json[colon + ":null".len()..]].concat();
            kubewire::json::from_slice::<Object>(&changed).is_ok()
        };
        takes(b"0") && takes(b"\"\"") && !takes(b"true")
    })
}

/// For CBOR that stands for no JSON. Go does not look into the fields that it skips.
pub fn cbor_unconverted(difference: &str, go_refuses_untyped: bool) -> Option<Agreement> {
    first_of([("a bad value in an unknown field", go_refuses_untyped)])
        .or_else(|| cbor_untyped(b"", difference))
}

pub fn cbor_untyped(input: &[u8], difference: &str) -> Option<Agreement> {
    let is_epoch_time = |pair: &[u8]| matches!(pair, [0xc1, ..0x40 | 0xf9..=0xfb]);
    let is_time = input.windows(2).any(is_epoch_time) || has(input, b"\xc0\x74");
    let is_of_values = difference.contains("differs") || difference.contains("time");
    first_of([
        ("a key that is no string", difference.contains("a key must be a string")),
        ("a time tag", is_time && is_of_values),
    ])
}
