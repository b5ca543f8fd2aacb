//! Cuts the text of a list into its outline and its items, without parsing it.
//!
//! In block style, indentation says where an item ends. In flow style, commas and brackets do. What
//! is cut is then parsed, so a wrong cut is an error and never a wrong value.

use super::dialect::without_line_break;
use super::source::Chunk;

/// What the last bytes have completed.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Cut {
    /// The outline up to the items.
    Items,
    /// A sequence, nearly always of one item.
    Item,
    End,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum State {
    #[default]
    Outline,
    FlowOutline,
    /// With the indentation of the items, once there is one.
    BlockItems(Option<usize>),
    FlowItems,
    Ended,
}

#[derive(Default)]
pub(super) struct Cutter {
    state: State,
    /// The document without its items.
    pub(super) outline: Vec<u8>,
    /// Where the outline goes on after the items: its length, and the line and column in the file.
    pub(super) gap: Option<(usize, (usize, usize))>,
    pub(super) item: Vec<u8>,
    item_start: (usize, usize),
    /// The line at hand, in block style.
    line: Vec<u8>,
    is_line_whole: bool,
    /// Only a line feed counts in the number of a line.
    has_line_feed: bool,
    /// The lines and characters that have been taken.
    lines: usize,
    column: usize,
    root_indent: Option<usize>,
    is_flow_root: bool,
    flow: Flow,
    /// The start of the member at hand, with one space for each run of blanks.
    key: Vec<u8>,
    /// A longer item or line is cut short, to one byte more than this.
    pub(super) limit: usize,
}

impl Cutter {
    /// Takes bytes from the front of `chunk`, up to a cut. After [`Cut::Item`], call
    /// [`Cutter::end_item`] or [`Cutter::extend_item`].
    pub(super) fn next(&mut self, chunk: &mut &[u8]) -> Option<Cut> {
        while self.is_line_whole || !chunk.is_empty() && self.outline.len() <= self.limit {
            let cut = match self.state {
                _ if self.is_line_whole => self.whole_line(),
                State::BlockItems(_) => {
                    let end = line_end(chunk);
                    let part;
                    (part, *chunk) = chunk.split_at(end.map_or(chunk.len(), |end| end + 1));
                    append(&mut self.line, part, self.limit);
                    self.check_line_end(part);
                    None
                }
                State::Ended => return None,
                _ => {
                    let cut = self.byte(chunk[0]);
                    *chunk = &chunk[1..];
                    cut
                }
            };
            if cut.is_some() {
                return cut;
            }
        }
        None
    }

    fn byte(&mut self, byte: u8) -> Option<Cut> {
        let is_syntax = self.state != State::Outline && self.flow.take(byte);
        let is_at_root = self.flow.depth == usize::from(self.is_flow_root);
        if self.state != State::Outline && byte == b'\n' {
            (self.lines, self.column) = (self.lines + 1, 0);
        } else {
            self.column += usize::from(byte & 0xc0 != 0x80);
        }
        match (self.state, byte) {
            (State::FlowItems, b',')
                if is_syntax && self.flow.depth == 1 + usize::from(self.is_flow_root) =>
            {
                self.item.push(b']');
                return Some(Cut::Item);
            }
            (State::FlowItems, _) if is_syntax && is_at_root => {
                self.item.push(byte);
                self.state = if self.is_flow_root { State::FlowOutline } else { State::Outline };
                self.gap = Some((self.outline.len(), (self.lines + 1, self.column + 1)));
                return Some(Cut::Item);
            }
            (State::FlowItems, _) => append(&mut self.item, &[byte], self.limit),
            (State::Outline, b'{') if self.root_indent.is_none() && self.key.is_empty() => {
                self.outline.append(&mut self.line);
                self.outline.push(byte);
                self.flow.take(byte);
                (self.state, self.is_flow_root) = (State::FlowOutline, true);
            }
            (State::Outline, b'[') if self.is_items_key() && self.is_at_root_indent() => {
                self.root_indent = Some(indent_of(&self.line));
                self.outline.append(&mut self.line);
                self.flow.take(byte);
                return self.start_flow_items();
            }
            (State::Outline, _) => {
                append(&mut self.line, &[byte], self.limit);
                self.check_line_end(&[byte]);
                self.add_to_key(byte);
            }
            (_, b'[') if is_syntax && self.flow.depth == 2 && self.is_items_key() => {
                return self.start_flow_items();
            }
            _ => {
                self.outline.push(byte);
                if self.flow.depth == 0 {
                    self.state = State::Ended;
                    return Some(Cut::End);
                } else if is_syntax && byte == b',' {
                    self.key.clear();
                } else if !self.flow.is_in_comment {
                    self.add_to_key(byte);
                }
            }
        }
        None
    }

