//! Compares what strict decoding reports. `fuzz/` shares this file.
//!
//! Go writes `unknown field "a.b c[0]"` where we write `unknown field a["b c"][0]`, and the two
//! languages escape differently, so both are brought to Go's form without escapes.

use std::collections::BTreeSet;
use std::str::Chars;

use kubewire::FieldProblem;
use serde_json::Value;

/// Our paths show this much of a key.
const LONGEST_KEY: usize = 320;
/// Neither side reports more.
const MOST_PROBLEMS: usize = 100;

pub fn compare(ours: &[FieldProblem], theirs: &Value) -> Result<(), String> {
    let theirs = theirs.as_array().unwrap().iter().map(|error| from_go(error.as_str().unwrap()));
    let (ours, theirs): (BTreeSet<_>, BTreeSet<_>) =
        (ours.iter().map(from_ours).collect(), theirs.collect());
    let starts = |problems: &BTreeSet<String>| -> BTreeSet<Vec<u8>> {
        problems.iter().map(|problem| problem.bytes().take(LONGEST_KEY).collect()).collect()
    };
    if starts(&ours) == starts(&theirs) || theirs.len() == MOST_PROBLEMS && !ours.is_empty() {
        return Ok(());
    }
    let (only_ours, only_theirs) = (&ours - &theirs, &theirs - &ours);
    Err(format!("strict errors differ\n  only ours: {only_ours:?}\n  only Go's: {only_theirs:?}"))
}

fn from_go(error: &str) -> String {
    let (problem, path) = error.split_once('"').expect("a quoted path");
    format!("{problem}{}", unquote(&mut path.chars()))
}

fn from_ours(problem: &FieldProblem) -> String {
    let text = problem.to_string();
    let (problem, path) = text.split_once(" field ").unwrap();
    let mut plain = format!("{problem} field ");
    let mut rest = path.chars();
    loop {
        if let Some(key) = rest.as_str().strip_prefix("[\"") {
            plain.extend((rest.as_str().len() < path.len()).then_some('.'));
            rest = key.chars();
            plain += &unquote(&mut rest);
            rest.find(|&character| character == ']');
        } else if let Some(character) = rest.next() {
            plain.push(character);
        } else {
            return plain;
        }
    }
}

/// Reads through the closing quote of a Go or Rust string.
fn unquote(text: &mut Chars<'_>) -> String {
    let mut plain = String::new();
    loop {
        plain.push(match text.next().expect("a closing quote") {
            '"' => return plain,
            '\\' => unescape(text),
            character => character,
        });
    }
}

fn unescape(text: &mut Chars<'_>) -> char {
    let digits: String = match text.next().unwrap() {
        'u' if text.as_str().starts_with('{') => text.skip(1).take_while(|&c| c != '}').collect(),
        'x' => text.take(2).collect(),
        'u' => text.take(4).collect(),
        'U' => text.take(8).collect(),
        letter => {
            let index = "0abtnvfr".find(letter);
            return index.map_or(letter, |index| b"\0\x07\x08\t\n\x0b\x0c\r"[index].into());
        }
    };
    char::from_u32(u32::from_str_radix(&digits, 16).unwrap()).unwrap()
}
