use std::hash::{BuildHasher, RandomState};

use super::*;

fn quantity(text: &str) -> Quantity {
    text.parse().unwrap()
}

#[test]
fn is_as_small_as_its_text() {
    assert_eq!(size_of::<Quantity>(), size_of::<Str>());
}

#[test]
fn keeps_the_spellings_that_go_keeps() {
    for text in [
        "0", "2", "100m", "128Mi", "7Ei", "+1", "01", "1.", "1.500", "1E3", "1e+03", "+01Ki",
        "-3Gi",
    ] {
        assert_eq!(quantity(text).as_str(), text);
    }
}

#[test]
fn respells_as_go_does() {
    for (text, canonical) in [
        ("1000", "1k"),
        ("1000m", "1"),
        ("1.5", "1500m"),
        (".5", "500m"),
        ("1.5Gi", "1536Mi"),
        ("1024Mi", "1Gi"),
        ("+8Ki", "8Ki"),
        ("0.5Ki", "512"),
        ("0.9765625Ki", "1k"),
        ("1.953125Ki", "2000"),
        ("1.1Ki", "1126400m"),
        ("1e4", "10e3"),
        ("10e-1", "1"),
        ("0.1n", "1n"),
        ("-1e-20", "-1e-9"),
        ("0.9999999991", "1"),
        ("8Ei", "9223372036854775807"),
        ("-100Ei", "-9223372036854775807"),
        ("1e2000000000", "100e1999999998"),
        ("-0", "0"),
        ("0Gi", "0"),
        ("0e99", "0"),
        ("+", "0"),
        (".", "0"),
        ("m", "0"),
        ("Ti", "0"),
    ] {
        assert_eq!(quantity(text).as_str(), canonical, "{text}");
    }
}

#[test]
fn refuses_what_go_refuses() {
    for text in [
        "", " 1", "1 ", "1K", "1ki", "1e", "1e+", "1e1.5", "1Mi1", "1.1.1", "--1", "Pi", "e-10",
        "1b", "1x",
    ] {
        let message = text.parse::<Quantity>().unwrap_err().to_string();
        assert!(message.contains("expected a number"), "{message}");
    }
}

#[test]
fn past_the_last_suffix_it_keeps_its_format_and_writes_an_exponent() {
    let (decimal, binary) = (quantity("1000E"), quantity("1Ei") * 1_024_000);
    assert_eq!((decimal.as_str(), decimal.format()), ("1e21", QuantityFormat::DecimalSi));
    assert_eq!(binary.as_str(), "1180591620717411303424e3");
    assert_eq!(binary.format(), QuantityFormat::BinarySi);
}

#[test]
fn reading_keeps_29_digits() {
    assert_eq!(quantity(&"1".repeat(29)).as_str(), "1".repeat(29));
    assert_eq!(quantity(&"1".repeat(30)).as_str(), "1".repeat(28) + "20");
    assert_eq!(quantity(&format!("-{}", "9".repeat(30))).as_str(), "-1e30");
}

#[test]
fn keeps_or_refuses_an_exponent_at_the_limit() {
    assert_eq!(quantity("1000e2147483647").as_str(), "10000e2147483646");
    assert_eq!(quantity("1e-2147483648").as_str(), "1e-9");
    let error = "1e4294967296".parse::<Quantity>().unwrap_err();
    assert!(error.to_string().contains("32-bit"));
}

#[test]
fn a_format_outlives_its_spelling() {
    assert_eq!(quantity("0.5Ki").format(), QuantityFormat::BinarySi);
    assert_eq!((quantity("0.5Ki") * 2).as_str(), "1Ki");
    assert_eq!((quantity("10e-1") * 1000).as_str(), "1e3");
    assert_eq!(quantity("0.0001Ki").format(), QuantityFormat::DecimalSi);
    assert_eq!((Quantity::binary(512) * 4).as_str(), "2Ki");
}

#[test]
fn sums_are_spelled_as_in_go() {
    for (left, right, sum, difference) in [
        ("1", "500m", "1500m", "500m"),
        ("1Gi", "512Mi", "1536Mi", "512Mi"),
        ("1Ki", "1k", "2024", "24"),
        ("0", "1Ki", "1Ki", "-1Ki"),
        ("+1", "0", "1", "1"),
        ("1Ki", "1m", "1024001m", "1023999m"),
        ("1e30", "1e30", "2e30", "0"),
        ("1e30", "1", "1000000000000000000000000000001", "999999999999999999999999999999"),
    ] {
        assert_eq!((quantity(left) + quantity(right)).as_str(), sum);
        assert_eq!((quantity(left) - quantity(right)).as_str(), difference);
    }
}

#[test]
fn terms_of_unlike_size_are_limited() {
    let (huge, one) = (quantity("1e2000000001"), Quantity::from(1));
    assert_eq!(huge.checked_add(&one), None);
    assert_eq!((&one - &huge).as_str(), "-1e2000000001");
    assert_eq!(Quantity::ZERO.checked_add(&huge), Some(huge));
    let nines = quantity("1e1000").checked_sub(&one).unwrap();
    assert_eq!(nines.as_str(), "9".repeat(1000));
    assert_eq!(quantity("1e1001").checked_sub(&one), None);
}

#[test]
fn compares_and_hashes_by_value() {
    let rising = [
        ["-1e2000000001", "-10e2000000000"],
        ["-1Ki", "-1024"],
        ["0", "0Gi"],
        ["1n", "1e-2000000000"],
        ["1.500", "1500m"],
        ["1e30", "1000000000000E"],
        ["1e2000000001", "10e2000000000"],
    ];
    let hasher = RandomState::new();
    for (rank, [text, _]) in rising.iter().enumerate() {
        for (other_rank, [_, other_text]) in rising.iter().enumerate() {
            let (left, right) = (quantity(text), quantity(other_text));
            assert_eq!(left.cmp(&right), rank.cmp(&other_rank), "{left} {right}");
            assert_eq!(left == right, rank == other_rank);
            assert_eq!(hasher.hash_one(left) == hasher.hash_one(right), rank == other_rank);
        }
    }
}

#[test]
fn converts_to_numbers() {
    for (text, units, milli, float, sign) in [
        ("0Mi", Some(0), Some(0), 0.0, 0),
        ("100m", Some(1), Some(100), 0.1, 1),
        ("-1500u", Some(-1), Some(-2), -0.0015, -1),
        ("1Ei", Some(1 << 60), None, (1_u64 << 60) as f64, 1),
        ("10E", None, None, 1e19, 1),
        ("-1e2000000001", None, None, f64::NEG_INFINITY, -1),
    ] {
        let amount = quantity(text);
        assert_eq!((amount.to_i64(), amount.to_milli()), (units, milli), "{text}");
        assert_eq!((amount.to_f64(), amount.signum()), (float, sign), "{text}");
    }
    assert_eq!(Quantity::from(i64::MIN).to_i64(), Some(i64::MIN));
    assert_eq!(Quantity::from(u64::MAX).as_str(), "18446744073709551615");
}

#[test]
fn a_million_digits_take_linear_time() {
    let digits = "3".repeat(1_000_000);
    let large = quantity(&digits);
    assert_eq!(large, quantity(&format!("{}4e999971", &digits[..28])));
    assert!(&large + &large == &large * 2);
    assert_eq!(quantity(&format!("0.{digits}Ki")).as_str(), "341333333334n");
    assert_eq!(quantity(&format!("{digits}Ki")).to_i64(), Some(i64::MAX));
}
