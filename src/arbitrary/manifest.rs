//! An object as short YAML: only what is set, with each innermost map or list on one line.

use std::fmt::{self, Formatter};

use serde::Serialize;
use serde_json::Value;

use crate::syntax::json::printable::printable;

/// A longer map or list gets a line for each member.
const WIDEST: usize = 60;

pub(super) fn write(
    f: &mut Formatter<'_>,
    object: &impl Serialize,
    seed: Option<u64>,
) -> fmt::Result {
    seed.into_iter().try_for_each(|seed| writeln!(f, "# seed {seed}"))?;
    match serde_json::to_value(object) {
        Ok(value) if has_members(&value) => block(f, &value, 0, false),
        Ok(value) => writeln!(f, "{}", scalar(&value)),
        Err(error) => writeln!(f, "# it has no JSON: {error}"),
    }
}

fn has_members(value: &Value) -> bool {
    members(value).next().is_some()
}

/// Each with what stands before it in a block.
fn members(value: &Value) -> impl Iterator<Item = (String, &Value)> {
    let entries = value.as_object().into_iter().flatten();
    let entries = entries.map(|(key, value)| (format!("{}:", text(key)), value));
    entries.chain(value.as_array().into_iter().flatten().map(|item| ("-".to_owned(), item)))
}

/// `is_in_line` if the first member follows the dash of an item.
fn block(f: &mut Formatter<'_>, value: &Value, indent: usize, is_in_line: bool) -> fmt::Result {
    for (index, (start, member)) in members(value).enumerate() {
        write!(f, "{:1$}{start}", "", if index == 0 && is_in_line { 1 } else { indent })?;
        match flow(member) {
            Some(line) => writeln!(f, " {line}")?,
            None if value.is_array() => block(f, member, indent + 2, true)?,
            None => {
                writeln!(f)?;
                block(f, member, indent + if member.is_array() { 0 } else { 2 }, false)?;
            }
        }
    }
    Ok(())
}

fn flow(value: &Value) -> Option<String> {
    if !has_members(value) {
        return Some(scalar(value));
    }
    let parts = members(value).map(|(start, member)| match member {
        _ if has_members(member) => None,
        _ if value.is_array() => Some(scalar(member)),
        _ => Some(format!("{start} {}", scalar(member))),
    });
    let line = parts.collect::<Option<Vec<String>>>()?.join(", ");
    (line.len() <= WIDEST)
        .then(|| if value.is_array() { format!("[{line}]") } else { format!("{{{line}}}") })
}

fn scalar(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), text)
}

/// Anything but a plain name gets JSON's quotes.
fn text(text: &str) -> String {
    const SPECIAL: [&str; 9] = ["y", "n", "yes", "no", "on", "off", "true", "false", "null"];
    let is_plain = text.starts_with(|it: char| it.is_ascii_alphabetic() || it == '/')
        && text.bytes().all(|it| it.is_ascii_alphanumeric() || b"-_./".contains(&it))
        && !SPECIAL.iter().any(|word| word.eq_ignore_ascii_case(text));
    if is_plain { text.to_owned() } else { printable(Value::from(text).to_string().as_bytes()) }
}
