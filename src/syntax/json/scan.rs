//! JSON's grammar, accepting exactly what Go accepts.

use std::borrow::Cow;

use super::field_set::field_set_len;
use super::nesting::Nesting;
use super::number::eight_digits;
use crate::error::{Error, ErrorKind, Result, limits};

/// Go's limit, for text that is checked without recursion and outside any decoder.
pub(crate) const GO_DEPTH_LIMIT: usize = 10_000;

/// The type of a JSON value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Token {
    Null,
    Bool,
    Number,
    String,
    Array,
    Object,
}

/// The value that each byte starts.
static TOKENS: [Option<Token>; 256] = {
    let (mut tokens, mut byte) = ([None; 256], 0);
    while byte < 256 {
        tokens[byte] = match byte as u8 {
            b'"' => Some(Token::String),
            b'{' => Some(Token::Object),
            b'[' => Some(Token::Array),
            b'-' | b'0'..=b'9' => Some(Token::Number),
            b't' | b'f' => Some(Token::Bool),
            b'n' => Some(Token::Null),
            _ => None,
        };
        byte += 1;
    }
    tokens
};

impl Token {
    #[cold]
    pub(crate) fn unexpected(self, expected: &str) -> Error {
        let found = match self {
            Token::Null => "null",
            Token::Bool => "a boolean",
            Token::Number => "a number",
            Token::String => "a string",
            Token::Array => "an array",
            Token::Object => "an object",
        };
        Error::new(ErrorKind::WrongType, format_args!("expected {expected}, found {found}"))
    }
}

/// A position in JSON text. Errors carry their offset, and never quote the text.
#[derive(Clone)]
pub(crate) struct Scanner<'a> {
    pub(super) input: &'a [u8],
    pub(super) position: usize,
    saw_whitespace: bool,
    tries_field_sets: bool,
    pub(super) keeps_bad_bytes: bool,
}

impl<'a> Scanner<'a> {
    #[inline]
    pub(crate) fn new(input: &'a [u8]) -> Scanner<'a> {
        Scanner {
            input,
            position: 0,
            saw_whitespace: false,
            tries_field_sets: true,
            keeps_bad_bytes: false,
        }
    }

    /// Lets strings and keys keep the bytes that are not UTF-8.
    #[inline]
    pub(crate) fn keep_bad_bytes(self, keep: bool) -> Scanner<'a> {
        Scanner { keeps_bad_bytes: keep, ..self }
    }

    #[inline]
    pub(crate) fn position(&self) -> usize {
        self.position
    }

    /// Whether any whitespace has stood between tokens so far.
    pub(crate) fn saw_whitespace(&self) -> bool {
        self.saw_whitespace
    }

    /// The next byte that is not whitespace, without taking it.
    #[inline(always)]
    fn peek_byte(&mut self) -> Option<u8> {
        match self.input.get(self.position) {
            Some(&byte) if byte > b' ' => Some(byte),
            _ => self.skip_whitespace(),
        }
    }

    #[inline(never)]
    fn skip_whitespace(&mut self) -> Option<u8> {
        loop {
            match *self.input.get(self.position)? {
                b' ' | b'\n' | b'\r' | b'\t' => self.position += 1,
                byte => return Some(byte),
            }
            self.saw_whitespace = true;
        }
    }

    /// Takes the whitespace that is next, and gives its length.
    #[inline]
    pub(crate) fn take_whitespace(&mut self) -> usize {
        let start = self.position;
        self.peek_byte();
        self.position - start
    }

    /// The type of the next value. Each reader of a value expects this to have been called.
    #[inline(always)]
    pub(crate) fn peek(&mut self) -> Result<Token> {
        match self.input.get(self.position).and_then(|&byte| TOKENS[usize::from(byte)]) {
            Some(token) => Ok(token),
            None => self.peek_past_whitespace(),
        }
    }

    #[inline(never)]
    fn peek_past_whitespace(&mut self) -> Result<Token> {
        let token = self.skip_whitespace().and_then(|byte| TOKENS[usize::from(byte)]);
        token.ok_or_else(|| self.expected("a value"))
    }

    /// Fails unless only whitespace is left.
    pub(crate) fn end(&mut self) -> Result<()> {
        match self.peek_byte() {
            Some(_) => Err(self.expected("the end of the input after the value")),
            None => Ok(()),
        }
    }

