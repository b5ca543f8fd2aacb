//! Items that are encoded on one thread, and put into their list on another.

use std::fmt;

use super::ListEncoder;
use crate::{Encode, Error, ErrorKind, Format, Result, Str};

/// An item that [`ListEncoder::encode_item`] has written, and that is not yet in its list.
pub struct EncodedItem {
    bytes: Vec<u8>,
    list: Identity,
}

/// All that an item's bytes depend on.
type Identity = (Format, [bool; 2], [Str; 2]);

impl ListEncoder {
    /// Does the work of [`append_item`](Self::append_item), which any thread may. Needs the feature
    /// `threads`.
    ///
    /// ```
    /// use kubewire::stream::{ListEncoder, ListHead};
    /// use kubewire::{Format, api::meta::v1::PartialObjectMetadata};
    ///
    /// let new = || ListEncoder::new(Format::Json, ListHead::of::<PartialObjectMetadata>());
    /// let item = std::thread::spawn(move || new().encode_item(&PartialObjectMetadata::default()));
    /// new().append_encoded(&mut Vec::new(), &item.join().unwrap()?)?;
    /// # Ok::<(), kubewire::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// Fails as `append_item` does.
    pub fn encode_item<T: Encode>(&self, item: &T) -> Result<EncodedItem> {
        // Most objects fit, and growing would copy each several times.
        let (mut bytes, mut scratch) = (Vec::new(), Vec::with_capacity(16 << 10));
        self.write_item(&mut bytes, item, &mut scratch)?;
        Ok(EncodedItem { bytes, list: self.identity() })
    }

    /// Writes an item that this encoder, or one like it, has [encoded](Self::encode_item) to the end
    /// of `buffer`. Needs the feature `threads`.
    ///
    /// # Errors
    ///
    /// Fails if the item was encoded for another format or kind of list, or if the list has ended.
    #[inline]
    pub fn append_encoded(&mut self, buffer: &mut Vec<u8>, item: &EncodedItem) -> Result<()> {
        self.append_with(buffer, |this, out| {
            if item.list != this.identity() {
                return Err(Error::new(ErrorKind::WrongKind, "it was encoded for another list"));
            }
            out.extend_from_slice(&item.bytes);
            Ok(())
        })
    }

    #[inline]
    fn identity(&self) -> Identity {
        let name = [&self.head.api_version, &self.head.kind].map(Str::clone);
        (self.encoder.format, [self.encoder.pretty, self.keeps_spelling], name)
    }
}

impl AsRef<[u8]> for EncodedItem {
    fn as_ref(&self) -> &[u8] {
        &self.bytes
    }
}

impl fmt::Debug for EncodedItem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("EncodedItem").field("len", &self.bytes.len()).finish_non_exhaustive()
    }
}
