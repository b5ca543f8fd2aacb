//! A fast path from block style, as kubectl writes it and people mostly do, straight to JSON.
//!
//! It reports nothing. Anchors, tags, flow style with content, a key that is set twice and any
//! mistake give `None`, and are left to the parser.

mod scalars;
#[cfg(test)]
mod tests;

use std::borrow::Cow;
use std::ops::Range;

use super::budget::Budget;
use super::parser::{is_forbidden, is_plain_ascii};

/// Bounds the recursion, and how often a member is moved to sort its mappings.
const MOST_LEVELS: usize = 64;

pub(super) struct Converted {
    pub(super) json: Vec<u8>,
    /// The offset of the root.
    pub(super) start: usize,
    /// That of its item, if it is a sequence of one.
    pub(super) only_item: Option<usize>,
}

/// Gives the JSON that the parser would, and charges `budget` alike.
pub(super) fn to_json(text: &[u8], budget: &mut Budget) -> Option<Converted> {
    budget.has_room_for(0, text.len()).then_some(())?;
    let text = Cow::from(usual_text(text)?);
    let text = if text.ends_with('\n') { text } else { text + "\n" };
    let mut block = Block {
        text: &text,
        at: if text.starts_with("---\n") { 4 } else { 0 },
        column: None,
        levels_left: budget.depth_limit.min(MOST_LEVELS),
        out: Vec::with_capacity(text.len()),
        members: Vec::new(),
        nodes: 0,
        budget,
    };
    block.next_line()?;
    let (start, column) = (block.at, block.column?);
    let only_item = match block.is_entry() {
        true => block.sequence(column)?,
        false => block.mapping(column, None).map(|()| None)?,
    };
    let Block { column: None, out: json, nodes, .. } = block else { return None };
    budget.has_room_for(nodes, text.len().max(json.len())).then_some(())?;
    budget.count_nodes(nodes);
    Some(Converted { json, start, only_item })
}

/// What the parser allows, without tabs, byte order marks, and line ends other than LF.
fn usual_text(text: &[u8]) -> Option<&str> {
    let is_unusual = |it: char| {
        is_forbidden(it)
            || matches!(it, '\t' | '\r' | '\u{85}' | '\u{2028}' | '\u{2029}' | '\u{feff}')
    };
    str::from_utf8(text).ok().filter(|it| is_plain_ascii(text) || !it.contains(is_unusual))
}

struct Block<'a> {
    /// It ends with a line feed.
    text: &'a str,
    at: usize,
    /// Between values, that of the token at `at`, or `None` at the end.
    column: Option<usize>,
    levels_left: usize,
    out: Vec<u8>,
    /// Of the open mappings: each key, and where its member is in `out`.
    members: Vec<(Cow<'a, str>, Range<usize>)>,
    nodes: usize,
    budget: &'a Budget,
}

