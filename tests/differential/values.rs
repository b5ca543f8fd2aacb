//! Quantity, Time, MicroTime and Duration, over their grammars and a little beyond.

use fastrand::Rng;
use kubewire::api::coordination::v1::Lease;
use kubewire::api::metrics::v1beta1::NodeMetrics;
use kubewire::{Format, Quantity, QuantityFormat, Resource};
use prost::encoding::encode_varint;
use serde_json::{Value, json};

use crate::allowed::{self, Allowed};
use crate::compare::{Agreement, Case, Target, Verdict};
use crate::oracle::Oracle;
use crate::run::{Run, Shares, inputs};
use crate::support::{envelope, field};

/// One of the choices, which `|` separates.
fn one_of(choices: &str, rng: &mut Rng) -> String {
    rng.choice(choices.split('|').collect::<Vec<_>>()).unwrap().to_owned()
}

fn digits(rng: &mut Rng) -> String {
    let len = rng.choice([0, 1, 1, 1, 2, 2, 3, 3, 4, 6, 9, 10, 18, 19, 20]).unwrap();
    let alphabet = rng.choice(["0|1|2|3|4|5|6|7|8|9", "0|0|0|1", "9", "0|1|2|4|5|8"]).unwrap();
    (0..len).map(|_| one_of(alphabet, rng)).collect()
}

fn number(rng: &mut Rng) -> String {
    if rng.u8(..3) == 0 { format!("{}.{}", digits(rng), digits(rng)) } else { digits(rng) }
}

/// One text in ten gains or loses a character.
fn slipped(text: String, rng: &mut Rng) -> String {
    let mut characters: Vec<char> = text.chars().collect();
    let at = rng.usize(..=characters.len());
    match rng.u8(..20) {
        0 => characters.insert(at, rng.choice(b" +-.,:019eEiKmsTZz").copied().unwrap().into()),
        1 if at < characters.len() => drop(characters.remove(at)),
        _ => {}
    }
    characters.into_iter().collect()
}

fn quantity_text(rng: &mut Rng) -> String {
    let suffix = match rng.u8(..4) {
        0 => format!("{}{}", one_of("e|E|e+|e-|E-", rng), rng.u8(..40)),
        _ => one_of("|||n|u|m|m|k|M|G|T|P|E|Ki|Mi|Gi|Ti|Pi|Ei", rng),
    };
    slipped(format!("{}{}{suffix}", one_of("||||-|+", rng), number(rng)), rng)
}

fn time_text(fraction: &str, rng: &mut Rng) -> String {
    let year = one_of("0000|0001|1600|1900|1969|1970|2000|2023|2024|9999", rng);
    let day = match rng.bool() {
        true => one_of("01-01|12-31|02-28|02-29|02-30|04-31|00-10|13-01", rng),
        false => format!("{:02}-{:02}", rng.u8(1..=12), rng.u8(1..=31)),
    };
    let clock = match rng.bool() {
        true => one_of("00:00:00|00:00:00|23:59:59|23:59:60|24:00:00|7:08:09", rng),
        false => format!("{:02}:{:02}:{:02}", rng.u8(..24), rng.u8(..60), rng.u8(..60)),
    };
    let zone =
        one_of("Z|Z|Z|Z|+00:00|-00:00|+02:00|-09:30|+23:59|+24:00|-24:60|+25:00|+0200|", rng);
    slipped(format!("{year}-{day}T{clock}{}{zone}", one_of(fraction, rng)), rng)
}

fn duration_text(rng: &mut Rng) -> String {
    let mut text = one_of("|||-|+", rng);
    for _ in 0..rng.u8(1..=3) {
        text += &(number(rng) + &one_of("ns|ns|us|µs|μs|ms|s|s|m|h|", rng));
    }
    slipped(text, rng)
}

/// Puts each text in place of the `$` in a JSON object of type `R`.
fn check_texts<R: Resource>(template: &str, shares: Shares, text: impl Fn(&mut Rng) -> String) {
    let mut run = Run::start();
    for _ in 0..inputs() {
        let input = template.replace('$', &text(&mut run.rng));
        run.check(Case { target: Target::of::<R>(), ..Case::new(Format::Json, input.as_bytes()) });
    }
    run.finish(shares);
}

#[test]
#[ignore = "needs the oracle"]
fn oracle_agrees_on_quantity_text() {
    let shares = Shares { least_equal: 75, most_allowed: 2 };
    check_texts::<NodeMetrics>(r#"{"usage":{"cpu":$}}"#, shares, |rng| {
        let text = quantity_text(rng);
        if rng.u8(..5) == 0 { text } else { format!("\"{text}\"") }
    });
}

