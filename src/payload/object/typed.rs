//! A struct of any kind behind one pointer.

use std::any::Any;

use crate::api::meta::v1::ObjectMeta;
use crate::codec::protobuf::{Body, loss};
use crate::context::Context;
use crate::payload::envelope;
use crate::reflect::{AnyMessage, Mut, Ref};
use crate::schema::type_meta::TypeName;
use crate::{Format, Resource, Result};

/// What a kind can do beyond the views of [`AnyMessage`].
pub(crate) trait AnyKind: AnyMessage {
    fn merge_protobuf(&mut self, message: &[u8], cx: &mut Context) -> Result<()>;
    fn append_envelope(&self, name: TypeName<'_>, out: &mut Vec<u8>);
    fn loses_fields(&self, format: Format) -> bool;
    fn clone_boxed(&self) -> Box<dyn AnyKind>;
    #[cfg(feature = "threads")]
    fn long_list(&self) -> Option<&dyn crate::codec::protobuf::LongList>;
}

impl<R: Resource> AnyKind for R {
    fn merge_protobuf(&mut self, message: &[u8], cx: &mut Context) -> Result<()> {
        self.merge_body(message, cx)
    }

    fn append_envelope(&self, name: TypeName<'_>, out: &mut Vec<u8>) {
        envelope::append(out, name, self);
    }

    fn loses_fields(&self, format: Format) -> bool {
        loss::loses_fields(self, format)
    }

    fn clone_boxed(&self) -> Box<dyn AnyKind> {
        Box::new(self.clone())
    }

    #[cfg(feature = "threads")]
    fn long_list(&self) -> Option<&dyn crate::codec::protobuf::LongList> {
        self.as_long_list()
    }
}

impl Clone for Box<dyn AnyKind> {
    fn clone(&self) -> Self {
        (**self).clone_boxed()
    }
}

pub(super) fn new_boxed<R: Resource>() -> Box<dyn AnyKind> {
    Box::new(R::default())
}

impl dyn AnyMessage {
    fn metadata_index(&self) -> Option<usize> {
        self.info().index_of(b"metadata", 0)
    }

    pub(crate) fn metadata(&self) -> Option<&ObjectMeta> {
        match self.field(self.metadata_index()?) {
            Ref::Message(metadata) => (metadata as &dyn Any).downcast_ref(),
            _ => None,
        }
    }

    pub(crate) fn metadata_mut(&mut self) -> Option<&mut ObjectMeta> {
        match self.field_mut(self.metadata_index()?) {
            Mut::Message(metadata) => (metadata as &mut dyn Any).downcast_mut(),
            _ => None,
        }
    }
}
