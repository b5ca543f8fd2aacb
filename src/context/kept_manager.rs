//! The entries of managedFields that a decoder keeps although it skips the others.
//!
//! They lose their `fieldsType`. A server that is sent such entries takes them for damaged and keeps
//! its own, whereas it would take sound ones for the whole list, and forget every other manager.

use super::Context;
use crate::syntax::json::text::write_member;
use crate::syntax::json::{items, members, text_member};
use crate::syntax::protobuf::wire;

const MANAGER: u32 = 1;
pub(crate) const FIELDS_TYPE: u32 = 6;

impl Context {
    #[inline(always)]
    pub(crate) fn kept_manager(&self) -> Option<&[u8]> {
        #[cfg(feature = "ownership")]
        return self.kept_manager.as_deref().map(crate::Str::wire_bytes);
        #[cfg(not(feature = "ownership"))]
        None
    }

    /// Whether the protobuf of an entry is that of the kept manager.
    #[inline]
    pub(crate) fn keeps(&self, entry: &[u8]) -> bool {
        self.kept_manager().is_some_and(|kept| {
            let names = wire::fields(entry).map_while(Result::ok).filter(|it| it.number == MANAGER);
            names.last().and_then(|it| it.payload().ok()) == Some(kept)
        })
    }

    /// What is kept of an entry in protobuf.
    #[cfg(feature = "ownership")]
    #[inline]
    pub(crate) fn kept_protobuf(&self, mut entry: &[u8]) -> Option<Vec<u8>> {
        let mut kept = self.keeps(entry).then(Vec::new)?;
        while let Ok((field, rest)) = wire::next_field(entry) {
            if field.number != FIELDS_TYPE {
                kept.extend_from_slice(&entry[..entry.len() - rest.len()]);
            }
            entry = rest;
        }
        // Damage is left for the decoder to report.
        kept.extend_from_slice(entry);
        Some(kept)
    }

    /// What is kept of the whole list in JSON, which is never longer than that.
    #[inline]
    pub(crate) fn kept_json(&self, list: &[u8]) -> Option<Vec<u8>> {
        let (manager, mut kept) = (self.kept_manager()?, Vec::new());
        for entry in items(list).ok()?? {
            if text_member(entry, b"manager").is_some_and(|name| *name == *manager) {
                kept.push(if kept.is_empty() { b'[' } else { b',' });
                let start = kept.len();
                for (name, value) in members(entry)?.map_while(Result::ok) {
                    if *name != *b"fieldsType" {
                        write_member(&mut kept, &name, value);
                    }
                }
                kept[start] = b'{';
                kept.push(b'}');
            }
        }
        kept.push(b']');
        (2..=list.len()).contains(&kept.len()).then_some(kept)
    }
}
