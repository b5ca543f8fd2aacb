//! Reads the fields of a protobuf payload in place, without decoding it.
//!
//! ```
//! # #[cfg(feature = "core")] {
//! use kubewire::api::core::v1::{Pod, PodList};
//!
//! let mut pod = Pod::default();
//! pod.metadata.name = "web".into();
//! let body = kubewire::protobuf::to_vec(&PodList::from_iter([pod.clone()]));
//!
//! let list = kubewire::protobuf::view::<PodList>(&body)?;
//! for item in list.items() {
//!     assert_eq!(item.metadata().name(), "web");
//!     assert!(item.spec().node_name().is_empty());
//!     assert_eq!(item.to_owned(), pod);
//! }
//! # }
//! # Ok::<(), kubewire::Error>(())
//! ```
//!
//! The payload is checked once, and is accepted exactly if a decode would accept it. After that no
//! accessor allocates, fails or panics. Each has the name of its field, and gives the value that
//! the field would have in the struct:
//!
//! | The field | Its accessor gives |
//! |---|---|
//! | A message, [`Str`](crate::Str), [`Quantity`](crate::Quantity), [`IntOrString`](crate::IntOrString), `Vec` or [`Map`](crate::Map) | A reference to its [`View`] |
//! | A number, a bool, a time or a duration | The value |
//! | `Bytes` or [`RawJson`](crate::RawJson) | A `&[u8]` |
//! | An `Option` | An `Option` of the same |

pub use crate::codec::view::{Entries, Items, View, Viewable};
pub use crate::payload::view::Checked;
