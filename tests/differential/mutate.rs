//! Small changes to a payload. Most keep its framing whole, so that they reach past the parser.

use std::ops::Range;

use fastrand::Rng;
use prost::encoding::{decode_varint, encode_varint};

use crate::support::field;

#[rustfmt::skip]
const JSON_VALUES: &[&[u8]] = &[
    b"null", b"null", b"null", b"true", b"false", b"0", b"-0", b"1", b"-1", b"1.0", b"1e3", b"0.5", b"01",
    b"255", b"256", b"2147483648", b"-2147483649", b"9223372036854775808", b"1e400", b"1e-400",
    b"[]", b"[null]", b"[1,2]", b"[\"a\",null]", b"[{}]", b"[{},{}]", b"[[]]", b"{}", b"{ }",
    b"{\"a\":null}", b"{\"a\":\"b\",\"a\":\"c\"}", b"{ \"b\" : [ 1.50 ] , \"a\" : \"<\" }",
    b"{\"type\":\"a\",\"x\":1}", b"\"\"", b"\"0\"", b"\" 1.5Gi \"", b"\"\\u0031\"", b"\"1000E\"",
    b"\"null\"", b"\"a/b/c\"", b"\"/\"", b"\"/v1\"", b"\"apps/\"", b"\"v1\"", b"\"apps/v1\"", b"\"Status\"",
    b"\"YQ==\"", b"\"YQ\"", b"\"YR==\"", b"\"Y\\nQ=\\r=\"", b"\"-_8=\"", b"\"1h2m\"", b"\"\\ud800\"",
    b"\"\\ud83e\\udd80\"", b"\"\\udd80\\ud83e\"", b"\"\xff\xc0\xe2\x80\"", b"\"\\/\\u003C\xe2\x80\xa8\"",
    b"\"2024-05-01T12:00:00.5+02:00\"", b"\"2024-05-01T12:00:00.123456-00:30\"",
    b"\"0001-01-01T00:00:00Z\"", b"\"0001-01-01T00:00:00.000000Z\"",
];

#[rustfmt::skip]
const JSON_KEYS: &[&str] =
    &["kind", "Kind", "apiVersion", "APIVERSION", "metadata", "n\\u0061me", "Name", "items", "x", ""];

#[rustfmt::skip]
const PAYLOADS: &[&[u8]] = &[
    b"", b"", b"\n\0", b"\x12\0", b"\x08\x01", b"\x08\x02", b"\x10\xff\xff\xff\xff\x0f", b"\x01\x02\x80",
    b"\xff\xfe", b"null", b" {\"b\": 1, \"a\": \"<\"} ", b"{", b"[1]", b"\n\x051.5Gi", b"\n\x02 1",
    b"v1", b"apps/", b"/v1", b"a/b/c", b"Status", b"\x0b\x08\x01\x0c", b"\xd9\xd9\xf7\xa0",
];

const NUMBERS: &[u64] = &[0, 1, 2, 1 << 31, 1 << 32, 253_402_300_800, 1 << 63, u64::MAX];

fn pick<T: Copy>(choices: &[T], rng: &mut Rng) -> T {
    choices[rng.usize(..choices.len())]
}

/// Knows nothing of the format.
pub fn bytes(input: &mut Vec<u8>, rng: &mut Rng) {
    if input.is_empty() {
        return input.push(rng.u8(..));
    }
    let at = rng.usize(..input.len());
    let span = at..input.len().min(at + rng.usize(1..16));
    match rng.u8(..8) {
        0 | 1 => input[at] ^= 1 << rng.u8(..8),
        2 => input[at] = rng.u8(..),
        3 => input[at] = input[at].wrapping_add_signed(pick(&[-1, 1], rng)),
        4 => input.insert(at, pick(b"\0\x01\x7f\x80\xff \t\n\"\\,:-.0e{}[]", rng)),
        5 => drop(input.drain(span)),
        6 => {
            let copy = input[span].to_vec();
            replace(input, at..at, &copy);
        }
        _ => input.truncate(at),
    }
}

fn replace(input: &mut Vec<u8>, range: Range<usize>, with: &[u8]) {
    input.splice(range, with.iter().copied());
}

/// Changes one member of an object, at any depth.
pub fn json(input: &mut Vec<u8>, rng: &mut Rng) {
    let mut members = json_members(input);
    // Little is left to compare once the kind is damaged, so mostly spare it.
    if members.len() > 2 && rng.u8(..8) > 0 {
        members.drain(..2);
    }
    if members.is_empty() || rng.u8(..8) == 0 {
        return bytes(input, rng);
    }
    let (key, value) = rng.choice(&members).unwrap().clone();
    let other = rng.choice(&members).unwrap();
    let new_value = match rng.u8(..6) {
        0 => input[other.1.clone()].to_vec(),
        1 => sibling_value(input, &members, &input[key.clone()], rng),
        2 => pick(JSON_VALUES, rng).to_vec(),
        _ => {
            let starts_alike = |text: &&&[u8]| text.first() == input.get(value.start);
            let alike: Vec<_> = JSON_VALUES.iter().filter(starts_alike).collect();
            rng.choice(alike).map_or(b"null".to_vec(), |text| text.to_vec())
        }
    };
    let again = |array: &[u8]| [b",", &input[key.start..value.start], array].concat();
    let repeated = again(&new_value);
    let regrown = [again(b"[null]"), again(b"[null,null,null]")].concat();
    match rng.u8(..8) {
        4 if input.get(value.start) == Some(&b'[') => {
            replace(input, value.end..value.end, &regrown)
        }
        0..=2 => replace(input, value, &new_value),
        3 | 4 => replace(input, value.end..value.end, &repeated),
        5 => replace(input, key.start..key.start, &[&repeated[1..], b","].concat()),
        6 => replace(input, key, format!("\"{}\"", pick(JSON_KEYS, rng)).as_bytes()),
        _ => {
            let mut text = input[value.clone()].to_vec();
            bytes(&mut text, rng);
            replace(input, value, &text);
        }
    }
}

