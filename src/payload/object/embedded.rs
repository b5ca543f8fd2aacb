//! Objects that stand inside others: in a RawExtension, and so in a List of mixed kinds.

use super::Object;
use crate::api::runtime::RawExtension;
use crate::error::{Result, Segment};
use crate::payload::loss;
use crate::{Decode, Encode, Format, RawJson};

impl RawExtension {
    /// Holds `object` as JSON, with its apiVersion and kind.
    ///
    /// # Errors
    ///
    /// Fails if the object has no JSON, as one of an unknown kind that came as protobuf has not.
    /// It also fails if the object has [unknown fields](crate::UnknownFields) that came as protobuf.
    pub fn from_object<T: Encode>(object: &T) -> Result<RawExtension> {
        loss::refuse(&object.left_out_of(Format::Json), Format::Json, "`discard_unknown_fields`")?;
        let mut json = Vec::new();
        object.write_json(&mut json)?;
        Ok(RawJson::from_checked(&json).into())
    }

    /// Reads the object that it holds, in whichever format that is.
    ///
    /// ```
    /// use kubewire::api::{meta::v1::Status, runtime::RawExtension};
    ///
    /// let status = Status { code: 404, ..Default::default() };
    /// assert_eq!(RawExtension::from_object(&status)?.to_object::<Status>()?, status);
    /// # Ok::<(), kubewire::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// Fails as [`Decoder::decode`](crate::Decoder::decode) does.
    pub fn to_object<T: Decode>(&self) -> Result<T> {
        crate::from_slice(self.as_bytes())
    }
}

macro_rules! mixed_list {
    ($(#[$example:meta])* $list:ty) => {
        impl $list {
            /// Reads each item by its own apiVersion and kind. A bad item is an error of its own.
            ///
            $(#[$example])*
            #[inline]
            pub fn objects(&self) -> impl ExactSizeIterator<Item = Result<Object>> {
                self.items.iter().enumerate().map(read_item)
            }

            /// Adds an object of any kind.
            ///
            /// # Errors
            ///
            /// Fails as [`RawExtension::from_object`] does.
            pub fn push<T: Encode>(&mut self, object: &T) -> Result<()> {
                self.items.push(RawExtension::from_object(object)?);
                Ok(())
            }
        }
    };
}

mixed_list!(crate::api::meta::v1::List);

#[cfg(feature = "core")]
mixed_list! {
    /// ```
    /// use kubewire::api::core::v1::{List, Pod, Service};
    ///
    /// let mut list = List::default();
    /// list.push(&Pod::default())?;
    /// list.push(&Service::default())?;
    /// let objects = list.objects().collect::<Result<Vec<_>, _>>()?;
    /// assert_eq!([objects[0].kind(), objects[1].kind()], ["Pod", "Service"]);
    /// # Ok::<(), kubewire::Error>(())
    /// ```
    crate::api::core::v1::List
}

fn read_item<T: Decode>((index, item): (usize, &RawExtension)) -> Result<T> {
    item.to_object().map_err(|error| {
        error.without_place().within(Segment::Index(index)).within(Segment::field("items"))
    })
}
