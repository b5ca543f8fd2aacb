//! Makes the body of a request from what a value's `Serialize` writes.

use std::borrow::Cow;

use serde::Serialize;

use super::members::{check_depth, edit_members, members};
use super::pointers::{Place, Pointers};
use crate::codec::serde::loss::{self, Replaces};
use crate::codec::serde::{complete, short_name};
use crate::syntax::json::items;
use crate::syntax::json::printable::printable;
use crate::{RawJson, Result};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Purpose {
    Merge,
    Apply,
    ApplyStatus,
}

impl Purpose {
    fn takes(self, member: &str) -> bool {
        self != Purpose::ApplyStatus
            || matches!(member, "apiVersion" | "kind" | "metadata" | "status")
    }

    fn takes_of_metadata(self, member: &str) -> bool {
        match self {
            Purpose::Merge => true,
            // A server refuses an apply that has them.
            Purpose::Apply => member != "managedFields",
            Purpose::ApplyStatus => {
                matches!(member, "name" | "namespace" | "resourceVersion" | "uid")
            }
        }
    }
}

pub(super) fn write<T: Serialize + ?Sized>(
    value: &T,
    explicit: &[impl AsRef<str>],
    purpose: Purpose,
) -> Result<RawJson> {
    let (stated, complete) = (RawJson::from_value(value)?, complete::json_of(value)?);
    finish(stated.as_json(), &complete, &Pointers::new(explicit), short_name::<T>(), purpose)
}

#[inline]
fn finish(
    stated: &[u8],
    complete: &[u8],
    explicit: &Pointers<'_>,
    type_name: &str,
    purpose: Purpose,
) -> Result<RawJson> {
    check_depth(stated)?;
    let body = with_explicit(Some(stated), complete, explicit.root())?;
    explicit.check_reached(type_name)?;
    let body = edit_members(&body, |name, value| match name {
        "metadata" => edit_members(value, |name, value| {
            Ok(purpose.takes_of_metadata(name).then_some(value.into()))
        })
        .map(|metadata| Some(metadata.into())),
        _ => Ok(purpose.takes(name).then_some(value.into())),
    })?;
    // An apply withdraws whatever its manager owned and does not state again.
    let replaces = if purpose == Purpose::Merge { Replaces::Lists } else { Replaces::Everything };
    loss::check(&body, complete, replaces)?;
    Ok(RawJson::from_checked(printable(&body).as_bytes()))
}

/// `stated`, with what the pointers name in `complete`: the same value with every field.
#[inline]
fn with_explicit<'a>(
    stated: Option<&'a [u8]>,
    complete: &'a [u8],
    place: Place<'_>,
) -> Result<Cow<'a, [u8]>> {
    if let Some(stated) = stated.filter(|_| !place.leads_on()) {
        return Ok(stated.into());
    }
    if complete.starts_with(b"{") {
        let stated = members(stated.unwrap_or(b"{}"))?.unwrap_or_default();
        let object = edit_members(complete, |name, complete| {
            let stated = stated.get(name).copied();
            match place.member(name) {
                Some(place) => with_explicit(stated, complete, place).map(Some),
                None => Ok(stated.map(Cow::from)),
            }
        });
        return object.map(Cow::from);
    }
    let (Some(all), Some(stated)) = (items(complete)?, items(stated.unwrap_or(b"[]"))?) else {
        return Ok(stated.unwrap_or(complete).into());
    };
    let mut list = Vec::with_capacity(stated.len());
    for (index, (complete, stated)) in all.into_iter().zip(stated).enumerate() {
        list.push(match place.item(index) {
            Some(place) => with_explicit(Some(stated), complete, place)?,
            None => stated.into(),
        });
    }
    Ok([&b"["[..], &list.join(&b','), b"]"].concat().into())
}
