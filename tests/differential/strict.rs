//! Compares what strict decoding reports. `fuzz/` shares this file.
//!
//! Go writes `unknown field "a.b c[0]"` where we write `unknown field a["b c"][0]`, and the two
//! languages escape differently, so both are brought to Go's form without escapes.

use std::collections::BTreeSet;
use std::str::Chars;

use kubewire::{Error, ErrorKind, FieldProblem};

use crate::allowed::Allowed;
use crate::compare::{Agreement, Verdict};
use crate::removed;

/// Our paths show the start of a long key, so only this much of a path is compared.
const LONGEST_PATH: usize = 300;
/// They also cut a key after one of these, since what follows could be a damaged object's data.
const LAST_SHOWN: [char; 5] = ['\n', '\x10', '\x12', '\x18', '\x1a'];
/// Neither side reports more.
const MOST_PROBLEMS: usize = 100;

pub fn compare(ours: Option<&Error>, theirs: &[String]) -> Verdict {
    let ours = match ours {
        None if theirs.is_empty() => return Ok(Agreement::Equal),
        None => &[],
        Some(error) if error.kind() == ErrorKind::Strict => error.field_problems(),
        Some(error) => return Err(format!("only strict decoding refuses: {error}")),
    };
    // Past the most, each side may have stopped at another place.
    if theirs.len() == MOST_PROBLEMS && !ours.is_empty() {
        return Ok(Agreement::Equal);
    }
    let ours: BTreeSet<Problem> = ours.iter().map(from_ours).collect();
    let theirs: BTreeSet<Problem> = theirs.iter().map(|error| from_go(error)).collect();
    if ours == theirs {
        return Ok(Agreement::Equal);
    }
    let (only_ours, only_theirs) = (&ours - &theirs, &theirs - &ours);
    // Go calls a removed field unknown, and does not look inside it.
    let is_removed = |it: &Problem| only_theirs.iter().any(|go| go.is_removed_field_at(&it.path));
    if only_ours.iter().chain(&only_theirs).all(is_removed) {
        return Ok(Agreement::Allowed(Allowed::Removed));
    }
    Err(format!("strict errors differ\n  only ours: {only_ours:?}\n  only Go's: {only_theirs:?}"))
}

/// Whether one of our paths leads to or into a field that Go has reported as unknown, and once had.
pub fn is_in_removed_field(path: &str, theirs: &[String]) -> bool {
    let path = as_in_go(path);
    theirs.iter().any(|error| from_go(error).is_removed_field_at(&path))
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Problem {
    is_unknown: bool,
    path: String,
}

impl Problem {
    fn new(cause: &str, mut path: String) -> Problem {
        assert!(matches!(cause, "unknown" | "duplicate"), "{cause} field {path}");
        let shown = path.find(LAST_SHOWN).map_or(LONGEST_PATH, |at| LONGEST_PATH.min(at + 1));
        path.truncate(path.floor_char_boundary(shown));
        Problem { is_unknown: cause == "unknown", path }
    }

    fn is_removed_field_at(&self, path: &str) -> bool {
        let is_below = |rest: &str| rest.is_empty() || rest.starts_with(['.', '[']);
        self.is_unknown
            && self.path.rsplit('.').next().is_some_and(removed::is_field_name)
            && path.strip_prefix(&self.path).is_some_and(is_below)
    }
}

fn from_go(error: &str) -> Problem {
    let (cause, path) = error.split_once(" field \"").expect("a quoted path");
    Problem::new(cause, unquote(&mut path.chars()))
}

fn from_ours(problem: &FieldProblem) -> Problem {
    let text = problem.to_string();
    let (cause, path) = text.split_once(" field ").unwrap();
    Problem::new(cause, as_in_go(path))
}

fn as_in_go(path: &str) -> String {
    let mut plain = String::new();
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
