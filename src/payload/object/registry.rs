//! The kinds of the enabled features, for choosing one at run time.
//!
//! Whatever reaches [`Kind::all`] must be `#[inline]` or generic. Otherwise the compiler makes the
//! codecs of every kind in this crate, and all users wait for them. With the features `arbitrary`
//! and `removed` together that is just what is wanted: such a build has many test programs that use
//! every kind, and each would otherwise compile them all again.

use std::fmt;

use super::typed::{AnyKind, new_boxed};
use super::{Content, Object};
use crate::Scope;
use crate::api::with_every_kind;
use crate::schema::type_meta::{TypeMeta, find_by_table};
use crate::schema::{KindInfo, MessageInfo};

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
    #[cfg_attr(not(all(feature = "arbitrary", feature = "removed")), inline)]
    #[cfg_attr(all(feature = "arbitrary", feature = "removed"), inline(never))]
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

#[inline]
pub(crate) fn find_in(kinds: &[Kind], api_version: &str, name: &str) -> Option<Kind> {
    find_by_table(kinds, |kind| kind.table, api_version, name)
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
