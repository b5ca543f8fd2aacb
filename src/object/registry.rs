//! The kinds of the enabled features, for choosing one at run time.
//!
//! Whatever reaches [`Kind::all`] must be `#[inline]` or generic. Otherwise the compiler makes the
//! codecs of every kind in this crate, and all users wait for them.

use std::fmt;

use super::typed::{AnyKind, new_boxed};
use super::{Content, Object};
use crate::api::with_every_kind;
use crate::schema::{KindInfo, MessageInfo};
use crate::type_meta::{TypeMeta, split_api_version};
use crate::{Format, Scope};

/// One of the kinds that the enabled features provide, list kinds included.
///
/// ```
/// # #[cfg(feature = "apps")] {
/// use kubewire::{Kind, Scope};
///
/// let kind = Kind::find("apps/v1", "Deployment").unwrap();
/// assert_eq!((kind.plural(), kind.scope()), (Some("deployments"), Some(Scope::Namespaced)));
/// # }
/// ```
#[derive(Clone, Copy)]
pub struct Kind {
    pub(crate) table: &'static MessageInfo,
    new: fn() -> Box<dyn AnyKind>,
}

macro_rules! kinds {
    ($($type:ty => $table:path,)*) => {
        &[$(Kind { table: &$table, new: new_boxed::<$type> }),*]
    };
}

impl Kind {
    /// Every kind, by group and version.
    #[inline]
    pub fn all() -> &'static [Kind] {
        const { with_every_kind!(kinds) }
    }

    /// The kind with this apiVersion and name. Kinds that every group has, such as Status and
    /// DeleteOptions, are found under any apiVersion of an enabled group.
    #[inline]
    pub fn find(api_version: &str, kind: &str) -> Option<Kind> {
        find_in(Kind::all(), api_version, kind)
    }

    pub(crate) fn info(&self) -> &'static KindInfo {
        self.table.kind.as_ref().expect("the registry holds only kinds")
    }

    /// The API group, which is empty for the core group.
    pub fn group(&self) -> &'static str {
        self.info().group
    }

    /// The version within the group.
    pub fn version(&self) -> &'static str {
        self.info().version
    }

    /// `group/version`, or the version alone in the core group.
    pub fn api_version(&self) -> &'static str {
        self.info().api_version
    }

    /// The name of the kind.
    pub fn kind(&self) -> &'static str {
        self.info().kind
    }

    /// The name in URLs, if it is served as a resource of its own.
    pub fn plural(&self) -> Option<&'static str> {
        self.info().plural
    }

    /// Where its objects live, if it is served as a resource of its own.
    pub fn scope(&self) -> Option<Scope> {
        self.info().scope
    }

    /// An object of this kind with nothing set.
    pub fn default_object(&self) -> Object {
        let type_meta =
            TypeMeta { api_version: self.api_version().into(), kind: self.kind().into() };
        Object::new(type_meta, Content::Typed(self.new_message()))
    }

    pub(crate) fn new_message(&self) -> Box<dyn AnyKind> {
        (self.new)()
    }
}

pub(crate) fn find_in(kinds: &[Kind], api_version: &str, name: &str) -> Option<Kind> {
    find_by_table(kinds, |kind| kind.table, api_version, name)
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
    pub(crate) fn check_complete(&self, format: Format) -> crate::Result<()> {
        let missing = match split_api_version(&self.api_version) {
            _ if self.kind.is_empty() => "kind",
            Some((_, "")) | None => "valid apiVersion",
            Some(_) => return Ok(()),
        };
        let message = format_args!("the {format} object has no {missing}");
        Err(crate::Error::new(crate::ErrorKind::WrongKind, message))
    }
}

impl PartialEq for Kind {
    fn eq(&self, other: &Kind) -> bool {
        std::ptr::eq(self.table, other.table)
    }
}

impl Eq for Kind {}

impl std::hash::Hash for Kind {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        (self.api_version(), self.kind()).hash(state);
    }
}

impl fmt::Debug for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.api_version(), self.kind())
    }
}
