//! `From` for the types that every controller meets.

use std::collections::BTreeMap;

use k8s_openapi::apimachinery::pkg::api::resource::Quantity as TheirQuantity;
use k8s_openapi::apimachinery::pkg::apis::meta::v1 as theirs;
use k8s_openapi::jiff::Timestamp;

use crate::api::meta::v1 as ours;
use crate::reflect::{AnyMessage, given};
use crate::value::Spelling;
use crate::{Error, Map, Quantity, RawJson, Str, Time};

/// A field's value, and the type `T` that k8s-openapi has for it.
trait Field<T> {
    fn there(&self) -> T;
    fn back(theirs: &T) -> Self;
}

macro_rules! fields {
    ($($ours:ty => $theirs:ty, $there:expr, $back:expr;)*) => {$(
        impl Field<$theirs> for $ours {
            fn there(&self) -> $theirs {
                let there: fn(&$ours) -> $theirs = $there;
                there(self)
            }

            fn back(theirs: &$theirs) -> $ours {
                let back: fn(&$theirs) -> $ours = $back;
                back(theirs)
            }
        }
    )*};
}

fields! {
    Option<bool> => Option<bool>, |it| *it, |it| *it;
    Option<i64> => Option<i64>, |it| *it, |it| *it;
    i64 => i64, |it| *it, |it| *it;
    Str => String, |it| it.into(), |it| it.as_str().into();
    Map<Str> => BTreeMap<String, String>,
        |it| it.iter().map(|(key, value)| (key.into(), value.into())).collect(),
        |it| it.iter().map(|(key, value)| (key.as_str(), value.as_str())).collect();
    Time => theirs::Time, their_time, |it| Time::from_unix_seconds(it.0.as_second());
    Option<Time> => Option<theirs::Time>,
        |it| it.filter(|time| !time.is_zero()).as_ref().map(their_time),
        |it| it.as_ref().map(Time::back);
    Option<ours::FieldsV1> => Option<theirs::FieldsV1>,
        |it| it.as_ref()?.to_value().ok().map(theirs::FieldsV1),
        |it| Some(RawJson::from_checked(it.as_ref()?.0.to_string().as_bytes()).into());
}

fn their_time(time: &Time) -> theirs::Time {
    let seconds = time.unix_seconds();
    let nearest = if seconds < 0 { Timestamp::MIN } else { Timestamp::MAX };
    theirs::Time(Timestamp::from_second(seconds).unwrap_or(nearest))
}

impl<O: Field<T>, T> Field<Vec<T>> for Vec<O> {
    fn there(&self) -> Vec<T> {
        self.iter().map(O::there).collect()
    }

    fn back(theirs: &Vec<T>) -> Vec<O> {
        theirs.iter().map(O::back).collect()
    }
}

/// `From` both ways, by value and by reference.
macro_rules! from {
    ($ours:ty, $theirs:ty) => {
        from!($ours => $theirs, there);
        from!($theirs => $ours, back);
    };
    ($from:ty => $to:ty, $direction:ident) => {
        impl From<&$from> for $to {
            fn from(value: &$from) -> $to {
                Field::$direction(value)
            }
        }

        impl From<$from> for $to {
            fn from(value: $from) -> $to {
                Field::$direction(&value)
            }
        }
    };
}

fn index_of(message: &dyn AnyMessage, rust_name: &str) -> usize {
    let index = message.info().fields.iter().position(|field| field.rust_name == rust_name);
    index.expect("the struct has the field")
}

fn note(message: &mut dyn AnyMessage, rust_name: &str, is_given: bool) {
    if is_given {
        let index = index_of(message, rust_name);
        given::note(message, index);
    }
}

/// The fields in `optional` are an `Option` only in k8s-openapi, which has `None` for a zero that
/// was not given.
macro_rules! structs {
    ($($ours:path => $theirs:path, alike [$($alike:ident)*], optional [$($optional:ident)*];)*) => {$(
        impl Field<$theirs> for $ours {
            fn there(&self) -> $theirs {
                type Theirs = $theirs;
                Theirs {
                    $($alike: self.$alike.there(),)*
                    $($optional: given::states(self, index_of(self, stringify!($optional)))
                        .then(|| self.$optional.there()),)*
                }
            }

            fn back(theirs: &$theirs) -> Self {
                let mut ours = Self {
                    $($alike: Field::back(&theirs.$alike),)*
                    $($optional: theirs.$optional.as_ref().map(Field::back).unwrap_or_default(),)*
                    ..Self::default()
                };
                $(note(&mut ours, stringify!($alike), true);)*
                $(note(&mut ours, stringify!($optional), theirs.$optional.is_some());)*
                ours
            }
        }
    )*};
}

structs! {
    ours::ObjectMeta => theirs::ObjectMeta,
        alike [deletion_grace_period_seconds deletion_timestamp],
        optional [
            annotations creation_timestamp finalizers generate_name generation labels managed_fields
            name namespace owner_references resource_version self_link uid
        ];
    ours::ManagedFieldsEntry => theirs::ManagedFieldsEntry,
        alike [fields_v1 time],
        optional [api_version fields_type manager operation subresource];
    ours::OwnerReference => theirs::OwnerReference,
        alike [api_version block_owner_deletion controller kind name uid],
        optional [];
    ours::LabelSelector => theirs::LabelSelector,
        alike [],
        optional [match_expressions match_labels];
    ours::LabelSelectorRequirement => theirs::LabelSelectorRequirement,
        alike [key operator],
        optional [values];
    ours::Condition => theirs::Condition,
        alike [message reason status type_ last_transition_time],
        optional [observed_generation];
}

from!(ours::ObjectMeta, theirs::ObjectMeta);
from!(ours::OwnerReference, theirs::OwnerReference);
from!(ours::LabelSelector, theirs::LabelSelector);
from!(ours::Condition, theirs::Condition);
from!(Time, theirs::Time);

#[cfg(feature = "core")]
structs! {
    crate::api::core::v1::ObjectReference => k8s_openapi::api::core::v1::ObjectReference,
        alike [],
        optional [api_version field_path kind name namespace resource_version uid];
}
#[cfg(feature = "core")]
from!(crate::api::core::v1::ObjectReference, k8s_openapi::api::core::v1::ObjectReference);

impl From<&Quantity> for TheirQuantity {
    fn from(quantity: &Quantity) -> TheirQuantity {
        let (Spelling::String(text) | Spelling::Number(text)) = quantity.spelling();
        TheirQuantity(String::from_utf8_lossy(text).into_owned())
    }
}

impl From<Quantity> for TheirQuantity {
    fn from(quantity: Quantity) -> TheirQuantity {
        TheirQuantity::from(&quantity)
    }
}

/// k8s-openapi's holds any text, so this is an error if that does not parse.
impl TryFrom<&TheirQuantity> for Quantity {
    type Error = Error;

    fn try_from(quantity: &TheirQuantity) -> Result<Quantity, Error> {
        let ours: Quantity = quantity.0.parse()?;
        let is_usual = ours.as_str() == quantity.0;
        Ok(if is_usual { ours } else { ours.spelled(Spelling::String(quantity.0.as_bytes())) })
    }
}

/// k8s-openapi's holds any text, so this is an error if that does not parse.
impl TryFrom<TheirQuantity> for Quantity {
    type Error = Error;

    fn try_from(quantity: TheirQuantity) -> Result<Quantity, Error> {
        Quantity::try_from(&quantity)
    }
}
