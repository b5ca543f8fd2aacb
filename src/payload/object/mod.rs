//! Objects whose kind is known only at run time.

pub(crate) mod codec;
mod embedded;
mod missing;
pub(crate) mod registry;
pub(crate) mod serde;
mod typed;

use std::any::Any;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

pub use missing::Missing;
pub use registry::Kind;
use typed::AnyKind;

use crate::api::meta::v1::ObjectMeta;
use crate::context::Context;
use crate::reflect::{AnyMessage, Mut};
use crate::schema::type_meta::TypeMeta;
use crate::{Format, Resource, reflect};

/// An object of any kind, read by its own apiVersion and kind.
///
/// A [known kind](Kind) is held as its struct and can be written in any format. Any other, such as
/// a custom resource, passes through unchanged: among JSON, YAML and CBOR, or as protobuf.
///
/// ```
/// # #[cfg(feature = "core")] {
/// use kubewire::{Encoder, Format, Object, api::core::v1::Pod};
///
/// let body = br#"{"apiVersion":"v1","kind":"Pod","metadata":{"name":"web"}}"#;
/// let object: Object = kubewire::from_slice(body)?;
/// assert_eq!(object.kind(), "Pod");
/// assert_eq!(object.metadata().unwrap().name, "web");
/// assert!(object.downcast_ref::<Pod>().is_some());
///
/// let protobuf = Encoder::new(Format::Protobuf).to_vec(&object)?;
/// assert_eq!(kubewire::from_slice::<Object>(&protobuf)?, object);
/// # }
/// # Ok::<(), kubewire::Error>(())
/// ```
///
/// Reading an `Object` links the codecs of every enabled kind into the program.
#[derive(Clone)]
pub struct Object {
    pub(crate) type_meta: TypeMeta,
    content: Content,
    /// False spares the search for them, which a converter makes in every object.
    may_have_unknown_fields: bool,
}

#[derive(Clone)]
pub(crate) enum Content {
    Typed(Box<dyn AnyKind>),
    /// A whole protobuf payload, or compact JSON.
    Opaque {
        format: Format,
        bytes: Arc<[u8]>,
        metadata: Option<Box<ObjectMeta>>,
    },
}

impl Object {
    pub(crate) fn new(type_meta: TypeMeta, content: Content) -> Object {
        Object { type_meta, content, may_have_unknown_fields: true }
    }

    /// An object that `cx` has just read.
    fn from_protobuf(type_meta: TypeMeta, content: Content, cx: &Context) -> Object {
        Object { type_meta, content, may_have_unknown_fields: cx.has_kept_unknown_protobuf }
    }

    /// The apiVersion. A kind that every group has, such as Status, keeps the one it came with.
    pub fn api_version(&self) -> &str {
        &self.type_meta.api_version
    }

    /// The kind.
    pub fn kind(&self) -> &str {
        &self.type_meta.kind
    }

    /// Whether the kind is one of the enabled ones, so that the object is held as its struct.
    pub fn is_known(&self) -> bool {
        self.typed().is_some()
    }

    /// The metadata, if the kind has an `ObjectMeta`. An unknown kind's is read where possible.
    pub fn metadata(&self) -> Option<&ObjectMeta> {
        match &self.content {
            Content::Typed(typed) => (&**typed as &dyn AnyMessage).metadata(),
            Content::Opaque { metadata, .. } => metadata.as_deref(),
        }
    }

    /// The metadata of a known kind, to change. An unknown kind cannot be changed.
    pub fn metadata_mut(&mut self) -> Option<&mut ObjectMeta> {
        (self.typed_mut()? as &mut dyn AnyMessage).metadata_mut()
    }

    /// The struct, if it is an `R`.
    pub fn downcast_ref<R: Resource>(&self) -> Option<&R> {
        (self.typed()? as &dyn Any).downcast_ref()
    }

    /// The struct, to change, if it is an `R`.
    pub fn downcast_mut<R: Resource>(&mut self) -> Option<&mut R> {
        (self.typed_mut()? as &mut dyn Any).downcast_mut()
    }

    /// The struct if it is an `R`, or else the object back.
    ///
    /// # Errors
    ///
    /// Gives the object back if it is not an `R`.
    pub fn downcast<R: Resource>(mut self) -> Result<R, Object> {
        self.downcast_mut().map(std::mem::take).ok_or(self)
    }

    /// The paths of a known kind's [unknown fields](crate::UnknownFields), at any depth: the
    /// first 100, as [`Message::unknown_field_paths`](crate::Message::unknown_field_paths) has it.
    #[inline]
    pub fn unknown_field_paths(&self) -> Vec<String> {
        self.typed().map_or_else(Vec::new, |typed| reflect::unknown::paths(typed, &|_| true))
    }

    /// The paths of the unknown fields that writing `format` would leave out, up to 100.
    #[inline]
    pub fn fields_lost_in(&self, format: Format) -> Vec<String> {
        let typed =
            self.typed().filter(|it| self.may_have_unknown_fields && it.loses_fields(format));
        typed.map_or_else(Vec::new, |typed| reflect::unknown::lost_in(typed, format))
    }

    /// Removes a known kind's unknown fields, at any depth.
    #[inline]
    pub fn discard_unknown_fields(&mut self) {
        if let Some(typed) = self.typed_mut() {
            reflect::unknown::discard(Mut::Message(typed));
        }
    }

    pub(crate) fn typed(&self) -> Option<&(dyn AnyKind + 'static)> {
        match &self.content {
            Content::Typed(typed) => Some(&**typed),
            Content::Opaque { .. } => None,
        }
    }

    pub(crate) fn typed_mut(&mut self) -> Option<&mut (dyn AnyKind + 'static)> {
        self.may_have_unknown_fields = true;
        match &mut self.content {
            Content::Typed(typed) => Some(&mut **typed),
            Content::Opaque { .. } => None,
        }
    }
}

impl<R: Resource> From<R> for Object {
    fn from(object: R) -> Object {
        let type_meta = TypeMeta { api_version: R::API_VERSION.into(), kind: R::KIND.into() };
        Object::new(type_meta, Content::Typed(Box::new(object)))
    }
}

impl PartialEq for Object {
    #[inline]
    fn eq(&self, other: &Object) -> bool {
        self.type_meta == other.type_meta && self.content == other.content
    }
}

impl Eq for Object {}

impl Hash for Object {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.api_version(), self.kind()).hash(state);
        match &self.content {
            Content::Typed(typed) => reflect::equality::hash(&**typed, state),
            Content::Opaque { bytes, .. } => bytes.hash(state),
        }
    }
}

impl PartialEq for Content {
    #[inline]
    fn eq(&self, other: &Content) -> bool {
        match (self, other) {
            (Content::Typed(a), Content::Typed(b)) => {
                std::ptr::eq(a.info(), b.info()) && reflect::equality::equal(&**a, &**b)
            }
            (Content::Opaque { bytes: a, .. }, Content::Opaque { bytes: b, .. }) => a == b,
            _ => false,
        }
    }
}

/// An unknown kind shows only its metadata, since nothing says which of its fields are secret.
impl fmt::Debug for Object {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.typed() {
            Some(typed) => reflect::debug::fmt(typed, f),
            None => f
                .debug_struct("Object")
                .field("api_version", &self.api_version())
                .field("kind", &self.kind())
                .field("metadata", &self.metadata())
                .finish_non_exhaustive(),
        }
    }
}
