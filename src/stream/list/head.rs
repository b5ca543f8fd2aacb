use std::fmt;

use crate::api::meta::v1::ListMeta;
use crate::error::{Error, ErrorKind, Result, quote};
use crate::reflect::unknown::MOST_PATHS;
use crate::schema::MessageInfo;
use crate::schema::type_meta::TypeMeta;
use crate::{Format, Listable, Message, Str, UnknownFields};

/// All of a list but its items.
#[derive(Clone, Default)]
pub struct ListHead {
    /// The list's apiVersion.
    pub api_version: Str,
    /// The list's kind, such as `PodList`.
    pub kind: Str,
    /// The resourceVersion of the list, and the token for its next page.
    pub metadata: ListMeta,
    /// The list's other fields.
    pub unknown_fields: UnknownFields,
    pub(super) spelling: Spelling,
}

/// A list's own fields as they stood in JSON: compact, and each after a comma.
#[derive(Clone, Default)]
pub(super) struct Spelling {
    pub(super) before_items: Vec<u8>,
    pub(super) after_items: Vec<u8>,
}

impl Spelling {
    pub(super) fn is_empty(&self) -> bool {
        self.before_items.is_empty() && self.after_items.is_empty()
    }
}

impl PartialEq for ListHead {
    #[inline]
    fn eq(&self, other: &ListHead) -> bool {
        (&self.api_version, &self.kind) == (&other.api_version, &other.kind)
            && (&self.metadata, &self.unknown_fields) == (&other.metadata, &other.unknown_fields)
    }
}

impl Eq for ListHead {}

impl fmt::Debug for ListHead {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ListHead")
            .field("api_version", &self.api_version)
            .field("kind", &self.kind)
            .field("metadata", &self.metadata)
            .field("unknown_fields", &self.unknown_fields)
            .finish()
    }
}

/// How a kind of list holds its items.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Layout {
    /// Items do not say what they are.
    Plain,
    /// The `v1` List: each item is a whole object of any kind, in a RawExtension.
    Mixed,
    /// Items say what they are in JSON. In v1beta1, the two field numbers are swapped.
    MetadataOnly { is_v1beta1: bool },
}

impl Layout {
    pub(super) fn is_v1beta1(self) -> bool {
        self == Layout::MetadataOnly { is_v1beta1: true }
    }

    pub(super) fn items_number(self) -> u32 {
        if self.is_v1beta1() { 1 } else { 2 }
    }

    pub(super) fn metadata_number(self) -> u32 {
        3 - self.items_number()
    }
}

impl ListHead {
    /// The head of a list of any kind.
    pub fn new(api_version: impl Into<Str>, kind: impl Into<Str>) -> ListHead {
        ListHead { api_version: api_version.into(), kind: kind.into(), ..ListHead::default() }
    }

    /// The head of a [`List<T>`](crate::List).
    pub fn of<T: Listable>() -> ListHead {
        ListHead::new(T::API_VERSION, T::LIST_KIND)
    }

    /// The list's own unknown fields that writing `format` would leave out, up to 100.
    #[inline]
    pub fn fields_lost_in(&self, format: Format) -> Vec<String> {
        let holder = ListMeta { unknown_fields: self.unknown_fields.clone(), ..Default::default() };
        let in_metadata = self.metadata.fields_lost_in(format).into_iter();
        let in_metadata = in_metadata.map(|path| format!("metadata.{path}"));
        in_metadata.chain(holder.fields_lost_in(format)).take(MOST_PATHS).collect()
    }

    pub(super) fn layout(&self) -> Layout {
        match (self.api_version.as_str(), self.kind.as_str()) {
            (_, "List") => Layout::Mixed,
            (version @ ("meta.k8s.io/v1" | "meta.k8s.io/v1beta1"), "PartialObjectMetadataList") => {
                Layout::MetadataOnly { is_v1beta1: version.ends_with("beta1") }
            }
            _ => Layout::Plain,
        }
    }

    #[inline]
    pub(super) fn item_type(&self) -> TypeMeta {
        let api_version = match self.layout() {
            Layout::Mixed => Str::new(),
            _ => self.api_version.clone(),
        };
        TypeMeta { api_version, kind: self.kind.strip_suffix("List").unwrap_or_default().into() }
    }

    pub(super) fn is_status(&self) -> bool {
        TypeMeta { api_version: self.api_version.clone(), kind: self.kind.clone() }.is_status()
    }

    /// Fails unless this is a list, and one of `expected` if that is a kind.
    #[inline]
    pub(super) fn check(
        &self,
        expected: Option<&MessageInfo>,
        format: Format,
        has_items: bool,
    ) -> Result<()> {
        // Discovery's two lists have neither a ListMeta nor `items`.
        let is_discovery = matches!(self.kind.as_str(), "APIGroupList" | "APIResourceList");
        let is_list = self.kind.is_empty() || self.kind.ends_with("List") && !is_discovery;
        let expected = match expected.and_then(|table| table.kind.as_ref()) {
            Some(kind) if is_list && self.item_type().names(kind, format) => return Ok(()),
            Some(kind) => format!("a list of {:?} of {:?}", kind.kind, kind.api_version),
            // A custom resource can give its list any name.
            None if is_list || has_items => return Ok(()),
            None => "a list".to_owned(),
        };
        let (kind, version) = (quote(self.kind.wire_bytes()), quote(self.api_version.wire_bytes()));
        let message = format_args!("expected {expected}, found {kind} of {version}");
        Err(Error::new(ErrorKind::WrongKind, message))
    }
}
