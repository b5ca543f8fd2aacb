//! Watches, and lists one item at a time, in the memory of one object.
//!
//! | Stream | Reading | Writing |
//! |---|---|---|
//! | A watch | [`WatchDecoder`] | [`WatchEncoder`] |
//! | The items of a list | [`ListDecoder`] | [`ListEncoder`] |
//! | Objects one after another | [`DocumentDecoder`] | [`Encoder`](crate::Encoder) |
//!
//! The decoders do no I/O: give them chunks that are cut anywhere. Each also makes an
//! [iterator](Reader) of an [`io::Read`](std::io::Read), and with the feature `tokio` is a codec
//! for tokio-util's `FramedRead`.
//!
//! An object that cannot be read is an error for that event or item alone: it has an
//! [`item`](crate::Error::item), and the stream goes on. Any other error ends the stream: malformed
//! JSON, a cut, or an event or object over [its limit](crate::Limits::with_frame_size). Offsets,
//! lines and columns count from the start of the stream.

mod boundary;
#[cfg(feature = "cbor")]
mod cbor;
mod documents;
mod event;
mod failed_item;
mod input;
mod list;
mod reader;
#[cfg(feature = "tokio")]
mod tokio;
mod watch;

pub use boundary::Boundary;
pub use documents::DocumentDecoder;
pub use event::{Bookmark, Event};
#[cfg(feature = "threads")]
pub use list::EncodedItem;
pub use list::{ListDecoder, ListEncoder, ListHead};
pub use reader::Reader;
pub use watch::{WatchDecoder, WatchEncoder};

pub use crate::error::FailedItem;