    /// `part` has just been added to the line, which has lost it if it is over the limit.
    fn check_line_end(&mut self, part: &[u8]) {
        self.has_line_feed = part.ends_with(b"\n");
        self.is_line_whole = self.has_line_feed || without_line_break(&self.line).is_some();
    }

    fn add_to_key(&mut self, byte: u8) {
        if !byte.is_ascii_whitespace() {
            append(&mut self.key, &[byte], 16);
        } else if self.key.last().is_some_and(|&last| last != b' ') {
            append(&mut self.key, b" ", 16);
        }
        if self.key == "\u{feff}".as_bytes() {
            self.key.clear();
            self.line.clear();
        }
    }

    fn is_items_key(&self) -> bool {
        after_items_key(&self.key).is_some_and(|rest| rest.trim_ascii().is_empty())
    }

    fn is_at_root_indent(&self) -> bool {
        self.root_indent.is_none_or(|indent| indent == indent_of(&self.line))
    }

    fn start_flow_items(&mut self) -> Option<Cut> {
        self.outline.extend_from_slice(b"[]");
        self.key.clear();
        self.state = State::FlowItems;
        self.end_item();
        Some(Cut::Items)
    }

    /// Acts on a whole line in block style. One that ends an item stays at hand.
    fn whole_line(&mut self) -> Option<Cut> {
        let indent = indent_of(&self.line);
        let content = &without_line_break(&self.line).unwrap_or(&self.line)[indent..];
        let is_blank = matches!(content.trim_ascii_start(), [] | [b'#', ..]);
        let is_entry = matches!(content, [b'-'] | [b'-', b' ' | b'\t', ..]);
        match self.state {
            State::BlockItems(of_items) if is_blank || of_items.is_some_and(|it| indent > it) => {}
            State::BlockItems(Some(_)) if !self.item.is_empty() => return Some(Cut::Item),
            State::BlockItems(of_items)
                if is_entry
                    && of_items.map_or(Some(indent) >= self.root_indent, |it| it == indent) =>
            {
                self.state = State::BlockItems(Some(indent));
                self.item.clear();
                self.item_start = (self.lines + 1, 1);
            }
            State::BlockItems(_) => {
                self.state = State::Outline;
                self.gap = Some((self.outline.len(), (self.lines + 1, 1)));
                return None;
            }
            _ => return self.outline_line(is_blank),
        }
        self.extend_item();
        None
    }

    fn outline_line(&mut self, is_blank: bool) -> Option<Cut> {
        let after_dashes = self.line.strip_prefix(b"---").map(<[u8]>::trim_ascii_start);
        let is_separator = matches!(after_dashes, Some([] | [b'#', ..]));
        let mut cut = None;
        if is_separator && self.root_indent.is_some() {
            (self.state, cut) = (State::Ended, Some(Cut::End));
        } else {
            if !is_blank && !is_separator {
                self.root_indent.get_or_insert(indent_of(&self.line));
            }
            let content = without_line_break(&self.line).unwrap_or(&self.line).trim_ascii();
            let has_no_value =
                |rest: &[u8]| rest.is_empty() || rest.trim_ascii_start().starts_with(b"#");
            if after_items_key(content).is_some_and(has_no_value) && self.is_at_root_indent() {
                (self.state, cut) = (State::BlockItems(None), Some(Cut::Items));
            }
            self.outline.extend_from_slice(&self.line);
        }
        self.key.clear();
        self.end_line();
        cut
    }

    fn end_line(&mut self) {
        self.line.clear();
        self.lines += usize::from(self.has_line_feed);
        (self.is_line_whole, self.column) = (false, 0);
    }

