//! The schedule of a CronJob.

use std::ops::RangeInclusive;

const WORDS: [&str; 7] =
    ["@annually", "@daily", "@hourly", "@midnight", "@monthly", "@weekly", "@yearly"];

/// The name of each field, its numbers, and the words for those.
const FIELDS: [(&str, RangeInclusive<u32>, &str); 5] = [
    ("minute", 0..=59, ""),
    ("hour", 0..=23, ""),
    ("day of the month", 1..=31, ""),
    ("month", 1..=12, "jan feb mar apr may jun jul aug sep oct nov dec"),
    ("day of the week", 0..=6, "sun mon tue wed thu fri sat"),
];

pub(super) fn check(schedule: &str) -> Result<(), String> {
    let is_period =
        schedule.strip_prefix("@every ").is_some_and(|it| it.parse::<crate::Duration>().is_ok());
    let fields = Vec::from_iter(schedule.split_whitespace());
    if WORDS.contains(&schedule) || is_period {
        return Ok(());
    } else if schedule.contains("TZ") {
        return Err("a time zone belongs in timeZone".to_owned());
    } else if fields.len() != FIELDS.len() {
        return Err(format!(
            "it needs 5 fields, or a word such as @daily, and has {}",
            fields.len()
        ));
    }
    for (field, (name, numbers, words)) in fields.into_iter().zip(FIELDS) {
        if !field.split(',').all(|part| part.is_empty() || is_range(part, &numbers, words)) {
            return Err(format!(
                "the {name} must be from {} to {}",
                numbers.start(),
                numbers.end()
            ));
        }
    }
    Ok(())
}

/// `*`, a number or two with `-` between them, and then perhaps `/` and a step.
fn is_range(part: &str, numbers: &RangeInclusive<u32>, words: &str) -> bool {
    let number = |text: &str| {
        let named = numbers
            .clone()
            .zip(words.split_whitespace())
            .find(|(_, it)| it.eq_ignore_ascii_case(text));
        named.map(|(number, _)| number).or(text.parse().ok()).filter(|it| numbers.contains(it))
    };
    let (range, step) = part.split_once('/').unwrap_or((part, "1"));
    let (first, last) = range.split_once('-').unwrap_or((range, range));
    let is_sound = matches!(first, "*" | "?")
        || number(first).zip(number(last)).is_some_and(|(first, last)| first <= last);
    is_sound && step.parse::<u64>().is_ok_and(|step| step > 0)
}
