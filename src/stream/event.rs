use super::failed_item::metadata_of;
use crate::api::meta::v1::{AnnotationKey, ObjectMeta, Status};
use crate::codec::json::read::{keep_whole, read_value};
use crate::codec::json::type_meta::probe;
use crate::codec::protobuf::Body;
use crate::context::Context;
use crate::error::{Result, within};
use crate::payload::envelope::Envelope;
use crate::payload::object::Content;
use crate::reflect::Mut;
use crate::{Encode, Format, Map, Object, Str};

/// One event of a watch. The set is closed, so that a `match` can be complete: a type that is none
/// of these is an error.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Event<T> {
    /// The object was created, or was there when the watch began.
    Added(T),
    /// The object changed.
    Modified(T),
    /// The object is gone. This is its last state.
    Deleted(T),
    /// The watch has reached a resourceVersion.
    Bookmark(Bookmark<T>),
    /// The server ends the watch, as with code 410 when the resourceVersion is too old.
    Error(Box<Status>),
}

impl<T> Event<T> {
    /// The type as it is spelled on the wire: `ADDED`, `MODIFIED`, `DELETED`, `BOOKMARK` or `ERROR`.
    pub fn event_type(&self) -> &'static str {
        match self {
            Event::Added(_) => "ADDED",
            Event::Modified(_) => "MODIFIED",
            Event::Deleted(_) => "DELETED",
            Event::Bookmark(_) => "BOOKMARK",
            Event::Error(_) => "ERROR",
        }
    }

    /// The object that was added, modified or deleted.
    pub fn object(&self) -> Option<&T> {
        match self {
            Event::Added(object) | Event::Modified(object) | Event::Deleted(object) => Some(object),
            Event::Bookmark(_) | Event::Error(_) => None,
        }
    }

    /// Takes the object that was added, modified or deleted.
    pub fn into_object(self) -> Option<T> {
        match self {
            Event::Added(object) | Event::Modified(object) | Event::Deleted(object) => Some(object),
            Event::Bookmark(_) | Event::Error(_) => None,
        }
    }
}

/// A BOOKMARK: an otherwise empty object of the watched kind, with a resourceVersion and perhaps
/// annotations.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Bookmark<T> {
    resource_version: Str,
    annotations: Map<Str>,
    /// As it came, if `T` cannot hold it.
    pub(super) object: Result<Box<T>, Box<Object>>,
}

impl<T> Bookmark<T> {
    /// A bookmark to write, with the resourceVersion and annotations of `object`.
    ///
    /// # Errors
    ///
    /// Fails if the object cannot be encoded.
    pub fn new(object: T) -> Result<Bookmark<T>>
    where
        T: Encode,
    {
        let (mut bytes, mut cx) = (Vec::new(), Context::default());
        let format = object.write_json(&mut bytes).map(|()| Format::Json).or_else(|error| {
            bytes.clear();
            object.write_protobuf(&mut bytes).map(|()| Format::Protobuf).or(Err(error))
        })?;
        Bookmark::read(format, &bytes, Some(object), &mut cx)
    }

    /// Where a later watch can start.
    pub fn resource_version(&self) -> &Str {
        &self.resource_version
    }

    /// The annotations.
    pub fn annotations(&self) -> &Map<Str> {
        &self.annotations
    }

    /// Whether this ends the initial events of a streaming list.
    pub fn ends_initial_events(&self) -> bool {
        self.annotations.get(AnnotationKey::INITIAL_EVENTS_END).is_some_and(|value| value == "true")
    }

    /// The whole object, unless `T` cannot hold it, as a type with required fields cannot.
    pub fn object(&self) -> Option<&T> {
        self.object.as_deref().ok()
    }

    /// `object` is what `bytes` gave as a `T`.
    pub(super) fn read(
        format: Format,
        bytes: &[u8],
        object: Option<T>,
        cx: &mut Context,
    ) -> Result<Bookmark<T>> {
        let (ObjectMeta { resource_version, annotations, .. }, as_it_came) =
            read_any_kind(format, bytes, cx)?;
        let object = object.map(Box::new).ok_or_else(|| Box::new(as_it_came));
        Ok(Bookmark { resource_version, annotations, object })
    }
}

/// Reads an object without the registry, which would link every kind into the program.
#[inline]
fn read_any_kind(format: Format, input: &[u8], cx: &mut Context) -> Result<(ObjectMeta, Object)> {
    cx.begin(input)?;
    let mut metadata = ObjectMeta::default();
    let encoded = metadata_of(format, input);
    let (type_meta, bytes, read) = if format == Format::Protobuf {
        let envelope = Envelope::open(input, &|_| None, cx)?;
        cx.charge(input.len())?;
        (envelope.type_meta, input.to_vec(), metadata.merge_body(encoded.unwrap_or_default(), cx))
    } else {
        let (type_meta, json) = (probe(input, cx)?, encoded.unwrap_or(b"null"));
        let bytes = keep_whole(input, cx)?;
        let read = read_value(json, Mut::Message(&mut metadata), cx);
        (type_meta, bytes, read.map_err(|error| error.without_place().at(cx.offset_of(json))))
    };
    read.map_err(within("metadata"))?;
    let content = Content::Opaque { format, bytes: bytes.into(), metadata: None };
    Ok((metadata, Object::new(type_meta, content)))
}
