use std::fmt;

use super::envelope::Envelope;
use crate::codec::protobuf::Body;
use crate::context::Context;
use crate::schema::MessageInfo;
use crate::schema::type_meta::TypeMeta;
use crate::{Format, Limits, Message, Place, Result};

/// What a payload can be read into. It cannot be implemented outside this crate.
pub trait Decode: Decodable {}

/// The caller has begun `cx` on `input`.
pub trait Decodable: Sized {
    #[doc(hidden)]
    fn read_protobuf(input: &[u8], cx: &mut Context) -> Result<Self>;
    #[doc(hidden)]
    fn read_json(input: &[u8], cx: &mut Context) -> Result<Self>;

    /// A list item, which has no envelope. `item_type` is what the list says its items are.
    #[doc(hidden)]
    fn read_protobuf_item(input: &[u8], item_type: &TypeMeta, cx: &mut Context) -> Result<Self>;

    /// A list item, which need not say what it is.
    #[doc(hidden)]
    fn read_json_item(input: &[u8], _item_type: &TypeMeta, cx: &mut Context) -> Result<Self> {
        Self::read_json(input, cx)
    }

    /// The table of a generated type, to which a list's kind can be held.
    #[doc(hidden)]
    fn own_table() -> Option<&'static MessageInfo> {
        None
    }

    /// Whether JSON reads the same without `metadata.managedFields`, if the decoder skips those.
    #[cfg(feature = "packed")]
    #[doc(hidden)]
    const CUTS_MANAGED_FIELDS_FROM_JSON: bool = false;

    /// Whether this is a generated type, of which `message` could be viewed as it is.
    #[cfg(feature = "packed")]
    #[doc(hidden)]
    fn is_regular(_message: &[u8], _cx: &Context) -> bool {
        false
    }

    /// The message of a generated type, if that reads back as just the same value. `begin` gives the
    /// state to read it in.
    #[cfg(feature = "packed")]
    #[doc(hidden)]
    fn exact_protobuf(&self, _begin: &dyn Fn(&[u8]) -> Context) -> Option<Vec<u8>> {
        None
    }

    #[cfg(feature = "packed")]
    #[doc(hidden)]
    fn as_message_mut(&mut self) -> Option<&mut dyn crate::reflect::AnyMessage> {
        None
    }
}

impl<M: Message> Decode for M {}

impl<M: Message> Decodable for M {
    fn read_protobuf(input: &[u8], cx: &mut Context) -> Result<M> {
        Envelope::open(input, &|_| Some(M::table()), cx)?.read(cx)
    }

    fn read_json(input: &[u8], cx: &mut Context) -> Result<M> {
        let mut message = M::default();
        crate::payload::json::decode(input, &mut message, cx)?;
        Ok(message)
    }

    fn read_protobuf_item(input: &[u8], item_type: &TypeMeta, cx: &mut Context) -> Result<M> {
        // The items of the mixed List have no kind of their own.
        if M::table().kind.is_none() && item_type.kind.is_empty() {
            let mut extension = M::default();
            return extension.merge_body(input, cx).map(|()| extension);
        }
        Envelope { type_meta: item_type.clone(), message: input }.read(cx)
    }

    fn read_json_item(input: &[u8], item_type: &TypeMeta, cx: &mut Context) -> Result<M> {
        if item_type.kind.is_empty() {
            return M::read_json(input, cx);
        }
        let mut message = M::default();
        crate::payload::json::decode_item(input, &mut message, cx).map(|()| message)
    }

    fn own_table() -> Option<&'static MessageInfo> {
        Some(M::table())
    }

    #[cfg(feature = "packed")]
    fn is_regular(message: &[u8], cx: &Context) -> bool {
        crate::codec::view::is_regular::<M>(message, cx)
    }

    #[cfg(feature = "packed")]
    fn exact_protobuf(&self, begin: &dyn Fn(&[u8]) -> Context) -> Option<Vec<u8>> {
        let (message, mut again) =
            (crate::syntax::protobuf::sink::Payload::to_vec(self), M::default());
        again.merge_body(&message, &mut begin(&message)).ok()?;
        let is_whole =
            crate::reflect::equality::quantities_show_all(crate::reflect::Ref::Message(self));
        (is_whole && again == *self).then_some(message)
    }

    #[cfg(feature = "packed")]
    fn as_message_mut(&mut self) -> Option<&mut dyn crate::reflect::AnyMessage> {
        Some(self)
    }
}

/// Reads an object in any format, which it [finds out](Format::detect), and checks its apiVersion
/// and kind.
///
/// A Status in place of the object is an error that [holds it](crate::Error::status).
///
/// # Errors
///
/// Fails as [`Decoder::decode`] does.
pub fn from_slice<T: Decode>(input: &[u8]) -> Result<T> {
    Decoder::new().decode(input)
}

/// Reads objects, with options.
///
/// ```
/// use kubewire::{Decoder, api::meta::v1::Status};
///
/// let mut decoder = Decoder::new().strict(true);
/// let error = decoder.decode::<Status>(br#"{"details": {"nmae": "web"}}"#).unwrap_err();
/// assert_eq!(error.field_problems()[0].path(), "details.nmae");
/// ```
#[derive(Clone, Default)]
pub struct Decoder {
    pub(crate) cx: Context,
    pub(crate) start: Place,
}

impl Decoder {
    /// A decoder that reads as [`from_slice`] does.
    pub fn new() -> Decoder {
        Decoder::default()
    }

    /// A decoder for objects that are kept, as in a controller's cache. It
    /// [skips managedFields](Decoder::skip_managed_fields) and
    /// [shares values](Decoder::share_values).
    pub fn for_cache() -> Decoder {
        Decoder::new().skip_managed_fields(true).share_values(true)
    }

