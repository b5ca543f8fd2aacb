use std::fmt;

use super::quote;
use crate::Str;

/// The way from an object to one of its values.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct Path {
    /// Built while a decoder returns, so the last step comes first.
    innermost_first: Vec<Segment>,
}

/// One step of a [`Path`].
#[derive(Clone, PartialEq)]
#[cfg_attr(feature = "arbitrary", derive(Eq, PartialOrd, Ord))]
pub(crate) enum Segment {
    Field(Str),
    Index(usize),
    Key(Str),
}

impl Segment {
    pub(crate) fn field(name: &str) -> Segment {
        Segment::Field(name.into())
    }

    /// Reads the text of a path, up to a key that needed an escape.
    #[cfg(any(feature = "arbitrary", feature = "yaml"))]
    pub(crate) fn all_of(mut path: &str) -> Vec<Segment> {
        let next = || {
            let (segment, rest) = if let Some(rest) = path.strip_prefix("[\"") {
                let (key, rest) = rest.split_once("\"]").filter(|(key, _)| !key.contains('\\'))?;
                (Segment::Key(key.into()), rest)
            } else if let Some(rest) = path.strip_prefix('[') {
                let (index, rest) = rest.split_once(']')?;
                (Segment::Index(index.parse().ok()?), rest)
            } else {
                let (name, rest) = path.split_at(path.find(['.', '[']).unwrap_or(path.len()));
                ((!name.is_empty()).then(|| Segment::field(name))?, rest)
            };
            path = rest.strip_prefix('.').unwrap_or(rest);
            Some(segment)
        };
        std::iter::from_fn(next).collect()
    }
}

impl Path {
    pub(crate) fn is_empty(&self) -> bool {
        self.innermost_first.is_empty()
    }

    pub(crate) fn prepend(&mut self, segment: Segment) {
        self.innermost_first.push(segment);
    }

    pub(crate) fn segments(&self) -> impl Iterator<Item = &Segment> {
        self.innermost_first.iter().rev()
    }

    /// The path without its middle, if it is too long to read.
    pub(crate) fn abridged(&self) -> String {
        const EACH_END: usize = 12;
        let segments = &self.innermost_first;
        if segments.len() <= 3 * EACH_END {
            return self.to_string();
        }
        let part = |segments: &[Segment]| Path { innermost_first: segments.to_vec() };
        let (head, tail) = (&segments[segments.len() - EACH_END..], &segments[..EACH_END]);
        format!("{} ... {}", part(head), part(tail))
    }
}

fn is_plain(name: &str) -> bool {
    let is_plain_byte = |byte: u8| byte.is_ascii_alphanumeric() || b"$-_".contains(&byte);
    (1..100).contains(&name.len()) && name.bytes().all(is_plain_byte)
}

impl fmt::Display for Path {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (position, segment) in self.segments().enumerate() {
            match segment {
                Segment::Field(name) if is_plain(name) && position == 0 => f.write_str(name)?,
                Segment::Field(name) if is_plain(name) => write!(f, ".{name}")?,
                Segment::Field(key) | Segment::Key(key) => {
                    write!(f, "[{}]", quote(key.wire_bytes()))?;
                }
                Segment::Index(index) => write!(f, "[{index}]")?,
            }
        }
        Ok(())
    }
}
