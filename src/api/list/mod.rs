mod long;

use self::long::LONG;
use super::message::message;
use super::meta::v1::ListMeta;
use crate::codec::protobuf::{Fields, LongList, Source, Wire};
use crate::reflect::{Mut, Ref, Reflect, Value};
use crate::schema::MessageInfo;
use crate::syntax::protobuf::sink::Sink;
use crate::{Resource, UnknownFields};

/// The list kind of `T`. Each has an alias: `PodList` is `List<Pod>`.
///
/// ```
/// # #[cfg(feature = "core")] {
/// use kubewire::api::core::v1::PodList;
///
/// let body = br#"{"metadata":{"continue":"next"},"items":[{"metadata":{"name":"web"}}]}"#;
/// let page: PodList = kubewire::from_slice(body)?;
/// assert_eq!(page.metadata.continue_, "next");
/// for pod in &page {
///     assert_eq!(pod.metadata.name, "web");
/// }
/// # }
/// # Ok::<(), kubewire::Error>(())
/// ```
#[derive(Clone, Default, PartialEq)]
pub struct List<T> {
    /// The resource version of the list, and the token for its next page.
    pub metadata: ListMeta,
    /// The objects.
    pub items: Vec<T>,
    /// Fields that this schema does not know.
    pub unknown_fields: UnknownFields,
}

/// A kind that has a [`List`].
pub trait Listable: Resource {
    /// The kind of the list.
    const LIST_KIND: &'static str;

    #[doc(hidden)]
    fn list_table() -> &'static MessageInfo;
}

macro_rules! listable {
    ($type:ty, $kind:expr, $table:expr) => {
        impl $crate::Listable for $type {
            const LIST_KIND: &'static str = $kind;

            #[inline]
            fn list_table() -> &'static $crate::schema::MessageInfo {
                $table
            }
        }
    };
}
pub(crate) use listable;

message!(<T: Listable> for List<T>, T::PACKAGE, T::LIST_KIND, T::list_table());

impl<T: Listable> Resource for List<T> {
    const GROUP: &'static str = T::GROUP;
    const VERSION: &'static str = T::VERSION;
    const API_VERSION: &'static str = T::API_VERSION;
    const KIND: &'static str = T::LIST_KIND;
}

impl<T: Listable> Reflect for List<T> {
    fn field(&self, index: usize) -> Ref<'_> {
        if index == 0 { self.metadata.view() } else { self.items.view() }
    }

    fn field_mut(&mut self, index: usize) -> Mut<'_> {
        if index == 0 { self.metadata.view_mut() } else { self.items.view_mut() }
    }

    fn set_fields(&self) -> u64 {
        1 | u64::from(self.items.is_set()) << 1
    }
}

impl<T: Listable> Fields for List<T> {
    #[inline]
    fn merge_known<S: Source>(&mut self, input: &mut S) {
        input.field(1, 0b01, &mut self.metadata);
        input.items(2, 0b10, &mut self.items);
    }

    #[inline]
    fn put_known<S: Sink>(&self, out: S) -> S {
        self.metadata.put(1, self.items.put(2, out))
    }

    #[inline]
    fn as_long_list(&self) -> Option<&dyn LongList> {
        (self.items.len() >= LONG).then_some(self)
    }
}

impl<T> List<T> {
    /// Iterates over the objects.
    pub fn iter(&self) -> std::slice::Iter<'_, T> {
        self.items.iter()
    }

    /// Iterates over the objects, to change them.
    pub fn iter_mut(&mut self) -> std::slice::IterMut<'_, T> {
        self.items.iter_mut()
    }
}

impl<T> FromIterator<T> for List<T> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> List<T> {
        let items = items.into_iter().collect();
        List { metadata: ListMeta::default(), items, unknown_fields: UnknownFields::default() }
    }
}

impl<T> IntoIterator for List<T> {
    type Item = T;
    type IntoIter = std::vec::IntoIter<T>;

    fn into_iter(self) -> Self::IntoIter {
        self.items.into_iter()
    }
}

impl<'a, T> IntoIterator for &'a List<T> {
    type Item = &'a T;
    type IntoIter = std::slice::Iter<'a, T>;

    fn into_iter(self) -> Self::IntoIter {
        self.items.iter()
    }
}

impl<'a, T> IntoIterator for &'a mut List<T> {
    type Item = &'a mut T;
    type IntoIter = std::slice::IterMut<'a, T>;

    fn into_iter(self) -> Self::IntoIter {
        self.items.iter_mut()
    }
}