    /// Sets the limits.
    #[must_use]
    pub fn with_limits(mut self, limits: Limits) -> Decoder {
        self.cx.limits = limits;
        self
    }

    /// The limits that are in force.
    pub fn limits(&self) -> Limits {
        self.cx.limits
    }

    /// Makes unknown and duplicate fields an [error](crate::Error::field_problems), as the
    /// apiserver's field validation does. Protobuf has no such check.
    #[must_use]
    pub fn strict(mut self, strict: bool) -> Decoder {
        self.cx.strict = strict;
        self
    }

    /// Passes over `metadata.managedFields`, often the largest part of an object. The apiserver
    /// keeps its own when such an object is sent back.
    #[must_use]
    pub fn skip_managed_fields(mut self, skip: bool) -> Decoder {
        self.cx.skip_managed_fields = skip || self.cx.kept_manager().is_some();
        self
    }

    /// Skips managedFields but for the entries of one manager, which is all that
    /// [`is_applied`](crate::patch::is_applied) needs. Needs the feature `ownership`.
    ///
    /// ```
    /// let decoder = kubewire::Decoder::for_cache().keep_managed_fields_of("my-operator");
    /// ```
    ///
    /// The entries have no `fieldsType`, so that the apiserver keeps its own list when such an object
    /// is sent back. This holds whatever [`skip_managed_fields`](Self::skip_managed_fields) says.
    #[cfg(feature = "ownership")]
    #[must_use]
    pub fn keep_managed_fields_of(mut self, manager: &str) -> Decoder {
        self.cx.kept_manager = Some(std::sync::Arc::new(manager.into()));
        self.skip_managed_fields(true)
    }

    /// Lets equal strings, raw JSON, and maps of labels or resources share memory across all that
    /// this decoder reads. It remembers recent ones in tables that never hold more than 2 MiB.
    ///
    /// Without this, they are shared only within one payload of 64 KiB or more.
    #[must_use]
    pub fn share_values(mut self, share: bool) -> Decoder {
        self.cx.shares_across_payloads = share;
        self
    }

    /// Reads the items of a long list on up to `count` threads, of which the caller's is one. Zero
    /// means one for each core. The result, the errors and the limits are the same as on one. Needs
    /// the feature `threads`.
    ///
    /// ```
    /// let decoder = kubewire::Decoder::new().threads(0);
    /// ```
    ///
    /// The threads last for one call. A [stream](crate::stream::Reader::for_each_in_order) can use
    /// them too.
    #[cfg(feature = "threads")]
    #[must_use]
    pub fn threads(mut self, count: usize) -> Decoder {
        self.cx.helpers = crate::threads::count_of(count) - 1;
        self
    }

    /// Says where in a file the input starts, so that errors count bytes, lines and objects from the
    /// start of that file. A [stream](crate::stream) that is given this decoder does the same.
    #[must_use]
    pub fn starting_at(self, start: Place) -> Decoder {
        Decoder { start, ..self }
    }

    /// Reads an object in the format that it [appears to have](Format::detect).
    ///
    /// # Errors
    ///
    /// Fails if the input is blank or is an encrypted value from etcd, or as
    /// [`decode_as`](Decoder::decode_as) does.
    pub fn decode<T: Decode>(&mut self, input: &[u8]) -> Result<T> {
        self.decode_as(Format::detect(input)?, input)
    }

    /// Reads an object in a known format.
    ///
    /// # Errors
    ///
    /// Fails if the input is malformed or cut short, names another kind than `T`, has a field of
    /// the wrong type or with a bad value, or is past one of the [`Limits`]; and if the format's
    /// feature is off. A Status in place of the object is an error that [holds
    /// it](crate::Error::status). [`Error::kind`](crate::Error::kind) tells these apart.
    pub fn decode_as<T: Decode>(&mut self, format: Format, input: &[u8]) -> Result<T> {
        let decoded = match format {
            Format::Protobuf => self.decode_protobuf(input),
            Format::Json => self.decode_json(input),
            #[cfg(feature = "yaml")]
            Format::Yaml => crate::payload::yaml::decode(self, input),
            #[cfg(feature = "cbor")]
            Format::Cbor => crate::payload::cbor::decode(self, input),
            #[cfg(not(all(feature = "yaml", feature = "cbor")))]
            _ => Err(format.not_enabled()),
        };
        decoded.map_err(|error| error.counted_from(self.start))
    }

    /// Reads the JSON that `source` stands for. Growing on the way earns it no more memory.
    #[cfg(any(feature = "yaml", feature = "cbor"))]
    pub(crate) fn decode_converted<T: Decode>(&mut self, json: &[u8], source: &[u8]) -> Result<T> {
        self.cx.begin_as(T::own_table(), if json.len() < source.len() { json } else { source })?;
        T::read_json(json, &mut self.cx).map_err(crate::Error::without_place)
    }

    pub(crate) fn decode_protobuf<T: Decode>(&mut self, input: &[u8]) -> Result<T> {
        self.cx.begin_as(T::own_table(), input)?;
        T::read_protobuf(input, &mut self.cx)
    }

    pub(crate) fn decode_json<T: Decode>(&mut self, input: &[u8]) -> Result<T> {
        self.cx.begin_as(T::own_table(), input)?;
        T::read_json(input, &mut self.cx).map_err(|error| error.in_text(input))
    }
}

impl fmt::Debug for Decoder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Decoder")
            .field("limits", &self.cx.limits)
            .field("strict", &self.cx.strict)
            .field("skip_managed_fields", &self.cx.skip_managed_fields)
            .field("share_values", &self.cx.shares_across_payloads)
            .finish()
    }
}
