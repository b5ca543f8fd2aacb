//! A payload's `apiVersion` and `kind`, and whether they are the expected ones.

use super::{FieldInfo, KindInfo, MessageInfo, TYPED_ITEMS, V1BETA1_ITEMS};
use crate::error::{Error, ErrorKind, Result, quote};
use crate::{Format, Str};

pub(crate) const META_V1BETA1: &str = "meta.k8s.io/v1beta1";

/// What a payload says that it is. Either part may be empty.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct TypeMeta {
    pub(crate) api_version: Str,
    pub(crate) kind: Str,
}

/// The `apiVersion` and `kind` to write.
#[derive(Clone, Copy, Default)]
pub struct TypeName<'a> {
    pub(crate) api_version: &'a str,
    pub(crate) kind: &'a str,
}

/// Whether a kind shows an `apiVersion` and a `kind` in JSON, and which.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Naming {
    Unnamed,
    Own,
    MetaV1beta1,
}

impl FieldInfo {
    #[inline]
    pub(crate) fn item_naming(&self) -> Naming {
        match (self.has(TYPED_ITEMS), self.has(V1BETA1_ITEMS)) {
            (false, _) => Naming::Unnamed,
            (true, false) => Naming::Own,
            (true, true) => Naming::MetaV1beta1,
        }
    }
}

impl KindInfo {
    /// Go registers PartialObjectMetadata under two versions.
    pub(crate) fn is_in(&self, group: &str, version: &str) -> bool {
        group == self.group
            && (version == self.version
                || version == "v1beta1" && self.kind == "PartialObjectMetadata")
    }

    #[inline]
    pub(crate) fn name(&self) -> TypeName<'static> {
        if self.is_named {
            TypeName { api_version: self.api_version, kind: self.kind }
        } else {
            TypeName::default()
        }
    }
}

impl MessageInfo {
    /// What the message says that it is when it stands on its own in JSON, if it is a kind.
    #[inline]
    pub(crate) fn type_name(&self) -> Option<TypeName<'static>> {
        self.kind.as_ref().filter(|kind| kind.is_named).map(KindInfo::name)
    }

    #[inline]
    pub(crate) fn type_name_by(&self, naming: Naming) -> Option<TypeName<'static>> {
        match naming {
            Naming::Unnamed => None,
            Naming::Own => self.type_name(),
            Naming::MetaV1beta1 => Some(TypeName { api_version: META_V1BETA1, kind: self.name }),
        }
    }
}

/// The group and the version. `None` if there is more than one `/`.
pub(crate) fn split_api_version(api_version: &str) -> Option<(&str, &str)> {
    match api_version.split_once('/') {
        Some((_, version)) if version.contains('/') => None,
        Some(parts) => Some(parts),
        None => Some(("", api_version)),
    }
}

/// Finds a kind among anything that has its table.
pub(crate) fn find_by_table<K: Copy>(
    kinds: &[K],
    table: impl Fn(K) -> &'static MessageInfo,
    api_version: &str,
    name: &str,
) -> Option<K> {
    let (group, version) = split_api_version(api_version)?;
    let info = |kind: K| table(kind).kind.as_ref();
    let is_in_version = |&kind: &K| info(kind).is_some_and(|is| is.is_in(group, version));
    let is_shared = |&kind: &K| info(kind).is_some_and(|is| is.in_every_group);
    let named = || kinds.iter().copied().filter(|&kind| table(kind).name == name);
    // A custom resource may well be called Status, so its group must be one of ours.
    let shared = || named().find(is_shared).filter(|_| kinds.iter().any(is_in_version));
    named().find(is_in_version).or_else(shared)
}

impl TypeMeta {
    /// Go refuses a payload that does not say what it is, where no target type can fill the gap.
    pub(crate) fn check_complete(&self, format: Format) -> Result<()> {
        let missing = match split_api_version(&self.api_version) {
            _ if self.kind.is_empty() => "kind",
            Some((_, "")) | None => "valid apiVersion",
            Some(_) => return Ok(()),
        };
        let message = format_args!("the {format} object has no {missing}");
        Err(Error::new(ErrorKind::WrongKind, message))
    }

    /// Whether this names `expected`, once that has filled the gaps as it does in Go.
    pub(crate) fn names(&self, expected: &KindInfo, format: Format) -> bool {
        if !self.kind.is_empty() && self.kind != expected.kind {
            return false;
        }
        if self.api_version == expected.api_version {
            return true;
        }
        // Go's protobuf decoder takes an apiVersion that it cannot use for a missing one.
        let lenient = format == Format::Protobuf;
        match split_api_version(&self.api_version) {
            None => lenient,
            Some((group, "")) => lenient || group.is_empty() || group == expected.group,
            Some(_) if expected.in_every_group => true,
            Some((group, version)) => expected.is_in(group, version),
        }
    }

    pub(crate) fn is_status(&self) -> bool {
        self.kind == "Status" && matches!(self.api_version.as_str(), "" | "v1" | "meta.k8s.io/v1")
    }

    #[cold]
    pub(crate) fn mismatch(&self, expected: &KindInfo) -> Error {
        let message = format_args!(
            "expected apiVersion {:?} and kind {:?}, found {} and {}",
            expected.api_version,
            expected.kind,
            quote(self.api_version.wire_bytes()),
            quote(self.kind.wire_bytes()),
        );
        Error::new(ErrorKind::WrongKind, message)
    }
}
