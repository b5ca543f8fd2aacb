//! JSON that no schema describes.

use std::collections::BTreeSet;

use ::arbitrary::{Arbitrary, Result, Unstructured};

use super::scalars;
use crate::syntax::json::text::{write_float, write_int, write_str};
use crate::{RawJson, Str};

const MOST_LEVELS: usize = 3;

/// Spelled as Go spells it, with sorted keys, so that a pass through any format leaves it as it is.
impl<'a> Arbitrary<'a> for RawJson {
    fn arbitrary(u: &mut Unstructured<'a>) -> Result<RawJson> {
        let mut json = Vec::new();
        write_value(&mut json, u, MOST_LEVELS)?;
        Ok(RawJson::from_checked(&json))
    }
}

fn write_value(out: &mut Vec<u8>, u: &mut Unstructured<'_>, levels_left: usize) -> Result<()> {
    match u.int_in_range(0..=if levels_left == 0 { 4 } else { 7 })? {
        0 => out.extend_from_slice(b"null"),
        1 => out.extend_from_slice(if u.arbitrary()? { b"true" } else { b"false" }),
        2 => write_int(out, scalars::int64(u)?),
        3 => write_float(out, f64::from(scalars::int32(u)?) / 4.0),
        4 => write_str(out, &u.arbitrary()?),
        5 => {
            out.push(b'[');
            for index in 0..scalars::length(u)? {
                out.extend((index > 0).then_some(b','));
                write_value(out, u, levels_left - 1)?;
            }
            out.push(b']');
        }
        _ => {
            let keys = (0..scalars::length(u)?).map(|_| u.arbitrary());
            let keys: BTreeSet<Str> = keys.collect::<Result<_>>()?;
            out.push(b'{');
            for (index, key) in keys.iter().enumerate() {
                out.extend((index > 0).then_some(b','));
                write_str(out, key);
                out.push(b':');
                write_value(out, u, levels_left - 1)?;
            }
            out.push(b'}');
        }
    }
    Ok(())
}
