use super::{Layout, ListEncoder, ListHead};
use crate::Format;
use crate::context::Context;
use crate::error::Result;
use crate::payload::encoder::Encodable;
use crate::syntax::json::text::{write_indented, write_string};

impl ListEncoder {
    #[inline]
    pub(super) fn around_json_items(&self) -> Result<(Vec<u8>, Vec<u8>)> {
        let (before, after) = self.around_items_value()?;
        let (mut start, mut end) = (Vec::new(), Vec::new());
        self.append_json(&mut start, &before, 0);
        match self.count {
            0 => self.append_json(&mut end, &[self.no_items(), &after].concat(), 1),
            _ => self.append_json(&mut end, &[b"]", &*after].concat(), 2),
        }
        end.extend((!self.encoder.pretty).then_some(b'\n'));
        Ok((start, end))
    }

    #[inline]
    pub(super) fn write_json_item(
        &self,
        out: &mut Vec<u8>,
        item: &dyn Encodable,
        scratch: &mut Vec<u8>,
    ) -> Result<()> {
        self.append_json(out, self.json_item(item, scratch)?, 2);
        Ok(())
    }

    /// The compact JSON of the list if it had no items.
    #[cfg(any(feature = "yaml", feature = "cbor"))]
    pub(super) fn empty_json(&self) -> Result<Vec<u8>> {
        let (before, after) = self.around_items_value()?;
        Ok([&before, self.no_items(), &after].concat())
    }

    pub(super) fn append_json(&self, out: &mut Vec<u8>, json: &[u8], depth: usize) {
        if self.encoder.pretty {
            write_indented(out, json, depth);
        } else {
            out.extend_from_slice(json);
        }
    }

    fn no_items(&self) -> &'static [u8] {
        if matches!(self.layout, Layout::MetadataOnly { .. }) { b"null" } else { b"[]" }
    }

    /// The compact JSON before and after the value of `items`.
    #[inline]
    fn around_items_value(&self) -> Result<(Vec<u8>, Vec<u8>)> {
        let ListHead { api_version, kind, metadata, unknown_fields, spelling } = &self.head;
        let (mut before, after) = if self.keeps_spelling && !spelling.is_empty() {
            (spelling.before_items.clone(), &*spelling.after_items)
        } else {
            let mut before = json_name(api_version, kind);
            before.extend_from_slice(br#""metadata":"#);
            metadata.write_json(&mut before)?;
            (before, unknown_fields.json())
        };
        before.extend_from_slice(br#","items":"#);
        before[0] = b'{';
        Ok((before, [after, b"}"].concat()))
    }

    /// The compact JSON of an item, which says what it is only where the list's kind does not.
    #[inline]
    pub(super) fn json_item<'s>(
        &self,
        item: &dyn Encodable,
        scratch: &'s mut Vec<u8>,
    ) -> Result<&'s [u8]> {
        match (self.encoder.format, self.encoder.pretty) {
            (Format::Yaml, _) | (Format::Json, true) => item.write_json_to_indent(scratch)?,
            _ => item.write_json(scratch)?,
        }
        if self.layout.is_v1beta1() {
            // One struct serves both versions, and names the newer.
            let own_name = json_name("meta.k8s.io/v1", &self.item_type.kind);
            if scratch.starts_with(&own_name) {
                scratch.splice(..own_name.len(), self.json_name.iter().copied());
            }
        }
        if !self.names_items() {
            return Ok(scratch);
        }
        if scratch.starts_with(&self.json_name) {
            let rest = &mut scratch[self.json_name.len() - 1..];
            rest[0] = b'{';
            return Ok(rest);
        }
        if scratch.starts_with(br#"{"kind":"#) {
            self.check_item(&crate::codec::json::type_meta::probe(scratch, &Context::default())?)?;
        }
        Ok(scratch)
    }
}

/// The start of an object that says what it is, with the comma after it.
pub(super) fn json_name(api_version: &str, kind: &str) -> Vec<u8> {
    let mut json = br#"{"kind":"#.to_vec();
    write_string(&mut json, kind.as_bytes());
    json.extend_from_slice(br#","apiVersion":"#);
    write_string(&mut json, api_version.as_bytes());
    json.push(b',');
    json
}