    /// Adds the line at hand to the item, which is right if that is inside quotes or brackets.
    pub(super) fn extend_item(&mut self) {
        append(&mut self.item, &self.line, self.limit);
        self.end_line();
    }

    pub(super) fn end_item(&mut self) {
        self.item.clear();
        if self.state == State::FlowItems {
            self.item.push(b'[');
            self.item_start = (self.lines + 1, self.column);
        }
    }

    pub(super) fn item_chunk(&self) -> Chunk<'_> {
        Chunk { text: &self.item, start: self.item_start }
    }

    pub(super) fn is_in_block_items(&self) -> bool {
        matches!(self.state, State::BlockItems(_))
    }

    /// What closes the outline while the items are still to come.
    pub(super) fn closing(&self) -> &'static [u8] {
        if self.is_flow_root && self.state != State::Ended { b"}" } else { b"" }
    }

    /// Whether the text so far ends a line.
    pub(super) fn is_at_line_start(&self) -> bool {
        self.line.is_empty() && self.column == 0
    }

    pub(super) fn place(&self) -> (usize, usize) {
        (self.lines + 1, self.column + 1)
    }
}

/// The first byte that may be the last of a line break.
fn line_end(text: &[u8]) -> Option<usize> {
    let near = &text[..text.len().min(256)];
    match memchr::memchr2(b'\n', b'\r', near) {
        Some(end) if near[..end].is_ascii() => Some(end),
        _ => text.iter().position(|it| matches!(it, b'\n' | b'\r' | 0x85 | 0xa8 | 0xa9)),
    }
}

fn append(text: &mut Vec<u8>, part: &[u8], limit: usize) {
    let room = limit.saturating_add(1).saturating_sub(text.len());
    text.extend_from_slice(&part[..part.len().min(room)]);
}

/// What follows the colon, if `member` has the key `items`.
fn after_items_key(member: &[u8]) -> Option<&[u8]> {
    let names: [&[u8]; 3] = [b"items", b"\"items\"", b"'items'"];
    let rest = names.iter().find_map(|name| member.strip_prefix(*name))?;
    rest.trim_ascii_start().strip_prefix(b":").filter(|rest| !rest.starts_with(b"#"))
}

fn indent_of(line: &[u8]) -> usize {
    line.iter().take_while(|&&byte| byte == b' ').count()
}

/// Tells the brackets and commas of flow style from those in quotes and comments.
#[derive(Default)]
struct Flow {
    depth: usize,
    quote: Option<u8>,
    is_escaped: bool,
    is_in_comment: bool,
    /// The last bytes, which may be a line break.
    recent: [u8; 3],
    /// In a scalar without quotes, a quote is text.
    is_in_plain: bool,
    /// In an anchor or a tag, after which a scalar is still to start.
    is_in_property: bool,
}

impl Flow {
    /// Says whether `byte` is a bracket or a comma that counts.
    fn take(&mut self, byte: u8) -> bool {
        let is_after_blank =
            self.recent[2].is_ascii_whitespace() || without_line_break(&self.recent).is_some();
        let last = self.recent[2];
        self.recent = [self.recent[1], last, byte];
        match (self.quote, byte) {
            (Some(_), _) if std::mem::take(&mut self.is_escaped) => {}
            (Some(b'"'), b'\\') => self.is_escaped = true,
            (Some(quote), _) => self.quote = (byte != quote).then_some(quote),
            _ if self.is_in_comment => {
                self.is_in_comment = without_line_break(&self.recent).is_none()
            }
            (_, b'[' | b'{' | b']' | b'}' | b',') => {
                self.depth += usize::from(matches!(byte, b'[' | b'{'));
                self.depth = self.depth.saturating_sub(matches!(byte, b']' | b'}').into());
                (self.is_in_plain, self.is_in_property) = (false, false);
                return true;
            }
            _ if byte.is_ascii_whitespace() => {
                (self.is_in_plain, self.is_in_property) = (self.is_in_plain && last != b':', false);
            }
            (_, b'#') if is_after_blank => self.is_in_comment = true,
            _ if self.is_in_plain || self.is_in_property || byte == b':' => {}
            (_, b'"' | b'\'') => self.quote = Some(byte),
            (_, b'&' | b'!') => self.is_in_property = true,
            _ => self.is_in_plain = true,
        }
        false
    }
}