impl<'a> Block<'a> {
    fn rest(&self) -> &'a [u8] {
        &self.text.as_bytes()[self.at..]
    }

    fn skip_spaces(&mut self) -> usize {
        let count = self.rest().iter().take_while(|&&byte| byte == b' ').count();
        self.at += count;
        count
    }

    fn skip_line(&mut self) -> Option<()> {
        self.at += match self.rest() {
            [b'\n', ..] => 1,
            rest => memchr::memchr(b'\n', rest)? + 1,
        };
        Some(())
    }

    /// Goes from the start of a line to the next token.
    fn next_line(&mut self) -> Option<()> {
        loop {
            let column = self.skip_spaces();
            self.column = match self.rest() {
                [] => None,
                [b'\n' | b'#', ..] => {
                    self.skip_line()?;
                    continue;
                }
                [b'-', b'-', b'-', ..] | [b'.', b'.', b'.', ..] if column == 0 => return None,
                _ => Some(column),
            };
            return Some(());
        }
    }

    /// Goes to the next token, unless this line has more than a comment.
    fn end_line(&mut self) -> Option<()> {
        self.skip_spaces();
        let is_comment =
            self.text.as_bytes()[..self.at].ends_with(b" ") && self.rest().starts_with(b"#");
        (is_comment || self.rest().starts_with(b"\n")).then_some(())?;
        self.skip_line()?;
        self.next_line()
    }

    fn is_entry(&self) -> bool {
        matches!(self.rest(), [b'-', b' ' | b'\n', ..])
    }

    fn open(&mut self, bracket: u8) -> Option<()> {
        self.levels_left = self.levels_left.checked_sub(1)?;
        self.nodes += 1;
        self.out.push(bracket);
        Some(())
    }

    /// Replaces the last comma. Nothing but an outer collection may go on.
    fn close(&mut self, bracket: u8, column: usize) -> Option<()> {
        self.levels_left += 1;
        *self.out.last_mut()? = bracket;
        (self.column <= Some(column)).then_some(())
    }

    /// Gives the offset of its item, if it has only one.
    fn sequence(&mut self, column: usize) -> Option<Option<usize>> {
        self.open(b'[')?;
        let (mut count, mut last) = (0, None);
        while self.column == Some(column) && self.is_entry() {
            self.at += 1;
            self.column = Some(column + 1 + self.skip_spaces());
            if matches!(self.rest(), [b'\n' | b'#', ..]) {
                self.end_line()?;
            }
            (count, last) = (count + 1, Some(self.at).filter(|_| self.column > Some(column)));
            self.node(column)?;
            self.out.push(b',');
        }
        self.close(b']', column).map(|()| last.filter(|_| count == 1))
    }

    /// Any value that starts a line or follows a dash, in a collection at `parent`.
    fn node(&mut self, parent: usize) -> Option<()> {
        let Some(column) = self.column.filter(|&column| column > parent) else {
            self.nodes += 1;
            self.out.extend_from_slice(b"null");
            return Some(());
        };
        if self.is_entry() {
            return self.sequence(column).map(drop);
        }
        let start = self.at;
        match self.key() {
            Some(key) => self.mapping(column, Some(key)),
            None => {
                self.at = start;
                self.scalar(parent)
            }
        }
    }

    fn mapping(&mut self, column: usize, mut first_key: Option<Cow<'a, str>>) -> Option<()> {
        self.open(b'{')?;
        let first = self.members.len();
        while self.column == Some(column) {
            let (key, start) = (first_key.take().or_else(|| self.key())?, self.out.len());
            self.nodes += 1;
            self.budget.has_room_for(self.nodes, 0).then_some(())?;
            crate::syntax::json::text::write_string(&mut self.out, key.as_bytes());
            self.out.push(b':');
            self.skip_spaces();
            if matches!(self.rest(), [b'\n' | b'#', ..]) {
                self.end_line()?;
                match self.column == Some(column) && self.is_entry() {
                    true => self.sequence(column).map(drop)?,
                    false => self.node(column)?,
                }
            } else {
                self.scalar(column)?;
            }
            self.out.push(b',');
            self.members.push((key, start..self.out.len()));
        }
        self.sort_members(first)?;
        self.close(b'}', column)
    }

    /// Sorts those from `first` on, and forgets them.
    fn sort_members(&mut self, first: usize) -> Option<()> {
        let members = &mut self.members[first..];
        let is_rising = |members: &[(Cow<'_, str>, _)]| members.is_sorted_by(|a, b| a.0 < b.0);
        if !is_rising(members) {
            let unsorted = members[0].1.start..self.out.len();
            members.sort_unstable_by(|a, b| a.0.cmp(&b.0));
            is_rising(members).then_some(())?;
            members.iter().for_each(|(_, json)| self.out.extend_from_within(json.clone()));
            self.out.drain(unsorted);
        }
        self.members.truncate(first);
        Some(())
    }
}
