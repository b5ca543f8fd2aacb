//! The state that decoders of every format share.

use bytes::Bytes;

use crate::error::{Error, Result};
use crate::error::limits;
use crate::error::limits::Limits;
use crate::schema::MessageInfo;
use self::sharing::Sharing;
use crate::string::{INLINE_CAPACITY, Str};
use crate::value::{Map, Quantity, RawJson};

/// A decoder's options, and what is left of its limits for the payload at hand.
#[derive(Clone, Default)]
pub struct Context {
    pub(crate) limits: Limits,
    pub(crate) strict: bool,
    pub(crate) skip_managed_fields: bool,
    pub(crate) has_kept_unknown_protobuf: bool,
    pub(crate) shares_across_payloads: bool,
    /// The JSON at hand stands for CBOR, whose strings are any bytes, as those of protobuf are.
    pub(crate) strings_are_bytes: bool,
    sharing: Option<Box<Sharing>>,
    /// How far the last number of a packed field ran past that field's end.
    pub(crate) packed_overrun: Option<usize>,
    input_address: usize,
    input_len: usize,
    depth_left: usize,
    memory_left: usize,
}

/// The two counters in front of an allocated `Str` or `RawJson`.
const SHARED_HEADER: usize = 2 * size_of::<usize>();

/// A payload this large is most likely a list, whose items have much in common.
const WORTH_SHARING: usize = 64 << 10;

impl Context {
    /// Starts on a payload, with the whole of each limit.
    #[inline]
    pub(crate) fn begin(&mut self, input: &[u8]) -> Result<()> {
        self.has_kept_unknown_protobuf = false;
        self.input_address = input.as_ptr().addr();
        self.input_len = input.len();
        self.depth_left = self.limits.depth();
        self.memory_left = self.limits.memory(input.len());
        if !self.shares_across_payloads {
            self.sharing = (input.len() >= WORTH_SHARING).then(Box::default);
        } else if self.sharing.is_none() {
            self.sharing = Some(Box::default());
        }
        self.limits.check_input_size(input.len())
    }

    /// Runs `read`, and takes back what it used of the limits if it gives nothing.
    pub(crate) fn attempt<T>(&mut self, read: impl FnOnce(&mut Context) -> Option<T>) -> Option<T> {
        let before = (self.depth_left, self.memory_left);
        let value = read(self);
        if value.is_none() {
            (self.depth_left, self.memory_left) = before;
        }
        value
    }

    /// Where a part of the payload starts.
    pub(crate) fn offset_of(&self, part: &[u8]) -> usize {
        part.as_ptr().addr().saturating_sub(self.input_address).min(self.input_len)
    }

    /// Goes down a level. Pair it with [`Context::leave`], except after an error.
    #[inline(always)]
    pub(crate) fn enter(&mut self) -> Result<()> {
        match self.depth_left.checked_sub(1) {
            Some(left) => self.depth_left = left,
            None => return Err(self.too_deep()),
        }
        Ok(())
    }

    #[inline(always)]
    pub(crate) fn leave(&mut self) {
        self.depth_left += 1;
    }

    #[inline]
    pub(crate) fn depth_left(&self) -> usize {
        self.depth_left
    }

    #[cold]
    pub(crate) fn too_deep(&self) -> Error {
        limits::too_deep(self.limits.depth())
    }

    /// Accounts for memory, before it is allocated.
    #[inline(always)]
    pub(crate) fn charge(&mut self, bytes: usize) -> Result<()> {
        match self.memory_left.checked_sub(bytes) {
            Some(left) => self.memory_left = left,
            None => return Err(self.out_of_memory()),
        }
        Ok(())
    }

    #[inline]
    pub(crate) fn charge_shared(&mut self, len: usize) -> Result<()> {
        self.charge(SHARED_HEADER + len)
    }

    #[cold]
    fn out_of_memory(&self) -> Error {
        limits::out_of_memory(self.limits.memory(self.input_len))
    }

    /// Makes room for `wanted` more items: exactly in an empty list, else by at least doubling.
    #[inline]
    pub(crate) fn grow<T>(&mut self, list: &mut Vec<T>, wanted: usize) -> Result<()> {
        let additional = wanted.max(list.len());
        self.charge(additional.saturating_mul(size_of::<T>()))?;
        if list.capacity() == 0 {
            *list = Vec::with_capacity(additional);
        } else {
            list.reserve_exact(additional);
        }
        Ok(())
    }

    /// Makes room for `count` more entries.
    #[inline]
    pub(crate) fn reserve_entries<V>(&mut self, map: &mut Map<V>, count: usize) -> Result<()> {
        self.charge(count.saturating_mul(size_of::<(Str, V)>()))?;
        map.reserve(count);
        Ok(())
    }

    /// A zero value under `key`, in place of any earlier one.
    #[inline]
    pub(crate) fn new_entry<'m, V: Default>(
        &mut self,
        map: &'m mut Map<V>,
        key: Str,
    ) -> Result<&'m mut V> {
        match map.spare_room() {
            Some(0) => self.reserve_entries(map, map.len().max(1))?,
            Some(_) => {}
            // The nodes of a tree, and a shared map's copy, may be half empty.
            None => self.charge(2 * size_of::<(Str, V)>())?,
        }
        let (value, was_present) = map.slot(key);
        if was_present {
            *value = V::default();
        }
        Ok(value)
    }

    /// Whether the items of a list are to be passed over unread.
    #[inline(always)]
    pub(crate) fn skips(&self, item: &MessageInfo) -> bool {
        std::ptr::eq(item, &crate::api::meta::v1::info::MANAGED_FIELDS_ENTRY)
            && self.skip_managed_fields
    }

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
