//! Looks into checked JSON text one level at a time, so that values keep their spelling.

use std::borrow::Cow;
use std::collections::BTreeMap;

use crate::Limits;
use crate::error::{Error, Result};
use crate::string::replace_bad_bytes;
use crate::syntax::json;
use crate::syntax::json::scan::Scanner;
use crate::syntax::json::text::write_string;

pub(super) type Members<'a> = BTreeMap<String, &'a [u8]>;

/// The members of `json`, if it is an object.
#[inline]
pub(super) fn members(json: &[u8]) -> Result<Option<Members<'_>>> {
    let named = |(key, value): (Cow<'_, [u8]>, _)| (replace_bad_bytes(&key).into_owned(), value);
    json::members(json).map(|members| members.map(|member| member.map(named)).collect()).transpose()
}

/// Whether two values are the same text, or strings that differ only in their escapes.
#[inline]
pub(super) fn are_alike(ours: &[u8], theirs: &[u8]) -> bool {
    #[inline]
    fn text(json: &[u8]) -> Option<Cow<'_, [u8]>> {
        json.starts_with(b"\"").then(|| Scanner::new(json).string().ok())?
    }
    ours == theirs || text(ours).is_some_and(|ours| Some(ours) == text(theirs))
}

/// Raw JSON can be nested deeper than a comparison, which recurses, has stack for.
pub(super) fn check_depth(json: &[u8]) -> Result<()> {
    Scanner::new(json).value_within(Limits::new().depth()).map(drop).map_err(Error::without_place)
}

/// The object `json` with each member passed through `edit`, which gives `None` to leave it out.
pub(super) fn edit_members<'a>(
    json: &'a [u8],
    mut edit: impl FnMut(&str, &'a [u8]) -> Result<Option<Cow<'a, [u8]>>>,
) -> Result<Vec<u8>> {
    let Some(members) = json::members(json) else { return Ok(json.to_vec()) };
    let mut out = vec![b'{'];
    for member in members {
        let (key, value) = member?;
        if let Some(value) = edit(&replace_bad_bytes(&key), value)? {
            write_string(&mut out, &key);
            out.push(b':');
            out.extend_from_slice(&value);
            out.push(b',');
        }
    }
    out.pop_if(|last| *last == b',');
    out.push(b'}');
    Ok(out)
}