#[test]
#[ignore = "needs the oracle"]
fn oracle_agrees_on_time_text() {
    let fractions = "||||.5|,25|.|.000000000001|.999999999";
    let shares = Shares { least_equal: 33, most_allowed: 1 };
    check_texts::<NodeMetrics>(r#"{"timestamp":"$"}"#, shares, |rng| time_text(fractions, rng));
}

#[test]
#[ignore = "needs the oracle"]
fn oracle_agrees_on_micro_time_text() {
    let fractions = ".000000|.000001|.999999|.250000|,123456|.12345|.1234567|.+12345|.-00000|";
    let shares = Shares { least_equal: 25, most_allowed: 0 };
    check_texts::<Lease>(r#"{"spec":{"renewTime":"$"}}"#, shares, |rng| time_text(fractions, rng));
}

#[test]
#[ignore = "needs the oracle"]
fn oracle_agrees_on_duration_text() {
    let shares = Shares { least_equal: 47, most_allowed: 0 };
    check_texts::<NodeMetrics>(r#"{"window":"$"}"#, shares, duration_text);
}

#[test]
#[ignore = "needs the oracle"]
fn oracle_agrees_on_times_and_durations_in_protobuf() {
    let mut run = Run::start();
    for _ in 0..inputs() {
        let mut numbers = Vec::new();
        for key in [0x08, 0x10] {
            let near = run.rng.choice([0, 0, -62_135_596_800, i64::MIN]).unwrap();
            let number = near.wrapping_add(run.rng.i64(..) >> run.rng.u8(..64));
            numbers.push(key);
            encode_varint(number as u64, &mut numbers);
        }
        let input = match run.rng.bool() {
            true => envelope::<NodeMetrics>(&[field(2, &numbers), field(3, &numbers)].concat()),
            false => envelope::<Lease>(&field(2, &field(4, &numbers))),
        };
        run.check(Case::new(Format::Protobuf, &input));
    }
    run.finish(Shares { least_equal: 98, most_allowed: 2 });
}

#[test]
#[ignore = "needs the oracle"]
fn oracle_agrees_on_quantity_arithmetic() {
    let mut run = Run::start();
    for _ in 0..inputs() {
        let (left, right) = (quantity_text(&mut run.rng), quantity_text(&mut run.rng));
        let factor = run.rng.i64(..) >> run.rng.u8(..64);
        let verdict = arithmetic(&left, &right, factor, &mut run.oracle);
        run.record(format!("{left} and {right}, times {factor}").as_bytes(), verdict);
    }
    run.finish(Shares { least_equal: 82, most_allowed: 7 });
}

fn arithmetic(left: &str, right: &str, factor: i64, oracle: &mut Oracle) -> Verdict {
    let [left, right] = [left, right].map(|text| {
        String::from_utf8(allowed::with_small_exponents(text.as_bytes()).into()).unwrap()
    });
    let request = json!({"op": "quantity", "text": left, "other": right, "factor": factor});
    let (left, right, reply): (Quantity, Quantity, _) =
        match (left.parse(), right.parse(), oracle.ask(&request)) {
            (Ok(left), Ok(right), Ok(reply)) => (left, right, reply),
            (Err(_), _, Err(_)) | (_, Err(_), Err(_)) => return Ok(Agreement::BothRefuse),
            (.., reply) => return Err(format!("only one side refuses; Go: {reply:?}")),
        };
    if reply["cmp"] != left.cmp(&right) as i8 {
        return Err(format!("Go's order is {}", reply["cmp"]));
    }
    let mut results = vec![(left.clone(), &reply), (-&left, &reply["neg"])];
    results.push((&left * factor, &reply["mul"]));
    // There is none past the limit on terms of unlike size.
    let sums = [(left.checked_add(&right), "add"), (left.checked_sub(&right), "sub")];
    let scale = |facts: &Value| facts["scale"].as_i64().unwrap();
    let mut agreement = Agreement::Equal;
    for (sum, name) in sums.into_iter().filter_map(|(sum, name)| Some((sum?, name))) {
        let go_rounds = scale(&reply).abs_diff(scale(&reply["other"])) > 29;
        let undone = if name == "add" { &sum - &right } else { &sum + &right };
        if go_rounds && undone == left && sum != exact_value(&reply[name]) {
            agreement = Agreement::Allowed(Allowed::ExactSum);
        } else {
            results.push((sum, &reply[name]));
        }
    }
    results
        .iter()
        .try_fold(agreement, |worst, (ours, facts)| Ok(worst.max(same_quantity(ours, facts)?)))
}

/// It is added up digit by digit, since reading rounds a long number.
fn exact_value(facts: &Value) -> Quantity {
    let (unscaled, scale) = (facts["unscaled"].as_str().unwrap(), facts["scale"].as_i64().unwrap());
    let digits = unscaled.trim_start_matches('-').chars().rev().zip(-scale..);
    let term = |(digit, place)| format!("{digit}e{place}").parse::<Quantity>().unwrap();
    digits.map(term).sum::<Quantity>() * if unscaled.starts_with('-') { -1 } else { 1 }
}

fn same_quantity(ours: &Quantity, facts: &Value) -> Verdict {
    let differs = |what: &str| format!("the {what} of {ours} differs from {facts}");
    if *ours != exact_value(facts) {
        return Err(differs("value"));
    }
    let format = match ours.format() {
        QuantityFormat::DecimalSi => "DecimalSI",
        QuantityFormat::BinarySi => "BinarySI",
        QuantityFormat::DecimalExponent => "DecimalExponent",
    };
    if facts["format"] != format {
        return Err(differs("format"));
    }
    // Go's saturate where ours are `None`.
    for (name, rounded) in [("value", ours.to_i64()), ("milliValue", ours.to_milli())] {
        if rounded.is_some_and(|rounded| facts[name] != rounded) {
            return Err(differs(name));
        }
    }
    match facts["string"].as_str().unwrap() {
        text if text == ours.as_str() => Ok(Agreement::Equal),
        text => allowed::spelled_differently(ours, text)
            .map(Agreement::Allowed)
            .ok_or_else(|| differs("text")),
    }
}
