use super::ListEncoder;
use crate::Str;
use crate::error::Result;
use crate::payload::encoder::Encodable;
use crate::schema::type_meta::TypeMeta;
use crate::stream::cbor::{Member, members, write_map};
use crate::syntax::cbor::head::Out;
use crate::syntax::format::CBOR_PREFIX;

impl ListEncoder {
    pub(super) fn around_cbor_items(&self) -> Result<(Vec<u8>, Vec<u8>)> {
        let mut empty = Vec::new();
        crate::syntax::cbor::from_json(&mut empty, &self.empty_json()?)?;
        let items = members(&empty)?.into_iter().find(|member| member.is("items"));
        let (before, after) = empty.split_at(items.map_or(0, |items| items.value_offset));
        let mut start = [CBOR_PREFIX, before].concat();
        if self.count > 0 {
            Out(&mut start).array(self.count);
        }
        // An empty array and null each take one byte.
        Ok((start, after[usize::from(self.count > 0)..].to_vec()))
    }

    pub(super) fn write_cbor_item(
        &self,
        out: &mut Vec<u8>,
        item: &dyn Encodable,
        scratch: &mut Vec<u8>,
    ) -> Result<()> {
        if self.layout.is_v1beta1() {
            return crate::syntax::cbor::from_json(out, self.json_item(item, scratch)?);
        }
        if !self.names_items() {
            return item.write_cbor(out);
        }
        item.write_cbor(scratch)?;
        let (names, others): (Vec<Member<'_>>, _) = members(scratch)?
            .into_iter()
            .partition(|member| member.is("kind") || member.is("apiVersion"));
        if let [kind, api_version] = &names[..] {
            let [kind, api_version] = [kind, api_version].map(|name| Str::from_wire(name.text()));
            self.check_item(&TypeMeta { api_version, kind })?;
            write_map(out, &others);
        } else {
            out.extend_from_slice(scratch);
        }
        Ok(())
    }
}
