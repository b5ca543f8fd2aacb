//! Finds the unknown protobuf fields that a server would lose by some JSON, which cannot carry them.

use std::collections::HashMap;

use memchr::memmem;

use super::complete::UNKNOWN_PROTOBUF;
use crate::Str;
use crate::error::{Error, ErrorKind, Path, Result, Segment};
use crate::syntax::json::{items, members};

/// What the JSON takes the place of on a server.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Replaces {
    /// Only the lists in it. Its objects are merged.
    Lists,
    Everything,
}

/// `sent` is all or part of a value, and `complete` is that value's [JSON](super::complete).
#[inline]
pub(crate) fn check(sent: &[u8], complete: &[u8], replaces: Replaces) -> Result<()> {
    let Some(path) = first_lost(sent, complete, replaces) else { return Ok(()) };
    let message = format_args!(
        "JSON cannot carry the unknown protobuf field {path}, so a server would drop it; read the \
         object as JSON to keep it, or call `discard_unknown_fields` to let it go"
    );
    Err(Error::new(ErrorKind::Unsupported, message))
}

/// The path ends in the field's number.
#[inline]
pub(crate) fn first_lost(sent: &[u8], complete: &[u8], replaces: Replaces) -> Option<Path> {
    memmem::find(complete, UNKNOWN_PROTOBUF.as_bytes())?;
    let (mut path, step) = if let Some(sent) = items(sent).ok()? {
        let mut pairs = sent.into_iter().zip(items(complete).ok()??).enumerate();
        pairs.find_map(|(index, (sent, item))| {
            Some((first_lost(sent, item, Replaces::Everything)?, Segment::Index(index)))
        })?
    } else {
        let sent: HashMap<_, _> = members(sent)?.map_while(Result::ok).collect();
        members(complete)?.map_while(Result::ok).find_map(|(key, value)| {
            let step = |name| Segment::Field(Str::from_wire(name));
            if *key == *UNKNOWN_PROTOBUF.as_bytes() && replaces == Replaces::Everything {
                return Some((Path::default(), step(value)));
            }
            Some((first_lost(sent.get(&key)?, value, replaces)?, step(&key)))
        })?
    };
    path.prepend(step);
    Some(path)
}