    #[inline(always)]
    fn take(&mut self, byte: u8) -> bool {
        let found = self.peek_byte() == Some(byte);
        self.position += usize::from(found);
        found
    }

    #[inline]
    fn literal(&mut self, word: &'static str) -> Result<()> {
        let rest = &self.input[self.position..];
        if !rest.starts_with(word.as_bytes()) {
            self.position += rest.iter().zip(word.bytes()).take_while(|(a, b)| **a == *b).count();
            return Err(self.expected(word));
        }
        self.position += word.len();
        Ok(())
    }

    #[inline]
    pub(crate) fn null(&mut self) -> Result<()> {
        self.literal("null")
    }

    #[inline]
    pub(crate) fn bool(&mut self) -> Result<bool> {
        match self.input.get(self.position) {
            Some(b't') => self.literal("true").map(|()| true),
            _ => self.literal("false").map(|()| false),
        }
    }

    /// A number, as it is spelled.
    #[inline]
    pub(crate) fn number(&mut self) -> Result<&'a [u8]> {
        let start = self.position;
        self.take_any(b"-");
        if !self.take_any(b"0") {
            self.digits()?;
        }
        if self.take_any(b".") {
            self.digits()?;
        }
        if self.take_any(b"eE") {
            self.take_any(b"+-");
            self.digits()?;
        }
        Ok(&self.input[start..self.position])
    }

    /// Takes the number that is next, if it is only digits and fits in a `T`.
    #[inline]
    pub(crate) fn natural_number<T: TryFrom<i64>>(&mut self) -> Option<T> {
        let next: &[u8; 18] = self.input.get(self.position..)?.first_chunk()?;
        let (mut value, start) = eight_digits(next.as_chunks().0[0]).map_or((0, 0), |it| (it, 8));
        for len in start..next.len() {
            let byte = next[len];
            if !byte.is_ascii_digit() {
                let is_whole = len > 0 && !matches!(byte, b'.' | b'e' | b'E');
                let value = T::try_from(value)
                    .ok()
                    .filter(|_| is_whole && (len == 1 || next[0] != b'0'))?;
                self.position += len;
                return Some(value);
            }
            value = value * 10 + i64::from(byte - b'0');
        }
        None
    }

    #[inline(always)]
    fn take_any<const N: usize>(&mut self, bytes: &[u8; N]) -> bool {
        let next = self.input.get(self.position);
        let found = next.is_some_and(|next| bytes.iter().any(|byte| byte == next));
        self.position += usize::from(found);
        found
    }

    #[inline]
    fn digits(&mut self) -> Result<()> {
        let rest = &self.input[self.position..];
        let count = rest.iter().take_while(|byte| byte.is_ascii_digit()).count();
        self.position += count;
        if count == 0 { Err(self.expected("a digit")) } else { Ok(()) }
    }

    /// Takes the bracket that opens an object or an array, and says whether an entry follows.
    #[inline(always)]
    pub(super) fn open(&mut self, is_object: bool) -> bool {
        self.position += 1;
        !self.take(if is_object { b'}' } else { b']' })
    }

    /// After an entry, whether another follows.
    #[inline(always)]
    pub(crate) fn more(&mut self, is_object: bool) -> Result<bool> {
        let more = match (self.peek_byte(), is_object) {
            (Some(b','), _) => true,
            (Some(b'}'), true) | (Some(b']'), false) => false,
            _ => return Err(self.expected(if is_object { "`,` or `}`" } else { "`,` or `]`" })),
        };
        self.position += 1;
        Ok(more)
    }

    /// Takes `before`, a key and its colon, if `recognise` finds those two at the start of the `N`
    /// bytes after `before`. It gives their length, and whatever it has found.
    #[inline(always)]
    pub(crate) fn known_key<const N: usize, T>(
        &mut self,
        before: &[u8],
        recognise: impl FnOnce(&[u8; N]) -> Option<(usize, T)>,
    ) -> Option<T> {
        let json = self.input.get(self.position..)?.strip_prefix(before)?;
        let (len, found) = recognise(json.first_chunk()?)?;
        self.position += before.len() + len;
        Some(found)
    }

    /// A member's name, and the colon after it.
    #[inline(always)]
    pub(crate) fn key(&mut self) -> Result<Cow<'a, [u8]>> {
        self.key_by(Scanner::string)
    }

    #[inline(always)]
    fn key_by<T>(&mut self, string: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.before_key()?;
        let key = string(self)?;
        self.colon().map(|()| key)
    }

    /// Fails unless a key is next.
    #[inline(always)]
    pub(crate) fn before_key(&mut self) -> Result<()> {
        match self.peek_byte() {
            Some(b'"') => Ok(()),
            _ => Err(self.expected("a key in double quotes")),
        }
    }

    #[inline(always)]
    pub(crate) fn colon(&mut self) -> Result<()> {
        if self.take(b':') { Ok(()) } else { Err(self.expected("`:`")) }
    }

    /// Checks the next value and gives its text. It may nest `depth` levels, or else the error is
    /// that of `too_deep`.
    pub(crate) fn value(&mut self, depth: usize, too_deep: &dyn Fn() -> Error) -> Result<&'a [u8]> {
        self.peek_byte();
        let start = self.position;
        let mut open = Nesting::default();
        self.tries_field_sets = true;
        loop {
            let token = self.peek()?;
            let has_content = match token {
                Token::Object if self.field_set(depth.saturating_sub(open.depth)) => false,
                Token::Object | Token::Array if open.depth >= depth => {
                    return Err(too_deep().at(self.position));
                }
                Token::Object => self.open(true),
                Token::Array => self.open(false),
                Token::String => self.quoted().map(|_| false)?,
                Token::Number => self.number().map(|_| false)?,
                Token::Bool => self.bool().map(|_| false)?,
                Token::Null => self.null().map(|()| false)?,
            };
            if has_content {
                open.push(token == Token::Object);
            } else {
                while open.depth > 0 && !self.more(open.in_object())? {
                    open.pop();
                }
                if open.depth == 0 {
                    return Ok(&self.input[start..self.position]);
                }
            }
            if open.in_object() {
                self.key_by(Scanner::quoted)?;
            }
        }
    }

    /// Takes a managedFields set, if one is next.
    #[inline(always)]
    fn field_set(&mut self, depth: usize) -> bool {
        let rest = &self.input[self.position..];
        if !self.tries_field_sets || !rest.starts_with(br#"{"f:"#) {
            return false;
        }
        let len = field_set_len(rest, depth);
        // Trying again at each level inside a near miss would take quadratic time.
        self.tries_field_sets = len.is_some();
        self.position += len.unwrap_or(0);
        len.is_some()
    }

    /// [`Scanner::value`] outside any decoder, where `depth` is the whole limit.
    pub(crate) fn value_within(&mut self, depth: usize) -> Result<&'a [u8]> {
        self.value(depth, &|| limits::too_deep(depth))
    }

    /// [`Scanner::value`] with Go's limit on depth.
    pub(crate) fn any_value(&mut self) -> Result<&'a [u8]> {
        self.value_within(GO_DEPTH_LIMIT)
    }

    #[cold]
    pub(crate) fn expected(&self, what: &str) -> Error {
        let error = match self.input.get(self.position..) {
            _ if self.input.is_empty() => Error::new(ErrorKind::Truncated, "the input is empty"),
            Some([0xef, 0xbb, 0xbf, ..]) => {
                Error::new(ErrorKind::Syntax, "JSON must not have a byte order mark")
            }
            Some([_, ..]) => {
                Error::new(ErrorKind::Syntax, format_args!("bad JSON: expected {what}"))
            }
            _ => Error::new(ErrorKind::Truncated, "truncated: the JSON ends too early"),
        };
        error.at(self.position)
    }
}

/// Checks that `input` is one value, and gives it without the whitespace around it.
pub(crate) fn whole_value(input: &[u8]) -> Result<&[u8]> {
    let mut scanner = Scanner::new(input);
    let value = scanner.any_value().and_then(|value| scanner.end().map(|()| value));
    value.map_err(|error| error.in_text(input))
}

/// The names and values of members that each follow a comma, as `UnknownFields` stores them.
pub(crate) fn members(text: &[u8]) -> impl Iterator<Item = (Cow<'_, [u8]>, &[u8])> {
    let mut scanner = Scanner::new(text);
    std::iter::from_fn(move || {
        scanner.take(b',').then_some(())?;
        Some((scanner.key().ok()?, scanner.any_value().ok()?))
    })
}
