use super::*;

fn time(text: &str) -> Time {
    text.parse().unwrap()
}

#[test]
fn reads_what_go_reads() {
    for (text, seconds) in [
        ("1970-01-01T00:00:00Z", 0),
        ("2024-02-29T1:02:03Z", 1_709_168_523),
        ("1969-12-31T23:59:59,999999999999Z", -1),
        ("1970-01-01T00:00:00+24:60", -90_000),
        ("1970-01-01T00:00:00.5-01:30", 5400),
        ("0000-01-01T00:00:00Z", -62_167_219_200),
        ("9999-12-31T23:59:59Z", 253_402_300_799),
    ] {
        assert_eq!(time(text).unix_seconds(), seconds, "{text}");
    }
}

#[test]
fn refuses_what_go_refuses() {
    for (text, cause) in [
        ("", "expected RFC 3339"),
        ("2024-01-01t00:00:00Z", "expected RFC 3339"),
        ("2024-01-01T00:00:00z", "expected RFC 3339"),
        ("2024-01-01T00:00:00", "expected RFC 3339"),
        ("2024-01-01T00:00:00.Z", "expected RFC 3339"),
        ("2024-01-01T00:00:00Z ", "expected RFC 3339"),
        ("2024-13-01T00:00:00Z", "the month"),
        ("1900-02-29T00:00:00Z", "the day"),
        ("2024-01-01T24:00:00Z", "the hour"),
        ("2024-01-01T00:60:00Z", "the minute"),
        ("2016-12-31T23:59:60Z", "the second"),
        ("2024-01-01T00:00:00+25:00", "the offset"),
    ] {
        let message = text.parse::<Time>().unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn prints_any_year_as_go_does() {
    for (seconds, text) in [
        (ZERO_SECONDS, "0001-01-01T00:00:00Z"),
        (-62_167_219_201, "-0001-12-31T23:59:59Z"),
        (253_402_300_799, "9999-12-31T23:59:59Z"),
        (253_402_300_800, "10000-01-01T00:00:00Z"),
        (i64::MAX, "292277026596-12-04T15:30:07Z"),
        (i64::MIN, "292277026596-12-04T15:30:08Z"),
    ] {
        assert_eq!(Time::from_unix_seconds(seconds).to_string(), text);
    }
}

#[test]
fn micro_time_needs_six_characters_of_fraction() {
    let micros = |fraction| {
        let time = format!("2024-01-01T00:00:00{fraction}Z").parse();
        time.ok().map(MicroTime::subsec_micros)
    };
    assert_eq!(micros(".000120"), Some(120));
    assert_eq!(micros(",999999"), Some(999_999));
    assert_eq!(micros(".+12345"), Some(12_345));
    assert_eq!(micros(".-00000"), Some(0));
    for fraction in ["", ".12345", ".1234567", ".-00001"] {
        assert_eq!(micros(fraction), None, "{fraction}");
    }
}

#[test]
fn protobuf_nanoseconds_are_cut_as_in_go() {
    assert_eq!(Time::from_wire(5, i32::MAX).to_wire(), Some((5, 0)));
    assert_eq!(Time::from_wire(0, 0).to_wire(), Some((0, 0)));
    assert_eq!(Time::from_wire(ZERO_SECONDS, 1).to_wire(), None);

    let pass = |seconds, nanos| MicroTime::from_wire(seconds, nanos).to_wire();
    assert_eq!(pass(5, -999), Some((5, 0)));
    assert_eq!(pass(5, -1999), Some((4, 999_999_000)));
    assert_eq!(pass(i64::MAX, 1_000_001_999), Some((i64::MIN, 1000)));
    assert_eq!(pass(ZERO_SECONDS, 999), None);
    assert_eq!(pass(ZERO_SECONDS, 1000), Some((ZERO_SECONDS, 1000)));
}

#[test]
fn conversions_round_towards_the_past() {
    let clock = UNIX_EPOCH - StdDuration::from_nanos(1);
    assert_eq!(Time::from(clock).unix_seconds(), -1);
    assert_eq!(MicroTime::from(clock).to_string(), "1969-12-31T23:59:59.999999Z");

    let before_1970 = MicroTime::from_unix_micros(-1_500_000);
    let clock = SystemTime::try_from(before_1970).unwrap();
    assert_eq!(clock, UNIX_EPOCH - StdDuration::from_millis(1500));
}

#[test]
#[cfg(feature = "jiff")]
fn so_do_those_with_jiff() {
    let before_1970 = MicroTime::from_unix_micros(-1_500_000);
    let timestamp = jiff::Timestamp::try_from(before_1970).unwrap();
    assert_eq!(timestamp.as_nanosecond(), -1_500_000_000);
    assert_eq!(MicroTime::from(timestamp), before_1970);
    assert_eq!(Time::from(timestamp).unix_seconds(), -2);

    for seconds in [253_402_300_799, i64::MAX, i64::MIN] {
        assert!(jiff::Timestamp::try_from(Time::from_unix_seconds(seconds)).is_err());
    }
}

#[test]
fn arithmetic_is_checked() {
    let [first, epoch, last] = [i64::MIN, 0, i64::MAX].map(Time::from_unix_seconds);
    let step = StdDuration::from_millis(1500);
    assert_eq!(epoch.checked_add(step), Some(Time::from_unix_seconds(1)));
    assert_eq!(epoch.checked_sub(step), Some(Time::from_unix_seconds(-2)));
    assert_eq!(last.checked_add(step), None);
    assert_eq!(first.checked_sub(StdDuration::MAX), None);
    assert_eq!(last.duration_since(first), Some(StdDuration::from_secs(u64::MAX)));
    assert_eq!(MicroTime::from_unix_micros(-1).duration_since(epoch.into()), None);
}
