//! The accessors of each message's [`View`], and the check of its bytes.

use crate::api::meta::v1::ListMeta;
use crate::codec::view::{self, Check, Checkable, View};
use crate::{List, Listable};

impl<T: Listable> Checkable for List<T> {
    #[inline]
    fn check_fields(check: &mut Check<'_>) -> Option<()> {
        check.plain::<ListMeta>(1)?;
        check.list::<T>(2)?;
        check.unknown(3, i32::MAX)
    }
}

impl<T: Listable> View<List<T>> {
    /// The resource version of the list, and the token for its next page.
    #[inline]
    pub fn metadata(&self) -> &View<ListMeta> {
        view::plain::<ListMeta>(&self.bytes, 1)
    }

    /// The objects.
    #[inline]
    pub fn items(&self) -> &View<Vec<T>> {
        view::list(&self.bytes, 2)
    }
}

#[allow(unused_imports, reason = "generated code is uniform")]
#[allow(clippy::should_implement_trait, clippy::wrong_self_convention, reason = "fields' names")]
mod generated {
    include!(concat!(env!("OUT_DIR"), "/views.rs"));
}
