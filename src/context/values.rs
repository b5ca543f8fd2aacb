//! Makes values from the input's bytes: within the budget, and shared where that is on.

use bytes::Bytes;

use super::Context;
use crate::string::INLINE_CAPACITY;
use crate::{Map, Quantity, RawJson, Result, Str};

impl Context {
    /// Sets `target` to a string of the input.
    #[inline(always)]
    pub(crate) fn read_text(&mut self, bytes: &[u8], target: &mut Str) -> Result<()> {
        if target.set_short_ascii(bytes) { Ok(()) } else { self.read_any_text(bytes, target) }
    }

    #[inline]
    pub(crate) fn read_quantity(&mut self, text: &[u8], target: &mut Quantity) -> Result<()> {
        *target = Quantity::parse(text)?;
        match target.wire_bytes().len() {
            ..=INLINE_CAPACITY => Ok(()),
            len => self.charge_shared(len),
        }
    }

    pub(crate) fn read_raw_json(&mut self, bytes: &[u8]) -> Result<RawJson> {
        self.charge_shared(bytes.len())?;
        Ok(match &mut self.sharing {
            Some(sharing) => sharing.raw_json(bytes),
            None => RawJson::from_wire(bytes),
        })
    }

    pub(crate) fn read_bytes(&mut self, bytes: &[u8]) -> Result<Bytes> {
        self.charge(bytes.len())?;
        Ok(Bytes::copy_from_slice(bytes))
    }

    #[inline]
    pub(crate) fn shares(&self) -> bool {
        self.sharing.is_some()
    }

    /// Takes a map that has been read whole.
    #[inline]
    pub(crate) fn share_map<V: 'static>(&mut self, map: &mut Map<V>) {
        if let Some(sharing) = &mut self.sharing {
            sharing.map(map);
        }
    }

    #[inline(never)]
    fn read_any_text(&mut self, bytes: &[u8], target: &mut Str) -> Result<()> {
        self.charge_shared(bytes.len())?;
        *target = match &mut self.sharing {
            Some(sharing) if bytes.len() > INLINE_CAPACITY => sharing.text(bytes),
            _ => Str::from_wire(bytes),
        };
        if !target.is_utf8() {
            self.charge_shared(64 + target.len())?;
        }
        Ok(())
    }
}
