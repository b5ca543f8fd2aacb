//! A schema must keep out what would not decode.

use fastrand::Rng;
use kubewire::api::core::v1::ServicePort;
use kubewire::{Duration, IntOrString, Quantity, RawJson};
use regex::Regex;
use schemars::{JsonSchema, schema_for};
use serde_json::{from_str, from_value, json};

#[test]
fn the_bounds_of_an_int_or_string_are_those_that_decode() {
    let schema = schema_for!(IntOrString).to_value();
    for (key, step) in [("minimum", -1), ("maximum", 1)] {
        let bound = schema[key].as_i64().unwrap();
        assert!(from_value::<IntOrString>(json!(bound)).is_ok());
        assert!(from_value::<IntOrString>(json!(bound + step)).is_err());
    }
}

/// No schema can keep these out.
#[test]
fn negative_zero_and_any_key_of_raw_json_decode() {
    let port: ServicePort = from_str(r#"{"port": -0, "targetPort": -0}"#).unwrap();
    assert_eq!(port, ServicePort::default());
    assert!(from_str::<ServicePort>(r#"{"port": 0.0}"#).is_err());

    let with = |rest: &str| format!(r#"[{{"$serde_json::private::Number":{rest}}}]"#);
    for json in [r#""none""#, r#""""#, r#""1x""#, "1", r#""1","a":"2""#].map(with) {
        assert_eq!(from_str::<RawJson>(&json).unwrap().as_bytes(), json.as_bytes());
    }
    assert_eq!(from_str::<RawJson>(&with(r#""1.50""#)).unwrap().as_bytes(), b"[1.50]");
}

fn pattern<T: JsonSchema>() -> Regex {
    Regex::new(schema_for!(T).get("pattern").unwrap().as_str().unwrap()).unwrap()
}

/// Numbers that share each count of leading digits with `limit`, on both sides of it.
fn around(limit: i128) -> impl Iterator<Item = i128> {
    let places = (0..=limit.ilog10()).map(|place| 10_i128.pow(place));
    places.flat_map(move |unit| {
        let starts = (-10..=10).map(move |step| (limit / unit + step) * unit);
        starts.flat_map(|start| [start - 1, start]).filter(|&number| number >= 0)
    })
}

#[test]
fn the_exponents_of_a_quantity_are_those_that_decode() {
    let pattern = pattern::<Quantity>();
    for exponent in around(i32::MAX.into()) {
        for text in [format!("1e{exponent}"), format!("1.5E+00{exponent}")] {
            assert_eq!(pattern.is_match(&text), text.parse::<Quantity>().is_ok(), "{text}");
        }
    }
}

#[test]
fn the_longest_durations_are_those_that_decode() {
    let pattern = pattern::<Duration>();
    let hours = around(2_562_047).flat_map(|n| [format!("{n}h"), format!("{n}h59m59.999999999s")]);
    let minutes = (0..60).flat_map(|m| (0..60).map(move |s| format!("2562047h{m}m{s}.9s")));
    let fractions = around(854_775_807).filter(|&nanos| nanos < 1_000_000_000).map(|nanos| {
        format!("2562047h47m16.{}s", format!("{nanos:09}").trim_end_matches('0')).replace(".s", "s")
    });
    for text in hours.chain(minutes).chain(fractions).flat_map(|text| [format!("-{text}"), text]) {
        assert_eq!(pattern.is_match(&text), text.parse::<Duration>().is_ok(), "{text}");
    }
}

#[test]
fn a_duration_may_be_spelled_as_we_and_as_people_do() {
    let (pattern, mut rng) = (pattern::<Duration>(), Rng::with_seed(0));
    let ours = (0..10_000).map(|_| Duration::from_nanos(rng.i64(..) >> rng.u8(..64)).to_string());
    let theirs = "0 90m 1.5h .5s 1.s 30s1m +1h 86400000ms 31536000s 876000h 1us 1µs 1μs";
    for text in ours.chain(theirs.split(' ').map(String::from)) {
        assert!(pattern.is_match(&text), "{text}");
    }
}

#[test]
fn no_sum_of_terms_overflows_a_duration() {
    let pattern = pattern::<Duration>();
    for unit in ["ns", "us", "ms", "s", "m", "h"] {
        for (digits, terms) in (1..=20).flat_map(|digits| (1..=12).map(move |n| (digits, n))) {
            let text = format!("{}.999{unit}", "9".repeat(digits)).repeat(terms);
            assert!(!pattern.is_match(&text) || text.parse::<Duration>().is_ok(), "{text}");
        }
    }
}
