//! What the generators make: a struct of the API, or an `Object`.

use std::fmt::Debug;

use ::arbitrary::{Result, Unstructured};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::api::kind::HasRules;
use crate::api::meta::v1::ListMeta;
use crate::reflect::AnyMessage;
use crate::{Encode, Kind, List, Listable, Message, Object};

/// Every [`Message`], and [`Object`]. It cannot be implemented outside this crate.
pub trait Subject:
    Sealed + Encode + Clone + Debug + PartialEq + Serialize + DeserializeOwned + 'static
{
}

pub trait Sealed: Sized {
    /// An `Object` is of `kind`, or else of any that `suits`.
    #[doc(hidden)]
    fn empty(
        kind: Option<Kind>,
        suits: &dyn Fn(&Kind) -> bool,
        u: &mut Unstructured<'_>,
    ) -> Result<Self>;
    /// `None` for an `Object` of an unknown kind.
    #[doc(hidden)]
    fn message_mut(&mut self) -> Option<&mut dyn AnyMessage>;
}

impl<M: Message> Subject for M {}

impl<M: Message> Sealed for M {
    fn empty(_: Option<Kind>, _: &dyn Fn(&Kind) -> bool, _: &mut Unstructured<'_>) -> Result<M> {
        Ok(M::default())
    }

    fn message_mut(&mut self) -> Option<&mut dyn AnyMessage> {
        Some(self)
    }
}

impl Subject for Object {}

impl Sealed for Object {
    #[inline]
    fn empty(
        kind: Option<Kind>,
        suits: &dyn Fn(&Kind) -> bool,
        u: &mut Unstructured<'_>,
    ) -> Result<Object> {
        let any = || u.choose(&Vec::from_iter(Kind::all().iter().copied().filter(suits))).copied();
        Ok(kind.map_or_else(any, Ok)?.default_object())
    }

    fn message_mut(&mut self) -> Option<&mut dyn AnyMessage> {
        Some(self.typed_mut()?)
    }
}

impl HasRules for Object {}
impl HasRules for ListMeta {}
#[cfg(feature = "batch")]
impl HasRules for crate::api::batch::v1::JobStatus {}
impl<T: HasRules + Listable> HasRules for List<T> {}
