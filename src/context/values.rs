//! Makes values from the input's bytes: within the budget, and shared where that is on.

use bytes::Bytes;

use super::sharing::{Run, Sighting};
use super::{Context, FlatValue};
use crate::string::INLINE_CAPACITY;
use crate::value::Spelling;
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

    #[cold]
    pub(crate) fn keep_spelling(
        &mut self,
        spelling: Spelling<'_>,
        of: &mut Quantity,
    ) -> Result<()> {
        *of = of.spelled(spelling);
        match of.stored_bytes().len() {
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

    /// The map of `count` protobuf entries in a row: an earlier one of the same bytes, or else what
    /// `read` makes of them.
    #[inline]
    pub(crate) fn map_of_run<V: FlatValue>(
        &mut self,
        bytes: &[u8],
        first_len: usize,
        count: usize,
        read: impl FnOnce(&mut Context) -> Option<Map<V>>,
    ) -> Option<Map<V>> {
        let sighting = self.sharing.as_mut().map(|sharing| sharing.run(bytes, first_len, count));
        if let Some(Sighting::Kept(map, cost)) = sighting {
            return self.charge(cost).ok().map(|()| map);
        }
        let before = self.memory_left;
        let mut map = self.attempt(read)?;
        if let (Some(Sighting::Second(hash)), Some(sharing)) = (sighting, &mut self.sharing) {
            map = map.into_shared();
            let cost = before - self.memory_left;
            sharing.keep_run(hash, Run { bytes: bytes.into(), first_len, map: map.clone(), cost });
        }
        Some(map)
    }

    #[inline(never)]
    fn read_any_text(&mut self, bytes: &[u8], target: &mut Str) -> Result<()> {
        self.charge_shared(bytes.len())?;
        match &mut self.sharing {
            Some(sharing) if bytes.len() > INLINE_CAPACITY => sharing.set_text(bytes, target),
            _ => target.set_wire(bytes),
        }
        if !target.is_utf8() {
            self.charge_shared(64 + target.len())?;
        }
        Ok(())
    }
}