/// The value of some member with this key, which is likely to have the right type.
fn sibling_value(input: &[u8], members: &[Member], key: &[u8], rng: &mut Rng) -> Vec<u8> {
    let same: Vec<_> = members.iter().filter(|member| input[member.0.clone()] == *key).collect();
    input[pick(&same, rng).1.clone()].to_vec()
}

/// The places of a key, with its quotes, and of its value.
type Member = (Range<usize>, Range<usize>);

fn json_members(input: &[u8]) -> Vec<Member> {
    let (mut members, mut open) = (Vec::new(), Vec::new());
    let (mut last_string, mut key) = (0..0, None);
    let mut at = 0;
    while at < input.len() {
        match input[at] {
            b'"' => {
                let start = at;
                at += 1;
                while input.get(at).is_some_and(|&byte| byte != b'"') {
                    at += if input[at] == b'\\' { 2 } else { 1 };
                }
                last_string = start..at + 1;
            }
            b':' => key = Some((last_string.clone(), at + 1)),
            b'{' | b'[' => open.push(key.take()),
            end @ (b',' | b'}' | b']') => {
                members.extend(key.take().map(|(key, start)| (key, start..at)));
                if end != b',' {
                    key = open.pop().flatten();
                }
            }
            _ => {}
        }
        at += 1;
    }
    members
}

/// Changes one field, at any depth, and puts the lengths around it right.
pub fn protobuf(input: &mut Vec<u8>, rng: &mut Rng) {
    let Some(envelope) = input.strip_prefix(b"k8s\0").filter(|_| rng.u8(..12) > 0) else {
        return bytes(input, rng);
    };
    let (place, changed) = match split(envelope).as_deref() {
        Some([_, raw, ..]) if rng.u8(..8) > 0 => {
            (raw.place.clone(), field(2, &message(raw.payload, rng)))
        }
        _ => (0..envelope.len(), message(envelope, rng)),
    };
    replace(input, 4 + place.start..4 + place.end, &changed);
}

struct Field<'a> {
    key: u64,
    payload: &'a [u8],
    place: Range<usize>,
}

fn split(message: &[u8]) -> Option<Vec<Field<'_>>> {
    let (mut fields, mut rest) = (Vec::new(), message);
    while !rest.is_empty() {
        let start = message.len() - rest.len();
        let key = decode_varint(&mut rest).ok()?;
        let len = match key & 7 {
            0 => decode_varint(&mut rest).map(|_| 0).ok()?,
            1 => 8,
            2 => decode_varint(&mut rest).ok()? as usize,
            _ => return None,
        };
        let payload = rest.split_off(..len)?;
        fields.push(Field { key, payload, place: start..message.len() - rest.len() });
    }
    Some(fields)
}

fn message(input: &[u8], rng: &mut Rng) -> Vec<u8> {
    let mut out = input.to_vec();
    let Some(fields) = split(input).filter(|fields| !fields.is_empty() && rng.u8(..16) > 0) else {
        bytes(&mut out, rng);
        return out;
    };
    // Going by size leads to where the content is.
    let at = rng.usize(..input.len());
    let chosen = fields.iter().find(|field| field.place.contains(&at)).unwrap();
    let number = (chosen.key >> 3) as u32;
    let is_worth_entering = chosen.key & 7 == 2 && rng.usize(..chosen.payload.len().min(9) + 1) > 0;
    let changed = match rng.u8(..8) {
        _ if is_worth_entering => field(number, &message(chosen.payload, rng)),
        0 => Vec::new(),
        1 => input[chosen.place.clone()].to_vec(),
        2 => field(number, &input[rng.choice(&fields).unwrap().place.clone()]),
        3 => with_key(chosen.key & !7 | rng.u64(..8), rng),
        4 => with_key(pick(&[0, 1, 2, 3, 99, 1 << 29, 1 << 31, 1 << 32 | 1], rng) << 3 | 2, rng),
        5 => with_key(rng.u64(8..400), rng),
        _ => with_key(chosen.key, rng),
    };
    let Range { start, end } = chosen.place;
    let place = rng.choice([start..end, start..end, start..start, end..end]).unwrap();
    replace(&mut out, place, &changed);
    out
}

/// A field whose value suits the wire type of `key`.
fn with_key(key: u64, rng: &mut Rng) -> Vec<u8> {
    let mut out = varint(key, rng);
    match key & 7 {
        0 => out.extend(varint(pick(NUMBERS, rng), rng)),
        1 => out.extend(pick(&[0.5, -0.0, f64::NAN, f64::INFINITY], rng).to_le_bytes()),
        2 => {
            let payload = pick(PAYLOADS, rng);
            out.extend(varint(payload.len() as u64, rng));
            out.extend(payload);
        }
        3 => out.extend(varint(key + 1, rng)),
        _ => out.extend([0; 4]),
    }
    out
}

/// Now and then longer than it need be.
fn varint(value: u64, rng: &mut Rng) -> Vec<u8> {
    let mut out = Vec::new();
    encode_varint(value, &mut out);
    for _ in 0..pick(&[0, 0, 0, 0, 0, 0, 1, 9], rng) {
        *out.last_mut().unwrap() |= 0x80;
        out.push(0);
    }
    out
}
