//! What several test programs share.
#![allow(dead_code, reason = "each test program uses its own part")]

use std::io::Read;
use std::path::Path;

/// The top of the repository, from any package in it.
pub fn root() -> &'static Path {
    let mut folders = Path::new(env!("CARGO_MANIFEST_DIR")).ancestors();
    folders.find(|folder| folder.join("testdata").is_dir()).expect("testdata/ is missing")
}

/// The files of Kubernetes' schema, as an `import` would name them.
pub fn schema_files() -> Vec<String> {
    fn under(path: String) -> Vec<String> {
        let Ok(entries) = std::fs::read_dir(root().join("proto").join(&path)) else {
            return vec![path];
        };
        entries
            .flat_map(|entry| under(format!("{path}/{}", entry.unwrap().file_name().display())))
            .collect()
    }
    under("k8s.io".to_owned())
}

/// A file of `testdata/`, unzipped if it is kept as `NAME.gz`.
pub fn testdata(name: &str) -> Vec<u8> {
    let path = root().join("testdata").join(name);
    std::fs::read(&path).unwrap_or_else(|_| {
        let zipped = std::fs::read(path.with_added_extension("gz")).expect(name);
        let mut bytes = Vec::new();
        flate2::read::GzDecoder::new(&zipped[..]).read_to_end(&mut bytes).unwrap();
        bytes
    })
}

pub fn capture(name: &str) -> Vec<u8> {
    testdata(&format!("captures/{name}"))
}

pub fn from_hex(hex: &str) -> Vec<u8> {
    let digits: Vec<char> = hex.chars().filter(|digit| !digit.is_whitespace()).collect();
    digits.chunks(2).map(|pair| u8::from_str_radix(&String::from_iter(pair), 16).unwrap()).collect()
}

/// Fails with the surroundings of the first difference.
#[track_caller]
pub fn assert_same_bytes(actual: &[u8], expected: &[u8], what: impl std::fmt::Display) {
    if actual != expected {
        let at = actual.iter().zip(expected).take_while(|(a, b)| a == b).count();
        let near = |bytes: &[u8]| {
            bytes[at.saturating_sub(60)..bytes.len().min(at + 60)].escape_ascii().to_string()
        };
        panic!(
            "{what}: differs at byte {at}\n  actual: {}\nexpected: {}",
            near(actual),
            near(expected)
        );
    }
}

/// A length-delimited protobuf field.
pub fn field(number: u32, payload: &[u8]) -> Vec<u8> {
    let mut out = Vec::new();
    prost::encoding::encode_varint(u64::from(number) << 3 | 2, &mut out);
    prost::encoding::encode_varint(payload.len() as u64, &mut out);
    out.extend_from_slice(payload);
    out
}

/// Each field's number, its bytes, and its payload if it has one.
pub type Split<'a> = Vec<(u32, &'a [u8], Option<&'a [u8]>)>;

pub fn split(mut input: &[u8]) -> Option<Split<'_>> {
    use prost::encoding::{WireType, decode_key, decode_varint};

    let mut fields = Vec::new();
    while !input.is_empty() {
        let start = input;
        let (number, wire_type) = decode_key(&mut input).ok()?;
        let payload = match wire_type {
            WireType::Varint => decode_varint(&mut input).ok().map(|_| None)?,
            WireType::SixtyFourBit => input.split_off(..8).map(|_| None)?,
            WireType::LengthDelimited => {
                let len = decode_varint(&mut input).ok()? as usize;
                Some(input.split_off(..len)?)
            }
            _ => return None,
        };
        fields.push((number, &start[..start.len() - input.len()], payload));
    }
    Some(fields)
}

/// `message` in the envelope of `R`.
pub fn envelope<R: kubewire::Resource>(message: &[u8]) -> Vec<u8> {
    let type_meta = [field(1, R::API_VERSION.as_bytes()), field(2, R::KIND.as_bytes())].concat();
    [b"k8s\0".to_vec(), field(1, &type_meta), field(2, message), field(3, b""), field(4, b"")]
        .concat()
}

/// Seeded input for `Arbitrary`, enough for its largest values.
pub fn noise(seed: u64) -> Vec<u8> {
    let mut bytes = vec![0; 8192];
    fastrand::Rng::with_seed(seed).fill(&mut bytes);
    bytes
}

/// What strict decoding found, as text.
pub fn problems(error: &kubewire::Error) -> Vec<String> {
    error.field_problems().iter().map(ToString::to_string).collect()
}

/// Go's JSON as `Serialize` gives it back: a member that is `null` was not given.
pub fn without_nulls(mut value: serde_json::Value) -> serde_json::Value {
    use serde_json::Value::{Array, Object};
    match &mut value {
        Object(members) => {
            members.retain(|_, member| !member.is_null());
            members.values_mut().for_each(|member| *member = without_nulls(member.take()));
        }
        Array(items) => items.iter_mut().for_each(|item| *item = without_nulls(item.take())),
        _ => {}
    }
    value
}
