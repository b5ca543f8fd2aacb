use std::borrow::Cow;
use std::sync::Arc;

use lz4_flex::block;

use super::index::Listing;

/// Immutable bytes, which may be compressed.
pub(crate) struct Blob {
    /// An LZ4 block if it is shorter than `len`.
    stored: Box<[u8]>,
    len: usize,
    dictionary: Option<Arc<Blob>>,
    _listing: Option<Box<Listing>>,
}

impl Blob {
    /// A blob that has no dictionary and will be none.
    pub(crate) fn alone(bytes: &[u8]) -> Arc<Blob> {
        Delta::new(bytes, None).into_blob(None)
    }

    pub(super) fn plain(bytes: &[u8], listing: Option<Box<Listing>>) -> Arc<Blob> {
        Delta { stored: bytes.into(), len: bytes.len(), dictionary: None }.into_blob(listing)
    }

    /// The length of [`bytes`](Blob::bytes).
    pub(super) fn len(&self) -> usize {
        self.len
    }

    pub(super) fn is_compressed(&self) -> bool {
        self.stored.len() < self.len
    }

    pub(crate) fn bytes(&self) -> Cow<'_, [u8]> {
        if !self.is_compressed() {
            return Cow::Borrowed(&self.stored);
        }
        let dictionary = self.dictionary.as_deref().map(Blob::bytes).unwrap_or_default();
        let bytes = block::decompress_with_dict(&self.stored, self.len, &dictionary);
        Cow::Owned(bytes.expect("it was compressed with this dictionary"))
    }
}

/// Compressed bytes that may yet be dropped for better ones.
pub(super) struct Delta {
    stored: Box<[u8]>,
    len: usize,
    dictionary: Option<Arc<Blob>>,
}

impl Delta {
    pub(super) fn new(bytes: &[u8], dictionary: Option<Arc<Blob>>) -> Delta {
        let mut room = vec![0; block::get_maximum_output_size(bytes.len())];
        let size = match &dictionary {
            Some(dictionary) => {
                block::compress_into_with_dict(bytes, &mut room, &dictionary.bytes())
            }
            None => block::compress_into(bytes, &mut room),
        };
        // A copy, since shrinking `room` would leave a hole in the heap behind each blob.
        match size.ok().filter(|&size| size < bytes.len()) {
            Some(size) => Delta { stored: room[..size].into(), len: bytes.len(), dictionary },
            None => Delta { stored: bytes.into(), len: bytes.len(), dictionary: None },
        }
    }

    pub(super) fn size(&self) -> usize {
        self.stored.len()
    }

    pub(super) fn into_blob(self, listing: Option<Box<Listing>>) -> Arc<Blob> {
        let Delta { stored, len, dictionary } = self;
        Arc::new(Blob { stored, len, dictionary, _listing: listing })
    }
}
