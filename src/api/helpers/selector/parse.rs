//! The grammar of a selector's text.

use super::{Operator, Requirement, names};
use crate::Str;
use crate::error::{Error, ErrorKind, Result, quote};

const SPACES: [char; 4] = [' ', '\t', '\r', '\n'];
const SIGNS: [char; 7] = ['!', '=', '<', '>', '(', ')', ','];

#[inline]
pub(super) fn requirements(text: &str) -> Result<Vec<Requirement>> {
    let mut parser = Parser { text, rest: text.trim_start_matches(SPACES) };
    let mut requirements = Vec::new();
    while !parser.rest.is_empty() {
        if !requirements.is_empty() {
            parser.expect(",", "`,`")?;
        }
        requirements.push(parser.requirement()?);
    }
    Ok(requirements)
}

struct Parser<'a> {
    text: &'a str,
    /// It never starts with a space.
    rest: &'a str,
}

impl<'a> Parser<'a> {
    #[inline]
    fn requirement(&mut self) -> Result<Requirement> {
        let is_negated = self.take("!");
        if self.word().is_empty() {
            return Err(self.expected("a label key"));
        }
        let key = self.take_word(names::key)?;
        if is_negated || matches!(self.token(), "" | ",") {
            let operator = if is_negated { Operator::DoesNotExist } else { Operator::Exists };
            return Ok(Requirement { key, operator, values: Vec::new() });
        }
        let (operator, values) = if self.take("in") {
            (Operator::In, self.set()?)
        } else if self.take("notin") {
            (Operator::NotIn, self.set()?)
        } else {
            (self.comparison()?, vec![self.take_word(names::value)?])
        };
        Ok(Requirement { key, operator, values })
    }

    /// Leaves the value to be taken.
    #[inline]
    fn comparison(&mut self) -> Result<Operator> {
        Ok(if self.take("=") {
            Operator::Equals
        } else if self.take("==") {
            Operator::DoubleEquals
        } else if self.take("!=") {
            Operator::NotEquals
        } else if self.take(">") {
            Operator::GreaterThan(self.integer()?)
        } else if self.take("<") {
            Operator::LessThan(self.integer()?)
        } else {
            return Err(self.expected("`=`, `==`, `!=`, `in`, `notin`, `>`, `<` or `,`"));
        })
    }

    #[inline]
    fn integer(&self) -> Result<i64> {
        self.word().parse().map_err(|_| self.expected("a 64-bit integer"))
    }

    /// Where a value is left out, as in `()` and `(a,)`, it is the empty one.
    #[inline]
    fn set(&mut self) -> Result<Vec<Str>> {
        self.expect("(", "`(`")?;
        let mut values = vec![self.take_word(names::value)?];
        while !self.take(")") {
            self.expect(",", "`,` or `)`")?;
            values.push(self.take_word(names::value)?);
        }
        values.sort_unstable();
        values.dedup();
        Ok(values)
    }

    /// The text up to the next sign or space, which may be empty.
    #[inline]
    fn word(&self) -> &'a str {
        let end = self.rest.find(|c| SIGNS.contains(&c) || SPACES.contains(&c));
        &self.rest[..end.unwrap_or(self.rest.len())]
    }

    /// The next sign or word. It is empty at the end.
    #[inline]
    fn token(&self) -> &'a str {
        match self.rest.as_bytes() {
            [b'=' | b'!', b'=', ..] => &self.rest[..2],
            _ if self.rest.starts_with(SIGNS) => &self.rest[..1],
            _ => self.word(),
        }
    }

    #[inline]
    fn skip(&mut self, token: &str) {
        self.rest = self.rest[token.len()..].trim_start_matches(SPACES);
    }

    #[inline]
    fn take(&mut self, token: &str) -> bool {
        let is_next = self.token() == token;
        if is_next {
            self.skip(token);
        }
        is_next
    }

    #[inline]
    fn take_word(&mut self, check: fn(&str) -> Result<Str>) -> Result<Str> {
        let word = check(self.word()).map_err(|error| self.here(error))?;
        self.skip(&word);
        Ok(word)
    }

    #[inline]
    fn expect(&mut self, token: &str, what: &str) -> Result<()> {
        if self.take(token) { Ok(()) } else { Err(self.expected(what)) }
    }

    #[inline]
    fn expected(&self, what: &str) -> Error {
        let found = match self.token() {
            "" => "its end".to_owned(),
            token => quote(token.as_bytes()).to_string(),
        };
        let message = format_args!("bad label selector: expected {what}, found {found}");
        self.here(Error::new(ErrorKind::Syntax, message))
    }

    fn here(&self, error: Error) -> Error {
        error.at(self.text.len() - self.rest.len()).in_text(self.text.as_bytes())
    }
}
