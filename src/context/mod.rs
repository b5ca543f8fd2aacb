//! The state that decoders of every format share.

mod budget;
pub(crate) mod kept_manager;
mod sharing;
#[cfg(feature = "threads")]
mod threads;
mod values;

pub(crate) use self::sharing::FlatValue;
use self::sharing::Sharing;
use crate::schema::MessageInfo;
use crate::{Limits, Result};

/// A decoder's options, and what is left of its limits for the payload at hand.
#[derive(Clone, Default)]
pub struct Context {
    pub(crate) limits: Limits,
    pub(crate) strict: bool,
    pub(crate) skip_managed_fields: bool,
    /// Behind a thin pointer, since each packed object has it.
    #[cfg(feature = "ownership")]
    pub(crate) kept_manager: Option<std::sync::Arc<crate::Str>>,
    pub(crate) has_kept_unknown_protobuf: bool,
    pub(crate) shares_across_payloads: bool,
    /// The JSON at hand stands for CBOR, whose strings are any bytes, as those of protobuf are.
    pub(crate) strings_are_bytes: bool,
    sharing: Option<Box<Sharing>>,
    #[cfg(feature = "packed")]
    pub(crate) dictionaries: crate::dictionary::Dictionaries,
    /// Besides the calling thread.
    #[cfg(feature = "threads")]
    pub(crate) helpers: usize,
    /// How far the last number of a packed field ran past that field's end.
    pub(crate) packed_overrun: Option<usize>,
    input_address: usize,
    input_len: usize,
    depth_left: usize,
    memory_left: usize,
}

/// A payload this large is most likely a list, whose items have much in common.
const WORTH_SHARING: usize = 64 << 10;

impl Context {
    /// Starts on a payload, with the whole of each limit.
    #[inline]
    pub(crate) fn begin(&mut self, input: &[u8]) -> Result<()> {
        if !self.shares_across_payloads {
            self.sharing = (input.len() >= WORTH_SHARING).then(Box::default);
        } else if self.sharing.is_none() {
            self.sharing = Some(Box::default());
        }
        self.begin_unshared(input)
    }

    /// The same, for a payload that is known to have the type `table`, if there is one.
    #[inline]
    pub(crate) fn begin_as(&mut self, table: Option<&MessageInfo>, input: &[u8]) -> Result<()> {
        self.begin(input)?;
        if let Some(sharing) = &mut self.sharing {
            let kind = table.and_then(|table| table.kind.as_ref());
            sharing.is_within_one_object =
                !self.shares_across_payloads && kind.is_some_and(|it| !it.kind.ends_with("List"));
        }
        Ok(())
    }

    /// Starts on a payload without making the tables for sharing.
    #[inline]
    pub(crate) fn begin_unshared(&mut self, input: &[u8]) -> Result<()> {
        self.has_kept_unknown_protobuf = false;
        self.input_address = input.as_ptr().addr();
        self.input_len = input.len();
        self.depth_left = self.limits.depth();
        self.memory_left = self.limits.memory(input.len());
        self.limits.check_input_size(input.len())
    }

    /// Runs `read` for a value that is not kept, so that the shared values keep none of it alive.
    #[cfg(feature = "packed")]
    pub(crate) fn without_sharing<T>(&mut self, read: impl FnOnce(&mut Context) -> T) -> T {
        let sharing = self.sharing.take();
        let value = read(self);
        self.sharing = sharing;
        value
    }

    /// Where a part of the payload starts.
    pub(crate) fn offset_of(&self, part: &[u8]) -> usize {
        part.as_ptr().addr().saturating_sub(self.input_address).min(self.input_len)
    }

    /// Whether the items of a list are to be passed over unread.
    #[inline(always)]
    pub(crate) fn skips(&self, item: &MessageInfo) -> bool {
        self.skip_managed_fields && item.is_skippable
    }
}
