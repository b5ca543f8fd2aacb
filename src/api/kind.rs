//! The traits of kinds.

use super::meta::v1::ObjectMeta;
use crate::Message;
use crate::schema::{KindInfo, Releases, Scope};

/// A kind: a message that travels with an `apiVersion` and a `kind`. Here those are constants.
///
/// ```
/// # #[cfg(feature = "batch")] {
/// use kubewire::{Resource, Scope, api::batch::v1::Job};
///
/// assert_eq!((Job::API_VERSION, Job::KIND), ("batch/v1", "Job"));
/// assert_eq!((Job::PLURAL, Job::SCOPE), (Some("jobs"), Some(Scope::Namespaced)));
/// # }
/// ```
pub trait Resource: Message {
    /// The API group, which is empty for the core group.
    const GROUP: &'static str;
    /// The version within the group.
    const VERSION: &'static str;
    /// `group/version`, or the version alone in the core group.
    const API_VERSION: &'static str;
    /// The kind.
    const KIND: &'static str;
    /// The name in URLs. `None` for a kind that is not served as a resource of its own, such as
    /// TokenRequest (a subresource), Status, or a list.
    const PLURAL: Option<&'static str> = None;
    /// Where its objects live. `None` exactly when [`PLURAL`](Resource::PLURAL) is.
    const SCOPE: Option<Scope> = None;
}

impl KindInfo {
    pub const fn of<R: Resource>(
        in_every_group: bool,
        is_named: bool,
        releases: Option<&'static Releases>,
        replacement: Option<&'static str>,
    ) -> Option<KindInfo> {
        Some(KindInfo {
            group: R::GROUP,
            version: R::VERSION,
            api_version: R::API_VERSION,
            kind: R::KIND,
            plural: R::PLURAL,
            scope: R::SCOPE,
            in_every_group,
            is_named,
            releases,
            replacement,
        })
    }
}

/// A kind with an [`ObjectMeta`].
///
/// ```
/// use kubewire::HasMetadata;
///
/// fn claim(object: &mut impl HasMetadata) {
///     object.metadata_mut().labels.insert("app.kubernetes.io/managed-by", "me");
/// }
/// ```
pub trait HasMetadata: Resource {
    /// The `metadata` field.
    fn metadata(&self) -> &ObjectMeta;
    /// The `metadata` field, to change.
    fn metadata_mut(&mut self) -> &mut ObjectMeta;
}

macro_rules! has_metadata {
    ($type:ty) => {
        impl $crate::HasMetadata for $type {
            #[inline]
            fn metadata(&self) -> &$crate::api::meta::v1::ObjectMeta {
                &self.metadata
            }

            #[inline]
            fn metadata_mut(&mut self) -> &mut $crate::api::meta::v1::ObjectMeta {
                &mut self.metadata
            }
        }
    };
}
pub(crate) use has_metadata;

/// A type of which [`Valid`](crate::arbitrary::Valid) objects can be made. Feature: `arbitrary`.
///
/// These are the kinds that [have rules](crate::Kind::has_rules), their lists, `JobStatus`,
/// `ListMeta`, and [`Object`](crate::Object) for any of those kinds.
#[cfg(feature = "arbitrary")]
#[diagnostic::on_unimplemented(
    message = "no valid `{Self}` can be generated, since validation does not cover it",
    note = "`{Self}` itself is `Arbitrary`, and `wild` makes it from a seed"
)]
pub trait HasRules {}
