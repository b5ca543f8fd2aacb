//! Finds the unknown protobuf fields that a server would lose by some JSON, which cannot carry them.

use std::collections::HashMap;

use memchr::memmem;

use super::complete::UNKNOWN_PROTOBUF;
use crate::Str;
use crate::error::{Error, ErrorKind, Result, Segment, at_index};
use crate::string::replace_bad_bytes;
use crate::syntax::json::{items, members};

/// What the JSON takes the place of on a server.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Replaces {
    /// Only the lists in it. Its objects are merged.
    Lists,
    Everything,
}

/// `sent` is all or part of a value, and `complete` is that value's [JSON](super::complete).
pub(crate) fn check(sent: &[u8], complete: &[u8], replaces: Replaces) -> Result<()> {
    if memmem::find(complete, UNKNOWN_PROTOBUF.as_bytes()).is_none() {
        return Ok(());
    }
    if let (Some(sent), Some(complete)) = (items(sent)?, items(complete)?) {
        return sent.into_iter().zip(complete).enumerate().try_for_each(|(index, (sent, item))| {
            check(sent, item, Replaces::Everything).map_err(at_index(index))
        });
    }
    let (Some(sent), Some(complete)) = (members(sent), members(complete)) else { return Ok(()) };
    let sent: HashMap<_, _> = sent.collect::<Result<_>>()?;
    for member in complete {
        let (key, value) = member?;
        if *key == *UNKNOWN_PROTOBUF.as_bytes() && replaces == Replaces::Everything {
            return Err(lost(&replace_bad_bytes(value)));
        } else if let Some(sent) = sent.get(&key) {
            let checked = check(sent, value, replaces);
            checked.map_err(|error| error.within(Segment::Field(Str::from_wire(&key))))?;
        }
    }
    Ok(())
}

fn lost(number: &str) -> Error {
    let message = format_args!(
        "JSON cannot carry the unknown protobuf field {number}, so a server would drop it; read the \
         object as JSON to keep it, or call `discard_unknown_fields` to let it go"
    );
    Error::new(ErrorKind::Unsupported, message)
}
