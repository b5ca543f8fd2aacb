//! Conversions to and from k8s-openapi's types.

mod small;

use std::any::type_name;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::codec::serde::foreign_json;
use crate::{Error, ErrorKind, RawJson, Result};

/// Converts any of kubewire's types to k8s-openapi's type of that name, or back. Needs the feature
/// `k8s-openapi`.
///
/// ```
/// # #[cfg(feature = "core")] {
/// use kubewire::api::core::v1::ServicePort;
///
/// let ours = ServicePort { port: 80, ..Default::default() };
/// let theirs: k8s_openapi::api::core::v1::ServicePort = kubewire::convert(&ours)?;
/// assert_eq!((theirs.port, &theirs.target_port), (80, &None));
/// assert_eq!(kubewire::convert::<ServicePort>(&theirs)?, ours);
/// # }
/// # Ok::<(), kubewire::Error>(())
/// ```
///
/// A field becomes `None` unless it holds something or was [given](crate::api#given-fields), so a
/// value that goes from k8s-openapi's type to ours and back is equal to what it was. A field that k8s-openapi's version lacks is left out, as
/// when it reads the object from a server. Lists and maps of such types convert too.
///
/// `ObjectMeta`, `OwnerReference`, `ObjectReference`, `LabelSelector`, `Condition` and `Time` also
/// have `From` in both directions. `Quantity` has `From` to k8s-openapi's, and `TryFrom` back.
///
/// # Errors
///
/// It is an error if the two types have different names, if a quantity does not parse, or if a time
/// that k8s-openapi requires is zero.
pub fn convert<T: DeserializeOwned>(value: &(impl Serialize + ?Sized)) -> Result<T> {
    check_names::<_, T>(value)?;
    let json = RawJson::from_value(value)?;
    foreign_json::read(json.as_json()).map_err(Error::without_place)
}

/// Both crates pass over members that they do not know, so the wrong struct would come out empty.
fn check_names<F: ?Sized, T>(_: &F) -> Result<()> {
    match (innermost_struct(type_name::<F>()), innermost_struct(type_name::<T>())) {
        (Some(from), Some(to)) if from != to => {
            Err(Error::new(ErrorKind::WrongKind, format_args!("cannot convert {from} to {to}")))
        }
        _ => Ok(()),
    }
}

/// The name of the API's struct in a type such as `Vec<Pod>`.
fn innermost_struct(type_name: &str) -> Option<&str> {
    let is_api =
        |path: &&str| path.starts_with("kubewire::api::") || path.starts_with("k8s_openapi::v");
    type_name.rsplit(['<', '>', '&', '[', ']', ' ', ',', ';']).find(is_api)?.rsplit("::").next()
}
