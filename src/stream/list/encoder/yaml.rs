use super::ListEncoder;
use crate::error::{Error, Result};
use crate::payload::encoder::Encodable;
use crate::syntax::yaml::{from_json, item_from_json};

impl ListEncoder {
    pub(super) fn around_yaml_items(&self) -> Result<(Vec<u8>, Vec<u8>)> {
        let mut empty = Vec::new();
        from_json(&self.empty_json()?, &mut empty).map_err(Error::without_place)?;
        // Only the list's own keys start a line. The first item brings this one with it.
        let lines: Vec<&[u8]> = empty.split_inclusive(|&byte| byte == b'\n').collect();
        let before = lines.iter().take_while(|line| !line.starts_with(b"items: ")).count();
        let after = lines.iter().skip(before + usize::from(self.count > 0));
        Ok((lines[..before].concat(), after.copied().flatten().copied().collect()))
    }

    pub(super) fn write_yaml_item(
        &self,
        out: &mut Vec<u8>,
        item: &dyn Encodable,
        scratch: &mut Vec<u8>,
    ) -> Result<()> {
        item_from_json(self.json_item(item, scratch)?, out).map_err(Error::without_place)
    }
}
