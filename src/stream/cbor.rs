//! Takes apart maps that this crate has written.

use crate::error::Result;
use crate::syntax::cbor::Boundary;
use crate::syntax::cbor::head::Out;

/// One member of a map.
pub(super) struct Member<'a> {
    /// Where the value starts in the map.
    pub(super) value_offset: usize,
    key: &'a [u8],
    value: &'a [u8],
}

impl Member<'_> {
    /// `name` must be short enough for a head of one byte.
    pub(super) fn is(&self, name: &str) -> bool {
        self.key[1..] == *name.as_bytes()
    }

    /// The value, which must be a string.
    pub(super) fn text(&self) -> &[u8] {
        minicbor::Decoder::new(self.value).bytes().unwrap_or_default()
    }
}

/// The members of `map`, or none if it is something else.
pub(super) fn members(map: &[u8]) -> Result<Vec<Member<'_>>> {
    let mut decoder = minicbor::Decoder::new(map);
    let len = decoder.map().ok().flatten().unwrap_or(0);
    let (mut boundary, mut rest) = (Boundary::default(), &map[decoder.position().min(map.len())..]);
    let mut next = || -> Result<(usize, &[u8])> {
        let (offset, item);
        offset = map.len() - rest.len();
        (item, rest) = rest.split_at(boundary.find(rest)?.unwrap_or(rest.len()));
        Ok((offset, item))
    };
    (0..len)
        .map(|_| {
            let ((_, key), (value_offset, value)) = (next()?, next()?);
            Ok(Member { value_offset, key, value })
        })
        .collect()
}

pub(super) fn write_map(out: &mut Vec<u8>, members: &[Member<'_>]) {
    Out(out).map(members.len());
    for member in members {
        out.extend_from_slice(member.key);
        out.extend_from_slice(member.value);
    }
}
