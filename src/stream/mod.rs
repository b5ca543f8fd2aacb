//! Watches, and lists one item at a time, in the memory of one object.
//!
//! | | Watch | List |
//! |---|---|---|
//! | From chunks, without I/O | [`WatchDecoder`] | [`ListDecoder`] |
//! | From an [`io::Read`](std::io::Read) | [`WatchReader`] | [`ListReader`] |
//!
//! An object that cannot be read is an error for that event or item alone: it has an
//! [`item`](crate::Error::item), and the stream goes on. Any other error ends the stream. Offsets,
//! lines and columns count from the start of the stream.

mod event;
mod failed_item;
mod input;
mod json_value;
mod list;
mod reader;
mod watch;

pub use event::{Bookmark, Event};
pub use failed_item::FailedItem;
pub use list::{ListDecoder, ListHead};
pub use reader::{ListReader, WatchReader};
pub use watch::WatchDecoder;
