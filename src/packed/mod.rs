//! Objects that are kept as compressed bytes.

mod marks;
mod metadata;
mod pack;
mod secrecy;
mod source;

use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;

use self::source::{Source, Spelling};
use crate::api::meta::v1::ObjectMeta;
use crate::codec::serde::short_name;
use crate::context::Context;
use crate::dictionary::Blob;
use crate::syntax::protobuf::sink::Payload;
use crate::{Decode, Limits, Message, View};

/// An immutable object in a fraction of the memory: a pod takes under a kilobyte. A clone shares it.
///
/// ```
/// # #[cfg(feature = "core")] {
/// use kubewire::{Decoder, Packed, api::core::v1::Pod};
///
/// let body = br#"{"metadata": {"name": "web"}, "spec": {"nodeName": "a"}}"#;
/// let mut decoder = Decoder::for_cache();
/// let pod: Packed<Pod> = decoder.decode(body)?;
/// assert!(pod.view(|pod| pod.spec().node_name() == "a"));
/// assert_eq!(pod.unpack(), decoder.decode::<Pod>(body)?);
/// # }
/// # Ok::<(), kubewire::Error>(())
/// ```
///
/// Every decoder and stream gives it, from any format, and refuses just what it would refuse as a
/// `K`. That can be any [`Decode`] type, so k8s-openapi's types and custom resources are
/// `Packed<Serde<T>>`.
///
/// Keep one [`Decoder`](crate::Decoder) for all of a cache. It compresses each object with a similar
/// one that is still alive as the dictionary, and a dictionary is freed with its last user. An
/// object that may hold a Secret's data neither has a dictionary nor is one.
///
/// `Debug` shows the type, the namespace and the name.
pub struct Packed<K> {
    record: Record,
    object: PhantomData<fn() -> K>,
}

/// What a [`Packed`] is, whatever its type.
#[derive(Clone)]
struct Record {
    blob: Arc<Blob>,
    spelling: Spelling,
    /// False for a kind that is known to have no `ObjectMeta`.
    has_metadata: bool,
    skips_managed_fields: bool,
    #[cfg(feature = "ownership")]
    kept_manager: Option<Arc<crate::Str>>,
    strings_are_bytes: bool,
}

impl Record {
    /// The state in which `input` reads as it did when it was packed.
    fn context(&self, input: &[u8]) -> Context {
        let mut cx = unlimited(input);
        cx.skip_managed_fields = self.skips_managed_fields;
        #[cfg(feature = "ownership")]
        cx.kept_manager.clone_from(&self.kept_manager);
        cx.strings_are_bytes = self.strings_are_bytes;
        cx
    }

    fn metadata(&self) -> ObjectMeta {
        if !self.has_metadata {
            return ObjectMeta::default();
        }
        let bytes = self.blob.bytes();
        let source = Source::from_record(self.spelling, &bytes);
        metadata::read(source.format, source.message(), || self.context(&bytes))
    }
}

/// For bytes that have been held to a decoder's limits already.
fn unlimited(input: &[u8]) -> Context {
    let mut cx = Context::default();
    let most = usize::MAX;
    cx.limits = Limits::new().with_input_size(most).with_depth(most).with_memory(most);
    let _is_within_any_size = cx.begin(input);
    cx
}

impl<K: Decode> Packed<K> {
    /// Returns the object, equal to what the same decoder would have given as a `K`.
    ///
    /// # Panics
    ///
    /// If `K` is a [`Serde`](crate::Serde) type that refuses what it has accepted before.
    pub fn unpack(&self) -> K {
        let bytes = self.record.blob.bytes();
        let source = Source::from_record(self.record.spelling, &bytes);
        let read = source.read::<K>(&mut self.record.context(&bytes));
        let mut object = read.expect("it was read when it was packed");
        if let (Spelling::Marked, Some(message)) = (self.record.spelling, object.as_message_mut()) {
            marks::restore(message, marks::split(&bytes).0);
        }
        object
    }
}

impl<K: Message> Packed<K> {
    /// Calls `read` with a [view](crate::view) of the object, for a small part of the cost of
    /// [`unpack`](Packed::unpack).
    ///
    /// The exception is an object that protobuf cannot hold exactly, such as one with unknown fields
    /// of JSON. That is unpacked first, and its view lacks those fields.
    pub fn view<R>(&self, read: impl FnOnce(&View<K>) -> R) -> R {
        match self.record.spelling {
            Spelling::Regular => read(View::unchecked(&self.record.blob.bytes())),
            Spelling::Marked => read(View::unchecked(marks::split(&self.record.blob.bytes()).1)),
            _ => read(View::unchecked(&Payload::to_vec(&self.unpack()))),
        }
    }
}

impl<K> Packed<K> {
    /// Returns the object's metadata, and decodes nothing else. It is empty if there is none, as in
    /// a list.
    pub fn metadata(&self) -> ObjectMeta {
        self.record.metadata()
    }
}

impl<K> Clone for Packed<K> {
    fn clone(&self) -> Packed<K> {
        Packed { record: self.record.clone(), object: PhantomData }
    }
}

/// Compares the objects, which it unpacks unless one is a clone of the other.
impl<K: Decode + PartialEq> PartialEq for Packed<K> {
    fn eq(&self, other: &Packed<K>) -> bool {
        Arc::ptr_eq(&self.record.blob, &other.record.blob) || self.unpack() == other.unpack()
    }
}

impl<K: Decode + Eq> Eq for Packed<K> {}

impl<K> fmt::Debug for Packed<K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let metadata = self.metadata();
        f.debug_struct(&format!("Packed<{}>", short_name::<K>()))
            .field("namespace", &metadata.namespace)
            .field("name", &metadata.name)
            .finish_non_exhaustive()
    }
}
