use super::*;

#[test]
fn reads_and_prints_as_go_does() {
    for (text, nanos, printed) in [
        ("0", 0, "0s"),
        ("-0", 0, "0s"),
        ("999ns", 999, "999ns"),
        ("1.5us", 1500, "1.5\u{b5}s"),
        ("1\u{b5}s1\u{3bc}s", 2000, "2\u{b5}s"),
        (".001001s", 1_001_000, "1.001ms"),
        ("+5.s", 5 * SECOND, "5s"),
        ("60s", MINUTE, "1m0s"),
        ("1ns1h", HOUR + 1, "1h0m0.000000001s"),
        ("-1.5h", -90 * MINUTE, "-1h30m0s"),
        ("0.3333333333333333333h", 20 * MINUTE, "20m0s"),
        ("9223372036854775807ns", i64::MAX, "2562047h47m16.854775807s"),
        ("-9223372036854775808ns", i64::MIN, "-2562047h47m16.854775808s"),
    ] {
        let duration: Duration = text.parse().unwrap();
        assert_eq!(duration.as_nanos(), nanos, "{text}");
        assert_eq!(duration.to_string(), printed);
    }
}

#[test]
fn refuses_what_go_refuses() {
    for (text, cause) in [
        ("", "expected a number"),
        ("-", "expected a number"),
        (".s", "expected a number"),
        (" 1s", "expected a number"),
        ("00", "units"),
        ("30", "units"),
        ("1d", "units"),
        ("1h-1s", "units"),
        ("9223372036854775808ns", "292 years"),
        ("2562048h", "292 years"),
        ("2562047h48m", "292 years"),
    ] {
        let message = text.parse::<Duration>().unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn conversions_keep_the_value_or_fail() {
    let converted = Duration::try_from(StdDuration::from_millis(1500)).unwrap();
    assert_eq!(converted.as_secs_f64(), 1.5);
    assert!(Duration::try_from(StdDuration::MAX).is_err());
    assert!(StdDuration::try_from(Duration::from_nanos(-1)).is_err());
}

#[test]
#[cfg(feature = "jiff")]
fn so_do_those_with_jiff() {
    let lowest = jiff::SignedDuration::from(Duration::MIN);
    assert_eq!(Duration::try_from(lowest).unwrap(), Duration::MIN);
    assert!(Duration::try_from(jiff::SignedDuration::MAX).is_err());
}
