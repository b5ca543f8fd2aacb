//! JSON that is nearly what one of our types reads.

use fastrand::Rng;
use serde_json::{Value, json};

#[rustfmt::skip]
const TIMES: &[&str] = &[
    "2024-01-01t00:00:00z", "2024-01-01T00:00:00+25:00", "2024-01-01T00:00:00-23:59",
    "2024-01-01T00:00:00+00:61", "2023-02-29T00:00:00Z", "2024-02-29T24:00:00Z",
    "2016-12-31T23:59:60Z", "2024-01-01T00:00:00x5Z", "2024-01-01T00:00:00.5Z",
    "2024-01-01T00:00:00.123456+01:00", "2024-01-01T00:00:00.1234567Z", "2024-01-01T00:00:00Zt",
    "2024-01-01T00:00:00Z\n", "2024-01-01", "0000-01-01T00:00:00Z", "9999-12-31T23:59:59-01:00",
];

#[rustfmt::skip]
const DURATIONS: &[&str] = &[
    "9999999999h", "2562047h47m16.854775807s", "2562047h47m16.854775808s",
    "-2562047h47m16.854775808s", "-2562047h47m16.854775809s", "2562046h59m59.9999999999s",
    "2562047.9h", "2562048h", "2000000h2000000h", "153722868m", "9223372037s",
    "9223372036854775808ns", "1.5μs", "1d", ".s",
];

#[rustfmt::skip]
const OTHER_TEXTS: &[&str] = &[
    "1e2147483647", "1e2147483648", "1e-2147483647", "1e-2147483649", "1000e999999999",
    "1e00000000003", "Pi", "1GB", " 1", "+", "", "0", "QQ==", "QR==", "QQ=", "Q===", "QQ\n==", "-_-_",
    "a/b/c", "apps/", "/", "v1", "apps/v1", "meta.k8s.io/v1beta1", "Pod",
];

/// Values at the edges of each type, and on both sides of them. What no schema can keep out is in
/// `Trial::known_gaps`.
pub fn corners() -> Vec<Value> {
    let others = json!([
        null, true, [], [1], ["a"], [null], {}, {"a": null},
        {"$serde_json::private::Number": "none"},
        -1, 2_147_483_647, 2_147_483_648_u32, 3_000_000_000_u32, -2_147_483_648, -2_147_483_649_i64,
        i64::MAX, i64::MIN, u64::MAX, 1.0, -0.0, 0.5, 1e15, 1e18, 1e21, 1e300, 5e-324,
        80.000_001, 100_000_000.5,
    ]);
    let most_terms = ["999999999.999s".repeat(9), "999999999.999s".repeat(10)];
    let texts = [TIMES, DURATIONS, OTHER_TEXTS].concat().into_iter().map(Value::from);
    texts.chain(most_terms.map(Value::from)).chain(others.as_array().unwrap().clone()).collect()
}

/// `value` with one part changed.
pub fn damage(value: &Value, rng: &mut Rng) -> Value {
    let mut value = value.clone();
    let mut pointers = Vec::new();
    collect_pointers(&value, String::new(), &mut pointers);
    if value.get("kind").is_some() && value.get("apiVersion").is_some() && rng.u8(..4) == 0 {
        pointers = vec!["/kind".into(), "/apiVersion".into()];
    }
    let part = value.pointer_mut(&rng.choice(pointers).unwrap()).unwrap();
    let corners = corners();
    let same_type =
        |corner: &&Value| std::mem::discriminant(*corner) == std::mem::discriminant(part);
    let alike = rng.choice(corners.iter().filter(same_type).collect::<Vec<_>>()).unwrap();
    *part = match (rng.u8(..4), &*part, alike) {
        (0, Value::String(text), _) | (1, _, Value::String(text)) => mistype(text, rng).into(),
        (0..3, ..) => alike.clone(),
        _ => rng.choice(&corners).unwrap().clone(),
    };
    value
}

fn collect_pointers(value: &Value, pointer: String, pointers: &mut Vec<String>) {
    for (key, member) in value.as_object().into_iter().flatten() {
        let key = key.replace('~', "~0").replace('/', "~1");
        collect_pointers(member, format!("{pointer}/{key}"), pointers);
    }
    for (index, item) in value.as_array().into_iter().flatten().enumerate() {
        collect_pointers(item, format!("{pointer}/{index}"), pointers);
    }
    pointers.push(pointer);
}

fn mistype(text: &str, rng: &mut Rng) -> String {
    let mut characters: Vec<char> = text.chars().collect();
    let start = rng.usize(..=characters.len());
    let end = characters.len().min(start + rng.usize(..2));
    let other = match rng.u8(..4) {
        0 => None,
        1 => rng.choice(b"+-.,:=/ \nTtZzeEhmsi").map(|&byte| char::from(byte)),
        _ => Some(rng.digit(10)),
    };
    characters.splice(start..end, other);
    characters.into_iter().collect()
}
